"""These rules change a game that is entered as it stands, whichever way its pieces came there.

Nothing is paid for, and nothing counts towards a turn. All but `edited` and the `with_` functions change the
state that they are given.
"""

from collections.abc import Callable

from hexgrid.board import Board, Token
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from titles.formats.position_file import TrainEntry
from titles.model.doubts import answered, carried, opposite
from titles.model.state import START_OF_TURN, CompanyState, GameState
from titles.model.state_reader import card_of, read_state
from titles.model.state_writer import as_file
from titles.model.title import DESTINATION, Marker, Title
from titles.model.title_reader import with_options
from titles.rules import companies, moves, trains
from titles.rules.tokens import spare_tokens, with_slots


def edited(state: GameState, edit: Callable[[GameState], object]) -> GameState:
    """Return a copy of the state with the edit made, on each side of every doubt too."""
    changed = state.plain_copy()
    changed.doubts = ()
    edit(changed)
    changed.doubts = carried(state.doubts, lambda other: edited(other, edit))
    return changed


def assuming(state: GameState, id: str, key: str) -> GameState:
    """Return a copy of the state with a doubt answered: one of its own, or of that company's destination."""
    is_unsaid = (
        DESTINATION in state.title.flags and id in state.companies and not state.companies[id].flags_known
    )
    if is_unsaid and DESTINATION in (key, opposite(key)):
        return edited(state, lambda each: set_flag(each, id, DESTINATION, key == DESTINATION))
    taken, still_open = answered(state, state.doubts, key)
    taken = taken.plain_copy()
    taken.checked |= state.checked
    taken.doubts = still_open
    return taken


def enter(state: GameState, id: str) -> CompanyState:
    """Return the company, which comes into play with nothing if it is not yet."""
    return state.companies.setdefault(id, CompanyState(id=id, flags_known=False))


def begin_turn(state: GameState, id: str) -> None:
    enter(state, id)
    state.to_move = id
    state.turn = START_OF_TURN


# Phases and trains


def set_phase(state: GameState, phase: str) -> None:
    """Go to the phase. On the way forward, each new train rusts and closes what it does in a game."""
    if phase == state.phase:
        return
    title = state.title
    state.depot = None
    state.discards = ()
    state.on_sale = ()
    for name in list(title.phases)[: title.phase_numbers[phase] + 1]:
        if not state.has_reached(name) and (train := title.phases[name].on):
            moves.export_train(state, "", name=train)
    state.phase = phase
    out = title.trains_out_by(phase)
    lasting = {name for name, kind in title.trains.items() if kind.obsolete_on not in out}
    for company in state.companies.values():
        cards = [
            card._replace(obsolete=card.obsolete and card.type not in lasting) for card in company.trains
        ]
        company.trains = tuple(cards)


def add_train(state: GameState, id: str, entry: TrainEntry) -> None:
    """Give the company a train, which starts its phase. Refuse one that has rusted or is over the limit."""
    title = state.title
    train = title.train(entry.name)
    if train.name in trains.rusted_types(state) and not entry.warranties:
        raise BadInput(f"a {train.name}-train has rusted by phase {state.phase}")
    phase = trains.first_phase(title, train.name)
    if phase and phase in title.phases and not state.has_reached(phase):
        set_phase(state, phase)
    company = enter(state, id)
    card = card_of(title, state.phase, train, entry.first_run, entry.warranties)
    trains.give(company, card)
    trains.introduce(state, card)
    if trains.room(state, company) < 0 and card in trains.counted(state, company):
        raise BadInput(f"in phase {state.phase} the train limit of {id} is {trains.limit(state, id)}")


def remove_train(state: GameState, id: str, entry: TrainEntry) -> None:
    company = enter(state, id)
    cards = list(company.trains)
    alike = [card for card in cards if (card.name, card.first_run) == (entry.name, entry.first_run)]
    if alike:
        cards.remove(alike[-1])
    company.trains = tuple(cards)


# What else a company or the game has


def set_private(state: GameState, id: str, private: str, is_there: bool) -> None:
    """Give the company the private, which any other owner loses, or take it away."""
    others = [each for each in state.companies.values() if private in each.privates and each.id != id]
    state.close_private(private)
    if state.title.privates[private].serves_closed:  # which a player's companies share
        for other in others:
            other.privates += (private,)
    if is_there:
        enter(state, id).privates += (private,)


