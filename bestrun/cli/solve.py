"""This is the command `bestrun solve`."""

from typing import Any

import click

import bestrun
from bestrun.cli.options import SOLVER_KEYS, json_option, position_options, solver_options
from bestrun.cli.output import note, say, say_json, show_each

CHOICES_TIME = 2.0  # seconds that a plain solve may spend on looking for other choices
CHOICES_NAMED = 3


@click.command()
@position_options
@solver_options
@click.option("--fixed", metavar="RUN", help="Keep the routes in this file, and fill in the other trains.")
@click.option("--reaching", metavar="KIND", help="Only runs that reach such a stop: offboard, harbour…")
@click.option("--workers", type=int, default=1, metavar="N", help="Cores that a long solve may use.")
@click.option("--choices", is_flag=True, help="Every trade between revenue, subsidy and goals.")
@json_option
def solve(
    fixed: str | None, reaching: str | None, workers: int, choices: bool, as_json: bool, **given: Any
) -> None:
    """Find the best run in a position."""
    from bestrun.cli.source import Source, legal_part

    if choices and (fixed or reaching):
        raise click.UsageError("--choices takes neither --fixed nor --reaching")
    settings = {key: given.pop(key) for key in SOLVER_KEYS}
    positions = Source(**given).positions(note if as_json else say, fixed, only_one=bool(choices or fixed))
    position = positions[0]
    if choices:
        _show_choices(position, settings["time_limit"], settings["engine"], as_json)
        return
    kept = legal_part(position, fixed).routes if fixed else None
    settings |= {"fixed": kept, "reaching": reaching, "workers": workers}
    results = [bestrun.solve(each, **settings) for each in positions]
    show_each(results, as_json)
    if len(results) == 1 and results[0].optimal and not (as_json or fixed or reaching):
        _mention_choices(results[0], settings["time_limit"])


def _show_choices(position: "bestrun.Position", time_limit: float | None, engine: Any, as_json: bool) -> None:
    from bestrun.render.report import choice_phrase

    found = bestrun.choices(position, time_limit=time_limit, engine=engine)
    if as_json:
        say_json({"choices": [choice.to_dict() | {"goals": list(choice.open_goals)} for choice in found]})
        return
    for number, choice in enumerate(found, 1):
        say(f"Choice {number} of {len(found)}: {choice_phrase(position, choice, choice.open_goals)}.")
        click.echo(f"{choice}\n")


def _mention_choices(best: "bestrun.Result", time_limit: float | None) -> None:
    from bestrun.choosing import has_choices
    from bestrun.render.report import choice_phrase

    position = best.position
    if not has_choices(position):
        return
    seconds = CHOICES_TIME if time_limit is None else min(CHOICES_TIME, time_limit / 20)
    try:
        found = bestrun.choices(position, time_limit=seconds)
    except bestrun.BadInput as refusal:
        say(f"Note: {refusal}.")
        return
    others = [choice_phrase(position, each, each.open_goals) for each in found if _offers_more(each, best)]
    if len(others) > CHOICES_NAMED:
        others[CHOICES_NAMED:] = [f"and {len(others) - CHOICES_NAMED} more"]
    if others:
        opening = "Another choice" if len(others) == 1 else "Other choices"
        say(f"{opening}: {'; '.join(others)}. See --choices.")
    elif any(each.cut_short for each in found):
        say("There may be other choices. See --choices.")


def _offers_more(choice: "bestrun.Result", best: "bestrun.Result") -> bool:
    has_other_goal = not set(choice.open_goals) <= set(best.open_goals)
    return choice.revenue > best.revenue or choice.subsidy > best.subsidy or has_other_goal
