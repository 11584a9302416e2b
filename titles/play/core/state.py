"""Holds everything that changes in a game, and the two kinds of thing that act on it: steps and a rulebook.

Fields hold immutable values, but for the few that `copy` names, which is what makes a copy cheap.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple, TypeVar, dataclass_transform

from titles.formats import title_file
from titles.formats.game_facts import GameFacts
from titles.model.state import START_OF_TURN, GameState, Moment, TrainCard, shallow_copy
from titles.play.core.actions import Action, DividendKind, LegalAction, Pass, Priced
from titles.play.core.holders import Company, Player, Purse
from titles.rules import trains

T = TypeVar("T")


@dataclass(kw_only=True)
class State(GameState):
    """This is the state of a whole game, with the players' side of it and what is to happen next."""

    facts: GameFacts
    rules: "Rulebook"
    players: dict[str, Player]
    """They are in seating order, from the player with priority."""
    bank: Purse = field(default_factory=Purse)
    """Its cash is minus what it has paid out."""
    companies: dict[str, Company] = field(default_factory=dict)  # type: ignore[assignment]
    steps: list["Step"] = field(default_factory=list)
    """This is what is to happen, with the next thing last."""
    lost_trains: tuple[TrainCard, ...] = ()
    """These were closed companies' trains. Nobody can buy them, but the site asks as if somebody could."""
    set_number: int = 1
    """This counts the sets of rounds."""
    operating_round: int = 0
    """This counts the operating rounds of the set, and is 0 in its stock round."""
    last_set: int | None = None
    last_set_rounds: int = 0
    moves: int = 0
    """This counts arrivals on the market."""
    replaying: bool = False
    """This says whether the action in hand is from an export, of which the site checks less."""
    site_obstacles: tuple[str, ...] = ()
    """These are the reasons why 18xx.games would not play the game as it was played."""

    # The 1817 family
    rate: int = 0
    loans_aside: int = 0
    debtors_from: str | None = None
    """Debtors act clockwise from this player."""
    found_no_slot: frozenset[str] = frozenset()
    """These are the companies that have found no slot since a tile or token last went on the map."""
    slot_freed: bool = False
    """This says whether the bank has wound a company up in that time."""

    # 18ESP
    gifts: tuple[str, ...] = ()
    """These are the companies whose share and presidency come with the last two privates."""
    for_sale: dict[str, int] = field(default_factory=dict)
    """This says how many improvements each seller has left."""

    def copy(self) -> "State":
        copy = super().copy()
        copy.bank = Purse(self.bank.cash)
        copy.for_sale = dict(self.for_sale)
        copy.players = {key: shallow_copy(player) for key, player in self.players.items()}
        copy.steps = [shallow_copy(step) for step in self.steps]
        return copy

    def schedule(self, *steps: "Step") -> None:
        """These happen next, in this order."""
        self.steps += map(self.rules.variant_of, reversed(steps))

    @property
    def stage(self) -> title_file.Phase:
        return self.title.phases[self.phase]

    def definition(self, company: Company) -> title_file.Company:
        return self.title.companies[company.id]

    def all_seats(self, first: str | None = None) -> list[str]:
        """Return the seats clockwise from `first`. A bankrupt keeps a seat."""
        ids = list(self.players)
        start = ids.index(first or ids[0])
        return ids[start:] + ids[:start]

    def seats(self, first: str | None = None) -> list[str]:
        """Return the players still in the game, clockwise from `first`."""
        return [player for player in self.all_seats(first) if not self.players[player].bankrupt]

    def seats_after(self, player: str | None) -> list[str]:
        """Return the players clockwise from that player's left, ending with the player."""
        seats = self.seats(player)
        return seats[1:] + seats[:1] if seats[0] == player else seats

    def reseat(self, order: list[str]) -> None:
        self.players = {player: self.players[player] for player in order}

    def owner_of(self, private: str) -> Player | Company | None:
        for owners in (self.players, self.companies):
            for owner in owners.values():
                if private in owner.privates:
                    return owner
        return None

    def close_private(self, private: str) -> None:
        if owner := self.owner_of(private):
            owner.privates = tuple(each for each in owner.privates if each != private)

    def give_private(self, private: str, owner: Player | Company) -> None:
        self.close_private(private)
        owner.privates += (private,)

    def add_cash(self, id: str, amount: int | None) -> None:
        self.bank.pay(self.companies[id], amount or 0)

    def amount_of(self, power: str, company: Company) -> int:
        """Return the sum of the amounts of the company's privates that have this power."""
        privates = [self.title.privates[name] for name in company.privates]
        return sum([private.amount for private in privates if private.power == power])

    def enclosing(self, kind: type[T]) -> T:
        """Return the step of that kind that is nearest to the top of the stack."""
        return next(step for step in reversed(self.steps) if isinstance(step, kind))

    def cancel_steps_of(self, companies: Collection[str]) -> None:
        self.steps = [step for step in self.steps if getattr(step, "company", None) not in companies]

    def begin_round(self, operating_round: int) -> None:
        """Begin that operating round of the set, or its stock round if that is 0."""
        self.operating_round = operating_round
        self.round = f"OR {self.set_number}.{operating_round}" if operating_round else f"SR {self.set_number}"
        self.flags = self.rules.game_flags(self)
        self.begin_turn(None)

    def begin_turn(self, company: str | None) -> None:
        self.to_move = company
        self.had_turn = (*self.had_turn, company) if company else ()
        self.turn = START_OF_TURN

    def what_is_due(self) -> str:
        """Say who is to do what, as a clause."""
        actor = self.steps[-1].actor(self)
        name = self.players[actor.id].name if actor.kind == "player" else actor.id
        return f"{name} is to {self.steps[-1].doing}"

    def look_at_map_afresh(self) -> None:
        self.found_no_slot = frozenset()
        self.slot_freed = False

    def notice(self, moment: Moment) -> None:
        if moment.first_of_type:
            lost = trains.aged(self.title, self.lost_trains, moment.first_of_type)
            self.lost_trains = tuple(card for card in lost if not card.obsolete)
        self.rules.notice(self, moment)


