"""A game in progress: says who acts and what they may do, and applies their actions."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple, Self

from hexgrid.errors import BadInput, at, quote
from titles.formats import values
from titles.formats.files import FileName, write_whole
from titles.model.position import Position
from titles.model.title import Title
from titles.play.core import market, shares
from titles.play.core.actions import (
    Action,
    IllegalAction,
    LegalAction,
    Pass,
    Priced,
    RunTrains,
)
from titles.play.core.holders import MARKET, TREASURY
from titles.play.core.running import Running, due_to_run, position_in
from titles.play.core.state import Actor, shallow_copy
from titles.play.core.steps import open_steps
from titles.play.core.taking import after
from titles.play.replay import Replay
from titles.play.rulebooks import checked_setup, opening_state, scores_of
from titles.play.saving import write_export
from titles.site.loading import ExportSource, load_export


class PlayerSheet(NamedTuple):
    name: str
    cash: int
    shares: dict[str, int]
    """By company; negative if short."""
    privates: tuple[str, ...]
    debt: int
    bankrupt: bool


class CompanySheet(NamedTuple):
    cash: int
    price: int
    size: int
    president: str | None
    trains: dict[str, str]
    """What each runs as, by its id."""
    tokens: tuple[str, ...]
    spare_tokens: int
    loans: int
    privates: tuple[str, ...]
    treasury_shares: int
    market_shares: int


class _History(NamedTuple):
    """The history is a linked list, so that copies share it."""

    action: Action
    before: "_History | None"


class Game:
    """A game in progress. `players` are names, which also serve as ids, or a mapping from ids to names."""

    def __init__(
        self,
        title: str | Title,
        players: Sequence[str] | Mapping[str, str],
        seed: int = 0,
        options: Iterable[str] | None = (),
    ) -> None:
        self.setup = checked_setup(title, players, seed, options)
        self.state = opening_state(self.setup)
        """Internal, and free to change between releases."""
        self.title = self.state.title
        self._history: _History | None = None

    @classmethod
    def load(cls, export: ExportSource, before: int | None = None) -> Self:
        """Replay an export, from a file or data: all of it, or what comes `before` that action id."""
        loaded, before = load_export(export), None if before is None else values.number(before)
        with at(loaded.label):
            replay = Replay(loaded.export)
            for record in loaded.export.actions:
                if before is not None and record["id"] >= before:
                    return cls.replayed(replay)
                list(replay.play(record))
            if loaded.cut_short:
                raise BadInput(loaded.cut_short)
        game = cls.replayed(replay)
        game._catch_up()
        return game

    @classmethod
    def replayed(cls, replay: Replay) -> Self:
        """The game as far as a replay has come. Internal."""
        game = object.__new__(cls)
        game.__setstate__(
            {
                "setup": replay.setup,
                "state": replay.state,
                "title": replay.state.title,
                "_history": replay.history,
            }
        )
        return game

    def to_export(self) -> dict[str, Any]:
        return write_export(self.setup, self.history)

    def save(self, path: FileName, description: str = "") -> None:
        """Write the game as an export, with an action on each line."""
        export = {"description": description} | self.to_export()
        actions = ",\n".join(map(json.dumps, export.pop("actions")))
        write_whole(path, f'{json.dumps(export)[:-1]}, "actions": [\n{actions}\n]}}\n')

    def __repr__(self) -> str:
        return f"<Game of {self.title.name}: {'finished' if self.finished else self.round}>"

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_history": self.history}  # a long linked list would overflow pickle's stack

    def __setstate__(self, saved: dict[str, object]) -> None:
        actions = saved.pop("_history")
        assert isinstance(actions, Sequence)
        vars(self).update(saved, _history=None)
        for action in actions:
            self._history = _History(action, self._history)

    def copy(self) -> Self:
        """Free of charge: a state is never changed, only replaced."""
        return shallow_copy(self)

    __copy__ = copy

    @property
    def finished(self) -> bool:
        return not self.state.steps

    @property
    def actor(self) -> Actor | None:
        """Whose decision it is; None once the game is over."""
        return None if self.finished else self.state.steps[-1].actor(self.state)

    @property
    def round(self) -> str:
        return self.state.round

    @property
    def phase(self) -> str:
        return self.state.phase

    @property
    def history(self) -> tuple[Action, ...]:
        """Internal: it holds actions that only a replay may take. The public record is the export."""
        actions, entry = [], self._history
        while entry:
            actions.append(entry.action)
            entry = entry.before
        return tuple(reversed(actions))

    @property
    def players(self) -> dict[str, PlayerSheet]:
        """By id, in seating order."""
        companies = self.state.companies.items()
        return {
            key: PlayerSheet(
                player.name,
                player.cash,
                {name: count for name, company in companies if (count := shares.held(company, key))},
                *(player.privates, player.debt, player.bankrupt),
            )
            for key, player in self.state.players.items()
        }

    @property
    def companies(self) -> dict[str, CompanySheet]:
        """Those in play."""
        state = self.state
        return {
            key: CompanySheet(
                company.cash,
                market.price(state, company),
                company.size,
                company.president,
                trains={card.id: card.name for card in company.trains},
                tokens=tuple(token.hex for token in state.tokens_of(key)),
                spare_tokens=company.spare_tokens,
                loans=company.loans,
                privates=company.privates,
                treasury_shares=shares.held(company, TREASURY),
                market_shares=shares.held(company, MARKET),
            )
            for key, company in state.companies.items()
            if company.space is not None
        }

    @property
    def scores(self) -> dict[str, int]:
        """By player id, as things stand."""
        return scores_of(self.setup, self.state)

    @property
    def due_to_run(self) -> str | None:
        """The company whose operating turn it is, if it has yet to run."""
        return due_to_run(self.state)

    def position(self, company: str | None = None) -> Position:
        """The position of that company, by default the one due to run."""
        return position_in(self.state, company)

    def legal_actions(self) -> list[LegalAction]:
        """A bid or a price that may vary comes as a `Priced` range."""
        if self.finished:
            return []
        state = self.state
        listed = [option for step in open_steps(state) for option in step.choices(state)]
        return listed if state.steps[-1].objection(state, Pass()) else [*listed, Pass()]

    def apply(self, action: Action) -> None:
        """Raises `IllegalAction`, and changes nothing, if the rules do not allow it."""
        action = _well_formed(action)
        step = None if self.finished else self.state.steps[-1]
        actions = [action]
        if isinstance(action, RunTrains) and isinstance(step, Running):
            actions = step.resolve(self.state, action)
        for each in actions:
            self._take(each)
        self._catch_up()

    def _catch_up(self) -> None:
        """Take the actions that are no decision. `apply` does; an export holds them, so a replay does not."""
        while not self.finished and (automatic := self.state.rules.automatic(self.state)):
            self._take(automatic)

    def _take(self, action: Action) -> None:
        self.state, self._history = after(self.state, action), _History(action, self._history)


def _well_formed(action: object) -> Action:
    if isinstance(action, Priced):
        raise IllegalAction("that is a range of prices; pick one with at()")
    if not isinstance(action, Action) or type(action) is Action or action.recorded_only:
        raise IllegalAction(f"{quote(action)} is not an action to apply")
    given = {field.name: values.plain(getattr(action, field.name)) for field in fields(action)}
    for field in fields(action):
        value = given[field.name]
        if field.type in (int, str, bool, str | None) and not isinstance(value, field.type):  # type: ignore[arg-type]
            raise IllegalAction(f"the {field.name} of {type(action).__name__} cannot be {quote(value)}")
    return type(action)(**given)
