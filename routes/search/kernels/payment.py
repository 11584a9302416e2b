"""Chooses which of a route's stops pay, for a train that is paid for only some.

With no sides to meet, the best stops fill the paid places. Otherwise some stops are *forced* in, each for a
side or an extra that it adds, and the best of the rest fill up. The forced sets are searched depth first, and
a branch is cut when even all the route's bonuses could not lift it above the best so far.
"""

from typing import NamedTuple

from hexgrid.support.jit import Ints, Records, helper, record
from routes.compile.fares.records import Fares
from routes.search.kernels.shortlist import NOTHING

PAYMENT_STATE = record(
    "stops",  # of the route
    "depth",  # how many are forced; below 0 once the search is over
    *("best", "all_bonuses"),
    "found",  # whether some choice has beaten the score given
)


class Payment(NamedTuple):
    state: Records  # one PAYMENT_STATE
    line: Ints  # the route's stops, the highest `optional` first
    forced: Ints  # by depth: an index into `line`, rising
    paid: Ints  # scratch: nodes


@helper
def bonuses_of(fares: Fares, nodes: Ints, count: int, sides: int) -> int:
    """What the first `count` of these paid stops earn in bonuses, given their sides."""
    total = 0
    for bonus in fares.bonuses:
        if sides >> bonus.side & 3 == 3:
            first = second = 0
            for index in range(count):
                first = max(first, fares.extras[bonus.side, nodes[index]])
                second = max(second, fares.extras[bonus.side + 1, nodes[index]])
            total += bonus.amount + first + second
    return total


@helper
def begin_payment(fares: Fares, payment: Payment, stops: Ints, count: int, sides: int, to_beat: int) -> None:
    state = payment.state[0]
    for index in range(count):
        place, node = index, stops[index]
        while place > 0 and fares.stops[payment.line[place - 1]].optional < fares.stops[node].optional:
            payment.line[place] = payment.line[place - 1]
            place -= 1
        payment.line[place] = node
    state.stops, state.depth, state.best, state.found = count, 0, to_beat, False
    state.all_bonuses = most = bonuses_of(fares, stops, count, sides)
    for index in range(min(count, fares.train[0].paid_places)):
        most += max(fares.stops[payment.line[index]].optional, 0)
    if most <= to_beat:
        state.depth = -1


@helper
def try_next_payment(fares: Fares, payment: Payment) -> None:
    """Price the forced set in hand, and move on to the next."""
    state, forced = payment.state[0], payment.forced
    takings, bonuses, legal = _fill(fares, payment)
    if legal and takings + bonuses > state.best:
        state.best, state.found = takings + bonuses, True
    candidate = forced[state.depth - 1] + 1 if state.depth else 0
    if takings + state.all_bonuses <= state.best:  # forcing more stops never raises the takings
        candidate = state.stops
    while state.depth >= 0:
        while candidate < state.stops and not _adds(fares, payment, payment.line[candidate]):
            candidate += 1
        if candidate < state.stops:
            forced[state.depth] = candidate
            state.depth += 1
            return
        state.depth -= 1
        candidate = forced[max(state.depth, 0)] + 1


@helper
def _adds(fares: Fares, payment: Payment, node: int) -> bool:
    """Whether the stop is on some side on which it beats all the forced ones."""
    train = fares.train[0]
    sides = fares.stops[node].sides & ~train.by_visit
    for side in range(train.sides if sides else 0):
        beats = sides >> side & 1 > 0
        for depth in range(payment.state[0].depth):
            other = payment.line[payment.forced[depth]]
            if beats and fares.stops[other].sides >> side & 1:
                beats = train.bonuses > 0 and fares.extras[side, node] > fares.extras[side, other]
        if beats:
            return True
    return False


@helper
def _fill(fares: Fares, payment: Payment) -> tuple[int, int, bool]:
    """The paid stops' scores, or NOTHING if too many are forced; their bonuses; and if they are legal."""
    state, train = payment.state[0], fares.train[0]
    count, large, takings, sides = 0, 0, 0, train.by_visit
    for filling in range(2):  # first the stops that must be paid, then the best of the rest
        depth = 0
        for index in range(state.stops):
            fare = fares.stops[payment.line[index]]
            forced = depth < state.depth and payment.forced[depth] == index
            if forced:
                depth += 1
            fits = count < train.paid_places and large + fare.large <= train.large_paid_places
            compulsory = forced or fare.must_pay > 0
            if compulsory and not filling and not fits:
                return NOTHING, 0, False
            if fits and compulsory != (filling > 0) and not fare.unpayable:
                payment.paid[count] = payment.line[index]
                count, large = count + 1, large + fare.large
                takings, sides = takings + fare.optional, sides | fare.sides
    return takings, bonuses_of(fares, payment.paid, count, sides), sides & train.required == train.required
