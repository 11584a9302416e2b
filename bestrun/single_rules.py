"""Single rules as plain functions, for an engine that keeps its own game."""

from collections.abc import Iterable

from hexgrid.support.errors import BadInput, expect, unknown
from hexgrid.support.limits import Limit
from routes.model.arguments import check_count
from titles.model import catalogue
from titles.model.position import Position, TileLay
from titles.model.title import Title, facts_of
from titles.play.core import market
from titles.play.espana import operating
from titles.play.family1817 import money
from titles.play.family1817.money import Split
from titles.play.rulebooks import family_of
from titles.rules.track import TrackRules

_AMOUNT = Limit("for an amount", 1_000_000_000)


def dividend(title: str | Title, revenue: int, how: str = "payout", shares: int = 10) -> Split:
    """How revenue is divided. `how` is "payout", "half" or "withhold". An 18ESP minor has `shares=1`."""
    revenue = check_count(revenue, "revenue", _AMOUNT)
    shares = check_count(shares, "shares", _AMOUNT, least=1)
    spanish = facts_of(_title(title)).family == "18ESP"
    ways = operating.Paying.ways if spanish else money.DIVIDENDS
    if how not in ways:
        raise unknown("dividend", how, ways)
    return money.split(revenue, shares, "half" if spanish and shares == 1 and how == "payout" else how)


def dividend_move(title: str | Title, price: int, paid: int, *, doubled: bool = False) -> int:
    """By how many spaces of the market paying out `paid` moves the price; negative is to the left.

    `doubled` is for a northern major in 18ESP's last round.
    """
    price = check_count(price, "price", _AMOUNT)
    paid = check_count(paid, "paid", _AMOUNT)
    return family_of(_title(title)).rulebook.dividend_move(price, paid, doubled)


def price_after_dividend(title: str | Title, price: int, paid: int, *, doubled: bool = False) -> int:
    """A price of 0 is taken for the acquisition zone's last space; use `dividend_move` for the others."""
    facts = facts_of(_title(title))
    if price not in facts.market:
        raise BadInput(f"the market has no price {price}")
    spaces, stride = (
        dividend_move(title, price, paid, doubled=doubled),
        family_of(_title(title)).rulebook.stride,
    )
    return facts.market[market.moved(facts.market, market.space_for(facts.market, price), spaces, stride)]


def interest_rate(title: str | Title, loans: int) -> int:
    """The interest on each loan, in a round that starts with that many outstanding in all."""
    facts = facts_of(_title(title))
    if not facts.loans:
        raise BadInput(f"companies take no loans in {_title(title).name}")
    loans = check_count(loans, "loans", Limit("loans", facts.loans))
    return money.interest_rate(facts, loans)


def legal_lays(position: Position, after: Iterable[tuple[str, str, int] | TileLay] = ()) -> list[TileLay]:
    """Every ordinary lay or upgrade open to the company, with its cost, whether or not it can pay.

    `after` are lays, as (hex, tile, rotation), that it makes first in this turn and that are not yet on
    the position's board.
    """
    expect(position, Position)
    rules = TrackRules(position)
    for hex, tile, rotation, *_ in after:
        if objection := rules.objection(hex, tile, rotation):
            raise BadInput(objection)
        rules = rules.after(hex, tile, rotation)
    return list(rules.lays())


def _title(title: str | Title) -> Title:
    return title if isinstance(title, Title) else catalogue.title(title)