class Actor(NamedTuple):
    kind: Literal["player", "company"]
    id: str
    player: str | None
    """This is who decides: the player, or the company's president."""


def player_actor(player: str) -> Actor:
    return Actor("player", player, player)


@dataclass_transform(field_specifiers=(field,))
@dataclass
class Step:
    """The step on top of the stack either waits for a decision, or finishes by itself.

    A step deals with an action in two methods named after it. `check_bid` returns why the bid is illegal, or
    None; `do_bid` carries it out. The legal actions are the step's `candidates` that pass their check, so
    listing and checking cannot disagree. A step with very many, such as lays, extends `choices` instead.
    """

    done: bool = field(default=False, kw_only=True)

    doing: ClassVar[str] = ""
    """This completes "It is X's turn to …"."""
    may_pass: ClassVar[bool] = True
    offers_asides: ClassVar[bool] = False
    """This says whether its actions are open while the steps above it wait, as a loan is all turn."""
    interrupts: ClassVar[bool] = False
    """This says whether it shuts out the actions of the steps beneath it."""
    lifts_tokens: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        dataclass(cls)

    def actor(self, state: State) -> Actor:
        raise NotImplementedError

    def candidates(self, state: State) -> Iterable[LegalAction]:
        """List every legal action but passing, perhaps among others, unless `choices` lists some itself."""
        return ()

    def has_choice(self, state: State) -> bool:
        return next(self.choices(state), None) is not None

    def is_asked_anyway(self, state: State) -> bool:
        """Say whether the site asks here even if there is nothing to decide."""
        return False

    def waits(self, state: State) -> bool:
        return self.has_choice(state) or self.is_asked_anyway(state)

    def formality(self, state: State) -> Action | None:
        """Return the action that the site expects here, if there is nothing to decide."""
        return Pass() if self.is_asked_anyway(state) and not self.has_choice(state) else None

    def preparations(self, state: State, action: Action) -> list[Action]:
        """Return what the site expects before the action, and `Game.apply` takes for granted."""
        return []

    def may_be_left_out(self, state: State) -> bool:
        """Say whether the site does not always ask here, so that an export may have no record of the step."""
        return False

    def finish(self, state: State) -> None:
        """Carry out what happens by itself as the step ends."""

    def check_pass(self, state: State, action: Pass) -> str | None:
        if not self.may_pass:
            return f"passing is not allowed when it is time to {self.doing}"
        return None

    def do_pass(self, state: State, action: Pass) -> None:
        self.done = True

    do_skip = do_pass

    def handles(self, action: Action) -> bool:
        return hasattr(self, action.done_by)

    def objection(self, state: State, action: Action) -> str | None:
        check: Callable[[State, Action], str | None] | None = getattr(self, action.checked_by, None)
        return check(state, action) if check else None

    def choices(self, state: State) -> Iterator[LegalAction]:
        for option in self.candidates(state):
            if not isinstance(option, Priced):
                if not self.objection(state, option):
                    yield option
            elif option.action.price <= option.most and not self.objection(state, option.action):
                yield option


class Split(NamedTuple):
    """This is how a company's revenue is divided."""

    paid: int
    kept: int
    per_share: int


@dataclass(frozen=True)
class Rulebook(ABC):
    """A rulebook gives the shared rules those of one family of titles."""

    stride: ClassVar[int] = 1
    """One move to the left or right is this many spaces of the market."""
    dividends: ClassVar[tuple[DividendKind, ...]] = ("payout", "half", "withhold")

    @abstractmethod
    def set_up(self, state: State, seed: int) -> None:
        """Lay the game out, and schedule its first round."""

    @abstractmethod
    def notice(self, state: State, moment: Moment) -> None:
        """Carry out what a moment means for the players and for the end of the game."""

    @abstractmethod
    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        """Return by how many spaces of the market a dividend moves the price."""

    def split(self, revenue: int, size: int, how: str) -> Split:
        """Divide revenue. The half that a company keeps is rounded down, so that shares are paid evenly."""
        half = revenue // 2 if size == 2 else revenue // 2 // size * size
        kept = {"payout": 0, "half": half, "withhold": revenue}[how]
        return Split(revenue - kept, kept, (revenue - kept) // size)

    def game_flags(self, state: State) -> frozenset[str]:
        """Return those of the title's flags that are true of the game as a whole."""
        return frozenset()

    def variant_of(self, step: Step) -> Step:
        """Return the step as these rules play it."""
        return step

    def automatic(self, state: State) -> Action | None:
        """Return the next action, if it is one that exports record but that is no decision."""
        return state.steps[-1].formality(state)
