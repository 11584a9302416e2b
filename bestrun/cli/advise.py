"""This is the command `bestrun advise`."""

from dataclasses import replace
from typing import Any

import click

import bestrun
from bestrun.cli.options import json_option, position_options, time_option
from bestrun.cli.output import note, progress_bar, say, show_each

USUAL_PLANS = 3
USUAL_SECONDS = 5  # whole turns can take minutes, so those that were not asked for get a limit of their own
CUT_SHORT = (
    f"Only the whole turns were cut short, after {USUAL_SECONDS} s. "
    f"Give --plans {USUAL_PLANS} to search for a minute, or --time-limit for longer."
)


@click.command()
@position_options
@click.option("--plans", type=click.IntRange(0, 100), metavar="N", help="How many whole turns to find.")
@click.option("--rivals", is_flag=True, help="Rank whole turns by their gain less the rivals'.")
@click.option("--turns", type=click.IntRange(1, 2), default=1, metavar="N", help="Plan 1 turn, or 2.")
@click.option("--threats", is_flag=True, help="Also find how each rival could cut the run.")
@click.option("--draw", "picture", metavar="FILE", help="Draw the best whole turn, as .svg or .png.")
@click.option("--pair", is_flag=True, help="Also find the best two lays of one turn.")
@click.option("--all", "everything", is_flag=True, help="List every move, not just the best.")
@time_option
@json_option
def advise(
    plans: int | None,
    rivals: bool,
    turns: int,
    threats: bool,
    picture: str | None,
    pair: bool,
    everything: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Rank the tiles, tokens and trains that would raise the best run, and find the best whole turn."""
    from bestrun.advice.advising import Adviser
    from bestrun.advice.report import describe_advice
    from bestrun.cli.source import Source
    from bestrun.cli.writing import check_output, write_picture

    if picture:
        check_output(picture, "picture", given["file"])
    time_limit = given.pop("time_limit")
    positions = Source(**given).positions(note if as_json else say, only_one=bool(picture))
    is_unasked = plans is None and time_limit is None
    if plans is None:
        plans = USUAL_PLANS
    answers = []
    for position in positions:
        with progress_bar("Advising") as progress:
            adviser = Adviser(position, time_limit, progress)
            adviser.rank_moves(pair, threats)
            if is_unasked:
                adviser.limit_time(USUAL_SECONDS)
            if plans or picture:
                adviser.find_plans(max(plans, 1), rivals, turns)
                adviser.add_rivals()
        advice = adviser.advice()
        if is_unasked and advice.cut_short:
            advice = replace(advice, notes=(*advice.notes, CUT_SHORT))
        answers.append(advice)
    show_each(answers, as_json, lambda each: describe_advice(each, everything))
    if picture and advice.plans:
        write_picture(picture, _draw_best_plan(advice, time_limit))
    elif picture:
        note(f"no turn was found that raises the run, so {picture} is not written")


def _draw_best_plan(advice: "bestrun.Advice", time_limit: float | None) -> str:
    from bestrun.advice.wording import describe_plan
    from bestrun.render.board import draw_board

    plan = (advice.plans or ())[0]
    run = bestrun.solve(advice.after(plan), time_limit=time_limit)
    moves = describe_plan(advice.now.position, plan)
    words = f"After this turn, which gains {plan.gain} and costs {plan.cost}: {moves}."
    ringed = {move.hex for move in (*plan.moves, *plan.later) if move.hex}
    return draw_board(run.position, run, words, crop=True, ringed=ringed)
