"""Keeps the books of the 1822 family: concessions, acquisitions and the national railway."""

from functools import cached_property

from titles.exports.entries import Entry
from titles.exports.stream import Payment
from titles.follow.families.family1822_auction import MinorAuction
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.model.position import Position
from titles.model.state import Books, Moment
from titles.rules import tokens, treasury
from titles.rules.shares import MARKET, OUT_OF_PLAY, TREASURY
from titles.rules.track import TrackRules

NO_CONCESSIONS = "5"
"""From this phase a major floats when half of it is sold, and may buy a minor that is on offer."""
FULL_CAPITAL = "6"
CHOSEN_HOME_PRICE = 20


class Ledger1822(Ledger):
    auction_type = MinorAuction
    unsold_minor_price = 200

    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.acquiring: str | None = None
        """The company to move has named this minor, and has choices left to make."""
        self.savings: dict[str, int] = {}
        """Each private has saved this much for the company that acquires it."""
        self.permanent_revenue: int | None = 0
        """The permanent train from a private earned this in the turn's run."""
        self.permanent_dividend: str | None = None
        """This says how that is shared out, if it has a dividend of its own."""

    @cached_property
    def auction(self) -> MinorAuction:
        return self.auction_type(self)

    def is_national(self, id: str) -> bool:
        return self.state.kind(id) == "national"

    @property
    def is_last_phase(self) -> bool:
        return self.state.phase == list(self.state.title.phases)[-1]

    def books(self, id: str) -> Books:
        books = super().books(id)
        if self.is_national(id):
            return books._replace(president=None)
        return books

    def payment(self, id: str, revenue: int, subsidy: int) -> Payment | None:
        if self.is_national(id):
            return None
        return super().payment(id, revenue, subsidy)

    def after(self, moment: Moment) -> None:
        super().after(moment)
        if moment.on == "private bought":
            self.pay(moment.company, self.savings.pop(moment.private or "", 0))
        elif moment.on == "train" and moment.number and self.auction.national and self.is_last_phase:
            self.sort_again()  # the national railway is wound up next

    # Costs

    def lay_cost(self, id: str, entry: Entry) -> int:
        """Return the least cost by any of the privates whose powers the lay combines."""
        state = self.state
        used = privates_used(state, entry)
        if len(used) < 2:
            return super().lay_cost(id, entry)
        position = Position.of(state, id)
        return min(TrackRules(position, private=name).cost(self.lay_in(entry)) for name in used)

    def token_cost(self, id: str) -> int:
        return tokens.token_rules(self.state.title).cost

    def buy_token(self, id: str, entry: Entry) -> None:
        if self.acquiring or not self.state.has_home(id):
            self.charge(id, CHOSEN_HOME_PRICE)
        else:
            super().buy_token(id, entry)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        """Pay for a train. The bank is paid for an opening train or an upgrade, whatever id it has."""
        state = self.state
        is_opening = not state.turn.has_run
        if is_opening or any(card.id == train for card in state.companies[id].trains):
            self.charge(id, price)
        else:
            super().buy_train(id, train, price)

    def acquire(self, major: str, minor: str, shares: int) -> None:
        """Pay the minor's owner twice its price, partly in that many shares, and take its cash."""
        if not self.has_floated(minor):
            self.charge(major, self.unsold_minor_price)
            return
        self.charge(major, self.balance(minor, shares, self.price(major)))
        self.pay(major, self.cash(minor))
        account = self.account(major)
        account.hand_over(TREASURY, self.account(minor).president or MARKET, shares * account.share)
        self.update(major)

    def may_afford(self, player: str | None, price: int) -> bool:
        """Say whether the player could have that much cash, which the books do not keep."""
        return True

    def balance(self, minor: str, shares: int, share_price: int | None) -> int | None:
        """Return what is owed for the minor besides that many shares. Its owner pays what is negative."""
        price = self.price(minor)
        if price is None or share_price is None:
            return None
        return 2 * price - shares * share_price

    # Privates

    def pay_privates(self) -> None:
        state = self.state
        super().pay_privates()
        for name, private in state.title.privates.items():
            owner = state.private_owner(name)
            if private.savings and self.owner(name) and not owner:
                self.savings[name] = self.savings.get(name, 0) + private.savings * int(state.phase)
            elif private.upkeep and owner:
                self._pay_upkeep(owner, name, private.upkeep)

    def _pay_upkeep(self, id: str, private: str, amount: int) -> None:
        cash = self.cash(id)
        if cash is None:
            self.lose_prices(f"{id} may be unable to pay for {private}")
        elif cash < amount:
            self.give_up(id, private)
        else:
            self.charge(id, amount)

    def give_up(self, id: str, private: str) -> None:
        """Close a private that has an upkeep, which lowers its owner's price."""
        self.state.close_private(private)
        self.move(id, "left")

    def income(self, private: str) -> int:
        if private in self.state.uses:
            return 0
        return super().income(private)

    # Shares

    def buy_for_tax_haven(self, id: str, is_unsold: bool) -> None:
        account = self.account(id)
        seller = MARKET
        if is_unsold:
            seller = TREASURY
            self.pay_for_unsold(id, account.share)
        account.hand_over(seller, OUT_OF_PLAY, account.share)
        self.update(id)

    def pay_for_unsold(self, id: str, percent: int) -> None:
        if self.has_floated(id) or not self.state.has_reached(FULL_CAPITAL):
            super().pay_for_unsold(id, percent)

    def floats_at(self, id: str) -> int:
        if self.state.has_reached(NO_CONCESSIONS):
            return 50
        return super().floats_at(id)

    def float(self, id: str) -> None:
        account = self.account(id)
        if self.state.has_reached(FULL_CAPITAL):
            self.pay(id, 10 * (account.par or 0) - (self.cash(id) or 0))
            account.give(account.holders.of(TREASURY), MARKET)
        super().float(id)

    def update(self, id: str) -> None:
        if not self.is_national(id):
            super().update(id)

    def to_pool(self, id: str, seller: str, numbers: list[int], percent: int) -> None:
        if self.is_national(id):
            self.account(id).give(numbers, MARKET)
        else:
            super().to_pool(id, seller, numbers, percent)

    def heir(self, id: str, president: str) -> str | None:
        """Return the next president. A tie turns on the players' order, which only a stock round shows."""
        account = self.account(id)
        held = [account.held(seat) for seat in self.seats if seat != president]
        most = max(held, default=0)
        if held.count(most) > 1 and most > account.held(president):
            order = self.auction.player_order()
            if len(order) < len(self.seats) - 1:
                self.lose_all(f"{id}'s presidency turns on the order of the players")
            self.seats = tuple(dict.fromkeys((*order, *self.seats)))
        return super().heir(id, president)

    # Prices and dividends

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        is_spared = self.auction.national and seller == "other" and len(self.seats) == 2
        if not (is_spared or self.is_national(id)):
            super().fall_on_sale(id, seller, percent)

    def is_sold_out(self, id: str) -> bool:
        return not self.is_national(id) and super().is_sold_out(id)

    def note_run(self, entry: Entry) -> None:
        """Record what a permanent train earns, since it may have a dividend of its own."""
        self.permanent_revenue = 0
        for train, revenue in zip(entry.trains_run(), entry.route_revenues(), strict=True):
            kind = self.state.title.trains.get(train.rpartition("-")[0])
            if kind and kind.price is None:
                self.permanent_revenue = revenue

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        if self.is_national(id):
            price = self.price(id)
            if not revenue:
                self.move(id, "left")
            elif price:
                self.move(id, "right", revenue // price)
            return revenue
        own_dividend = self.permanent_dividend
        self.permanent_dividend = None
        if not own_dividend:
            return super().pay_out(id, revenue, how)
        if self.permanent_revenue is None:
            self.lose_all(f"what {id}'s permanent train earns is not recorded")
        apart = self.permanent_revenue or 0
        paid = treasury.paid_out(revenue - apart, how, 10) + treasury.paid_out(apart, own_dividend, 10)
        self.pay(id, revenue - paid + treasury.part_of(paid, self.earning_percent(id)))
        self.move_on_dividend(id, revenue, paid)
        return paid

    def rank(self, id: str) -> tuple[int, ...]:
        if self.is_national(id) and self.is_last_phase:  # it is wound up before any other operates
            return (-2,)
        return super().rank(id)


def privates_used(state: Progress, entry: Entry) -> list[str]:
    """Return the private that makes a lay, and any whose powers are combined with it."""
    combined = entry.record.get("combo_entities")
    names = [entry.private, *(combined if isinstance(combined, list) else ())]
    return [state.private(str(name)) for name in names if name]
