"""1877: Stockholm Tramways: mergers, and the last round for trains that comes as SL forms.

The players' cash is kept, since it decides who gets an odd share in a merger.
"""

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Closure
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import companies, trains, treasury
from titles.rules.shares import MARKET, PRESIDENTS

ALL_CASH = 1800
"""The players share this at the start."""
MOST_HELD = 60
LAST_TRAIN = "10H"
"""SL forms at the end of the round in which the first of these is bought."""
SL = "SL"
LAST_SET = "last_set"
"""Between these two flags comes a round in which a company with no train may buy one."""


class StockholmLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.purses = {seat: ALL_CASH // len(seats) for seat in seats}

    @property
    def is_round_for_trains(self) -> bool:
        return self.state.flags & {SL, LAST_SET} == {SL}

    def purse(self, id: str) -> int:
        """Return the cash of the company's president."""
        return self.purses.get(self.account(id).president or "", 0)

    def pay_player(self, player: str | None, amount: int) -> None:
        if player in self.purses and player:
            self.purses[player] += amount

    def floats_at(self, id: str) -> int:
        """Shares in the pool do not count as sold."""
        return super().floats_at(id) + self.account(id).held(MARKET)

    def par(self, id: str, entry: Entry) -> None:
        super().par(id, entry)
        self.pay_player(entry.entity, -self.bids.get(id, (0, ""))[0] - 2 * (self.price(id) or 0))

    def buy(self, id: str, entry: Entry) -> None:
        """The only shares bought in an operating round come with a merger, at half price."""
        price = (self.price(id) or 0) // (2 if self.state.is_operating else 1)
        self.pay_player(entry.entity, -price * len(entry.shares()))
        super().buy(id, entry)

