"""These functions check and price a whole run."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, product
from math import comb
from operator import attrgetter

from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from routes.model.joining import Joining, joining_of
from routes.model.kinds import by_kind
from routes.model.problem import Aim, Problem, rank
from routes.model.run import IMPROVED_KEY, IllegalRun, PricedRoute, Route, Run
from routes.model.run_rules import Improvement
from routes.referee import once, whole_run
from routes.referee.earnings import price_route
from routes.referee.halts import with_stated_halts
from routes.referee.hops import Course, Journey, follow_hops
from routes.referee.stops import blocked_on, check_stops, find_places, in_force, length_of
from routes.referee.track import read_legs, trace_legs
from routes.referee.whole_run import WAYS

DISAGREEMENT = "the engine and the referee disagree; please report this position"
_HEX_AND_PATH = attrgetter("track")

Holdings = Mapping[int, tuple[Improvement, ...]]  # the improvements that each train has


def price_run(
    problem: Problem, routes: Sequence[Route], objective: Aim = "total", *, whole: bool = True
) -> Run:
    """Price the routes, or raise `IllegalRun`. Unless they are the `whole` run, others may yet be added."""
    if joining := joining_of(problem):
        return _price_joined(problem, joining, routes, objective, whole)
    routes = sorted(routes, key=lambda route: route.train)
    runs = []
    complaints = []
    for version in problem.versions():
        try:
            runs.append(labelled(problem, version, price_version(version, routes, objective, whole)))
        except IllegalRun as complaint:
            complaints.append(complaint)
    if not runs:
        raise complaints[0]
    if len(runs) == 1:
        return runs[0]
    return max(
        runs, key=lambda run: (-_count_mispriced(run, routes), rank(run.revenue, run.subsidy, objective))
    )


def _price_joined(problem: Problem, joining: Joining, routes: Sequence[Route], aim: Aim, whole: bool) -> Run:
    """Price each route as if it ran alone, and then apply the rules that bind them."""
    from routes.referee import linking, pooling  # few titles need them

    places = stops_of(problem, routes)
    running = [route for route in routes if route.train not in joining.riders]
    run = price_run(joining.loosened(problem), running, aim, whole=whole)
    visits = {route.train: places[route.train] for route in running}
    if whole:
        linking.check_links(problem, joining, visits)
    if joining.paid_once:
        run = pooling.pooled(problem, joining, run, running, whole)
    rides = [
        linking.ride(problem, rule, train, places[train], visits if whole else None)
        for train, rule in joining.riders.items()
        if train in places
    ]
    return linking.with_rides(linking.with_group_bonuses(problem, joining, run, running), rides)


def price_version(problem: Problem, routes: Sequence[Route], objective: Aim, whole: bool) -> Run:
    """Do as `price_run` does, with no train as its alternative. The routes are sorted by train."""
    journeys = trace_run(problem, routes)
    claims = claims_of(problem, routes)
    runs = _best_shared(
        problem, journeys, objective, lambda each: best_pricings(each, journeys, claims, objective)
    )
    whole_run.check_sharing(problem, journeys)
    if whole:
        whole_run.check_demands(problem, journeys)
    return min(runs, key=lambda run: _count_mispriced(run, routes))


def _best_shared(
    problem: Problem, journeys: Mapping[int, Journey], aim: Aim, price: Callable[[Problem], list[Run]]
) -> list[Run]:
    """Return the runs that `price` gives when the bonuses that are paid once go where they earn most."""
    if not once.bonuses_of(problem):
        return price(problem)
    runs = []
    for sharing in once.sharings(problem, journeys):
        priced = price(once.shared_out(problem, sharing))
        runs += [Run(tuple([once.off_the_record(route, sharing) for route in run.routes])) for run in priced]
        WAYS.check(len(runs))
    best = max(rank(run.revenue, run.subsidy, aim) for run in runs)
    return [run for run in runs if rank(run.revenue, run.subsidy, aim) == best]


def labelled(problem: Problem, version: Problem, run: Run) -> Run:
    """Return a run of that version of the problem, with a note on any route that an alternative runs."""
    if version is problem:
        return run
    routes = list(run.routes)
    for at, route in enumerate(routes):
        if version.trains[route.train] != problem.trains[route.train]:
            routes[at] = route._replace(runs_as=version.trains[route.train].name)
    return Run(tuple(routes))


def price_as_stated(problem: Problem, routes: Sequence[Route], *, whole: bool = True) -> Run:
    """Price the routes for the best total, unless their figures show another choice of paid stops."""
    by_train = sorted(routes, key=lambda route: route.train)
    run = price_run(problem, routes, whole=whole)
    if not _count_mispriced(run, by_train):
        return run
    runs = [run, price_run(problem, routes, "revenue", whole=whole)]
    with suppress(IllegalRun):  # the train has no room for so many halts
        runs.append(price_run(with_stated_halts(problem, routes), routes, whole=whole))
    return min(runs, key=lambda each: _count_mispriced(each, by_train))


def best_pricings(
    problem: Problem, journeys: Mapping[int, Journey], claims: Sequence[int], objective: Aim
) -> list[Run]:
    """Return the run for each way of handing out the improvements that earns most, the most sparing first.

    The trains in `claims` must get one. Raise `IllegalRun` if the routes are legal in no way.
    """
    priced: dict[tuple[int, tuple[Improvement, ...]], PricedRoute] = {}
    runs = []
    complaints = []
    for holdings in _every_holding(problem, sorted(journeys), claims):
        try:
            for train, held in holdings.items():
                if (train, held) not in priced:
                    priced[train, held] = price_journey(problem, train, journeys[train], held, objective)
        except IllegalRun as complaint:
            complaints.append(complaint)
        else:
            routes = [priced[key] for key in holdings.items()]
            runs.append(Run(whole_run.after_losses(problem, routes, objective)))
    if not runs:
        raise complaints[0]
    best = max(rank(run.revenue, run.subsidy, objective) for run in runs)
    return [run for run in runs if rank(run.revenue, run.subsidy, objective) == best]


def trace_run(problem: Problem, routes: Sequence[Route]) -> dict[int, Journey]:
    """Return by train the track that each route follows, with none used twice by trains of one class."""
    places = stops_of(problem, routes)
    journeys = {}
    for alike in by_class(problem, routes).values():
        names = [name_of(problem, route.train) for route in alike]
        track = read_legs(trace_legs(problem, alike, places, names), names)
        for route, hops in zip(alike, track, strict=True):
            journeys[route.train] = Journey(places[route.train], route.legs, hops)
    return journeys


def by_class(problem: Problem, routes: Sequence[Route]) -> dict[str, list[Route]]:
    classes = defaultdict(list)
    for route in routes:
        classes[problem.trains[route.train].track_class].append(route)
    return classes


def follow_courses(problem: Problem, courses: Mapping[int, Course]) -> dict[int, Journey]:
    """Do as `trace_run` does, for routes that are given hop by hop."""
    used: dict[str, set[int]] = {}
    journeys = {}
    for number, course in sorted(courses.items()):
        train = problem.trains[number]
        taken = used.setdefault(train.track_class, set())
        if isinstance(course, Place):
            journeys[number] = Journey([course], (), [])
        else:
            journeys[number] = follow_hops(problem.board, course, train.gauge, taken)
    return journeys


def price_journeys(
    problem: Problem, journeys: Mapping[int, Journey], holdings: Holdings, aim: Aim, claims: Sequence[int]
) -> Run:
    """Price an engine's run. A train is lengthened only if its route needs that, or it is among `claims`."""
    if not problem.run_rules:
        return _price_held(problem, journeys, holdings, aim, claims)
    return _best_shared(
        problem, journeys, aim, lambda each: [_price_held(each, journeys, holdings, aim, claims)]
    )[0]


