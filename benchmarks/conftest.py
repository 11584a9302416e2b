"""Runs the benchmarks on one core, and ends with the report, which is also left in .benchmarks/."""

import gc
import os

import pytest

import bestrun
from benchmarks.report import Figures
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES

FIGURES = Figures()
OUTPUT = ROOT / ".benchmarks"
CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None


def uses_or_tools(name):
    return any(word in name for word in ("cpsat", "baseline", "growth"))


def pytest_collection_modifyitems(items):
    # The search goes before anything imports OR-Tools, so that its memory is its own.
    items.sort(key=lambda item: uses_or_tools(item.name))


@pytest.fixture(scope="session")
def warm():
    bestrun.warm_up()
    bestrun.solve(bestrun.Position.load(EXAMPLES["1877"]).with_trains(["2"]))


@pytest.fixture
def figures(warm, request):
    if uses_or_tools(request.node.name):
        import routes.cpsat.engine  # noqa: F401
    if CORES:
        os.sched_setaffinity(0, CORES if "cores" in request.node.name else {max(CORES)})
    gc.collect()
    gc.freeze()  # or each full collection would walk the corpus, which a user's process does not hold
    return FIGURES


def pytest_terminal_summary(terminalreporter):
    report = FIGURES.markdown()
    OUTPUT.mkdir(exist_ok=True)
    (OUTPUT / "report.md").write_text(report, encoding="utf-8")
    if FIGURES.real("auto"):
        FIGURES.plot(OUTPUT / "speed.svg")
    terminalreporter.write_line(f"\n{report}")
