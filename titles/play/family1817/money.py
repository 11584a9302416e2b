"""Holds loans, interest, dividends and liquidation."""

from collections.abc import Iterable

from titles.formats.game_facts import GameFacts
from titles.play.core import market, shares
from titles.play.core.actions import Action, LegalAction, TakeLoan
from titles.play.core.holders import Company
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep, first_objection
from titles.rules.shares import TREASURY
from titles.rules.trains import finish_run


def interest_rate(facts: GameFacts, loans: int) -> int:
    """Return the interest on each loan, when that many are outstanding in all."""
    return facts.interest_step * max(1, -(-loans // facts.loans_per_step))


def pay_dividend(state: State, company: Company, revenue: int, how: str) -> None:
    paid, kept, _ = state.rules.split(revenue, company.size, how)
    state.bank.pay(company, kept + paid * shares.held(company, TREASURY) // company.size)
    for player in state.players.values():
        state.bank.pay(player, -(-paid * shares.held(company, player.id) // company.size))  # a short owes it
    market.move(state, company, state.rules.dividend_move(market.price(state, company), paid, False))
    finish_run(state, company)
    company.operated = True


def loans_out(state: State) -> int:
    return state.loans_aside + sum(company.loans for company in state.companies.values())


def loans_open(state: State, company: Company, returning: int = 0) -> int:
    """Return how many more it could take, if `returning` more were in the supply."""
    return max(0, min(company.size - company.loans, state.facts.loans - loans_out(state) + returning))


def buying_power(state: State, company: Company) -> int:
    return company.cash + state.facts.loan * loans_open(state, company)


def cannot_borrow(state: State, company: Company) -> str | None:
    if company.loans >= company.size:
        return f"{company.id} has as many loans as shares"
    return first_objection(not loans_open(state, company) and "the bank has no loans left")


def borrow(state: State, company: Company) -> None:
    company.loans += 1
    state.bank.pay(company, state.facts.loan)
    market.move(state, company, -1)


def cannot_repay(state: State, company: Company) -> str | None:
    return first_objection(company.cash < state.facts.loan and f"{company.id} cannot pay {state.facts.loan}")


def repay(state: State, company: Company) -> None:
    company.loans -= 1
    company.pay(state.bank, state.facts.loan)


def pay_interest(state: State, company: Company) -> None:
    """A company that cannot pay, even by borrowing, is liquidated, and its president pays."""
    haven = state.facts.haven
    free_loans = sum(token.hex == haven.hex for token in state.tokens_of(company.id)) if haven else 0
    if haven and free_loans and not company.loans:
        state.bank.pay(company, haven.income)
        return
    upkeep = sum([state.title.privates[private].upkeep for private in company.privates])
    owed = state.rate * (company.loans - free_loans) + upkeep
    while company.cash < owed and loans_open(state, company):
        borrow(state, company)
        owed += state.rate
    if company.cash >= owed:
        company.pay(state.bank, owed)
    elif company.president:
        liquidate(state, company)
        company.pay(state.players[company.president], company.cash)
        state.players[company.president].pay(state.bank, owed)


def liquidate(state: State, company: Company) -> None:
    market.put(state, company, market.LIQUIDATION)


def buy_tokens(state: State, company: Company, discount: int = 0) -> bool:
    """Buy all the tokens that it owes, if it can, and say whether it bought any."""
    cost = max(company.tokens_owed * state.facts.token_cost - discount, 0)
    if company.tokens_owed <= 0 or cost > company.cash:
        return False
    company.pay(state.bank, cost)
    company.spare_tokens += company.tokens_owed
    company.tokens_owed = 0
    return True


class Borrowing(CompanyStep):
    doing = "take loans"

    def candidates(self, state: State) -> Iterable[LegalAction]:
        return [TakeLoan(self.company)]

    def check_take_loan(self, state: State, action: TakeLoan) -> str | None:
        return self.wrong_company(action.company) or cannot_borrow(state, self.acting(state))

    def do_take_loan(self, state: State, action: TakeLoan) -> None:
        borrow(state, self.acting(state))


class Spending(CompanyStep):
    """This is a step in which the company may borrow for what it buys."""

    def means(self, state: State) -> int:
        """An export records each loan before the purchase, while `Game.apply` takes those that are needed."""
        return self.acting(state).cash if state.replaying else self.buying_power(state)

    def buying_power(self, state: State) -> int:
        return buying_power(state, self.acting(state))

    def cost_of(self, state: State, action: Action) -> int:
        """Return what a legal action costs."""
        raise NotImplementedError

    def preparations(self, state: State, action: Action) -> list[Action]:
        if not self.handles(action) or self.objection(state, action):
            return []
        lacking = self.cost_of(state, action) - self.acting(state).cash
        return [TakeLoan(self.company) for _ in range(0, lacking, state.facts.loan)]
