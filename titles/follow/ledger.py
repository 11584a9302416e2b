"""Keeps each company's books from the entries of a log, and gives up whatever the log contradicts.

A company's cash and loans are in its `books`, where events can reach them. The rest is in its `Account`.
Where prices are not known they are still moved, by every fall that the log allows and only the rises that it
proves, which tells who may have closed.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from hexgrid.placed import Lay
from hexgrid.support.errors import BadInput, quote
from titles.exports.entries import Entry
from titles.exports.ids import split_id, split_share
from titles.exports.stream import Payment
from titles.follow.hypotheses import Closure
from titles.follow.progress import Progress
from titles.formats.money_rules import Market
from titles.model.draws import SiteRandom
from titles.model.position import Position
from titles.model.state import Books, Moment
from titles.rules import companies, income, market, shares, tokens, trains, treasury
from titles.rules.events import announce, by_players
from titles.rules.market import Space
from titles.rules.shares import MARKET, OUT_OF_PLAY, PRESIDENTS, TREASURY, Certificates
from titles.rules.track import TrackRules

NO_MARKET = Market(())


@dataclass
class Account:
    """This is a company's stock."""

    percents: tuple[int, ...]
    """This is what each certificate is worth, by its number."""
    holders: Certificates
    capitalisation: str
    space: Space | None = None
    arrival: int = 0
    par: int | None = None
    floated: bool = False
    extra_tokens: int = 0
    """It has had this many tokens besides its charter's."""
    later_tokens: tuple[int, ...] = ()
    """These are the prices of any more that it has gained as spares, to place after the others."""

    @property
    def share(self) -> int:
        """This is the percentage that a price is quoted for."""
        return self.percents[1] if len(self.percents) > 1 else self.percents[0]

    @property
    def president(self) -> str | None:
        holder = self.holders.get(PRESIDENTS)
        return None if holder in (TREASURY, MARKET) else holder

    def worth(self, numbers: Iterable[int]) -> int:
        return sum([self.percents[number] for number in numbers])

    def held(self, holder: str) -> int:
        if holder not in self.holders.counts:
            return 0
        return sum([self.percents[number] for number, owner in self.holders.items() if owner == holder])

    def give(self, numbers: Iterable[int], holder: str) -> None:
        self.holders = self.holders.given(numbers, holder)

    def hand_over(self, giver: str, taker: str, percent: int) -> None:
        """Move ordinary certificates worth that much."""
        for number in self.in_order_of_giving(giver):
            if number != PRESIDENTS and self.percents[number] <= percent:
                self.give([number], taker)
                percent -= self.percents[number]

    def in_order_of_giving(self, giver: str) -> list[int]:
        """Return the holder's certificates, the longest held first."""
        return self.holders.of(giver)


