"""A set of stops, as rules speak of one."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from hexgrid.placed import Place
from hexgrid.support import limits
from hexgrid.tile import STOP_KINDS
from routes.model.arguments import check_count, name_set


@dataclass(frozen=True)
class Stops:
    """A set of stops: those that meet every condition given."""

    hexes: Collection[str] | None = None
    kinds: Collection[str] | None = None
    tokened: bool = False
    """If true, only cities that hold the running company's token."""
    numbers: Collection[int] | None = None
    """Only the stops that have one of these places among their tile's stops, counted from 0."""

    def __post_init__(self) -> None:
        if self.hexes is not None:
            object.__setattr__(self, "hexes", name_set(self.hexes, "hex"))
        if self.kinds is not None:
            object.__setattr__(self, "kinds", name_set(self.kinds, "kind of stop", STOP_KINDS))
        if self.numbers is not None:
            numbers = frozenset(
                check_count(number, "a stop's number", limits.STOPS) for number in self.numbers
            )
            object.__setattr__(self, "numbers", numbers)

    def among(self, places: Iterable[Place], homes: Collection[Place]) -> list[Place]:
        hexes, kinds, tokened, numbers = self.hexes, self.kinds, self.tokened, self.numbers
        return [
            place
            for place in places
            if (hexes is None or place.hex in hexes)
            and (kinds is None or place.kind in kinds)
            and (not tokened or place in homes)
            and (numbers is None or place.index in numbers)
        ]


def among_any(sets: Sequence[Stops], places: Sequence[Place], homes: Collection[Place]) -> list[Place]:
    found = {place for stops in sets for place in stops.among(places, homes)}
    return [place for place in places if place in found]


def only(place: Place) -> Stops:
    return Stops([place.hex], numbers=[place.index])
