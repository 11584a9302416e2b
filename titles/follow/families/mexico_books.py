"""18MEX's money: the minors, the mail, and the national railway's half shares."""

from titles.exports.entries import Entry
from titles.exports.ids import split_share
from titles.follow.accounts import Account
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import companies
from titles.rules.shares import MARKET, PRESIDENTS

TRADE_INS = {"A": ("NdM", 7), "B": ("NdM", 8), "C": ("UdY", 8)}
"""As a minor closes, this company gets its cash, and its owner gets this certificate."""
AUCTION_INCOME = 15
"""A minor that has been bought gets this whenever all pass in the auction."""
PRICE_CUT = 5
EARLY_PRIVATES = {"early_buy_of_kcmo": "KCMO", "baja_variant": "CdB"}
"""With this option, a company may buy this private from the start."""
CANYON = "F5"


class Auction:
    """The privates are sold in order. A bid on a later one waits until that is the first."""

    def __init__(self, state: Progress) -> None:
        privates = state.title.privates
        self.bidders: dict[str, set[str]] = {name: set() for name in privates}
        """These privates are unsold."""
        self.first = next(iter(privates), "")
        self.first_price = privates[self.first].value if privates else 0
        self.passes = 0

    def follow(self, entry: Entry, players: int) -> bool:
        """Follow a bid or a pass, and say whether the privates pay now because all have passed."""
        lot = next(iter(self.bidders))
        pays = False
        if entry.type == "bid":
            self.passes = 0
            if entry.given("company") == lot and not self.bidders[lot]:
                del self.bidders[lot]
            else:
                self.bidders.get(entry.given("company") or "", set()).add(entry.entity)
        elif self.bidders[lot]:
            self.bidders[lot].discard(entry.entity)
        else:
            self.passes += 1
        if self.passes == players:
            self.passes = 0
            pays = lot != self.first
            self.first_price -= PRICE_CUT
            if self.first_price <= 0:
                self.bidders.pop(self.first, None)
        for name, bidders in list(self.bidders.items()):
            if len(bidders) != 1:
                break
            del self.bidders[name]
        return pays


class MexicoAccount(Account):
    def in_order_of_giving(self, giver: str) -> list[int]:
        """Have a new president hand over the newest certificates, and whole shares before half ones."""
        numbers = super().in_order_of_giving(giver)
        if giver == MARKET:
            return numbers
        return sorted(numbers, key=self.percents.__getitem__)[::-1]


class MexicoLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.auction = Auction(state)
        self.change = 0
        """The seller in the latest sale got this percentage back."""

    def after(self, moment: Moment) -> None:
        id = moment.company or ""
        if moment.on == "closing" and id in TRADE_INS:
            self._trade_in(id)
        super().after(moment)
        if moment.on == "set-up":
            for name in self.auction.bidders.keys() - (self.state.unbought or ()):
                del self.auction.bidders[name]
        elif moment.on == "starting" and id in TRADE_INS:
            self.account(id).floated = True
        elif moment.on == "start of turn" and id not in TRADE_INS:
            self._pay_mail(id)

    def before(self, entry: Entry) -> None:
        super().before(entry)
        if entry.type == "par":
            self.auction.bidders.clear()
        if (
            self.auction.bidders
            and entry.type in ("bid", "pass")
            and self.auction.follow(entry, len(self.seats))
        ):
            for id in TRADE_INS.keys() - self.auction.bidders.keys():
                self.pay(id, AUCTION_INCOME)

    def note_bid(self, entry: Entry) -> None:
        super().note_bid(entry)
        for id in TRADE_INS:
            if id in self.state.companies and (owner := self.owner(id)):
                self.account(id).give([PRESIDENTS], owner)

    def _trade_in(self, minor: str) -> None:
        id, number = TRADE_INS[minor]
        companies.start(self.state, id)
        self.pay(id, self.cash(minor))
        if owner := self.owner(minor):
            self.account(id).give([number], owner)
            self.update(id)

    def _pay_mail(self, id: str) -> None:
        """Pay a company that has a train the value of its home city."""
        state = self.state
        home = state.title.company_facts(id).home
        if home and state.companies[id].trains:
            self.pay(id, state.board.city(home, 0).stop.value(state.title.phases[state.phase].columns))

    # Half shares

    def buy(self, id: str, entry: Entry) -> None:
        self._swap(id, entry, MARKET)
        super().buy(id, entry)

    def sell(self, id: str, entry: Entry) -> None:
        self.change = self._swap(id, entry, entry.entity)
        super().sell(id, entry)

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        super().fall_on_sale(id, seller, percent - self.change)

    def _swap(self, id: str, entry: Entry, taker: str) -> int:
        """Move any half share that is given in change, and return what it is worth."""
        account = self.account(id)
        named = split_share(entry.given("swap") or f"{id}_")[1]
        numbers = [number for number in account.holders if str(number) == named]
        account.give(numbers, taker)
        return account.worth(numbers)

    def account(self, id: str) -> Account:
        if id not in self.accounts:
            self.accounts[id] = MexicoAccount(**vars(super().account(id)))
        return self.accounts[id]


class MexicoSteps(Steps):
    def waits(self, id: str, step: str) -> bool | None:
        if id in TRADE_INS and step in ("trains", "privates"):
            return False
        if step == "track" and self.state.board.tiles[CANYON].paths:  # so no private can lay there
            return super().track(id)
        return super().waits(id, step)

    def can_buy_lay(self, id: str) -> bool | None:
        return id not in TRADE_INS and super().can_buy_lay(id)

    def sellers(self, id: str) -> list[str]:
        return [other for other in super().sellers(id) if other not in TRADE_INS]

    def privates_on_offer(self, id: str) -> list[str]:
        state = self.state
        early = [name for option, name in EARLY_PRIVATES.items() if option in state.options]
        return super().privates_on_offer(id) or [name for name in early if name in (state.unbought or ())]
