"""Plays the operating round. A turn is track, token, run, dividend, trains, interest and repayment."""

from collections.abc import Iterator

from hexgrid.board import Token
from hexgrid.placed import Place
from titles.formats.title_file import MARKING_POWERS
from titles.model.position import Position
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
from titles.rules.track import TrackRules


def begin(state: State) -> None:
    state.rate = money.interest_rate(state.facts, money.loans_out(state))
    for company in state.companies.values():
        for private in [state.title.privates[name] for name in company.privates]:
            if private.power == "contract" or (private.power == "mail" and company.trains):
                state.bank.pay(company, private.amount)
    state.schedule(*(Automatic(_operate, (company.id,)) for company in market.operating_order(state)))


def _operate(state: State, name: str) -> None:
    if not market.in_liquidation(state, state.companies[name]):
        state.begin_turn(name)
        steps = [step(name) for step in (Laying, PlacingToken, RunningTrains, BuyingTrains)]
        repayable = None if state.facts.repay_new_loans else state.companies[name].loans
        state.schedule(*steps, Repaying(name, repayable), OperatingTurn1817(name), depot.Discarding())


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
        is_own = action.private in self.acting(state).privates
        if not (private and is_own and private.power and private.power in MARKING_POWERS):
            return f"{self.company} has no private {action.private} that places a marker"
        marker = private.power
        is_late = isinstance(state.steps[-1], Repaying) and not state.replaying
        return first_objection(
            is_late and f"a {marker} is placed before the company's loans are settled",
            state.uses.count(action.private) >= private.uses and f"{private.name} has no {marker} left",
            action.hex not in private.hexes and f"a {marker} goes on {' or '.join(private.hexes)}",
            Marker(action.hex, marker) in state.markers and f"{action.hex} already has a {marker}",
        )

    def do_place_bridge(self, state: State, action: act.PlaceBridge) -> None:
        marker = state.title.privates[action.private].power or ""
        place_marker(state, self.company, action.hex, marker, action.private)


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
        lifted = self.lay(state, action)
        state.board = state.board.without_tokens(lifted)
        if lifted:
            state.schedule(PuttingBack(self.company, tuple(lifted)))
        state.look_at_map_afresh()


class PuttingBack(Laying):
    """A hex's first track lifts the tokens in its two cities, and the company that laid it puts each back.

    The site lets a private lay its tile meanwhile, with the reach that the lifted tokens gave.
    """

    lifted: tuple[Token, ...]

    doing = "put a lifted token back"
    may_pass = False

    def cities(self, state: State) -> list[Place]:
        return [city for city in state.board.tiles[self.lifted[0].hex].cities if state.board.has_room(city)]

    def rules(self, state: State, private: str | None = None) -> TrackRules:
        board = state.board
        for hex, city, owner in self.lifted:
            if board.has_room(board.city(hex, city)):
                board = board.place_token(hex, owner, city)
        return TrackRules(Position.of(state, self.company).with_board(board), private=private)

    def waits(self, state: State) -> bool:
        return bool(self.lifted)

    def choices(self, state: State) -> Iterator[LegalAction]:
        yield from tokens.placings(self.cities(state))
        yield from (lay for lay in super().choices(state) if isinstance(lay, act.LayTile) and lay.private)

    def check_lay_tile(self, state: State, action: act.LayTile) -> str | None:
        if not action.private:
            return "a lifted token must be put back first"
        return super().check_lay_tile(state, action)

    def check_place_token(self, state: State, action: act.PlaceToken) -> str | None:
        hex, _, owner = self.lifted[0]
        if action.hex != hex:
            return f"the token of {owner} goes back on {hex}"
        return tokens.cannot_place(state.board, owner or "", action, self.cities(state))

    def do_place_token(self, state: State, action: act.PlaceToken) -> None:
        state.board = state.board.place_token(action.hex, self.lifted[0].company, action.city)
        self.lifted = self.lifted[1:]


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
            if state.facts.trains_at_face_value:
                yield act.BuyTrain(self.company, card.id, depot.face_value(state, card))
            else:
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

    repayable: int | None = None
    """Where new loans may not be repaid, this counts those that are left from before the turn."""
    borrowed: bool = False

    doing = "repay or take loans"

    def candidates(self, state: State) -> list[LegalAction]:
        return [act.RepayLoan(self.company), act.TakeLoan(self.company)]

    def check_repay_loan(self, state: State, action: act.RepayLoan) -> str | None:
        company = self.acting(state)
        return self.wrong_company(action.company) or first_objection(
            not company.loans and f"{self.company} has no loan",
            money.cannot_repay(state, company),
            self.repayable == 0 and "a loan may not be repaid in the turn in which it was taken",
            self.borrowed and "no loan may be repaid after borrowing again",
        )

    def do_repay_loan(self, state: State, action: act.RepayLoan) -> None:
        money.repay(state, self.acting(state))
        market.move(state, self.acting(state), 1)
        if self.repayable:
            self.repayable -= 1

    def do_take_loan(self, state: State, action: act.TakeLoan) -> None:
        money.borrow(state, self.acting(state))
        self.borrowed = True
