"""Works out who holds which certificates, who presides, and what players are worth.

Certificates are numbered as 18xx.games numbers them, since only its number tells whether an export means
a share of the treasury or one of the market.
"""

from collections.abc import Sequence

from titles.play.core import market
from titles.play.core.actions import BuyShare, SellShares, ShareSource
from titles.play.core.holders import Company, Player
from titles.play.core.state import State
from titles.rules import shares as share_rules
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

HOLDING_LIMIT = 60
SOURCES: dict[ShareSource, str] = {"treasury": TREASURY, "market": MARKET}


def held(company: Company, holder: str) -> int:
    """Return shares, less shorts."""
    shares = company.shares
    count = shares.counts.get(holder, 0) - company.shorts.counts.get(holder, 0)
    return count + (shares.get(PRESIDENTS) == holder)


def ordinary(company: Company, holder: str) -> list[int]:
    """Return the holder's single shares, longest held first."""
    return [number for number, owner in company.shares.items() if owner == holder and number != PRESIDENTS]


def count_ordinary(company: Company, holder: str) -> int:
    return company.shares.counts.get(holder, 0) - (company.shares.get(PRESIDENTS) == holder)


def certificates(state: State, player: str) -> int:
    return sum([company.shares.counts.get(player, 0) for company in state.companies.values()])


def certificate_limit(state: State) -> int:
    limits = state.facts.certificate_limit
    count = [player.bankrupt for player in state.players.values()].count(False)
    while str(count) not in limits and count < len(state.players):
        count += 1
    return limits[str(count)]


def is_over_holding_limit(company: Company, count: int) -> bool:
    return company.size > 2 and count * 100 > HOLDING_LIMIT * company.size


def is_over_a_limit(state: State, player: str) -> bool:
    """Say whether the player has too many certificates, or too many shares of some company."""
    count = 0
    for company in state.companies.values():
        here = company.shares.counts.get(player, 0)
        if here and is_over_holding_limit(company, held(company, player)):
            return True
        count += here
    return count > certificate_limit(state)


def score(state: State, player: Player) -> int:
    stock = sum(market.price(state, each) * held(each, player.id) for each in state.companies.values())
    privates = sum(state.title.privates[private].value for private in player.privates)
    return player.cash + stock + privates - player.debt


def give(company: Company, number: int, holder: str) -> None:
    company.shares = company.shares.given([number], holder)


def hand_over(company: Company, giver: str, taker: str, count: int = 1, named: Sequence[int] = ()) -> int:
    """Move single shares: those `named`, and then the longest held."""
    numbers = pick(company, giver, count, named)
    company.shares = company.shares.given(numbers, taker)
    return len(numbers)


def pick(company: Company, holder: str, count: int, named: Sequence[int] = ()) -> list[int]:
    return sorted(ordinary(company, holder), key=lambda number: number not in named)[:count]


def cancel_shorts(company: Company, holder: str, newest_first: bool = False) -> None:
    """Each short, oldest first, cancels against the share that the holder has had longest, or least long."""
    if shorts := company.shorts.of(holder):
        held = ordinary(company, holder)[:: -1 if newest_first else 1][: len(shorts)]
        company.shorts = company.shorts.without(shorts[: len(held)])
        company.shares = company.shares.without(held)


def heir(state: State, company: Company) -> str | None:
    """Return the player other than the president with most shares, if two or more. Ties go clockwise."""
    president = company.president
    counts = company.shares.counts
    others = [player for player in state.seats_after(president) if player != president and player in counts]
    return share_rules.heir(others, lambda player: held(company, player), 2)


def update_presidency(state: State, company: Company) -> None:
    """A strictly larger holder swaps two shares for the president's certificate."""
    old = company.president
    new = heir(state, company)
    if old and new and held(company, new) > held(company, old):
        hand_over(company, new, old, 2)
        give(company, PRESIDENTS, new)


def cannot_supply(company: Company, source: str) -> str | None:
    if source in SOURCES and count_ordinary(company, SOURCES[source]):
        return None
    return f"the {source} has no share of {company.id}"


def buy(state: State, player: str, action: BuyShare) -> None:
    """Hand the certificate over. Who is paid depends on the title."""
    company = state.companies[action.company]
    hand_over(company, SOURCES[action.source], player, 1, action.numbers)
    cancel_shorts(company, player, newest_first=True)
    update_presidency(state, company)


def purchases(company: Company) -> list[BuyShare]:
    holders = company.shares.counts
    return [BuyShare(company.id, source) for source, holder in SOURCES.items() if holder in holders]


def sales(company: Company, player: str) -> list[SellShares]:
    return [SellShares(company.id, count + 1) for count in range(held(company, player))]


def all_sales(state: State, player: str) -> list[SellShares]:
    held = [company for company in state.companies.values() if player in company.shares.counts]
    return [sale for company in held for sale in sales(company, player)]


def sell(state: State, player: str, sale: SellShares) -> None:
    """Sell to the market, at the current price."""
    company = state.companies[sale.company]
    state.bank.pay(state.players[player], sale.count * market.price(state, company))
    short = sale.count - hand_over(company, player, MARKET, sale.count, sale.numbers)
    if short:  # the president's certificate goes too, by way of the heir
        successor = heir(state, company)
        assert successor is not None
        hand_over(company, successor, MARKET, 2)
        give(company, PRESIDENTS, successor)
        hand_over(company, MARKET, player, 2 - short)
    update_presidency(state, company)
    cancel_shorts(company, MARKET)


def cannot_sell(state: State, company: Company, player: str, count: int) -> str | None:
    """Return what stands in the way of any title's sale."""
    if not 0 < count <= held(company, player):
        name = state.players[player].name
        return f"{name} cannot sell {count} of {company.id}, holding {held(company, player)}"
    if count > count_ordinary(company, player) and not heir(state, company):
        return f"the presidency of {company.id} can be sold only if another player holds two shares"
    return None


def cannot_sell_for(state: State, player: str, sale: SellShares, shortfall: float) -> str | None:
    """Return what else stands in the way of a sale that is forced by a shortfall."""
    company = state.companies[sale.company]
    if company.president == player:
        successor = heir(state, company)
        left = held(company, player) - sale.count
        if left < 2 or (successor and held(company, successor) > left):
            return "no presidency may change hands"
    if (sale.count - 1) * market.price(state, company) >= shortfall:
        return "that is more than is needed"
    return None


def is_sold_out(company: Company) -> bool:
    return company.shares.counts.keys().isdisjoint(SOURCES.values())
