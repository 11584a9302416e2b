"""`bestrun advise`"""

from typing import Any

import click

from bestrun.cli.options import json_option, position_options
from bestrun.cli.output import say_json


@click.command()
@position_options
@click.option("--pair", is_flag=True, help="Also find the best two lays of one turn.")
@click.option("--all", "everything", is_flag=True, help="List every move, not just the best.")
@json_option
def advise(pair: bool, everything: bool, as_json: bool, **source: Any) -> None:
    """Rank the tiles, tokens and trains that would raise the best run."""
    from bestrun.advice import advising
    from bestrun.advice.report import describe_advice
    from bestrun.cli.source import Source

    given = advising.advise(Source(**source).position(), pair=pair)
    if as_json:
        say_json(given.to_dict())
    else:
        click.echo(describe_advice(given.now, given.moves, given.pair, given.notes, everything))
