"""Defines `Game`, which says who acts and what they may do, and applies their actions."""

import json
import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache, partial
from itertools import chain
from typing import Any, Literal, Self, cast, get_origin

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, at, quote
from titles.exports.loading import ExportSource, load_export
from titles.formats import values
from titles.formats.files import FileName, check_replaceable, has_key, label, write_whole
from titles.model.move import Move, MoveLike, TileLay
from titles.model.position import Position
from titles.model.state import shallow_copy
from titles.model.title import Title
from titles.play import sheets
from titles.play.core import depot, market
from titles.play.core.actions import Action, IllegalAction, LegalAction, Pass, Priced, RunTrains
from titles.play.core.running import Running, due_to_run
from titles.play.core.state import Actor, State
from titles.play.core.steps import automatic, open_steps, take
from titles.play.family1817.money import loans_out
from titles.play.keys import key_of
from titles.play.moves import action_for, comes_later
from titles.play.replay import Replay
from titles.play.rulebooks import checked_setup, opening_state, scores_of
from titles.play.saving import write_export
from titles.play.sheets import BankTrains, CompanySheet, Founding, MarketSpace, PlayerSheet
from titles.rules.supply import tiles_left
from titles.snapshot import Snapshot
from titles.timeline import position_in

_PASS = Pass()


