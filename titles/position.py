"""A position: all that decides one company's best run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from hexgrid.board import Board, Token
from hexgrid.errors import BadInput, at, expect, quote, unknown
from hexgrid.language import parse_tile
from hexgrid.tile import COLORS, TILE_COLORS, Tile
from routes.problem import TRAINS, Problem
from routes.rules import hexes_named, name_set
from routes.train import Improvement, Train
from titles import values
from titles.route_rules import Fact, Marker, TitleImprovement, equip, holds
from titles.title import Company, Phase, Title

FORMAT = 1


class OwnedTrain(NamedTuple):
    train: Train
    first_run: bool = False
    """Whether it has yet to run, where that matters."""


@dataclass(frozen=True, repr=False)
class Position:
    """Immutable: each change gives a new position."""

    title: Title
    phase: str
    company: str
    trains: tuple[OwnedTrain, ...]
    board: Board
    markers: tuple[Marker, ...] = ()
    privates: frozenset[str] = frozenset()
    options: frozenset[str] = frozenset()
    tender: bool = False
    last_round: bool = False
    # The rest matter only to reports and advice.
    mines: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()
    shares: int | None = None
    cash: int | None = None
    spare_tokens: int | None = None
    on_sale: tuple[str, ...] = ()
    """The trains that the bank sells now, if that is known."""

    def __post_init__(self) -> None:
        TRAINS.check(len(self.trains))
        if self.phase not in self.title.phases:
            raise unknown("phase", self.phase, self.title.phases)
        object.__setattr__(self, "markers", tuple(sorted(self.markers, key=lambda m: (*m[:2], m[2] or ""))))

    def __repr__(self) -> str:
        trains = " ".join(self.train_names) or "no trains"
        return f"<Position: {self.title.name or 'own board'}, {self.company} with {trains}>"

    @classmethod
    def from_board(
        cls,
        board: Board,
        company: str,
        trains: Iterable[Train],
        *,
        colors: Sequence[str] = TILE_COLORS,
        improvement: Improvement | None = None,
    ) -> Self:
        """A position with no title file. `colors` are the tile colours in play, oldest first."""
        expect(board, Board)
        if not name_set(colors, "colour", COLORS) or not isinstance(colors, Sequence):
            raise BadInput("give the colours in play as a list, oldest first")
        if improvement:
            _check_hexes(improvement, board)
        extra = TitleImprovement(improvement) if improvement else None
        title = Title("", board.map, {"": Phase(tuple(colors))}, improvement=extra)
        return cls(title, "", title.company(company), (), board).with_trains(trains)

    @property
    def train_names(self) -> tuple[str, ...]:
        return tuple(owned.train.name for owned in self.trains)

    @property
    def charter(self) -> Company:
        """What the title says of the running company."""
        return self.title.companies.get(self.company) or Company()

    def lay(self, hex: str, tile: str | Tile, rotation: int = 0) -> Self:
        """With a tile laid: one of the title's by name, a tile string or a `Tile`. Tokens follow."""
        if not isinstance(tile, Tile):
            defined = not self.title.tiles or "=" in str(tile)
            tile = parse_tile(tile) if defined else self.title.tile(tile)
        return self.with_board(self.board.lay(self.title.hex(hex), tile, rotation))

    def place_token(self, hex: str, company: str | None = None, city: int | None = None) -> Self:
        """With one more token: the running company's, or another's, or a "neutral" one.

        `city` is needed where the hex has several.
        """
        owner = self.company if company is None else self.title.token_owner(company)
        return self.with_board(self.board.place_token(self.title.hex(hex), owner, city))

    def with_board(self, board: Board) -> Self:
        if board.map != self.title.map:
            raise BadInput("that board is of another map")
        return replace(self, board=board)

    def with_company(self, company: str) -> Self:
        """With another company running the same trains. What was the first company's own is left behind."""
        if self.title.company(company) == self.company:
            return self
        own: dict[str, Any] = {"privates": frozenset(), "tender": False}
        own |= dict.fromkeys(("shares", "cash", "spare_tokens"))
        return replace(self, company=self.title.company(company), **own)

    def with_phase(self, phase: str) -> Self:
        return replace(self, phase=values.choose("phase", phase, self.title.phases), on_sale=())

    def with_trains(self, trains: Iterable[str | Train | OwnedTrain]) -> Self:
        listed = values.words(trains) if isinstance(trains, str) else trains
        return replace(self, trains=tuple(map(self._owned, listed)))

    def problem(self) -> Problem:
        """The position in the solver's terms: each train carries the rules that hold for it."""
        title, facts = self.title, self._facts()
        equipped: dict[tuple[int, bool], Train] = {}
        for train, first_run in self.trains:
            if (id(train), first_run) not in equipped:
                own: set[Fact] = {("trains", train.name), ("gauges", train.gauge), ("first_run", first_run)}
                stated = equip(train, title.rules, facts | own, self.markers, self.company)
                equipped[id(train), first_run] = stated
        extra = title.improvement
        return Problem(
            self.board,
            self.company,
            tuple([equipped[id(train), first_run] for train, first_run in self.trains]),
            title.phases[self.phase].colors,
            extra.improvement if extra and holds(extra.when, facts) else None,
        )

    def to_dict(self) -> dict[str, Any]:
        """The position in its file format, which `from_dict` reads back."""
        self._check_storable()
        board = self.board
        data = {"format": FORMAT, "title": self.title.name, "phase": self.phase, "company": self.company}
        lists = {
            "trains": [{"name": t.name, "first_run": True} if first else t.name for t, first in self.trains],
            "tiles": [{"hex": hex, "tile": tile.name, "rotation": turn} for hex, tile, turn in board.lays],
            "tokens": [_token_dict(token) for token in board.tokens],
        }
        optional = {
            "slots": [slots._asdict() for slots in board.slots],
            "on_sale": list(self.on_sale),
            "closed": sorted(board.closed),
            "markers": [{key: it for key, it in marker._asdict().items() if it} for marker in self.markers],
            **{key: sorted(getattr(self, key)) for key in ("privates", "options", "mines", "removed")},
            **{key: getattr(self, key) for key in ("tender", "last_round")},
        }
        known = {key: getattr(self, key) for key in ("shares", "cash", "spare_tokens")}
        present = {key: it for key, it in optional.items() if it}
        return data | lists | present | {key: it for key, it in known.items() if it is not None}

    def _check_storable(self) -> None:
        """A file names tiles and trains, so it can hold only the title's own."""
        title = self.title
        if not title.name:
            raise BadInput("a position with no title has no file format; pickle it instead")
        for hex, tile, _ in self.board.lays:
            if tile.name not in title.tiles or title.tiles[tile.name].tile != tile:
                raise BadInput(f"the tile on {hex} is not one of {title.name}'s, so a file cannot name it")
        for train, _ in self.trains:
            if title.train(train.name) != train:
                raise BadInput(
                    f"train {quote(train.name)} is not one of {title.name}'s, so a file cannot name it"
                )

    def _owned(self, train: str | Train | OwnedTrain) -> OwnedTrain:
        if isinstance(train, OwnedTrain):
            return train
        if not isinstance(train, Train):
            return read_train(self.title, train)
        _check_hexes(train, self.board)
        return OwnedTrain(train)

    def _facts(self) -> set[Fact]:
        charter = self.charter
        return {
            ("phases", self.phase),
            ("companies", self.company),
            ("kind", charter.kind),
            ("region", charter.region or ""),
            ("tender", self.tender),
            ("last_round", self.last_round),
            *[("private", private) for private in self.privates],
            *[("option", option) for option in self.options],
        }


def read_train(title: Title, value: object) -> OwnedTrain:
    """A name, `{"name": "2P", "first_run": true}`, or `2P:first` for short."""
    if isinstance(value, dict):
        with values.Table(value, ("name", "first_run")) as given:
            train = given.need("name", title.train, None)
            first_run = given.get("first_run", values.flag, False)
        assert train is not None
        return OwnedTrain(train, first_run)
    name, _, suffix = values.text(value).rpartition(":")
    if name and values.fold(suffix) == "first":
        return OwnedTrain(title.train(name), first_run=True)
    return OwnedTrain(title.train(value))


def _check_hexes(holder: Train | Improvement, board: Board) -> None:
    """A misspelt hex would match no stop, and so change the run without a word."""
    for rule in holder.rules:
        for hex in sorted(set(hexes_named(rule)) - board.map.hexes.keys(), key=str):
            with at(f"rule {quote(rule.name)}"):
                board.map.hex(hex)


def _token_dict(token: Token) -> dict[str, Any]:
    owner = {"neutral": True} if token.company is None else {"company": token.company}
    return {"hex": token.hex, "city": token.city, **owner}
