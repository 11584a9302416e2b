"""These are the changes that the page can ask for, and what each makes of the position."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta, Struct

from hexgrid.board import Token
from hexgrid.support.errors import BadInput, at
from titles.formats import values
from titles.model.position import Position
from titles.model.state import START_OF_TURN
from titles.model.title import Marker
from titles.rules import editing, moves

Name = Annotated[str, Meta(max_length=values.TEXT.maximum)]
Small = Annotated[int, Meta(ge=0, le=100)]


class _Change(Struct, frozen=True, forbid_unknown_fields=True, tag_field="do"):
    pass


class Lay(_Change, frozen=True, tag="lay"):
    hex: Name
    tile: Name
    rotation: Small


class Lift(_Change, frozen=True, tag="lift"):
    hex: Name


class SetToken(_Change, frozen=True, tag="token"):
    hex: Name
    city: Small
    company: Name
    there: bool


class SetBeside(_Change, frozen=True, tag="beside"):
    """This sets how many of a city's tokens stand beside it."""

    hex: Name
    city: Small
    count: Small


class SetMarker(_Change, frozen=True, tag="marker"):
    hex: Name
    marker: Name
    there: bool


class SetClosed(_Change, frozen=True, tag="closed"):
    hex: Name
    there: bool


class SetPhase(_Change, frozen=True, tag="phase"):
    phase: Name


class SetTrain(_Change, frozen=True, tag="train"):
    train: Name
    there: bool


class Switch(_Change, frozen=True, tag="switch"):
    kind: Literal["privates", "flags", "options", "goals_met"]
    name: Name
    there: bool


class SetCash(_Change, frozen=True, tag="cash"):
    cash: Name
    """It is as typed, or empty if it is not known."""


class Assume(_Change, frozen=True, tag="assume"):
    key: Name


class ChooseCompany(_Change, frozen=True, tag="company"):
    company: Name


class ChooseTitle(_Change, frozen=True, tag="title"):
    title: Name


class ChooseRun(_Change, frozen=True, tag="run"):
    action: Annotated[int, Meta(ge=0, le=values.COUNT.maximum)]


class Undo(_Change, frozen=True, tag="undo"):
    pass


class Redo(_Change, frozen=True, tag="redo"):
    pass


BoardChange = Lay | Lift | SetToken | SetBeside | SetMarker | SetClosed
PositionChange = BoardChange | SetPhase | SetTrain | Switch | SetCash | Assume
Change = PositionChange | ChooseCompany | ChooseTitle | ChooseRun | Undo | Redo


def changed(position: Position, change: PositionChange) -> Position:
    """Return the changed position. Raise `BadInput` if the change does not fit."""
    if isinstance(change, Assume):
        return position.assuming(change.key)
    doubts = []
    for doubt in position.doubts:
        with suppress(BadInput):  # the change rules that side out
            doubts.append(doubt._replace(if_so=doubt.if_so and changed(doubt.if_so, change)))
    after = replace(_changed(replace(position, doubts=()), change), doubts=tuple(doubts))
    return after.doubting_destination() if isinstance(change, SetToken) else after


def _changed(position: Position, change: BoardChange | SetPhase | SetTrain | Switch | SetCash) -> Position:
    if isinstance(change, BoardChange):
        after = _on_the_board(position, position.title.hex(change.hex), change)
        return replace(after, source=replace(after.source, turn=START_OF_TURN))
    match change:
        case SetPhase():
            return position.with_phase(change.phase)
        case SetTrain():
            trains = list(position.trains)
            if change.there:
                return position.with_trains([*trains, change.train])
            name = position.title.train(change.train).name
            gone = [number for number, owned in enumerate(position.train_names) if owned == name][-1:]
            return position.with_trains([owned for number, owned in enumerate(trains) if number not in gone])
        case Switch():
            data = position.to_dict() | {"flags": sorted(position.flags)}
            listed = {*data.get(change.kind, ())} - {change.name}
            if change.there:
                listed.add(change.name)
            kept = {key: value for key, value in data.items() if key not in position.title.flags}
            return Position.from_dict(kept | {change.kind: sorted(listed)}, position.title)
        case SetCash():
            with at("cash"):
                cash = values.number(change.cash) if change.cash else None
                return Position.from_dict(position.to_dict() | {"cash": cash}, position.title)


def _on_the_board(position: Position, hex: str, change: BoardChange) -> Position:
    board = position.board
    title = position.title
    match change:
        case Lay():
            state = position.state
            moves.lay_tile(state, position.company, hex, title.tile(change.tile).name, change.rotation)
            return Position.of(state)
        case Lift():
            return position.with_board(board.lift(hex))
        case SetToken():
            token = Token(hex, change.city, title.token_owner(change.company))
            return position.with_board(editing.with_token_set(title, board, token, change.there))
        case SetBeside():
            city = board.city(hex, change.city)
            if change.count > len(board.holders(city)):
                raise BadInput(f"{hex} does not have that many tokens")
            return position.with_board(editing.with_city(board, city, list(board.tokens), change.count))
        case SetMarker():
            name = values.choose("marker", change.marker, title.markers)
            others = tuple(marker for marker in position.markers if marker[:2] != (hex, name))
            owner = position.company if name in title.owned_markers else None
            return replace(position, markers=(*others, Marker(hex, name, owner)) if change.there else others)
        case SetClosed():
            if not board.tiles[hex].tile.count("pass"):
                raise BadInput(f"{hex} has no mountain pass")
            closed = board.closed | {hex} if change.there else board.closed - {hex}
            return position.with_board(board.with_pieces(closed=closed))
