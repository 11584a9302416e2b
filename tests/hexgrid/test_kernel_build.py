"""Kernels are built once, and again when their source changes or the product is damaged.

A copy of the package with two small kernels stands for the whole, whose build takes far longer.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pytest

from hexgrid.support.jit import library, product
from routes.search.kernels.prices import net_scores
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES

SOURCE = """
import numpy as np
from hexgrid.support.jit.language import Ints, Ints2D, builder, empty, helper, kernel

@helper
def times(number):
    return 2 * number

@kernel
def pick(numbers: Ints, index: int) -> int:
    return times(numbers[index])

@builder
def grid(rows: int) -> Ints2D:
    cells = empty((rows, 2), np.int64)
    for row in range(rows):
        cells[row, 0] = row
        cells[row, 1] = times(row)
    return cells
"""
IMPORTS = "import sys, numpy as np; from hexgrid.graph.small import grid, pick; "
ANSWERS = "print(pick(np.array([3, 4]), 1), grid(2).tolist(), 'numba' in sys.modules)"
BUILT = "8 [[0, 0], [1, 2]] False\n"


class Checkout:
    def __init__(self, root):
        self.root = root
        self.source = root / "hexgrid/graph/small.py"

    def start(self, script=ANSWERS, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        environment |= {"NUMBA_CACHE_DIR": str(self.root / "cache"), "PYTHONPATH": str(self.root)} | variables
        command = [sys.executable, "-B", "-c", f"{IMPORTS}sys.stderr.isatty = lambda: True; {script}"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.root, env=environment, text=True, **pipes)

    def run(self, script=ANSWERS, **variables):
        return self.start(script, **variables).communicate()


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "hexgrid/support", tmp_path / "hexgrid/support")
    (tmp_path / "hexgrid/graph").mkdir()
    (tmp_path / "hexgrid/__init__.py").touch()
    checkout = Checkout(tmp_path)
    checkout.source.write_text(SOURCE)
    return checkout


def test_processes_share_one_build_until_it_is_damaged_or_its_source_changes(checkout):
    building = (BUILT, f"{product.NOTICE}\n")
    at_once = [checkout.start() for _ in range(3)]
    assert sorted(each.communicate() for each in at_once) == [(BUILT, ""), (BUILT, ""), building]

    (file,) = checkout.root.glob("cache/*.bin")
    content = file.read_bytes()
    file.write_bytes(content[:512] + bytes(512) + content[1024:])
    assert [checkout.run(), checkout.run()] == [building, (BUILT, "")]

    checkout.source.write_text(SOURCE.replace("2 * number", "3 * number"))
    assert checkout.run()[0] == "12 [[0, 0], [1, 3]] False\n"


def test_bounds_checks_raise_and_a_cache_that_cannot_be_written_costs_only_the_build(checkout):
    blocked = str(checkout.source / "below")
    script = f"{ANSWERS}; pick(np.array([3, 4]), 2)"
    output, errors = checkout.run(script, NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=blocked)
    assert output == BUILT
    assert errors.endswith("IndexError: index is out of bounds\n")


def test_where_the_build_fails_numba_compiles_in_the_process(checkout):
    (checkout.root / "hexgrid/support/jit/compilers.py").write_text("from numba.core import renamed")
    output, errors = checkout.run()
    assert output == BUILT.replace("False", "True")
    assert "cannot import name 'renamed'" in errors


def test_with_compiling_turned_off_the_kernels_run_as_python():
    command = [sys.executable, "-m", "bestrun", "solve", "--json", str(EXAMPLES["1830"])]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
    assert json.loads(output)["total"] == 440


def test_llvm_loads_the_product_as_it_must_on_other_platforms():
    address_of = library.load_with_llvm(product.machine_code())
    scores = np.array([100, 100])
    library.PROTOTYPE(address_of(net_scores.name))((np.array([[0b101], [0b10]]), np.array([1, 2, 4]), scores))
    assert scores.tolist() == [95, 98]


@pytest.mark.parametrize(
    "track", [np.zeros(2, np.int64), np.zeros((2, 1), np.int32), np.zeros((2, 2), np.int64)[:, :1], None]
)
def test_an_array_of_another_layout_is_refused(track):
    with pytest.raises((TypeError, ValueError)):
        net_scores(track, np.array([1]), np.array([100, 100]))


def test_a_checkout_builds_with_the_same_numba_as_a_wheel():
    recipe = tomllib.loads((ROOT / "pyproject.toml").read_text())
    (pin,) = recipe["project"]["optional-dependencies"]["build"]
    assert pin in recipe["build-system"]["requires"]
