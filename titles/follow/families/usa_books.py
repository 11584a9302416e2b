"""Keeps 18USA's books, with its shorts, loans and mergers, and tells which steps of a turn wait."""

from collections import Counter
from dataclasses import dataclass, field

from hexgrid.tracing.network import joins_another_stop, network
from titles.exports.entries import Entry
from titles.exports.stream import Payment
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.model.doubts import unbounded_doubt
from titles.model.state import Books, Moment
from titles.rules import companies, market, shares, trains, treasury
from titles.rules.shares import MARKET, TREASURY

PULLMAN = "P"
LAND_GRANT = "P15"
LIQUIDATION = (0, 0)
LOANS = 70
LEAST_INTEREST = 5
LEAST_PRICE = 40
"""A dividend in the acquisition zone is measured against this."""
TOKEN_PRICE = 50
MOST_TOKENS = 8
NEW_TOKENS = {5: 1, 10: 2}
GROWN = {2: 5, 5: 10}


@dataclass
class Stock:
    """This is who holds a company's shares. A short counts as minus one."""

    president: str | None
    held: Counter[str]
    size: int = 2
    unsold: set[str] | None = field(default_factory=set)
    """These are the numbers of the certificates in its treasury, if they are known."""
    tokens: int = 1
    tokens_owed: int = 0


class UsaLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.stocks: dict[str, Stock] = {}
        self.rate = LEAST_INTEREST

    # What is known

    def stock(self, id: str) -> Stock:
        return self.stocks.setdefault(id, Stock(None, Counter()))

    def books(self, id: str) -> Books:
        if not self.knows_holders:
            return Books()
        return Books(
            self.cash(id), self.price(id), self.stock(id).president, self.loans(id), self.stock(id).size
        )

    def payment(self, id: str, revenue: int, subsidy: int) -> Payment | None:
        stock = self.stock(id)
        if not (self.knows_holders and stock.president):
            return None
        stakes = {seat: stock.held[seat] / stock.size for seat in self.seats if stock.held[seat]}
        return Payment(revenue, subsidy, stock.president, stakes)

    def spare_tokens(self, id: str) -> int:
        return max(min(self.stock(id).tokens, MOST_TOKENS) - len(self.state.tokens_of(id)), 0)

    def lose_cash(self, id: str, reason: str) -> None:
        self.lose_all(reason)

    def lose_all(self, reason: str) -> None:
        if self.knows_holders:
            doubt = f"At action {self.state.action}, {reason}, so it is not known who bought or closed since."
            self.state.doubts += (unbounded_doubt(doubt),)
        super().lose_all(reason)

    def after(self, moment: Moment) -> None:
        super().after(moment)
        if moment.on == "closing":
            self.stocks.pop(moment.company or "", None)

    def is_liquidated(self, id: str) -> bool:
        return self.account(id).space == LIQUIDATION

    def operating_order(self) -> list[str]:
        return [id for id in super().operating_order() if not self.is_liquidated(id)]

    # Prices

    def move(self, id: str, way: str, steps: int = 1) -> None:
        """Move the price, which never enters or leaves liquidation in this way."""
        if (space := self.account(id).space) and space != LIQUIDATION:
            super().move(id, way, min(steps, space[1] - 1) if way == "left" else steps)

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        stock = self.stock(id)
        paid = treasury.paid_out(revenue, how, 1 if stock.size == 2 else stock.size)
        self.pay(id, revenue - paid + paid * stock.held[TREASURY] // stock.size)
        steps = market.dividend_steps(
            self.market, "major", self.price(id) or LEAST_PRICE, paid, is_whole=True
        )
        self.move(id, "right" if steps > 0 else "left", abs(steps))
        return paid

    def end_stock_round(self) -> None:
        for id in self.operating_order():
            stock = self.stock(id)
            if stock.size > 2 and sum(max(stock.held[seat], 0) for seat in self.seats) >= stock.size:
                self.move(id, "right")
            self.move(id, "left", 2 * max(stock.held[MARKET], 0))
            if stock.tokens_owed:
                self.put(id, LIQUIDATION)

    # Loans

    def loans(self, id: str) -> int:
        return self.state.companies[id].books.loans or 0

    def loans_out(self) -> int:
        return sum(map(self.loans, self.state.companies))

    def most_loans(self, id: str) -> int:
        return self.stock(id).size + (LAND_GRANT in self.state.companies[id].privates)

    def loan_limit(self, id: str) -> int:
        return self.loans(id) + self.loans_open(id)

    def loans_open(self, id: str, returning: int = 0) -> int:
        return max(min(self.most_loans(id) - self.loans(id), LOANS - self.loans_out() + returning), 0)

    def buying_power(self, id: str) -> int:
        return (self.cash(id) or 0) + self.state.rules.treasury.loan * self.loans_open(id)

    def before(self, entry: Entry) -> None:
        if entry.type not in ("take_loan", "payoff_loan"):
            super().before(entry)

    def borrow(self, id: str, count: int) -> None:
        super().borrow(id, count)
        self.move(id, "left" if count > 0 else "right", 2 * abs(count))

    def can_repay(self, id: str) -> bool:
        return bool(self.loans(id)) and (self.cash(id) or 0) >= self.state.rules.treasury.loan

    def set_rate(self) -> None:
        """Fix the round's interest, which rises after five loans, or from five players, four then six."""
        loans = self.loans_out()
        steps = (loans + 7) // 6 if len(self.seats) >= 5 else (loans + 4) // 5
        self.rate = LEAST_INTEREST * max(steps, 1)

    def interest(self, id: str) -> int:
        is_granted = self.loans(id) and LAND_GRANT in self.state.companies[id].privates
        return self.rate * self.loans(id) - (self.rate - LEAST_INTEREST) * bool(is_granted)

    def pay_interest(self, id: str) -> None:
        """A company that cannot pay, even by borrowing, is liquidated."""
        if (cash := self.cash(id)) is None:
            return
        while cash < self.interest(id) and self.loans_open(id):
            self.borrow(id, 1)
            cash = self.cash(id) or 0
        if cash < self.interest(id):
            self.put(id, LIQUIDATION)
        self.charge(id, min(cash, self.interest(id)))

    # Shares

    def found(self, id: str, president: str, bid: int) -> None:
        space = self.grid.highest(bid // 2, "ps")
        self.start_minor(id, president, 2 * self.grid.prices[space], space)
        self.stock(id).president = president
        self.stock(id).held[president] = 2

    def grow(self, id: str, size: int) -> None:
        """Issue shares up to that size, for which the company owes tokens."""
        stock = self.stock(id)
        while stock.size < size and stock.size in GROWN:
            grown = GROWN[stock.size]
            stock.held[TREASURY] += grown - stock.size
            if stock.unsold is not None:
                stock.unsold.update(map(str, range(stock.size - 1, grown - 1)))
            stock.size = grown
            stock.tokens_owed += max(min(NEW_TOKENS[grown], MOST_TOKENS - stock.tokens), 0)

    def buy_tokens(self, id: str) -> bool:
        """Buy the tokens that the company owes, and say whether it could."""
        stock = self.stock(id)
        if TOKEN_PRICE * stock.tokens_owed > (self.cash(id) or 0) and self.knows_holders:
            return False
        self.charge(id, TOKEN_PRICE * stock.tokens_owed)
        stock.tokens += stock.tokens_owed
        stock.tokens_owed = 0
        return True

    def hand_over(self, id: str, giver: str, taker: str, count: int = 1) -> None:
        stock = self.stock(id)
        stock.held[giver] -= count
        stock.held[taker] += count
        self.update(id)

    def update(self, id: str) -> None:
        stock = self.stock(id)
        if stock.president in self.seats:
            seat = self.seats.index(stock.president)
            heir = shares.heir((*self.seats[seat:], *self.seats[:seat]), stock.held.__getitem__, 2)
            stock.president = heir or stock.president

    def buy(self, id: str, entry: Entry) -> None:
        stock = self.stock(id)
        price = self.price(id) or 0
        for _, number in entry.shares():
            if entry.actor == "company":
                self.charge(id, price)
                self.hand_over(id, MARKET, TREASURY)
                stock.unsold = None if stock.unsold is None else stock.unsold | {number}
                continue
            is_unsold = stock.held[MARKET] <= 0
            if not is_unsold and stock.held[TREASURY]:
                if stock.unsold is None:
                    self.lose_all(f"a share of {id} is bought from the market or its treasury")
                is_unsold = number in (stock.unsold or ())
            self.pay(id, price * is_unsold)
            self.hand_over(id, TREASURY if is_unsold else MARKET, entry.entity)
            stock.unsold = stock.unsold and stock.unsold - {number}
        if not stock.held[TREASURY]:
            stock.unsold = set()

    def sell(self, id: str, entry: Entry) -> None:
        self.hand_over(id, entry.entity, MARKET, entry.number("percent") * self.stock(id).size // 100)

    def close_market_shorts(self) -> None:
        """Have the bank buy treasury shares for the shorts that bankrupts have left it."""
        for id, stock in self.stocks.items():
            while (price := self.price(id)) and stock.held[MARKET] < 0 < stock.held[TREASURY]:
                self.pay(id, price)
                self.hand_over(id, TREASURY, MARKET)

    def bankrupt(self, entry: Entry) -> None:
        state = self.state
        for id, stock in self.stocks.items():
            stock.held[MARKET] += stock.held.pop(entry.entity, 0)
            if stock.president == entry.entity:
                stock.president = None
                self.put(id, LIQUIDATION)
        state.order = tuple(id for id in state.order if id in state.had_turn or not self.is_liquidated(id))

    # Mergers and acquisitions

    def merge(self, id: str, target: str) -> None:
        ours = self.stock(id)
        theirs = self.stock(target)
        total = (self.price(id) or 0) + (self.price(target) or 0)
        self.put(id, self.grid.highest(total if ours.size == 2 else total // 2))
        if ours.size == 2:
            self.grow(id, 5)
            ours.tokens_owed = 0
            if theirs.president and theirs.president != ours.president:
                self.pay(id, self.price(id))
                self.hand_over(id, TREASURY, theirs.president)
                ours.unsold = {"2", "3"}
        else:
            ours.size = 10
            ours.held.update(theirs.held)
            if theirs.held[TREASURY]:
                ours.unsold = None
            self.update(id)
        self.take_over(id, target)

    def take_over(self, id: str, target: str) -> None:
        buyer = self.state.companies[id]
        self.pay(id, self.cash(target))
        buyer.books = buyer.books._replace(loans=self.loans(id) + self.loans(target))
        self.stock(id).tokens = min(self.stock(id).tokens + self.stock(target).tokens, MOST_TOKENS)
        companies.take_over(self.state, target, id)

    def prepare_sale(self, id: str) -> None:
        """Set aside the cash and loans of a company in liquidation, or pay any other for its own shares."""
        if self.is_liquidated(id):
            company = self.state.companies[id]
            company.books = company.books._replace(cash=0, loans=0)
        else:
            self.pay(id, (self.price(id) or 0) * self.stock(id).held[TREASURY])

    def means(self, id: str, target: str) -> int:
        """Return the most that the company could pay for the other."""
        loans = self.loans_open(id, self.loans(target)) - self.loans(target)
        return (self.cash(id) or 0) + (self.cash(target) or 0) + self.state.rules.treasury.loan * loans


class UsaSteps(Steps):
    """Each step is ended as soon as nothing is possible in it, since interest falls due with no entry."""

    ledger: UsaLedger
    order = ("track", "token", "pullman", "run", "dividend", "trains", "loans")

    def begin(self) -> None:
        super().begin()
        self.has_borrowed = False

    def note(self, entry: Entry) -> None:
        self.has_borrowed |= entry.type == "take_loan"

    def moves_over(self) -> list[str]:
        steps = {"tile": "track", "token": "token", "train": "trains"}
        return [kind for kind, step in steps.items() if self.reached > self.order.index(step)]

    def affords(self, id: str, price: int | None) -> bool:
        return price is not None and (not self.ledger.knows_holders or self.ledger.buying_power(id) >= price)

    def has_power(self, name: str) -> bool:
        return super().has_power(name) and name not in self.state.turn.powers

    def track(self, id: str) -> bool:
        if self.can_lay(id):
            return True
        board = self.state.board
        privates = self.state.companies[id].privates
        if "P6" in privates and any(
            board.tiles[stop.hex].tile.color == "red" for stop in network(board, id).stops
        ):
            return True
        if "P20" not in privates or "P20" in self.state.uses or not self.ledger.spare_tokens(id):
            return False
        return any(
            stop.kind == "city" and not board.has_room(stop) and id not in board.holders(stop)
            for stop in network(board, id).stops
        )

    def owns_pullman(self, id: str) -> bool:
        return any(card.type == PULLMAN for card in self.state.companies[id].trains)

    def pullman(self, id: str) -> bool:
        is_on_sale = any(card.type == PULLMAN for card in trains.on_sale(self.state))
        return is_on_sale and not self.owns_pullman(id) and self.has_room(id) and self.affords(id, 1)

    def has_room(self, id: str) -> bool:
        return trains.room(self.state, self.state.companies[id]) > 0

    def has_train(self, id: str) -> bool:
        return any(card.type != PULLMAN for card in self.state.companies[id].trains)

    def run(self, id: str) -> bool:
        board = self.state.board
        if self.state.turn.has_run or not self.has_train(id):
            return False
        stops = [stop for stop in network(board, id).stops if stop.kind != "mine"]
        return len(stops) > 1 and any(joins_another_stop(board, home) for home in board.homes(id))

    def dividend(self, id: str) -> bool:
        return self.state.revenue > 0 and self.state.paid_out is None

    def trains(self, id: str) -> bool:
        return self.affords(id, min(self.train_prices(id), default=None))

    def loans(self, id: str) -> bool:
        ledger = self.ledger
        return bool(ledger.loans_open(id)) or (ledger.can_repay(id) and not self.has_borrowed)
