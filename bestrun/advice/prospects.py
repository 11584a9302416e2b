"""This module says what has to be assumed to advise a company, and bounds what its tokens can gain."""

from hexgrid.board import Token
from routes.model.rules import is_never_hurt_by_a_token
from routes.model.run_rules import Improvement
from titles.model.move import Move
from titles.model.position import Position
from titles.rules import fitting, tokens, trains


def track_notes(position: Position) -> list[str]:
    title = position.title
    if not title.tiles:
        return [f"Tile advice is missing: {title.name or 'this board'} lists no tiles."]
    laid = ", ".join(lay.hex for lay in position.turn.laid)
    first = "A tile is costed as the turn's first lay."
    if laid:
        first = f"It has laid on {laid} in this turn, and only what may follow is advised."
        first += " If it has passed since, that takes an undo."
    notes = [first, "Lays by a private's power are left out."]
    if fitting.possible_mines(title, position.options) and not position.source.mines:
        notes.append("The position does not give `mines`, so no empty city is taken to have one.")
    if position.source.unbought is None and any(private.blocks for private in title.privates.values()):
        notes.append("The position does not give `unbought`, so no private is taken to block a hex.")
    if not title.track:
        notes.append("The title has no [track] section, so the usual rules for tiles are assumed.")
    return notes


def cash_note(position: Position) -> str:
    if position.owner.books.cash is None:
        return "The position does not give `cash`, so every move is taken to be affordable."
    money = position.title.money(position.owner.books.cash)
    return (
        f"{position.company} has {money}. Single moves that cost more are listed too, "
        "but no plan does; loans are left out."
    )


def token_notes(position: Position) -> list[str]:
    if position.turn.token_placed:
        return [f"{position.company} has placed its token for this turn."]
    if not tokens.has_token(position):
        return [f"{position.company} has no token left to place."]
    notes = []
    if tokens.spare_tokens(position.title, position.board, position.owner) is None:
        notes.append("The position does not give `spare_tokens`, so one is assumed.")
    if not tokens.keeps_slots(position.title):
        notes.append("Reserved slots are taken to be free.")
    elif any(definition.home for definition in position.title.companies.values()):
        notes.append("A home slot is kept for each company that has no token and is not under `removed`.")
    if not position.title.tokens:
        notes.append(
            "A token's cost is the charter's, or 0 if it has none. Tokens by a special right are left out."
        )
    return notes


def train_notes(position: Position, offers: list[Move]) -> list[str]:
    if not position.company_facts.buys_trains:
        return [f"Trains are never bought for {position.company}, so none is advised."]
    if not offers and any(kind.price for kind in position.title.trains.values()):
        limit = trains.limit(position.state, position.company)
        return [f"{position.company} is at its limit of {limit} trains, so none is advised."]
    if not offers:
        return []
    gain = "A train's gain counts the phase that it starts, and the trains that rust or are discarded."
    if position.source.depot is not None or position.source.on_sale:
        return [gain]
    assumed = "The position does not give `on_sale`, so this phase's trains and the next type are assumed."
    return [assumed, gain]


def with_tokens(position: Position, moves: list[Move]) -> Position:
    """Return the position with all these tokens at once, as no turn could place them."""
    added = [Token(move.hex or "", move.city or 0, position.company) for move in moves]
    return position.with_board(position.board.with_pieces([*position.board.tokens, *added]))


def can_only_help(position: Position, moves: list[Move]) -> bool:
    """Say whether surely none of these tokens lowers the best total, whichever others are there."""
    asked = position.title.board_questions
    problem = position.problem()
    if asked and (position.company in asked.tokens_of or any(move.hex in asked.token_at for move in moves)):
        return False
    improvements = [rule for rule in problem.run_rules if isinstance(rule, Improvement)]
    rules = [rule for version in problem.versions() for train in version.trains for rule in train.rules]
    rules += [rule for improvement in improvements for rule in improvement.rules]
    return len(improvements) == len(problem.run_rules) and all(map(is_never_hurt_by_a_token, rules))
