"""Follows a company's life: its start, capital, goals and home, and the end of the minors."""

from titles.play.core import depot, market, shares
from titles.play.core.holders import Company
from titles.play.core.state import State
from titles.rules import destinations
from titles.rules.shares import PRESIDENTS, TREASURY
from titles.rules.tokens import token_rules

SOUTH_OPENS = "3"  # from this phase: southern majors, passes, absorbing, and trade in trains
LATE_PHASE = "5"  # from this phase: no minors or privates, and majors float with all their capital
GOALS = ("destination", "offboard", "harbour")


def is_minor(state: State, company: Company) -> bool:
    return state.definition(company).kind == "minor"


def start(state: State, company: Company, player: str, par: int) -> None:
    company.par = par
    market.put(state, company, market.space_for(state.facts.market, par))
    shares.give(company, PRESIDENTS, player)
    float_if_sold(state, company)


def float_if_sold(state: State, company: Company) -> None:
    """A minor floats at once, and a major at 40% sold or, late in the game, 60%."""
    late = state.has_reached(LATE_PHASE)
    sold = company.size - shares.held(company, TREASURY)
    if company.floated or not company.par or sold < min(company.size, 6 if late else 4):
        return
    company.floated = True
    state.bank.pay(company, company.par * min(company.size, 10 if late else 4))
    if not is_minor(state, company):
        company.goals_left = () if late else GOALS
        company.spare_tokens = (state.definition(company).tokens or 1) - 1 - len(company.goals_left)


def reach_goal(state: State, company: Company, goal: str) -> None:
    """The k-th goal pays k times par, and unlocks a token."""
    if goal in company.goals_left:
        company.goals_left = tuple(each for each in company.goals_left if each != goal)
        state.bank.pay(company, (len(GOALS) - len(company.goals_left)) * company.par)
        company.spare_tokens += 1


def destination_is_due(state: State, company: Company) -> bool:
    return "destination" in company.goals_left and destinations.has_reached(state, company.id)


def host_of(state: State, minor: str) -> Company | None:
    """Return the major whose home a minor shares, if it is in the game."""
    return state.companies.get(token_rules(state.title).guests.get(minor, ""))


def wind_up(state: State, minor: Company) -> None:
    """Settle with a minor that is closing. One that nobody absorbs is paid for by the bank."""
    if state.has_reached(LATE_PHASE) and minor.operated and minor.president:
        state.bank.pay(state.players[minor.president], market.price(state, minor))
    depot.lose_trains(state, minor)
    minor.pay(state.bank, minor.cash)
    state.cancel_steps_of([minor.id])
