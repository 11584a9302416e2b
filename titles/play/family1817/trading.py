"""Holds the rules for buying, selling and shorting shares, in whichever round."""

from titles.play.core import market, shares
from titles.play.core.actions import BuyShare, SellShares
from titles.play.core.holders import Company
from titles.play.core.state import State
from titles.play.core.steps import first_objection
from titles.rules.shares import MARKET

FIVE_SHORTS = 5


def cannot_trade(state: State, name: str) -> str | None:
    if name not in state.companies:
        return f"{name} is not in play"
    if market.in_zones(state, state.companies[name]):
        return f"{name} is in liquidation or the acquisition zone"
    return None


def cannot_buy(state: State, player: str, action: BuyShare) -> str | None:
    if objection := cannot_trade(state, action.company):
        return objection
    company = state.companies[action.company]
    if objection := shares.cannot_supply(company, action.source):
        return objection
    if state.players[player].cash < market.price(state, company):
        return f"a share of {company.id} costs {market.price(state, company)}"
    held = shares.held(company, player)
    if held < 0:
        return None  # the share closes a short
    return first_objection(
        shares.is_over_holding_limit(company, held + 1) and f"nobody may buy more than 60% of {company.id}",
        shares.certificates(state, player) >= shares.certificate_limit(state)
        and "that would pass the certificate limit",
    )


def buy(state: State, player: str, action: BuyShare) -> None:
    company = state.companies[action.company]
    from_treasury = action.source == "treasury"
    state.players[player].pay(company if from_treasury else state.bank, market.price(state, company))
    shares.buy(state, player, action)


def cannot_sell(state: State, player: str, action: SellShares, at_any_age: bool = False) -> str | None:
    return (
        cannot_trade(state, action.company)
        or first_objection(not at_any_age and _too_new(state, state.companies[action.company]))
        or shares.cannot_sell(state, state.companies[action.company], player, action.count)
    )


def cannot_short(state: State, player: str, name: str) -> str | None:
    if objection := cannot_trade(state, name) or _too_new(state, state.companies[name]):
        return objection
    company = state.companies[name]
    is_too_late = state.last_set is not None and not state.facts.trade_at_any_time
    most = FIVE_SHORTS if "five_shorts" in state.options else company.size
    return first_objection(
        not state.facts.shorts and "this title has no shorts",
        company.size == 2 and "a company of two shares cannot be shorted",
        is_too_late and "there is no shorting in the last phase",
        shares.held(company, player) > 0 and f"a holder of {name} cannot short it",
        len(company.shorts) >= most and f"{name} already has {most} shorts",
    )


def short(state: State, player: str, company: Company) -> None:
    number = next_number(company)
    shares.give(company, number, MARKET)
    company.shorts = company.shorts.given([number + 1], player)
    state.bank.pay(state.players[player], market.price(state, company))
    shares.cancel_shorts(company, MARKET)


def next_number(company: Company) -> int:
    """Numbers up to 9 are kept for the company's own shares."""
    return max(9, *company.shares, *company.shorts) + 1


def _too_new(state: State, company: Company) -> str | None:
    may_trade = company.operated or state.facts.trade_at_any_time
    return first_objection(not may_trade and f"{company.id} has not yet operated")
