"""`bestrun batch`"""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from bestrun.cli.options import solver_options, title_option
from bestrun.cli.output import BAD_INPUT, progress_bar

if TYPE_CHECKING:
    from bestrun.batch.json_lines import Answer, Line

TASKS_PER_WORKER = 16


@click.command()
@click.argument("file", default="-", metavar="[FILE]")
@title_option
@solver_options
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes to solve in.")
@click.option("--scheduler", metavar="ADDRESS", help="Solve on the Dask cluster with this scheduler.")
@click.option("--no-warnings", is_flag=True, help="Do not look for slips, which takes longer than solving.")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def batch(
    file: str, title_file: str | None, jobs: int, scheduler: str | None, no_warnings: bool, **settings: Any
) -> None:
    """Solve a position on each line of JSON, and print a line for each, in order.

    A line is a position, or {"id": ..., "position": ...}. FILE is standard input by default. A bad line
    gets an "error" line and the rest go on; the exit status is then 2.
    """
    from bestrun.batch.json_lines import answer, read_blocks
    from bestrun.solving import check_options
    from routes.options import Options
    from titles.model.title_reader import load_title

    if scheduler and jobs > 1:
        raise click.UsageError("give --jobs or --scheduler, not both")
    check_options(options := Options(**settings))
    work = partial(
        answer, options=options, title=load_title(title_file) if title_file else None, warn=not no_warnings
    )
    failed = False
    with ExitStack() as stack:
        answers = _answers(work, read_blocks(_opened(file, stack)), jobs, scheduler, stack)
        # Results on the same terminal are their own sign of progress, and would break the bar up.
        progress = stack.enter_context(progress_bar("Solving", wanted=not sys.stdout.isatty()))
        for done, each in enumerate(answers, 1):
            click.echo(each.text)
            failed |= each.failed
            progress(done, None)
    if failed:
        raise click.exceptions.Exit(BAD_INPUT)


def _opened(file: str, stack: ExitStack) -> Callable[[int], bytes]:
    """A read of whatever has arrived: unbuffered, so that a thread waiting in it holds no lock at exit."""
    from titles.formats.files import accessing, opened

    stream: Any = stack.enter_context(opened(file))

    def read(size: int) -> bytes:
        with accessing(file):
            return bytes(getattr(stream, "raw", stream).read(size))

    return read


def _answers(
    work: Callable[["Line"], "Answer"],
    blocks: Iterator[list["Line"]],
    jobs: int,
    scheduler: str | None,
    stack: ExitStack,
) -> Iterator["Answer"]:
    from bestrun.batch.json_lines import Feeder
    from bestrun.batch.pools import cluster, processes
    from bestrun.batch.solving import in_order

    if jobs == 1 and not scheduler:
        return (work(line) for lines in blocks for line in lines)
    executor, workers = stack.enter_context(cluster(scheduler) if scheduler else processes(jobs))
    return in_order(work, Feeder(blocks).next_chunk, executor, workers * TASKS_PER_WORKER)
