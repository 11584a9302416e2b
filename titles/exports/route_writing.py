"""This module writes routes as 18xx.games has them in a `run_routes` action."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from hexgrid.board import Board
from hexgrid.support.errors import BadInput
from routes.model.rules import pays_subsidy
from routes.model.run import PricedRoute, Run, StopKey
from routes.model.run_rules import Improvement
from routes.referee.halts import halt_bonus
from routes.referee.runs import may_have
from titles.exports.ids import node_id, numbered_trains, part_of
from titles.formats.following_rules import Following
from titles.formats.title_rules import RiderRule
from titles.model.position import Position
from titles.rules import income


def run_actions(position: Position, run: Run, train_ids: Iterable[str] | None) -> list[dict[str, Any]]:
    """Return all that the site needs for the run, the `run_routes` action last."""
    ids = _ids(position, train_ids)
    kind = "minor" if position.company_facts.is_minor_on_site else "corporation"
    entity = {"entity": position.company, "entity_type": kind}
    following = position.title.following or Following()
    in_order = sorted(run.routes, key=lambda route: route.order)
    listed = [_without_stops(route, following.unlisted_stops) for route in in_order]
    listed = [_with_earner_first(position, route) for route in listed]
    routes = [site_route(position.board, each, ids[each.train]) | _halts(position, each) for each in listed]
    riders = [name for rule in position.title.stated(RiderRule) for name in rule.trains]
    for route, record in zip(listed, routes, strict=True):
        if position.train_names[route.train] in riders:  # the site names only the hex of such a stop
            record["nodes"] = []
    choices = (
        _attachments(position, run, following.attachments)
        if following.attachments
        else _choices(position, run)
    )
    action: dict[str, Any] = {"type": "run_routes", **entity, "routes": routes}
    if recorded := [name for name, each in position.title.fixed_income.items() if each.recorded]:
        earned = income.income_of(position, bool(routes))
        action["extra_revenue"] = income.total_of([each for each in earned if each.name in recorded])
    return [
        *({"type": "choose", **entity, "choice": choice} for choice in choices),
        action,
    ]


def _halts(position: Position, route: PricedRoute) -> dict[str, int]:
    """Return the keys that say how many halts are paid, if the train has that choice."""
    bonus = halt_bonus(position.problem().trains[route.train])
    if not bonus or not any(call.kind == "halt" for call in route.calls):
        return {}
    return {"halts": sum([each.name == bonus.name for each in route.bonuses]), "subsidy": route.subsidy}


def _without_stops(route: PricedRoute, kinds: Sequence[str]) -> PricedRoute:
    """Return the route with its legs joined at the stops of those kinds."""
    legs = list(route.legs[:1])
    for call, leg in zip(route.calls[1:], route.legs[1:], strict=False):
        legs.append(legs.pop() + leg[1:] if call.kind in kinds else leg)
    return route._replace(
        calls=tuple(call for call in route.calls if call.kind not in kinds), legs=tuple(legs)
    )


def _with_earner_first(position: Position, route: PricedRoute) -> PricedRoute:
    """Return the route the way round that suits the site.

    It pays a ring of chained routes only the first stop listed, and likewise a hex that pays once.
    """
    problem = position.problem()
    if not problem.trains[route.train].by_kind.hex_pays_once:
        heads_a_chain = route.head == route.train and route.calls[-1].paid and not route.calls[0].paid
        return _reversed(route) if heads_a_chain else route
    shown: dict[str, int] = {}
    for hex, stop in route.stops:
        value = problem.board.tiles[hex].places[stop].stop.value(problem.colors)
        if value > shown.setdefault(hex, value):
            return _reversed(route)
    return route


def _reversed(route: PricedRoute) -> PricedRoute:
    legs = tuple([leg[::-1] for leg in reversed(route.legs)])
    return route._replace(calls=route.calls[::-1], legs=legs, track=route.track[::-1])


def _attachments(position: Position, run: Run, names: Sequence[str]) -> Iterator[str]:
    """Yield each attachment's train, among those that may take it, with its place among those unused."""
    problem = position.problem()
    running = [number for number, train in enumerate(problem.trains) if not problem.idling_rule(train)]
    owned = {rule.name: rule for rule in problem.run_rules if isinstance(rule, Improvement)}
    unused = [name for name in names if name in owned]
    for route in run.routes:
        for name in [name for name in unused if name in route.improvements]:
            takers = [number for number in running if may_have(problem, number, owned[name])]
            yield f"{takers.index(route.train)}-{unused.index(name)}"
            unused.remove(name)


def _choices(position: Position, run: Run) -> Iterator[str]:
    """Yield the site's answers on which train runs as its alternative, and which takes each attachment."""
    problem = position.problem()
    declined = position.title.following and position.title.following.declined
    free = [number for number, train in enumerate(problem.trains) if not problem.idling_rule(train)]
    questions = [
        ([n for n in free if problem.trains[n].alternative], [r.train for r in run.routes if r.runs_as])
    ]
    for rule in problem.run_rules:
        if isinstance(rule, Improvement) and _is_attached(rule):
            holders = [route.train for route in run.routes if rule.name in route.improvements]
            questions.append(([number for number in free if may_have(problem, number, rule)], holders))
    for eligible, holders in questions:
        takers = [number for number in eligible if number in free]
        yield from [str(takers.index(number)) for number in holders]
        if declined and takers and not holders:
            yield declined
        free = [number for number in free if number not in holders]


def _is_attached(improvement: Improvement) -> bool:
    """Say whether the player names its train. The site hands out mail contracts by itself."""
    is_mail = any(map(pays_subsidy, improvement.rules))
    return improvement.lengthens or (improvement.group is not None and not is_mail)


def _ids(position: Position, given: Iterable[str] | None) -> Sequence[str]:
    """A game's position leaves out the trains that may not run, though the company's list has them."""
    own = position.train_ids
    if given is None:
        return own or numbered_trains(position.title, position.train_names)
    ids = list(given)
    if len(ids) == len(position.trains):
        return ids
    if own is None or not set(own) <= set(ids):
        raise BadInput(f"{len(ids)} train ids were given for {len(position.trains)} trains")
    return own


def site_route(board: Board, route: PricedRoute, train_id: str) -> dict[str, Any]:
    hexes = [call.hex for call in route.calls]
    legs = zip(route.legs, pairwise(route.stops), strict=True)
    connections = [list(leg) if len(leg) > 1 else [_inner_leg(board, *ends)] for leg, ends in legs]
    return {
        "train": train_id,
        "connections": connections or [["local", *hexes]],
        "hexes": hexes,
        "revenue": route.revenue + route.forfeit,
        "revenue_str": "-".join(call.hex if call.paid else f"({call.hex})" for call in route.calls),
        **({"subsidy": route.subsidy} if route.subsidy else {}),
        "nodes": [node_id(board, stop) for stop in route.stops],
    }


def _inner_leg(board: Board, start: StopKey, end: StopKey) -> str:
    """Return the hex alone, unless it has several paths from stop to stop."""
    inner = [path for path in board.tiles[start[0]].paths if path.a.kind == path.b.kind == "stop"]
    return start[0] if len(inner) < 2 else f"{start[0]} {part_of(board, start)}.{part_of(board, end)}"
