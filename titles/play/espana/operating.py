"""The operating round. A turn is building, run, dividend, absorbing minors, buying and combining trains."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import market, shares
from titles.play.actions import (
    Action,
    AttachTender,
    KeepToken,
    Merge,
    Option,
    Pass,
    ReachDestination,
    RecordedRun,
)
from titles.play.espana import companies, privates
from titles.play.espana.building import Building, Homing
from titles.play.espana.privates import Shopping
from titles.play.espana.trains import BuyingTrains, Combining
from titles.play.running import PayingOut, Running, runnable
from titles.play.state import MARKET, TREASURY, State
from titles.play.steps import CompanyStep, Then, first

STRIDE = 2  # the market is a zigzag, on which left and right are two spaces, and up and down one


def begin(s: State) -> None:
    privates.pay_income(s)
    for company in s.companies.values():
        company.trains = tuple(card._replace(resting=False) for card in company.trains)
    _next_turn(s, frozenset())


def _next_turn(s: State, finished: frozenset[str]) -> None:
    """The order is read afresh each time, since a forced sale can change it."""
    waiting = [company.id for company in market.operating_order(s) if company.id not in finished]
    if waiting:
        name = waiting[0]
        steps = (Building, RunningTrains, Absorbing, BuyingTrains, Combining, Shopping, Turn)
        s.schedule(Homing(name, name), *(step(name) for step in steps), Then(_next_turn, finished | {name}))


def automatic(s: State) -> Action | None:
    step = s.steps[-1]
    if isinstance(step, CompanyStep) and s.operating_round and companies.destination_is_due(s, step.it(s)):
        return ReachDestination()
    return Pass() if isinstance(step, Absorbing) and not any(True for _ in step.choices(s)) else None


def dividend_move(paid: int, doubled: bool) -> int:
    return STRIDE * ((2 if doubled else 1) if paid else -1)


@dataclass
class Turn(Shopping):
    """What a company may do at any point of its turn."""

    offers_asides = True

    def waits(self, s: State) -> bool:
        return False

    def candidates(self, s: State) -> Iterator[Option]:
        return iter(()) if isinstance(s.steps[-1], Shopping) else super().candidates(s)

    def check_reach_destination(self, s: State, action: ReachDestination) -> str | None:
        company = self.it(s)
        due = "destination" in company.goals_left if s.replaying else companies.destination_is_due(s, company)
        return None if due else f"{self.company} has no destination to reach now"

    def do_reach_destination(self, s: State, action: ReachDestination) -> None:
        companies.reach_goal(s, self.it(s), "destination")


@dataclass
class RunningTrains(Running):
    tender_on: str | None = None
    """Only for the record: the routes themselves show which train needs the tender."""

    def check_attach_tender(self, s: State, action: AttachTender) -> str | None:
        able = self.it(s).tender and action.train in [card.id for card in runnable(s, self.it(s))]
        return None if able else f"{self.company} has no tender for train {action.train}"

    def do_attach_tender(self, s: State, action: AttachTender) -> None:
        self.tender_on = action.train

    def earned(self, s: State, run: RecordedRun) -> None:
        company = self.it(s)
        company.trains = tuple(
            it._replace(first_run=False) if it.id in run.trains else it for it in company.trains
        )
        for kind in sorted({place.kind for hex in run.hexes for place in s.board.tiles[hex].places}):
            companies.reach_goal(s, company, kind)
        s.schedule(Paying(self.company, run.revenue, run.subsidy))


@dataclass
class Paying(PayingOut):
    subsidy: int

    ways = ("payout", "withhold")

    def finish(self, s: State) -> None:
        """A minor pays half. A major's shares in the pool pay it, and its unissued ones nobody."""
        company, charter = self.it(s), s.charter(self.it(s))
        paid = self.revenue * charter.payout // 100 if self.how == "payout" else 0
        s.bank.pay(
            company, self.subsidy + self.revenue - paid + paid * shares.held(company, MARKET) // company.size
        )
        for player in s.players.values():
            s.bank.pay(player, paid * shares.held(company, player.id) // company.size)
        doubled = charter.region == "north" and s.rules.is_last_round(s)
        market.move(s, company, dividend_move(paid, doubled), STRIDE)
        company.operated = True


@dataclass
class Absorbing(CompanyStep):
    """Always asked, since exports record a pass here. With no minor to absorb, the game passes by itself."""

    doing = "absorb minors"

    def waits(self, s: State) -> bool:
        return True

    def candidates(self, s: State) -> list[Option]:
        return [Merge(name) for name in s.companies]

    def check_merge(self, s: State, action: Merge) -> str | None:
        company, minor = self.it(s), s.companies.get(action.company)
        if minor is None or not companies.is_minor(s, minor) or not minor.operated:
            return f"{action.company} is not a minor that has operated"
        return first(
            s.charter(company).region != "south" and "only a southern major absorbs minors",
            not {TREASURY, MARKET} & set(company.shares.values()) and f"players hold all of {self.company}",
            company.cash < market.price(s, minor) and f"the owner must be paid {market.price(s, minor)}",
        )

    def do_merge(self, s: State, action: Merge) -> None:
        s.schedule(TakingOver(self.company, action.company))


@dataclass
class TakingOver(CompanyStep):
    minor: str

    doing = "say whether to replace the minor's token"
    may_pass = False

    def candidates(self, s: State) -> list[Option]:
        return [KeepToken(replace=False), KeepToken(replace=True)]

    def check_keep_token(self, s: State, action: KeepToken) -> str | None:
        theirs = s.title.companies[self.minor]
        majors = (s.charter(it) for it in s.companies.values() if not companies.is_minor(s, it))
        shared = theirs.city is not None and any(
            (it.home, it.city) == (theirs.home, theirs.city) for it in majors
        )
        barred = first(
            not self.it(s).spare_tokens and f"{self.company} has no token to place",
            any(token.hex == theirs.home for token in s.tokens_of(self.company))
            and "it is already in that hex",
            shared and f"{self.minor} only shares a major's home",
        )
        return barred if action.replace else None

    def do_keep_token(self, s: State, action: KeepToken) -> None:
        company, minor = self.it(s), s.companies[self.minor]
        owner, (token,) = minor.president or "", s.tokens_of(self.minor)
        company.pay(s.players[owner], market.price(s, minor))
        minor.pay(company, minor.cash)
        company.trains, company.privates = company.trains + minor.trains, company.privates + minor.privates
        if minor.tender:
            privates.give_tender(s, company)
        companies.close(s, minor)
        if action.replace:
            companies.place_home(s, self.company, s.board.city(token.hex, token.city))
            company.spare_tokens -= 1
        shares.hand_over(company, TREASURY, owner, named=shares.ordinary(company, TREASURY)[-1:])
        shares.settle_presidency(s, company)
        self.done = True
