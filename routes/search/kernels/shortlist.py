"""A train's best routes so far: a heap with the worst on top, until it is sorted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexgrid.support.jit import Ints, Records, helper, record

NOTHING = -(1 << 62)
NO_FLOOR = NOTHING // 2

ENTRY = record("net", "score", "slot")  # the net score is the score less the price of the route's track
LIST_STATE = record(
    "count",
    "least_net",  # that a route needs to get on the list. Every route that nets this much is on it
    "step",  # every net score is a multiple of this, so a bound that falls between two is worth the lower
)


class Shortlist(NamedTuple):
    state: Records  # one LIST_STATE
    ranking: Records  # of ENTRY
    track: Ints  # (slots, words): bitsets of pieces
    arcs: NDArray[np.int32]  # (slots, most arcs + 1): how many arcs, and then the arcs. None is standing idle


@helper
def enlist(shortlist: Shortlist, net: int, score: int) -> int:
    """Make room for a route, in place of the worst if the list is full. Returns the slot to fill in."""
    state, heap = shortlist.state[0], shortlist.ranking
    if state.count < len(heap):
        slot = place = state.count
        state.count += 1
        while place > 0 and heap[(place - 1) >> 1].net > net:
            heap[place] = heap[(place - 1) >> 1]
            place = (place - 1) >> 1
    else:
        slot = heap[0].slot
        place = _sink(heap, state.count, net)
    heap[place].net, heap[place].score, heap[place].slot = net, score, slot
    if state.count == len(heap):
        state.least_net = heap[0].net + state.step
    return int(slot)


@helper
def _sink(heap: Records, size: int, net: int) -> int:
    """Give up the top entry, and return the place where one with this net score belongs."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and heap[child + 1].net < heap[child].net:
            child += 1
        if net <= heap[child].net:
            break
        heap[place] = heap[child]
        place = child
    return place


@helper
def sort_one(heap: Records, size: int) -> None:
    """A step of heapsort: the worst of the first `size` entries goes last among them."""
    worst, last = heap[0], heap[size - 1]
    worst_net, worst_score, worst_slot = worst.net, worst.score, worst.slot
    heap[_sink(heap, size - 1, last.net)] = last
    last.net, last.score, last.slot = worst_net, worst_score, worst_slot
