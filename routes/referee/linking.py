"""These functions check and price the rules that link routes by the stops that they visit."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from hexgrid.placed import Place
from routes.model.joined_rules import GroupBonus, Rider
from routes.model.joining import Joining
from routes.model.problem import Problem
from routes.model.run import Call, Extra, IllegalRun, PricedRoute, Route, Run
from routes.referee.whole_run import WAYS, is_as_stated, places_of

Visits = Mapping[int, Sequence[Place]]  # by train
Pairs = Collection[tuple[int, int]]  # of trains whose routes meet, the lower number first
Split = list[list[int]]


def visits_of(problem: Problem, run: Run) -> dict[int, list[Place]]:
    return {route.train: places_of(problem.board, route) for route in run.routes}


def common_stops(visits: Visits, offboards: bool = True) -> dict[tuple[int, int], list[Place]]:
    """Return the stops at which each pair of routes meets, for those that do."""
    found = {}
    for one, other in combinations(sorted(visits), 2):
        common = [place for place in visits[one] if place in visits[other]]
        if common := [place for place in common if offboards or place.kind != "offboard"]:
            found[one, other] = common
    return found


def joined_to(first: int, trains: Collection[int], pairs: Pairs) -> list[int]:
    """Return those of the trains that are joined to the first, each after one that it meets."""
    found = [first]
    while True:
        left = [train for train in trains if train not in found]
        near = [n for n in left if any((min(n, each), max(n, each)) in pairs for each in found)]
        if not near:
            return found
        found.append(near[0])


def parts_of(visits: Visits) -> Split:
    """Return the sets of trains whose routes are joined to each other."""
    pairs = common_stops(visits)
    parts: Split = []
    for train in visits:
        if not any(train in part for part in parts):
            parts.append(joined_to(train, visits, pairs))
    return parts


def splits(trains: Sequence[int], pairs: Pairs) -> list[Split]:
    """Return each way to split the trains into groups that are joined within. Each keeps their order."""
    ways: list[Split] = [[]]
    for train in trains:
        ways = [
            [*way[:at], [*group, train], *way[at + 1 :]]
            for way in ways
            for at, group in enumerate([*way, []])
        ]
        WAYS.check(len(ways))
    ways.sort(key=len, reverse=True)
    return [way for way in ways if all(len(joined_to(each[0], each, pairs)) == len(each) for each in way)]


def check_links(problem: Problem, joining: Joining, visits: Visits) -> None:
    """Raise `IllegalRun` if a whole run misses the home, or its routes do not meet."""
    if not visits:
        return
    visited = [place for places in visits.values() for place in places]
    for home in joining.homes:
        if not home.stops.among(visited, problem.homes):
            raise IllegalRun(f"no route meets the rule: {home.name}")
    if joining.meetings and len(parts := parts_of(visits)) > 1:
        both = " and ".join(f"the {problem.trains[n].name}-train (train {n})" for n, *_ in parts[:2])
        raise IllegalRun(f"no common stops join {both}, against the rule: {joining.meetings[0].name}")


def with_group_bonuses(problem: Problem, joining: Joining, run: Run, stated: Sequence[Route]) -> Run:
    """Add the bonuses: as the routes are listed if that bears out their figures, or else at their best.

    As they are listed, a route joins only a group with an earlier route that it meets.
    """
    visits = visits_of(problem, run)
    if not any(_bonuses(problem, joining.group_bonuses, visits, list(visits))):
        return run
    pairs = common_stops(visits, offboards=False)
    listed = [route.train for route in stated] or list(visits)
    every = []
    as_listed = []
    for split in splits(listed, pairs):
        ordered = [joined_to(group[0], group, pairs) for group in split]
        every.append(_with_groups(problem, joining.group_bonuses, run, visits, ordered))
        if ordered == split:
            as_listed.append(every[-1])
    if stated and all(route.revenue is not None for route in stated):
        most = max(each.revenue for each in as_listed)
        for each in as_listed:
            if each.revenue == most and is_as_stated(each.routes, stated):
                return each
    return max(every, key=lambda each: each.revenue)


def _with_groups(
    problem: Problem, rules: Sequence[GroupBonus], run: Run, visits: Visits, split: Split
) -> Run:
    routes = {route.train: route for route in run.routes}
    listed = [train for group in split for train in group]
    for group in split:
        bonuses = list(_bonuses(problem, rules, visits, group))
        for train in group:
            routes[train] = routes[train]._replace(
                order=listed.index(train), head=group[0] if bonuses else None
            )
        head = routes[group[0]]
        revenue = head.revenue + sum([bonus.revenue for bonus in bonuses])
        routes[head.train] = head._replace(revenue=revenue, bonuses=(*head.bonuses, *bonuses))
    return Run(tuple(routes.values()))


def _bonuses(
    problem: Problem, rules: Sequence[GroupBonus], visits: Visits, group: list[int]
) -> Iterator[Extra]:
    visited = [place for train in group for place in visits[train]]
    for rule in rules:
        first, second = (stops.among(visited, problem.homes) for stops in (rule.first, rule.second))
        if first and second:
            yield Extra(rule.name, (first[0].hex, second[0].hex), rule.amount)


def ride(
    problem: Problem, rule: Rider, train: int, places: Sequence[Place], visits: Visits | None
) -> PricedRoute:
    """Price a rider's route. `visits` are those of the other trains, or None if more may yet be added."""
    name = f"the {problem.trains[train].name}-train (train {train})"
    if idling_rule := problem.idling_rule(problem.trains[train]):
        raise IllegalRun(f"{name}: it may not run: {idling_rule}")
    place = places[0]
    if len(places) > 1:
        raise IllegalRun(f"{name}: it has one stop and no track, by the rule: {rule.name}")
    where = problem.board.describe(place.hex)
    if not rule.stops.among(places, problem.homes):
        raise IllegalRun(f"{name}: it may not earn the {place.kind} in {where}, by the rule: {rule.name}")
    if visits is not None and not any(place in each for each in visits.values()):
        raise IllegalRun(f"{name}: no other route visits its stop in {where}, against the rule: {rule.name}")
    value = place.stop.value(problem.colors)
    call = Call(place.hex, place.index, place.kind, True, value, 0)
    return PricedRoute(train, value, 0, (call,), (), (), (), order=len(problem.trains))


def with_rides(run: Run, rides: Sequence[PricedRoute]) -> Run:
    return Run(tuple(sorted([*run.routes, *rides], key=lambda route: route.train))) if rides else run
