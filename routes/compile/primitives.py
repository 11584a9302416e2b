"""The few primitives to which all rules are lowered. Only `fares` reads them.

A *lineup* is a table with a row for each primitive: a TRAIN row, and then those that speak of that train.
A row selects stops by kind, by the company's token, by their number on the tile, and by hex; the hexes are a
bitset in its last columns.
"""

from enum import IntEnum

OPERATION, AMOUNT, DETAIL, KINDS, TOKENED, NUMBERS, HEXES = range(7)
ALL = -1


class Primitive(IntEnum):
    TRAIN = 0
    """Begins a train, of which there are `amount` alike."""
    COMPULSORY = 1
    """It must run, even for nothing."""
    BARRED_GAUGES = 2

    # Allowances
    PLACES = 3
    LARGE_PLACES = 4
    """The selected stops are large, and may fill only this many of the places."""
    PAID_PLACES = 5
    """Only this many of its stops pay. Without this row, all do."""
    LARGE_PAID_PLACES = 6
    MUST_PAY = 7

    # Values
    COLUMN = 8
    """A stop shows the value under the last such name that it lists."""
    SHOWN = 9
    """What the selected stops show scores `amount` for each unit of money. A later row overrides."""
    PAID = 10
    VISITED = 11
    CROSSED = 12
    """Once for each of these hexes whose track the route uses."""

    # Sets of which a route takes none, at most one, or at least one
    FORBID = 13
    AT_MOST_ONE = 14
    ONE_PER_HEX = 15
    REQUIRE_PAID = 16
    REQUIRE_VISIT = 17

    # A bonus for paid stops in two sets: this row, and then each SIDE with its EXTRA rows
    BONUS = 18
    SIDE = 19
    EXTRA = 20
    """Added for the stop that counts on that side."""
    EXTRA_SHOWN = 21
    """Likewise, for each unit of money that it shows."""

    # More allowances
    LEAST_STOPS = 22
    """A route has at least this many, whatever earlier rows say. Without this row, one will do."""
    DISTANCE = 23
    """The hex edges that it may cross."""
    GAUGE_COSTS = 24
    """An edge counts `amount` on a leg with broad track, and `detail` on one with narrow. None has both."""
    CONSECUTIVE = 25
    """The stops that it makes in one hex follow each other."""

    # Stops that never pay, and a route's ends
    TIMES = 26
    """Multiplies the weight that SHOWN has given."""
    PAYABLE = 27
    END = 28
    """With a `detail` of 0 these two begin a condition, which the selected stops meet. With 1 they add more
    stops that meet it. A stop must meet every condition to be paid, or to be an end."""
    AT_END = 29
    """At an end of the route, `detail` percent of what a stop shows scores `amount` for each unit of money.
    """

    # A scale on all but AT_END, which must score `amount` for each unit of money, times `stretch`
    SCALE = 30
    """To `detail` percent."""
    ROUND = 31
    """To a multiple of `amount`; upwards if `detail` is 1."""

    KEEP_ALL = 32
    """A route is of interest even if a part of it scores as much."""
