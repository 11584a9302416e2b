"""The acquisition round: companies in the zones are auctioned, and any other may be offered."""

from dataclasses import dataclass
from typing import NamedTuple

from titles.play import market, shares
from titles.play.actions import NameBuyer, OfferCompany, Option, RepayLoan
from titles.play.auction import Auction
from titles.play.family1817 import money
from titles.play.family1817.crisis import CashCrisis
from titles.play.family1817.takeover import close, take_over
from titles.play.state import TREASURY, Corporation, State
from titles.play.steps import Actor, CompanyStep, Step, Then, advance, first, player_actor

BID_STEP = 10


class Sale(NamedTuple):
    company: str
    least: int = BID_STEP
    compensation: int = 0
    """What the bank pays for the treasury shares of a company that is offered freely."""
    estate: int | None = None
    """In liquidation: its cash, less its loans. Both are set aside until the settlement."""

    def means(self, s: State, buyer: Corporation) -> int:
        """The most that this company could pay."""
        target = s.companies[self.company]
        if buyer is target or market.in_zones(s, buyer):
            return 0
        loans = money.loans_open(s, buyer, returning=target.loans) - target.loans
        return buyer.cash + target.cash + self.compensation + s.facts.loan * loans

    def most(self, s: State, player: str) -> int:
        return max((self.means(s, it) for it in s.companies.values() if it.president == player), default=0)

    def auction(self, s: State) -> "CompanyAuction":
        seats = s.seats_after(s.companies[self.company].president)
        return CompanyAuction(
            self.company, tuple(it for it in seats if self.most(s, it) >= self.least), self.least, self
        )


def begin(s: State, zoned: tuple[tuple[str, int], ...]) -> None:
    """`zoned` has the companies that were in the zones as the operating round ended, and their spaces."""
    s.round = f"AR {s.turn}.{s.operating_round}"
    order = reversed(market.operating_order(s))
    s.schedule(*(Then(_come_up, company.id, dict(zoned).get(company.id)) for company in order))


def _come_up(s: State, name: str, earlier_space: int | None) -> None:
    company = s.companies[name]
    if not market.in_zones(s, company):
        s.schedule(Offering(name))
    elif market.in_liquidation(s, company) and earlier_space == market.LIQUIDATION:
        sale = Sale(name, estate=company.cash - company.loans * s.facts.loan)
        company.pay(s.bank, company.cash)
        s.loans_aside, company.loans = company.loans, 0
        s.schedule(sale.auction(s))
    elif earlier_space is not None and not market.in_liquidation(s, company):
        s.schedule(Sale(name).auction(s))


