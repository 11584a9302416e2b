"""The examples in docstrings run as they are written, and each main public name has one."""

import doctest
import importlib
import inspect
import re

import pytest

import bestrun
from tests.support.corpus import ROOT

EXAMPLE = re.compile(r"^ *>>> ", re.MULTILINE)

# The files are searched as text, so that a module with no example is never imported.
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("bestrun", "hexgrid", "routes", "titles")
    for path in sorted((ROOT / package).rglob("*.py"))
    if EXAMPLE.search(path.read_text(encoding="utf-8"))
]
MAIN_CLASSES = ["Board", "Game", "Move", "Position", "Result", "Snapshot", "Stops", "Train"]
FUNCTIONS = [name for name in bestrun.__all__ if name.islower() and name not in ("actions", "warm_up")]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_of_a_module(module, monkeypatch):
    monkeypatch.chdir(ROOT)
    outcome = doctest.testmod(importlib.import_module(module), optionflags=doctest.ELLIPSIS)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_each_main_public_name_has_an_example():
    docstrings = {name: inspect.getdoc(getattr(bestrun, name)) or "" for name in MAIN_CLASSES + FUNCTIONS}
    assert [name for name, text in docstrings.items() if not EXAMPLE.search(text)] == []
