"""Shows a game's state as plain records."""

from typing import NamedTuple

from titles.model.state import START_OF_TURN, Books, GameState
from titles.model.title import DESTINATION
from titles.play.core import market, shares
from titles.play.core.holders import Company
from titles.play.core.running import runnable
from titles.play.core.state import State
from titles.play.family1817.founding import FoundingAuction, FreeToken, HandingIn
from titles.rules import companies as company_rules
from titles.rules import destinations
from titles.rules import trains as train_rules
from titles.rules.shares import MARKET, TREASURY
from titles.rules.tokens import token_rules

_HANDLERS = {"tile": "do_lay_tile", "token": "do_place_token", "train": "do_buy_train"}
"""A turn is past each kind of move once none of the steps that it has left has this method."""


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


class MarketSpace(NamedTuple):
    price: int
    companies: tuple[str, ...]
    """These are on the space, the first to arrive first."""


class Founding(NamedTuple):
    company: str
    bid: int
    """This is the highest bid so far, or 0 once the auction is over."""
    player: str | None
    """This player made the bid, or has won."""
    home: str | None
    """This is the hex, once the token is placed."""


def shared_state(state: State) -> GameState:
    """Return the part of the state that any source has, with the books of the companies in play."""
    shared = state.plain_copy()
    shared.unbought = frozenset(private for player in state.players.values() for private in player.privates)
    shared.player_names = tuple((player.id, player.name) for player in state.players.values())
    shared.order = tuple(company.id for company in market.operating_order(state))
    shared.to_move = state.to_move if state.steps else None
    goals = frozenset(state.title.goals)
    if token_rules(state.title).destination:
        goals |= {DESTINATION}
    if not any(state.for_sale.values()):
        shared.sold_out = frozenset(state.facts.flag_prices)
    if shared.to_move:
        steps = [step for step in state.steps if getattr(step, "company", None) == shared.to_move]
        over = [kind for kind, name in _HANDLERS.items() if not any(hasattr(step, name) for step in steps)]
        shared.turn = state.turn._replace(over=(*state.turn.over, *over))
    for id, company in state.companies.items():
        if company.space is None:
            del shared.companies[id]
            continue
        able = runnable(state, company)
        shared.companies[id].trains = tuple(
            card._replace(resting=card not in able) for card in company.trains
        )
        price = market.price(state, company)
        shared.companies[id].books = Books(
            company.cash, price, company.president, company.loans, company.size
        )
        shared.companies[id].goals_met = goals.difference(company.goals_left)
        if company.president:
            shared.companies[id].at_hand = state.players[company.president].privates
    if state.steps:
        _find_next(state, shared)
    if shared.to_move and destinations.capital_is_due(shared, shared.to_move):
        destinations.arrive(shared, shared.to_move)
    return shared


def _find_next(state: State, shared: GameState) -> None:
    """Record who is to move and to run. Outside a turn, that is the first to operate as prices stand."""
    operating = [id for id in shared.order if not market.in_liquidation(state, state.companies[id])]
    if shared.to_move is None and operating:
        shared.had_turn = ()
        await_turn(shared, operating[0])
    shared.to_run = shared.to_move
    if shared.turn.has_run:
        shared.to_run = next(iter([id for id in operating if id not in state.had_turn] or operating), None)


def await_turn(shared: GameState, id: str) -> None:
    """Make it the company's move, before its turn has begun. By then its home token will be down."""
    shared.to_move = id
    shared.turn = START_OF_TURN
    shared.waiting_in = shared.round
    if not shared.tokens_of(id):
        shared.companies[id].has_home = False
        company_rules.place_home(shared, id)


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
    on_sale = train_rules.on_sale(state)
    listed = {}
    for name, kind in state.title.trains.items():
        if kind.price and not kind.version_of:
            cards = [card for card in (*(state.depot or ()), *state.discards) if card.type == name]
            left = None if kind.count is None else len(cards)
            ids = tuple(card.id for card in on_sale if card.type == name)
            listed[name] = BankTrains(kind.price, left, ids, tuple(state.title.train_versions[name]))
    return listed


def market_spaces(state: State) -> tuple[MarketSpace, ...]:
    by_arrival = sorted(state.companies.values(), key=lambda company: company.arrival)
    return tuple(
        MarketSpace(price, tuple(company.id for company in by_arrival if company.space == space))
        for space, price in enumerate(state.facts.market)
    )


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
