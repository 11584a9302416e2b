"""An oracle for joined runs, which tries every set of routes. It knows chains of up to three routes."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

import networkx as nx

import bestrun
from tests.support import naive


class Trip(NamedTuple):
    train: int
    stops: tuple
    hexes: tuple
    track: frozenset
    passes: bool
    money: frozenset  # each (revenue, subsidy) that it could earn alone


def outcomes(problem, fixed=(), reaching=None):
    """The (revenue, subsidy) of every legal run that keeps the fixed routes and visits that kind of stop."""
    stated = {type(rule): rule for rule in problem.run_rules}
    riders = [n for n, train in enumerate(problem.trains) if train.name in _names(stated.get(bestrun.Rider))]
    kept = {route.train: route for route in fixed}
    lists = [_trips(problem, n, stated, kept.get(n)) for n in range(len(problem.trains)) if n not in riders]
    found = set()
    for choice in product(*lists):
        trips = [trip for trip in choice if trip]
        visited = {stop for trip in trips for stop in trip.stops}
        if not _is_legal(problem, stated, trips) or (reaching and reaching not in {s.kind for s in visited}):
            continue
        fares = [_fare(problem, stated[bestrun.Rider], visited, kept.get(number)) for number in riders]
        if None not in fares:
            extra = sum(fares) + _group_bonuses(problem, trips)
            earned = _pooled(problem, stated, trips) if bestrun.PaidOnce in stated else _summed(trips)
            found |= {(revenue + extra, subsidy) for revenue, subsidy in earned}
    return found


def _names(rule):
    return rule.trains if rule else ()


def _trips(problem, number, stated, fixed):
    """Each route in one direction, and None for standing idle."""
    train = problem.trains[number]
    if bestrun.Improvement in stated:
        train = replace(train, passes=True)
    found = {} if fixed else {None: None}
    for stops, hexes, track in naive.routes(problem, train):
        if not set(stops) & set(problem.homes):
            continue
        if fixed and naive._course(fixed.stops, sum(fixed.legs, ())) != naive._course(
            [s.key for s in stops], hexes
        ):
            continue
        passes = any(naive._blocked(problem, stop) for stop in stops[1:-1])
        money = frozenset(naive.payments(problem, train, stops, hexes))
        if money or bestrun.PaidOnce in stated:
            found[track] = Trip(number, tuple(stops), tuple(hexes), track, passes, money)
    return list(found.values())


def _is_legal(problem, stated, trips):
    for one, other in combinations(trips, 2):
        is_apart = problem.trains[one.train].track_class != problem.trains[other.train].track_class
        if (one.track & other.track and not is_apart) or (one.passes and other.passes):
            return False
    home = stated.get(bestrun.Home)
    if trips and home and not any(naive._among(problem, home.stops, trip.stops) for trip in trips):
        return False
    return bestrun.Meeting not in stated or _are_joined(trips, ())


def _are_joined(trips, not_at):
    if len(trips) < 2:
        return True
    edges = [(trip.train, stop) for trip in trips for stop in trip.stops if stop.kind not in not_at]
    return nx.is_connected(nx.Graph(edges))


def _summed(trips):
    every = product(*[trip.money for trip in trips])
    return {(sum(revenue for revenue, _ in each), sum(subsidy for _, subsidy in each)) for each in every}


def _fare(problem, rule, visited, fixed):
    stops = [s for s in naive._among(problem, rule.stops, visited) if not fixed or s.key == fixed.stops[0]]
    return max([stop.stop.value(problem.colors) for stop in stops], default=None if fixed else 0)


def _partitions(items):
    if not items:
        yield []
        return
    first, *rest = items
    for size in range(len(rest) + 1):
        for mates in combinations(rest, size):
            for others in _partitions([item for item in rest if item not in mates]):
                yield [[first, *mates], *others]


def _group_bonuses(problem, trips):
    rules = [rule for rule in problem.run_rules if isinstance(rule, bestrun.GroupBonus)]

    def earned(group):
        stops = [stop for trip in group for stop in trip.stops]
        met = [
            r
            for r in rules
            if naive._among(problem, r.first, stops) and naive._among(problem, r.second, stops)
        ]
        return sum(rule.amount for rule in met) if met and _are_joined(group, ["offboard"]) else 0

    return max(sum(map(earned, groups)) for groups in _partitions(trips)) if rules else 0


def _pooled(problem, stated, trips):
    chains, covered = stated.get(bestrun.Chains), stated.get(bestrun.CoveredHexes)
    name = {trip: problem.trains[trip.train].name for trip in trips}
    freight = [trip for trip in trips if name[trip] in _names(chains)]
    counted = [_counted(problem, trip) for trip in trips if trip not in freight]
    hexes = {hex for trip in trips if name[trip] in _names(covered) for hex in trip.hexes}
    money = covered.amount * len(hexes) if covered else 0
    for ends, bonus in _chainings(problem, chains, freight):
        for choice in product(*counted):
            best = Counter()
            for stop in ends.union(*choice):
                best |= {stop.groups or stop: stop.stop.value(problem.colors)}
            revenue = best.total() + bonus
            yield (revenue, money) if covered and covered.subsidy else (revenue + money, 0)


def _counted(problem, trip):
    train = problem.trains[trip.train]
    only = [rule.sets for rule in train.rules if isinstance(rule, bestrun.PaysOnly)]
    stops = [s for s in trip.stops if all(any(naive._among(problem, x, [s]) for x in sets) for sets in only)]
    if train.pays is None:
        return [stops]
    return [
        paid
        for size in range(min(len(stops), train.pays + train.small_pays) + 1)
        for paid in combinations(stops, size)
        if sum(stop.kind not in train.small for stop in paid) <= train.pays
        and all(stop in paid for stop in stops if stop.kind in train.must_pay)
    ]


def _chainings(problem, rule, trips):
    """Each (outer ends, bonus) that the routes can make."""
    assert len(trips) <= 3
    short = {trip for trip in trips if problem.trains[trip.train].name in rule.short}
    for chains in _partitions(trips):
        with_short = [chain for chain in chains if short & set(chain)]
        if len(with_short) > 1 or (with_short and len(chains) > 1 and short >= set(with_short[0])):
            continue
        for outer in product(*[_outer_ends(chain, short) for chain in chains]):
            pairs = list(zip(chains, outer, strict=True))
            if all(_stay_apart(*one, *other) for one, other in combinations(pairs, 2)):
                ends = {stop for each in outer for _, stop in each}
                yield ends, sum(_distance_bonus(problem, rule, each) for each in outer)


def _ends(trip):
    return trip.stops[0], trip.stops[-1]


def _outer_ends(chain, short):
    """A line has two, and a ring one, where it is begun: at an end of a short train, if it has any."""
    graph = nx.MultiGraph(map(_ends, chain))
    if not nx.is_connected(graph) or any(degree > 2 for _, degree in graph.degree):
        return []
    loose = [(trip, stop) for trip in chain for stop in _ends(trip) if graph.degree[stop] == 1]
    return (
        [loose]
        if loose
        else [[(trip, stop)] * 2 for trip in short & set(chain) or chain for stop in _ends(trip)]
    )


def _stay_apart(one, one_ends, other, other_ends):
    """A lone route may end at a line's joint, or where a ring is begun."""
    (longer, outer), (lone, _) = sorted(
        [(one, one_ends), (other, other_ends)], key=lambda each: -len(each[0])
    )
    outer = {stop for _, stop in outer}
    every = {stop for trip in longer for stop in _ends(trip)}
    return not set(_ends(lone[0])) & (outer if len(outer) == 2 else every - outer)


def _distance_bonus(problem, rule, ends):
    hexes, count = [], -1
    for trip, stop in ends:
        line = trip.hexes if stop is trip.stops[0] else trip.hexes[::-1]
        hexes.append(line[1] if stop.kind == "offboard" else stop.hex)
        count += hexes[-1] != stop.hex
    has_port = naive._among(problem, rule.ports, [stop for _, stop in ends])
    return max(count + problem.board.map.distance(*hexes), 0) * (
        rule.port_per_hex if has_port else rule.per_hex
    )
