"""A position is one company's view of a game, with all that decides its best run."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from hexgrid.board import Board
from hexgrid.standard import read_tile
from hexgrid.support.errors import BadInput, at, expect, quote, unknown
from hexgrid.tile import COLORS, TILE_COLORS, Tile
from routes.model.arguments import name_set
from routes.model.problem import TRAINS, Problem
from routes.model.rules import hexes_named
from routes.model.run_rules import RUN_RULES, Improvement, RunRule, hexes_in
from routes.model.train import Train
from titles import notebook
from titles.formats import values
from titles.formats.files import FileName, read_data
from titles.formats.position_file import TrainEntry
from titles.formats.reading import read
from titles.formats.title_file import Company, Phase
from titles.formats.title_rules import FixedIncome
from titles.model import doubts, state_writer
from titles.model.binding import Goal, Situation, bind_rules, fixed_income, goals
from titles.model.board_facts import board_facts_of
from titles.model.doubts import Doubt
from titles.model.move import Move, MoveLike
from titles.model.state import (
    START_OF_TURN,
    CompanyState,
    GameState,
    TrainCard,
    Turn,
    shallow_copy,
    shared_set,
)
from titles.model.state_reader import card_of, read_state, scope_of, state_in_file
from titles.model.title import DESTINATION, Marker, Title


class OwnedTrain(NamedTuple):
    train: Train
    first_run: bool = False
    """It is true if the train has yet to run, where that matters."""


@dataclass(frozen=True, repr=False)
class Position:
    """This is all that decides one company's best run. It is immutable: each change gives a new position.

    >>> import bestrun
    >>> position = bestrun.Position.load("examples/at_the_table.toml")
    >>> bestrun.best_total(position), bestrun.best_total(position.lay("F3", "5", 2).with_trains(["3"]))
    (60, 80)
    """

    title: Title
    phase: str
    company: str
    trains: tuple[OwnedTrain, ...]
    board: Board
    markers: tuple[Marker, ...]
    privates: frozenset[str]
    options: frozenset[str]
    flags: frozenset[str]
    """These are the title's flags that are true, of the company and of the game."""
    source: GameState = field(compare=False)
    """The position was taken from this game. `state` is that game with the position's changes."""
    train_ids: tuple[str, ...] | None = field(default=None, compare=False)
    doubts: tuple[Doubt["Position"], ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        TRAINS.check(len(self.trains))
        if self.phase not in self.title.phases:
            raise unknown("phase", self.phase, self.title.phases)

    def __repr__(self) -> str:
        trains = " ".join(self.train_names) or "no trains"
        return f"<Position: {self.title.name or 'own board'}, {self.company} with {trains}>"

    def _repr_svg_(self) -> str | None:
        return notebook.draw_position(self) if notebook.draw_position else None

    @classmethod
    def of(cls, state: GameState, company: str | None = None) -> Self:
        """Return a company's position, by default that of the one to move. It keeps hold of the state."""
        id = company or state.to_move
        if id is None:
            raise BadInput("no company is due to run; name the one to solve for")
        if id not in state.companies:
            raise BadInput(f"{id} is not in play")
        owner = state.companies[id]
        cards = [card for card in owner.trains if not card.resting]
        if not cards and (leased := state.lease(id)):
            cards = [leased]
        ids = tuple([card.id for card in cards])
        known_ids = ids if all(ids) else None
        title = state.title
        trains = tuple(
            [title.cached(_owned_train, card.custom or card.name, card.first_run) for card in cards]
        )
        markers = tuple(sorted([marker for marker in state.markers if marker.hex], key=_marker_order))
        held = (shared_set(owner.privates), state.options, shared_set((*owner.flags, *state.flags)))
        position = cls(title, state.phase, id, trains, state.board, markers, *held, state, known_ids)
        if state.doubts:
            sides = doubts.carried(state.doubts, lambda other: Position.of(other, id))
            if any(doubt.if_so != position for doubt in sides):
                position = replace(position, doubts=sides)
        if owner.flags_known:
            return position
        return position.doubting_destination()

    @classmethod
    def load(cls, path: FileName, title: Title | None = None) -> Self:
        """Read a JSON or TOML file. Its `title` may be the path of a title file, from its own folder."""
        return cls.of(state_in_file(read_data(path), path, title))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], title: Title | None = None) -> Self:
        """Read a file's data, or raise `BadInput` with every mistake. `title` is for a title of your own."""
        return cls.of(read_state(data, title))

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
        """Make a position with no title file. `colors` are the tile colours in play, oldest first.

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
        id = title.company(company)
        state = GameState(title=title, board=board, phase="", companies={id: CompanyState(id=id)}, to_move=id)
        return cls.of(state).with_trains(trains)

    def to_dict(self) -> dict[str, Any]:
        """Return the position in its file format, which `from_dict` reads back."""
        return state_writer.as_file(self.state).to_data()

    def save(self, path: FileName) -> None:
        """Write TOML if the name ends in .toml, and otherwise JSON. An own title is named by its file."""
        state_writer.save(self.state, path)

    # Its parts

    @property
    def train_names(self) -> tuple[str, ...]:
        return tuple(owned.train.name for owned in self.trains)

    @property
    def company_facts(self) -> Company:
        """This is what the title says of the running company."""
        return self.title.company_facts(self.company)

    @property
    def owner(self) -> CompanyState:
        """This is what the source knows of the running company."""
        return self.source.companies.get(self.company) or CompanyState(id=self.company)

    @property
    def turn(self) -> Turn:
        return self.source.turn if self.source.to_move == self.company else START_OF_TURN

    def is_barred_from(self, building: str) -> bool:
        """Say whether a flag keeps the company from a "tile", a "token" or "terrain"."""
        return bool(self.flags) and any(self.bars(flag, building) for flag in self.flags)

    def bars(self, flag: str, building: str) -> bool:
        facts = self.title.flags[flag]
        return building in facts.bars and (facts.bars_in is None or self.phase in facts.bars_in)

    @property
    def fixed_income(self) -> dict[str, FixedIncome]:
        """These are the title's kinds of fixed income whose conditions hold."""
        return fixed_income(self.title, self._situation) if self.title.fixed_income else {}

    @property
    def goals(self) -> dict[str, Goal]:
        """These are the title's goals that the running company has."""
        return goals(self.title, self._situation) if self.title.goals else {}

    @property
    def open_goals(self) -> dict[str, Goal]:
        return {key: goal for key, goal in self.goals.items() if key not in self.owner.goals_met}

    @property
    def state(self) -> GameState:
        """This is a new copy of the game, as the position has it and with its company to move."""
        state = self.source.copy()
        state.board = self.board
        state.phase = self.phase
        state.markers = (*self.markers, *[marker for marker in state.markers if not marker.hex])
        state.flags = self.flags - self.title.company_flags
        state.to_move = self.company
        state.turn = self.turn
        shared = [doubt for doubt in self.doubts if DESTINATION not in doubt.keys]
        state.doubts = doubts.carried(shared, lambda other: other.state)
        cards = self.owner.trains
        if self.train_ids is None:
            cards = tuple(self._cards())
        state.companies[self.company] = replace(
            self.owner,
            trains=cards,
            privates=tuple(sorted(self.privates)),
            flags=self.flags & self.title.company_flags,
            flags_known=len(shared) == len(self.doubts),
        )
        return state

    def _cards(self) -> Iterator[TrainCard]:
        """Yield a card for each train, with the warranties of a like one that the company had."""
        former = list(self.owner.trains)
        for train, first_run in self.trains:
            place = next((n for n, card in enumerate(former) if card.name == train.name), None)
            warranties = 0 if place is None else former.pop(place).warranties
            yield card_of(self.title, self.phase, train, first_run, warranties)

    # Changes

    def lay(self, hex: str | MoveLike, tile: str | Tile | None = None, rotation: int = 0) -> Self:
        """Lay a tile: one of the title's by name, a tile string or a `Tile`. A move says all three."""
        if tile is None:
            return self._lay_by(hex)
        if not isinstance(tile, Tile):
            is_the_titles = self.title.tiles and "=" not in str(tile)
            tile = self.title.tile(tile) if is_the_titles else read_tile(tile)
        board = self.board.lay(self.title.hex(hex), tile, rotation)
        return self._changed(lambda other: other.lay(hex, tile, rotation), board=board)

    def _lay_by(self, given: str | MoveLike) -> Self:
        if isinstance(given, str):
            raise TypeError("give a hex and a tile, or a move")
        move = Move.of(given)
        if move.kind != "tile" or move.hex is None or move.tile is None:
            raise BadInput(f"expected a tile move with a hex and a tile, but got a {move.kind} move")
        return self.lay(move.hex, move.tile, move.rotation or 0)

    def place_token(self, hex: str, company: str | None = None, city: int | None = None) -> Self:
        """Place the running company's token, another's or a "neutral" one. Of several, name the `city`."""
        owner = self.company if company is None else self.title.token_owner(company)
        board = self.board.place_token(self.title.hex(hex), owner, city)
        return self._changed(lambda other: other.place_token(hex, company, city), board=board)

    def with_board(self, board: Board) -> Self:
        if board.map is not self.title.map and board.map != self.title.map:
            raise BadInput("that board is of another map")
        return self._changed(lambda other: other.with_board(board), board=board)

    def with_company(self, company: str) -> "Position":
        """Have another company run the same trains. What was the first company's own is left behind."""
        state = self.state
        id = self.title.company(company)
        if id == self.company:
            return self
        for each in (state, *[doubt.if_so for doubt in state.doubts if doubt.if_so]):
            trains = each.companies.pop(self.company).trains
            each.companies[id] = CompanyState(id=id, trains=trains, flags_known=False)
            each.to_move = id
            each.turn = START_OF_TURN
        return Position.of(state)

    def with_phase(self, phase: str) -> Self:
        phase = values.choose("phase", phase, self.title.phases)
        if phase == self.phase:
            return self
        source = replace(self.source, depot=None, discards=(), on_sale=())
        return self._changed(lambda other: other.with_phase(phase), phase=phase, source=source)

    def with_trains(self, trains: Iterable[str | Train | OwnedTrain]) -> Self:
        if isinstance(trains, str):
            trains = values.words(trains)
        owned = tuple(map(self._owned, trains))
        TRAINS.check(len(owned))
        return self._changed(lambda other: other.with_trains(owned), trains=owned, train_ids=None)

    def _changed(self, change: Callable[["Position"], "Position"], **parts: object) -> Self:
        """Return a copy with these parts, which are not checked. `change` does the same to its doubts."""
        changed = shallow_copy(self)  # bots do this for every lay, and `replace` takes four times as long
        vars(changed).update(parts, doubts=self.doubts and doubts.carried(self.doubts, change))
        return changed

    def _owned(self, train: str | Train | OwnedTrain) -> OwnedTrain:
        if isinstance(train, OwnedTrain):
            return train
        if not isinstance(train, Train):
            entry = read(TrainEntry, train, scope_of(self.title))
            return OwnedTrain(self.title.train(entry.name), entry.first_run)
        for rule in train.rules:
            _check_hexes(rule.name, hexes_named(rule), self.board)
        return OwnedTrain(train)

    # Doubts

    def assuming(self, key: str) -> "Position":
        """Return the position with a doubt answered by its key. Commas part several keys."""
        position, still_open = doubts.answered(self, self.doubts, key)
        return replace(position, doubts=still_open)

    def doubting_destination(self) -> Self:
        """Return the position with a doubt, if a token on the company's destination has no flag."""
        if DESTINATION not in self.title.flags or DESTINATION in self.flags:
            return self
        hex = self.company_facts.destination
        is_there = any(city.hex == hex for city in self.board.homes(self.company))
        if not is_there or any(DESTINATION in doubt.keys for doubt in self.doubts):
            return self

        def flagged(position: Position) -> Position:
            return replace(position, flags=position.flags | {DESTINATION}, doubts=())

        doubt = Doubt(
            (DESTINATION,),
            f"The position does not say whether {self.company}'s token on {hex} is its destination token.",
            f'To settle it, write `flags = ["{DESTINATION}"]` if it is and `flags = []` if not, '
            f"or solve with --assume {DESTINATION} or --assume not-{DESTINATION}.",
            flagged(self),
        )
        return replace(self, doubts=doubts.added(self.doubts, doubt, flagged))

    # In the solver's terms

    def problem(self) -> Problem:
        """Return what the solver takes: each train carries the rules that hold for it."""
        trains, run_rules = self.title.cached(bind_rules, self._situation)
        return Problem(self.board, self.company, trains, self.title.phases[self.phase].columns, run_rules)

    @property
    def _situation(self) -> Situation:
        facts = board_facts_of(self.title, self.board, self.company, self.phase)
        held = (self.trains, self.flags, self.privates, self.options, self.markers)
        return Situation(self.phase, self.company, *held, facts)


def _owned_train(title: Title, train: Train | str, first_run: bool) -> OwnedTrain:
    if isinstance(train, str):
        train = title.train(train)
    return OwnedTrain(train, first_run)


def _marker_order(marker: Marker) -> tuple[str, ...]:
    return marker.hex, marker.marker, marker.company or ""


def _check_hexes(rule: str, hexes: Iterable[str], board: Board) -> None:
    """Refuse a misspelt hex, which would match no stop and so change the run without a word."""
    for hex in sorted(set(hexes) - board.map.hexes.keys(), key=str):
        with at(f"rule {quote(rule)}"):
            board.map.hex(hex)
