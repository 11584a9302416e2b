"""Compare the working tree with a commit, in alternating runs, and fail where it is over 10% slower.

    python3 run.py compare [COMMIT] [--only WORD]... [--rounds N]

COMMIT is by default the last release.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

import click

from benchmarks.measure import as_installed, show
from benchmarks.report import table
from tests.support.corpus import CORPUS, ROOT

LAST_RELEASE = "86d4794"
MAX_RATIO = 1.1
MEASURES = {"median": statistics.median, "total": sum, "worst": max}


class Comparison(NamedTuple):
    name: str
    workload: str
    measures: tuple[str, ...] = ("total",)
    needs_corpus: bool = True
    show: Callable[[float], str] = show


COMPARISONS = [
    Comparison("`solve`, real positions", "solve_real", ("median", "total")),
    Comparison("`best_total`, real positions", "best_total_real", ("median", "total")),
    Comparison("`Position.from_dict`, real positions", "from_dict_real"),
    Comparison("A what-if, each legal lay of real positions", "what_if_real", ("median", "total")),
    Comparison("Real positions, read and solved", "read_and_solve_real"),
    Comparison("`totals_after`, 1,000 pairs of lays", "totals_after_pairs"),
    Comparison("`solve`, hard boards", "solve_hard", ("total", "worst")),
    Comparison("`advise`, a late position of five titles", "advise_late"),
    Comparison("`best_turns`, the same positions", "best_turns_late"),
    Comparison("`review`, the longest followed game", "review_followed", ("median",)),
    Comparison("Random play of 1877, for each action", "play_1877", ("median",), needs_corpus=False),
    Comparison("Random play of 18ESP, for each action", "play_18esp", ("median",), needs_corpus=False),
    Comparison("`bestrun --help`", "command_help", ("median",), needs_corpus=False),
    Comparison("`bestrun solve`", "command_solve", ("median",), needs_corpus=False),
    Comparison("`bestrun solve`, memory", "command_memory", ("worst",), False, "{:.0f} MB".format),
    Comparison("The first answer from a new wheel", "first_answer", ("worst",), needs_corpus=False),
]


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout


def checkout(commit):
    """Unpack the commit in a folder that is kept, so that its kernels are compiled only once."""
    folder = ROOT / ".benchmarks" / f"tree-{commit}"
    if not folder.exists():
        archive = folder.with_suffix(".zip")
        archive.parent.mkdir(exist_ok=True)
        archive.write_bytes(git("archive", "--format=zip", commit, ":!tests", ":!benchmarks"))
        shutil.unpack_archive(archive, folder)
    return folder


def run(tree, workload):
    environment = as_installed() | {"PYTHONPATH": os.pathsep.join(map(str, (tree, ROOT)))}
    command = [sys.executable, "-P", "-m", "benchmarks.workloads", workload]
    return json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)


def alternate(trees, workload, rounds):
    """Return, for each tree, each item's least time over the rounds, since other work only ever adds time."""
    runs = [[run(tree, workload) for tree in trees] for _ in range(rounds)]
    return [list(map(min, zip(*of_tree, strict=True))) for of_tree in zip(*runs, strict=True)]


def rows_of(comparison, theirs, ours):
    for measure in comparison.measures:
        before = MEASURES[measure](theirs)
        now = MEASURES[measure](ours)
        verdict = "SLOWER" if now > before * MAX_RATIO else "ok"
        figures = map(comparison.show, (before, now))
        yield f"{comparison.name}, {measure}", *figures, f"{now / before - 1:+.0%}", verdict


@click.command(help=__doc__)
@click.argument("commit", default=LAST_RELEASE)
@click.option(
    "--only",
    multiple=True,
    default=[""],
    metavar="WORD",
    help=f"Run only those with this in their name: {', '.join(each.workload for each in COMPARISONS)}.",
)
@click.option("--rounds", default=3, type=click.IntRange(min=1), help="Run each tree this many times.")
def main(commit, only, rounds):
    chosen = [each for each in COMPARISONS if any(word in each.workload for word in only)]
    if not chosen:
        raise click.UsageError("no workload has that in its name; --help lists them")
    commit = git("rev-parse", f"{commit}^{{commit}}").decode().strip()
    trees = [checkout(commit), ROOT]
    rows = []
    for comparison in chosen:
        if comparison.needs_corpus and not CORPUS.is_dir():
            click.echo(f"{comparison.name}: skipped, since there is no corpus here", err=True)
            continue
        click.echo(comparison.name, err=True)
        rows += rows_of(comparison, *alternate(trees, comparison.workload, rounds))
    click.echo(table([("Work", commit[:7], "Now", "Change", "Verdict"), *rows]))
    sys.exit(any(row[-1] == "SLOWER" for row in rows))


if __name__ == "__main__":
    main()