def _price_held(
    problem: Problem, journeys: Mapping[int, Journey], holdings: Holdings, aim: Aim, claims: Sequence[int]
) -> Run:
    priced = []
    try:
        for number, journey in journeys.items():
            held = holdings.get(number, ())
            if held and number not in claims and length_of(journey.places) <= problem.trains[number].length:
                is_blocked = bool(blocked_on(problem, journey.places))
                held = tuple(
                    each
                    for each in held
                    if each.rules
                    or each.replaces
                    or each.free_hexes
                    or (is_blocked and (each.skips or each.passes))
                )
            priced.append(price_journey(problem, number, journey, held, aim))
        whole_run.check_sharing(problem, journeys)
        whole_run.check_demands(problem, journeys)
    except IllegalRun as complaint:
        raise RuntimeError(DISAGREEMENT) from complaint
    return Run(whole_run.after_losses(problem, priced, aim))


def stops_of(problem: Problem, routes: Sequence[Route]) -> dict[int, list[Place]]:
    """Return by train each route's stops on the board."""
    places = {}
    for route in routes:
        if not 0 <= route.train < len(problem.trains):
            owned = len(problem.trains)
            raise BadInput(f"there is no train {route.train}: {problem.company} has {owned}, counted from 0")
        if route.train in places:
            raise IllegalRun(f"{name_of(problem, route.train)} runs two routes; a train runs at most one")
        try:
            places[route.train] = find_places(problem.board, route)
        except IllegalRun as complaint:
            raise IllegalRun(f"{name_of(problem, route.train)}: {complaint}") from None
    return places


