"""These are the rules that no single route can be checked against."""

from collections.abc import Iterable, Mapping, Sequence

from hexgrid.board import Board
from hexgrid.placed import Hop, Place
from hexgrid.support.limits import Limit
from routes.model.problem import Aim, Problem, rank
from routes.model.rules import Unshared
from routes.model.run import Extra, IllegalRun, PricedRoute, Route
from routes.model.run_rules import ExclusiveTrack, LoseATrain, OneRoute
from routes.referee.hops import Journey
from routes.referee.stops import keeps

WAYS = Limit("ways to make the choices of a whole run", 20_000)


def places_of(board: Board, route: PricedRoute) -> list[Place]:
    return [board.tiles[call.hex].places[call.stop] for call in route.calls]


def is_as_stated(routes: Sequence[PricedRoute], stated: Sequence[Route]) -> bool:
    """Say whether the routes bear out the revenue that is stated for each."""
    revenues = {route.train: route.revenue for route in stated}
    return all(revenues[route.train] in (route.revenue, route.revenue + route.forfeit) for route in routes)


def check_sharing(problem: Problem, journeys: Mapping[int, Journey]) -> None:
    """Check what holds for any part of a run. `journeys` are by train."""
    if shared := shared_stop(problem, journeys):
        rule, place, rivals = shared
        where = problem.board.describe(place.hex)
        count = "two" if len(rivals) == 2 else len(rivals)
        raise IllegalRun(f"{count} trains stop at {where}, against the rule: {rule.name}")
    if broken := broken_exclusion(problem, journeys):
        tracks = f"two tracks in {problem.board.describe(broken.hex)}"
        raise IllegalRun(f"it uses {tracks} that exclude each other, against the rule: {broken.name}")


def check_demands(problem: Problem, journeys: Mapping[int, Journey]) -> None:
    """Check what only a whole run can meet."""
    for rule in problem.run_rules:
        if isinstance(rule, OneRoute):
            eligible = [journey for train, journey in journeys.items() if rule.train in (None, train)]
            meeting = (keeps(problem, rule.rules, journey.places) for journey in eligible)
            if not any(meeting):
                raise IllegalRun(f"no route meets the rule: {rule.name}")


def shared_stop(
    problem: Problem, journeys: Mapping[int, Journey]
) -> tuple[Unshared, Place, list[int]] | None:
    """Find a stop that too many trains visit, with the rule and those trains."""
    visitors: dict[tuple[str, Place | None], list[int]] = {}
    for train, journey in journeys.items():
        for rule in problem.trains[train].by_kind.unshared:
            for place in rule.stops.among(journey.places, problem.homes):
                rivals = visitors.setdefault((rule.name, None if rule.most else place), [])
                if train not in rivals:
                    rivals.append(train)
                if len(rivals) > (rule.most or 1):
                    return rule, place, rivals
    return None


def broken_exclusion(problem: Problem, journeys: Mapping[int, Journey]) -> ExclusiveTrack | None:
    for rule in problem.run_rules:
        if isinstance(rule, ExclusiveTrack):
            used = hops_in_use(exclusive_hops(problem.board, rule), journeys.values())
            if len(used) > 1:
                return rule
    return None


def exclusive_hops(board: Board, rule: ExclusiveTrack) -> list[Hop]:
    """Return the paths that the rule speaks of, each from its stop outwards."""
    placed = board.tiles[rule.hex]
    edges = {(edge + placed.rotation + 3) % 6 for edge in rule.edges}
    return [hop for each in placed.places for hop in each.exits if not hop.node and hop.crossing[0] in edges]


def hops_in_use(hops: list[Hop], journeys: Iterable[Journey]) -> list[Hop]:
    used = {hop.number for journey in journeys for hop in journey.hops}
    return [hop for hop in hops if hop.number in used]


def after_losses(problem: Problem, routes: Sequence[PricedRoute], objective: Aim) -> tuple[PricedRoute, ...]:
    kept = list(routes)
    for rule in problem.run_rules:
        if isinstance(rule, LoseATrain) and kept and len(kept) == len(problem.trains):
            poorest = min(kept, key=lambda route: rank(route.revenue, route.subsidy, objective))
            loss = Extra(rule.name, (), -poorest.revenue, -poorest.subsidy)
            kept[kept.index(poorest)] = poorest._replace(
                revenue=0, subsidy=0, bonuses=(*poorest.bonuses, loss), forfeit=poorest.revenue
            )
    return tuple(kept)
