"""Changes to a board that is entered as it stands, whichever way its pieces came there."""

from hexgrid.board import Board, Token
from hexgrid.placed import Place
from titles.model.title import Title
from titles.rules.tokens import with_slots


def has_tokens_beside(title: Title) -> bool:
    """Tell whether destination tokens stand beside their city."""
    return any(event.place_destination == "beside" for events in title.events.values() for event in events)


def with_token_set(title: Title, board: Board, token: Token, is_there: bool) -> Board:
    """Put a token on the board or take it off. One on its company's destination may stand beside the city."""
    city = board.city(token.hex, token.city)
    tokens = list(board.tokens)
    if is_there and (token.company is None or token not in tokens):
        tokens.append(token)
    elif not is_there and token in tokens:
        tokens.remove(token)
    else:
        return board
    beside = board.beside(city)
    if has_tokens_beside(title) and title.company_facts(token.company or "").destination == token.hex:
        beside = beside + 1 if is_there else max(beside - 1, 0)
    elif is_there and len(board.holders(city)) < board.slots_of(city):
        return board.with_pieces(tokens)
    return with_city(board, city, tokens, beside)


def with_city(board: Board, city: Place, tokens: list[Token], beside: int) -> Board:
    """Return the board with these tokens, and with just the slots that the city needs for its own."""
    count = sum(token[:2] == (city.hex, city.city) for token in tokens)
    beside = min(beside, count)
    empty = board.with_pieces(tokens=())
    return with_slots(empty, city, max(count, city.stop.slots + beside), beside).with_pieces(tokens)
