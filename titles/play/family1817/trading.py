"""Buying, selling and shorting shares, in whichever round."""

from titles.play import market, shares
from titles.play.actions import BuyShare, SellShares
from titles.play.state import MARKET, Corporation, State
from titles.play.steps import first

FIVE_SHORTS = 5


def cannot_trade(s: State, name: str) -> str | None:
    if name not in s.companies:
        return f"{name} is not in play"
    if market.in_zones(s, s.companies[name]):
        return f"{name} is in liquidation or the acquisition zone"
    return None


def cannot_buy(s: State, player: str, action: BuyShare) -> str | None:
    if objection := cannot_trade(s, action.company):
        return objection
    company = s.companies[action.company]
    if objection := shares.cannot_supply(company, action.source):
        return objection
    if s.players[player].cash < market.price(s, company):
        return f"a share of {company.id} costs {market.price(s, company)}"
    held = shares.held(company, player)
    if held < 0:
        return None  # the share closes a short
    return first(
        shares.is_over_holding_limit(company, held + 1) and f"nobody may buy more than 60% of {company.id}",
        shares.certificates(s, player) >= shares.certificate_limit(s)
        and "that would pass the certificate limit",
    )


def buy(s: State, player: str, action: BuyShare) -> None:
    company, from_treasury = s.companies[action.company], action.source == "treasury"
    s.players[player].pay(company if from_treasury else s.bank, market.price(s, company))
    shares.buy(s, player, action)


def cannot_sell(s: State, player: str, action: SellShares) -> str | None:
    return (
        cannot_trade(s, action.company)
        or _too_new(s, s.companies[action.company])
        or shares.cannot_sell(s, s.companies[action.company], player, action.count)
    )


def cannot_short(s: State, player: str, name: str) -> str | None:
    if objection := cannot_trade(s, name) or _too_new(s, s.companies[name]):
        return objection
    company = s.companies[name]
    most = FIVE_SHORTS if "five_shorts" in s.options else company.size
    return first(
        company.size == 2 and "a company of two shares cannot be shorted",
        s.last_turn is not None
        and not s.facts.trade_at_any_time
        and "there is no shorting in the last phase",
        shares.held(company, player) > 0 and f"a holder of {name} cannot short it",
        len(company.shorts) >= most and f"{name} already has {most} shorts",
    )


def short(s: State, player: str, company: Corporation) -> None:
    number = next_number(company)
    company.shares[number], company.shorts[number + 1] = MARKET, player
    s.bank.pay(s.players[player], market.price(s, company))
    shares.cancel_shorts(company, MARKET)


def next_number(company: Corporation) -> int:
    """Numbers up to 9 are kept for the company's own shares."""
    return max(9, *company.shares, *company.shorts) + 1


def _too_new(s: State, company: Corporation) -> str | None:
    return None if company.operated or s.facts.trade_at_any_time else f"{company.id} has not yet operated"