class Game:
    """Holds a game in progress. `players` are names, which also serve as ids, or a mapping from ids to names.

    >>> import bestrun
    >>> game = bestrun.Game("1877", ["Ana", "Ben"], seed=7)
    >>> game.apply(bestrun.actions.Pass())
    >>> game.round, game.actor.id
    ('SR 1', 'Ben')
    """

    def __init__(
        self,
        title: str | Title,
        players: Sequence[str] | Mapping[str, str],
        seed: int = 0,
        options: Iterable[str] | None = (),
    ) -> None:
        self.setup = checked_setup(title, players, seed, options)
        self.title = self.setup.title
        self.state = opening_state(self.setup)
        """This is internal, and free to change between releases."""
        self.history: tuple[Action, ...] = ()
        """This is internal too: it holds actions that only a replay may take."""

    @classmethod
    def load(cls, export: ExportSource, before: int | None = None, *, title: Title | None = None) -> Self:
        """Replay an export, from a file or data: all of it, or what comes `before` that action id.

        `title` is for a title of your own.
        """
        loaded = load_export(export)
        end = math.inf if before is None else values.number(before)
        with at(loaded.label):
            replay = Replay(loaded.export, title)
            for record in loaded.export.actions:
                if record["id"] >= end:
                    return cls.replayed(replay)
                list(replay.play(record))
            if loaded.cut_short:
                raise BadInput(loaded.cut_short)
        game = cls.replayed(replay)
        game._play(())
        return game

    @classmethod
    def replayed(cls, replay: Replay) -> Self:
        """Return the game as far as a replay has come. This is internal."""
        game = cls(replay.setup.title, dict(replay.setup.players))
        game.setup = replay.setup
        game.title = replay.setup.title
        game.state = replay.state
        game.history = tuple(replay.history)
        return game

    def to_export(self) -> dict[str, Any]:
        return write_export(self.setup, self.history)

    def save(self, path: FileName, description: str = "") -> None:
        """Write the game as an export, with an action on each line. Warns if the site cannot play it."""
        export = {"description": description} | self.to_export()
        actions = ",\n".join(map(json.dumps, export.pop("actions")))
        check_replaceable(path, lambda file: has_key(file, "actions"), "a game")
        write_whole(path, f'{json.dumps(export)[:-1]}, "actions": [\n{actions}\n]}}\n')
        for obstacle in self.state.site_obstacles:
            warnings.warn(f"{label(path)} is saved, but only bestrun can play it: {obstacle}", stacklevel=2)

    def __repr__(self) -> str:
        return f"<Game of {self.title.name}: {'finished' if self.finished else self.round}>"

    def __eq__(self, other: object) -> bool:
        return self.key() == other.key() if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        """A game changes, so this takes in only what does not. For a transposition table, use `key`."""
        return hash((self.title.name, frozenset(self.setup.players)))

    def key(self) -> tuple[object, ...]:
        """Return the same for two games in the same state, however they came to it."""
        return key_of(self.state)

    def copy(self) -> Self:
        """Return a copy, which costs next to nothing: a state is never changed, only replaced."""
        return shallow_copy(self)

    __copy__ = copy

    @property
    def finished(self) -> bool:
        return not self.state.steps

    @property
    def actor(self) -> Actor | Any:
        """Say whose decision it is, or return None once the game is over.

        `Any` stands for None here, so that a checker asks for no test inside `while not game.finished`.
        """
        return None if self.finished else self.state.steps[-1].actor(self.state)

    @property
    def round(self) -> str:
        return self.state.round

    @property
    def phase(self) -> str:
        return self.state.phase

    @property
    def players(self) -> dict[str, PlayerSheet]:
        """Return the players by id, in seating order."""
        return sheets.players(self.state)

    @property
    def companies(self) -> dict[str, CompanySheet]:
        """Return the companies that are in play."""
        return sheets.companies(self.state)

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def market(self) -> tuple[MarketSpace, ...]:
        """Return the spaces of the share market, from the lowest."""
        return sheets.market_spaces(self.state)

    @property
    def operating_order(self) -> tuple[str, ...]:
        """Return the companies in the order in which they operate, as prices stand."""
        return tuple(company.id for company in market.operating_order(self.state))

    @property
    def loans_left(self) -> int:
        """Return how many loans the bank can still give to companies."""
        return self.state.facts.loans - loans_out(self.state)

    @property
    def bank_trains(self) -> dict[str, BankTrains]:
        """Return the bank's trains by type, in the order of sale."""
        return sheets.bank_trains(self.state)

    @property
    def tile_supply(self) -> dict[str, int | None]:
        """Return how many of each tile are left, or None where there is no limit."""
        return tiles_left(self.title, self.state.board)

    @property
    def founding(self) -> Founding | None:
        """Return the company being founded, from the opening bid until it has a home, size and privates."""
        return sheets.founding(self.state)

    def seller(self, train: str) -> str | None:
        """Return the company that has the train with this id, or None if the bank has it."""
        found = depot.find(self.state, train)
        if found is None:
            raise BadInput(f"no train {quote(train)} is in play or on sale")
        return found[0].id if found[0] else None

    @property
    def scores(self) -> dict[str, int]:
        """Return the scores by player id, as things stand."""
        return scores_of(self.setup, self.state)

    @property
    def due_to_run(self) -> str | None:
        """Return the company whose operating turn it is, if it has yet to run."""
        return due_to_run(self.state)

    def position(self, company: str | None = None) -> Position:
        """Return the position of that company, by default the one due to run."""
        return position_in(sheets.shared_state(self.state), company or self.due_to_run)

    def snapshot(self) -> Snapshot:
        return Snapshot(sheets.shared_state(self.state))

    def legal_actions(self) -> list[LegalAction]:
        """List the legal actions. A bid or a price that may vary comes as a `Priced` range."""
        if self.finished:
            return []
        state = self.state
        listed = list(chain.from_iterable([step.choices(state) for step in open_steps(state)]))
        if not state.steps[-1].objection(state, _PASS):
            listed.append(_PASS)
        return listed

    def apply(self, action: Action | MoveLike) -> None:
        """Take the action, or make the move. If it is illegal, raise `IllegalAction` and change nothing."""
        if isinstance(action, Move | TileLay):
            self._make(action.as_move())
        else:
            self._play(_spelt_out(self.state, _well_formed(action)))

    def _make(self, move: Move) -> None:
        """Make a move, passing any steps of the turn that come before it."""
        if self.finished:
            raise IllegalAction("the game is over")
        action = action_for(self.state, move)
        game = self.copy()
        while comes_later(game.state, action):
            game.apply(_PASS)
            if (game.round, game.state.to_move) != (self.round, self.state.to_move):
                raise IllegalAction(f"it is too late in the turn for a {move.kind} move")
        game.apply(action)
        self.state = game.state
        self.history = game.history

    def _play(self, actions: Sequence[Action]) -> None:
        """Take these, and then those that are no decision. An export holds those, so a replay takes none."""
        state = self.state.copy()
        taken = []
        for action in chain(actions, iter(partial(automatic, state), None)):
            take(state, action)
            taken.append(action)
        self.state = state
        self.history += tuple(taken)


def _spelt_out(state: State, action: Action) -> list[Action]:
    """Return the action as an export holds it, which may take several."""
    if not state.steps:
        return [action]
    step = state.steps[-1]
    if isinstance(action, RunTrains) and isinstance(step, Running):
        return step.resolve(state, action)
    return [*step.preparations(state, action), action]


def _well_formed(action: object) -> Action:
    if isinstance(action, Priced):
        raise IllegalAction("that is a range of prices; pick one with at()")
    if not isinstance(action, Action) or type(action) is Action or action.recorded_only:
        raise IllegalAction(f"{quote(action)} is not an action to apply")
    for name, kind in _simple_fields(cast(type, type(action))):
        if not isinstance(value := getattr(action, name), kind):
            if not isinstance(values.plain(value), kind):
                raise IllegalAction(f"the {name} of {type(action).__name__} cannot be {quote(value)}")
            action = replace(action, **{name: values.plain(value)})
    return action


@cache
def _simple_fields(kind: type) -> list[tuple[str, Any]]:
    types = {field.name: str if get_origin(field.type) is Literal else field.type for field in fields(kind)}
    return [(name, type) for name, type in types.items() if type in (int, str, bool, str | None)]
