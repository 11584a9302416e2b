"""The state railway of 1867 and 1861, which takes the tokens of companies that fail."""

from hexgrid.board import Token
from hexgrid.support.errors import BadInput
from titles.model.state import GameState, Moment
from titles.rules import companies, treasury
from titles.rules.tokens import with_token

REVIEWS = ("4", "6", "8")
"""The first of each of these trains has the state take the minors that have none. The last takes them all."""
PRIVATES_TRAIN = "6"


def state_railway(state: GameState) -> str:
    for id, charter in state.title.companies.items():
        if charter.kind == "national":
            return id
    raise BadInput("this family needs a company of the kind 'national'")


def runs_trains(state: GameState) -> bool:
    return state.title.company_facts(state_railway(state)).home is not None


def react(state: GameState, moment: Moment) -> None:
    """Make the changes that a train or a tile sets off, besides the title's events."""
    railway = state_railway(state)
    if moment.on == "lay_tile" and (hex := moment.hex):
        tile = state.board.tiles[hex]
        if _awaited_tiles(state).get(hex) == tile.tile.name and not state.has_token_on(railway, hex):
            state.board = with_token(state.board, railway, tile.cities[0])
    if moment.first_of_type == PRIVATES_TRAIN:
        _take_privates(state)
    if moment.first_of_type in REVIEWS:
        for id in state.highest_first():
            minor = state.companies.get(id) if state.kind(id) == "minor" else None
            if minor and (moment.first_of_type == REVIEWS[-1] or (minor.operated and not minor.trains)):
                nationalise(state, id, has_run=id in state.had_turn)


def _take_privates(state: GameState) -> None:
    """Buy each private from its owner, at its value."""
    owned = [private for company in state.companies.values() for private in company.privates]
    privates = (*owned, *sorted(state.unbought or ()))
    for private in privates:
        treasury.pay(state, state.private_owner(private), state.title.privates[private].value)
        state.close_private(private)
    if runs_trains(state):
        companies.start(state, state_railway(state)).privates = privates


def nationalise(state: GameState, company: str, has_run: bool = True) -> None:
    """Close the company. The state takes its slots, the richest first, while it has tokens to spare."""
    if company not in state.companies:
        return
    railway = state_railway(state)
    if runs_trains(state):
        companies.hand_over(state, company, railway, resting=has_run)
        treasury.repay_loans(state, company)
        treasury.pay(state, railway, state.companies[company].books.cash)
    columns = state.title.phases[state.phase].columns

    def worth(token: Token) -> tuple[int, str]:
        return state.board.city(token.hex, token.city).stop.value(columns), token.hex

    for token in sorted(state.tokens_of(company), key=worth, reverse=True):
        if not state.has_token_on(railway, token.hex):
            kept = _kept_for(state)
            owned = state.title.company_facts(railway).tokens or 0
            spare = owned - len(state.tokens_of(railway)) - len(kept)
            if spare > 0 or token.hex in kept:
                companies.replace_token(state, token, railway)
            if token.hex == state.title.company_facts(railway).home:
                companies.note_home(state, railway)
    companies.close(state, company, discarding=False)


def _awaited_tiles(state: GameState) -> dict[str, str]:
    return state.title.following.state_hexes if state.title.following else {}


def _kept_for(state: GameState) -> list[str]:
    """Return the hexes for which a token is still held back."""
    railway = state_railway(state)
    hexes = [*_awaited_tiles(state), state.title.company_facts(railway).home]
    return [hex for hex in hexes if hex and not state.has_token_on(railway, hex)]
