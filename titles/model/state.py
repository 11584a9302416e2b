"""This is the state of a game at one moment, which every way in makes and the rules change.

Every field but `companies` holds an immutable value, so a copy is cheap. What a source cannot know is None.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self, TypeVar

from hexgrid.board import Board, Token
from routes.model.train import Train
from titles.model.doubts import Doubt
from titles.model.draws import SiteRandom
from titles.model.title import Marker, Title

T = TypeVar("T")
S = TypeVar("S", "CompanyState", "GameState")


class TrainCard(NamedTuple):
    """This is one train in a game."""

    id: str
    """This is the site's id, such as "4-2", or is empty if that is not known."""
    type: str
    """The bank sold it as this."""
    name: str
    """It runs as this: its type, another version of that, or a combined train."""
    obsolete: bool = False
    first_run: bool = False
    resting: bool = False
    """It is true if the train may not run again in this round."""
    base: str | None = None
    """A combined train ran as this before."""
    custom: Train | None = None
    """This is the train itself, if a program made it and the title does not know it."""
    warranties: int = 0
    """It outlasts its rusting, as obsolete, until this many more turns have passed."""


class EarlierLay(NamedTuple):
    """This is a lay made earlier in the same turn."""

    hex: str
    upgrade: bool
    extra: bool = False
    """It is true if the lay was besides the turn's ordinary ones."""
    narrow: bool = False
    """It is true if the lay added only narrow track, in a title where that makes another cheaper."""


class Turn(NamedTuple):
    """This is what the company to move has done so far."""

    laid: tuple[EarlierLay, ...] = ()
    token_placed: bool = False
    first: bool = False
    """It is true if this is the company's first turn."""
    has_run: bool = False
    over: tuple[str, ...] = ()
    """The turn has gone past these kinds of move, or has had the one that it may."""
    powers: tuple[str, ...] = ()
    """These privates have been used."""
    bought: tuple[str, ...] = ()
    """Trains of these types have been bought from the bank."""
    further_lay: bool = False
    """It is true while the company has one more lay to make after its run."""
    is_trainless: bool = False
    """It is true if the company's train is one that advice supposes it to buy, after it has built."""


START_OF_TURN = Turn()


class Books(NamedTuple):
    """This is what is known of a company's money."""

    cash: int | None = None
    price: int | None = None
    president: str | None = None
    loans: int | None = None
    shares: int | None = None


NO_BOOKS = Books()


class Moment(NamedTuple):
    """This is something that has just happened, on which a title's events may take effect."""

    on: str
    company: str | None = None
    private: str | None = None
    train: str | None = None
    hex: str | None = None
    words: tuple[object, ...] = ()
    """These are the choice and the description that came with the action."""
    number: int = 0
    """This counts from 1: the round, the private's use, or a train if it is the first of its type."""

    @property
    def first_of_type(self) -> str | None:
        """This is the type of the train that has left the bank, if it is the first to."""
        return self.train.rpartition("-")[0] if self.on == "train" and self.train and self.number else None


@dataclass(kw_only=True)
class CompanyState:
    """This is a company in play."""

    id: str
    trains: tuple[TrainCard, ...] = ()
    privates: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset()
    flags_known: bool = True
    goals_met: frozenset[str] = frozenset()
    spare_tokens: int | None = None
    token_cost: int | None = None
    """Its next token has this usual price, where the books know more than the board shows."""
    has_home: bool = True
    operated: bool = True
    books: Books = NO_BOOKS
    par: int = 0
    """This is 0 where it is not known, or decides nothing."""
    spaces_to_close: int | None = None
    """Its price is this many spaces right of receivership, in a title that has a receiver."""
    loan_limit: int | None = None
    """It may hold this many loans, where the title's data cannot say."""
    extra_trains: int = 0
    """It has gained room for this many trains beyond the limit."""
    at_hand: tuple[str, ...] | None = None
    """Its president holds these privates."""