@dataclass
class Offering(CompanyStep):
    asked: bool = False

    doing = "offer the company for sale, or pass"

    def waits(self, s: State) -> bool:
        """Once asked, the president must answer, even if the only possible buyer goes bankrupt meanwhile."""
        self.asked = self.asked or super().waits(s)
        return self.asked

    def sale(self, s: State) -> Sale:
        company, price = self.it(s), market.price(s, self.it(s))
        least = -(-company.size * price // BID_STEP) * BID_STEP
        return Sale(self.company, least, price * shares.held(company, TREASURY))

    def actor(self, s: State) -> Actor:
        return player_actor(self.it(s).president or "")

    def candidates(self, s: State) -> list[Option]:
        return [OfferCompany(self.company)] if self.sale(s).auction(s).bidders else []

    def check_offer_company(self, s: State, action: OfferCompany) -> str | None:
        return self.wrong_company(action.company)

    def do_offer_company(self, s: State, action: OfferCompany) -> None:
        self.done = True
        s.schedule(self.sale(s).auction(s))


@dataclass
class CompanyAuction(Auction):
    sale: Sale

    raise_by = multiple = BID_STEP

    def most(self, s: State, player: str) -> int:
        """The company's own president may only make the least bid."""
        most = self.sale.most(s, player)
        return min(most, self.least) if player == s.companies[self.lot].president else most

    def waits(self, s: State) -> bool:
        """A bankruptcy may have left some bidders unable to pay."""
        self.bidders = tuple(it for it in self.bidders if self.most(s, it) >= self.least)
        return super().waits(s)

    def won(self, s: State, winner: str) -> None:
        s.schedule(NamingBuyer(self.sale, winner, self.high))

    def unsold(self, s: State) -> None:
        if self.sale.estate is not None:
            _settle(s, self.sale, 0)


@dataclass
class NamingBuyer(Step):
    sale: Sale
    player: str
    price: int
    buyer: str | None = None

    doing = "name the company that buys"
    may_pass = False

    def able(self, s: State) -> list[str]:
        own = [company for company in s.companies.values() if company.president == self.player]
        return [company.id for company in own if self.sale.means(s, company) >= self.price]

    def actor(self, s: State) -> Actor:
        return player_actor(self.player)

    def waits(self, s: State) -> bool:
        return len(self.able(s)) > 1

    def candidates(self, s: State) -> list[Option]:
        return [NameBuyer(company) for company in self.able(s)]

    def check_name_buyer(self, s: State, action: NameBuyer) -> str | None:
        if action.company in self.able(s):
            return None
        return f"the buyer must be one of {', '.join(self.able(s))}"

    def do_name_buyer(self, s: State, action: NameBuyer) -> None:
        self.buyer, self.done = action.company, True

    def finish(self, s: State) -> None:
        buyer, target = s.companies[self.buyer or self.able(s)[0]], s.companies[self.sale.company]
        s.bank.pay(target, self.sale.compensation)
        inherited, limits = target.loans, take_over(s, buyer, target)
        money.borrow_for(s, buyer, self.price)
        buyer.pay(s.bank, self.price)
        s.schedule(*limits, AfterAcquiring(buyer.id, inherited), Then(_settle, self.sale, self.price))


@dataclass
class AfterAcquiring(money.Borrowing):
    """The buyer may borrow more. Then it must repay any loans above its limit."""

    inherited: int

    def finish(self, s: State) -> None:
        company, kept = self.it(s), self.inherited
        while company.loans > company.size:
            money.repay(s, company)
            kept -= 1
        s.schedule(RepayingInherited(self.company, kept))


@dataclass
class RepayingInherited(CompanyStep):
    """Repaying one does not move the price, but each one kept moves it left."""

    kept: int

    doing = "repay inherited loans"

    def candidates(self, s: State) -> list[Option]:
        return [RepayLoan(self.company)]

    def check_repay_loan(self, s: State, action: RepayLoan) -> str | None:
        return self.wrong_company(action.company) or first(
            not self.kept and "no inherited loan is left",
            self.it(s).cash < s.facts.loan and f"{self.company} cannot pay {s.facts.loan}",
        )

    def do_repay_loan(self, s: State, action: RepayLoan) -> None:
        money.repay(s, self.it(s))
        self.kept -= 1

    def finish(self, s: State) -> None:
        market.move(s, self.it(s), -self.kept)


def _settle(s: State, sale: Sale, price: int) -> None:
    """Shares are paid out of the price, and shorts pay in. A deficit falls on the president."""
    company = s.companies[sale.company]
    pot, president = price + (sale.estate or 0), company.president
    s.loans_aside = 0
    if pot < 0 and president:
        s.players[president].pay(s.bank, -pot)
    for player in s.players.values():
        s.bank.pay(player, max(pot, 0) // company.size * shares.held(company, player.id))
    close(s, company)
    # The next company comes up, and has its cash set aside, before any debtor acts.
    upcoming = (at for at, step in enumerate(s.steps) if isinstance(step, Then) and step.event is _come_up)
    advance(s, keep=next(upcoming, len(s.steps)))
    s.schedule(CashCrisis(president))
