"""A shortlist holds a train's best routes so far, as a heap with the worst on top until it is sorted."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexgrid.support.jit.language import Ints2D, Records, helper, record
from routes.search.kernels.outcomes import NOTHING

NO_FLOOR = NOTHING // 2

ENTRY = record("net", "score", "slot")  # the net score is the score less the price of the route's track
LIST_STATE = record(
    "count",
    "min_net",  # that a route needs to get on the list. Every route that nets this much is on it
    "step",  # every net score is a multiple of this, so a bound that falls between two is worth the lower
)


class Shortlist(NamedTuple):
    state: Annotated[Records, LIST_STATE]  # one
    ranking: Annotated[Records, ENTRY]
    track: Ints2D  # (slots, words): bitsets of pieces
    arcs: Annotated[NDArray[np.int32], np.int32, 2]  # by slot: how many arcs, 0 if idle, and then the arcs


@helper
def enlist(shortlist: Shortlist, net: int, score: int) -> int:
    """Make room for a route, in place of the worst if the list is full. Return the slot to fill in."""
    state = shortlist.state[0]
    heap = shortlist.ranking
    if state.count < len(heap):
        slot = index = state.count
        state.count += 1
        while index > 0 and heap[(index - 1) >> 1].net > net:
            heap[index] = heap[(index - 1) >> 1]
            index = (index - 1) >> 1
    else:
        slot = heap[0].slot
        index = _sink(heap, state.count, net)
    heap[index].net = net
    heap[index].score = score
    heap[index].slot = slot
    if state.count == len(heap):
        state.min_net = heap[0].net + state.step
    return int(slot)


@helper
def _sink(heap: Records, size: int, net: int) -> int:
    """Give up the top entry, and return the index where one with this net score belongs."""
    index = 0
    while 2 * index + 1 < size:
        child = 2 * index + 1
        if child + 1 < size and heap[child + 1].net < heap[child].net:
            child += 1
        if net <= heap[child].net:
            break
        heap[index] = heap[child]
        index = child
    return index


@helper
def sort_one(heap: Records, size: int) -> None:
    """Make one step of heapsort: the worst of the first `size` entries goes last among them."""
    last = heap[size - 1]
    worst = (heap[0].net, heap[0].score, heap[0].slot)
    heap[_sink(heap, size - 1, last.net)] = last
    last.net, last.score, last.slot = worst
