"""The `following.market` and `following.treasury` sections of a title file. See docs/following.md."""

import re
from typing import Annotated

from hexgrid.support.errors import BadInput, quote
from titles.formats import fields, values
from titles.formats.fields import (
    Count,
    Money,
    Names,
    PhaseName,
    ReadBy,
    Section,
    Text,
    one_of,
    typed_as,
)

GAP = "-"
SPACE = re.compile(r"([0-9]{1,6})([A-Za-z]*)")
"""A space is a price, and a letter for each zone that it is in."""
CLOSING = "c"


def _row(value: object) -> str:
    """Read a row of spaces. In a list of prices, 0 is a closing space and 1 is a gap."""
    if not isinstance(value, str):
        prices = map(values.number, values.items(value))
        value = " ".join({0: f"0{CLOSING}", 1: GAP}.get(price, str(price)) for price in prices)
    for space in value.split():
        if space != GAP and not SPACE.fullmatch(space):
            raise BadInput(f"expected a price with any letters of zones, or {GAP}, but got {quote(space)}")
    return value


Fall = Annotated[str, *one_of("fall in price", ("per share", "once", "none"))]
Unowned = Annotated[str, *one_of("kind of share", ("pool", "unsold", "none"))]


class Jump(Section, frozen=True):
    """A dividend of `at` percent of the price moves it one space more."""

    at: Count
    from_price: Money = 0
    to_price: Money | None = None
    kind: Names[fields.CompanyKind] | None = None


class Market(Section, frozen=True):
    """This is the stock market, with what moves a price and how prices give the operating order."""

    rows: tuple[Annotated[str, ReadBy(_row), typed_as("string", "array")], ...]
    ledge: Text | None = None
    """A move right into this zone goes up instead, and a fall stops short of entering it by its last step."""
    shut_until: dict[Text, PhaseName] = {}
    """Until that phase, a move right into the zone goes up instead."""
    ceilings: dict[Text, Text] = {}
    """By kind of company, this is the zone from which a move right goes up, if it can."""
    top_goes_right: bool = False
    """If true, a move up from the top of a column goes right and down."""
    zigzag: bool = False
    """If true, the one row lists two that interlock: left and right go two spaces, and down and up one."""
    to_the_ends: bool = False
    """If true, a move that would leave such a row goes as far as it can, and otherwise it is not made."""
    frozen_in: Names[PhaseName] = ()
    """No price moves in these phases."""
    flags: dict[Text, fields.FlagName] = {}
    """A company has each of these flags while its price is in that zone."""

    # Dividends
    rises_at: Count = 0
    """A company must pay out this percentage of its price for the price to rise."""
    holds_at: Count = 0
    """It must pay out this percentage for the price not to fall."""
    jumps: tuple[Jump, ...] = ()
    always_rise: Names[fields.CompanyKind] = ()
    """These kinds of company move right once on any dividend."""
    never_move: Names[fields.CompanyKind] = ()

    # Shares
    falls_per_share: bool = True
    """If false, a player's sale moves the price once and an issue does not, unless the next keys say."""
    president_sale: Fall | None = None
    other_sale: Fall | None = None
    issue: Fall | None = None
    sold_out_rises: bool = True
    falls_in_market: bool = False
    """If true, a price falls at the end of a stock round that leaves shares in the pool."""

    # The operating order
    first: Names[fields.CompanyKind] = ()
    last: Names[fields.CompanyKind] = ()
    lowest_first_at_start: bool = False


class Treasury(Section, frozen=True):
    """This says how money comes to a company, and what it can spend it on."""

    capitalisation: Annotated[str, *one_of("capitalisation", ("full", "incremental"))] = "full"
    unsold_price: Annotated[str, *one_of("price of a share", ("par", "market"))] = "par"
    paid_for: Unowned | None = None
    """These shares pay the company: by default the pool's if it is fully capitalised, or else its own."""
    issues_in: Annotated[str, *one_of("round", ("operating round", "stock round"))] = "operating round"
    issues_first: bool = False
    """If true, a company may issue shares before it lays track, so its cash is no firm limit on a plan."""
    converts_in: fields.Names[fields.PhaseName] = ()
    """In these phases a company may grow to the title's largest size before it lays track."""
    issue_price: Annotated[str, *one_of("price", ("market", "one left", "after the fall"))] = "market"
    redeem_price: Annotated[str, *one_of("price", ("market", "one right"))] = "market"
    least_private_percent: Count = 50
    """A private costs a company at least this percentage of its value, and at least 1."""
    acquires_privates: bool = False
    """If true, a company takes privates from its president for nothing, before it lays track."""
    sells_privates: bool = False
    """If true, a company may sell its privates to the bank at any point of its turn."""
    never_forced: Names[fields.CompanyKind] = ()
    """These kinds of company need never buy a train, and no president helps them to."""
    trade_in_from: PhaseName | None = None
    president_may_help: bool = False
    """If true, the president may add to the price of a train that the company need not buy."""
    president_pays_track: bool = False
    """If true, the president makes up what the company cannot pay for a tile."""
    rounds_down: bool = False
    """If true, what a dividend pays each share is rounded down, and the company keeps the rest."""
    one_of_each_type: bool = False
    """If true, a company may buy only one train of each type from the bank in a turn."""
    players_cash: Money = 0
    """Each of three or more players starts with this. It matters where a bankrupt's goes to a company."""
    loan: Money = 0
    loan_fee: Money = 0
    """A loan brings this much less than it costs to repay."""
    interest: Money = 0
    receiver: fields.CompanyName | None = None
    """This company makes the loans, and takes the tokens of one that they sink."""
    most_loans: dict[Text, Count] = {}
    loans_for_tiles: bool = False
    """Only a tile brings loans with no action."""
    """By kind of company, this is how many loans it may hold. A kind that is not listed has no limit."""
