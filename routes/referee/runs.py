"""Checks and prices a whole run."""

from collections.abc import Iterator, Sequence

from hexgrid.errors import BadInput
from hexgrid.placed import Hop, Place
from routes.model.problem import Objective, Problem, rank
from routes.model.run import IMPROVED_KEY, IllegalRun, PricedRoute, Route, Run
from routes.referee.stops import check_stops, find_places
from routes.referee.takings import price_route
from routes.referee.track import Reading, read_track


def price_run(
    problem: Problem, routes: Sequence[Route], objective: Objective = "total", *, settled: bool = False
) -> Run:
    """Raises `IllegalRun` if a rule is broken.

    If no route claims the improvement, it goes where it earns most; or, if that is `settled`, to none.
    """
    routes = sorted(routes, key=lambda route: route.train)
    places = stops_of(problem, routes)
    reading = next(readings(problem, routes, places))
    runs, complaints = [], []
    for holder in holders(problem, routes)[: 1 if settled else None]:
        try:
            runs.append(price_reading(problem, routes, places, reading, holder, objective))
        except IllegalRun as complaint:
            complaints.append(complaint)
    if not runs:
        raise complaints[0]
    if len(runs) == 1:
        return runs[0]
    return max(runs, key=lambda run: (rank(run.revenue, run.subsidy, objective), _agreement(run, routes)))


def stops_of(problem: Problem, routes: Sequence[Route]) -> list[list[Place]]:
    """Each route's stops on the board."""
    seen = set()
    for route in routes:
        if not 0 <= route.train < len(problem.trains):
            owned = len(problem.trains)
            raise BadInput(f"there is no train {route.train}: {problem.company} has {owned}, counted from 0")
        if route.train in seen:
            raise IllegalRun(f"{name_of(problem, route)} runs two routes; a train runs at most one")
        seen.add(route.train)
    places = []
    for route in routes:
        try:
            places.append(find_places(problem.board, route))
        except IllegalRun as complaint:
            raise IllegalRun(f"{name_of(problem, route)}: {complaint}") from None
    return places


def readings(problem: Problem, routes: Sequence[Route], places: list[list[Place]]) -> Iterator[Reading]:
    """Every way to lay the routes on the track with none of it used twice. There is at least one."""
    return read_track(problem, routes, places, [name_of(problem, route) for route in routes])


def holders(problem: Problem, routes: Sequence[Route]) -> list[int | None]:
    """The trains that might carry the improvement; None stands for none of these."""
    claims: list[int | None] = [route.train for route in routes if route.improved]
    if claims and not problem.improvement:
        raise IllegalRun(f"a route uses a {IMPROVED_KEY}, but {problem.company} has none")
    if problem.improvement and len(claims) > 1:
        raise IllegalRun(f"{len(claims)} routes use the {problem.improvement.name}; only one train may")
    return claims or [None, *(route.train for route in routes if problem.improvement)]


def price_reading(
    problem: Problem,
    routes: Sequence[Route],
    places: list[list[Place]],
    reading: Reading,
    holder: int | None,
    objective: Objective,
) -> Run:
    """Price routes whose track is settled, with the improvement on train `holder`."""
    priced = zip(routes, places, reading.routes, strict=True)
    return Run(tuple(_price(problem, *each, each[0].train == holder, objective) for each in priced))


def name_of(problem: Problem, route: Route) -> str:
    return f"the {problem.trains[route.train].name}-train (train {route.train})"


def _price(
    problem: Problem,
    route: Route,
    places: list[Place],
    hops: list[Hop],
    improved: bool,
    objective: Objective,
) -> PricedRoute:
    train = problem.trains[route.train]
    improvement = problem.improvement if improved else None
    if improvement:
        train = train.improved(improvement)
    try:
        check_stops(problem, train, places)
        calls, bonuses = price_route(problem, train, places, route.legs, objective)
    except IllegalRun as complaint:
        raise IllegalRun(f"{name_of(problem, route)}: {complaint}") from None
    return PricedRoute(
        route.train,
        revenue=sum([call.revenue for call in calls]) + sum([bonus.revenue for bonus in bonuses]),
        subsidy=sum([call.subsidy for call in calls]) + sum([bonus.subsidy for bonus in bonuses]),
        calls=calls,
        bonuses=bonuses,
        legs=route.legs,
        track=tuple([(hop.hex, hop.path) for hop in hops]),
        improved=improved,
        lengthened=bool(improvement and improvement.small_stops),
    )


def _agreement(run: Run, routes: Sequence[Route]) -> int:
    """How many claimed revenues the run bears out: it settles where a tied improvement goes."""
    return sum(priced.revenue == route.revenue for priced, route in zip(run.routes, routes, strict=True))
