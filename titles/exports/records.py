"""This module prices a recorded run on the position that it was played in, and says what is amiss with it."""

from typing import NamedTuple

from hexgrid.support.errors import BadInput
from routes.model.run import IllegalRun, Run
from titles.exports import route_reading as site
from titles.exports.stream import Payment, PlayedRun


class Judgement(NamedTuple):
    run: Run | None
    """This is None if the routes are not legal."""
    note: str | None = None
    """This is what is amiss, as a clause."""
    doubt: str | None = None
    """Where the board was followed, and so may be what is amiss, this sentence says how to tell."""


def judge(played: PlayedRun) -> Judgement:
    if played.priced:
        return Judgement(played.priced)
    position = played.position
    try:
        routes = site.read_site_routes(position.title, played.routes)
        run, differences = site.price_and_compare(position, routes)
        if played.payment and position.title.game:
            by_hexes = site.price(position, site.as_the_site_reads(routes))
            return Judgement(run, _mispricing(played.payment, run, by_hexes))
    except (IllegalRun, BadInput) as complaint:
        note = f"the recorded run is not legal: {complaint}"
        if position.title.game:
            return Judgement(None, note)
        return Judgement(None, note, _doubt(played, f"is not legal: {complaint}"))
    if not differences:
        return Judgement(run)
    recorded, earned = differences[0]
    fault = f"has a route that earns {earned}, not the recorded {recorded}"
    return Judgement(run, f"the recorded run {fault}", _doubt(played, fault))


def _doubt(played: PlayedRun, fault: str) -> str:
    return (
        f"On the board as followed, {played.position.company}'s "
        f"recorded run at action {played.action} {fault}. "
        "Either the game was played under older rules or the board is wrong: "
        f"compare `bestrun draw --action {played.action}` with the site."
    )


def _mispricing(stored: Payment, run: Run, by_hexes: Run) -> str | None:
    if _figures(run) != _figures(stored):
        return f"it re-prices to {_figures(run)}, not the stored {_figures(stored)}"
    if _figures(by_hexes) != _figures(stored):
        return (
            f"read by its hexes, as the site does, it re-prices to {_figures(by_hexes)}, not the stored "
            f"{_figures(stored)}; the stops that it names do earn what is stored"
        )
    return None


def _figures(run: Run | Payment) -> str:
    return f"revenue {run.revenue}" + (f" and subsidy {run.subsidy}" if run.subsidy else "")
