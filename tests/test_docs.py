"""The docs' examples run as they are written, and their links and names are current."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bestrun
from bestrun.cli.main import cli
from tests.support.corpus import ROOT
from titles.formats import following_rules, position_file, title_file, title_rules, track_rules
from titles.formats.fields import Section

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder to write in, with the examples where a clone has them."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONUTF8", "1")


@pages_with("pycon")
def test_python_examples(page, clone):
    outcome = doctest.testfile(str(page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


@pages_with("console")
@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
def test_commands(page, clone):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        outcome = subprocess.run(command, shell=True, encoding="utf-8", **pipes)
        matches = doctest.OutputChecker().check_output(shown, outcome.stdout, doctest.ELLIPSIS)
        assert (outcome.returncode, matches) == (0, True), f"$ {command}\n{outcome.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


FLAGS = [
    max(option.opts, key=len)
    for command in cli.commands.values()
    for option in command.params
    if option.opts[0].startswith("-") and option.name != "output"
]


def keys_of(*modules):
    """The keys and kinds of rule of every section that the modules declare."""
    sections = [
        model
        for module in modules
        for model in vars(module).values()
        if isinstance(model, type) and issubclass(model, Section) and model.__module__ == module.__name__
    ]
    tags = {model.__struct_config__.tag for model in sections if not model.__name__.startswith("_")}
    return {key for model in sections for key in model.__struct_encode_fields__} | tags - {None}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("api.md", bestrun.__all__),
        ("games.md", {name for name in vars(bestrun.actions) if name[0].isupper()} - {"Action"}),
        ("commands.md", [*cli.commands, *FLAGS]),
        ("positions.md", position_file.PositionFile.__struct_encode_fields__),
        ("title-files.md", keys_of(title_file, title_rules, track_rules) - {"$schema"}),
        ("following.md", keys_of(following_rules)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_name_is_documented(page, names):
    quoted = " ".join(re.findall(r"`[^`\n]+`", text_of(ROOT / "docs" / page)))
    assert [name for name in names if name not in re.findall(r"[\w$-]+", quoted)] == []


def test_the_example_of_a_variant_loads(tmp_path):
    (variant,) = [block for block in blocks(ROOT / "docs" / "title-files.md", "toml") if "extends" in block]
    (file := tmp_path / "variant.toml").write_text(variant, "utf-8")
    title = bestrun.load_title(file)
    assert (title.trains["6"].count, "70" in title.tiles) == (3, False)
