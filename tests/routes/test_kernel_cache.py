"""A cache of compiled code that is damaged, or cannot be written, costs only a compile."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from numba.core import caching

from tests.support.examples import EXAMPLES

SOURCE = """
from hexgrid.support.jit import kernel

@kernel
def double(number):
    return 2 * number
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives the kernel as a new process would have it."""
    (path := tmp_path / "doubling.py").write_text(SOURCE)

    def load_kernel():
        spec = importlib.util.spec_from_file_location("doubling", path)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        monkeypatch.setitem(sys.modules, "doubling", module)
        return module.double

    return load_kernel


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cut_off_file_is_compiled_again_and_mended(load, suffix, share):
    first = load()
    assert first(2) == 4
    (file,) = Path(first.stats.cache_path).glob(f"doubling.*.{suffix}")
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
    again, mended = load(), load()
    assert (again(3), len(again.stats.cache_misses)) == (6, 1)
    assert (mended(4), len(mended.stats.cache_hits)) == (8, 1)


def test_a_full_disk_costs_only_the_cache(load, monkeypatch):
    def refuse(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", refuse)
    assert load()(2) == 4


def test_with_compiling_turned_off_the_kernels_run_as_python():
    command = [sys.executable, "-m", "bestrun", "solve", "--json", str(EXAMPLES["1830"])]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
    assert json.loads(output)["total"] == 440
