"""Follows the shares of each company as they are bought, sold, issued and redeemed."""

import re

from hexgrid.support.errors import BadInput, quote
from titles.exports.entries import Entry
from titles.exports.ids import split_share
from titles.follow.prices import Prices
from titles.model.draws import SiteRandom
from titles.model.state import Moment
from titles.rules import companies, shares
from titles.rules.events import announce, by_players
from titles.rules.market import Space
from titles.rules.shares import MARKET, OUT_OF_PLAY, PRESIDENTS, TREASURY


class Dealing(Prices):
    """These are the accounts and prices, with the rules for shares, presidents and floating."""

    def par(self, id: str, entry: Entry) -> None:
        state = self.state
        is_first = not any(map(self.is_parred, list(self.accounts)))
        account = self.account(id)
        player = self.buyer(entry)
        self.set_par(id, self._par_space(id, entry))
        gifts = self.private_shares(id)
        if is_first:
            gifts = (
                dict.fromkeys(range(1, by_players(state.rules.first_par_shares, state) + 1), player) | gifts
            )
        for number, holder in (gifts | {PRESIDENTS: player}).items():
            if number in account.holders.of(TREASURY):
                self.pay_for_unsold(id, account.percents[number])
                account.give([number], holder)
        announce(state, Moment("par", id))
        self.update(id)

    def _par_space(self, id: str, entry: Entry) -> Space | None:
        text = entry.given("share_price") or ""
        if self.grid.can_close and not re.fullmatch(r"[^,]*,[0-9]+,[0-9]+", text):
            raise BadInput(f"share_price: expected price,row,column, not {quote(text)}")
        space = next((each for each in self.grid.prices if text.endswith(f",{each[0]},{each[1]}")), None)
        if not space or not text.startswith(f"{self.grid.prices[space]},"):
            self.lose_all(f"{id} starts at a price that the title's market does not have there")
        return space

    def set_par(self, id: str, space: Space | None) -> None:
        self.account(id).par = self.grid.prices[space] if space else 0
        if space:
            self.put(id, space)

    def private_shares(self, id: str) -> dict[int, str]:
        """Return who has each of the company's certificates that came with a private."""
        gifts = {}
        for name, private in self.state.title.privates.items():
            listed = private.shares
            if private.share_draw and listed:
                random = SiteRandom(self.state.seed or 0)
                draws = [random.draw() for _ in range(min(private.share_draw, 100))]
                listed = (listed[draws[-1] % len(listed)],)
            for company, number in map(split_share, listed):
                if company == id and number.isdecimal() and (owner := self.owner(name)):
                    gifts[int(number)] = owner
        return gifts

    def buyer(self, entry: Entry) -> str:
        """Return who gets the shares that an entry buys: a player, a private's owner or the treasury."""
        if entry.private:
            return self.owner(entry.private) or entry.private
        return TREASURY if entry.actor == "company" else entry.entity

    def numbers(self, id: str, entry: Entry) -> list[int]:
        """Return the company's certificates that the entry names."""
        named = [number for company, number in entry.shares() if company == id]
        known = [number for number in self.account(id).holders if str(number) in named]
        if len(known) < len(named):
            self.lose_all(f"a certificate changes hands that {id} is not known to have")
        return known

    def buy(self, id: str, entry: Entry) -> None:
        account = self.account(id)
        buyer = self.buyer(entry)
        numbers = {str(number): number for number in account.holders}
        for name in [name for company, name in entry.shares() if company == id]:
            number = numbers.get(name, -1)
            holder = account.holders.get(number)
            if holder and buyer == TREASURY:
                self.redeem(id, account.percents[number], entry)
            elif holder not in (TREASURY, MARKET, OUT_OF_PLAY):
                self.lose_all(f"a certificate of {id} is bought that the books do not have for sale")
                account.hand_over(TREASURY, buyer, account.share)  # so that it still floats in time
                continue
            elif holder == TREASURY and not entry.private:
                self.pay_for_unsold(id, account.percents[number])
            account.give([number], buyer)
        self.update(id)

    def pay_for_unsold(self, id: str, percent: int) -> None:
        account = self.account(id)
        if account.capitalisation == "incremental":
            price = account.par if self.state.rules.treasury.unsold_price == "par" else self.price(id)
            self._pay_for(id, percent, price)

    def _pay_for(self, id: str, percent: int, price: int | None) -> None:
        self.pay(id, None if price is None else price * percent // self.account(id).share)

    def redeem(self, id: str, percent: int, entry: Entry) -> None:
        price = self.own_share_price(id, entry, self.state.rules.treasury.redeem_price)
        self._pay_for(id, -percent, price)

    def own_share_price(self, id: str, entry: Entry, rule: str) -> int | None:
        """Return the price at which a company issues or redeems a share."""
        space = self.account(id).space
        if entry.given("share_price"):
            return entry.number("share_price")
        if not (space and self.knows_prices):
            return None
        beside = {"one left": self.grid.left(space), "one right": self.grid.right(space)}
        return self.grid.prices[beside.get(rule, space)]

    def sell(self, id: str, entry: Entry) -> None:
        account = self.account(id)
        numbers = self.numbers(id, entry)
        percent = entry.number("percent") if entry.given("percent") else account.worth(numbers)
        if entry.actor == "company":
            self.issue(id, numbers, percent, entry)
            return
        if any(account.holders[number] != entry.entity for number in numbers):
            self.lose_all(f"a player sells a certificate of {id} that the books give to another")
        may_preside = account.president == entry.entity or not self.knows_holders
        self.to_pool(id, entry.entity, numbers, percent)
        self.fall_on_sale(id, "president" if may_preside else "other", percent)

    def issue(self, id: str, numbers: list[int], percent: int, entry: Entry) -> None:
        rule = self.state.rules.treasury.issue_price
        price = self.own_share_price(id, entry, rule)
        self.account(id).give(numbers, MARKET)
        self.fall_on_sale(id, "company", percent)
        if rule == "after the fall":
            price = self.own_share_price(id, entry, rule)
        self._pay_for(id, percent, price)

    def to_pool(self, id: str, seller: str, numbers: list[int], percent: int) -> None:
        """Move a player's certificates to the pool. The president's goes by way of the heir."""
        account = self.account(id)
        change = account.worth(numbers) - percent
        account.give(numbers, MARKET)
        if PRESIDENTS in numbers and (heir := self.heir(id, seller)):
            self.take_presidency(id, heir, MARKET)
        account.hand_over(MARKET, seller, change)
        self.update(id)

    def take_presidency(self, id: str, heir: str, receiver: str) -> None:
        """Give the heir the president's certificate, and the receiver as much of the heir's in exchange."""
        account = self.account(id)
        account.hand_over(heir, receiver, account.percents[PRESIDENTS])
        account.give([PRESIDENTS], heir)

    def heir(self, id: str, president: str) -> str | None:
        account = self.account(id)
        seat = self.seats.index(president) if president in self.seats else 0
        others = [each for each in (*self.seats[seat:], *self.seats[:seat]) if each != president]
        return shares.heir(others, account.held, account.percents[PRESIDENTS])

    def update(self, id: str) -> None:
        """Change the president and float the company, if its holdings now call for that."""
        account = self.account(id)
        old = account.president
        if (
            old
            and account.held(old) < 50
            and (new := self.heir(id, old))
            and account.held(new) > account.held(old)
        ):
            self.take_presidency(id, new, old)
        if self.is_parred(id) and not account.floated and 100 - account.held(TREASURY) >= self.floats_at(id):
            self.float(id)

    def floats_at(self, id: str) -> int:
        return self.state.title.company_facts(id).float_percent or self.state.rules.float_percent

    def float(self, id: str) -> None:
        account = self.account(id)
        account.floated = True
        if account.capitalisation == "full":
            self._pay_for(id, 100, account.par)
        announce(self.state, Moment("float", id))

    def start_minor(self, id: str, owner: str | None, cash: int = 0, space: Space | None = None) -> None:
        """Float a company that starts with no `par` entry, with its owner as president."""
        companies.start(self.state, id)
        self.set_par(id, space)
        self.account(id).give([PRESIDENTS], owner or MARKET)
        self.account(id).floated = True
        self.pay(id, cash)

    def start_by_bid(self, id: str, lot: str, zones: str) -> None:
        """Float a minor with the highest bid so far as its cash, and a price of up to half of that."""
        if lot not in self.bids:
            self.lose_all(f"{id} starts with no price bid for it")
        elif self.knows_holders and self.grid.prices:
            price, bidder = self.bids[lot]
            self.start_minor(id, bidder, price - (self.cash(id) or 0), self.grid.highest(price // 2, zones))

    def bankrupt(self, entry: Entry) -> None:
        """Account for the sales that a bankrupt makes with no entry."""
        self.lose_all("a player goes bankrupt")
