"""This is the command `bestrun batch`."""

import sys
from functools import partial
from typing import Any

import click

import bestrun
from bestrun.cli.options import solver_options, title_option
from bestrun.cli.output import BAD_INPUT, progress_bar


@click.command()
@click.argument("file", default="-", metavar="[FILE]")
@title_option
@solver_options
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes to solve in.")
@click.option("--scheduler", metavar="ADDRESS", help="Solve on the Dask cluster with this scheduler.")
@click.option("--no-warnings", is_flag=True, help="Do not look for slips, which takes longer than solving.")
def batch(
    file: str, title_file: str | None, jobs: int, scheduler: str | None, no_warnings: bool, **settings: Any
) -> None:
    """Solve a position on each line of JSON, and print a line for each, in order.

    A line is a position, or {"id": ..., "position": ...}. With "ask", it gets "check", "moves",
    "totals", "advise", "forecast" or "position" in place of a solve. FILE is standard input by default. A bad
    line gets an "error" line and the rest go on; the exit status is then 2.
    """
    from bestrun.batch.json_lines import answer, answers
    from bestrun.solving import check_options
    from routes.options import Options

    if scheduler and jobs > 1:
        raise click.UsageError("give --jobs or --scheduler, not both")
    options = check_options(Options(**settings))
    title = bestrun.load_title(title_file) if title_file else None
    work = partial(answer, options=options, title=title, warn=not no_warnings)
    failed = False
    # Results on the same terminal are their own sign of progress, and would break the bar up.
    bar = progress_bar("Solving", wanted=not sys.stdout.isatty())
    with answers(work, file, jobs, scheduler) as replies, bar as progress:
        for done, reply in enumerate(replies, 1):
            click.echo(reply.text)
            failed |= reply.failed
            progress(done, None)
    if failed:
        raise click.exceptions.Exit(BAD_INPUT)
