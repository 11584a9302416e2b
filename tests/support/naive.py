"""An oracle that tries everything. It shares nothing with the product but the tiles and the rules as data."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import chain, combinations, groupby, pairwise, product
from math import ceil, floor, prod

import bestrun

TOKENED = bestrun.Stops(tokened=True)
RANKS = {"total": lambda money: (sum(money), money[0]), "revenue": lambda money: money}


class Crossed(str):
    """A hex's name, with the gauge of the track that a route uses there."""

    def __new__(cls, hex, gauge):
        crossed = super().__new__(cls, hex)
        crossed.gauge = ("dual", "broad", "narrow")[gauge]
        return crossed


def routes(problem, train):
    """Every legal route, once in each direction, as (stops, hexes, track)."""
    board = problem.board
    homes = [place for tile in board.tiles.values() for place in _among(problem, TOKENED, tile.places)]
    if not all(_among(problem, rule.stops, homes) for rule in _rules(train, bestrun.NeedsToken)):
        return
    for tile in board.tiles.values():
        for place in tile.places:
            found = _extend(
                problem, train, [place], tile.hex, ("stop", place.index, 0, 1), None, [], set(), set()
            )
            has_track = any(end[:2] == ("stop", place.index) for path in tile.paths for end in path[:2])
            may_stand = train.local and has_track and _allowed(problem, train, [place])
            alone = [([place], [], frozenset())] if may_stand else []
            for stops, steps, track in chain(alone, found):
                if train.large_ends and not _has_room_for_ends(train, stops):
                    continue
                counted = [place for place in stops if place.hex not in train.free_hexes]
                length = sum(place.stop.visit_cost for place in counted) + _gauge_changes(board, steps)
                if length > train.stops + train.small_stops:
                    continue
                stays = [hex for hex, _ in groupby(hex for hex, _, _ in steps)]
                if _rules(train, bestrun.NoReturn) and len(set(stays)) < len(stays):
                    continue
                if _keeps(problem, _in_force(problem, train.rules, stops), stops) and _near_enough(
                    train, steps
                ):
                    yield stops, [Crossed(hex, gauge) for hex, gauge, _ in steps], track


def _gauge_changes(board, steps):
    def is_printed(hex, other):
        edges = [each.edge for each in board.map.hexes[hex].printed.borders if each.kind == "gauge_change"]
        return other in [board.map.neighbors[hex].get(edge) for edge in edges]

    return sum(is_printed(a, b) or is_printed(b, a) for (a, _, _), (b, _, _) in pairwise(steps))


def _in_force(problem, rules, stops):
    found = []
    for rule in rules:
        if isinstance(rule, bestrun.IfVisits):
            asked = [stops[:1], stops[-1:]] if rule.both_ends else [stops]
            is_met = all(_among(problem, rule.stops, each) for each in asked)
            found += _in_force(problem, rule.then if is_met else rule.otherwise, stops)
        else:
            found.append(rule)
    return found


def _keeps(problem, rules, stops):
    hexes, ends = [place.hex for place in stops], {stops[0], stops[-1]}
    runs = [hex for hex, _ in groupby(hexes)]
    checks = {
        bestrun.Forbid: lambda rule: not _among(problem, rule.stops, stops),
        bestrun.AtMostOne: lambda rule: len(_among(problem, rule.stops, stops)) < 2,
        bestrun.OnePerHex: lambda rule: all(hexes.count(hex) == 1 or hex in rule.exempt for hex in hexes),
        bestrun.Require: lambda rule: len(_among(problem, rule.stops, stops)) >= rule.count,
        bestrun.LeastStops: lambda rule: len(stops) >= rule.count,
        bestrun.EndsAt: lambda rule: all(any(_among(problem, s, [end]) for s in rule.sets) for end in ends),
        bestrun.Consecutive: lambda rule: len(runs) == len(set(runs)),
    }
    return all(checks[type(rule)](rule) for rule in rules if type(rule) in checks)


