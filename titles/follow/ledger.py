"""All that is known of a followed game, and the changes that actions and silent events make to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from hexgrid.support.errors import BadInput
from hexgrid.support.limits import Limit
from routes.model.problem import TRAINS
from titles.exports.entries import Entry
from titles.exports.ids import split_id
from titles.exports.random import SiteRandom
from titles.follow.bank import Bank, Card
from titles.follow.layout import HOME, City, Layout, Piece
from titles.formats import values
from titles.model.bearings import home_city
from titles.model.position import START_OF_TURN, OwnedTrain, Position, Turn
from titles.model.title import Marker, Title

SKIPPED = Limit("trains that leave the bank unseen at once", 100)


class Happening(NamedTuple):
    """A moment at which a title's events may take effect."""

    on: str
    company: str | None = None
    private: str | None = None
    train: str | None = None
    hex: str | None = None
    action: Entry | None = None
    number: int = 0


@dataclass
class Firm:
    """A company that has been started, and has not closed."""

    trains: list[Card] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    has_home: bool = False
    turns: int = 0
    shares: set[str] = field(default_factory=set)
    """The certificates that have left its first offering, and have been named."""
    percent_sold: int = 0
    """With its par."""
    in_market: bool = False
    """Whether any of its shares may be."""


class Ledger:
    def __init__(
        self,
        title: Title,
        options: frozenset[str],
        players: int,
        seed: int,
        tell: Callable[[Happening], None],
    ) -> None:
        self.title, self.options, self.players, self.seed, self.tell = title, options, players, seed, tell
        self.random = SiteRandom(seed)
        self.layout, self.bank = Layout(title), Bank(title, players)
        self.phase = next(iter(title.phases))
        self.firms: dict[str, Firm] = {}
        self.out: set[str] = set()
        """Companies that were left out or have closed, and so have no slot kept for them."""
        self.left_out: set[str] = set()
        self.owners: dict[str, str | None] = dict.fromkeys(title.privates)
        """By open private, the company that owns it; None for a player."""
        self.last_owners: dict[str, str] = {}
        """A private's last action can come after it has closed."""
        self.marked: dict[str, str] = {}
        """By marker, its hex."""
        self.perks: dict[str, str] = {}
        """By marker, the company that it pays."""
        self.types_seen: set[str] = set()
        for id, charter in title.companies.items():
            if home := home_city(self.layout.tiles, charter):
                self.layout.reserve(self.layout.cities[home.hex][home.city or 0], id)

    # Companies

    def firm(self, company: str) -> Firm:
        """A company that is not yet in play starts by being asked for."""
        if company not in self.firms:
            if self.title.company(company) != company or company in self.left_out:
                raise BadInput(f"{company} is not in this game, by its seed and options")
            self.firms[company] = Firm()
            self.out.discard(company)
        return self.firms[company]

    def kind(self, company: str) -> str:
        return self.title.charter(company).kind

    def home(self, company: str) -> City | None:
        """None if the company must choose it."""
        charter, tiles = self.title.charter(company), self.layout.tiles
        if charter.home is None or not self.layout.cities.get(charter.home):
            return None
        cities = self.layout.cities[charter.home]
        if kept := [city for city in cities if company in city.reserved.values()]:
            return kept[0]
        if named := home_city(tiles, charter):
            return cities[named.city or 0]
        free = (city for city in cities if city.free_slot(company) is not None)
        return None if tiles.tiles[charter.home].paths else next(free, cities[0])

    def place_home(self, company: str) -> None:
        firm, second = self.firm(company), self.title.charter(company).second_home
        if not firm.has_home and (city := self.home(company)):
            firm.has_home = True
            self.layout.place(city, Piece(company, HOME), adding=True)
            if second:
                self.layout.place(self.layout.city(second, 0), Piece(company), adding=True)

    def leave_out(self, company: str) -> None:
        """It leaves its home token on the map for good."""
        self.place_home(company)
        del self.firms[company]
        self.left_out.add(company)
        self.out.add(company)

    def close(self, company: str) -> None:
        firm = self.firms.pop(company, Firm())
        self.out.add(company)
        self.layout.clear(lambda _, piece: piece.company == company)
        self.layout.release(company)
        self.owners = {private: owner for private, owner in self.owners.items() if owner != company}
        for marker in [marker for marker, owner in self.perks.items() if owner == company]:
            self.remove_marker(marker)
        self.bank.pool |= {card.id: card for card in firm.trains}

    def hand_over(self, company: str, heir: str, *, resting: bool = False) -> None:
        """Its trains, privates and perks."""
        cards, self.firm(company).trains = self.firm(company).trains, []
        for card in cards:
            card.resting |= resting
        self.firm(heir).trains += cards
        self.owners = {private: heir if owner == company else owner for private, owner in self.owners.items()}
        self.perks = {marker: heir if owner == company else owner for marker, owner in self.perks.items()}

    def take_over(self, company: str, heir: str, *, doubles: bool = False) -> None:
        """The heir gets all that the company has, and it closes.

        Only with `doubles` do two tokens share a city.
        """
        self.hand_over(company, heir)
        for city, slot in self.layout.tokens_of(company):
            if doubles or city.slot_of(heir) is None:
                self.layout.put(city, slot, Piece(heir))
        self.firm(heir).has_home = True
        self.close(company)

    # Privates and markers

    def marker_of(self, private: str) -> str | None:
        marker = self.title.privates[private].marker or private
        return marker if marker in self.title.markers else None

    def gain_private(self, company: str, private: str) -> None:
        self.owners[private] = self.last_owners[private] = company
        if marker := self.marker_of(private):
            self.perks[marker] = company
        if train := self.title.privates[private].train:
            self.gain_train(company, train, silently=True)
        self.tell(Happening("private bought", company, private))

    def remove_marker(self, marker: str) -> None:
        self.marked.pop(marker, None)
        self.perks.pop(marker, None)

    # Trains

    def holder(self, train: str) -> str | None:
        return next(
            (id for id, firm in self.firms.items() if any(card.id == train for card in firm.trains)), None
        )

    def take_train(self, train: str) -> Card:
        """From wherever it is. One that has rusted comes back as new."""
        if (holder := self.holder(train)) is not None:
            cards = self.firms[holder].trains
            return cards.pop([card.id for card in cards].index(train))
        name = values.choose("train", split_id(train, "train")[0], self.title.trains)
        self.bank.gone.add(train)
        return self.bank.pool.pop(train, None) or Card(train, name)

    def gain_train(
        self, company: str | None, train: str, side: str | None = None, *, silently: bool = False
    ) -> None:
        """With no company, it leaves the game.

        Unless it comes `silently`, it starts a phase and rusts as if bought.
        """
        from_a_company = self.holder(train) is not None
        card = self.take_train(train)
        if side and not from_a_company:
            card.name = values.choose(f"side of a {card.type}-train", side, self.bank.sides_of(train))
        if company:
            self.firm(company).trains.append(card)
            TRAINS.check(len(self.firms[company].trains))
        if not silently and not from_a_company:
            self._introduce(card, company)

    def catch_up_with(self, train: str, taker: Callable[[str], None]) -> None:
        """Every train that the bank sells before this one is gone. `taker` says where."""
        count = 0
        while (
            train not in self.bank.gone
            and (first := self.bank.next_train())
            and self.bank.comes_before(first, train)
        ):
            SKIPPED.check(count := count + 1)
            taker(first)

    def _introduce(self, card: Card, buyer: str | None) -> None:
        is_first = card.type not in self.types_seen
        self.types_seen.add(card.type)
        if is_first:
            for name, phase in self.title.phases.items():
                if phase.on == card.type:
                    self.start_phase(name)
            trains = self.title.trains
            self.rust([name for name, kind in trains.items() if kind.rusts_on == card.type])
            for owned in (owned for firm in self.firms.values() for owned in firm.trains):
                owned.obsolete |= trains[trains[owned.name].version_of or owned.name].obsolete_on == card.type
        self.tell(Happening("train", buyer, train=card.id, number=1 if is_first else 0))

    def start_phase(self, phase: str) -> None:
        self.phase = max(self.phase, phase, key=list(self.title.phases).index)

    def phases_begun(self) -> list[str]:
        phases = list(self.title.phases)
        return phases[: phases.index(self.phase) + 1]

    def rust(self, names: list[str]) -> None:
        for firm in self.firms.values():
            firm.trains = [card for card in firm.trains if card.name not in names]
        self.bank.pool = {id: card for id, card in self.bank.pool.items() if card.name not in names}

    def position(self, company: str, turn: Turn = START_OF_TURN) -> Position:
        if company not in self.firms:
            raise BadInput(f"{company} is not in play")
        firm, title, board = self.firms[company], self.title, self.layout.board()
        cards = [card for card in firm.trains if not card.resting]
        charter = title.charter(company)
        tokens = charter.tokens or len(charter.token_costs)
        return Position(
            title,
            self.phase,
            company,
            tuple([OwnedTrain(title.train(card.name)) for card in cards]),
            board,
            tuple([Marker(hex, marker, self.perks.get(marker)) for marker, hex in self.marked.items()]),
            frozenset([private for private, owner in self.owners.items() if owner == company]),
            self.options,
            frozenset(firm.flags),
            removed=frozenset(self.out | {id for id, each in self.firms.items() if each.has_home}),
            spare_tokens=max(tokens - len(board.homes(company)), 0) if tokens else None,
            on_sale=self.bank.on_sale(self.phases_begun()),
            train_ids=tuple([card.id for card in cards]),
            unbought=frozenset([private for private, owner in self.owners.items() if owner is None]),
            turn=turn,
        )