def set_flag(state: GameState, id: str, flag: str, is_there: bool) -> None:
    if flag in state.title.company_flags:
        company = enter(state, id)
        company.flags = switched(company.flags, flag, is_there)
        company.flags_known |= flag == DESTINATION
    else:
        state.flags = switched(state.flags, flag, is_there)


def switched(names: frozenset[str], name: str, is_there: bool) -> frozenset[str]:
    if is_there:
        return names | {name}
    return names - {name}


def set_option(state: GameState, option: str, is_there: bool) -> None:
    """Turn an option on or off. The companies, trains and privates that the game then lacks leave it."""
    state.options = switched(state.options, option, is_there)
    title = with_options(state.title, state.options)
    if title is state.title:
        return
    for id in state.title.companies.keys() - title.companies.keys():
        companies.close(state, id, discarding=False)
        state.removed -= {id}
        state.left_out -= {id}
    state.order = tuple(id for id in state.order if id in state.companies)
    state.had_turn = tuple(id for id in state.had_turn if id in state.companies)
    if state.to_move not in state.companies:
        begin_turn(state, next(iter(state.companies or title.companies)))
    for private in state.title.privates.keys() - title.privates.keys():
        state.close_private(private)
    trains.rust(state, state.title.trains.keys() - title.trains.keys())
    if state.phase not in title.phases:
        state.phase = list(title.phases)[: state.title.phase_numbers[state.phase] + 1][-1]
    state.depot = None
    state.on_sale = ()
    vars(state).update(vars(read_state(as_file(state).to_data(), title)))


# Markers


def marker_hexes(title: Title, marker: str) -> set[str]:
    """Return the hexes that can take the marker. If the title names none, any with a stop can."""
    turned = [event.turn_markers for events in title.events.values() for event in events]
    names = {marker, *(old for faces in turned for old, new in faces.items() if new == marker)}
    hexes: set[str] = set()
    for id, private in title.privates.items():
        if names & {title.marker_of(id), private.power}:
            hexes.update(private.hexes)
        if private.lays and private.lays.marker in names:
            hexes.update(private.lays.hexes)
    return hexes or {hex for hex, placed in title.map.printed.items() if placed.places}


def set_marker(state: GameState, id: str, hex: str, name: str, is_there: bool) -> None:
    """Put a marker on the hex or take it off. A private's own marker leaves the hex that it was on."""
    title = state.title
    state.markers = tuple(marker for marker in state.markers if marker[:2] != (hex, name))
    if not is_there:
        return
    if hex not in marker_hexes(title, name):
        raise BadInput(f"{hex} cannot take the {name} marker")
    owner = id if name in title.owned_markers else None
    if name in map(title.marker_of, title.privates):
        moves.set_marker(state, name, hex=hex, company=owner)
    else:
        state.markers += (Marker(hex, name, owner),)


# Tokens


def set_token(state: GameState, token: Token, is_there: bool) -> None:
    """Put a token on the board or take it off. One on its company's destination is its destination token."""
    if is_there and token.hex in state.board.closed:  # only an open pass takes a token
        state.board = state.board.with_pieces(closed=state.board.closed - {token.hex})
    before = state.board
    state.board = with_token_set(state.title, before, token, is_there)
    if state.board is before or token.company is None:
        return
    if _is_destination_token(state.title, token):
        set_flag(state, token.company, DESTINATION, is_there)
    elif company := state.companies.get(token.company):
        if company.has_home and company.spare_tokens is not None:
            added = len(state.board.tokens) - len(before.tokens)
            company.spare_tokens = max(company.spare_tokens - added, 0)
        company.has_home |= is_there


def _is_destination_token(title: Title, token: Token) -> bool:
    return DESTINATION in title.flags and title.company_facts(token.company or "").destination == token.hex


def excess_tokens(state: GameState, id: str) -> int:
    """Return how many more tokens the company has on the map than its charter and privates give it."""
    title = state.title
    count = spare_tokens(title, Board(title.map), CompanyState(id=id))
    if count is None or title.company_facts(id).neutral_tokens:
        return 0
    brought = [token for _, token in state.private_tokens]
    own = [
        each for each in state.tokens_of(id) if not (each in brought or _is_destination_token(title, each))
    ]
    return max(len(own) - count, 0)


def is_overfull(state: GameState, city: Place) -> bool:
    """Say whether the city has more tokens than slots. A destination token needs no slot."""
    tokens = [Token(city.hex, city.city or 0, id) for id in state.board.holders(city)]
    free = max(state.board.beside(city), sum(_is_destination_token(state.title, each) for each in tokens))
    return len(tokens) - free > city.stop.slots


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
