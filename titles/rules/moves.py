"""These rules say what a lay, a token and a train do, for snapshots, the follower, whole games and advice.

All but `after` change the state that they are given. Whether the move is legal is asked elsewhere.
"""

from collections import Counter

from hexgrid.board import Token
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from titles.model.doubts import carried
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import EarlierLay, GameState, Moment
from titles.model.title import Marker, Title
from titles.rules import companies, tokens, trains
from titles.rules.events import announce
from titles.rules.track import TrackRules, earlier_lay


def legal_moves(position: Position) -> list[Move]:
    """Return the ordinary lays, the tokens and the bank's trains that are open to the position's company."""
    lays = [] if position.turn.has_run else map(Move.of, TrackRules(position).lays())
    return [*lays, *token_moves(position), *train_moves(position.state)]


def token_moves(position: Position) -> list[Move]:
    if not tokens.has_token(position):
        return []
    title = position.title
    board = position.board
    company = position.company
    source = position.source
    usual = tokens.token_cost(title, board, company)
    moves = []
    for city in tokens.open_cities(title, board, position.phase, company, source.removed, source.left_out):
        cost = tokens.reserved_cost(title, board, company, city.hex)
        moves.append(Move("token", 0, usual if cost is None else cost, city.hex, city=city.city))
    return moves


def train_moves(state: GameState) -> list[Move]:
    """Return the trains that the bank would sell the company to move, once it has run."""
    state = state.copy()
    buyer = state.companies[state.to_move or ""]
    _end_run(state)
    if not state.title.company_facts(buyer.id).buys_trains or trains.room(state, buyer) <= 0:
        return []
    moves: dict[str, Move] = {}
    for card in trains.on_sale(state):
        for name in state.title.train_versions[card.type]:
            price = state.title.trains[name].price
            is_offered = card.id or name == card.name
            if is_offered and price and trains.may_own(state, buyer.id, name):
                moves.setdefault(name, Move("train", 0, price, train=name))
    return list(moves.values())


def after(state: GameState, move: Move) -> GameState:
    """Return a copy of the state in which the move is made, on each side of every doubt too."""
    changed = state.copy()
    make(changed, move)
    changed.doubts = carried(state.doubts, lambda other: after(other, move))
    return changed


def may_set_off_more(title: Title, move: Move) -> bool:
    """Tell whether a lay or a token might change more than its own hex."""
    if move.private or (title.following and move.hex in title.following.state_hexes):
        return True
    return any(
        not event.private
        and move.hex in (event.hexes or [move.hex])
        and move.tile in (event.tiles or [move.tile])
        for event in title.events.get("lay_tile" if move.kind == "tile" else "place_token", ())
    )


def make(state: GameState, move: Move) -> None:
    """Make a move for the company to move, which pays its cost."""
    if state.to_move is None:
        raise BadInput("it is not known which company is to move")
    company = state.companies[state.to_move]
    move.check()
    income = 0
    match move:
        case Move(kind="tile", hex=str(hex), tile=str(tile)):
            hex = state.title.hex(hex)
            income = TrackRules(Position.of(state)).income(hex)
            if not _is_ignored(state.title, tile):
                tile = state.title.tile(tile).name
            lay_tile(state, company.id, hex, tile, move.rotation or 0, move.private)
        case Move(kind="token", hex=str(hex)):
            hex = state.title.hex(hex)
            city = state.board.city(hex, state.board.only_city(hex) if move.city is None else move.city)
            if company.has_home and not (move.private or state.board.has_room(city)):
                raise BadInput(f"city {city.city} of {hex} has no free slot")
            place_token(state, company.id, city, move.private)
        case Move(kind="train", train=str(name)):
            name = state.title.train(name).name
            seller = trains.holder(state, move.train_id) if move.train_id else None
            if seller and seller is not company and seller.books.cash is not None:
                seller.books = seller.books._replace(cash=seller.books.cash + move.cost)
            _end_run(state)
            buy_train(state, company.id, move.train_id or _next_id(state, name), name, move.private)
    if company.books.cash is not None:
        company.books = company.books._replace(cash=company.books.cash - move.cost + income)


def _end_run(state: GameState) -> None:
    """Pass over the run of the company to move, which comes before it buys a train."""
    if state.to_move and not state.turn.has_run:
        trains.finish_run(state, state.companies[state.to_move])
        state.turn = state.turn._replace(has_run=True)


def _next_id(state: GameState, name: str) -> str:
    versions = state.title.train_versions
    cards = [*state.discards, *(state.depot or ())]
    return next((card.id for card in cards if name in versions[card.type]), "")


def _is_ignored(title: Title, tile: str) -> bool:
    return title.following is not None and tile in title.following.ignored_tiles


