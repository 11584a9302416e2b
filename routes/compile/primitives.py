"""The few primitives to which all rules are lowered. Only `fares` reads them.

A *lineup* is a table with a row for each primitive: a TRAIN row, and then those that speak of that train.
A row selects stops by kind, by the company's token, and by hex; the hexes are a bitset in its last columns.
"""

from enum import IntEnum

OPERATION, AMOUNT, KINDS, TOKENED, HEXES = range(5)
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
