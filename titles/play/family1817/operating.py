"""Plays the operating round. A turn is track, token, run, dividend, trains, interest and repayment."""

from collections.abc import Iterator

from hexgrid.placed import Place
from titles.model.title import Marker
from titles.play.core import actions as act
from titles.play.core import depot, market, tokens, track
from titles.play.core.actions import Action, LegalAction
from titles.play.core.running import PayingOut, Running
from titles.play.core.state import State
from titles.play.core.steps import Automatic, CompanyStep, first_objection
from titles.play.family1817 import money
from titles.play.family1817.crisis import call_in_debts
from titles.rules.moves import place_marker


def begin(state: State) -> None:
    state.rate = money.interest_rate(state.facts, money.loans_out(state))
    for company in state.companies.values():
        for private in [state.title.privates[name] for name in company.privates]:
            if private.power == "mail" and company.trains:
                state.bank.pay(company, private.amount)
    state.schedule(*(Automatic(_operate, (company.id,)) for company in market.operating_order(state)))


def _operate(state: State, name: str) -> None:
    if not market.in_liquidation(state, state.companies[name]):
        state.begin_turn(name)
        steps = (Laying, PlacingToken, RunningTrains, BuyingTrains, Repaying)
        state.schedule(*(step(name) for step in steps), OperatingTurn1817(name), depot.Discarding())


class OperatingTurn1817(money.Borrowing):
    """This is what a company may do at any point of its turn."""

    offers_asides = True

    def waits(self, state: State) -> bool:
        return False

    def finish(self, state: State) -> None:
        if not self.acting(state).trains:
            money.liquidate(state, self.acting(state))

    def candidates(self, state: State) -> Iterator[LegalAction]:
        if isinstance(state.steps[-1], Repaying):
            return
        yield act.TakeLoan(self.company)
        for private in self.acting(state).privates:
            yield from (act.PlaceBridge(private, hex) for hex in state.title.privates[private].hexes)

    def check_place_bridge(self, state: State, action: act.PlaceBridge) -> str | None:
        private = state.title.privates.get(action.private)
        if not private or private.power != "bridge" or action.private not in self.acting(state).privates:
            return f"{self.company} has no bridge company {action.private}"
        is_late = isinstance(state.steps[-1], Repaying) and not state.replaying
        return first_objection(
            is_late and "a bridge is placed before the company's loans are settled",
            state.uses.count(action.private) >= private.uses and f"{private.name} has no bridge left",
            action.hex not in private.hexes and f"a bridge goes on {' or '.join(private.hexes)}",
            Marker(action.hex, "bridge") in state.markers and f"{action.hex} already has a bridge",
        )

    def do_place_bridge(self, state: State, action: act.PlaceBridge) -> None:
        place_marker(state, self.company, action.hex, "bridge", action.private)


class Laying(track.LayingTrack, money.Spending):
    doing = "lay track"

    def waits(self, state: State) -> bool:
        rules = self.rules(state)
        return rules.has_lays_left() and self.buying_power(state) >= rules.fee()

    def choices(self, state: State) -> Iterator[LegalAction]:
        return iter(self.lays(state, self.buying_power(state)))

    def check_lay_tile(self, state: State, action: act.LayTile) -> str | None:
        return self.cannot_lay(state, action, self.means(state))

    def do_lay_tile(self, state: State, action: act.LayTile) -> None:
        super().do_lay_tile(state, action)
        state.look_at_map_afresh()


class PlacingToken(CompanyStep):
    doing = "place a token"

    def cities(self, state: State) -> list[Place]:
        return tokens.cities_for(state, self.acting(state))

    def waits(self, state: State) -> bool:
        """The site looks again only after a tile or token is placed, so overlooks a slot freed meanwhile."""
        return self.company not in state.found_no_slot and bool(self.cities(state))

    def may_be_left_out(self, state: State) -> bool:
        return state.slot_freed

    def finish(self, state: State) -> None:
        if not self.done and self.acting(state).spare_tokens:
            state.found_no_slot |= {self.company}

    def choices(self, state: State) -> Iterator[LegalAction]:
        return iter(tokens.placings(self.cities(state)))

    def check_place_token(self, state: State, action: act.PlaceToken) -> str | None:
        return tokens.cannot_place(state.board, self.company, action, self.cities(state))

    def do_place_token(self, state: State, action: act.PlaceToken) -> None:
        tokens.place_token(state, self.acting(state), action, state.bank)
        state.look_at_map_afresh()
        self.done = True


class RunningTrains(Running):
    def earned(self, state: State, run: act.RecordedRun) -> None:
        state.schedule(Paying(self.company, run.revenue))


class Paying(PayingOut):
    def finish(self, state: State) -> None:
        money.pay_dividend(state, self.acting(state), self.revenue, self.how)
        call_in_debts(state, self.acting(state).president)


class BuyingTrains(money.Spending):
    doing = "buy trains"

    def trading(self, state: State) -> bool:
        return state.facts.train_trading or "cross_train" in state.options

    def has_choice(self, state: State) -> bool:
        return depot.might_buy(state, self.acting(state), self.buying_power(state), self.trading(state))

    def is_asked_anyway(self, state: State) -> bool:
        means = self.buying_power(state)
        return self.trading(state) and depot.is_asked_in_vain(state, self.acting(state), means)

    def cost_of(self, state: State, action: Action) -> int:
        return action.price if isinstance(action, act.BuyTrain) else 0

    def finish(self, state: State) -> None:
        money.pay_interest(state, self.acting(state))
        call_in_debts(state, self.acting(state).president)

    def candidates(self, state: State) -> Iterator[LegalAction]:
        yield from depot.bank_offers(state, self.acting(state))
        for card in depot.others_trains(state, self.acting(state)):
            yield act.Priced(act.BuyTrain(self.company, card.id, 1), self.buying_power(state))

    def check_buy_train(self, state: State, action: act.BuyTrain) -> str | None:
        company = self.acting(state)
        is_too_dear = action.price > self.means(state)
        return (
            self.wrong_company(action.company)
            or depot.cannot_buy(state, company, action, self.trading(state))
            or first_objection(not state.replaying and depot.is_held_back(state, action))
            or first_objection(is_too_dear and f"{company.id} cannot raise {action.price}")
        )

    def do_buy_train(self, state: State, action: act.BuyTrain) -> None:
        depot.buy(state, self.acting(state), action)
        if self.waits(state):  # otherwise discards wait until the turn is over
            state.schedule(depot.Discarding())


class Repaying(money.Borrowing):
    """Each loan repaid moves the price right. The company may then borrow again, but not repay after that."""

    borrowed: bool = False

    doing = "repay or take loans"

    def candidates(self, state: State) -> list[LegalAction]:
        return [act.RepayLoan(self.company), act.TakeLoan(self.company)]

    def check_repay_loan(self, state: State, action: act.RepayLoan) -> str | None:
        company = self.acting(state)
        return self.wrong_company(action.company) or first_objection(
            not company.loans and f"{self.company} has no loan",
            money.cannot_repay(state, company),
            self.borrowed and "no loan may be repaid after borrowing again",
        )

    def do_repay_loan(self, state: State, action: act.RepayLoan) -> None:
        money.repay(state, self.acting(state))
        market.move(state, self.acting(state), 1)

    def do_take_loan(self, state: State, action: act.TakeLoan) -> None:
        money.borrow(state, self.acting(state))
        self.borrowed = True
