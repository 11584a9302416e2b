"""What changes on a followed board with no action to show it."""

import tomllib
from pathlib import Path

import pytest

from tests.support.logs import untrue

CASES = tomllib.loads(Path(__file__).with_name("silent_changes.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("title", "name"), [(title, name) for title in CASES for name in CASES[title]])
def test_a_silent_change(title, name):
    assert untrue(title, **CASES[title][name]) == []
