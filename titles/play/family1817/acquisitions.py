"""Plays the acquisition round: companies in the zones are auctioned, and any other may be offered."""

from typing import NamedTuple

from titles.play.core import depot, market, shares
from titles.play.core.actions import LegalAction, NameBuyer, OfferCompany, RepayLoan
from titles.play.core.auction import Auction
from titles.play.core.holders import Company
from titles.play.core.state import State, Step
from titles.play.core.steps import (
    Automatic,
    CompanyStep,
    PlayerStep,
    PresidentsStep,
    advance,
    first_objection,
)
from titles.play.family1817 import money
from titles.play.family1817.crisis import CashCrisis
from titles.play.family1817.takeover import LiftingTokens, close, take_over
from titles.rules.shares import TREASURY

BID_STEP = 10


class Sale(NamedTuple):
    company: str
    min_bid: int = BID_STEP
    compensation: int = 0
    """This is what the bank pays for the treasury shares of a company that is offered freely."""
    estate: int | None = None
    """In liquidation, this is its cash less its loans. Both are set aside until it is sold."""

    def means(self, state: State, buyer: Company) -> int:
        """Return the most that this company could pay."""
        target = state.companies[self.company]
        if buyer is target or market.in_zones(state, buyer):
            return 0
        loans = money.loans_open(state, buyer, returning=target.loans) - target.loans
        return buyer.cash + target.cash + self.compensation + state.facts.loan * loans

    def max_bid(self, state: State, player: str) -> int:
        own = [company for company in state.companies.values() if company.president == player]
        return max((self.means(state, buyer) for buyer in own), default=0)

    def auction(self, state: State) -> "CompanyAuction":
        seats = state.seats_after(_seat_of(state.companies[self.company]))
        bidders = tuple(seat for seat in seats if self.max_bid(state, seat) >= self.min_bid)
        return CompanyAuction(self.company, bidders, self.min_bid, self)


def _seat_of(company: Company) -> str | None:
    return company.president or company.bankrupt_president


def _pay_parachute(state: State, company: Company) -> None:
    if company.president:
        state.bank.pay(state.players[company.president], state.amount_of("parachute", company))


def begin(state: State, zoned: tuple[tuple[str, int], ...]) -> None:
    """Begin the round. `zoned` has the companies that ended the operating round in the zones, by space."""
    state.round = f"AR {state.set_number}.{state.operating_round}"
    order = reversed(market.operating_order(state))
    state.schedule(*(Automatic(_come_up, (company.id, dict(zoned).get(company.id))) for company in order))


def _come_up(state: State, name: str, earlier_space: int | None) -> None:
    company = state.companies[name]
    if not market.in_zones(state, company):
        state.schedule(Offering(name))
    elif market.in_liquidation(state, company) and earlier_space == market.LIQUIDATION:
        sale = Sale(name, estate=company.cash - company.loans * state.facts.loan)
        company.pay(state.bank, company.cash)
        state.loans_aside = company.loans
        company.loans = 0
        state.schedule(sale.auction(state))
    elif earlier_space is not None and not market.in_liquidation(state, company):
        state.schedule(Sale(name).auction(state))


