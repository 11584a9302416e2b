"""What import-linter cannot see: which words each room may use."""

import re

import pytest

import bestrun
from tests.support.corpus import ROOT

PACKAGES = ["hexgrid", "routes", "titles", "bestrun"]


def sources(*packages):
    paths = (path for package in packages for path in (ROOT / package).rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@pytest.mark.parametrize("package", PACKAGES[:2])
def test_no_title_is_named_below_titles(package):
    assert not re.findall("|".join(bestrun.title_names()), "".join(sources(package).values()))


def test_few_general_files_use_one_titles_word():
    general = {path: text for path, text in sources(*PACKAGES).items() if "espana" not in path}
    assert 0 < sum("tender" in text.lower() for text in general.values()) <= 5
