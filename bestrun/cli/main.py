"""This is the `bestrun` command: its subcommands, its process, and how it ends on an error."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import NoReturn

import click

import bestrun
from bestrun.cli import advise, batch, check, draw, forecast, new, review, solve, table, titles
from bestrun.cli.output import BAD_INPUT, INTERRUPTED, complain
from bestrun.version import __version__

COMMANDS = [solve.solve, check.check, review.review, advise.advise, forecast.forecast, draw.draw, draw.tiles]
COMMANDS += [table.table, batch.batch, new.new, new.schema, titles.titles]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:  # the reader has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except ValueError as error:
            if not isinstance(error, bestrun.BadInput | bestrun.IllegalRun):
                raise
            complain(*getattr(error, "mistakes", [str(error)]))
            ctx.exit(BAD_INPUT)


@click.group(cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="bestrun", message="%(prog)s %(version)s")
def cli() -> None:
    """Find a company's provably best train run in an 18xx game.

    Exit status: 0 success, 1 an illegal run under `check`, 2 bad input.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that lacks ₧ should still get its report
            stream.reconfigure(errors="replace")
    # Importing makes a great many objects and no garbage. Collecting them, as they are made and
    # again at exit, would be a fifth of a typical command's time.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses its threads
    if sys.stdout is None:
        _give_up("standard output is closed")
    try:
        cli(prog_name="bestrun")
    except OSError as error:  # users' files report their own faults, so this is a standard stream's
        _give_up(f"{error.filename or 'standard output'} cannot be written: {error.strerror or error}")
    finally:
        gc.freeze()


def _give_up(cause: str) -> NoReturn:
    with suppress(OSError):
        complain(cause)
    os._exit(BAD_INPUT)  # what is left in a buffer would fail again in an ordinary exit
