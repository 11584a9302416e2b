"""A game in progress: says who acts and what they may do, and applies their actions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import NamedTuple, Self

from hexgrid.board import Board
from hexgrid.errors import BadInput, quote
from titles import catalogue, values
from titles.play import market, shares
from titles.play.actions import (
    Action,
    AttachTender,
    EndGame,
    IllegalAction,
    Option,
    Pass,
    Priced,
    RecordedRun,
    RunTrains,
)
from titles.play.rulebook import facts_of, rulebook_of
from titles.play.running import Running, position_of
from titles.play.state import MARKET, TREASURY, Player, State, shallow_copy
from titles.play.steps import Actor, advance, open_steps
from titles.position import Position
from titles.title import Title


class Setup(NamedTuple):
    title: str
    players: tuple[tuple[str, str], ...]
    """Each one's id and name, in seating order."""
    seed: int
    options: tuple[str, ...]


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


class _Entry(NamedTuple):
    """The history is a linked list, so that copies share it."""

    action: Action
    before: "_Entry | None"


class Game:
    """`players` are names, which also serve as ids, or a mapping from ids to names."""

    def __init__(
        self,
        title: str | Title,
        players: Sequence[str] | Mapping[str, str],
        seed: int = 0,
        options: Iterable[str] | None = (),
    ) -> None:
        self.title = catalogue.title(title.name if isinstance(title, Title) and title.built_in else title)
        facts = facts_of(self.title)
        listed = options if isinstance(options, str) else list(options or ())
        chosen = values.names_of("or unsupported option", self.title.options)(listed)
        if not isinstance(values.plain(seed), int):
            raise BadInput(f"the seed must be a whole number, not {quote(seed)}")
        seed = int(seed)
        self.setup = Setup(
            self.title.name, _seating(players, facts.starting_cash), seed, tuple(sorted(set(chosen)))
        )
        seated = {key: Player(id=key, name=name) for key, name in self.setup.players}
        board, phase = Board(self.title.map), next(iter(self.title.phases))
        self.state = State(
            self.title, facts, rulebook_of(self.title), frozenset(chosen), seated, board, phase
        )
        """Internal, and free to change between releases."""
        self._history: _Entry | None = None
        for player in seated.values():
            self.state.bank.pay(player, facts.starting_cash[str(len(seated))])
        self.state.rules.set_up(self.state, seed)
        advance(self.state)

    def __repr__(self) -> str:
        return f"<Game of {self.title.name}: {'finished' if self.finished else self.round}>"

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_history": self.history}  # a long linked list would overflow pickle's stack

    def __setstate__(self, saved: dict[str, object]) -> None:
        actions = saved.pop("_history")
        assert isinstance(actions, tuple)
        vars(self).update(saved, _history=None)
        for action in actions:
            self._history = _Entry(action, self._history)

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
                it.name,
                it.cash,
                {name: count for name, company in companies if (count := shares.held(company, key))},
                *(it.privates, it.debt, it.bankrupt),
            )
            for key, it in self.state.players.items()
        }

    @property
    def companies(self) -> dict[str, CompanySheet]:
        """Those in play."""
        s = self.state
        return {
            key: CompanySheet(
                it.cash,
                market.price(s, it),
                it.size,
                it.president,
                trains={card.id: card.name for card in it.trains},
                tokens=tuple(token.hex for token in s.tokens_of(key)),
                spare_tokens=it.spare_tokens,
                loans=it.loans,
                privates=it.privates,
                treasury_shares=shares.held(it, TREASURY),
                market_shares=shares.held(it, MARKET),
            )
            for key, it in s.companies.items()
            if it.space is not None
        }

    @property
    def scores(self) -> dict[str, int]:
        """By player id, as things stand."""
        return {key: shares.score(self.state, self.state.players[key]) for key, _ in self.setup.players}

    @property
    def due_to_run(self) -> str | None:
        """The company whose operating turn it is, if it has yet to run."""
        return next((step.company for step in reversed(self.state.steps) if isinstance(step, Running)), None)

    def position(self, company: str | None = None) -> Position:
        """The position of that company, by default the one due to run."""
        name = self.due_to_run if company is None else self.title.company(company)
        if name not in self.companies:
            raise BadInput(
                f"{name} is not in play" if name else "no company is due to run; name the one to solve for"
            )
        return position_of(self.state, self.state.companies[name])

    def legal_actions(self) -> list[Option]:
        """A bid or a price that may vary comes as a `Priced` range."""
        if self.finished:
            return []
        s = self.state
        listed = [option for step in open_steps(s) for option in step.choices(s)]
        return listed if s.steps[-1].objection(s, Pass()) else [*listed, Pass()]

    def apply(self, action: Action) -> None:
        """Raises `IllegalAction`, and changes nothing, if the rules do not allow it."""
        action = _well_formed(action)
        step = None if self.finished else self.state.steps[-1]
        actions = [action]
        if isinstance(action, RunTrains) and isinstance(step, Running):
            actions = step.resolve(self.state, action)
        for each in actions:
            self.take(each)
        self.catch_up()

    def catch_up(self) -> None:
        """Take the actions that are no decision. `apply` does; an export holds them, so a replay does not."""
        while not self.finished and (automatic := self.state.rules.automatic(self.state)):
            self.take(automatic)

    def take(self, action: Action, replaying: bool = False) -> None:
        """One action and no more. Internal."""
        if self.finished:
            raise IllegalAction("the game is over")
        s = self.state.copy()
        s.replaying = replaying
        if isinstance(action, EndGame):
            s.steps.clear()
        else:
            _dispatch(s, action)
            advance(s)
        s.replaying = False
        self.state, self._history = s, _Entry(action, self._history)


def _dispatch(s: State, action: Action) -> None:
    waiting = s.steps[-1]
    step = next((step for step in open_steps(s) if step.handles(action)), None)
    if step is None:
        actor = waiting.actor(s)
        name = s.players[actor.id].name if actor.kind == "player" else actor.id
        raise IllegalAction(f"{action.kind.replace('_', ' ')} is out of place: {name} is to {waiting.doing}")
    if objection := step.objection(s, action):
        raise IllegalAction(objection)
    step.take(s, action)


def _well_formed(action: object) -> Action:
    if isinstance(action, Priced):
        raise IllegalAction("that is a range of prices; pick one with at()")
    if not isinstance(action, Action) or type(action) in (Action, RecordedRun, AttachTender):
        raise IllegalAction(f"{quote(action)} is not an action to apply")
    given = {field.name: values.plain(getattr(action, field.name)) for field in fields(action)}
    for field in fields(action):
        value = given[field.name]
        if field.type in (int, str, bool, str | None) and not isinstance(value, field.type):  # type: ignore[arg-type]
            raise IllegalAction(f"the {field.name} of {type(action).__name__} cannot be {quote(value)}")
    return type(action)(**given)


def _seating(
    players: Sequence[str] | Mapping[str, str], cash: Mapping[str, int]
) -> tuple[tuple[str, str], ...]:
    if isinstance(players, int):
        raise BadInput("give the players' names, not their number")
    pairs = (
        players.items() if isinstance(players, Mapping) else [(name, name) for name in values.items(players)]
    )
    seating = tuple((values.text(key), values.text(name)) for key, name in pairs)
    if str(len(seating)) not in cash:
        raise BadInput(
            f"this title is for {min(map(int, cash))} to {max(map(int, cash))} players, not {len(seating)}"
        )
    ids = [key for key, _ in seating]
    if len(set(ids) - {"", TREASURY, MARKET}) < len(ids):
        raise BadInput("each player needs a name or id of their own")
    return seating
