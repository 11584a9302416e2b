"""A position: all that decides one company's best run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from hexgrid.board import Board
from hexgrid.language import parse_tile
from hexgrid.support.errors import BadInput, at, expect, quote, unknown
from hexgrid.tile import COLORS, TILE_COLORS, Tile
from routes.model.arguments import name_set
from routes.model.problem import TRAINS, Problem
from routes.model.rules import hexes_named
from routes.model.run_rules import RUN_RULES, Improvement, RunRule, hexes_in
from routes.model.train import Train
from titles import notebook
from titles.formats import released, values
from titles.formats.comments import with_comments_of
from titles.formats.files import FileName, check_replaceable, has_key, label, read_data, write_whole
from titles.formats.position_file import (
    DoubtEntry,
    LayEntry,
    MarkerEntry,
    PositionFile,
    SlotsEntry,
    TokenEntry,
    TrainEntry,
)
from titles.formats.reading import read
from titles.formats.title_file import Company, Phase
from titles.model.bearings import NO_BEARINGS, take_bearings
from titles.model.outfit import Goal, Situation, goals, outfit
from titles.model.position_reader import name_in_file, read_position, scope_of, title_file_named, unwrap
from titles.model.title import Marker, Title
from titles.model.title_reader import load_title


class TileLay(NamedTuple):
    hex: str
    tile: str
    rotation: int
    cost: int = 0


class OwnedTrain(NamedTuple):
    train: Train
    first_run: bool = False
    """Whether it has yet to run, where that matters."""


class EarlierLay(NamedTuple):
    """A lay made earlier in the same turn."""

    hex: str
    upgrade: bool
    extra: bool = False
    """Whether it was besides the turn's ordinary lays."""


class Turn(NamedTuple):
    """What the company has done so far in its turn."""

    laid: tuple[EarlierLay, ...] = ()
    token_placed: bool = False
    first: bool = False
    """Whether it is the company's first."""


START_OF_TURN = Turn()
DESTINATION = "destination"
"""This flag says that a company has its destination token on the map."""


class Doubt(NamedTuple):
    """Something that may be other than a position has it, since its export or file does not say."""

    keys: tuple[str, ...]
    """These are the answers that say it is so. There are several if it is several doubts together."""
    question: str
    """This sentence says what is not known."""
    remedy: str
    """This sentence says how to settle it."""
    position: "Position | None" = None
    """This is the position as it would then be, if that can be told."""

    @property
    def key(self) -> str:
        return ",".join(self.keys)


def unbounded_doubt(question: str) -> Doubt:
    """Return a doubt about the whole board, which only the user's word that the board is right can settle."""
    return Doubt(
        (opposite("as-followed"),), question, "If the board is right, solve with --assume as-followed."
    )


def opposite(answer: str) -> str:
    """Return the other answer to the same doubt."""
    return answer.removeprefix("not-") if answer.startswith("not-") else f"not-{answer}"


