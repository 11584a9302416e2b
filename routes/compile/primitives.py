"""All rules are lowered to these few primitives, which only `fares` reads.

A *lineup* is a table with a row for each primitive: a TRAIN row, and then those that speak of that train.
A row selects stops by kind, by the company's token, by their number on the tile, and by hex; the hexes are a
bitset in its last columns. Each comment below says what a row means, given its `amount` and `detail`.
"""

from enum import IntEnum

OPERATION, AMOUNT, DETAIL, KINDS, TOKENED, NUMBERS, HEXES = range(7)
ALL = -1


class Primitive(IntEnum):
    TRAIN = 0  # A train group begins, with `amount` equal trains.
    COMPULSORY = 1  # The train must run, even for nothing.
    BARRED_GAUGES = 2

    MAX_STOPS = 3
    MAX_LARGE = 4  # The selected stops are large, and a route has at most `amount` of them.
    MAX_PAID = 5  # Only `amount` of a route's stops pay. Without this row, all do.
    MAX_LARGE_PAID = 6  # At most `amount` of those are large, and at most `detail` are not.
    MUST_PAY = 7

    COLUMN = 8  # A stop shows the value under the last such name that it lists.
    SHOWN = 9  # Each unit of money that the selected stops show scores `amount`. A later row overrides.
    PAID = 10
    VISITED = 11
    CROSSED = 12  # Each of these hexes scores once if the route uses its track of gauge `detail`, or of ALL.

    FORBID = 13
    AT_MOST_ONE = 14
    ONE_PER_HEX = 15
    REQUIRE_PAID = 16
    REQUIRE_VISIT = 17  # With an `amount` over 1, a route visits so many of the selected stops.

    BONUS = 18  # A route with paid stops in two sets scores `amount`. Each set follows, with its extras.
    TAG = 19  # The selected stops are one of those sets.
    EXTRA = 20  # The stop that counts for that set adds `amount`.
    EXTRA_SHOWN = 21  # It adds `amount` for each unit of money that it shows.

    MIN_STOPS = 22  # The highest such row counts. Without any, one stop will do.
    DISTANCE = 23  # A route crosses at most `amount` hex edges.
    GAUGE_COSTS = 24  # An edge counts `amount` on a broad leg and `detail` on a narrow one. No leg is both.
    CONSECUTIVE = 25  # A route's stops in one hex follow each other.

    TIMES = 26  # The weight that SHOWN has given is multiplied.
    # With a `detail` of 0 the next two begin a condition, which the selected stops meet. With 1 they add more
    # stops that meet it. A stop must meet every condition to be paid, or to be an end.
    PAYABLE = 27
    END = 28
    AT_END = 29  # At an end, `detail` percent of what a stop shows scores `amount` for each unit of money.

    SCALE = 30  # All but AT_END is scaled to `detail` percent, and a unit of money then scores `amount`.
    ROUND = 31  # The scaled sum is rounded to a multiple of `amount`, upwards if `detail` is 1.

    KEEP_ALL = 32  # A route is listed even if a part of it scores as much.
    LARGE_ENDS = 33  # A small stop at an end of the route counts as one large stop.

    HEX_PAYS_ONCE = 34  # Of the payable stops visited in a hex, only the one that shows most scores for that.
    SPAN = 35  # Each hex between the first and the last of the selected stops on the route scores `amount`.
    COORDINATE = 36  # The selected stops lie `amount` further along axis `detail`, which is 0 or 1.
    NO_RETURN = 37  # A route never comes back into a hex that it has left.
    PERCENT = 38  # A stop shows `amount` percent of what it did, rounded down.
