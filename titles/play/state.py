"""Everything that changes in a game.

Fields hold immutable values, but for the few that `copy` names, which is what makes a copy cheap.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from hexgrid.board import Board, Token
from titles.game_facts import GameFacts
from titles.route_rules import Marker
from titles.title import Company, Phase, Title

if TYPE_CHECKING:
    from titles.play.rulebook import Rulebook
    from titles.play.steps import Step

T = TypeVar("T")

# Who else can hold a certificate. No player's id has brackets.
TREASURY, MARKET = "(treasury)", "(market)"


def shallow_copy(original: T) -> T:
    copy = object.__new__(type(original))
    vars(copy).update(vars(original))
    return copy


class TrainCard(NamedTuple):
    id: str
    type: str
    """What the bank sold it as, which decides when it rusts."""
    name: str
    """What it runs as: the type, a version of it, or a combined train."""
    obsolete: bool = False
    first_run: bool = False
    resting: bool = False
    """Whether it may not run again in this round."""


@dataclass
class Purse:
    cash: int = 0

    def pay(self, payee: "Purse", amount: int) -> None:
        self.cash -= amount
        payee.cash += amount


@dataclass(kw_only=True)
class Player(Purse):
    id: str
    name: str
    privates: tuple[str, ...] = ()
    bankrupt: bool = False
    debt: int = 0


@dataclass(kw_only=True)
class Corporation(Purse):
    """A company in play."""

    id: str
    size: int
    """Its number of shares."""
    shares: dict[int, str] = field(default_factory=dict)
    """Each certificate's holder, longest held first. Number 0 is the president's."""
    shorts: dict[int, str] = field(default_factory=dict)
    space: int | None = None
    """On the market. None before it has a price."""
    arrival: int = 0
    trains: tuple[TrainCard, ...] = ()
    privates: tuple[str, ...] = ()
    spare_tokens: int = 0
    operated: bool = False

    # The 1817 family
    loans: int = 0
    tokens_owed: int = 0

    # 18ESP
    par: int = 0
    floated: bool = True
    goals_left: tuple[str, ...] = ()
    tender: bool = False

    @property
    def president(self) -> str | None:
        holder = self.shares.get(0)
        return None if holder in (TREASURY, MARKET) else holder


@dataclass
class State:
    title: Title
    facts: GameFacts
    rules: "Rulebook"
    options: frozenset[str]
    players: dict[str, Player]
    """In seating order, from the player with priority."""
    board: Board
    phase: str
    bank: Purse = field(default_factory=Purse)
    """Its cash is minus what it has paid out."""
    companies: dict[str, Corporation] = field(default_factory=dict)
    steps: list["Step"] = field(default_factory=list)
    """What is to happen, the next thing last."""
    markers: tuple[Marker, ...] = ()
    sold: dict[str, int] = field(default_factory=dict)
    """How many trains of each type have left the bank."""
    discards: tuple[TrainCard, ...] = ()
    round: str = ""
    turn: int = 1
    """Counts the sets of rounds."""
    operating_round: int = 0
    """Within the set; 0 in its stock round."""
    last_turn: int | None = None
    last_turn_rounds: int = 0
    moves: int = 0
    """Counts arrivals on the market."""
    replaying: bool = False
    """Whether the action in hand is from an export, of which the site checks less."""

    # The 1817 family
    rate: int = 0
    loans_aside: int = 0
    used: dict[str, int] = field(default_factory=dict)
    """How often each private's power has been used."""
    mines: frozenset[str] = frozenset()

    # 18ESP
    removed: frozenset[str] = frozenset()
    gifts: tuple[str, ...] = ()
    """The companies whose share and presidency come with the last two privates."""
    private_tenders: int = 0
    bank_tenders: int = 0

    def copy(self) -> "State":
        copy = shallow_copy(self)
        copy.bank, copy.sold, copy.used = Purse(self.bank.cash), dict(self.sold), dict(self.used)
        copy.players = {key: shallow_copy(player) for key, player in self.players.items()}
        copy.companies = {key: shallow_copy(company) for key, company in self.companies.items()}
        for company in copy.companies.values():
            company.shares, company.shorts = dict(company.shares), dict(company.shorts)
        copy.steps = [shallow_copy(step) for step in self.steps]
        return copy

    def schedule(self, *steps: "Step") -> None:
        """These happen next, in this order."""
        self.steps += reversed(steps)

    @property
    def stage(self) -> Phase:
        return self.title.phases[self.phase]

    def has_reached(self, phase: str) -> bool:
        phases = list(self.title.phases)
        return phases.index(self.phase) >= phases.index(phase)

    def charter(self, company: Corporation) -> Company:
        return self.title.companies[company.id]

    def seats(self, first: str | None = None) -> list[str]:
        """The players still in the game, clockwise from `first`."""
        ids = list(self.players)
        start = ids.index(first) if first else 0
        return [player for player in ids[start:] + ids[:start] if not self.players[player].bankrupt]

    def seats_after(self, player: str | None) -> list[str]:
        """Clockwise from that player's left, ending with the player."""
        seats = self.seats(player)
        return seats[1:] + seats[:1] if seats[0] == player else seats

    def reseat(self, order: list[str]) -> None:
        self.players = {player: self.players[player] for player in order} | self.players

    def owner_of(self, private: str) -> Player | Corporation | None:
        owners: list[Player | Corporation] = [*self.players.values(), *self.companies.values()]
        return next((owner for owner in owners if private in owner.privates), None)

    def close_private(self, private: str) -> None:
        if owner := self.owner_of(private):
            owner.privates = tuple(each for each in owner.privates if each != private)

    def give_private(self, private: str, owner: Player | Corporation) -> None:
        self.close_private(private)
        owner.privates += (private,)

    def tokens_of(self, company: str) -> list[Token]:
        return [token for token in self.board.tokens if token.company == company]