@dataclass(kw_only=True)
class GameState:
    """This is the board, the bank, each company and the turn."""

    title: Title
    board: Board
    phase: str
    options: frozenset[str] = frozenset()
    markers: tuple[Marker, ...] = ()
    """A marker that has an owner but is yet to be placed has no hex."""
    flags: frozenset[str] = frozenset()
    mines: frozenset[str] = frozenset()
    checked: frozenset[str] = frozenset()
    """Track really stops on these hexes, so they need no warning."""

    depot: tuple[TrainCard, ...] | None = None
    """These are the bank's new trains, in order of sale. Of an unlimited type it holds the next."""
    discards: tuple[TrainCard, ...] = ()
    on_sale: tuple[str, ...] = ()
    """A typed position may name the trains on sale, where it does not give the depot."""
    sold_out: frozenset[str] = frozenset()
    """These improvements are no longer for sale."""
    cubes: tuple[str, ...] = ()
    """A hex stands here once for each builder cube on it."""
    unbought: frozenset[str] | None = None
    """These are the privates that players hold."""
    uses: tuple[str, ...] = ()
    """A private stands here once for each use of its power."""
    royalties_paid: frozenset[str] = frozenset()
    """A private's royalty has been paid for each of these types of train."""
    private_tokens: tuple[tuple[str, Token], ...] = ()
    """Each of these privates placed that token."""

    companies: dict[str, CompanyState] = field(default_factory=dict)
    removed: frozenset[str] = frozenset()
    """No home slot is kept for these companies."""
    left_out: frozenset[str] = frozenset()
    player_count: int | None = None
    player_names: tuple[tuple[str, str], ...] = ()
    """This pairs each player's id with a name."""
    seed: int | None = None
    random: SiteRandom | None = field(default=None, compare=False)
    """This makes the site's draws while a game is set up."""

    round: str = ""
    order: tuple[str, ...] = ()
    """The companies operate in this order, as far as it is known."""
    had_turn: tuple[str, ...] = ()
    """The turns of these companies in this operating round have begun."""
    to_move: str | None = None
    """This company is in its operating turn, or its turn comes next."""
    may_move: tuple[str, ...] = ()
    """If `to_move` is not known, it is one of these."""
    to_run: str | None = None
    """This is `to_move` if that has yet to run, and otherwise the company after it, if that is known."""
    waiting_in: str = ""
    """If the turn of `to_move` has yet to begin, the game is still in this round."""
    undecided: tuple[str, ...] = ()
    """These companies have lost their trains, and have yet to say whether they give up."""
    lapses: tuple[str, ...] = ()
    """Each of these sentences says at which action some of the books ceased to be known."""
    turn: Turn = START_OF_TURN
    doubts: tuple[Doubt["GameState"], ...] = ()

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.companies = {id: shallow_copy(company) for id, company in self.companies.items()}
        return copy

    def plain_copy(self) -> "GameState":
        """Return a copy without what a followed or a whole game keeps besides."""
        copy = _narrowed(self, GameState)
        copy.companies = {id: _narrowed(company, CompanyState) for id, company in self.companies.items()}
        return copy

    def has_reached(self, phase: str) -> bool:
        return self.title.phase_numbers[self.phase] >= self.title.phase_numbers[phase]

    def kind(self, company: str) -> str:
        return self.title.company_facts(company).kind

    def highest_first(self) -> list[str]:
        """Return the companies by falling share price. The operating order stands in for unknown prices."""
        ids = [
            id for id in dict.fromkeys([*self.had_turn, *self.order, *self.companies]) if id in self.companies
        ]
        return sorted(ids, key=lambda id: -(self.companies[id].books.price or 0))

    def lease(self, company: str) -> TrainCard | None:
        """Return the bank's train that the company runs for want of its own, if it may lease one."""
        owner = self.companies[company]
        if owner.trains or not any(self.title.flags[flag].leases for flag in owner.flags):
            return None
        cards = (*(self.depot or ())[:1], *self.discards)
        return min(cards, key=lambda card: self.title.trains[card.type].price or 0, default=None)

    def tokens_of(self, company: str | None) -> list[Token]:
        return [token for token in self.board.tokens if token.company == company]

    def has_token_on(self, company: str, hex: str) -> bool:
        return any(token.hex == hex for token in self.tokens_of(company))

    def private_owner(self, private: str) -> str | None:
        """Return the company that owns the private, if one does. Of several, that to move comes first."""
        owners = [id for id, company in self.companies.items() if private in company.privates]
        return self.to_move if self.to_move in owners else next(iter(owners), None)

    def close_private(self, private: str) -> None:
        while owner := self.private_owner(private):
            company = self.companies[owner]
            company.privates = tuple(each for each in company.privates if each != private)
        if self.unbought:
            self.unbought -= {private}

    def add_cash(self, id: str, amount: int | None) -> None:
        """Add money from the bank to the company's treasury, which an amount of None leaves unknown."""
        company = self.companies[id]
        if company.books.cash is not None:
            cash = None if amount is None else company.books.cash + amount
            company.books = company.books._replace(cash=cash)

    def notice(self, moment: Moment) -> None:
        """Hear of a moment, once its events are over. A followed or a whole game adds what it alone keeps."""


@lru_cache(maxsize=1024)
def shared_set(names: tuple[str, ...]) -> frozenset[str]:
    """Return one set for all that ask for these names, since even an empty one takes 200 bytes."""
    return frozenset(names)


def shallow_copy(original: T) -> T:
    """Do as `copy.copy` does, in a quarter of the time, since a game copies its state for every action."""
    copy = object.__new__(type(original))
    copy.__dict__.update(original.__dict__)
    return copy


def _narrowed(original: S, kind: type[S]) -> S:
    if type(original) is kind:
        return shallow_copy(original)
    return kind(**{name: getattr(original, name) for name in kind.__dataclass_fields__})
