"""This search chooses the stops that pay, for a train that is paid for only some."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from hexgrid.placed import Place
from routes.model.train import Train


class Candidate(NamedTuple):
    place: Place
    worth: int  # of the stop itself, if it is paid
    uses: dict[object, int]  # each requirement and set of a bonus that it meets, with its extra there


def fits(train: Train, paid: Collection[Place]) -> bool:
    if train.pays is None or len(paid) <= min(train.pays, train.most_small_paid):
        return True
    large = sum(place.kind not in train.small for place in paid)
    has_room = large <= train.pays and len(paid) <= train.pays + train.small_pays
    return has_room and len(paid) - large <= train.most_small_paid


def best_paid_stops(
    train: Train, candidates: Sequence[Candidate], bonuses: Callable[[list[Place]], int | None]
) -> list[Place] | None:
    """Return the best stops to pay. `bonuses` values a set's route bonuses, or is None if it is not legal.

    Some stops are *forced* in for their uses, and the richest of the rest fill up. A branch is cut if even
    the bonuses of all the stops that it may yet force would not make it the best.
    """
    richest = sorted(candidates, key=lambda stop: -stop.worth)
    compulsory = [stop for stop in richest if stop.place.kind in train.must_pay]
    if not fits(train, _places(compulsory)):
        return None
    plain = _places(_filled(train, compulsory, richest))
    if (bonus := bonuses(plain)) is not None and bonus == bonuses(_places(richest)):
        return plain  # as is usual, the richest stops earn every bonus that any could
    best: list[Place] | None = None
    most = -math.inf
    branches = [(compulsory, _undominated(train, richest))]
    while branches:
        forced, others = branches.pop()
        paid = _filled(train, forced, richest)
        worth = sum(stop.worth for stop in paid)
        bonus = bonuses(_places(paid))
        if bonus is not None and worth + bonus > most:
            best = _places(paid)
            most = worth + bonus
        useful = [stop for stop in others if _adds_to(forced, stop) and fits(train, _places([*forced, stop]))]
        hope = bonuses(_places([*forced, *useful]))
        if useful and hope is not None and worth + hope > most:
            branches += (forced, useful[1:]), ([*forced, useful[0]], useful[1:])
    return best


def _places(stops: list[Candidate]) -> list[Place]:
    return [stop.place for stop in stops]


def _undominated(train: Train, richest: list[Candidate]) -> list[Candidate]:
    """Return the richest of the stops with the same size and uses, since no other need ever be forced."""
    first: dict[object, Candidate] = {}
    for stop in richest:
        first.setdefault((stop.place.kind in train.small, *stop.uses.items()), stop)
    return list(first.values())


def _adds_to(forced: list[Candidate], stop: Candidate) -> bool:
    return any(all(extra > other.uses.get(use, -1) for other in forced) for use, extra in stop.uses.items())


def _filled(train: Train, forced: list[Candidate], richest: list[Candidate]) -> list[Candidate]:
    paid = list(forced)
    places = _places(forced)
    for stop in richest:
        if stop.place not in places and fits(train, [*places, stop.place]):
            paid.append(stop)
            places.append(stop.place)
    return paid