def _near_enough(train, steps):
    distance, leg = 0, []
    for _, gauge, end in steps:
        leg.append((gauge, end))
        if end == "stop":
            gauges = {gauge for gauge, _ in leg} - {0}
            if train.gauge_costs and len(gauges) > 1:
                return False
            cost = train.gauge_costs[gauges.pop() - 1] if train.gauge_costs and gauges else 1
            distance, leg = distance + cost * [end for _, end in leg].count("edge"), []
    return train.hexes is None or distance <= train.hexes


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
            used, seen = track | {(hex, number)}, [*hexes, (hex, path.gauge, end.kind)]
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
                blocked = [place for place in longer[1:] if _blocked(problem, place)]
                may_pass = len(blocked) <= (train.skips or train.passes) and all(
                    place.kind == "city" and place.hex not in board.closed for place in blocked
                )
                if may_pass and (first or not path.terminal):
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
        and (wanted.numbers is None or place.index in wanted.numbers)
    ]


def _rules(train, kind):
    return [rule for rule in train.rules if isinstance(rule, kind)]


def _has_room_for_ends(train, stops):
    small_ends = [place for place in (stops[0], stops[-1]) if place.kind in train.small]
    large = [place.stop.visit_cost for place in stops if place.kind not in train.small]
    return len(small_ends) + sum(large) <= train.stops


def _allowed(problem, train, stops):
    names = [*stops, *(group for place in stops for group in place.groups)]
    for number, rule in enumerate(_rules(train, bestrun.OnePerHex)):
        names += [(number, place.hex) for place in stops if place.hex not in rule.exempt]
    counted = [place for place in stops if place.hex not in train.free_hexes]
    return (
        len(set(names)) == len(names)
        and sum(place.stop.visit_cost for place in counted) <= train.stops + train.small_stops
        and sum(place.stop.visit_cost for place in counted if place.kind not in train.small) <= train.stops
        and not any(_among(problem, rule.stops, stops) for rule in _rules(train, bestrun.Forbid))
        and all(len(_among(problem, rule.stops, stops)) < 2 for rule in _rules(train, bestrun.AtMostOne))
    )


def payments(problem, train, stops, hexes):
    """(revenue, subsidy) for each legal choice of paid stops.

    No paid place is left empty that could be filled.
    """
    train = replace(train, rules=_in_force(problem, train.rules, stops))
    only = [rule.sets for rule in _rules(train, bestrun.PaysOnly)]
    payable = [p for p in stops if all(any(_among(problem, s, [p]) for s in sets) for sets in only)]
    payable = [p for p in payable if not (train.skips and p in stops[1:-1] and _blocked(problem, p))]
    demands = [rule.stops for rule in _rules(train, bestrun.Require) if not rule.visited]
    if not train.unpaid_token:
        demands.append(TOKENED)
    if not _among(problem, TOKENED, stops):
        return

    first = {place for place in payable if place.kind not in train.pays_last}

    def fits(paid):
        if not (first.issuperset(paid) or first.issubset(paid)):
            return False
        large = sum(place.kind not in train.small for place in paid)
        if len(paid) - large > train.most_small_paid:
            return False
        return train.pays is None or (large <= train.pays and len(paid) <= train.pays + train.small_pays)

    sizes = (
        [len(payable)] if train.pays is None else range(min(len(stops), train.pays + train.small_pays) + 1)
    )
    for paid in (paid for size in sizes for paid in combinations(payable, size)):
        if (
            fits(paid)
            and not any(fits([*paid, place]) for place in payable if place not in paid)
            and all(place in paid for place in payable if place.kind in train.must_pay)
            and all(_among(problem, demand, paid) for demand in demands)
        ):
            yield _price(problem, train, stops, hexes, paid)


