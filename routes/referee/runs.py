"""Checks and prices a whole run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from math import comb, prod
from operator import attrgetter

from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from hexgrid.support.limits import Limit
from routes.model.kinds import by_kind
from routes.model.problem import Aim, Problem, rank
from routes.model.run import IMPROVED_KEY, IllegalRun, PricedRoute, Route, Run
from routes.model.run_rules import Improvement
from routes.referee import whole_run
from routes.referee.hops import Course, Journey, follow_hops
from routes.referee.stops import check_stops, find_places, in_force
from routes.referee.takings import price_route
from routes.referee.track import read_legs, trace_legs

WAYS = Limit("ways to make the choices of a whole run", 20_000)
_HEX_AND_PATH = attrgetter("hex", "path")

Holdings = Mapping[int, tuple[Improvement, ...]]
"""By train, the improvements that it has."""


def price_run(
    problem: Problem, routes: Sequence[Route], objective: Aim = "total", *, whole: bool = True
) -> Run:
    """Raises `IllegalRun` if a rule is broken. Unless it is the `whole` run, other routes may yet be added.

    An improvement that no route claims goes where it earns most.
    """
    routes = sorted(routes, key=lambda route: route.train)
    journeys = trace_run(problem, routes)
    priced: dict[tuple[int, tuple[Improvement, ...]], PricedRoute] = {}
    runs, complaints = [], []
    for holdings in _every_holding(problem, routes):
        try:
            for key in holdings.items():
                if key not in priced:
                    priced[key] = price_journey(problem, key[0], journeys[key[0]], key[1], objective)
        except IllegalRun as complaint:
            complaints.append(complaint)
        else:
            runs.append(
                Run(whole_run.after_losses(problem, [priced[key] for key in holdings.items()], objective))
            )
    if not runs:
        raise complaints[0]
    whole_run.check_sharing(problem, journeys)
    if whole:
        whole_run.check_demands(problem, journeys.values())
    return max(runs, key=lambda run: (rank(run.revenue, run.subsidy, objective), _agreement(run, routes)))


def price_as_stated(problem: Problem, routes: Sequence[Route], *, whole: bool = True) -> Run:
    """The paid stops are chosen for the best total, unless the figures show a choice for revenue."""
    routes = sorted(routes, key=lambda route: route.train)
    run = price_run(problem, routes, whole=whole)
    if _agreement(run, routes) == sum(route.revenue is not None for route in routes):
        return run
    return max(
        run, price_run(problem, routes, "revenue", whole=whole), key=lambda each: _agreement(each, routes)
    )


def trace_run(problem: Problem, routes: Sequence[Route]) -> dict[int, Journey]:
    """By train, the track that each route follows, with none used twice by trains of one class."""
    places = dict(zip([route.train for route in routes], stops_of(problem, routes), strict=True))
    journeys = {}
    for alike in by_class(problem, routes).values():
        names = [name_of(problem, route.train) for route in alike]
        track = read_legs(trace_legs(problem, alike, [places[route.train] for route in alike], names), names)
        for route, hops in zip(alike, track, strict=True):
            journeys[route.train] = Journey(places[route.train], route.legs, hops)
    return journeys


def by_class(problem: Problem, routes: Sequence[Route]) -> dict[str, list[Route]]:
    classes = defaultdict(list)
    for route in routes:
        classes[problem.trains[route.train].track_class].append(route)
    return classes


def follow_courses(problem: Problem, courses: Mapping[int, Course]) -> dict[int, Journey]:
    """As `trace_run`, for routes that are given hop by hop."""
    used: dict[str, set[int]] = {}
    journeys = {}
    for number in sorted(courses):
        train = problem.trains[number]
        taken = used.setdefault(train.track_class, set())
        journeys[number] = follow_hops(problem.board, courses[number], train.gauge, taken)
    return journeys


def price_journeys(
    problem: Problem,
    journeys: Mapping[int, Journey],
    holdings: Holdings,
    objective: Aim,
    claims: Sequence[int],
) -> Run:
    """A train keeps an improvement that only lengthens it if its route needs that, or is among `claims`."""
    priced = []
    for number, journey in journeys.items():
        held = holdings.get(number, ())
        if held and number not in claims and _fits(problem, number, journey.places):
            held = tuple(each for each in held if each.rules)
        priced.append(price_journey(problem, number, journey, held, objective))
    if len(priced) > 1 or problem.run_rules:
        whole_run.check_sharing(problem, journeys)
    if not problem.run_rules:
        return Run(tuple(priced))
    whole_run.check_demands(problem, journeys.values())
    return Run(whole_run.after_losses(problem, priced, objective))


def _fits(problem: Problem, train: int, places: list[Place]) -> bool:
    return sum([place.stop.visit_cost for place in places]) <= problem.trains[train].length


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


def _every_holding(problem: Problem, routes: Sequence[Route]) -> Iterator[Holdings]:
    """Each way to hand out the improvements that bears out the routes' claims, the most sparing first."""
    improvements = [rule for rule in problem.run_rules if isinstance(rule, Improvement)]
    claims = claims_of(problem, routes)
    takers = [
        [route.train for route in routes if may_have(problem, route.train, improvement)]
        for improvement in improvements
    ]
    sizes = [
        range(min(each.count, len(trains)) + 1) for each, trains in zip(improvements, takers, strict=True)
    ]
    WAYS.check(prod(sum(comb(len(t), size) for size in s) for t, s in zip(takers, sizes, strict=True)))
    choices = [[c for size in s for c in combinations(t, size)] for t, s in zip(takers, sizes, strict=True)]
    for holders in product(*choices):
        holdings = {
            route.train: tuple(
                each for each, h in zip(improvements, holders, strict=True) if route.train in h
            )
            for route in routes
        }
        if bears_out(problem, holdings, claims):
            yield holdings


