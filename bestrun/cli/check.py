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
    from bestrun.cli.source import Source
    from bestrun.judging import judge, refusal
    from hexgrid.support.errors import at
    from titles.formats.files import label, read_data

    routes = read_data(run_file)
    is_recorded = isinstance(routes, dict) and routes.get("type") == "run_routes"
    position = Source(**source, run_id=routes.get("id") if is_recorded else None).position(run_file)
    try:
        with at(label(run_file)):
            run = bestrun.check(position, routes)
    except bestrun.IllegalRun as error:
        reply = refusal(position, routes, error)
        if as_json:
            say_json(reply)
        else:
            say(f"Illegal: {error}.", *(f"Doubt: {doubt}" for doubt in reply.get("doubts", ())))
        raise click.exceptions.Exit(ILLEGAL_RUN) from None
    judgement = judge(run, objective, time_limit)
    if as_json:
        say_json(judgement.to_dict())
    else:
        _, best, short, proven = judgement
        click.echo(run)
        further_doubts = [warning for warning in best.warnings if warning not in run.warnings]
        say(_verdict(run, best, short if proven else None, objective), *further_doubts)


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