def _price(problem, train, stops, hexes, paid):
    def shown(place):
        return place.stop.value(problem.colors, train.column) * train.percent // 100

    money = [0, 0]
    for place in _earning(train, paid, shown):
        subsidy = any(_among(problem, rule.stops, [place]) for rule in _rules(train, bestrun.Subsidy))
        times = [r.amount for r in _rules(train, bestrun.MultiplyStops) if _among(problem, r.stops, [place])]
        money[subsidy] += shown(place) * (1 if subsidy else train.multiplier * prod(times))
    for rule in _rules(train, bestrun.StopBonus):
        money[rule.subsidy] += rule.amount * len(_among(problem, rule.stops, stops if rule.visited else paid))
    for rule in _rules(train, bestrun.CrossingBonus):
        money[0] += rule.amount * len(
            {hex for hex in hexes if rule.gauge in (None, hex.gauge)} & set(rule.hexes)
        )
    for rule in _rules(train, bestrun.DistanceBonus):
        far = [place.hex for place in stops if place.kind in ("city", "pass", "offboard")]
        money[0] += rule.amount * _steps_between(problem.board.map, far[0], far[-1])
    for rule in _rules(train, bestrun.EndBonus):
        ends = _among(problem, rule.stops, {stops[0], stops[-1]})
        money[rule.subsidy] += sum(shown(end) * rule.percent // 100 for end in ends)
    for rule in _rules(train, bestrun.RouteBonus):
        if rule.subsidy and all(_among(problem, side, paid) for side in rule.sets):
            money[1] += rule.amount
    money[0] += _route_bonuses(problem, train, paid, lambda place: shown(place) * train.multiplier)
    for rule in _rules(train, bestrun.ScaleRevenue):
        rounded = ceil if rule.round_up else floor
        money[0] = rounded(Fraction(money[0] * rule.percent, 100 * rule.multiple)) * rule.multiple
    return tuple(money)


def _earning(train, paid, shown):
    if not _rules(train, bestrun.HexPaysOnce):
        return paid
    by_hex = [[place for place in paid if place.hex == hex] for hex in {place.hex for place in paid}]
    return [max(places, key=lambda place: (shown(place), -place.index)) for places in by_hex]


def _steps_between(board_map, one, other):
    """Spread out from one hex over an endless grid, until the other is reached."""
    reached, steps = {board_map.points[one]}, 0
    around = [(0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)]
    around = around if board_map.layout == "flat" else [(y, x) for x, y in around]
    while board_map.points[other] not in reached:
        reached |= {(x + dx, y + dy) for x, y in reached for dx, dy in around}
        steps += 1
    return steps


def _route_bonuses(problem, train, paid, value):
    total = 0
    for rule in _rules(train, bestrun.RouteBonus):
        sides, extras = [_among(problem, side, paid) for side in rule.sets], dict(rule.extras)
        if all(sides) and not rule.subsidy:
            total += rule.amount + sum(
                max(extras.get(p.hex, 0) for p in side) for side in sides[len(rule.also) : -1]
            )
            total += max(extras.get(p.hex, 0) + (value(p) if rule.again else 0) for p in sides[-1])
    for rule in _rules(train, bestrun.BestStopBonus):
        if _among(problem, rule.first, paid) and _among(problem, rule.second, paid):
            total += max(map(value, paid))
    return total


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
    goals = {"": bestrun.Stops(kinds=[reaching])} if reaching else {}
    found = [money for money, met in outcomes(problem, goals, objective, fixed) if len(met) == len(goals)]
    return max(found, key=RANKS[objective], default=None)


def choices(problem, goals):
    """Each (revenue, subsidy, goals met) that no other run matches or beats in all three."""
    every = {(*money, met) for money, met in outcomes(problem, goals, "revenue")}
    return {
        a for a in every if not any(b != a and all(x >= y for x, y in zip(b, a, strict=True)) for b in every)
    }


def outcomes(problem, goals, objective, fixed=()):
    """Each ((revenue, subsidy), goals met) of some legal run."""
    kept = {route.train: _course(route.stops, [hex for leg in route.legs for hex in leg]) for route in fixed}
    demands = [rule for rule in problem.run_rules if isinstance(rule, bestrun.OneRoute)]
    loses = any(isinstance(rule, bestrun.LoseATrain) for rule in problem.run_rules)

    @cache
    def options(number, train):
        """Each is (what it uses up, its money or None if it is idle, the goals and demands that it meets)."""
        found = set() if number in kept else {(frozenset(), None, frozenset())}
        for stops, hexes, track in routes(problem, train):
            allowed = number not in kept or kept[number] == _course([place.key for place in stops], hexes)
            uses = _uses(problem, train, stops, track)
            if allowed and uses is not None and (paid := list(payments(problem, train, stops, hexes))):
                met = {key for key, goal in goals.items() if _among(problem, goal, stops)}
                met |= {
                    rule for rule in demands if _keeps(problem, _in_force(problem, rule.rules, stops), stops)
                }
                for places in product(*_limited_places(problem, train, stops)):
                    for money in [max(paid, key=RANKS[objective])] if loses else paid:
                        found.add((uses.union(places), money, frozenset(met)))
        return found

    found = set()
    for lineup in _lineups(problem):
        runs = {(frozenset(), (), frozenset())}
        for number, train in enumerate(lineup):
            runs = {
                (used | uses if number + 1 < len(lineup) else None, (*takings, money), done | met)
                for used, takings, done in runs
                for uses, money, met in options(number, train)
                if not _clash(used, uses)
            }
        for _, takings, met in runs:
            earned = sorted((money for money in takings if money), key=RANKS[objective])
            counted = earned[1:] if loses and len(earned) == len(lineup) else earned
            if met.issuperset(demands):
                found.add(((sum(r for r, _ in counted), sum(s for _, s in counted)), met.difference(demands)))
    return found


def _lineups(problem):
    yield from _improved_lineups(problem)
    for number, train in enumerate(problem.trains):
        if train.alternative:
            trains = list(problem.trains)
            trains[number] = train.alternative
            yield from _improved_lineups(problem._replace(trains=tuple(trains)))


def _improved_lineups(problem):
    improvements = [rule for rule in problem.run_rules if isinstance(rule, bestrun.Improvement)]
    ways = []
    for each in improvements:
        takers = [
            n for n, train in enumerate(problem.trains) if each.trains is None or train.name in each.trains
        ]
        ways.append([chosen for size in range(each.count + 1) for chosen in combinations(takers, size)])
    for holders in product(*ways):
        given = [(n, each) for each, chosen in zip(improvements, holders, strict=True) for n in chosen]
        grouped = [(number, each.group) for number, each in given if each.group]
        if len(set(grouped)) == len(grouped):
            lineup = list(problem.trains)
            for number, each in given:
                lineup[number] = lineup[number].improved(each)
            yield lineup


def _limited_places(problem, train, stops):
    """A set that only so many trains visit has that many places, of which the route takes any one."""
    for rule in _rules(train, bestrun.Unshared):
        if rule.most and _among(problem, rule.stops, stops):
            yield [(rule.name, number) for number in range(rule.most)]


def _uses(problem, train, stops, track):
    """None if the route itself takes two paths that exclude each other."""
    uses = {(train.track_class, piece) for piece in track}
    uses |= {
        (r.name, place.key)
        for r in _rules(train, bestrun.Unshared)
        if not r.most
        for place in _among(problem, r.stops, stops)
    }
    for rule in problem.run_rules:
        if isinstance(rule, bestrun.ExclusiveTrack):
            for number, path in enumerate(problem.board.tiles[rule.hex].tile.paths):
                ends = {end.kind: end.number for end in (path.a, path.b)}
                if (rule.hex, number) in track and "stop" in ends and ends.get("edge") in rule.edges:
                    uses.add((rule, number))
    return None if _clash(frozenset(), uses) else frozenset(uses)


def _clash(used, uses):
    exclusive = [rule for rule, _ in used | uses if isinstance(rule, bestrun.ExclusiveTrack)]
    shared = [kind for kind, _ in used & uses if not isinstance(kind, bestrun.ExclusiveTrack)]
    return shared or len(set(exclusive)) < len(exclusive)


def _course(stops, hexes):
    return list(stops), [hex for hex, _ in groupby(hexes)]