@dataclass(frozen=True, repr=False)
class Position:
    """All that decides one company's best run. Immutable: each change gives a new position."""

    title: Title
    phase: str
    company: str
    trains: tuple[OwnedTrain, ...]
    board: Board
    markers: tuple[Marker, ...] = ()
    privates: frozenset[str] = frozenset()
    options: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    """Those of the title's flags that are true."""
    # The rest matter only to reports and advice.
    mines: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()
    shares: int | None = None
    cash: int | None = None
    spare_tokens: int | None = None
    on_sale: tuple[str, ...] = ()
    """The trains that the bank sells now, if that is known."""
    train_ids: tuple[str, ...] | None = field(default=None, compare=False)
    """What the game calls the trains, if the position comes from one."""
    goals_met: frozenset[str] = frozenset()
    unbought: frozenset[str] | None = None
    """The privates that players own, if that is known."""
    checked: frozenset[str] = field(default=frozenset(), compare=False)
    """The hexes whose loose track ends are really so, and need no warning."""
    turn: Turn = field(default=START_OF_TURN, compare=False)
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        TRAINS.check(len(self.trains))
        if self.phase not in self.title.phases:
            raise unknown("phase", self.phase, self.title.phases)
        if self.markers != ():
            object.__setattr__(self, "markers", tuple(sorted(self.markers, key=_marker_order)))

    def __repr__(self) -> str:
        trains = " ".join(self.train_names) or "no trains"
        return f"<Position: {self.title.name or 'own board'}, {self.company} with {trains}>"

    def _repr_svg_(self) -> str | None:
        return notebook.draw_position(self) if notebook.draw_position else None

    @classmethod
    def load(cls, path: FileName, title: Title | None = None) -> Self:
        """Read a JSON or TOML file. Its `title` may be the path of a title file, from its own folder."""
        return cls.from_file_data(read_data(path), path, title)

    @classmethod
    def from_file_data(cls, data: Any, path: FileName, title: Title | None) -> Self:
        """As `load`, for a file that has already been read."""
        data = unwrap(data)
        if named := title_file_named(data, path):
            title = title or load_title(named)
            data = {key: value for key, value in data.items() if values.fold(key) != "title"}
        with at(label(path)):
            return cls.from_dict(data, title)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], title: Title | None = None) -> Self:
        """Raises `BadInput` with every mistake found. `title` is for a title of your own."""
        title, file, board = read_position(data, title)
        position = cls(
            title,
            file.phase,
            file.company,
            tuple([OwnedTrain(title.train(train.name), train.first_run) for train in file.trains]),
            board,
            markers=tuple([Marker(entry.hex, entry.marker, entry.company) for entry in file.markers]),
            privates=_shared_set(file.privates),
            options=_shared_set(file.options),
            flags=_shared_set(
                (*(file.flags or ()), *[name for name, value in file.keyed_flags.items() if value])
            ),
            mines=_shared_set(file.mines),
            removed=_shared_set(file.removed),
            shares=file.shares or None,
            cash=file.cash,
            spare_tokens=file.spare_tokens,
            on_sale=file.on_sale,
            checked=_shared_set(file.checked),
            unbought=None if file.unbought is None else _shared_set(file.unbought),
            goals_met=_shared_set(file.goals_met),
            turn=_turn_in(file),
            doubts=tuple(
                Doubt(
                    entry.keys,
                    entry.question,
                    entry.remedy,
                    entry.position and cls.from_dict(entry.position, title),
                )
                for entry in file.doubts
            ),
        )
        if file.closed is None and title.passes:
            position = position._doubting_passes()
        return position.doubting_destination() if file.flags is None else position

    def _doubting_passes(self) -> Self:
        closed = self.title.passes - {token.hex for token in self.board.tokens}
        if not closed:
            return self
        return self._doubting(
            "closed-passes",
            "The position does not say whether the passes without a token are closed.",
            "To settle it, list the closed ones under `closed`, or write `closed = []`.",
            lambda position: position.with_board(position.board.with_pieces(closed=closed)),
        )

    def doubting_destination(self) -> Self:
        """Return the position with a doubt, if a token on the company's destination has no flag."""
        if DESTINATION not in self.title.flags or DESTINATION in self.flags:
            return self
        hex = self.charter.destination
        if all(city.hex != hex for city in self.board.homes(self.company)):
            return self
        return self._doubting(
            DESTINATION,
            f"The position does not say whether {self.company}'s token on {hex} is its destination token.",
            f'To settle it, write `flags = ["{DESTINATION}"]` if it is and `flags = []` if not, '
            f"or solve with --assume {DESTINATION} or --assume {opposite(DESTINATION)}.",
            lambda position: replace(position, flags=position.flags | {DESTINATION}),
        )

    def _doubting(
        self, key: str, question: str, remedy: str, change: Callable[["Position"], "Position"]
    ) -> Self:
        """Return the position with one more doubt, alone and together with each that it has."""
        if any(key in doubt.keys for doubt in self.doubts):
            return self
        joint = [
            Doubt((*doubt.keys, key), f"{doubt.question} {question}", doubt.remedy, change(doubt.position))
            for doubt in self.doubts
            if doubt.position
        ]
        alone = Doubt((key,), question, remedy, change(replace(self, doubts=())))
        return replace(self, doubts=(*self.doubts, alone, *joint))

    @classmethod
    def from_board(
        cls,
        board: Board,
        company: str,
        trains: Iterable[Train],
        *,
        colors: Sequence[str] = TILE_COLORS,
        improvement: Improvement | None = None,
        rules: Iterable[RunRule] = (),
    ) -> Self:
        """A position with no title file. `colors` are the tile colours in play, oldest first.

        `rules` speak of the whole run, as `improvement` does.
        """
        expect(board, Board)
        if not name_set(colors, "colour", COLORS) or not isinstance(colors, Sequence):
            raise BadInput("give the colours in play as a list, oldest first")
        run_rules = (improvement, *rules) if improvement else tuple(rules)
        RUN_RULES.check(len(run_rules))
        for rule in run_rules:
            if not isinstance(rule, RunRule):
                raise BadInput(f"{quote(rule)} is not a rule for a whole run")
            _check_hexes(rule.name, hexes_in(rule), board)
        title = Title("", board.map, {"": Phase(tuple(colors))}, own_run_rules=run_rules)
        return cls(title, "", title.company(company), (), board).with_trains(trains)

    @property
    def train_names(self) -> tuple[str, ...]:
        return tuple(owned.train.name for owned in self.trains)

    @property
    def charter(self) -> Company:
        """What the title says of the running company."""
        return self.title.charter(self.company)

    @property
    def goals(self) -> dict[str, Goal]:
        """Those of the title's goals that the running company has."""
        return goals(self.title, self._situation) if self.title.goals else {}

    @property
    def open_goals(self) -> dict[str, Goal]:
        return {key: goal for key, goal in self.goals.items() if key not in self.goals_met}

    def assuming(self, key: str) -> "Position":
        """Return the position with a doubt answered by its key. Commas part several keys."""
        position = self
        for answer in values.text(key).split(","):
            position = position._answered(answer)
        return position

    def _answered(self, typed: str) -> "Position":
        if_so = {
            doubt.key: doubt.position for doubt in self.doubts if doubt.position and len(doubt.keys) == 1
        }
        denials = {opposite(key): key for doubt in self.doubts for key in doubt.keys}
        answer = values.choose("doubt", typed, [*if_so, *denials])
        if answer in denials:
            return replace(
                self, doubts=tuple(each for each in self.doubts if denials[answer] not in each.keys)
            )
        still_open = [
            doubt._replace(keys=tuple(key for key in doubt.keys if key != answer))
            for doubt in self.doubts
            if doubt.keys != (answer,) and (answer in doubt.keys or not doubt.position)
        ]
        alone = {doubt.keys: doubt for doubt in self.doubts}
        reworded = [alone.get(doubt.keys, doubt)._replace(position=doubt.position) for doubt in still_open]
        return replace(if_so[answer], doubts=tuple(reworded))

    def _with_doubts(self, before: Self, change: Callable[["Position"], "Position"]) -> Self:
        """For a position just made by that change, which is made in what may be so too, where it can be."""
        doubts = []
        for doubt in before.doubts:
            with suppress(BadInput):
                doubts.append(doubt._replace(position=change(doubt.position) if doubt.position else None))
        vars(self)["doubts"] = tuple(doubts)
        return self

    def lay(self, hex: str | TileLay, tile: str | Tile | None = None, rotation: int = 0) -> Self:
        """With a tile laid: one of the title's by name, a tile string or a `Tile`. Tokens follow.

        A `TileLay` alone says all three.
        """
        if isinstance(hex, TileLay):
            return self.lay(*hex[:3])
        if tile is None:
            raise TypeError("give a hex and a tile, or a TileLay")
        if not isinstance(tile, Tile):
            defined = not self.title.tiles or "=" in str(tile)
            tile = parse_tile(tile) if defined else self.title.tile(tile)
        laid = self.with_board(self.board.lay(self.title.hex(hex), tile, rotation))
        return laid._with_doubts(self, lambda other: other.lay(hex, tile, rotation)) if self.doubts else laid

    def place_token(self, hex: str, company: str | None = None, city: int | None = None) -> Self:
        """With one more token: the running company's, or another's, or a "neutral" one.

        `city` is needed where the hex has several.
        """
        owner = self.company if company is None else self.title.token_owner(company)
        placed = self.with_board(self.board.place_token(self.title.hex(hex), owner, city))
        return placed._with_doubts(self, lambda other: other.place_token(hex, company, city))

    def with_board(self, board: Board) -> Self:
        if board.map is not self.title.map and board.map != self.title.map:
            raise BadInput("that board is of another map")
        changed = object.__new__(type(self))  # bots do this for every lay, and the rest is known to be sound
        vars(changed).update(vars(self), board=board)
        return changed._with_doubts(self, lambda other: other.with_board(board)) if self.doubts else changed

    def with_company(self, company: str) -> Self:
        """With another company running the same trains. What was the first company's own is left behind."""
        if self.title.company(company) == self.company:
            return self
        changed = replace(
            self,
            company=self.title.company(company),
            privates=frozenset(),
            flags=self.flags - {name for name, flag in self.title.flags.items() if flag.of == "company"},
            shares=None,
            cash=None,
            spare_tokens=None,
            goals_met=frozenset(),
            turn=START_OF_TURN,
        )
        shared = replace(self, doubts=tuple(doubt for doubt in self.doubts if DESTINATION not in doubt.keys))
        changed = changed._with_doubts(shared, lambda other: replace(other.with_company(company), doubts=()))
        return changed.doubting_destination()

    def with_phase(self, phase: str) -> Self:
        changed = replace(self, phase=values.choose("phase", phase, self.title.phases), on_sale=())
        return changed._with_doubts(self, lambda other: other.with_phase(phase))

    def with_trains(self, trains: Iterable[str | Train | OwnedTrain]) -> Self:
        listed = values.words(trains) if isinstance(trains, str) else trains
        changed = replace(self, trains=tuple(map(self._owned, listed)), train_ids=None)
        return changed._with_doubts(self, lambda other: other.with_trains(changed.trains))

    def problem(self) -> Problem:
        """The position in the solver's terms: each train carries the rules that hold for it."""
        title = self.title
        trains, run_rules = outfit(title, self._situation)
        return Problem(self.board, self.company, trains, title.phases[self.phase].columns, run_rules)

    def to_dict(self) -> dict[str, Any]:
        """The position in its file format, which `from_dict` reads back."""
        self._check_storable()
        return self._as_file(self.title.name).to_data()

    def to_toml(self) -> str:
        """As a position file. A title of your own is named as it names itself, so needs `--title`."""
        self._check_storable()
        return self._as_file(self.title.name).to_toml()

    def save(self, path: FileName) -> None:
        """Write TOML if the name ends in .toml, and otherwise JSON. An own title is named by its file."""
        self._check_storable()
        file = self._as_file(name_in_file(self.title, path))
        check_replaceable(path, lambda old: has_key(old, "company") or has_key(old, "position"), "a position")
        is_toml = Path(path).suffix.lower() == ".toml"
        write_whole(path, with_comments_of(path, file.to_toml()) if is_toml else file.to_json())

    def _as_file(self, title: str) -> PositionFile:
        board = self.board
        flags = tuple(sorted(self.flags - released.FLAGS.keys()))
        return PositionFile(
            title,
            self.phase,
            self.company,
            trains=tuple(TrainEntry(train.name, first_run) for train, first_run in self.trains),
            tiles=tuple(LayEntry(hex, tile.name, rotation) for hex, tile, rotation in board.lays),
            slots=tuple(SlotsEntry(**slots._asdict()) for slots in board.slots),
            closed=tuple(sorted(board.closed)) if board.closed or self.title.passes else None,
            tokens=tuple(TokenEntry(*token, neutral=token.company is None) for token in board.tokens),
            markers=tuple(MarkerEntry(*marker) for marker in self.markers),
            privates=tuple(sorted(self.privates)),
            options=tuple(sorted(self.options)),
            flags=flags if flags or DESTINATION in self.title.flags else None,
            mines=tuple(sorted(self.mines)),
            removed=tuple(sorted(self.removed)),
            on_sale=self.on_sale,
            shares=self.shares,
            cash=self.cash,
            spare_tokens=self.spare_tokens,
            checked=tuple(sorted(self.checked)),
            unbought=None if self.unbought is None else tuple(sorted(self.unbought)),
            goals_met=tuple(sorted(self.goals_met)),
            laid=tuple(lay.hex for lay in self.turn.laid if not lay.upgrade and not lay.extra),
            upgraded=tuple(lay.hex for lay in self.turn.laid if lay.upgrade and not lay.extra),
            laid_extra=tuple(lay.hex for lay in self.turn.laid if lay.extra),
            token_placed=self.turn.token_placed,
            first_turn=self.turn.first,
            doubts=tuple(
                DoubtEntry(*doubt[:3], doubt.position and doubt.position.to_dict()) for doubt in self.doubts
            ),
            **dict.fromkeys(self.flags & released.FLAGS.keys(), True),
        )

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
            entry = read(TrainEntry, train, scope_of(self.title))
            return OwnedTrain(self.title.train(entry.name), entry.first_run)
        for rule in train.rules:
            _check_hexes(rule.name, hexes_named(rule), self.board)
        return OwnedTrain(train)

    @property
    def _situation(self) -> Situation:
        title, token_hexes, bearings = self.title, _NO_HEXES, NO_BEARINGS
        if asked := title.board_questions:
            token_hexes = asked.token_at.intersection([home.hex for home in self.board.homes(self.company)])
            bearings = take_bearings(title, self.board, self.company, title.phases[self.phase].columns)
        return Situation(
            self.phase,
            self.company,
            self.trains,
            self.flags,
            self.privates,
            self.options,
            self.markers,
            token_hexes,
            bearings,
        )


_NO_HEXES = frozenset[str]()


@lru_cache(maxsize=1024)
def _shared_set(names: tuple[str, ...]) -> frozenset[str]:
    """Positions have few distinct ones, and even an empty set is large."""
    return frozenset(names)


def _turn_in(file: PositionFile) -> Turn:
    if not (file.laid or file.upgraded or file.laid_extra or file.token_placed or file.first_turn):
        return START_OF_TURN
    laid = [EarlierLay(hex, False) for hex in file.laid] + [EarlierLay(hex, True) for hex in file.upgraded]
    laid += [EarlierLay(hex, False, extra=True) for hex in file.laid_extra]
    return Turn(tuple(laid), file.token_placed, file.first_turn)


def _check_hexes(rule: str, hexes: Iterable[str], board: Board) -> None:
    """A misspelt hex would match no stop, and so change the run without a word."""
    for hex in sorted(set(hexes) - board.map.hexes.keys(), key=str):
        with at(f"rule {quote(rule)}"):
            board.map.hex(hex)


def _marker_order(marker: Marker) -> tuple[str, str, str]:
    return marker.hex, marker.marker, marker.company or ""
