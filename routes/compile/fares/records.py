"""What is worked out for a train."""

from typing import NamedTuple

from hexgrid.support.jit import Ints, Records, record

TRAIN = record(
    *("count", "compulsory", "barred_gauges"),
    *("places", "large_places"),
    "skips",  # whether only some stops pay, and then how many:
    *("paid_places", "large_paid_places"),
    *("sides", "bonuses", "sets", "crossed_hexes"),  # how many there are of each
    *("required", "by_visit"),  # bits of the sides that it needs, and of those that an unpaid stop meets
    "all_bonuses",  # the most that the bonuses can add up to
    "least_stops",
    *(
        "distance",
        "broad_cost",
        "narrow_cost",
    ),  # NONE if it counts no hexes; costs of 0 if gauge is no matter
    "consecutive",  # whether its stops in one hex must follow each other
    *("percent", "multiple", "round_up", "money_score"),  # of its scale, if the percentage is not 0
    "rounding",  # the most that its scale can add
    "end_bonuses",  # the most that its two ends can add
    "keeps_all",  # whether routes that score no more than a part of themselves are listed
    "step",  # every score is a multiple of this; 0 if all are 0
    "money",  # all that is within reach
    "next_row",  # of the lineup
)
FARE = record(
    "sure",  # scored by any visit
    "optional",  # scored only in one of the train's paid places
    "at_end",  # scored if the route begins or ends there
    *("large", "must_pay", "forbidden"),
    *("unpayable", "no_end"),  # how many conditions for each it fails
    "sides",  # a bit for each side that holds the stop
    *("first_set", "last_set"),  # its exclusion sets
    *("shown", "weight"),  # the money that it shows, and what each unit of that scores
)
PASSAGE = record("open", "first_crossing", "last_crossing", "edges")  # edges are counted only for a hex train
BONUS = record("amount", "side")  # its sides are `side` and the next


class Fares(NamedTuple):
    """All in scores."""

    train: Records  # one TRAIN
    stops: Records  # of FARE, by node
    passages: Records  # of PASSAGE, by arc
    sets: Ints  # the stops' exclusion sets, end to end
    bonuses: Records  # of BONUS
    extras: Ints  # (sides, nodes), if there is a bonus
    crossings: Ints  # the arcs' paying hexes, end to end, as indices into:
    crossing_scores: Ints