def claims_of(problem: Problem, routes: Sequence[Route]) -> list[int]:
    """The trains whose routes say that they are improved, once it is known that they all can be."""
    claims = [route.train for route in routes if route.improved]
    offered = _claimable(problem) if claims else []
    if claims and not offered:
        raise IllegalRun(f"a route uses a {IMPROVED_KEY}, but {problem.company} has none")
    if len(claims) > (most := sum(each.count for each in offered)):
        raise IllegalRun(
            f"{len(claims)} routes use the {offered[0].name}; only {'one train' if most == 1 else most} may"
        )
    for train in claims:
        if not any(may_have(problem, train, each) for each in offered):
            raise IllegalRun(f"{name_of(problem, train)} may not have the {offered[0].name}")
    return claims


def bears_out(problem: Problem, holdings: Holdings, claims: Sequence[int]) -> bool:
    return all(not set(holdings.get(train, ())).isdisjoint(_claimable(problem)) for train in claims)


def _claimable(problem: Problem) -> list[Improvement]:
    """A claim is to an improvement that lengthens the train, if the company has such a one."""
    improvements = [rule for rule in problem.run_rules if isinstance(rule, Improvement)]
    return [each for each in improvements if each.small_stops] or improvements


def may_have(problem: Problem, train: int, improvement: Improvement) -> bool:
    return improvement.trains is None or problem.trains[train].name in improvement.trains


def name_of(problem: Problem, train: int) -> str:
    return f"the {problem.trains[train].name}-train (train {train})"


def price_journey(
    problem: Problem, number: int, journey: Journey, held: Sequence[Improvement], objective: Aim
) -> PricedRoute:
    train = problem.trains[number]
    for improvement in held:
        train = train.improved(improvement)
    active = train.by_kind
    if active.conditions:
        active = by_kind(in_force(problem, train.rules, journey.places))
    try:
        check_stops(problem, train, active, journey)
        calls, bonuses = price_route(problem, train, active, journey, objective)
    except IllegalRun as complaint:
        raise IllegalRun(f"{name_of(problem, number)}: {complaint}") from None
    revenue = subsidy = 0
    for item in calls + bonuses:
        revenue, subsidy = revenue + item.revenue, subsidy + item.subsidy
    track = tuple(map(_HEX_AND_PATH, journey.hops))
    route = PricedRoute(number, revenue, subsidy, calls, bonuses, journey.legs, track)
    return _with_improvements(route, held) if held else route


def _with_improvements(route: PricedRoute, held: Sequence[Improvement]) -> PricedRoute:
    earned = [bonus.name for bonus in route.bonuses]
    used = [each for each in held if each.small_stops or any(rule.name in earned for rule in each.rules)]
    return route._replace(
        improvements=tuple([each.name for each in used]), lengthened=any(each.small_stops for each in used)
    )


def _agreement(run: Run, routes: Sequence[Route]) -> int:
    """How many claimed revenues the run bears out: it settles where a tied improvement goes."""
    pairs = zip(run.routes, routes, strict=True)
    return sum(route.revenue in (priced.revenue, priced.revenue + priced.forfeit) for priced, route in pairs)