class Offering(PresidentsStep):
    asked: bool = False

    doing = "offer the company for sale, or pass"

    def waits(self, state: State) -> bool:
        """Once asked, the president must answer, even if the only possible buyer goes bankrupt meanwhile."""
        self.asked = self.asked or super().waits(state)
        return self.asked

    def sale(self, state: State) -> Sale:
        company = self.acting(state)
        price = market.price(state, company)
        min_bid = -(-company.size * price // BID_STEP) * BID_STEP
        return Sale(self.company, min_bid, price * shares.held(company, TREASURY))

    def candidates(self, state: State) -> list[LegalAction]:
        return [OfferCompany(self.company)] if self.sale(state).auction(state).bidders else []

    def check_offer_company(self, state: State, action: OfferCompany) -> str | None:
        return self.wrong_company(action.company)

    def do_offer_company(self, state: State, action: OfferCompany) -> None:
        self.done = True
        state.schedule(self.sale(state).auction(state))


class CompanyAuction(Auction):
    sale: Sale

    raise_by = multiple = BID_STEP

    def max_bid(self, state: State, player: str) -> int:
        """The company's own president may only make the least bid."""
        most = self.sale.max_bid(state, player)
        return min(most, self.min_bid) if player == state.companies[self.lot].president else most

    def waits(self, state: State) -> bool:
        """A bankruptcy may have left some bidders unable to pay, or put the company itself in liquidation."""
        if self.sale.estate is None and market.in_liquidation(state, state.companies[self.lot]):
            self.bidders = ()
        self.bidders = tuple(bidder for bidder in self.bidders if self.max_bid(state, bidder) >= self.min_bid)
        return super().waits(state)

    def won(self, state: State, winner: str) -> None:
        state.schedule(NamingBuyer(winner, self.sale, self.high))

    def unsold(self, state: State) -> None:
        if self.sale.estate is not None:
            _pay_parachute(state, state.companies[self.lot])
            state.schedule(PayingShareholders(self.sale, 0))


class NamingBuyer(PlayerStep):
    sale: Sale
    price: int
    buyer: str | None = None

    doing = "name the company that buys"
    may_pass = False

    def able(self, state: State) -> list[str]:
        own = [company for company in state.companies.values() if company.president == self.player]
        return [company.id for company in own if self.sale.means(state, company) >= self.price]

    def waits(self, state: State) -> bool:
        return len(self.able(state)) > 1

    def candidates(self, state: State) -> list[LegalAction]:
        return [NameBuyer(company) for company in self.able(state)]

    def check_name_buyer(self, state: State, action: NameBuyer) -> str | None:
        if action.company in self.able(state):
            return None
        return f"the buyer must be one of {', '.join(self.able(state))}"

    def do_name_buyer(self, state: State, action: NameBuyer) -> None:
        self.buyer = action.company
        self.done = True

    def finish(self, state: State) -> None:
        buyer = state.companies[self.buyer or self.able(state)[0]]
        target = state.companies[self.sale.company]
        state.bank.pay(target, self.sale.compensation)
        if buyer.president != target.president:
            _pay_parachute(state, target)
        inherited = target.loans
        take_over(state, buyer, target)
        while buyer.cash < self.price and money.loans_open(state, buyer):
            money.borrow(state, buyer)
        buyer.pay(state.bank, self.price)
        self.follow_up(state, AfterAcquiring(buyer.id, inherited))

    def follow_up(self, state: State, loans: "AfterAcquiring") -> None:
        """A buyer with no choice about loans pays the shareholders at once, before any limit applies."""
        depth = len(state.steps)
        state.schedule(loans, PayingShareholders(self.sale, self.price))
        advance(state, keep=depth)
        state.schedule(LiftingTokens(loans.company), CashCrisis(), depot.Discarding())


class AfterAcquiring(money.Borrowing):
    """The buyer may borrow more. Then it must repay any loans above its limit."""

    inherited: int

    def finish(self, state: State) -> None:
        company = self.acting(state)
        kept = self.inherited
        while company.loans > company.size:
            money.repay(state, company)
            kept -= 1
        state.schedule(RepayingInherited(self.company, kept))


class RepayingInherited(CompanyStep):
    """Repaying one does not move the price, but each one kept moves it left."""

    kept: int

    doing = "repay inherited loans"

    def candidates(self, state: State) -> list[LegalAction]:
        return [RepayLoan(self.company)]

    def check_repay_loan(self, state: State, action: RepayLoan) -> str | None:
        return self.wrong_company(action.company) or first_objection(
            not self.kept and "no inherited loan is left", money.cannot_repay(state, self.acting(state))
        )

    def do_repay_loan(self, state: State, action: RepayLoan) -> None:
        money.repay(state, self.acting(state))
        self.kept -= 1

    def finish(self, state: State) -> None:
        market.move(state, self.acting(state), -self.kept)


class PayingShareholders(Step):
    """Shares are paid out of the price, and shorts pay in. A deficit falls on the president."""

    sale: Sale
    price: int

    def finish(self, state: State) -> None:
        company = state.companies[self.sale.company]
        pot = self.price + (self.sale.estate or 0)
        state.loans_aside = 0
        if pot < 0 and company.president:
            state.players[company.president].pay(state.bank, -pot)
        for player in state.players.values():
            state.bank.pay(player, max(pot, 0) // company.size * shares.held(company, player.id))
        state.debtors_from = _seat_of(company)
        close(state, company)
        # The next company comes up, and has its cash set aside, before any debtor acts.
        upcoming = (at for at, step in enumerate(state.steps) if vars(step).get("function") is _come_up)
        advance(state, keep=next(upcoming, len(state.steps)))
        state.schedule(CashCrisis())
