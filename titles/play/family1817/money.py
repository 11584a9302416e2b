"""Loans, interest, dividends and liquidation."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from titles.game_facts import GameFacts
from titles.play import market, shares
from titles.play.actions import Option, TakeLoan
from titles.play.state import TREASURY, Corporation, State
from titles.play.steps import CompanyStep

ZONE_PRICE = 40  # what a dividend is measured against in the acquisition zone
DIVIDENDS = ("payout", "half", "withhold")


class Split(NamedTuple):
    """How a company's revenue is divided."""

    paid: int
    kept: int
    per_share: int


def split(revenue: int, size: int, how: str) -> Split:
    """Paying half, a company keeps half rounded down so that every share gets a whole amount."""
    half = revenue // 2 if size == 2 else revenue // 2 // size * size
    kept = {"payout": 0, "half": half, "withhold": revenue}[how]
    return Split(revenue - kept, kept, (revenue - kept) // size)


def dividend_move(price: int, paid: int) -> int:
    return min(paid // (price or ZONE_PRICE), 2) if paid else -1


def interest_rate(facts: GameFacts, loans: int) -> int:
    """For each loan, when that many are outstanding in all."""
    return facts.interest_step * max(1, -(-loans // facts.loans_per_step))


def pay_dividend(s: State, company: Corporation, revenue: int, how: str) -> None:
    paid, kept, _ = split(revenue, company.size, how)
    s.bank.pay(company, kept + paid * shares.held(company, TREASURY) // company.size)
    for player in s.players.values():
        s.bank.pay(player, -(-paid * shares.held(company, player.id) // company.size))  # a short owes it
    market.move(s, company, dividend_move(market.price(s, company), paid))
    company.trains = tuple(card for card in company.trains if not card.obsolete)
    company.operated = True


def loans_out(s: State) -> int:
    return s.loans_aside + sum(company.loans for company in s.companies.values())


def loans_open(s: State, company: Corporation, returning: int = 0) -> int:
    """How many more it could take, if `returning` more were in the supply."""
    return max(0, min(company.size - company.loans, s.facts.loans - loans_out(s) + returning))


def buying_power(s: State, company: Corporation) -> int:
    return company.cash + s.facts.loan * loans_open(s, company)


def cannot_borrow(s: State, company: Corporation) -> str | None:
    if company.loans >= company.size:
        return f"{company.id} has as many loans as shares"
    return None if loans_open(s, company) else "the bank has no loans left"


def borrow(s: State, company: Corporation) -> None:
    company.loans += 1
    s.bank.pay(company, s.facts.loan)
    market.move(s, company, -1)


def borrow_for(s: State, company: Corporation, cost: int) -> None:
    while company.cash < cost and loans_open(s, company):
        borrow(s, company)


def repay(s: State, company: Corporation) -> None:
    company.loans -= 1
    company.pay(s.bank, s.facts.loan)


def pay_interest(s: State, company: Corporation) -> None:
    """A company that cannot pay, even by borrowing, is liquidated, and its president pays."""
    haven = s.facts.haven
    sheltered = haven is not None and any(token.hex == haven.hex for token in s.tokens_of(company.id))
    if haven and sheltered and not company.loans:
        s.bank.pay(company, haven.income)
        return
    while company.cash < s.rate * (company.loans - sheltered) and loans_open(s, company):
        borrow(s, company)
    owed = s.rate * (company.loans - sheltered)
    if company.cash >= owed:
        company.pay(s.bank, owed)
    elif company.president:
        liquidate(s, company)
        company.pay(s.players[company.president], company.cash)
        s.players[company.president].pay(s.bank, owed)


def liquidate(s: State, company: Corporation) -> None:
    market.put(s, company, market.LIQUIDATION)


def buy_tokens(s: State, company: Corporation) -> bool:
    """Buy all the tokens it owes, if it can. Returns whether it bought any."""
    cost = company.tokens_owed * s.facts.token_cost
    if not 0 < cost <= company.cash:
        return False
    company.pay(s.bank, cost)
    company.spare_tokens += company.tokens_owed
    company.tokens_owed = 0
    return True


@dataclass
class Borrowing(CompanyStep):
    doing = "take loans"

    def candidates(self, s: State) -> Iterable[Option]:
        return [TakeLoan(self.company)]

    def check_take_loan(self, s: State, action: TakeLoan) -> str | None:
        return self.wrong_company(action.company) or cannot_borrow(s, self.it(s))

    def do_take_loan(self, s: State, action: TakeLoan) -> None:
        borrow(s, self.it(s))
