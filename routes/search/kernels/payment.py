"""These helpers choose which of a route's stops pay, for a train that is paid for only some.

With no tags to meet, the best stops pay. Otherwise some stops are *forced* in, each for a tag or an extra
that it adds, and the best of the rest fill up. The forced sets are searched depth first, one at each step of
the walk, and a branch is cut when even all the route's bonuses could not lift it above the best so far.
"""

from typing import Annotated, NamedTuple

from hexgrid.support.jit.language import Ints, Records, helper, record
from routes.compile.fares.records import Fares
from routes.search.kernels.outcomes import NOTHING

PAYMENT_STATE = record(
    "stops",  # of the route
    "depth",  # how many are forced; below 0 once the search is over
    *("best", "all_bonuses"),
    "found",  # whether some choice has beaten the score given
)


class Payment(NamedTuple):
    state: Annotated[Records, PAYMENT_STATE]  # one
    line: Ints  # the route's stops, the highest `optional` first
    forced: Ints  # by depth: an index into `line`, rising
    paid: Ints  # scratch: nodes


@helper
def bonuses_of(fares: Fares, nodes: Ints, count: int, tags: int) -> int:
    """Return what the first `count` of these paid stops earn in bonuses, given all their tags."""
    total = 0
    for bonus in fares.bonuses:
        if tags >> bonus.tag & 3 == 3:
            first = second = 0
            for index in range(count):
                first = max(first, fares.extras[bonus.tag, nodes[index]])
                second = max(second, fares.extras[bonus.tag + 1, nodes[index]])
            total += bonus.amount + first + second
    return total


@helper
def begin_payment(fares: Fares, payment: Payment, stops: Ints, count: int, tags: int, to_beat: int) -> None:
    """Begin the search of the first `count` of these stops, for a choice that scores more than `to_beat`."""
    state = payment.state[0]
    for index in range(count):
        at = index
        node = stops[index]
        while at > 0 and fares.stops[payment.line[at - 1]].optional < fares.stops[node].optional:
            payment.line[at] = payment.line[at - 1]
            at -= 1
        payment.line[at] = node
    state.stops = count
    state.depth = 0
    state.best = to_beat
    state.found = False
    state.all_bonuses = most = bonuses_of(fares, stops, count, tags)
    for index in range(min(count, fares.train[0].max_paid)):
        most += max(fares.stops[payment.line[index]].optional, 0)
    if most <= to_beat:
        state.depth = -1


@helper
def try_next_payment(fares: Fares, payment: Payment) -> None:
    """Score the forced set in hand, and move on to the next."""
    state = payment.state[0]
    earnings, bonuses, legal = _fill(fares, payment)
    if legal and earnings + bonuses > state.best:
        state.best = earnings + bonuses
        state.found = True
    candidate = payment.forced[state.depth - 1] + 1 if state.depth else 0
    if earnings + state.all_bonuses <= state.best:  # forcing more stops never raises the earnings
        candidate = state.stops
    while state.depth >= 0:
        while candidate < state.stops and not _adds(fares, payment, payment.line[candidate]):
            candidate += 1
        if candidate < state.stops:
            payment.forced[state.depth] = candidate
            state.depth += 1
            return
        state.depth -= 1
        candidate = payment.forced[max(state.depth, 0)] + 1


@helper
def _adds(fares: Fares, payment: Payment, node: int) -> bool:
    """Return whether the stop has a tag for which it beats all the forced ones."""
    tags = fares.stops[node].tags & ~fares.train[0].by_visit
    if not tags:
        return False
    for tag in range(fares.train[0].tags):
        beats = tags >> tag & 1 > 0
        for depth in range(payment.state[0].depth):
            other = payment.line[payment.forced[depth]]
            if beats and fares.stops[other].tags >> tag & 1:
                beats = fares.train[0].bonuses > 0 and fares.extras[tag, node] > fares.extras[tag, other]
        if beats:
            return True
    return False


@helper
def _fill(fares: Fares, payment: Payment) -> tuple[int, int, bool]:
    """Return the paid stops' score (NOTHING if too many are forced), their bonuses, and if they are legal."""
    train = fares.train[0]
    count = large = earnings = 0
    tags = train.by_visit
    for filling in range(2):  # first the stops that must be paid, then the best of the rest
        depth = 0
        for index in range(payment.state[0].stops):
            fare = fares.stops[payment.line[index]]
            forced = depth < payment.state[0].depth and payment.forced[depth] == index
            depth += forced
            has_room = large < train.max_large_paid if fare.large else count - large < train.max_small_paid
            fits = count < train.max_paid and has_room
            compulsory = forced or fare.must_pay > 0
            if compulsory and not filling and not fits:
                return NOTHING, 0, False
            if fits and compulsory != (filling > 0) and not fare.unpayable:
                payment.paid[count] = payment.line[index]
                count += 1
                large += fare.large
                earnings += fare.optional
                tags = tags | fare.tags
    return earnings, bonuses_of(fares, payment.paid, count, tags), tags & train.required == train.required