class Ledger:
    """Each method is one rule, which a family's own ledger may replace."""

    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        self.state = state
        self.market = state.rules.market or NO_MARKET
        self.grid = market.grid_of(self.market.rows, self.market.top_goes_right, self.market.zigzag)
        self.seats = seats
        self.accounts: dict[str, Account] = {}
        self.bids: dict[str, tuple[int, str]] = {}
        """This is the highest bid for each private or company, with its bidder."""
        self.knows_prices = self.knows_holders = state.rules.books
        self.arrivals = 0

    # What is known

    def account(self, id: str) -> Account:
        if id not in self.accounts:
            percents = self.certificates(id)
            holders = Certificates(dict.fromkeys(range(len(percents)), TREASURY))
            if count := self.state.title.company_facts(id).in_pool:
                holders = holders.given(list(holders)[1:][-count:], MARKET)
            self.accounts[id] = Account(percents, holders, self.state.rules.treasury.capitalisation)
        return self.accounts[id]

    def certificates(self, id: str) -> tuple[int, ...]:
        charter = self.state.title.company_facts(id)
        count = min(charter.shares or 10, 100)
        if count == 1:
            return (100,)
        return charter.certificates or (200 // count, *[100 // count] * (count - 2))

    def cash(self, id: str) -> int | None:
        return self.state.companies[id].books.cash if id in self.state.companies else None

    def price(self, id: str) -> int | None:
        space = self.account(id).space
        return self.grid.prices[space] if space and self.knows_prices else None

    def spare_tokens(self, id: str) -> int:
        charter = self.state.title.company_facts(id)
        account = self.account(id)
        count = (
            (charter.tokens or len(charter.token_costs)) + account.extra_tokens + len(account.later_tokens)
        )
        return max(count - len(self.state.tokens_of(id)), 0)

    def is_parred(self, id: str) -> bool:
        return self.account(id).par is not None

    def has_floated(self, id: str) -> bool:
        return self.account(id).floated

    def owner(self, private: str) -> str | None:
        """Return the player who won or last bought the private."""
        return self.bids[private][1] if private in self.bids else None

    def privates_at_hand(self, id: str) -> tuple[str, ...] | None:
        """Return the privates that the company's president holds, if that is known."""
        president = self.account(id).president
        if not (self.knows_holders and president):
            return None
        return tuple(sorted(name for name in self.state.unbought or () if self.owner(name) == president))

    def loan_limit(self, id: str) -> int | None:
        """Return how many loans the company may hold, if it takes them by an action and that is known."""
        return None

    def books(self, id: str) -> Books:
        account = self.account(id)
        president = account.president if self.knows_holders else None
        known = self.state.companies[id].books
        count = self.state.title.company_facts(id).shares if account.share == 10 else 100 // account.share
        return Books(known.cash, self.price(id), president, known.loans, known.shares or count)

    def payment(self, id: str, revenue: int, subsidy: int) -> Payment | None:
        account = self.account(id)
        if not (self.knows_holders and account.president):
            return None
        payout = self.state.title.company_facts(id).payout
        stakes = {seat: held * payout / 100**2 for seat in self.seats if (held := account.held(seat))}
        return Payment(revenue, subsidy, account.president, stakes)

    # Checks

    def lose_cash(self, id: str, reason: str) -> None:
        if self.cash(id) is not None:
            treasury.pay(self.state, id, None)
            self._note_lapse(reason, f"{id}'s treasury is")

    def lose_prices(self, reason: str) -> None:
        if self.knows_prices:
            self.knows_prices = False
            self._note_lapse(reason, "share prices and the operating order are")

    def lose_all(self, reason: str) -> None:
        if self.knows_holders:
            self.knows_holders = self.knows_prices = False
            for id in self.state.companies:
                treasury.pay(self.state, id, None)
            self._note_lapse(reason, "the companies' books are")

    def _note_lapse(self, reason: str, subject: str) -> None:
        self.state.lapses += (f"At action {self.state.action}, {reason}, so {subject} not known from there.",)

    def pay(self, id: str | None, amount: int | None) -> None:
        """Add to a treasury or take from it, and check that it is not overdrawn."""
        if id and amount is None:
            self.lose_cash(id, "a sum changes hands that the log does not show")
        treasury.pay(self.state, id, amount)
        if id and (self.cash(id) or 0) < 0:
            self.lose_cash(id, f"{id} spends more than its books show")

    def charge(self, id: str, price: int | None) -> None:
        self.pay(id, None if price is None else -price)

    # Moments and entries

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "closing":
            self.accounts.pop(moment.company or "", None)
        elif moment.on == "starting" and moment.company and self.knows_holders:
            state.companies[moment.company].books = Books(
                state.title.company_facts(moment.company).cash, loans=0
            )

    def before(self, entry: Entry) -> None:
        """Take what the entry costs, while the board and the trains are as they were before it."""
        state = self.state
        if entry.actor == "player" and entry.type in ("bid", "buy_company"):
            self.note_bid(entry)
        if not state.rules.books or entry.actor == "player" or entry.type == "pass":
            return
        if not (id := state.behind(entry)) or id not in state.companies:
            return
        if entry.type == "lay_tile" and self.cash(id) is not None:
            cost = self.lay_cost(id, entry)
            treasury.help_with_track(state, id, cost)
            self.pay(id, -cost)
        elif entry.type == "place_token":
            self.buy_token(id, entry)
        elif entry.type == "buy_train":
            self.buy_train(id, entry.text("train"), _price_in(entry))
        elif entry.type == "buy_company":
            self.charge(id, _price_in(entry))
        elif entry.type in ("take_loan", "payoff_loan"):
            self.borrow(id, 1 if entry.type == "take_loan" else -1)
            state.turn = state.turn._replace(over=(*state.turn.over, "loan"))

    def note_bid(self, entry: Entry) -> None:
        lot = entry.given("company") or entry.given("corporation") or entry.given("minor")
        price = entry.record.get("price")
        if not lot or not isinstance(price, int):
            return
        if entry.type == "buy_company" or lot not in self.bids or price > self.bids[lot][0]:
            self.bids[lot] = (price, entry.entity)

    # Costs

    def lay_cost(self, id: str, entry: Entry) -> int:
        """Return what the lay costs the company, less any income from it."""
        state = self.state
        if split_id(entry.text("tile"), "tile")[0] in state.rules.ignored_tiles:
            return 0
        private = state.title.privates[entry.private] if entry.private else None
        if private and not (
            private.by_president or state.private_owner(entry.entity)
        ):  # it lays for a player
            return 0
        lay = self.lay_in(entry)
        rules = TrackRules(Position.of(state, id), state.turn.laid, entry.private)
        return rules.cost(lay) - rules.costs.income(lay.hex)

    def lay_in(self, entry: Entry) -> Lay:
        title = self.state.title
        tile = title.tile(split_id(entry.text("tile"), "tile")[0])
        return title.map.placed_tile(title.hex(entry.text("hex")), tile, entry.number("rotation")).lay

    def token_cost(self, id: str) -> int:
        """Return the usual price of the company's next token."""
        costs = (*self.state.title.company_facts(id).token_costs, *self.account(id).later_tokens)
        used = max(len(costs) - self.spare_tokens(id), 0)
        return next(iter(costs[used:]), tokens.token_rules(self.state.title).cost)

    def buy_token(self, id: str, entry: Entry) -> None:
        state = self.state
        if state.lifted or entry.record.get("token_type") == "neutral" or not state.companies[id].has_home:
            return
        private = state.title.privates[entry.private] if entry.private else None
        hex = state.city_named(entry).hex
        self.charge(id, tokens.token_price(state, id, self.token_cost(id), hex, entry.private))
        if private and private.extra_token and not private.token:
            self.account(id).extra_tokens += 1

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        state = self.state
        if seller := trains.holder(state, train):
            self.pay(seller.id, price)
        cash = self.cash(id)
        may_be_helped = state.rules.treasury.president_may_help or not trains.counted(
            state, state.companies[id]
        )
        if may_be_helped and price is not None and cash is not None:
            price = min(price, cash)
        self.charge(id, price)

    def borrow(self, id: str, count: int) -> None:
        """Take that many loans, or repay them if the count is negative."""
        treasury.borrow(self.state, id, count)
        self.pay(id, 0)

    # Shares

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

    # Prices

    def put(self, id: str, space: Space) -> None:
        """Move the price. A company that arrives goes behind those already there, or closes."""
        account = self.account(id)
        if space != account.space:
            self.arrivals += 1
            account.space = space
            account.arrival = self.arrivals
        if self.market.flags and (company := self.state.companies.get(id)):
            earned = [flag for zone, flag in self.market.flags.items() if self.grid.is_in(space, zone)]
            company.flags = company.flags.difference(self.market.flags.values()).union(earned)
        if self.knows_prices and self.grid.closes(space):
            companies.close(self.state, id)

    def move(self, id: str, way: str, steps: int = 1) -> None:
        """Move the price "up", "down", "left" or "right", if the company has one."""
        grid = self.grid
        if not (space := self.account(id).space) or self.state.phase in self.market.frozen_in:
            return
        if self.market.to_the_ends and way in ("left", "right"):
            way = "down" if way == "left" else "up"
            steps *= grid.stride
        for _ in range(min(steps, len(grid.prices))):
            to = space
            if way == "right":
                to = self._right(id, space)
            elif not grid.closes(space):
                to = {"up": grid.up, "down": grid.down, "left": grid.left}[way](space)
            if not self._is_shut(to):
                space = to
        self.put(id, space)

    def _is_shut(self, space: Space) -> bool:
        zones = self.market.shut_until.items()
        return any(
            self.grid.is_in(space, zone) and not self.state.has_reached(phase) for zone, phase in zones
        )

    def _right(self, id: str, space: Space) -> Space:
        grid = self.grid
        ledge = None if grid.is_in(space, self.market.ledge) else self.market.ledge
        is_at_ceiling = grid.is_in(space, self.market.ceilings.get(self.state.kind(id)))
        return grid.right(space, lambda to: is_at_ceiling or grid.is_in(to, ledge) or self._is_shut(to))

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        steps = market.sale_steps(self.market, seller, percent // max(self.account(id).share, 10))
        if not steps:
            return
        self.move(id, "down", steps - 1)
        space = self.account(id).space
        ledge = self.market.ledge
        if space and (self.grid.is_in(space, ledge) or not self.grid.is_in(self.grid.down(space), ledge)):
            self.move(id, "down")

    def watch(self, id: str) -> None:
        """Put the company in doubt if its price may have closed it, and go on as if it had not."""
        while (space := self.account(id).space) and self.grid.closes(space):
            self.state.note_possible_closure(Closure(id))
            self.move(id, "right")
            if self.account(id).space == space:
                break

    @property
    def may_miss_closures(self) -> bool:
        return self.grid.can_close and not self.knows_prices

    # Dividends

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        """Share out a run's revenue and move the price. Return what went to the shareholders."""
        account = self.account(id)
        paid = treasury.paid_out(revenue, how, 100 // account.share)
        if self.state.rules.treasury.rounds_down:
            paid = treasury.paid_in_whole_sums(revenue, how, 100 // account.share)
        if (percent := self.state.title.company_facts(id).payout) < 100:
            paid = revenue * percent // 100
        self.pay(id, revenue - paid + treasury.part_of(paid, self.earning_percent(id)))
        self.move_on_dividend(id, revenue, paid)
        return paid

    def earning_percent(self, id: str) -> int:
        """Return how much of a dividend goes to the company itself."""
        account = self.account(id)
        usual = "pool" if account.capitalisation == "full" else "unsold"
        paid_for = self.state.rules.treasury.paid_for or usual
        return 0 if paid_for == "none" else account.held(MARKET if paid_for == "pool" else TREASURY)

    def move_on_dividend(self, id: str, revenue: int, paid: int) -> None:
        if space := self.account(id).space:
            price = self.grid.prices[space]
            steps = market.dividend_steps(self.market, self.state.kind(id), price, paid, paid == revenue)
            self.move(id, "right" if steps > 0 else "left", abs(steps))

    # Rounds

    def end_stock_round(self) -> None:
        for id in self.operating_order():
            if self.knows_prices and self.market.sold_out_rises and self.is_sold_out(id):
                self.move(id, "up")
            elif self.market.falls_in_market and self.may_be_in_pool(id):
                self.move(id, "down")
                self.watch(id)

    def is_sold_out(self, id: str) -> bool:
        account = self.account(id)
        return len(account.percents) > 1 and account.holders.counts.keys().isdisjoint((TREASURY, MARKET))

    def may_be_in_pool(self, id: str) -> bool:
        return MARKET in self.account(id).holders.counts

    def pay_privates(self) -> None:
        if any(each.privates for each in self.state.title.fixed_income.values()):
            return
        for id, company in self.state.companies.items():
            self.pay(id, sum([self.income(private) for private in company.privates]))

    def income(self, private: str) -> int:
        return income.private_income(self.state.title, private, self.state.phase)

    def rounds_in_set(self) -> int:
        state = self.state
        if 0 < state.stock_rounds <= len(state.rules.sets):
            return state.rules.sets[state.stock_rounds - 1]
        return state.title.phases[state.phase].operating_rounds

    def operating_order(self) -> list[str]:
        """Return the floated companies in order, as prices stand."""
        return sorted(filter(self.has_floated, self.state.companies), key=self.rank)

    def rank(self, id: str) -> tuple[int, ...]:
        account = self.account(id)
        kind = self.state.kind(id)
        group = (kind in self.market.last) - (kind in self.market.first)
        if not account.space:
            return group, 0, list(self.state.title.companies or self.state.companies).index(id)
        if self.market.lowest_first_at_start and self._is_first_round_to_sort():
            return group, 1, self.grid.prices[account.space], account.arrival
        return group, 1, *self.grid.rank(account.space), account.arrival

    def _is_first_round_to_sort(self) -> bool:
        """Once its last turn has begun, the order that is asked for is the next round's."""
        state = self.state
        is_first = state.operating_rounds <= 1 and state.is_operating
        return is_first and (not state.had_turn or bool(state.yet_to_operate()))

    def sort_again(self) -> None:
        """Put those that have yet to operate in this round in order, as prices now stand."""
        state = self.state
        if self.knows_prices:
            state.order = (*state.had_turn, *sorted(state.yet_to_operate(), key=self.rank))


def _price_in(entry: Entry) -> int | None:
    return entry.number("price") if entry.given("price") else None
