"""Shows a game's state as plain records."""

from typing import NamedTuple

from titles.play.core import depot, market, shares
from titles.play.core.holders import MARKET, TREASURY, Company
from titles.play.core.state import State
from titles.play.family1817.founding import FoundingAuction, FreeToken, HandingIn


class PlayerSheet(NamedTuple):
    name: str
    cash: int
    shares: dict[str, int]
    """These are by company, and negative for a short."""
    privates: tuple[str, ...]
    debt: int
    bankrupt: bool


class CompanySheet(NamedTuple):
    cash: int
    price: int
    size: int
    president: str | None
    trains: dict[str, str]
    """This has what each train runs as, by its id."""
    tokens: tuple[str, ...]
    spare_tokens: int
    loans: int
    privates: tuple[str, ...]
    treasury_shares: int
    market_shares: int
    goals: tuple[str, ...] = ()
    """These are the goals that it has yet to meet."""


class BankTrains(NamedTuple):
    price: int
    left: int | None
    """This counts new ones and discards together, and is None if there is no limit."""
    on_sale: tuple[str, ...]
    """These are the ids of those that can be bought now."""
    versions: tuple[str, ...]
    """This says what one can be bought as."""


class Founding(NamedTuple):
    company: str
    bid: int
    """This is the highest bid so far, or 0 once the auction is over."""
    player: str | None
    """This player made the bid, or has won."""
    home: str | None
    """This is the hex, once the token is placed."""


def players(state: State) -> dict[str, PlayerSheet]:
    sheets = {}
    for key, player in state.players.items():
        held = {name: count for name, each in state.companies.items() if (count := shares.held(each, key))}
        sheets[key] = PlayerSheet(
            player.name, player.cash, held, player.privates, player.debt, player.bankrupt
        )
    return sheets


def companies(state: State) -> dict[str, CompanySheet]:
    return {key: _sheet(state, each) for key, each in state.companies.items() if each.space is not None}


def _sheet(state: State, company: Company) -> CompanySheet:
    return CompanySheet(
        company.cash,
        market.price(state, company),
        company.size,
        company.president,
        trains={card.id: card.name for card in company.trains},
        tokens=tuple(token.hex for token in state.tokens_of(company.id)),
        spare_tokens=company.spare_tokens,
        loans=company.loans,
        privates=company.privates,
        treasury_shares=shares.held(company, TREASURY),
        market_shares=shares.held(company, MARKET),
        goals=company.goals_left,
    )


def bank_trains(state: State) -> dict[str, BankTrains]:
    on_sale = depot.on_sale(state)
    listed = {}
    for name, kind in state.title.trains.items():
        if kind.price and not kind.version_of:
            discards = sum(card.type == name for card in state.discards)
            left = None if kind.count is None else kind.count - state.sold.get(name, 0) + discards
            ids = tuple(card.id for card in on_sale if card.type == name)
            listed[name] = BankTrains(kind.price, left, ids, tuple(depot.versions(state, name)))
    return listed


def founding(state: State) -> Founding | None:
    def home(company: str) -> str | None:
        return next((token.hex for token in state.tokens_of(company)), None)

    for step in state.steps:
        if isinstance(step, FoundingAuction):
            return Founding(step.lot, step.high, step.leader, home(step.lot))
    for step in state.steps:
        if isinstance(step, HandingIn) or (isinstance(step, FreeToken) and not home(step.company)):
            return Founding(step.company, 0, state.companies[step.company].president, home(step.company))
    return None