def _every_holding(problem: Problem, trains: list[int], claims: Sequence[int]) -> Iterator[Holdings]:
    """Yield each way to hand out the improvements that bears out the claims, the most sparing first."""
    ways: list[Holdings] = [dict.fromkeys(trains, ())]
    for rule in problem.run_rules:
        if isinstance(rule, Improvement):
            takers = [train for train in trains if may_have(problem, train, rule)]
            sizes = range(rule.count + 1)
            WAYS.check(len(ways) * sum(comb(len(takers), size) for size in sizes))
            choices = [holders for size in sizes for holders in combinations(takers, size)]
            ways = [
                {**way, **{train: (*way[train], rule) for train in holders}}
                for way, holders in product(ways, choices)
                if not is_excluded(rule, [way[train] for train in holders])
            ]
    return (way for way in ways if bears_out(problem, way, claims))


def claims_of(problem: Problem, routes: Sequence[Route]) -> list[int]:
    """Return the trains whose routes say that they are improved, once it is known that they all can be."""
    claims = [route.train for route in routes if route.improved]
    offered = _claimable(problem)
    if claims and not offered:
        raise IllegalRun(f"a route uses a {IMPROVED_KEY}, but {problem.company} has none")
    if len(claims) > (most := sum(each.count for each in offered)):
        allowed = "one train" if most == 1 else most
        raise IllegalRun(f"{len(claims)} routes use the {offered[0].name}; only {allowed} may")
    for train in claims:
        if not any(may_have(problem, train, each) for each in offered):
            raise IllegalRun(f"{name_of(problem, train)} may not have the {offered[0].name}")
    return claims


def bears_out(problem: Problem, holdings: Holdings, claims: Sequence[int]) -> bool:
    return all(not set(holdings.get(train, ())).isdisjoint(_claimable(problem)) for train in claims)


def _claimable(problem: Problem) -> list[Improvement]:
    """Return the improvements that a route may claim: those that lengthen a train, if there are any."""
    improvements = [rule for rule in problem.run_rules if isinstance(rule, Improvement)]
    return [each for each in improvements if each.lengthens] or improvements


def may_have(problem: Problem, train: int, improvement: Improvement) -> bool:
    return improvement.trains is None or problem.trains[train].name in improvement.trains


def is_excluded(improvement: Improvement, held: Sequence[Sequence[object]]) -> bool:
    """Say whether a train has another of its group, given what each train that would get it holds."""
    return any(improvement.excludes(other) for own in held for other in own)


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
        revenue += item.revenue
        subsidy += item.subsidy
    track = tuple(map(_HEX_AND_PATH, journey.hops))
    route = PricedRoute(number, revenue, subsidy, calls, bonuses, journey.legs, track)
    if not held:
        return route
    earned = [bonus.name for bonus in bonuses]
    used = [each for each in held if _is_used(problem, each, journey, earned)]
    names = tuple([each.name for each in used])
    return route._replace(improvements=names, lengthened=any(each.lengthens for each in used))


def _is_used(problem: Problem, improvement: Improvement, journey: Journey, earned: list[str]) -> bool:
    if improvement.small_stops or improvement.small_per_stop or improvement.stops or improvement.skips:
        return True
    if improvement.passes and blocked_on(problem, journey.places):
        return True
    has_free_stop = any(place.hex in improvement.free_hexes for place in journey.places)
    return has_free_stop or any(rule.name in earned for rule in improvement.rules)


def _count_mispriced(run: Run, routes: Sequence[Route]) -> int:
    """Count the stated figures that the run does not bear out. They decide where a tied improvement goes."""
    count = 0
    for priced, route in zip(run.routes, routes, strict=True):
        count += route.revenue not in (None, priced.revenue, priced.revenue + priced.forfeit)
        count += route.subsidy not in (None, priced.subsidy)
    return count
