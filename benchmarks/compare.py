"""Compares the working tree with a commit, in alternating runs, and fails if a target is missed.

    python3 run.py compare [COMMIT] [--only WORD] [--rounds N]

The targets are ratios to release 1, the default. Against another commit, the target is to be no slower.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
from typing import NamedTuple

import click

from benchmarks.measure import as_installed, show
from benchmarks.report import table
from tests.support.corpus import CORPUS, ROOT

RELEASE_1 = "6d8cf26"
PACKAGES = ("bestrun", "hexgrid", "routes", "titles")
NO_SLOWER = 0.95  # two runs of the same code differ by about this much
MEASURES = {"median": statistics.median, "mean": statistics.mean, "total": sum, "worst": max}


class Comparison(NamedTuple):
    name: str
    workload: str
    targets: dict[str, float]
    """How many times as fast the working tree must be, by each measure."""
    needs_corpus: bool = True
    against: str | None = None
    """Another workload of the working tree, to compare with in place of the commit."""


COMPARISONS = [
    Comparison("`solve`, real positions", "solve_real", {"median": 3, "total": 2.5}),
    Comparison("`best_total`, real positions, against `solve`", "best_total_real", {"median": 8, "total": 3}),
    Comparison("`Position.from_dict`, real positions", "from_dict_real", {"total": 3}),
    Comparison("`totals_after`, against laying and solving", "totals_after_pairs", {"total": 10}),
    Comparison("`solve`, hard positions", "solve_hard", {"total": 2, "worst": 2}),
    Comparison("`advise`, a hard 1817 board", "advise_hard", {"total": 10}),
    Comparison("Random play, 18ESP", "rollouts_18esp", {"median": 8, "mean": 8}, needs_corpus=False),
    Comparison("Random play, 1877", "rollouts_1877", {"median": 3, "mean": 3}, needs_corpus=False),
    Comparison(
        "CP-SAT, hard, against the baseline", "cpsat_hard", {"total": NO_SLOWER}, against="baseline_hard"
    ),
    Comparison("`best_total`, two threads against one", "two_threads", {"total": 1.5}, against="one_thread"),
    Comparison("`bestrun --help`", "command_help", {"median": NO_SLOWER}, needs_corpus=False),
    Comparison("`bestrun solve`", "command_solve", {"median": NO_SLOWER}, needs_corpus=False),
]


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout


def checkout(commit):
    """The commit's packages, in a folder that is kept, so that its kernels are compiled only once."""
    folder = ROOT / ".benchmarks" / commit
    if not folder.exists():
        archive = folder.with_suffix(".zip")
        archive.parent.mkdir(exist_ok=True)
        archive.write_bytes(git("archive", "--format=zip", commit, *PACKAGES))
        shutil.unpack_archive(archive, folder)
    return folder


def run(tree, workload):
    environment = as_installed() | {"PYTHONPATH": os.pathsep.join(map(str, (tree, ROOT)))}
    command = [sys.executable, "-P", "-m", "benchmarks.workloads", workload]
    return json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)


def alternate(sides, rounds):
    """For each side, each item's median over the rounds."""
    runs = [[run(*side) for side in sides] for _ in range(rounds)]
    return [list(map(statistics.median, zip(*side, strict=True))) for side in zip(*runs, strict=True)]


def rows_of(comparison, theirs, ours, against_release_1):
    for measure, target in comparison.targets.items():
        before, now = MEASURES[measure](theirs), MEASURES[measure](ours)
        least = target if against_release_1 or comparison.against else NO_SLOWER
        wanted = "no slower" if least == NO_SLOWER else f"{least:g}x"
        met = "yes" if before / now >= least else "NO"
        yield f"{comparison.name}, {measure}", show(before), show(now), f"{before / now:.2f}x", wanted, met


@click.command(help=__doc__)
@click.argument("commit", default=RELEASE_1)
@click.option("--only", default="", help="Only the workloads with this in their name.")
@click.option("--rounds", default=3)
def main(commit, only, rounds):
    commit = git("rev-parse", f"{commit}^{{commit}}").decode().strip()
    tree, rows = checkout(commit), []
    for comparison in (each for each in COMPARISONS if only in each.workload):
        if comparison.needs_corpus and not CORPUS.is_dir():
            click.echo(f"{comparison.name}: skipped, since there is no corpus here", err=True)
            continue
        other = (ROOT, comparison.against) if comparison.against else (tree, comparison.workload)
        theirs, ours = alternate([other, (ROOT, comparison.workload)], rounds)
        rows += rows_of(comparison, theirs, ours, commit.startswith(RELEASE_1))
    click.echo(table([("Work", f"{commit[:7]}, or as stated", "Now", "Ratio", "Target", "Met"), *rows]))
    sys.exit(any(row[-1] == "NO" for row in rows))


if __name__ == "__main__":
    main()
