"""These records hold a train's fares. Every amount in them is a score, unless it is called money."""

from typing import Annotated, NamedTuple

from hexgrid.support.jit.language import Ints, Ints2D, Records, record

TRAIN = record(
    *("count", "compulsory", "barred_gauges"),
    *("max_stops", "max_large"),
    "large_ends",  # whether a small stop at an end counts as a large one
    "skips",  # whether only some stops pay, and then how many:
    *("max_paid", "max_large_paid", "max_small_paid"),
    *("tags", "bonuses", "sets", "crossed_hexes"),  # how many there are of each
    *("required", "by_visit"),  # bits of the tags that it needs, and of those that an unpaid stop meets
    "all_bonuses",  # the most that the bonuses can add up to
    "min_stops",
    "distance",  # NONE if it counts no hexes
    *("broad_cost", "narrow_cost"),  # 0 if gauge is no matter
    "consecutive",  # whether its stops in one hex must follow each other
    *("percent", "multiple", "round_up", "money_score"),  # of its scale, if the percentage is not 0
    "rounding",  # the most that its scale can add
    "end_bonuses",  # the most that its two ends can add, with the distance between them
    *("span_score", "longest_span"),  # what each hex of that distance scores, and how many there can be
    "hex_pays_once",
    "keeps_all",  # whether routes that score no more than a part of themselves are listed
    "step",  # every score is a multiple of this; 0 if all are 0
    "money",  # all that is within reach
)
FARE = record(
    "sure",  # scored by any visit
    "optional",  # scored only if it is one of the stops that pay
    "at_end",  # scored if the route begins or ends there
    *("large", "must_pay", "forbidden"),
    *("unpayable", "no_end"),  # how many conditions for each it fails
    "tags",  # a bit for each tag that holds the stop
    *("first_set", "last_set"),  # its exclusion sets
    *("shown", "weight"),  # the money that it shows, and what each unit of that scores
    *("hex", "number"),  # where it is: its number is that on the tile
    *("spans", "line", "along"),  # whether a distance is measured from it, and its axial coordinates
)
PASSAGE = record("open", "first_crossing", "last_crossing", "edges")  # edges are counted only for a hex train
BONUS = record("amount", "tag")  # its tags are `tag` and the next


class Fares(NamedTuple):
    train: Annotated[Records, TRAIN]  # one
    stops: Annotated[Records, FARE]  # by node
    passages: Annotated[Records, PASSAGE]  # by arc
    sets: Ints  # the stops' exclusion sets, end to end
    bonuses: Annotated[Records, BONUS]
    extras: Ints2D  # (tags, nodes), if there is a bonus
    crossings: Ints  # the arcs' paying hexes, end to end, as indices into:
    crossing_scores: Ints
    quotas: Ints  # by tag: how many of its stops a route visits; empty if one is enough for each
    entered: Ints2D  # (arcs, words): the hexes that each goes into, 32 to a word; no words if it may return
