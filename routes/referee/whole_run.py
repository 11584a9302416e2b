"""The rules that no single route can be checked against."""

from collections.abc import Iterable, Mapping, Sequence

from hexgrid.board import Board
from hexgrid.placed import Hop, Place
from routes.model.problem import Aim, Problem, rank
from routes.model.rules import Unshared
from routes.model.run import Extra, IllegalRun, PricedRoute
from routes.model.run_rules import ExclusiveTrack, LoseATrain, OneRoute
from routes.referee.hops import Journey
from routes.referee.stops import keeps


def check_sharing(problem: Problem, journeys: Mapping[int, Journey]) -> None:
    """What holds for any part of a run. `journeys` are by train."""
    if shared := shared_stop(problem, journeys):
        rule, place, _ = shared
        raise IllegalRun(
            f"two trains stop at {problem.board.describe(place.hex)}, against the rule: {rule.name}"
        )
    for each in problem.run_rules:
        if (
            isinstance(each, ExclusiveTrack)
            and len(exclusive_hops(problem.board, each, journeys.values())) > 1
        ):
            where = problem.board.describe(each.hex)
            raise IllegalRun(
                f"it uses two tracks in {where} that exclude each other, against the rule: {each.name}"
            )


def check_demands(problem: Problem, journeys: Iterable[Journey]) -> None:
    """What only a whole run can meet."""
    for rule in problem.run_rules:
        if isinstance(rule, OneRoute) and not any(
            keeps(problem, rule.rules, each.places) for each in journeys
        ):
            raise IllegalRun(f"no route meets the rule: {rule.name}")


def shared_stop(
    problem: Problem, journeys: Mapping[int, Journey]
) -> tuple[Unshared, Place, list[int]] | None:
    """A stop that two trains visit and may not share, with the rule and those trains."""
    visitors: dict[tuple[str, Place], int] = {}
    for train, journey in journeys.items():
        for rule in problem.trains[train].by_kind.unshared:
            for place in rule.stops.among(journey.places, problem.board.homes(problem.company)):
                if (first := visitors.setdefault((rule.name, place), train)) != train:
                    return rule, place, [first, train]
    return None


def exclusive_hops(
    board: Board, rule: ExclusiveTrack, journeys: Iterable[Journey] | None = None
) -> list[Hop]:
    """The paths that the rule speaks of, each from its stop outwards; with `journeys`, those in use."""
    placed = board.tiles[rule.hex]
    edges = {(edge + placed.rotation + 3) % 6 for edge in rule.edges}
    hops = [
        hop for place in placed.places for hop in place.exits if not hop.node and hop.crossing[0] in edges
    ]
    if journeys is None:
        return hops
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
