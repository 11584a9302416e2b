"""A rough upper bound that needs no tours: the richest stops still free, wherever on the map they are.

A train that is paid for only `n` stops earns from them at most `n` times some *par*, and what each has over
the par. With the par at the richest small stop, the small stops that it may pass through add nothing.
"""

from typing import Any, NamedTuple

from hexgrid.graph.arcs import Graph
from hexgrid.support.jit import Ints, Records, helper, record
from routes.compile.fares.records import Fares

MOST_RANKED = 24
SHORTEST, LONGEST = 4, 12  # trains that gain by a ranking: a shorter has few routes, a longer takes them all
FEW_EXTRAS = 2  # places for small stops; with more, the richest on the map are too far apart to bound much

RICHES_STATE = record(
    "ranked",  # how many stops are; 0 for a train that would not gain by it
    "par",
    *("richest", "richest_small"),  # the most that any stop scores for a place
    *("unranked", "unranked_small"),  # the same, of the stops that are not ranked
    "cheapest",  # the fewest places that any stop takes
    "placeless",  # all that a route could score without taking a place
)
RANKED = record("node", "worth", "large")


class Riches(NamedTuple):
    state: Records  # one RICHES_STATE
    ranking: Records  # of RANKED: the richest stops that take a place, best first


@helper
def rank_stops(graph: Graph, fares: Fares, riches: Riches) -> None:
    state, train = riches.state[0], fares.train[0]
    state.ranked = state.par = state.richest = state.richest_small = 0
    state.unranked = state.unranked_small = 0
    state.cheapest, state.placeless = 1, train.all_bonuses + train.end_bonuses + train.rounding
    for number in range(len(graph.nodes) if train.skips and train.paid_places < train.places else 0):
        state.par = max(state.par, 0 if fares.stops[number].large else fares.stops[number].optional)
    is_paid_for_extras = not train.skips and train.places - train.large_places > FEW_EXTRAS
    is_worth_ranking = SHORTEST <= train.large_places <= LONGEST and not is_paid_for_extras
    for number in range(len(graph.nodes)):
        node, fare = graph.nodes[number], fares.stops[number]
        worth = max(fare.sure + over_par(state, fare), 0)
        if node.cost:
            state.richest = max(state.richest, worth)
            state.richest_small = max(state.richest_small, 0 if fare.large else worth)
            if is_worth_ranking:
                _rank(riches, number, worth, fare.large)
        elif node.kind >= 0:
            state.cheapest, state.placeless = 0, state.placeless + worth
    for hex in range(train.crossed_hexes):
        state.placeless += fares.crossing_scores[hex]


@helper
def _rank(riches: Riches, node: int, worth: int, large: int) -> None:
    """The ranking's last row is spare: it holds the stop that drops out."""
    state, ranking, place = riches.state[0], riches.ranking, riches.state[0].ranked
    while place > 0 and ranking[place - 1].worth < worth:
        ranking[place] = ranking[place - 1]
        place -= 1
    ranking[place].node, ranking[place].worth, ranking[place].large = node, worth, large
    if state.ranked + 1 < len(ranking):
        state.ranked += 1
    else:
        dropped = ranking[state.ranked]
        state.unranked = max(state.unranked, dropped.worth)
        state.unranked_small = max(state.unranked_small, 0 if dropped.large else dropped.worth)


@helper
def over_par(state: Any, fare: Any) -> int:
    return int(max(fare.optional - state.par, 0))


@helper
def most_ahead(riches: Riches, barred: Ints, room: int, large_room: int) -> int:
    """What a route with so many places left could yet score, from the stops that are not barred.

    It holds only if some stops are ranked.
    """
    state = riches.state[0]
    most = state.placeless
    for index in range(state.ranked):
        stop = riches.ranking[index]
        if room <= 0 or (large_room <= 0 and not state.richest_small):
            break
        if not barred[stop.node] and stop.large <= large_room:
            most, room, large_room = most + stop.worth, room - 1, large_room - stop.large
    large_room = min(room, large_room)
    return int(most + large_room * state.unranked + (room - large_room) * state.unranked_small)


@helper
def most_by_way_of(state: Any, fare: Any, cost: int, room: int, large_room: int) -> int:
    """Rougher and quicker: this stop, and the richest of all in every place after it."""
    room -= cost
    large_room = min(room, large_room - cost * fare.large)
    ahead = large_room * state.richest + (room - large_room) * state.richest_small + state.placeless
    return int(fare.sure + over_par(state, fare) + ahead)
