"""These rules say how money comes to a company and leaves it. A treasury that is not known stays so."""

import math

from titles.formats.money_rules import Treasury
from titles.model.state import GameState

USUAL_TREASURY = Treasury()


def pay(state: GameState, id: str | None, amount: int | None) -> None:
    """Add to the company's treasury, or take from it. An amount of None leaves the treasury unknown."""
    if amount != 0 and id and id in state.companies:
        state.add_cash(id, amount)


def paid_out(revenue: int, how: str, shares: int) -> int:
    """Return what goes to the shareholders. The half that is kept is rounded down to a sum for each share."""
    if how == "half":
        return revenue - revenue // 2 // shares * shares
    return revenue if how == "payout" else 0


def paid_in_whole_sums(revenue: int, how: str, shares: int) -> int:
    """Do as `paid_out` does, where it is what each share gets that is rounded down."""
    offered = {"payout": revenue, "half": revenue // 2}.get(how, 0)
    return offered // shares * shares


def part_of(paid: int, percent: int) -> int:
    """Return a holder's part of a dividend, which is rounded up."""
    return -(-paid * percent // 100)


# Loans


def treasury_rules(state: GameState) -> Treasury:
    return state.title.following.treasury if state.title.following else USUAL_TREASURY


def borrow(state: GameState, id: str, count: int) -> None:
    """Take that many loans, or repay them if the count is negative."""
    rules = treasury_rules(state)
    company = state.companies[id]
    if company.books.loans is not None:
        company.books = company.books._replace(loans=company.books.loans + count)
    pay(state, id, count * rules.loan - max(count, 0) * rules.loan_fee)


def loans_needed(state: GameState, id: str, price: int) -> int | None:
    """Return how many loans the company must take to pay the price, or None if it cannot raise so much."""
    rules = treasury_rules(state)
    books = state.companies[id].books
    if books.cash is None or books.cash >= price:
        return 0
    if rules.loan <= rules.loan_fee:
        return None
    count = -((books.cash - price) // (rules.loan - rules.loan_fee))
    most = _most_loans(state, id)
    return count if most is None or (books.loans or 0) + count <= most else None


def _most_loans(state: GameState, id: str) -> int | None:
    most = treasury_rules(state).most_loans.get(state.kind(id))
    limit = state.companies[id].loan_limit
    return most if most is None or limit is None else min(most, limit)


def credit(state: GameState, id: str) -> int:
    """Return how much more the company can raise by loans that it takes with no action, as it needs them."""
    rules = treasury_rules(state)
    left = (_most_loans(state, id) or 0) - (state.companies[id].books.loans or 0)
    return max(left, 0) * (rules.loan - rules.loan_fee)


def means_for_track(state: GameState, id: str, cash: int | None) -> float:
    """Return the most that a company with that cash can pay for a tile, without asking for a loan."""
    if cash is None or treasury_rules(state).president_pays_track:
        return math.inf
    return max(cash, 0) + credit(state, id)


def help_with_track(state: GameState, id: str, cost: int) -> None:
    """Have the president make up what the company lacks for a tile, where the title allows that."""
    cash = state.companies[id].books.cash
    if cash is not None and treasury_rules(state).president_pays_track:
        pay(state, id, max(cost - cash, 0))


def borrow_for(state: GameState, id: str, price: int) -> None:
    """Take the loans that the price calls for, where they come with no action."""
    if credit(state, id):
        borrow(state, id, loans_needed(state, id, price) or 0)


def repay_loans(state: GameState, id: str) -> None:
    """Repay loans while the company's cash lasts."""
    books = state.companies[id].books
    if books.cash and books.loans and (value := treasury_rules(state).loan):
        borrow(state, id, -min(books.loans, books.cash // value))
