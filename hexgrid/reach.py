"""This is a company's network as its users see it: stops, paths and sides by name."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from hexgrid.board import Board
from hexgrid.company import company_id
from hexgrid.placed import Hop
from hexgrid.support.errors import expect
from hexgrid.tile import Path
from hexgrid.tracing.network import Network, network
from hexgrid.tracing.stretch import stretch_from


@dataclass(frozen=True, eq=False, repr=False)
class Reach:
    """This is all that a company's track leads to, at any distance. A part is built when first read."""

    board: Board
    company: str
    blocking: bool

    @cached_property
    def stops(self) -> frozenset[tuple[str, int]]:
        """Each is (hex, index), and the company's own cities are included."""
        return frozenset([stop.key for stop in self._network().stops])

    @cached_property
    def paths(self) -> frozenset[tuple[str, Path]]:
        """Each is (hex, the path as rotated)."""
        return frozenset([(hop.hex, hop.path) for hop in self._hops])

    @cached_property
    def sides(self) -> frozenset[tuple[str, int]]:
        """Reached track arrives at these (hex, edge) sides, whether or not it goes on."""
        return frozenset([(hop.next_hex, hop.crossing[0]) for hop in self._hops if hop.next_hex])

    @cached_property
    def hexes(self) -> frozenset[str]:
        """These are the hexes with a token of the company, or with track that it reaches."""
        return frozenset([hex for hex, _ in self.stops] + [hop.hex for hop in self._hops])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Reach):
            return NotImplemented
        return (self.stops, self.paths, self.sides) == (other.stops, other.paths, other.sides)

    def __hash__(self) -> int:
        return hash(self.stops)

    def __repr__(self) -> str:
        return f"<Reach of {self.company}: {len(self.stops)} stops>"

    def __reduce__(self) -> tuple[object, ...]:
        return Reach, (self.board, self.company, self.blocking)

    def _network(self) -> Network:
        return network(self.board, self.company, blocking=self.blocking)

    @cached_property
    def _hops(self) -> list[Hop]:
        traced = self._network()
        leads = {lead for hex in traced.wirings for _, entry in traced.entries(hex) for lead in entry.leads}
        stretches = [stretch_from(self.board, lead).hops for lead in leads]
        return [hop for stretch in stretches for hop in takewhile(lambda hop: not hop.path.ignored, stretch)]


def reach(board: Board, company: str | int, *, blocking: bool = True) -> Reach:
    """Return what the company reaches. Without `blocking`, track is traced through full cities and
    off-boards.

    >>> import bestrun
    >>> board = bestrun.Board.from_hexes("flat", {"A1": "city;path=a:0,b:_0", "A3": "town;path=a:3,b:_0"})
    >>> sorted(bestrun.reach(board.place_token("A1", "VR"), "VR").hexes)
    ['A1', 'A3']
    """
    expect(board, Board, "a position has one as .board")
    return Reach(board, company_id(company), bool(blocking))
