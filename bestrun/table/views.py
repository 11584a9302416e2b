"""This module turns the board and its controls into the data that the page shows."""

import hashlib
from collections.abc import Hashable
from typing import Any

from bestrun.render import geometry, svg
from bestrun.render.atlas import paint_apart
from bestrun.render.board import face_of
from bestrun.render.hexes import Face
from bestrun.render.text import printable
from bestrun.table.session import Revision, Session
from hexgrid.coordinates import Layout
from hexgrid.placed import Lay
from hexgrid.tile import TILE_COLORS
from titles.model import catalogue
from titles.model.position import Position
from titles.rules import fitting
from titles.rules.editing import has_tokens_beside
from titles.rules.supply import tiles_left

MAX_DRAWINGS = 2_000
_ONLY_TOKENS = ("filler", "nobody")  # kinds of company
_drawings: dict[Hashable, tuple[str, str]] = {}


def table_view(session: Session, now: Revision) -> dict[str, Any]:
    start = session.start
    position = now.position
    view = {
        "revision": now.revision,
        "canUndo": now.can_undo,
        "canRedo": now.can_redo,
        "file": printable(start.file.name) if start.file else None,
        "isSaved": now.is_saved,
        "titles": [*([start.own_title.name] if start.own_title else []), *catalogue.title_names()],
        "runs": start.runs,
        "action": now.action,
    }
    return view | _position_view(position) if position else view


def _position_view(position: Position) -> dict[str, Any]:
    title = position.title
    board = position.board
    active = {position.company, *(token.company for token in board.tokens if token.company)}
    active.update(id for id, company in position.source.companies.items() if company.trains)
    companies = dict.fromkeys([*title.companies, *sorted(active), *position.source.companies])
    switches = {
        "privates": {id: private.name or id for id, private in title.privates.items()},
        "flags": {name: flag.phrase for name, flag in title.flags.items()},
        "goals_met": {key: goal.name for key, goal in position.goals.items()},
        "options": {option: option for option in title.options},
    }
    return {
        "title": title.name,
        "fullName": title.full_name,
        "corners": [svg.pair(corner) for corner in geometry.corners(board.map.layout)[:6]],
        "hexes": [
            {
                "id": hex,
                "name": board.map.hexes[hex].name,
                "x": at.real,
                "y": at.imag,
                "face": _face_id(position, hex),
            }
            for hex, at in geometry.centres(board.map).items()
        ],
        "phases": list(title.phases),
        "phase": position.phase,
        "company": position.company,
        "companies": [
            {
                "id": id,
                "name": title.company_facts(id).name,
                "color": svg.color(title.company_facts(id).color),
                "active": id in active,
                "runs": title.company_facts(id).kind not in _ONLY_TOKENS,
            }
            for id in companies
            if id in active or title.company_facts(id).kind != "filler"
        ],
        "anyCompany": not title.companies,
        "trainTypes": list(title.trains),
        "anyTrain": title.combined_trains,
        "trains": position.train_names,
        "cash": position.owner.books.cash,
        "switches": {kind: _switches(position, kind, listed) for kind, listed in switches.items()},
    }


def _switches(position: Position, kind: str, listed: dict[str, str]) -> list[dict[str, Any]]:
    on = getattr(position.owner if kind == "goals_met" else position, kind)
    return [{"name": name, "words": words, "on": name in on} for name, words in listed.items()]


def _face_id(position: Position, hex: str) -> str:
    """Return a name that changes whenever the hex would look different."""
    face = face_of(position, hex, labelled=True)
    looks = (position.title.name, face.tile.code, face.key()[1:])
    return hashlib.blake2s(repr(looks).encode(), digest_size=6).hexdigest()


def faces_view(position: Position, hexes: list[str]) -> dict[str, Any]:
    faces = {hex: face_of(position, hex, labelled=True) for hex in hexes if hex in position.board.tiles}
    layout = position.board.map.layout
    return {hex: [_face_id(position, hex), *_drawing(face, layout)] for hex, face in faces.items()}


def _drawing(face: Face, layout: Layout) -> tuple[str, str]:
    key = (layout, face.key(), face.borders)
    if (drawing := _drawings.get(key)) is None:
        if len(_drawings) >= MAX_DRAWINGS:
            _drawings.clear()
        under, over = paint_apart(face, layout)
        drawing = _drawings[key] = svg.markup(under), svg.markup(over)
    return drawing


def hex_view(position: Position, name: str) -> dict[str, Any]:
    """Return what can be done on a hex. Of the tiles that fit, those that join best come first."""
    title = position.title
    board = position.board
    hex = title.hex(name)
    placed = board.tiles[hex]
    left = tiles_left(title, board)

    def merit(new: Lay) -> tuple[object, ...]:
        met, loose = fitting.joins(board, new)
        return -met, left[new.tile.name] == 0, -loose, _age(new.tile.color)

    return {
        "hex": hex,
        "heading": board.describe(hex),
        "laid": None if placed is board.map.printed[hex] else [placed.tile.name, placed.rotation],
        "fitting": [_tile_view(new) for new in sorted(fitting.fitting(position, hex), key=merit)],
        "others": [] if board.map.hexes[hex].fixed else list(title.tiles),
        "cities": [
            {
                "towards": [hop.next_hex for hop in city.exits if hop.next_hex],
                "holders": [holder or "neutral" for holder in board.holders(city)],
                "beside": board.beside(city) if board.beside(city) or has_tokens_beside(title) else None,
                "isFull": len(board.holders(city)) >= board.slots_of(city),
            }
            for city in placed.cities
        ],
        "markers": [
            {"name": name, "on": any(each[:2] == (hex, name) for each in position.markers)}
            for name in title.markers
        ],
        "closed": hex in board.closed if placed.tile.count("pass") else None,
    }


def rotations_view(position: Position, hex: str, tile: str) -> list[dict[str, Any]]:
    placings = fitting.rotations(position.board, position.title.hex(hex), position.title.tile(tile))
    return [_tile_view(new) for new in placings]


def _tile_view(new: Lay) -> dict[str, Any]:
    return {"tile": new.tile.name, "rotation": new.rotation, "color": new.tile.color}


def tile_picture(position: Position, name: str, rotation: int) -> str:
    tile = position.title.tile(name)
    corner = geometry.RADIUS * (1 + 1j)
    values = [stop.value(position.title.phases[position.phase].columns) for stop in tile.stops]
    under, over = paint_apart(Face(tile, rotation % 6, values), position.board.map.layout)
    under.append(over)
    return svg.document(under, -corner, 2 * corner, f"tile {tile.name} at rotation {rotation}")


def _age(color: str) -> int:
    return TILE_COLORS.index(color) if color in TILE_COLORS else len(TILE_COLORS)
