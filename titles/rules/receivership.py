"""These rules say how a title's `receiver` lends to companies, and takes over one whose price reaches 0."""

from titles.model.state import GameState
from titles.rules import companies, trains, treasury
from titles.rules.events import announce

BANK_LOANS = 20
FALL = 2
FORCED_FALL = 3
EXPORTING_RECEIVERSHIPS = (2, 5)


def receiver(state: GameState) -> str | None:
    return treasury.treasury_rules(state).receiver


def loans_left(state: GameState) -> int:
    bank = state.companies.get(receiver(state) or "")
    return BANK_LOANS - (bank.books.loans or 0) if bank else BANK_LOANS


def note_loans(state: GameState, count: int) -> None:
    """Record in the receiver's books that it has lent so many more."""
    if (bank := state.companies.get(receiver(state) or "")) and bank.books.loans is not None:
        bank.books = bank.books._replace(loans=bank.books.loans + count)
        treasury.pay(state, bank.id, -count * treasury.treasury_rules(state).loan)


def forced_loans(state: GameState, id: str, price: int) -> tuple[int, int]:
    """Return the loans that a train's price forces on the company, and the spaces left that it moves.

    The loans stop once they have sunk it. If the receiver has too few, it sinks at once.
    """
    company = state.companies[id]
    spaces = company.spaces_to_close
    needed = treasury.loans_needed(state, id, price)
    if not (spaces and needed):
        return 0, 0
    count = min(needed, loans_left(state), -(-spaces // FORCED_FALL))
    return count, count * FORCED_FALL if count == needed else spaces


def fall(state: GameState, id: str, spaces: int) -> None:
    """Move the company towards receivership. Its new price and the receiver's are not worked out."""
    company = state.companies[id]
    for each in filter(None, (company, state.companies.get(receiver(state) or ""))):
        each.books = each.books._replace(price=None)
    if company.spaces_to_close is None:
        return
    company.spaces_to_close -= spaces
    if company.spaces_to_close <= 0:
        take_over(state, id)
        companies.close(state, id)
        state.to_move = None


def take_over(state: GameState, id: str) -> None:
    """Give the receiver a closing company's tokens, and export a lasting train if that is due.

    Fillers stand for the receiver's further tokens in one city.
    """
    title = state.title
    bank = receiver(state)
    heirs = [bank, *[each for each in title.companies if state.kind(each) == "filler"]]
    for token in state.tokens_of(id):
        holders = state.board.holders(state.board.city(token.hex, token.city))
        companies.replace_token(state, token, next((each for each in heirs if each not in holders), bank))
    state.companies[id].trains = ()
    closed = {id, *state.removed.difference(state.companies)}
    lasting = [card for card in state.depot or () if not title.trains[card.type].rusts_on]
    if len(closed) in EXPORTING_RECEIVERSHIPS and lasting:
        announce(state, trains.sell(state, None, lasting[0].id, None))
