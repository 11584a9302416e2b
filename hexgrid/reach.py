"""This is a company's network as its users see it: stops, paths and sides by name."""

from dataclasses import dataclass
from itertools import takewhile

from hexgrid.board import Board
from hexgrid.company import company_id
from hexgrid.support.errors import expect
from hexgrid.tile import Path
from hexgrid.tracing.network import network
from hexgrid.tracing.stretch import stretch_from


@dataclass(frozen=True)
class Reach:
    """This is all that a company's track leads to, at any distance."""

    stops: frozenset[tuple[str, int]]
    """Each is (hex, index), and the company's own cities are included."""
    paths: frozenset[tuple[str, Path]]
    """Each is (hex, the path as rotated)."""
    sides: frozenset[tuple[str, int]]
    """Reached track arrives at these (hex, edge) sides, whether or not it goes on."""

    @property
    def hexes(self) -> frozenset[str]:
        """Return the hexes with a token of the company, or with track that it reaches."""
        return frozenset(hex for hex, _ in self.stops | self.paths)


def reach(board: Board, company: str | int, *, blocking: bool = True) -> Reach:
    """Return what the company reaches. Without `blocking`, track is traced through full cities and
    off-boards.

    >>> import bestrun
    >>> board = bestrun.Board.from_hexes("flat", {"A1": "city;path=a:0,b:_0", "A3": "town;path=a:3,b:_0"})
    >>> sorted(bestrun.reach(board.place_token("A1", "VR"), "VR").hexes)
    ['A1', 'A3']
    """
    expect(board, Board, "a position has one as .board")
    traced = network(board, company_id(company), blocking=bool(blocking))
    leads = {lead for hex in traced.wirings for _, entry in traced.entries(hex) for lead in entry.leads}
    stretches = [stretch_from(board, lead).hops for lead in leads]
    hops = [hop for stretch in stretches for hop in takewhile(lambda hop: not hop.path.ignored, stretch)]
    return Reach(
        frozenset([stop.key for stop in traced.stops]),
        frozenset([(hop.hex, hop.path) for hop in hops]),
        frozenset([(hop.next_hex, hop.crossing[0]) for hop in hops if hop.next_hex]),
    )
