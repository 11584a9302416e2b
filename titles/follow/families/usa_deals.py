"""18USA's companies are founded at auction, and grow by conversion, merger or acquisition."""

from dataclasses import dataclass

from titles.exports.entries import Entry
from titles.follow.families import usa_setup
from titles.follow.families.usa_books import LIQUIDATION, UsaLedger
from titles.follow.state import FollowedState
from titles.model.title import Marker
from titles.rules import companies, moves, trains, treasury


@dataclass
class Deal:
    """A company has just grown or bought another. It may borrow, and then repay loans that it inherited."""

    company: str
    inherited: int = 0
    is_purchase: bool = False
    may_borrow: bool = True


class Deals:
    """This follows the auction, founding or deal that is under way."""

    def __init__(self, state: FollowedState, ledger: UsaLedger) -> None:
        self.state = state
        self.ledger = ledger
        self.subsidies = usa_setup.set_up(state)
        self.bid: Entry | None = None
        self.founding: str | None = None
        self.deal: Deal | None = None

    # Foundings

    def opens_founding(self, entry: Entry) -> bool:
        lot = entry.given("corporation") if entry.type == "bid" else None
        if not lot or lot == self.founding:
            return False
        following = self.state.foresight.next_entry(entry.ordinal)
        if not following:
            return lot not in self.state.companies
        return following.type == "place_token" and following.entity == lot

    def take_bid(self, entry: Entry) -> None:
        state = self.state
        if self.opens_founding(entry):
            self.founding = state.title.company(entry.text("corporation"))
            companies.close(state, self.founding, discarding=False)
        self.bid = entry

    def end_auction(self, entry: Entry | None) -> None:
        """Give the lot to the last bidder, unless the entry is part of the auction."""
        if not self.bid:
            return
        state = self.state
        lot = state.title.company(self.bid.text("corporation"))
        if entry and entry.type == "pass" and entry.actor == "player":
            return
        if (
            entry
            and entry.type == "place_token"
            and entry.entity == self.founding
            and not state.has_home(lot)
        ):
            return
        if (
            entry
            and entry.type == "bid"
            and entry.given("corporation") == lot
            and not self.opens_founding(entry)
        ):
            return
        bid = self.bid
        self.bid = None
        if lot == self.founding:
            self.ledger.found(lot, bid.entity, bid.number("price"))
            self._take_subsidy(lot)
        elif lot in state.companies:
            self._acquire(lot, bid, entry)

    def _home(self, id: str) -> str:
        return next((token.hex for token in self.state.tokens_of(id)), "")

    def _take_subsidy(self, id: str) -> None:
        state = self.state
        home = self._home(id)
        name = f"S{self.subsidies.get(home)}"
        if name in state.title.markers:
            state.markers += (Marker(home, name),)
        if name == "S8":
            state.markers += (Marker(home, "boomtown"),)
        if name in state.title.privates:
            state.companies[id].privates += (name,)

    def hand_in(self, id: str, private: str) -> None:
        state = self.state
        home = self._home(id)
        self.ledger.charge(id, min(state.title.privates[private].value, self.ledger.cash(id) or 0))
        moves.buy_private(state, id, private)
        if private == "P10" and home in usa_setup.METROPOLISES and not state.board.tiles[home].paths:
            usa_setup.make_metropolis(state, home)
        elif private == "P21":
            moves.buy_private(state, id, "P21R")
        elif private == "P23":
            self.ledger.stock(id).tokens += 1
        elif private == "P29" and 0 < self.subsidies.get(home, 0) <= 7 and (card := trains.next_train(state)):
            moves.export_train(state, card.id, id)
        if private in ("P10", "P14", "P29"):
            state.close_private(private)

    def end_founding(self) -> None:
        if id := self.founding:
            self.ledger.grow(id, min(self.state.title.phases[self.state.phase].sizes))
            self.ledger.buy_tokens(id)
            self.subsidies.pop(self._home(id), None)
            self.founding = None

    # Mergers and acquisitions

    def grow(self, id: str, entry: Entry) -> None:
        if entry.type == "convert":
            self.ledger.grow(id, self.ledger.stock(id).size + 1)
        elif entry.type == "merge":
            target = companies.start(self.state, self.state.title.company(entry.text("corporation")))
            self.ledger.merge(id, target.id)
        if entry.type != "pass":
            self.deal = Deal(id)

    def _acquire(self, lot: str, bid: Entry, following: Entry | None) -> None:
        """Give the lot to the winner's only company that can pay, or to the one that the next entry names."""
        state = self.state
        ledger = self.ledger
        price = bid.number("price")
        ledger.prepare_sale(lot)
        own = [id for id in state.companies if id != lot and ledger.stock(id).president == bid.entity]
        able = [id for id in own if ledger.price(id) and ledger.means(id, lot) >= price]
        if following and following.type == "merge" and following.actor == "player":
            able = [companies.start(state, state.title.company(following.text("corporation"))).id]
        if len(able) != 1:
            ledger.lose_all(f"the books do not show which company buys {lot}")
        for buyer in (able or own)[:1]:
            self.deal = Deal(buyer, ledger.loans(lot), is_purchase=True)
            ledger.take_over(buyer, lot)
            while (ledger.cash(buyer) or 0) < price and ledger.loans_open(buyer):
                ledger.borrow(buyer, 1)
            ledger.charge(buyer, price)
            while ledger.loans(buyer) > ledger.most_loans(buyer):
                treasury.borrow(state, buyer, -1)
                self.deal.inherited -= 1
                self.deal.may_borrow = False

    def is_of_deal(self, entry: Entry) -> bool:
        if not (deal := self.deal):
            return False
        ledger = self.ledger
        may_borrow = deal.may_borrow and bool(ledger.loans_open(deal.company))
        if entry.actor == "player":
            if entry.type in ("buy_shares", "sell_shares"):
                is_its_own = any(id == deal.company for id, _ in entry.shares())
                return is_its_own and deal.may_borrow and not deal.is_purchase
            return entry.type in ("pass", "merge", "bankrupt")
        if entry.entity != deal.company or entry.type not in (
            "pass",
            "take_loan",
            "payoff_loan",
            "remove_token",
        ):
            return False
        if entry.type == "take_loan":
            return may_borrow
        return entry.type != "pass" or may_borrow or (deal.inherited > 0 and ledger.can_repay(deal.company))

    def end_deal(self) -> None:
        """Move the price for each loan that a buyer has kept, or pay for a converted company's tokens."""
        ledger = self.ledger
        if deal := self.deal:
            ledger.move(deal.company, "left", 2 * max(deal.inherited, 0))
            if not ledger.buy_tokens(deal.company):
                ledger.put(deal.company, LIQUIDATION)
                ledger.stock(deal.company).tokens_owed = 0
            self.deal = None
