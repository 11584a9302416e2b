"""This is the command `bestrun check`."""

from typing import Any

import click

import bestrun
from bestrun.cli.options import json_option, objective_option, position_options, time_option
from bestrun.cli.output import ILLEGAL_RUN, say, say_json


@click.command()
@position_options
@click.argument("run_file", metavar="RUN")
@time_option
@objective_option
@json_option
def check(run_file: str, time_limit: float | None, objective: Any, as_json: bool, **source: Any) -> None:
    """Check a run: name the rule that it breaks, or say how far it falls short.

    RUN is a list of routes, what `solve --json` printed, or an 18xx.games `run_routes` action.
    """
    from bestrun.choosing import better_in_every_way, has_choices
    from bestrun.cli.source import Source
    from bestrun.doubts import sentences
    from hexgrid.support.errors import at
    from titles.formats.files import label, read_data

    routes = read_data(run_file)
    is_recorded = isinstance(routes, dict) and routes.get("type") == "run_routes"
    position = Source(**source, run_id=routes.get("id") if is_recorded else None).position(run_file)
    try:
        with at(label(run_file)):
            run = bestrun.check(position, routes)
    except bestrun.IllegalRun as error:
        doubts = sentences(position, lambda other: "the run is legal" if _is_legal(other, routes) else None)
        if as_json:
            say_json({"legal": False, "reason": str(error)} | ({"doubts": list(doubts)} if doubts else {}))
        else:
            say(f"Illegal: {error}.", *(f"Doubt: {doubt}" for doubt in doubts))
        raise click.exceptions.Exit(ILLEGAL_RUN) from None
    best = bestrun.solve(position, time_limit=time_limit, start=run)
    better, proven = better_in_every_way(best, run, objective, time_limit)
    short = getattr(better, objective) - getattr(run, objective)
    if as_json:
        say_json(_summary(run, best, short if has_choices(position) else None))
    else:
        click.echo(run)
        further_doubts = [warning for warning in best.warnings if warning not in run.warnings]
        say(_verdict(run, best, short if proven else None, objective), *further_doubts)


def _is_legal(position: "bestrun.Position", routes: Any) -> bool:

    try:
        bestrun.check(position, routes)
    except (bestrun.BadInput, bestrun.IllegalRun):
        return False
    return True


def _summary(run: "bestrun.CheckedRun", best: "bestrun.Result", short: int | None) -> dict[str, object]:
    summary: dict[str, object] = {"legal": True, "total": run.total, "revenue": run.revenue}
    summary |= {"subsidy": run.subsidy, "best": best.total}
    if short is not None:
        summary["short"] = short
    if not best.optimal:
        summary |= {"optimal": False, "bound": best.bound}
    if run.mispriced:
        summary["mispriced"] = [each._asdict() for each in run.mispriced]
    if doubts := list(dict.fromkeys([*run.doubts, *best.doubts])):
        summary["doubts"] = doubts
    return summary


def _verdict(run: "bestrun.CheckedRun", best: "bestrun.Result", short: int | None, objective: str) -> str:
    """Say how good the run is. `short` is None if time ran out before it was proven."""
    money = run.position.title.money
    gap = best.total - run.total
    if short is None:
        max_gap = best.bound - run.total
        return f"Time ran out: it is {money(max(gap, 0))} to {money(max_gap)} short of the best total."
    if not best.optimal:
        return f"The best total is in doubt. As the position stands, it is {money(best.total)}."
    if objective == "revenue":
        if short:
            return f"Its revenue could be {money(short)} higher."
        return "No run that keeps its goals has more revenue."
    if short == gap == 0:
        return "It is proven best."
    if short == gap:
        return f"It falls {money(gap)} short of the proven best, {money(best.total)}."
    best_total = f"The best total is {money(best.total)}."
    if short:
        return f"It falls {money(short)} short of a run that gives up nothing. {best_total}"
    return f"No run does better without giving something up. {best_total}"