    def to_pool(self, id: str, seller: str, numbers: list[int], percent: int) -> None:
        self.pay_player(seller, (self.price(id) or 0) * percent // 10)
        super().to_pool(id, seller, numbers, percent)

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        if SL not in self.state.flags:
            self.move(id, "left", (percent + 10) // 20)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        self.pay_player(self.account(id).president, min((self.cash(id) or 0) - (price or 0), 0))
        super().buy_train(id, train, price)

    def end_purchases(self, id: str) -> None:
        """A company that is left with no train gets all its president's cash."""
        if not self.state.companies[id].trains:
            amount = self.purse(id)
            self.pay_player(self.account(id).president, -amount)
            self.pay(id, amount if self.knows_prices else None)

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        if self.is_round_for_trains:
            return 0
        paid = super().pay_out(id, revenue, how)
        for seat in self.seats:
            self.pay_player(seat, treasury.part_of(paid, self.account(id).held(seat)))
        return paid

    def merge(self, id: str, other: str) -> bool:
        """Join two companies' books, and say whether the president may then buy shares at half price.

        The price is the lower plus half the higher. Each player gets one share for two, and buys the other
        half of an odd one if they can, or else sells it.
        """
        account = self.account(id)
        president = account.president
        self.pay(id, self.cash(other))
        lower, higher = sorted([self.price(id) or 0, self.price(other) or 0])
        if not (self.knows_prices and president in self.seats and president):
            self.lose_all(f"{id} takes over {other} at a price that the books do not have")
            return True
        account.space = None  # so that it goes behind the others, even on the same space
        self.put(id, self.grid.highest(lower + higher // 2))
        seat = self.seats.index(president)
        players = (*self.seats[seat:], *self.seats[:seat])
        stakes = {each: (account.held(each) + self.account(other).held(each)) // 2 for each in players}
        for player in players:
            account.give(account.holders.of(player), MARKET)
        if stakes[president] >= account.percents[PRESIDENTS]:
            account.give([PRESIDENTS], president)
        for player, stake in stakes.items():
            account.hand_over(MARKET, player, stake - account.held(player))
        sellers = [
            player for player in players if stakes[player] % 10 and not self._buy_odd_share(id, player)
        ]
        if not account.president and account.held(president) >= account.percents[PRESIDENTS]:
            self.take_presidency(id, president, MARKET)
        return president not in sellers

    def _buy_odd_share(self, id: str, player: str) -> bool:
        half = (self.price(id) or 0) // 2
        buys = self.purses[player] >= half and self.may_be_in_pool(id)
        self.pay_player(player, -half if buys else half)
        if buys:
            self.account(id).hand_over(MARKET, player, 10)
        return buys


class StockholmSteps(Steps):
    ledger: StockholmLedger
    order = ("early_merger", "track", "token", "run", "dividend", "trains", "late_merger")

    def is_silent(self, id: str) -> bool:
        if self.ledger.is_round_for_trains:
            return not self.trains(id)
        return LAST_SET in self.state.flags and not self.has_route(id)

    def early_merger(self, id: str) -> bool | None:
        return SL not in self.state.flags

    late_merger = early_merger

    def trains(self, id: str) -> bool | None:
        """A president helps a company with no train, and only their other companies sell to it."""
        state = self.state
        ledger = self.ledger
        company = state.companies[id]
        if LAST_SET in state.flags or (SL in state.flags and company.trains):
            return False
        if trains.room(state, company) <= 0:
            return False
        if (cash := ledger.cash(id)) is None:
            return None
        prices = [state.title.trains[card.type].price or 0 for card in trains.on_sale(state)]
        means = cash if company.trains else cash + ledger.purse(id)
        if means >= min(prices, default=means + 1):
            return True
        president = ledger.account(id).president
        sellers = [other for other in self.sellers(id) if ledger.account(other).president == president]
        kinds = [state.title.trains[card.type] for other in sellers for card in state.companies[other].trains]
        return cash > 0 and any(means >= (kind.price or 0) // 25 * 5 for kind in kinds)


class Stockholm(Family):
    entry_types = ("merge",)
    ledger_type = StockholmLedger
    steps_type = StockholmSteps
    ledger: StockholmLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.buyer: str | None = None
        """This player has just merged two companies, and may buy shares at half price."""
        self.is_sl_due = False

    def before(self, entry: Entry) -> Part | None:
        if entry.is_remark:
            return None
        if entry.entity == self.buyer and entry.type in ("pass", "buy_shares"):
            return Part.ASIDE
        self._end_merger()
        return Part.TURN if entry.type == "merge" else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "merge":
            self._merge(state.acting(entry), state.title.company(entry.text("corporation")))
        elif self.buyer and not entry.is_remark:
            id = state.to_move or ""
            if entry.type == "buy_shares":
                self.ledger.buy(id, entry)
            has_cash = self.ledger.purse(id) >= (self.ledger.price(id) or 0) // 2
            is_full = self.ledger.account(id).held(self.buyer) >= MOST_HELD
            if entry.type == "pass" or is_full or (self.ledger.knows_prices and not has_cash):
                self._end_merger()
            return True
        return False

    def _merge(self, id: str, other: str) -> None:
        state = self.state
        steps = state.steps
        ledger = self.ledger
        if steps.reached or steps.passes:
            rounds.share_out(state)
            ledger.end_purchases(id)
            steps.reached = steps.order.index("late_merger")
        steps.passes = 0
        self.buyer = ledger.account(id).president
        may_buy = ledger.merge(id, other)
        doubled = [token for token in state.tokens_of(other) if state.has_token_on(id, token.hex)]
        companies.remove_tokens(state, doubled)
        companies.take_over(state, other, id)
        if not ledger.knows_holders:
            state.note_possible_closure(Closure(id))
        elif not ledger.account(id).president:
            companies.close(state, id, discarding=False)
        if not may_buy or id not in state.companies:
            self._end_merger()

    def _end_merger(self) -> None:
        if self.buyer:
            self.buyer = None
            self.state.steps.reached += 1

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.first_of_type == LAST_TRAIN:
            self.is_sl_due = True
            state.set_length = state.rounds_in_set + 1
        elif moment.on == "end of turn" and moment.company in state.companies and moment.company:
            if state.steps.reached < len(state.steps.order):  # a late merger has seen to it
                self.ledger.end_purchases(moment.company)
        elif moment.on == "end of round" and self.is_sl_due:
            state.flags |= {SL}
        elif moment.on == "end of set" and self.is_sl_due:
            self.is_sl_due = False
            state.flags |= {LAST_SET}
            for id in state.title.companies:
                if id not in state.companies or not state.companies[id].trains:
                    companies.close(state, id)
