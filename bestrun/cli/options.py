"""These are the options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

ENGINES = ("auto", "search", "cpsat")  # importing the solver's own list would slow `--help`
F = TypeVar("F", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
title_option = click.option("--title", "title_file", metavar="FILE", help="A title file of your own.")
action_option = click.option(
    "--action", type=int, metavar="N", help="In an export, the moment as action N is taken."
)
assume_option = click.option(
    "--assume", multiple=True, metavar="KEY", help="Settle a doubt as its sentence says."
)
time_option = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Stop then, with the best run so far and a bound."
)
objective_option = click.option(
    "--objective",
    type=click.Choice(["total", "revenue"], case_sensitive=False),
    default="total",
    help="Count revenue plus subsidy (the default), or revenue alone.",
)
SOLVER_KEYS = ("time_limit", "objective", "engine")
solver_options = _together(
    time_option,
    objective_option,
    click.option("--engine", type=click.Choice(ENGINES, case_sensitive=False), default="auto"),
)
position_options = _together(
    click.argument("file", metavar="POSITION|EXPORT|LINK"),
    title_option,
    action_option,
    click.option("--company", metavar="NAME", help="Run another company."),
    assume_option,
    click.option("--phase", metavar="NAME", help="Run in another phase."),
    click.option("--trains", metavar="LIST", help='Run other trains, such as "4,5".'),
    click.option("--lay", "lays", multiple=True, metavar="HEX:TILE:ROTATION", help="Lay a tile first."),
    click.option(
        "--token", "tokens", multiple=True, metavar="HEX[.CITY][:COMPANY]", help="Place a token first."
    ),
    click.option("--save", metavar="FILE", help="Write the position, with these changes, as JSON or TOML."),
)
