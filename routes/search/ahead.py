"""The kernel that bounds what lies beyond each link.

It solves an easier problem by dynamic programming: the best *tour*, which is a route that may repeat
stops and track so long as it never turns straight back. Every route is a tour, so no route gains more.

A tour knows the track and the train's length. The other rules come in as fines and rewards, by Lagrangian
relaxation: a tour is fined for each visit to a stop, and refunded the fine for one; it is rewarded for each
visit to a required set, and charged for one; and so on. Any fines give a true bound, since a legal route
never loses by them.
"""

from typing import NamedTuple

from routes.search.jit import Floats, Ints, Records, helper, kernel, record

DEAD = -(1 << 61)

STOP = record(
    "counts",  # whether a visit takes one of the tour's places
    *("sure", "optional", "always_paid", "large_cost", "sides"),  # as in `walk`
    *("gain", "paid", "granted"),  # under the fines
    "visits",  # of the best tour
)
WAY = record("open", "gain")  # a link, and its bounties less its price, which is never over 0


class Tours(NamedTuple):
    """A train has a number of *places*. No link gains anything without taking one, so tours are finite."""

    nodes: Records  # of walk.NODE
    links: Records  # of walk.LINK
    clubs: Ints  # as in walk.Rules
    stops: Records  # of STOP, by node
    ways: Records  # of WAY, by link
    fines: Ints  # for each club, then for a large stop and a paid place; then the reward for each side
    allowed: Ints  # how often a legal route incurs each fine at most. For a reward it is -1
    overuse: Floats  # how much more often the best tour does: the direction in which to move the fine


class Tables(NamedTuple):
    gain: Ints  # by link: with that of the stop it ends at
    home_gain: Ints  # by token
    ahead: Ints  # (links, places + 1): the most gained by this link and those after it
    then: Ints  # (links, places + 1): the next link of that tour, or -1
    second: Ints  # (links, places + 1): the most gained by a second arm, if this link begins the first


@kernel
def survey(it: Tours, out: Tables, first_side: int, refund: int, start: int, stop: int) -> int:
    """Fill in the tables for `start` to `stop` places. After the last, return the best tour's gain.

    `first_side` is where the rewards begin among the fines, and every tour gains `refund`.
    """
    if start == 0:
        _levy(it, out, first_side, refund)
    for places in range(start, stop):
        for link in range(len(it.links)):
            out.ahead[link, places] = out.ahead[link, places - 1] if places else DEAD
            out.then[link, places] = out.then[link, places - 1] if places else -1
        sweeps = 0
        while _sweep(it, out, places, sweeps):
            sweeps += 1
        _second_arms(it.nodes, out, places)
    if stop < out.ahead.shape[1]:
        return DEAD
    best = _best_tour(it, out)
    _tally(it, first_side)
    return best


@helper
def _levy(it: Tours, out: Tables, first_side: int, refund: int) -> None:
    """Work out what each stop, link and token gains under the fines."""
    for fine in range(len(it.fines)):
        refund += it.fines[fine] * it.allowed[fine]
    for node in range(len(it.nodes)):
        stop = it.stops[node]
        payment = stop.optional - it.fines[first_side - 1]
        for side in range(len(it.fines) - first_side):
            payment += it.fines[first_side + side] * (stop.sides >> side & 1)
        stop.paid = payment > 0 or stop.always_paid > 0
        gain = stop.sure + payment * stop.paid - it.fines[first_side - 2] * stop.large_cost
        for layer in range(len(it.clubs)):
            club = it.clubs[layer, node]
            gain -= it.fines[club] if layer == 0 or club != node else 0
        # A stop that takes no place could be toured for ever, so its gain is granted once, in advance.
        stop.granted = gain > 0 and not stop.counts
        refund += gain * stop.granted
        stop.gain, stop.visits = gain * it.nodes[node].is_stop * (1 - stop.granted), 0
    for link in range(len(it.links)):
        out.gain[link] = it.ways[link].gain + it.stops[it.links[link].end].gain
    for home in range(len(out.home_gain)):
        out.home_gain[home] = refund + it.stops[home].gain


@helper
def _sweep(it: Tours, out: Tables, places: int, sweeps: int) -> bool:
    """Improve each link from those after it. Returns whether any improved."""
    improved = False
    for link in range(len(it.links) - 1, -1, -1):
        way = it.links[link]
        end, left = it.nodes[way.end], places - it.stops[way.end].counts
        if not it.ways[link].open or left < 0 or (left < places and sweeps):
            continue
        best, then = 0 if end.is_stop else DEAD, -1
        for onward in range(end.first, end.first if end.blocked else end.last):
            gain = out.ahead[onward, left]
            if gain > best and it.links[onward].piece != way.piece:
                best, then = gain, onward
        gain = best + out.gain[link]
        if best > DEAD and gain > out.ahead[link, places]:
            out.ahead[link, places], out.then[link, places] = gain, then
            improved = True
    return improved


@helper
def _second_arms(nodes: Records, out: Tables, places: int) -> None:
    for token in range(len(out.home_gain)):
        home, best = nodes[token], 0
        for link in range(home.last - 1, home.first - 1, -1):
            out.second[link, places] = best
            if out.ahead[link, places] > best and not home.blocked:
                best = out.ahead[link, places]


@helper
def _best_tour(it: Tours, out: Tables) -> int:
    best, best_home, best_link, best_share, rest = DEAD, -1, 0, 0, 0
    for home in range(len(out.home_gain)):
        places = out.ahead.shape[1] - 1 - it.stops[home].counts
        for link in range(it.nodes[home].first, it.nodes[home].last):
            for share in range(places + 1):
                arm = out.ahead[link, share]
                gain = out.home_gain[home] + arm + out.second[link, places - share]
                if arm > DEAD and gain > best:
                    best, best_home, best_link, best_share, rest = gain, home, link, share, places - share
    if best_home >= 0:
        it.stops[best_home].visits = 1
        _follow(it.links, it.stops, out.then, best_link, best_share)
        for link in range(best_link + 1, it.nodes[best_home].last):
            if out.ahead[link, rest] == out.second[best_link, rest] > 0:
                _follow(it.links, it.stops, out.then, link, rest)
                break
    return best


@helper
def _follow(links: Records, stops: Records, then: Ints, link: int, places: int) -> None:
    while link >= 0:
        stop = stops[links[link].end]
        stop.visits += 1
        link = then[link, places]
        places -= stop.counts


@helper
def _tally(it: Tours, first_side: int) -> None:
    for fine in range(len(it.fines)):
        it.overuse[fine] = -it.allowed[fine]
    for node in range(len(it.nodes)):
        stop = it.stops[node]
        visits = (1 if stop.granted else stop.visits) * it.nodes[node].is_stop
        for layer in range(len(it.clubs)):
            club = it.clubs[layer, node]
            it.overuse[club] += visits if layer == 0 or club != node else 0
        it.overuse[first_side - 2] += visits * stop.large_cost
        it.overuse[first_side - 1] += visits * stop.paid
        for side in range(len(it.fines) - first_side):
            it.overuse[first_side + side] -= visits * stop.paid * (stop.sides >> side & 1)
