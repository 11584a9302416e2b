"""These are the money rules and the steps of a turn in 1846 and 18 Los Angeles."""

from collections import Counter
from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.formats.track_rules import TrackSection
from titles.model.position import Position
from titles.model.state import Moment
from titles.rules import companies, moves, tokens, trains, treasury
from titles.rules.events import by_players
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY
from titles.rules.track import TrackRules

SUBSIDISED = "IC"
"""The bank pays this company its par price once more."""
POOL_LIMIT = 50


class Ledger1846(Ledger):
    """A bankrupt's last cash goes to the company and decides when it buys a train, so players' is counted."""

    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.purses = Counter(dict.fromkeys(seats, state.rules.treasury.players_cash))
        self.knows_purses = len(seats) > 2  # of two, the first bankruptcy ends the game
        self.has_issued = False
        """The company to move has issued or redeemed shares in this step of its turn."""

    def is_minor(self, id: str) -> bool:
        return self.state.kind(id) == "independent"

    def is_in_receivership(self, id: str) -> bool:
        return self.knows_holders and self.account(id).holders[PRESIDENTS] == MARKET

    def pay_player(self, player: str | None, amount: int | None) -> None:
        if player:
            self.purses[player] += amount or 0
            self.knows_purses &= amount is not None and self.purses[player] >= 0

    def after(self, moment: Moment) -> None:
        if moment.on == "start of turn":
            self.has_issued = False
        super().after(moment)

    # Privates and minors

    def draft(self, private: str, player: str, price: int) -> None:
        self.bids[private] = (price, player)
        self.pay_player(player, -price)
        if private in self.state.companies:
            self.account(private).give([PRESIDENTS], player)
            self.account(private).floated = True

    def sell_private(self, private: str, buyer: str, price: int | None) -> None:
        """Pay its owner. A minor brings its cash, and its token if the buyer has none on that hex."""
        state = self.state
        self.pay_player(self.owner(private), price)
        if private in state.companies:
            self.pay(buyer, self.cash(private))
            gained = [token for token in state.tokens_of(private) if not state.has_token_on(buyer, token.hex)]
            self.account(buyer).extra_tokens += len(gained)

    def pay_privates(self) -> None:
        super().pay_privates()
        for private in self.state.unbought or ():
            self.pay_player(self.owner(private), self.income(private))

    # Tokens and trains

    def spare_tokens(self, id: str) -> int:
        """A private's token that has left the map is gone for good."""
        state = self.state
        placed = [token for _, token in state.private_tokens if token.company == id]
        gone = sum(not state.has_token_on(id, token.hex) for token in placed)
        return max(super().spare_tokens(id) - gone, 0)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        cash = self.cash(id)
        if cash is None or price is None:
            self.knows_purses = False
        elif price > cash:
            self.pay_player(self.account(id).president, cash - price)
        super().buy_train(id, train, price)

    def cheapest_train(self) -> tuple[int, str, str] | None:
        """Return the price, id and version of the bank's cheapest train."""
        title = self.state.title
        offers = [
            (title.trains[name].price or 0, card.id, name)
            for card in trains.on_sale(self.state)
            for name in title.train_versions[card.type]
        ]
        return min(offers, default=None)

    def buy_in_receivership(self, id: str) -> None:
        """A company with no president and no train buys the cheapest as soon as it can pay."""
        if not self.is_in_receivership(id) or self.state.companies[id].trains:
            return
        cash = self.cash(id)
        offer = self.cheapest_train()
        if cash is None:
            self.lose_all(f"{id} may have bought a train")
        elif offer and cash >= offer[0]:
            price, train, name = offer
            self.charge(id, price)
            moves.export_train(self.state, train, id, name)

    # Shares

    def par(self, id: str, entry: Entry) -> None:
        super().par(id, entry)
        self._trade(entry.entity, id, -self.account(id).percents[PRESIDENTS])
        if id == SUBSIDISED:
            self.pay(id, self.account(id).par)
        state = self.state
        majors = [each for each in state.companies if state.kind(each) == "major"]
        if sum(map(self.is_parred, majors)) == by_players(state.rules.most_companies, state):
            for other in majors:
                if not self.is_parred(other):
                    companies.leave_out(state, other)

    def _trade(self, player: str, id: str, percent_sold: int) -> None:
        price = self.price(id)
        self.pay_player(player, price and price * percent_sold // self.account(id).share)

    def buy(self, id: str, entry: Entry) -> None:
        account = self.account(id)
        held = account.held(entry.entity)
        was_in_receivership = self.is_in_receivership(id)
        super().buy(id, entry)
        if entry.actor == "company":
            self.has_issued = True
            return
        if was_in_receivership and account.president:  # half of it was bought, and a share given for the rest
            account.hand_over(entry.entity, MARKET, account.share)
        elif was_in_receivership and (heir := self.heir(id, MARKET)):
            account.hand_over(heir, MARKET, account.percents[PRESIDENTS])
            account.give([PRESIDENTS], heir)
        self._trade(entry.entity, id, held - account.held(entry.entity))

    def to_pool(self, id: str, seller: str, numbers: list[int], percent: int) -> None:
        self._trade(seller, id, percent)
        super().to_pool(id, seller, numbers, percent)

    def issuable(self, id: str) -> int:
        """Return how many shares the company may issue: the pool may hold as many as the players."""
        account = self.account(id)
        own = account.held(TREASURY)
        pooled = account.held(MARKET)
        return max(min(own, 100 - own - 2 * pooled), 0) // account.share

    def price_to_left(self, id: str, spaces: int) -> int:
        row, column = self.account(id).space or (0, 0)
        return self.grid.prices.get((row, column - spaces), 0)

    def issue(self, id: str, numbers: list[int], percent: int, entry: Entry) -> None:
        if self.state.paid_out is None:
            super().issue(id, numbers, percent, entry)
        else:
            self.issue_for_train(id, numbers)
        self.has_issued = True

    def issue_for_train(self, id: str, numbers: list[int]) -> None:
        """The price falls for each share, and they are sold one space below that."""
        self.account(id).give(numbers, MARKET)
        self.move(id, "left", len(numbers))
        self.pay(id, len(numbers) * self.price_to_left(id, 1) if self.knows_prices else None)

    # Dividends

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        account = self.account(id)
        paid = super().pay_out(id, revenue, how)
        self.has_issued = False
        for seat in self.seats:
            self.pay_player(seat, treasury.part_of(paid, account.held(seat)))
        if id in self.state.companies and self.is_in_receivership(id):
            if not revenue and not self.state.companies[id].trains:
                self.move(id, "left")
            if id in self.state.companies:
                self.buy_in_receivership(id)
        return paid

    # Bankruptcy

    def go_bankrupt(self, id: str) -> bool:
        """Make the silent sales of the company's president, and return whether the books could tell them."""
        state = self.state
        player = self.account(id).president
        if not (player and self.knows_prices):
            return False
        counts = [count for count in range(self.issuable(id) + 1) if self.price_to_left(id, count + 1)]
        if counts and not self.has_issued:
            self.issue_for_train(id, self.account(id).holders.of(TREASURY)[: counts[-1]])
        for each in self.operating_order():
            if not self.is_minor(each):
                self._sell_out(each, player, each == id)
            elif self.account(each).president == player:
                companies.close(state, each, discarding=False)
        for private in state.unbought or ():
            if self.owner(private) == player:
                state.close_private(private)
        if id in state.companies:
            self.pay(id, self.purses.pop(player, 0) if self.knows_purses else None)
            self.buy_in_receivership(id)
        return True

    def _sell_out(self, id: str, player: str, is_operating: bool) -> None:
        """Sell what the player could in the usual way, and then the rest, which moves no price."""
        account = self.account(id)
        held = account.held(player)
        usual = 0
        if account.president == player:
            kept = account.percents[PRESIDENTS]
            if heir := self.heir(id, player):
                kept = account.held(heir) if is_operating else 0
            if not is_operating or self.price_to_left(id, 1):
                usual = max(min(held - kept, POOL_LIMIT - account.held(MARKET)), 0)
        self._trade(player, id, usual)
        if usual:
            self.move(id, "left")
        if id in self.state.companies and held:
            self._trade(player, id, held - usual)
            super().to_pool(id, player, account.holders.of(player), held)


class Steps1846(Steps):
    """Tiles and the token share one step, and shares that could still be issued count as cash in it."""

    ledger: Ledger1846
    order = ("track", "run", "dividend", "trains", "privates")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"place_token": "track"}

    def begin(self) -> None:
        super().begin()
        self.actors: tuple[str, ...] = ()
        """These have made the turn's entries."""

    def note(self, entry: Entry) -> None:
        id = self.state.to_move or ""
        changes_cash = entry.type in ("buy_company", "buy_shares", "sell_shares")
        if changes_cash and not self.passes and id in self.state.companies:
            while self.reached < len(self.order) and self.waits(id, self.order[self.reached]) is False:
                self.reached += 1  # a step that was skipped stays so, whatever cash comes
        super().note(entry)
        self.actors += (entry.entity,)

    def waits(self, id: str, step: str) -> bool | None:
        if self.ledger.is_in_receivership(id):
            return step == "run" and self.run(id)
        if self.ledger.is_minor(id) and step not in ("track", "run"):
            return False
        return super().waits(id, step)

    def has_power(self, name: str) -> bool:
        """A marker moves once a turn, two lays must come together, and a token must be able to go down."""
        state = self.state
        private = state.title.privates[name]
        owner = state.private_owner(name) or ""
        if not super().has_power(name) or state.has_token_on(owner, private.reserves or ""):
            return False
        if state.title.marker_of(name):
            return name not in self.actors
        if private.adds_slot:
            return self.ledger.spare_tokens(owner) > 0
        return name not in state.uses or self.actors[-1:] == (name,)

    def is_silent(self, id: str) -> bool:
        if not self.ledger.is_in_receivership(id) and self._has_a_choice(id):
            return False
        return not (self.state.companies[id].trains and self.has_route(id))

    def _has_a_choice(self, id: str) -> bool:
        """Say whether a step of the company's coming turn would wait, even with no run."""
        ledger = self.ledger
        if self._can_raise(id, self._least_lay_cost(id)) is not False or self.has_power_in(id, "track"):
            return True
        if ledger.is_minor(id) or not ledger.price_to_left(id, 1):  # it closes for earning nothing
            return False
        return (
            not self.state.companies[id].trains or ledger.cash(id) != 0 or self.has_power_in(id, "privates")
        )

    def _can_raise(self, id: str, price: int) -> bool | None:
        """Say whether the company could pay that for a tile or a token."""
        ledger = self.ledger
        if not ledger.is_minor(id):
            if not (ledger.has_issued and id == self.state.to_move):
                price -= ledger.issuable(id) * ledger.price_to_left(id, 1)
            price -= self._minors_cash(id, range(4))
        return self.affords(id, max(price, 0))

    def _minors_cash(self, id: str, train_counts: range) -> int:
        """Return what the company would gain by buying each minor for 1, if it has so many trains."""
        ledger = self.ledger
        if not ledger.cash(id) or len(self.state.companies[id].trains) not in train_counts:
            return 0
        minors = filter(ledger.is_minor, self.state.companies)
        return sum([max((ledger.cash(minor) or 0) - 1, 0) for minor in minors])

    def _least_lay_cost(self, id: str) -> int:
        state = self.state
        track = state.title.track or TrackSection()
        free = [hex for hex, owners in track.free_lays.items() if id in owners]
        return 0 if any(state.board.tiles[hex].tile.color == "white" for hex in free) else track.least_cost

    def track(self, id: str) -> bool | None:
        has_lay = TrackRules(Position.of(self.state, id), self.state.turn.laid).has_ordinary_lay()
        can_lay = has_lay and self._can_raise(id, self._least_lay_cost(id))
        return can_lay or self.token(id) or can_lay

    def token(self, id: str) -> bool | None:
        state = self.state
        if state.turn.token_placed or not self.ledger.spare_tokens(id):
            return False
        facts = state.title.company_facts(id)
        price = self.ledger.token_cost(id)
        if facts.reserved_cost is not None and not state.has_token_on(id, facts.reserves or ""):
            price = facts.reserved_cost
        affords = self._can_raise(id, price)
        return affords is not False and self.has_slot(id) and affords

    def has_slot(self, id: str) -> bool:
        state = self.state
        facts = state.title.company_facts(id)
        if facts.distant_cost is not None and any(
            city.hex == facts.reserves for city in tokens.free_cities(state.board, id)
        ):
            return True
        privates = [state.title.privates[name] for name in state.unbought or ()]
        kept = [(private.reserves, private.city) for private in privates]
        cities = tokens.open_cities(state.title, state.board, state.phase, id, state.removed, state.left_out)
        return any((city.hex, city.city) not in kept for city in cities)

    def must_buy_train(self, id: str) -> bool:
        return not self.state.companies[id].trains and bool(trains.on_sale(self.state))

    def train_prices(self, id: str) -> list[int]:
        gain = self._minors_cash(id, range(1, 3))
        return [max(price - gain, 0) for price in super().train_prices(id)]

    def sellers(self, id: str) -> list[str]:
        return [other for other in super().sellers(id) if not self.ledger.is_minor(other)]
