"""An oracle that tries everything. It shares nothing with the product but the tiles and the rules as data."""

from itertools import combinations, groupby

import bestrun

TOKENED = bestrun.Stops(tokened=True)


def routes(problem, train):
    """Every legal route, once in each direction, as (stops, hexes, track)."""
    board = problem.board
    homes = [place for tile in board.tiles.values() for place in _among(problem, TOKENED, tile.places)]
    if not all(_among(problem, rule.stops, homes) for rule in _rules(train, bestrun.NeedsToken)):
        return
    for tile in board.tiles.values():
        for place in tile.places:
            yield from _extend(
                problem, train, [place], tile.hex, ("stop", place.index, 0, 1), None, [], set(), set()
            )


def _extend(problem, train, stops, hex, at, gauge, hexes, track, junctions):
    board = problem.board
    tile = board.tiles[hex]
    for number, path in enumerate(tile.paths):
        for start, end in ((path.a, path.b), (path.b, path.a)):
            if tuple(start) != tuple(at) or (hex, number) in track or {gauge, path.gauge} == {1, 2}:
                continue
            if path.gauge == {"broad": 2, "narrow": 1}.get(train.gauge):
                continue
            first = not track
            if path.terminal and ("junction" in (start.kind, end.kind) or not (first or end.kind == "stop")):
                continue
            used, seen = track | {(hex, number)}, [*hexes, hex]
            if end.kind == "junction" and (hex, end) not in junctions:
                yield from _extend(
                    problem, train, stops, hex, end, None, seen, used, junctions | {(hex, end)}
                )
            elif end.kind == "edge" and (met := _across(board, hex, end)) and (hex, end) not in track:
                yield from _extend(
                    problem, train, stops, *met, path.gauge, seen, used | {(hex, end), met}, junctions
                )
            elif end.kind == "stop" and _allowed(problem, train, longer := [*stops, tile.places[end.number]]):
                yield longer, seen, frozenset(used)
                if not _blocked(problem, longer[-1]) and (first or not path.terminal):
                    yield from _extend(problem, train, longer, hex, end, None, seen, used, set())


def _across(board, hex, end):
    other = board.map.links(hex).get(end.number)
    for path in board.tiles[other].paths if other else ():
        for far in (path.a, path.b):
            if far.kind == "edge" and far.number == (end.number + 3) % 6:
                narrow, wide = sorted((end, far), key=lambda side: side.lanes)
                if narrow.lane + (wide.lanes - narrow.lanes) // 2 == wide.lanes - 1 - wide.lane:
                    return other, far
    return None


def _holders(problem, place):
    return [
        token.company for token in problem.board.tokens if (token.hex, token.city) == (place.hex, place.city)
    ]


def _blocked(problem, place):
    holders = _holders(problem, place)
    full = place.city is not None and len(holders) >= place.stop.slots
    closed = place.city is not None and place.hex in problem.board.closed
    return place.kind == "offboard" or closed or (full and not {None, problem.company} & set(holders))


def _among(problem, wanted, stops):
    return [
        place
        for place in stops
        if (wanted.hexes is None or place.hex in wanted.hexes)
        and (wanted.kinds is None or place.kind in wanted.kinds)
        and (not wanted.tokened or problem.company in _holders(problem, place))
    ]


def _rules(train, kind):
    return [rule for rule in train.rules if isinstance(rule, kind)]


def _allowed(problem, train, stops):
    names = [*stops, *(group for place in stops for group in place.groups)]
    for number, rule in enumerate(_rules(train, bestrun.OnePerHex)):
        names += [(number, place.hex) for place in stops if place.hex not in rule.exempt]
    return (
        len(set(names)) == len(names)
        and sum(place.stop.visit_cost for place in stops) <= train.stops + train.small_stops
        and sum(place.stop.visit_cost for place in stops if place.kind not in train.small) <= train.stops
        and not any(_among(problem, rule.stops, stops) for rule in _rules(train, bestrun.Forbid))
        and all(len(_among(problem, rule.stops, stops)) < 2 for rule in _rules(train, bestrun.AtMostOne))
    )


