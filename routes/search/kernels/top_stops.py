"""The top-stops bound is rough and cheap: a route gains no more than the best stops left, wherever they lie.

A train that is paid for only `n` stops earns from them at most `n` times any *threshold*, plus what each has
over the threshold. With the threshold at the best small stop, the small stops that it passes add nothing.
"""

from typing import Annotated, Any, NamedTuple

from hexgrid.graph.arcs import Graph
from hexgrid.support.jit.language import Ints, Records, empty, helper, inner_builder, record
from routes.compile.fares.records import Fares

MAX_RANKED = 24
SHORTEST = 4  # a shorter train has too few routes to gain by a ranking
LONGEST = 12  # a longer one takes all the ranked stops
FEW_EXTRAS = 2  # further small stops; with more, the richest on the map are too far apart to bound much

TOP_STOPS_STATE = record(
    "ranked",  # how many stops are; 0 for a train that would not gain by it
    "threshold",
    *("richest", "richest_small"),  # the most that any stop scores that takes room
    *("unranked", "unranked_small"),  # the same, of the stops that are not ranked
    "cheapest",  # the least room that any stop takes
    "free_score",  # all that a route could score without taking room
)
RANKED = record("node", "worth", "large")


class TopStops(NamedTuple):
    state: Annotated[Records, TOP_STOPS_STATE]  # one
    ranking: Annotated[Records, RANKED]  # the richest stops that take room, best first


@inner_builder
def new_top_stops(graph: Graph, fares: Fares) -> TopStops:
    top_stops = TopStops(empty(1, TOP_STOPS_STATE), empty(MAX_RANKED + 1, RANKED))
    state = top_stops.state[0]
    train = fares.train[0]
    state.ranked = state.threshold = state.richest = state.richest_small = 0
    state.unranked = state.unranked_small = 0
    state.cheapest = 1
    state.free_score = train.all_bonuses + train.end_bonuses + train.rounding
    if train.skips and train.max_paid < train.max_stops:
        for fare in fares.stops:
            state.threshold = max(state.threshold, fare.optional * (1 - fare.large))
    is_paid_for_extras = not train.skips and train.max_stops - train.max_large > FEW_EXTRAS
    is_worth_ranking = SHORTEST <= train.max_large <= LONGEST and not is_paid_for_extras
    for number in range(len(graph.nodes)):
        fare = fares.stops[number]
        worth = max(fare.sure + over_threshold(state, fare), 0)
        if graph.nodes[number].cost:
            state.richest = max(state.richest, worth)
            state.richest_small = max(state.richest_small, worth * (1 - fare.large))
            if is_worth_ranking:
                _rank(top_stops, number, worth, fare.large)
        elif graph.nodes[number].kind >= 0:
            state.cheapest = 0
            state.free_score += worth
    for hex in range(train.crossed_hexes):
        state.free_score += max(fares.crossing_scores[hex], 0)
    return top_stops


@helper
def _rank(top_stops: TopStops, node: int, worth: int, large: int) -> None:
    """Insert a stop in the ranking, whose last row is spare and holds the stop that drops out."""
    state = top_stops.state[0]
    ranking = top_stops.ranking
    index = top_stops.state[0].ranked
    while index > 0 and ranking[index - 1].worth < worth:
        ranking[index] = ranking[index - 1]
        index -= 1
    ranking[index].node = node
    ranking[index].worth = worth
    ranking[index].large = large
    if state.ranked + 1 < len(ranking):
        state.ranked += 1
    else:
        dropped = ranking[state.ranked]
        state.unranked = max(state.unranked, dropped.worth)
        state.unranked_small = max(state.unranked_small, dropped.worth * (1 - dropped.large))


@helper
def over_threshold(state: Any, fare: Any) -> int:
    return int(max(fare.optional - state.threshold, 0))


@helper
def max_ahead(top_stops: TopStops, barred: Ints, room: int, large_room: int) -> int:
    """Bound what a route with this room left can yet score at stops not `barred`. Some must be ranked."""
    state = top_stops.state[0]
    most = state.free_score
    for index in range(state.ranked):
        stop = top_stops.ranking[index]
        if room <= 0 or (large_room <= 0 and not state.richest_small):
            break
        if not barred[stop.node] and stop.large <= large_room:
            most += stop.worth
            room -= 1
            large_room -= stop.large
    large_room = min(room, large_room)
    return int(most + large_room * state.unranked + (room - large_room) * state.unranked_small)


@helper
def max_by_way_of(state: Any, fare: Any, cost: int, room: int, large_room: int) -> int:
    """Bound it more roughly and quickly: by this stop, and the richest of all in all the room after it."""
    room -= cost
    large_room = min(room, large_room - cost * fare.large)
    ahead = large_room * state.richest + (room - large_room) * state.richest_small + state.free_score
    return int(fare.sure + over_threshold(state, fare) + ahead)