def lay_tile(
    state: GameState, company: str | None, hex: str, tile: str, rotation: int, private: str | None = None
) -> list[Token]:
    """Lay a tile. Return the tokens there whose owners must now choose between its cities."""
    title = state.title
    old = state.board.tiles[hex]
    laid = earlier_lay(title, state.board, hex, private)
    if _is_ignored(title, tile):
        laid = EarlierLay(hex, upgrade=False, extra=laid.extra)
    else:
        before = Counter(token.company for token in state.board.tokens if token.hex == hex)
        state.board = state.board.lay(hex, title.tile(tile), rotation)
        before.subtract(token.company for token in state.board.tokens if token.hex == hex)
        for owner in before.elements():  # a company whose two cities merge gets a token back
            _add_spare_tokens(state, owner, 1)
    if company == state.to_move and not (laid.extra and private):
        state.turn = state.turn._replace(laid=(*state.turn.laid, laid))
    power = title.privates[private].lays if private else None
    if power and power.marker:
        state.markers += (Marker(hex, power.marker),)
    use(state, Moment("lay_tile", company, private, hex=hex))
    if private and power and state.uses.count(private) >= title.privates[private].uses:
        state.close_private(private)
    new = state.board.tiles[hex]
    is_undecided = not old.paths and new.paths and len(new.cities) > 1
    return [token for token in state.board.tokens if token.hex == hex] if is_undecided else []


def place_token(state: GameState, company: str, city: Place, private: str | None = None) -> None:
    """Place the company's home token, its token for the turn, or the one that a private brings."""
    if private:
        owner = state.title.token_owner(state.title.privates[private].token or company)
        state.board = tokens.with_token(state.board, owner, city)
        state.private_tokens += ((private, Token(city.hex, city.city or 0, owner)),)
    elif not companies.start(state, company).has_home:
        companies.place_home(state, company, city)
    else:
        state.board = tokens.with_token(state.board, company, city)
        _add_spare_tokens(state, company, -1)
        state.turn = state.turn._replace(token_placed=True)
    use(state, Moment("place_token", company, private, hex=city.hex))


def _add_spare_tokens(state: GameState, id: str | None, count: int) -> None:
    if (company := state.companies.get(id or "")) and company.spare_tokens is not None:
        company.spare_tokens = max(company.spare_tokens + count, 0)


def buy_train(
    state: GameState, company: str, train: str, name: str | None, private: str | None = None
) -> None:
    """Give the company a train from the bank or another company, or another version of one that it has.

    `trains.sell` explains the arguments.
    """
    buyer = companies.start(state, company)
    if train and name and trains.holder(state, train) is buyer:
        buyer.trains = tuple(card._replace(name=name) if card.id == train else card for card in buyer.trains)
        trains.introduce(state, next(card for card in buyer.trains if card.id == train))
    else:
        announce(state, trains.sell(state, buyer, train, name))
    use(state, Moment("buy_train", company, private, train=train or f"{name}-0"))


def export_train(state: GameState, train: str, company: str | None = None, name: str | None = None) -> None:
    """Take a train from the bank with no purchase: out of the game, or for a company that buys in silence."""
    announce(state, trains.sell(state, companies.start(state, company) if company else None, train, name))


def export_after_round(state: GameState) -> None:
    """Export as the 1817 family does: all that are left of the first type, or else the bank's next train."""
    card = trains.next_train(state)
    if card and card.type == next(iter(state.title.trains)):
        state.depot = tuple(each for each in state.depot or () if each.type != card.type)
    elif card:
        export_train(state, card.id)


def buy_private(state: GameState, company: str, private: str) -> None:
    """Give the company a private, with the marker or the train that comes with it."""
    state.close_private(private)
    buyer = companies.start(state, company)
    buyer.privates += (private,)
    if marker := state.title.marker_of(private):
        set_marker(state, marker, company=company)
    if train := state.title.privates[private].train:
        trains.give(buyer, trains.take(state, train))
    announce(state, Moment("private bought", company, private))


def set_marker(state: GameState, name: str, *, hex: str = "", company: str | None = None) -> None:
    """Move a private's marker to a hex, or give it to a company."""
    old = next((each for each in state.markers if each.marker == name), Marker("", name))
    others = [each for each in state.markers if each is not old]
    state.markers = (*others, Marker(hex or old.hex, name, company or old.company))


def use(state: GameState, moment: Moment) -> None:
    """Announce an action, and count it as a use of the private that takes it, if one does."""
    if moment.private:
        state.uses += (moment.private,)
        moment = moment._replace(number=state.uses.count(moment.private))
    announce(state, moment)
