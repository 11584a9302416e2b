"""Rules speak of stops through these sets."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from hexgrid.placed import Place
from hexgrid.support import limits
from hexgrid.tile import STOP_KINDS
from routes.model.arguments import check_count, name_set


@dataclass(frozen=True)
class Stops:
    """This is the set of the stops that meet every condition given.

    With `tokened`, only cities count that hold the running company's token. `numbers` count a tile's stops
    from 0.

    >>> import bestrun
    >>> bestrun.Stops(kinds=["town"]).kinds
    frozenset({'town'})
    """

    hexes: Collection[str] | None = None
    kinds: Collection[str] | None = None
    tokened: bool = False
    numbers: Collection[int] | None = None

    def __post_init__(self) -> None:
        if self.hexes is not None:
            object.__setattr__(self, "hexes", name_set(self.hexes, "hex"))
        if self.kinds is not None:
            object.__setattr__(self, "kinds", name_set(self.kinds, "kind of stop", STOP_KINDS))
        if self.numbers is not None:
            numbers = [check_count(number, "a stop's number", limits.STOPS) for number in self.numbers]
            object.__setattr__(self, "numbers", frozenset(numbers))

    def among(self, places: Iterable[Place], homes: Collection[Place]) -> list[Place]:
        hexes = self.hexes
        found = list(places) if hexes is None else [place for place in places if place.hex in hexes]
        if found and self.kinds is not None:
            found = [place for place in found if place.kind in self.kinds]
        if found and self.tokened:
            found = [place for place in found if place in homes]
        if found and self.numbers is not None:
            found = [place for place in found if place.index in self.numbers]
        return found


def among_any(sets: Sequence[Stops], places: Sequence[Place], homes: Collection[Place]) -> list[Place]:
    found = {place for stops in sets for place in stops.among(places, homes)}
    return [place for place in places if place in found]
