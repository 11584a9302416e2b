"""Chooses the stops that pay, for a train that is paid for only some."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from hexgrid.placed import Place
from routes.model.train import Train


class Candidate(NamedTuple):
    place: Place
    worth: int
    """Of the stop itself, if it is paid."""
    uses: dict[object, int]
    """Each requirement and side of a bonus that it would meet, with the extra that it earns there."""


def fits(train: Train, paid: Collection[Place]) -> bool:
    if train.pays is None or len(paid) <= train.pays:
        return True
    large = sum(place.kind not in train.small for place in paid)
    return large <= train.pays and len(paid) <= train.pays + train.small_pays


def best_paid_stops(
    train: Train, candidates: Sequence[Candidate], bonuses: Callable[[list[Place]], int | None]
) -> list[Place] | None:
    """`bonuses` gives the worth of a set's route bonuses, or None if it misses a requirement.

    Some stops are *forced* in for their uses, and the richest of the rest fill up. A branch is cut if even
    the bonuses of all the stops that it may yet force would not make it the best.
    """
    richest = sorted(candidates, key=lambda stop: -stop.worth)
    compulsory = [stop for stop in richest if stop.place.kind in train.must_pay]
    best: list[Place] | None = None
    most = -math.inf
    branches = [(compulsory, _undominated(train, richest))] if fits(train, _places(compulsory)) else []
    while branches:
        forced, others = branches.pop()
        paid = _filled(train, forced, richest)
        worth, bonus = sum(stop.worth for stop in paid), bonuses(_places(paid))
        if bonus is not None and worth + bonus > most:
            best, most = _places(paid), worth + bonus
        useful = [stop for stop in others if _adds_to(forced, stop) and fits(train, _places([*forced, stop]))]
        hope = bonuses(_places([*forced, *useful]))
        if useful and hope is not None and worth + hope > most:
            branches += (forced, useful[1:]), ([*forced, useful[0]], useful[1:])
    return best


def _places(stops: list[Candidate]) -> list[Place]:
    return [stop.place for stop in stops]


def _undominated(train: Train, richest: list[Candidate]) -> list[Candidate]:
    """Of stops with the same size and uses, only the richest need ever be forced."""
    first: dict[object, Candidate] = {}
    for stop in richest:
        first.setdefault((stop.place.kind in train.small, *stop.uses.items()), stop)
    return list(first.values())


def _adds_to(forced: list[Candidate], stop: Candidate) -> bool:
    return any(all(extra > other.uses.get(use, -1) for other in forced) for use, extra in stop.uses.items())


def _filled(train: Train, forced: list[Candidate], richest: list[Candidate]) -> list[Candidate]:
    paid, places = list(forced), _places(forced)
    for stop in richest:
        if stop.place not in places and fits(train, [*places, stop.place]):
            paid.append(stop)
            places.append(stop.place)
    return paid
