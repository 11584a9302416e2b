"""1822Africa: one stack of cards, two stock rounds in a row, and the powers of its privates."""

import math

from titles.exports.entries import Entry
from titles.exports.ids import split_id
from titles.follow import actions
from titles.follow.families.family1822 import Family1822
from titles.follow.families.family1822_auction import LOCAL, MinorAuction
from titles.follow.families.family1822_books import Ledger1822
from titles.follow.families.family1822_steps import Steps1822
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.model.state import Moment
from titles.rules import companies, trains
from titles.rules.shares import MARKET, TREASURY

BOX = 3
PRIVATES_IN_PLAY = 12
RECYCLED_TRAIN = "P6"
RESERVED_TILES = "P8"
SHARE_SALE = "P17"
INCOME_FOR_A_TILE = 5
"""The private earns this for each tile that it has reserved."""
STARTING_CASH = {2: 500, 3: 375, 4: 300}
MOST_INCOME = 10
"""No private or concession pays a player more than this."""


class AfricaAuction(MinorAuction):
    ledger: "AfricaLedger"

    def __init__(self, ledger: Ledger) -> None:
        self.cards: list[str] = []
        """This is the stack of minors, concessions and privates. The first are in the box."""
        self.is_second_round = False
        super().__init__(ledger)
        self._refill()

    def shuffled_stack(self) -> list[str]:
        privates = self.shuffled(list(self.state.title.privates))[:PRIVATES_IN_PLAY]
        minors = [f"M{id}" for id in self.of_kind("minor")]
        concessions = [f"C{number}" for number, _ in enumerate(self.of_kind("major"), 1)]
        cards = _cut(self.shuffled([*minors, *concessions, *privates]))
        self.cards = [*cards[:BOX], *_cut(cards[BOX:])]
        return _minors(self.cards)

    def follow(self, entry: Entry) -> None:
        # A player who can do nothing has no pass, so the first round's end may show only in the next bid.
        is_new_lot = entry.type == "bid" and entry.given("company") not in self.cards[:BOX]
        if is_new_lot and self.is_on and not self.is_second_round:
            self.end()
        super().follow(entry)
        if self.all_passed:
            self.end()

    def _settle_box(self) -> None:
        offered = self.cards[:BOX]
        self.sell()
        self.ledger.pay_for_lots(self.bids)
        self.cards = [card for card in self.cards if card not in self.bids]
        unsold = [card for card in offered if card not in self.bids]
        for _ in _minors(unsold):
            if (train := trains.next_train(self.state)) and train.type == LOCAL:
                self._export(train)
        first = [card for card in offered[:1] if card in unsold]
        if _minors(first) and (train := trains.next_train(self.state)):
            self._export(train)
        self._discard([card for card in unsold if card[0] == "M"])
        if self.bids:
            self._discard([card for card in first if card[0] == "C"])
        else:
            self._discard(self.cards[:BOX])
        self._refill()
        if not self.is_second_round:
            self.ledger.end_stock_round()
        self.is_second_round = not self.is_second_round

    def _discard(self, cards: list[str]) -> None:
        self.cards = [card for card in self.cards if card not in cards]
        for minor in _minors(cards):
            self.remove(minor)
            companies.close(self.state, minor)

    def remove(self, minor: str) -> None:
        super().remove(minor)
        self.cards = [card for card in self.cards if card != f"M{minor}"]
        self._refill()

    def _refill(self) -> None:
        self.box = _minors(self.cards[:BOX])


def _cut(cards: list[str]) -> list[str]:
    """Move cards from the top to the bottom until a concession is on top."""
    first = next((number for number, card in enumerate(cards) if card[0] == "C"), 0)
    return [*cards[first:], *cards[:first]]


def _minors(cards: list[str]) -> list[str]:
    return [card[1:] for card in cards if card[0] == "M"]


class AfricaLedger(Ledger1822):
    auction_type = AfricaAuction
    unsold_minor_price = 100
    auction: AfricaAuction

    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.token_buyers: set[str] = set()
        """These have placed the cheap token on their charters."""
        self.reserved_tiles: list[str] = []
        self.most_cash = dict.fromkeys(seats, STARTING_CASH.get(len(seats), max(STARTING_CASH.values())))
        """No player has more than this. It counts all that they gain, and only some of what they spend."""

    def _add(self, player: str | None, amount: int | None) -> None:
        if player in self.most_cash and player:
            self.most_cash[player] = max(self.most_cash[player] + (amount or 0), 0)

    def may_afford(self, player: str | None, price: int) -> bool:
        return not self.knows_prices or self.most_cash.get(player or "", price) >= price

    def pay_for_lots(self, lots: set[str]) -> None:
        for lot in lots & self.bids.keys():
            self._add(self.owner(lot), -self.bids[lot][0])

    def pay_privates(self) -> None:
        super().pay_privates()
        for lot in self.bids:
            if lot[0] != "M":
                self._add(self.owner(lot), MOST_INCOME)

    def buy(self, id: str, entry: Entry) -> None:
        self._add(entry.entity, -(self.price(id) or 0))
        super().buy(id, entry)

    def sell(self, id: str, entry: Entry) -> None:
        self._add(entry.entity, (self.price(id) or 0) * self.account(id).worth(self.numbers(id, entry)) // 10)
        super().sell(id, entry)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        if (cash := self.cash(id)) is not None:
            self._add(self.account(id).president, min(cash - (price or 0), 0))
        super().buy_train(id, train, price)

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        paid = super().pay_out(id, revenue, how)
        for player in self.seats:
            self._add(player, math.ceil(paid / 10) * self.account(id).held(player) // 10)
        return paid

    def acquire(self, major: str, minor: str, shares: int) -> None:
        self._add(self.account(minor).president, self.balance(minor, shares, self.price(major)))
        super().acquire(major, minor, shares)

    def token_cost(self, id: str) -> int:
        costs = self.state.title.company_facts(id).token_costs
        if costs and id not in self.token_buyers:
            return costs[-1]
        return super().token_cost(id)

    def buy_token(self, id: str, entry: Entry) -> None:
        super().buy_token(id, entry)
        if not entry.private:
            self.token_buyers.add(id)

    def income(self, private: str) -> int:
        if private == RESERVED_TILES and self.reserved_tiles:
            return INCOME_FOR_A_TILE * len(self.reserved_tiles)
        return super().income(private)


class AfricaSteps(Steps1822):
    acquires_at_once = True


class Africa(Family1822):
    ledger_type = AfricaLedger
    steps_type = AfricaSteps
    ledger: AfricaLedger

    def after(self, moment: Moment) -> None:
        super().after(moment)
        if moment.on == "start of round":
            self.ledger.auction.is_second_round = False

    def _lay_tile(self, entry: Entry) -> None:
        super()._lay_tile(entry)
        reserved = self.ledger.reserved_tiles
        tile = split_id(entry.text("tile"), "tile")[0]
        if tile in reserved and self.state.behind(entry) == self.state.private_owner(RESERVED_TILES):
            reserved.remove(tile)
            if not reserved:
                self.state.close_private(RESERVED_TILES)

    def _use_private(self, entry: Entry) -> None:
        state = self.state
        owner = state.acting(entry)
        if entry.private == RESERVED_TILES:
            self.ledger.reserved_tiles.append(entry.text("choice"))
            return
        if entry.private == RECYCLED_TRAIN:
            actions.choose(state, entry)
        elif entry.private == SHARE_SALE:
            account = self.ledger.account(owner)
            account.hand_over(TREASURY, MARKET, account.share)
            self.ledger.pay(owner, self.ledger.price(owner))
        super()._use_private(entry)
