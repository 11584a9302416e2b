"""Keeps each company's books from the entries of a log: what it pays, what it earns, and when it operates."""

from hexgrid.placed import Lay
from titles.exports.entries import Entry
from titles.exports.ids import split_id
from titles.follow.dealing import Dealing
from titles.model.position import Position
from titles.model.state import Books, Moment
from titles.rules import income, market, tokens, trains, treasury
from titles.rules.shares import MARKET, TREASURY
from titles.rules.track import TrackRules


class Ledger(Dealing):
    """Each method, here or inherited, is one rule, which a family's own ledger may replace."""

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
