"""Plays the operating round: building, run, dividend, absorbing minors, buying and combining trains."""

from collections.abc import Iterator

from titles.play.core import actions as act
from titles.play.core import market, shares
from titles.play.core.actions import Action, LegalAction
from titles.play.core.running import EMPTY_RUN, PayingOut, Running, runnable
from titles.play.core.state import State
from titles.play.core.steps import Automatic, CompanyStep, first_objection
from titles.play.espana import companies, privates
from titles.play.espana.building import Building, PlacingHome, Resumable
from titles.play.espana.privates import BuyingPrivates
from titles.play.espana.trains import BuyingTrains, Combining
from titles.rules.companies import absorb, paid_out
from titles.rules.shares import MARKET, TREASURY
from titles.rules.trains import end_rest, note_run

LAST_ROUND = "last_round"


def begin(state: State) -> None:
    privates.pay_income(state)
    for company in state.companies.values():
        end_rest(company)
    _next_turn(state, frozenset())


def _next_turn(state: State, finished: frozenset[str]) -> None:
    """The order is read afresh each time, since a forced sale can change it."""
    waiting = [company.id for company in market.operating_order(state) if company.id not in finished]
    state.begin_turn(next(iter(waiting), None))
    if name := state.to_move:
        steps = (
            Building,
            RunningTrains,
            Absorbing,
            BuyingTrains,
            Combining,
            BuyingPrivates,
            SpanishOperatingTurn,
        )
        later = Automatic(_next_turn, (finished | {name},))
        state.schedule(PlacingHome(name, name), *(step(name) for step in steps), later)


def automatic(state: State) -> Action | None:
    step = state.steps[-1]
    if (
        isinstance(step, CompanyStep)
        and state.operating_round
        and companies.destination_is_due(state, step.acting(state))
        and not any(isinstance(each, Absorbing) and each.has_merged for each in state.steps)
    ):
        return act.ReachDestination()
    return act.Pass() if isinstance(step, Absorbing) and not step.has_choice(state) else None


def is_last_round(state: State) -> bool:
    return state.set_number == state.last_set and state.operating_round == state.stage.operating_rounds


class SpanishOperatingTurn(BuyingPrivates, Resumable):
    """This is what a company may do at any point of its turn."""

    offers_asides = True

    def waits(self, state: State) -> bool:
        return False

    def candidates(self, state: State) -> Iterator[LegalAction]:
        if not isinstance(state.steps[-1], BuyingPrivates):
            yield from super().candidates(state)

    def check_reach_destination(self, state: State, action: act.ReachDestination) -> str | None:
        company = self.acting(state)
        is_claimed = state.replaying and "destination" in company.goals_left
        if is_claimed or companies.destination_is_due(state, company):
            return None
        return f"{self.company} has no destination to reach now"

    def do_reach_destination(self, state: State, action: act.ReachDestination) -> None:
        companies.reach_goal(state, self.acting(state), "destination")
        self.resume_building(state)


class RunningTrains(Running):
    tender_on: str | None = None
    """This is only for the record: the routes themselves show which train needs the tender."""

    def waits(self, state: State) -> bool:
        """Once the site has seen track to run on, it always asks, though an upgrade may remove a mine."""
        company = self.acting(state)
        if not runnable(state, company):
            return False
        company.has_had_track = company.has_had_track or super().waits(state)
        return company.has_had_track

    def formality(self, state: State) -> Action | None:
        return None if super().waits(state) else EMPTY_RUN

    def may_be_left_out(self, state: State) -> bool:
        return self.formality(state) is not None

    def check_attach_improvement(self, state: State, action: act.AttachImprovement) -> str | None:
        company = self.acting(state)
        if privates.has_tender(company) and any(card.id == action.train for card in runnable(state, company)):
            return None
        return f"{self.company} has no tender for train {action.train}"

    def do_attach_improvement(self, state: State, action: act.AttachImprovement) -> None:
        self.tender_on = action.train

    def earned(self, state: State, run: act.RecordedRun) -> None:
        company = self.acting(state)
        note_run(company, run.trains)
        for kind in sorted({place.kind for hex in run.hexes for place in state.board.tiles[hex].places}):
            companies.reach_goal(state, company, kind)
        state.schedule(Paying(self.company, run.revenue, run.subsidy))


class Paying(PayingOut):
    subsidy: int

    def finish(self, state: State) -> None:
        """A minor pays half. A major's shares in the pool pay it, and its unissued ones nobody."""
        company = self.acting(state)
        paid = paid_out(state.definition(company), self.revenue) if self.how == "payout" else 0
        for_the_pool = paid * shares.held(company, MARKET) // company.size
        state.bank.pay(company, self.subsidy + self.revenue - paid + for_the_pool)
        for player in state.players.values():
            state.bank.pay(player, paid * shares.held(company, player.id) // company.size)
        doubled = state.definition(company).region == "north" and is_last_round(state)
        spaces = state.rules.dividend_move(market.price(state, company), paid, doubled)
        market.move(state, company, spaces, state.rules.stride)
        company.operated = True


class Absorbing(CompanyStep):
    """Exports always record a pass here. With no minor to absorb, the game passes by itself."""

    has_merged: bool = False
    """While it goes on absorbing, the site does not notice a destination that a minor's token reaches."""

    doing = "absorb minors"

    def waits(self, state: State) -> bool:
        return True

    def candidates(self, state: State) -> list[LegalAction]:
        if state.definition(self.acting(state)).region != "south":
            return []
        return [act.Merge(name) for name, each in state.companies.items() if each.size == 2 and each.operated]

    def check_merge(self, state: State, action: act.Merge) -> str | None:
        company = self.acting(state)
        minor = state.companies.get(action.company)
        if minor is None or not companies.is_minor(state, minor) or not minor.operated:
            return f"{action.company} is not a minor that has operated"
        return first_objection(
            state.definition(company).region != "south" and "only a southern major absorbs minors",
            shares.is_sold_out(company) and f"players hold all of {self.company}",
            company.cash < market.price(state, minor)
            and f"the owner must be paid {market.price(state, minor)}",
        )

    def do_merge(self, state: State, action: act.Merge) -> None:
        self.has_merged = True
        state.schedule(TakingOver(self.company, action.company))


class TakingOver(CompanyStep):
    minor: str

    doing = "say whether to replace the minor's token"
    may_pass = False

    def candidates(self, state: State) -> list[LegalAction]:
        return [act.KeepToken(replace=False), act.KeepToken(replace=True)]

    def check_keep_token(self, state: State, action: act.KeepToken) -> str | None:
        if not action.replace:
            return None
        home = state.title.companies[self.minor].home
        return first_objection(
            not self.acting(state).spare_tokens and f"{self.company} has no token to place",
            any(token.hex == home for token in state.tokens_of(self.company)) and "it is already in that hex",
            bool(companies.host_of(state, self.minor)) and f"{self.minor} only shares a major's home",
        )

    def do_keep_token(self, state: State, action: act.KeepToken) -> None:
        company = self.acting(state)
        minor = state.companies[self.minor]
        owner = minor.president or ""
        company.pay(state.players[owner], market.price(state, minor))
        minor.pay(company, minor.cash)
        if privates.has_tender(minor):
            privates.give_tender(state, company)
        absorb(state, minor.id, company.id, replacing=action.replace)
        company.spare_tokens -= action.replace
        shares.hand_over(company, TREASURY, owner, named=shares.ordinary(company, TREASURY)[-1:])
        shares.update_presidency(state, company)
        self.done = True
