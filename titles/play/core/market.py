"""The share market is one row of prices. Where it starts with prices of 0, those are the *zones*: first
liquidation, then the acquisition zone.
"""

from collections.abc import Sequence

from titles.play.core.holders import Company
from titles.play.core.state import State

LIQUIDATION = 0


def price(state: State, company: Company) -> int:
    return 0 if company.space is None else state.facts.market[company.space]


def in_zones(state: State, company: Company) -> bool:
    return price(state, company) == 0


def in_liquidation(state: State, company: Company) -> bool:
    return company.space == LIQUIDATION and in_zones(state, company)


def space_for(market: Sequence[int], amount: int) -> int:
    """Return the highest space whose price is not above the amount."""
    return max(space for space, listed in enumerate(market) if listed <= amount)


def moved(market: Sequence[int], space: int, spaces: int, stride: int = 1) -> int:
    """Go `stride` spaces at a time. A stride that would leave the row, or enter liquidation, is not taken."""
    lowest = int(market[LIQUIDATION] == 0)
    if space < lowest:
        return space
    if spaces > 0:
        return space + min(spaces, len(market) - 1 - space) // stride * stride
    return space - min(-spaces, space - lowest) // stride * stride


def move(state: State, company: Company, spaces: int, stride: int = 1) -> None:
    assert company.space is not None
    put(state, company, moved(state.facts.market, company.space, spaces, stride))


def put(state: State, company: Company, space: int) -> None:
    """A company that arrives goes behind those already there."""
    if space != company.space:
        state.moves += 1
        company.space = space
        company.arrival = state.moves


def operating_order(state: State) -> list[Company]:
    floated = [each for each in state.companies.values() if each.floated and each.space is not None]
    return sorted(floated, key=lambda company: (-(company.space or 0), company.arrival))
