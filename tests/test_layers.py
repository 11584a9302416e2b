"""Each package imports only those below it, and only `titles` knows a title."""

import ast
import re

import pytest

from tests.support.corpus import ROOT, TITLES

LAYERS = ["hexgrid", "routes", "titles", "bestrun"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("package", LAYERS[:-1])
def test_imports_run_one_way(package):
    used = {module.split(".")[0] for path in (ROOT / package).rglob("*.py") for module in imports(path)}
    assert package in used
    assert not used & set(LAYERS[LAYERS.index(package) + 1 :])


def test_the_referee_shares_no_code_with_the_engines():
    used = {module for path in (ROOT / "routes" / "referee").glob("*.py") for module in imports(path)}
    assert used
    assert not [module for module in used if re.search(r"search|cpsat|fares|task|graph", module)]


@pytest.mark.parametrize("package", LAYERS[:2])
def test_no_title_is_named_below_titles(package):
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py"))
    assert not re.findall("|".join(TITLES), sources)
