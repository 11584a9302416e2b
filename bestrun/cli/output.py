"""Results go to standard output, and all else to standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from bestrun.render.text import lines

ILLEGAL_RUN = 1
BAD_INPUT = 2
INTERRUPTED = 130
MAX_COMPLAINTS = 50


def say(*rows: str) -> None:
    click.echo(lines(rows))


def say_json(data: object) -> None:
    click.echo(json.dumps(data))


def show(answer: Any, as_json: bool) -> None:
    """Print a result, advice or a review, as its report or as JSON."""
    click.echo(json.dumps(answer.to_dict()) if as_json else answer)


def show_each(answers: Sequence[Any], as_json: bool, describe: Callable[[Any], str] = str) -> None:
    """Print the one answer, or one for each company that may be the next to run."""
    if not as_json:
        click.echo("\n\n".join(map(describe, answers)))
    elif len(answers) == 1:
        say_json(answers[0].to_dict())
    else:
        say_json({"company": None, "candidates": [answer.to_dict() for answer in answers]})


def note(*rows: str) -> None:
    if rows:
        click.echo(lines([f"bestrun: {row}" for row in rows]), err=True)


def complain(*mistakes: str) -> None:
    note(*mistakes[:MAX_COMPLAINTS])
    if len(mistakes) > MAX_COMPLAINTS:
        note(f"…and {len(mistakes) - MAX_COMPLAINTS} more")


@contextmanager
def progress_bar(doing: str, wanted: bool = True) -> Iterator[Callable[[int, int | None], None]]:
    """Yield a function to tell how much is done, and of how much. The bar shows only on a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
