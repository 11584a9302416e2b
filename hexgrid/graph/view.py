"""This module shows the track graph as a networkx graph."""

from typing import TYPE_CHECKING, Any

from hexgrid.board import Board
from hexgrid.company import company_id
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.errors import expect
from hexgrid.support.limits import UNLIMITED
from hexgrid.tile import GAUGES
from hexgrid.tracing.stretch import stretch_from

if TYPE_CHECKING:
    import networkx as nx

NodeName = tuple[str | int, ...]


def to_networkx(board: Board, company: str | int, *, blocking: bool = True) -> "nx.MultiDiGraph[NodeName]":
    """Return the company's track, directed away from its tokens.

    A stop is named (hex, index) and has `kind`, `hex`, `name`, `home` and `blocked`; junctions and switches
    have `kind` and `hex`. An edge has `hexes`, `gauges`, and `piece`, which it shares with the edges that use
    the same track.

    >>> import bestrun
    >>> board = bestrun.Board.from_hexes("flat", {"A1": "city;path=a:0,b:_0", "A3": "town;path=a:3,b:_0"})
    >>> list(bestrun.to_networkx(board.place_token("A1", "VR"), "VR").successors(("A1", 0)))
    [('A3', 0)]
    """
    import networkx as nx

    from hexgrid.graph.inputs import kernel_inputs
    from hexgrid.graph.links import find_links

    expect(board, Board, "a position has one as .board")
    company = company_id(company)
    found = find_links(*kernel_inputs(board, company, trackless=True), UNLIMITED, 0, bool(blocking))
    nodes = [_node(board, node, home=number < found.homes) for number, node in enumerate(found.nodes)]
    view: nx.MultiDiGraph[NodeName] = nx.MultiDiGraph(company=company)
    view.add_nodes_from(nodes)
    for number, link in enumerate(found.links):
        hops = stretch_from(board, *board.hops([link["first_hop"]])).hops
        view.add_edge(
            nodes[link["start"]][0],
            nodes[link["end"]][0],
            piece=int(link["piece"]) if link["piece"] >= 0 else found.pieces + number,
            hexes=[hop.hex for hop in hops],
            gauges={name for name, bit in GAUGES.items() if any(hop.gauge == bit for hop in hops)},
        )
    return view


def _node(board: Board, node: Any, home: bool) -> tuple[NodeName, dict[str, object]]:
    from hexgrid.graph.links import JUNCTION, SWITCH

    if node["kind"] == SWITCH:
        (hop,) = board.hops([node["code"]])
        name = (hop.next_hex or "", "switch", *hop.crossing, hop.gauge)
        return name, {"hex": hop.next_hex, "kind": "switch"}
    number, index = divmod(int(node["code"]), CODES_PER_HEX)
    hex = board.map.names[number]
    places = board.tiles[hex].places
    if node["kind"] == JUNCTION:
        return (hex, "junction", index - len(places)), {"hex": hex, "kind": "junction"}
    facts = {"kind": places[index].kind, "name": board.map.hexes[hex].name, "blocked": bool(node["blocked"])}
    return (hex, index), {"hex": hex, "home": home, **facts}
