"""A snapshot is a game at one moment, from whichever source."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, at
from titles.exports.links import is_link
from titles.exports.loading import LoadedExport, export_in, load_export
from titles.formats.decoding import looks_like_export, parse
from titles.formats.files import FileName, label, read_text
from titles.model import doubts, state_writer
from titles.model.move import Move, MoveLike, TileLay
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.state_reader import read_state, state_in_file, unwrap
from titles.model.title import Title
from titles.rules import moves, offers, tokens
from titles.timeline import Reading, position_in


class CompanySnapshot(NamedTuple):
    """This is what a company has. What the source cannot know is None."""

    trains: tuple[str, ...]
    privates: tuple[str, ...]
    flags: frozenset[str]
    spare_tokens: int | None
    cash: int | None
    price: int | None
    president: str | None
    loans: int | None
    shares: int | None


class Snapshot:
    """This is a game at one moment: the board, the bank, every company and the turn. It is immutable.

    >>> import bestrun
    >>> snapshot = bestrun.Snapshot.load("examples/generated_1877.json", action=224)
    >>> snapshot.to_move, snapshot.companies["SMB"].trains
    ('SMB', ('3', '2+', '2', '3'))
    >>> bestrun.best_total(snapshot.position())
    310
    """

    def __init__(self, state: GameState) -> None:
        self.state = state
        """This is internal, and is never changed."""

    @classmethod
    def load(
        cls, source: FileName | Mapping[str, Any], action: int | None = None, title: Title | None = None
    ) -> Self:
        """Read an export or a position file, given as a path, as data or as a game's link.

        In an export, it is the moment as that `action` is taken, or by default the end.
        """
        opened = open_source(source, title)
        if isinstance(opened, LoadedExport):
            with at(opened.label):
                return cls(Reading(opened, action, None, title).state())
        if action is not None:
            raise BadInput("an action is for an export, and this is a position")
        return cls(opened)

    def to_dict(self) -> dict[str, Any]:
        return state_writer.as_file(self.state).to_data()

    def save(self, path: FileName) -> None:
        """Write a position file with every company: TOML if the name ends in .toml, and otherwise JSON."""
        state_writer.save(self.state, path)

    def __repr__(self) -> str:
        mover = self.to_move or "nobody known"
        return f"<Snapshot of {self.title.name}: phase {self.phase}, {mover} to move>"

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Snapshot) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.title.name, self.phase, self.board.tokens, self.to_move))

    def __reduce__(self) -> tuple[object, ...]:
        return Snapshot, (self.state,)

    @property
    def title(self) -> Title:
        return self.state.title

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def phase(self) -> str:
        return self.state.phase

    @property
    def round(self) -> str | None:
        return self.state.round or None

    @property
    def to_move(self) -> str | None:
        """This is the company in its operating turn, or None if that is not known."""
        return self.state.to_move

    @cached_property
    def companies(self) -> Mapping[str, CompanySnapshot]:
        """These are the companies in play, by id."""
        sheets = {}
        for id, company in self.state.companies.items():
            names = tuple(card.name for card in company.trains)
            spare = tokens.spare_tokens(self.title, self.board, company)
            sheets[id] = CompanySnapshot(names, company.privates, company.flags, spare, *company.books)
        return MappingProxyType(sheets)

    def position(self, company: str | None = None) -> Position:
        """Return the position of that company, by default the one to move."""
        return position_in(self.state, company or self.to_move)

    def moves(self) -> list[Move]:
        """Return the moves that are open to the company to move, each with its cost."""
        return offers.legal_moves(self.position()) if self.to_move else []

    def after(self, move: MoveLike) -> "Snapshot":
        """Return the snapshot once the company to move has made and paid for the move, be it legal or not.

        An action of a game that states no price costs what `moves` lists for it.
        """
        made = Move.of(move)
        if not (isinstance(move, Move | TileLay) or made.cost):
            made = next((offer for offer in self.moves() if offer.deed == made.deed), made)
        return Snapshot(moves.after(self.state, made))

    def assuming(self, key: str) -> "Snapshot":
        """Return the snapshot with a doubt answered by its key. Commas part several keys."""
        state, still_open = doubts.answered(self.state, self.state.doubts, key)
        state = state.copy()
        state.doubts = still_open
        return Snapshot(state)


def open_source(source: FileName | Mapping[str, Any], title: Title | None) -> LoadedExport | GameState:
    """Open what may be an export or a position file."""
    if isinstance(source, Mapping):
        return load_export(source) if "actions" in source else read_state(unwrap(source), title)
    if is_link(source):
        return load_export(source)
    text = read_text(source)
    if looks_like_export(text):
        return export_in(text, label(source))
    with at(label(source)):
        data = parse(text, Path(source).suffix)
        if _looks_like_run(data):
            raise BadInput("this looks like a run; a position or an export is needed here")
    return state_in_file(data, source, title)


def _looks_like_run(data: object) -> bool:
    first = data[0] if isinstance(data, list) and data else data
    if not isinstance(first, dict) or "title" in first:
        return False
    return not first.keys().isdisjoint({"routes", "stops", "entity"})