def payments(problem, train, stops, hexes):
    """(revenue, subsidy) for each legal choice of paid stops."""
    sizes = (
        [len(stops)] if train.pays is None else range(1, min(len(stops), train.pays + train.small_pays) + 1)
    )
    demands = [TOKENED, *(rule.stops for rule in _rules(train, bestrun.Require))]
    for paid in (paid for size in sizes for paid in combinations(stops, size)):
        if (
            (train.pays is None or sum(place.kind not in train.small for place in paid) <= train.pays)
            and all(place in paid for place in stops if place.kind in train.must_pay)
            and all(_among(problem, demand, paid) for demand in demands)
        ):
            yield _price(problem, train, stops, hexes, paid)


def _price(problem, train, stops, hexes, paid):
    money = [0, 0]
    for place in paid:
        subsidy = any(_among(problem, rule.stops, [place]) for rule in _rules(train, bestrun.Subsidy))
        money[subsidy] += place.stop.value(problem.colors, train.column) * (
            1 if subsidy else train.multiplier
        )
    for rule in _rules(train, bestrun.StopBonus):
        money[rule.subsidy] += rule.amount * len(_among(problem, rule.stops, stops if rule.visited else paid))
    for rule in _rules(train, bestrun.CrossingBonus):
        money[0] += rule.amount * len(set(hexes) & set(rule.hexes))
    for rule in _rules(train, bestrun.RouteBonus):
        sides = [_among(problem, side, paid) for side in rule.sides]
        if all(sides):
            money[0] += rule.amount + sum(
                max(dict(rule.extras).get(p.hex, 0) for p in side) for side in sides
            )
    return tuple(money)


def count_routes(problem, train):
    return len(
        {
            track
            for stops, hexes, track in routes(problem, train)
            if any(payments(problem, train, stops, hexes))
        }
    )


def best(problem, objective="total", reaching=None, fixed=()):
    """The best (revenue, subsidy), or None if no run visits that kind of stop and keeps those routes."""
    kept = {route.train: _course(route.stops, [hex for leg in route.legs for hex in leg]) for route in fixed}

    def rank(money):
        return (sum(money), money[0]) if objective == "total" else money

    def options(number, train):
        """Each is ((its track, whether it reaches), money), best first."""
        found = {} if number in kept else {(frozenset(), False): (0, 0)}
        for stops, hexes, track in routes(problem, train):
            allowed = number not in kept or kept[number] == _course([place.key for place in stops], hexes)
            if allowed and (paid := list(payments(problem, train, stops, hexes))):
                key = track, any(place.kind == reaching for place in stops)
                found[key] = max([*paid, found.get(key, (0, 0))], key=rank)
        return sorted(found.items(), key=lambda item: rank(item[1]), reverse=True)

    def runs(lists, used, reached):
        fitting = (
            (track, reached or reaches, money) for (track, reaches), money in lists[0] if not track & used
        )
        if len(lists) == 1:
            return next((money for _, done, money in fitting if done), None)
        both = ((money, runs(lists[1:], used | track, done)) for track, done, money in fitting)
        return max(
            ((own[0] + rest[0], own[1] + rest[1]) for own, rest in both if rest), key=rank, default=None
        )

    lineups = [list(problem.trains)]
    for holder, train in enumerate(problem.trains if problem.improvement else ()):
        lineups.append(
            [*problem.trains[:holder], train.improved(problem.improvement), *problem.trains[holder + 1 :]]
        )
    found = (
        runs([options(*each) for each in enumerate(lineup)], frozenset(), not reaching) for lineup in lineups
    )
    return max(filter(None, found), key=rank, default=None)


def _course(stops, hexes):
    return list(stops), [hex for hex, _ in groupby(hexes)]
