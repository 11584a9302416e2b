"""Results go to standard output, and all else to standard error."""

import json

import click

from bestrun.text import lines

ILLEGAL_RUN, BAD_INPUT, INTERRUPTED = 1, 2, 130
MOST_COMPLAINTS = 50


def say(*rows: str) -> None:
    click.echo(lines(rows))


def say_json(data: object) -> None:
    click.echo(json.dumps(data))


def note(*rows: str) -> None:
    click.echo(lines([f"bestrun: {row}" for row in rows]), err=True)


def complain(*mistakes: str) -> None:
    more = len(mistakes) - MOST_COMPLAINTS
    note(*mistakes[:MOST_COMPLAINTS], *([f"…and {more} more"] if more > 0 else []))
