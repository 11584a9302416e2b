"""These limits on input are far above real use, and below them no integer overflows."""

from typing import NamedTuple

from hexgrid.support.errors import BadInput, quote


class Limit(NamedTuple):
    what: str
    maximum: int

    def check(self, count: int) -> int:
        if count > self.maximum:
            raise BadInput(f"over the limit of {self.maximum:,} {self.what} (got {quote(count)})")
        return count


UNLIMITED = 1_000_000
"""This stands for any number of stops."""

HEXES = Limit("hexes on a map", 5_000)
PATHS = Limit("paths on a tile", 64)
STOPS = Limit("stops and junctions on a tile", 12)
LANES = Limit("lanes on a hex side", 8)
SLOTS = Limit("slots in a city", 32)
REVENUE = Limit("for one revenue, bonus or cost", 100_000)
VISIT_COST = Limit("for a visit cost", 999)
