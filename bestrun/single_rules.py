"""This module offers single rules as plain functions, for an engine that keeps its own game."""

from collections.abc import Iterable

from hexgrid.support.errors import BadInput, expect, unknown
from hexgrid.support.limits import Limit
from routes.model.arguments import check_count
from titles.model import catalogue
from titles.model.move import MoveLike, TileLay
from titles.model.position import Position
from titles.model.title import Title, facts_of
from titles.play.core import market
from titles.play.core.actions import DividendKind
from titles.play.core.state import Split
from titles.play.family1817 import money
from titles.play.rulebooks import rulebook_of
from titles.rules.track import TrackRules

_AMOUNT = Limit("for an amount", 1_000_000_000)


def dividend(title: str | Title, revenue: int, how: DividendKind = "payout", shares: int = 10) -> Split:
    """Divide revenue. `how` is "payout", "half" or "withhold". An 18ESP minor has `shares=1`.

    >>> import bestrun
    >>> bestrun.dividend("1817", 130, "half", shares=5)
    Split(paid=65, kept=65, per_share=13)
    """
    revenue = check_count(revenue, "revenue", _AMOUNT)
    shares = check_count(shares, "shares", _AMOUNT, least=1)
    rulebook = rulebook_of(_title(title))
    if how not in rulebook.dividends:
        raise unknown("dividend", how, rulebook.dividends)
    return rulebook.split(revenue, shares, how)


def dividend_move(title: str | Title, price: int, paid: int, *, doubled: bool = False) -> int:
    """Return by how many spaces of the market paying out `paid` moves the price; negative is to the left.

    `doubled` is for a northern major in 18ESP's last round.

    >>> import bestrun
    >>> bestrun.dividend_move("1817", price=100, paid=200)
    2
    """
    price = check_count(price, "price", _AMOUNT)
    paid = check_count(paid, "paid", _AMOUNT)
    return rulebook_of(_title(title)).dividend_move(price, paid, doubled)


def price_after_dividend(title: str | Title, price: int, paid: int, *, doubled: bool = False) -> int:
    """Return the new price. One of 0 is taken for the acquisition zone's last space.

    >>> import bestrun
    >>> bestrun.price_after_dividend("1817", price=100, paid=200)
    120
    """
    facts = facts_of(_title(title))
    if price not in facts.market:
        raise BadInput(f"the market has no price {price}")
    spaces = dividend_move(title, price, paid, doubled=doubled)
    stride = rulebook_of(_title(title)).stride
    return facts.market[market.moved(facts.market, market.space_for(facts.market, price), spaces, stride)]


def interest_rate(title: str | Title, loans: int) -> int:
    """Return the interest on each loan, in a round that starts with that many outstanding in all.

    >>> import bestrun
    >>> bestrun.interest_rate("1817", loans=12)
    15
    """
    facts = facts_of(_title(title))
    if not facts.loans:
        raise BadInput(f"companies take no loans in {_title(title).name}")
    loans = check_count(loans, "loans", Limit("loans", facts.loans))
    return money.interest_rate(facts, loans)


def legal_lays(position: Position, after: Iterable[tuple[str, str, int] | MoveLike] = ()) -> list[TileLay]:
    """List every ordinary lay or upgrade open to the company, with its cost, whether or not it can pay.

    `after` are lays, as moves or (hex, tile, rotation), that it makes first in this turn and that are not
    yet on the position's board.

    >>> import bestrun
    >>> bestrun.legal_lays(bestrun.Position.load("examples/1830.toml"))[0]
    TileLay(hex='D16', tile='7', rotation=3, cost=0)
    """
    expect(position, Position)
    rules = TrackRules(position)
    for hex, tile, rotation in map(_lay_in, after):
        if objection := rules.objection(hex, tile, rotation):
            raise BadInput(objection)
        rules = rules.after(hex, tile, rotation)
    return list(rules.lays())


def _lay_in(given: tuple[str, str, int] | MoveLike) -> tuple[str, str, int]:
    if isinstance(given, MoveLike):
        move = given.as_move()
        return move.hex or "", move.tile or "", move.rotation or 0
    return given[:3]


def _title(title: str | Title) -> Title:
    return title if isinstance(title, Title) else catalogue.title(title)
