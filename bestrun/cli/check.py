"""`bestrun check`"""

from typing import TYPE_CHECKING, Any

import click

from bestrun.cli.options import json_option, position_options, time_option
from bestrun.cli.output import ILLEGAL_RUN, say, say_json

if TYPE_CHECKING:
    from bestrun.result import CheckedRun, Result


@click.command()
@position_options
@click.argument("run_file", metavar="RUN")
@time_option
@json_option
def check(run_file: str, time_limit: float | None, as_json: bool, **source: Any) -> None:
    """Check a run: name the rule that it breaks, or say how far it falls short.

    RUN is a list of routes, what `solve --json` printed, or an 18xx.games `run_routes` action.
    """
    from bestrun import solving
    from bestrun.cli.source import Source
    from hexgrid.errors import at
    from routes.model.run import IllegalRun
    from titles.formats.files import label, read_data

    position = Source(**source).position(run_file)
    routes = read_data(run_file)
    try:
        with at(label(run_file)):
            run = solving.check(position, routes)
    except IllegalRun as error:
        if as_json:
            say_json({"legal": False, "reason": str(error)})
        else:
            say(f"Illegal: {error}.")
        raise click.exceptions.Exit(ILLEGAL_RUN) from None
    best = solving.solve(position, time_limit=time_limit, start=run)
    if as_json:
        say_json(_summary(run, best))
    else:
        click.echo(run)
        say(_shortfall(run, best))


def _summary(run: "CheckedRun", best: "Result") -> dict[str, object]:
    summary: dict[str, object] = {
        "legal": True,
        "total": run.total,
        "revenue": run.revenue,
        "subsidy": run.subsidy,
    }
    summary["best"] = best.total
    if not best.optimal:
        summary |= {"optimal": False, "bound": best.bound}
    if run.mispriced:
        summary["mispriced"] = [each._asdict() for each in run.mispriced]
    return summary


def _shortfall(run: "CheckedRun", best: "Result") -> str:
    money, short = run.position.title.money, best.total - run.total
    if not best.optimal:
        return f"Time ran out: it is {money(max(short, 0))} to {money(best.bound - run.total)} short."
    if short:
        return f"It falls {money(short)} short of the proven best, {money(best.total)}."
    return "It is proven best."
