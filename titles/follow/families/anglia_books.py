"""1862's books: charters, tokens bought in advance, receivership and the George Hudson manoeuvre."""

from collections.abc import Mapping

from titles.exports.entries import Entry
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.rules import companies
from titles.rules.market import Space
from titles.rules.shares import MARKET, OUT_OF_PLAY, PRESIDENTS, TREASURY, Certificates, heir

OFFERING = OUT_OF_PLAY
"""A chartered company's unsold shares lie here once it has floated, and neither sale nor dividend pays it."""
CHARTER_TOKENS = 3
CHARTER_TOKEN_PRICE = 60
TOKEN_PRICE = 40
PAR = "p"
CUSHIONS = {"i": 1, "j": 2}
"""In these zones, this many shares of a sale move no price, unless the president sells."""
PRESIDENCY = 3
ORDINARY = 7
LNER = "lner"
RECEIVERSHIP = "receivership"


class AngliaLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.unplaced: dict[str, set[int]] = {}
        """A merger has dealt these certificates out anew, and the log has yet to show who has which."""
        self.last_floated = ""

    # Starting

    def certificates(self, id: str) -> tuple[int, ...]:
        return 10 * PRESIDENCY, *[10] * ORDINARY

    def par(self, id: str, entry: Entry) -> None:
        self.unplaced.pop(id, None)
        if self.bids.pop(id, None):
            self.account(id).capitalisation = "full"
        super().par(id, entry)

    def set_par(self, id: str, space: Space | None) -> None:
        super().set_par(id, space)
        if space:
            self.account(id).par = self.grid.prices[self.grid.highest(self.grid.prices[space], PAR)]

    def float(self, id: str) -> None:
        super().float(id)
        self.last_floated = id
        account = self.account(id)
        if account.capitalisation == "full":
            account.give(account.holders.of(TREASURY), OFFERING)
            account.capitalisation = "incremental"
            self.buy_tokens(CHARTER_TOKENS, CHARTER_TOKEN_PRICE)

    def buy_tokens(self, count: int, price: int = TOKEN_PRICE) -> None:
        """Sell the company that has just floated all the tokens that it will have."""
        self.account(self.last_floated).extra_tokens = count
        self.charge(self.last_floated, count * price)

    def end_stock_round(self) -> None:
        """Take back each charter whose company has not floated."""
        for id in list(self.state.companies):
            if self.knows_holders and self.account(id).capitalisation == "full":
                companies.close(self.state, id)

    # Trading

    def buy(self, id: str, entry: Entry) -> None:
        sources = (MARKET,) if entry.actor == "company" else (MARKET, TREASURY)
        self._place(id, entry, sources)
        super().buy(id, entry)

    def sell(self, id: str, entry: Entry) -> None:
        self._place(id, entry, (entry.entity,))
        super().sell(id, entry)

    def _place(self, id: str, entry: Entry, sources: tuple[str, ...]) -> None:
        """Swap numbers, so that each certificate that the entry names is where it must have been."""
        account = self.account(id)
        unplaced = self.unplaced.get(id, set())
        for number in [each for each in self.numbers(id, entry) if each in unplaced]:
            stand_ins = {account.holders[each]: each for each in unplaced if account.holders[each] in sources}
            if len(stand_ins) > 1:
                self.lose_cash(id, f"a share of {id} is bought either from it or from the pool")
            for source, other in list(stand_ins.items())[:1]:
                account.give([other], account.holders[number])
                account.give([number], source)
            unplaced.remove(number)

    def update(self, id: str) -> None:
        """End or begin the company's receivership too."""
        account = self.account(id)
        if account.holders[PRESIDENTS] == MARKET and (new := self.heir(id, MARKET)):
            self.take_presidency(id, new, MARKET)
        super().update(id)
        company = self.state.companies[id]
        company.flags -= {RECEIVERSHIP}
        if not account.president:
            company.flags |= {RECEIVERSHIP}

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        if not self.has_floated(id) or LNER in self.state.flags:
            return
        space = self.account(id).space
        if space and seller == "other":
            percent -= 10 * sum([count for zone, count in CUSHIONS.items() if self.grid.is_in(space, zone)])
        super().fall_on_sale(id, seller, max(percent, 0))

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        """In the George Hudson manoeuvre, the treasury makes the revenue up to the share price, in tens."""
        if how != "hudson":
            return super().pay_out(id, revenue, how)
        price = self.price(id)
        added = 0 if price is None else -((revenue - price) // 10) * 10
        self.charge(id, None if price is None else added)
        return super().pay_out(id, revenue + added, "payout")

    def sell_own_shares(self, id: str, count: int) -> None:
        account = self.account(id)
        self.pay(id, count * (self.price(id) or 0))
        account.hand_over(TREASURY, MARKET, 10 * count)
        self.move(id, "down", count)

    def deal(self, id: str, counts: Mapping[str, int]) -> None:
        """Deal the certificates anew: so many shares to each holder, in order, and the rest to the pool."""
        president = heir([each for each in counts if each != TREASURY], counts.__getitem__, PRESIDENCY)
        holders = []
        for holder, count in counts.items():
            holders += [holder] * (count - PRESIDENCY * (holder == president))
        holders += [MARKET] * ORDINARY
        self.account(id).holders = Certificates(dict(enumerate([president or MARKET, *holders[:ORDINARY]])))
        self.unplaced[id] = set(range(1, ORDINARY + 1))
        self.update(id)
