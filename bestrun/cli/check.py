"""`bestrun check`"""

from typing import TYPE_CHECKING, Any

import click

from bestrun.cli.options import json_option, objective_option, position_options, time_option
from bestrun.cli.output import ILLEGAL_RUN, say, say_json

if TYPE_CHECKING:
    from bestrun.result import CheckedRun, Result
    from titles.model.position import Position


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
    from bestrun import solving
    from bestrun.choosing import better_in_every_way, has_choices
    from bestrun.cli.source import Source
    from bestrun.doubts import sentences
    from hexgrid.support.errors import at
    from routes.model.run import IllegalRun
    from titles.formats.files import label, read_data

    routes = read_data(run_file)
    is_recorded = isinstance(routes, dict) and routes.get("type") == "run_routes"
    position = Source(**source, run_id=routes.get("id") if is_recorded else None).position(run_file)
    try:
        with at(label(run_file)):
            run = solving.check(position, routes)
    except IllegalRun as error:
        doubts = sentences(position, lambda other: "the run is legal" if _is_legal(other, routes) else None)
        if as_json:
            say_json({"legal": False, "reason": str(error)} | ({"doubts": list(doubts)} if doubts else {}))
        else:
            say(f"Illegal: {error}.", *(f"Doubt: {doubt}" for doubt in doubts))
        raise click.exceptions.Exit(ILLEGAL_RUN) from None
    best = solving.solve(position, time_limit=time_limit, start=run)
    better, proven = better_in_every_way(best, run, objective, time_limit)
    short = better.total - run.total if objective == "total" else better.revenue - run.revenue
    if as_json:
        say_json(_summary(run, best, short if has_choices(position) else None))
    else:
        click.echo(run)
        say(_verdict(run, best, short if proven else None, objective), *_further_doubts(run, best))


def _is_legal(position: "Position", routes: Any) -> bool:
    from bestrun.solving import check
    from hexgrid.support.errors import BadInput
    from routes.model.run import IllegalRun

    try:
        check(position, routes)
    except (BadInput, IllegalRun):
        return False
    return True


def _further_doubts(run: "CheckedRun", best: "Result") -> list[str]:
    return [warning for warning in best.warnings if warning not in run.warnings]


def _summary(run: "CheckedRun", best: "Result", short: int | None) -> dict[str, object]:
    summary: dict[str, object] = {
        "legal": True,
        "total": run.total,
        "revenue": run.revenue,
        "subsidy": run.subsidy,
    }
    summary["best"] = best.total
    if short is not None:
        summary["short"] = short
    if not best.optimal:
        summary |= {"optimal": False, "bound": best.bound}
    if run.mispriced:
        summary["mispriced"] = [each._asdict() for each in run.mispriced]
    if doubts := list(dict.fromkeys([*run.doubts, *best.doubts])):
        summary["doubts"] = doubts
    return summary


def _verdict(run: "CheckedRun", best: "Result", short: int | None, objective: str) -> str:
    """`short` is None if time ran out before it was proven."""
    money, gap = run.position.title.money, best.total - run.total
    if short is None:
        return (
            f"Time ran out: it is {money(max(gap, 0))} to "
            f"{money(best.bound - run.total)} short of the best total."
        )
    if not best.optimal:
        return f"The best total is in doubt. As the position stands, it is {money(best.total)}."
    if objective == "revenue":
        return (
            f"Its revenue could be {money(short)} higher."
            if short
            else "No run that keeps its goals has more revenue."
        )
    if short == gap:
        return (
            f"It falls {money(gap)} short of the proven best, {money(best.total)}."
            if gap
            else "It is proven best."
        )
    fair = (
        f"It falls {money(short)} short of a run that gives up nothing."
        if short
        else "No run does better without giving something up."
    )
    return f"{fair} The best total is {money(best.total)}."
