"""Checks and prices a whole run."""

from collections.abc import Mapping, Sequence

from hexgrid.errors import BadInput
from hexgrid.placed import Hop, Place
from routes.model.problem import Objective, Problem, rank
from routes.model.run import IMPROVED_KEY, IllegalRun, PricedRoute, Route, Run
from routes.referee.hops import Journey, follow_hops
from routes.referee.stops import check_stops, find_places
from routes.referee.takings import price_route
from routes.referee.track import read_legs, trace_legs


def price_run(problem: Problem, routes: Sequence[Route], objective: Objective = "total") -> Run:
    """Raises `IllegalRun` if a rule is broken.

    If no route claims the improvement, it goes where it earns most.
    """
    routes = sorted(routes, key=lambda route: route.train)
    runs = list(price_by_holder(problem, routes, objective).values())
    return max(runs, key=lambda run: (rank(run.revenue, run.subsidy, objective), _agreement(run, routes)))


def price_as_stated(problem: Problem, routes: Sequence[Route]) -> Run:
    """The paid stops are chosen for the best total, unless the figures show a choice for revenue."""
    routes = sorted(routes, key=lambda route: route.train)
    run = price_run(problem, routes)
    if _agreement(run, routes) == sum(route.revenue is not None for route in routes):
        return run
    return max(run, price_run(problem, routes, "revenue"), key=lambda each: _agreement(each, routes))


def price_by_holder(problem: Problem, routes: Sequence[Route], objective: Objective) -> dict[int | None, Run]:
    """The run for each train that could have the improvement; None stands for none of these.

    There is at least one.
    """
    places, names = stops_of(problem, routes), [name_of(problem, route.train) for route in routes]
    track = read_legs(trace_legs(problem, routes, places, names), names)
    runs, complaints = {}, []
    for holder in _holders(problem, routes):
        try:
            priced = [
                _price(
                    problem, route.train, Journey(stops, route.legs, hops), route.train == holder, objective
                )
                for route, stops, hops in zip(routes, places, track, strict=True)
            ]
            runs[holder] = Run(tuple(priced))
        except IllegalRun as complaint:
            complaints.append(complaint)
    if not runs:
        raise complaints[0]
    return runs


def price_hops(
    problem: Problem,
    routes: Mapping[int, list[Hop]],
    holder: int | None,
    objective: Objective,
    *,
    insist: bool,
) -> Run:
    """Check and price routes that are given hop by hop, by train.

    Unless told to `insist`, the holder's route is marked as improved only if it makes use of the improvement.
    """
    used: set[int] = set()
    priced = []
    for train in sorted(routes):
        journey = follow_hops(problem.board, routes[train], problem.trains[train].gauge, used)
        improved = train == holder and (insist or _uses_improvement(problem, train, journey))
        priced.append(_price(problem, train, journey, improved, objective))
    return Run(tuple(priced))


def _uses_improvement(problem: Problem, train: int, journey: Journey) -> bool:
    length = sum([place.stop.visit_cost for place in journey.places])
    return length > problem.trains[train].length or bool(problem.improvement and problem.improvement.rules)


def stops_of(problem: Problem, routes: Sequence[Route]) -> list[list[Place]]:
    """Each route's stops on the board."""
    seen = set()
    for route in routes:
        if not 0 <= route.train < len(problem.trains):
            owned = len(problem.trains)
            raise BadInput(f"there is no train {route.train}: {problem.company} has {owned}, counted from 0")
        if route.train in seen:
            raise IllegalRun(f"{name_of(problem, route.train)} runs two routes; a train runs at most one")
        seen.add(route.train)
    places = []
    for route in routes:
        try:
            places.append(find_places(problem.board, route))
        except IllegalRun as complaint:
            raise IllegalRun(f"{name_of(problem, route.train)}: {complaint}") from None
    return places


def _holders(problem: Problem, routes: Sequence[Route]) -> list[int | None]:
    claims: list[int | None] = [route.train for route in routes if route.improved]
    if claims and not problem.improvement:
        raise IllegalRun(f"a route uses a {IMPROVED_KEY}, but {problem.company} has none")
    if problem.improvement and len(claims) > 1:
        raise IllegalRun(f"{len(claims)} routes use the {problem.improvement.name}; only one train may")
    return claims or [None, *(route.train for route in routes if problem.improvement)]


def name_of(problem: Problem, train: int) -> str:
    return f"the {problem.trains[train].name}-train (train {train})"


def _price(
    problem: Problem, number: int, journey: Journey, improved: bool, objective: Objective
) -> PricedRoute:
    train = problem.trains[number]
    places, legs, hops = journey
    improvement = problem.improvement if improved else None
    if improvement:
        train = train.improved(improvement)
    try:
        check_stops(problem, train, places)
        calls, bonuses = price_route(problem, train, places, legs, objective)
    except IllegalRun as complaint:
        raise IllegalRun(f"{name_of(problem, number)}: {complaint}") from None
    return PricedRoute(
        number,
        revenue=sum([call.revenue for call in calls]) + sum([bonus.revenue for bonus in bonuses]),
        subsidy=sum([call.subsidy for call in calls]) + sum([bonus.subsidy for bonus in bonuses]),
        calls=calls,
        bonuses=bonuses,
        legs=legs,
        track=tuple([(hop.hex, hop.path) for hop in hops]),
        improved=improved,
        lengthened=bool(improvement and improvement.small_stops),
    )


def _agreement(run: Run, routes: Sequence[Route]) -> int:
    """How many claimed revenues the run bears out: it settles where a tied improvement goes."""
    return sum(priced.revenue == route.revenue for priced, route in zip(run.routes, routes, strict=True))
