"""This module draws a position, and a run on it."""

from collections.abc import Collection
from xml.etree.ElementTree import Element

from bestrun.render import geometry, svg
from bestrun.render.geometry import RADIUS
from bestrun.render.hexes import Face, HexPainter, Layers
from bestrun.render.legend import Legend
from bestrun.render.report import heading
from bestrun.render.strands import strands_of
from bestrun.render.symbols import Piece
from hexgrid.map import Map
from hexgrid.reach import reach
from routes.model.run import Run
from titles.model.position import Position

RING = "#7b1fa2"
MARGIN = 10.0
MIN_WIDTH = 520.0


def network(position: Position) -> set[str]:
    """Return the hexes that the company's track reaches or points at."""
    reached = reach(position.board, position.company)
    return {*reached.hexes, *(hex for hex, _ in reached.sides)}


def hexes_of(run: Run | None) -> set[str]:
    return {hex for route in run.routes for hex, _ in (*route.track, *route.stops)} if run else set()


def draw_board(
    position: Position,
    run: Run | None = None,
    verdict: str = "",
    *,
    crop: bool = False,
    labels: bool = False,
    ringed: Collection[str] = (),
) -> str:
    wanted = network(position) | hexes_of(run) | set(ringed) if crop else set()
    board_map = position.board.map
    centres, low, high = window(board_map, wanted)
    faces = {hex: face_of(position, hex, labels or hex in ringed) for hex in centres}
    if run:
        _add_run(faces, run)
    content = Element("g")
    layers = Layers(content)
    for hex, face in faces.items():
        HexPainter(layers, face, centres[hex], board_map.layout).paint()
    for hex in sorted(ringed):
        corners = [centres[hex] + corner for corner in geometry.corners(board_map.layout)[:6]]
        svg.polygon(content, corners, fill="none", stroke=RING, stroke_width=5)
    corner = low - (RADIUS + MARGIN) * (1 + 1j)
    size = high - low + 2 * (RADIUS + MARGIN) * (1 + 1j)
    width = max(size.real, MIN_WIDTH)
    legend = Legend(content, corner + complex(MARGIN, size.imag), width - 2 * MARGIN)
    legend.write(position, run, verdict, list(faces.values()))
    size = complex(width, size.imag + legend.height + MARGIN)
    return svg.document(content, corner, size, heading(position))


def window(board_map: Map, wanted: set[str]) -> tuple[dict[str, complex], complex, complex]:
    """Return the hex centres in the smallest rectangle about those wanted, or all, and its corners."""
    centres = geometry.centres(board_map)
    points = [centres[hex] for hex in wanted or centres] or [0j]
    low = complex(min(at.real for at in points), min(at.imag for at in points))
    high = complex(max(at.real for at in points), max(at.imag for at in points))

    def is_inside(at: complex) -> bool:
        return low.real - 1 <= at.real <= high.real + 1 and low.imag - 1 <= at.imag <= high.imag + 1

    return {hex: at for hex, at in centres.items() if is_inside(at)}, low, high


def face_of(position: Position, hex: str, labelled: bool = False) -> Face:
    board = position.board
    colors = position.title.phases[position.phase].columns
    placed = board.tiles[hex]
    printed = board.map.hexes[hex]
    values = [stop.value(colors) for stop in placed.tile.stops]
    face = Face(placed.tile, placed.rotation, values, hex, printed.name, printed.printed.borders)
    for city in placed.cities:
        pieces = [_piece(position, company) for company in board.holders(city)]
        face.slots[city.index] = [*pieces, *[None] * (board.slots_of(city) - len(pieces))]
    if labelled and placed is not board.map.printed[hex]:
        face.caption = f"{hex} {placed.tile.name} {placed.rotation}"
    face.closed = hex in board.closed
    face.markers = [" ".join(filter(None, marker[1:])) for marker in position.markers if marker.hex == hex]
    if hex in position.source.mines and not placed.paths:
        face.markers.append("mine")
    return face


def _piece(position: Position, company: str | None) -> Piece:
    if company is None:
        return Piece("-", "#ddd")
    definition = position.title.companies.get(company)
    ours = company == position.company
    if definition:
        return Piece(company, definition.color, ours)
    return Piece(company, "#0072b2" if ours else "gray", ours)


def _add_run(faces: dict[str, Face], run: Run) -> None:
    for (hex, path), routes in strands_of(run).items():
        faces[hex].routes[path] = routes
    for number, route in enumerate(run.routes):
        for order, call in enumerate(route.calls, 1):
            faces[call.hex].badges.append((call.stop, number, str(order), call.paid))
