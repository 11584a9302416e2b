"""`bestrun solve`"""

from typing import TYPE_CHECKING, Any

import click

from bestrun.cli.options import json_option, position_options, solver_options
from bestrun.cli.output import say, say_json

if TYPE_CHECKING:
    from bestrun.result import Result
    from titles.model.position import Position

CHOICES_TIME = 2.0  # seconds that a plain solve may spend on looking for other choices
CHOICES_NAMED = 3


@click.command()
@position_options
@solver_options
@click.option("--fixed", metavar="RUN", help="Keep the routes in this file, and fill in the other trains.")
@click.option("--reaching", metavar="KIND", help="Only runs that reach such a stop: offboard, harbour…")
@click.option("--workers", type=int, default=1, metavar="N", help="Cores that a long solve may use.")
@click.option(
    "--choices", "all_choices", is_flag=True, help="Every trade between revenue, subsidy and goals."
)
@json_option
def solve(
    time_limit: float | None,
    objective: Any,
    engine: Any,
    fixed: str | None,
    reaching: str | None,
    workers: int,
    all_choices: bool,
    as_json: bool,
    **source: Any,
) -> None:
    """Find the best run in a position."""
    from bestrun import solving
    from bestrun.cli.source import Source, legal_run

    if all_choices and (fixed or reaching):
        raise click.UsageError("--choices takes neither --fixed nor --reaching")
    position = Source(**source).position(fixed)
    if all_choices:
        _show_choices(position, time_limit, engine, as_json)
        return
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
        if result.optimal and not fixed and not reaching:
            _mention_choices(result, time_limit)


def _show_choices(position: "Position", time_limit: float | None, engine: Any, as_json: bool) -> None:
    from bestrun.choosing import choices
    from bestrun.render.report import choice_phrase

    found = choices(position, time_limit=time_limit, engine=engine)
    if as_json:
        say_json({"choices": [choice.to_dict() | {"goals": list(choice.open_goals)} for choice in found]})
        return
    for number, choice in enumerate(found, 1):
        say(f"Choice {number} of {len(found)}: {choice_phrase(position, choice, choice.open_goals)}.")
        click.echo(f"{choice}\n")


def _mention_choices(best: "Result", time_limit: float | None) -> None:
    from bestrun.choosing import choices, has_choices
    from bestrun.render.report import choice_phrase
    from hexgrid.support.errors import BadInput

    position = best.position
    if not has_choices(position):
        return
    try:
        found = choices(
            position, time_limit=CHOICES_TIME if time_limit is None else min(CHOICES_TIME, time_limit / 20)
        )
    except BadInput as refusal:
        say(f"Note: {refusal}.")
        return
    others = [
        each
        for each in found
        if each.revenue > best.revenue
        or each.subsidy > best.subsidy
        or set(each.open_goals) - set(best.open_goals)
    ]
    if others:
        named = "; ".join(choice_phrase(position, each, each.open_goals) for each in others[:CHOICES_NAMED])
        more = f"; and {len(others) - CHOICES_NAMED} more" if len(others) > CHOICES_NAMED else ""
        say(f"{'Another choice' if len(others) == 1 else 'Other choices'}: {named}{more}. See --choices.")
    elif any(each.cut_short for each in found):
        say("There may be other choices. See --choices.")
