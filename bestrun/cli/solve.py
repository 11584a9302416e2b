"""`bestrun solve`"""

from typing import Any

import click

from bestrun.cli.options import json_option, position_options, solver_options
from bestrun.cli.output import say_json


@click.command()
@position_options
@solver_options
@click.option("--fixed", metavar="RUN", help="Keep the routes in this file, and fill in the other trains.")
@click.option("--reaching", metavar="KIND", help="Only runs that reach such a stop: offboard, harbour…")
@click.option("--workers", type=int, default=1, metavar="N", help="Cores that a long solve may use.")
@json_option
def solve(
    time_limit: float | None,
    objective: Any,
    engine: Any,
    fixed: str | None,
    reaching: str | None,
    workers: int,
    as_json: bool,
    **source: Any,
) -> None:
    """Find the best run in a position."""
    from bestrun import solving
    from bestrun.cli.source import Source, legal_run

    position = Source(**source).position(fixed)
    result = solving.solve(
        position,
        time_limit=time_limit,
        objective=objective,
        engine=engine,
        fixed=legal_run(position, fixed) if fixed else None,
        reaching=reaching,
        workers=workers,
    )
    if as_json:
        say_json(result.to_dict())
    else:
        click.echo(result)
