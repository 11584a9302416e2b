"""Tells rounds and turns apart, which no action marks, and makes the changes that come with them."""

from collections import Counter

from hexgrid.support.errors import BadInput
from titles.exports.entries import Entry
from titles.follow import events
from titles.follow.foresight import Foresight
from titles.follow.ledger import Happening, Ledger
from titles.follow.prices import Prices
from titles.follow.suspicions import Closure, Suspicion
from titles.formats.following_rules import Following
from titles.model.position import START_OF_TURN
from titles.model.title import Title

LAY, RUN, DIVIDEND, PURCHASE = range(4)
SHARE = 10  # percent
MOST_NESTED = 50
_STAGES = {"lay_tile": LAY, "run_routes": RUN, "dividend": DIVIDEND, "buy_train": PURCHASE}
_OF_A_TURN = {*_STAGES, "place_token", "buy_company", "pass"}
_OF_A_STOCK_ROUND = {"pass", "par", "bid", "buy_shares", "buy_company"}


class Rounds:
    def __init__(
        self, title: Title, options: frozenset[str], players: int, seed: int, foresight: Foresight
    ) -> None:
        assert title.following
        self.title, self.foresight = title, foresight
        self.rules: Following = title.following
        self.ledger = Ledger(title, options, players, seed, self.happen)
        self.prices = Prices(self.rules.market) if self.rules.market else None
        self.suspicions: dict[str, Suspicion] = {}
        self.index = -1
        """Of the action in hand."""
        self.operating = False
        self.stock_rounds, self.rounds_in_set, self.operating_rounds = 1, 0, 0
        self.had_turn: list[str] = []
        """In this operating round, in order."""
        self.current: str | None = None
        self.stage, self.turn = LAY, START_OF_TURN
        self.takings = self.paid_out = 0
        self.priced_run = 0
        """What the run in hand earns on the followed board, where its record does not say."""
        self._past_dividend = False
        self._times: Counter[tuple[str, str]] = Counter()
        self._happenings = 0
        self.just_started: str | None = None
        """The company that the action before this one has parred."""

    @property
    def round(self) -> str:
        return f"OR {self.stock_rounds}.{self.rounds_in_set}" if self.operating else f"SR {self.stock_rounds}"

    def happen(self, happening: Happening) -> None:
        if happening.action and happening.private:
            self._times[happening.on, happening.private] += 1
            happening = happening._replace(number=self._times[happening.on, happening.private])
        self._happenings += 1
        if self._happenings > MOST_NESTED:
            raise BadInput("the title's events set each other off without end")
        for event in self.rules.events:
            if event.on == happening.on and events.is_due(event, happening, self.ledger):
                events.carry_out(event, happening.company, self.ledger)
        self._happenings -= 1

    def notice(self, action: Entry) -> None:
        """Move on to the round and turn that the action belongs to."""
        if action.actor == "player" and self.is_in_stock_round(action):
            self.begin_stock_round()
        elif action.actor == "company" and self.is_in_turn(action):
            stage = _STAGES.get(action.type)
            goes_back = stage is not None and (stage < self.stage or stage == self.stage == RUN)
            if action.entity != self.current or goes_back:
                self.begin_turn(action.entity)
            self.advance(stage)

    def is_in_stock_round(self, action: Entry) -> bool:
        return action.type in _OF_A_STOCK_ROUND

    def is_in_turn(self, action: Entry) -> bool:
        firm = self.ledger.firms.get(action.entity)
        if self.has_extra_run(action.entity) or (action.type == "dividend" and action.entity != self.current):
            return False
        chooses_home = (
            action.type == "place_token" and not (firm and firm.has_home) and not self.ledger.layout.lifted
        )
        lays_home = (
            action.type == "lay_tile" and self.just_started == action.entity and self.rules.homes == "par"
        )
        return action.type in _OF_A_TURN and (self.operating or not (chooses_home or lays_home))

    def has_extra_run(self, company: str) -> bool:
        flags = self.ledger.firms[company].flags if company in self.ledger.firms else ()
        return any(self.title.flags[flag].lasts == "for an extra run" for flag in flags)

    def advance(self, stage: int | None) -> None:
        if stage is not None:
            self.stage = stage
        if self.stage > RUN:
            self.pass_dividend()

    def begin_stock_round(self) -> None:
        if self.rounds_in_set:
            self.end_round()
            self.happen(Happening("end of set"))
            self.stock_rounds, self.rounds_in_set = self.stock_rounds + 1, 0
            self.happen(Happening("stock round", number=self.stock_rounds))

    def begin_round(self) -> None:
        if self.prices and self.prices.market.falls_in_market and not self.rounds_in_set:
            for company in [id for id, firm in self.ledger.firms.items() if firm.in_market]:
                self.prices.sell(company, 1)
                self.watch_price(company)
        self.operating, self.had_turn = True, []
        self.rounds_in_set, self.operating_rounds = self.rounds_in_set + 1, self.operating_rounds + 1
        for company, firm in list(self.ledger.firms.items()):
            for card in firm.trains:
                card.resting = False
            if self.rules.homes == "start of round" and self.is_afloat(company):
                self.ledger.place_home(company)
        self.happen(Happening("start of round", number=self.operating_rounds))

    def is_afloat(self, company: str) -> bool:
        firm = self.ledger.firms[company]
        return (
            bool(firm.percent_sold)
            and firm.percent_sold + SHARE * len(firm.shares) >= self.rules.float_percent
        )

    def end_round(self) -> None:
        if not self.operating:
            return
        self.end_turn()
        self.operating = False
        for company in [
            id for id, firm in self.ledger.firms.items() if firm.has_home and id not in self.had_turn
        ]:
            self.miss_turn(company)
        self.happen(Happening("end of round", number=self.operating_rounds))

    def miss_turn(self, company: str) -> None:
        """It has had no action in a whole operating round."""
        if not self.rules.acts_every_round:
            self.use_up(company)
            self._move_price(company, 0)
        elif Closure(company).key in self.suspicions:
            self.settle(Closure(company).key)
        elif self.prices and self.ledger.firms[company].turns:
            self.suspect(Closure(company))

    def begin_turn(self, company: str) -> None:
        self.end_turn()
        if company in self.had_turn:
            self.end_round()
        if not self.operating:
            self.begin_round()
        firm = self.ledger.firm(company)
        self.ledger.place_home(company)
        firm.turns += 1
        self.had_turn.append(company)
        self.current, self.stage, self.turn = company, LAY, START_OF_TURN._replace(first=firm.turns == 1)
        self.takings, self.paid_out, self._past_dividend = 0, 0, False
        if firm.turns == 1:
            self.happen(Happening("first turn", company))

    def pass_dividend(self) -> None:
        """The step comes in every turn, with an action or without."""
        if self.current and not self._past_dividend:
            self._past_dividend = True
            self.use_up(self.current)

    def use_up(self, company: str) -> None:
        """What lasts only to the company's next run."""
        if firm := self.ledger.firms.get(company):
            firm.trains = [card for card in firm.trains if not card.obsolete]
            firm.flags = {flag for flag in firm.flags if self.title.flags[flag].lasts == "for good"}

    def end_turn(self) -> None:
        if company := self.current:
            self.pass_dividend()
            self.current = None
            self._move_price(company, self.paid_out)

    def _move_price(self, company: str, paid: int) -> None:
        if self.prices:
            self.prices.pay(company, paid, in_full=paid == self.takings)
            self.watch_price(company)

    # What the log leaves open

    def watch_price(self, company: str) -> None:
        if self.prices and self.prices.is_closing(company):
            self.suspect(Closure(company))
            self.prices.survive(company)

    def suspect(self, closure: Closure) -> None:
        """Unless the company shows itself again."""
        if closure.company in self.ledger.firms and not self.foresight.lives_on(
            closure.company, self.index - 1
        ):
            self.suspicions.setdefault(closure.key, closure)

    def settle(self, key: str) -> None:
        """There is evidence that it is so."""
        self.suspicions.pop(key).come_true(self.ledger)
