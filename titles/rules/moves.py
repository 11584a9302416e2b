"""These rules say what each move does, for snapshots, the follower, whole games and advice.

All but `after` change the state that they are given. Whether the move is legal is asked elsewhere.
"""

from collections import Counter
from collections.abc import Callable

from hexgrid.board import Token
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from hexgrid.tile import Tile
from titles.formats import values
from titles.formats.track_rules import PrivateLays
from titles.model.doubts import carried
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import CompanyState, EarlierLay, GameState, Moment
from titles.model.title import Marker, Title
from titles.rules import companies, destinations, passes, receivership, tokens, trains, treasury
from titles.rules.events import announce
from titles.rules.track import TrackRules, suppliers
from titles.rules.track_turn import earlier_lay


def after(state: GameState, move: Move) -> GameState:
    """Return a copy of the state in which the move is made, on each side of every doubt too."""
    changed = state.copy()
    make(changed, move)
    if move.kind in ("tile", "token", "pass"):
        _meet_destination(state, changed)
    changed.doubts = carried(state.doubts, lambda other: after(other, move))
    return changed


def _meet_destination(before: GameState, state: GameState) -> None:
    id = state.to_move or ""
    if id not in state.companies or not destinations.is_due(state, id):
        return
    if tokens.token_rules(state.title).destination == "token":
        is_met = destinations.token_is_due(state, id)
    else:  # a file need not say that the goal was met long ago
        is_met = not destinations.has_reached(before, id)
    if is_met:
        destinations.arrive(state, id)


def may_set_off_more(title: Title, move: Move) -> bool:
    """Tell whether a lay or a token might change more than its own hex."""
    if move.private or move.tile in title.founding_tiles or _is_ignored(title, move.tile or ""):
        return True
    if title.following and move.hex in title.following.state_hexes:
        return True
    if any(each.serves_closed and move.hex in each.blocks for each in title.privates.values()):
        return True
    if tokens.token_rules(title).layer_takes_track and move.hex and move.tile:
        tile = title.tile(move.tile)
        if tile.color == "yellow" and len(tile.cities) > 1:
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
    move.check()
    title = state.title
    id = state.to_move
    if move.hex is not None:
        move = move._replace(hex=title.hex(move.hex))
    if move.private is not None:
        move = move._replace(private=values.choose("private", move.private, title.privates))
    _MAKERS[move.kind](state, state.companies[id], move)
    treasury.pay(state, id, -move.cost)


def _make_lay(state: GameState, company: CompanyState, move: Move) -> None:
    id = company.id
    hex = move.hex or ""
    tile = move.tile or ""
    treasury.borrow_for(state, id, move.cost)
    treasury.help_with_track(state, id, move.cost)
    if not _is_ignored(state.title, tile):
        tile = state.title.tile(tile).name
        if state.title.track and state.title.track.income:
            treasury.pay(state, id, TrackRules(Position.of(state), private=move.private).costs.income(hex))
    lay_tile(state, id, hex, tile, move.rotation or 0, move.private)


def _make_token(state: GameState, company: CompanyState, move: Move) -> None:
    hex = move.hex or ""
    board = state.board
    city = board.city(hex, board.only_city(hex) if move.city is None else move.city)
    if company.has_home and not (move.private or board.has_room(city)):
        raise BadInput(f"city {city.city} of {hex} has no free slot")
    if city.kind == "pass":  # the second token on a pass is paid for to the company already there
        treasury.pay(state, next(filter(None, board.holders(city)), None), move.cost)
    place_token(state, company.id, city, move.private)


def _make_arrival(state: GameState, company: CompanyState, move: Move) -> None:
    title = state.title
    if not (
        tokens.token_rules(title).destination and move.hex == title.company_facts(company.id).destination
    ):
        raise BadInput(f"{move.hex} is not {company.id}'s destination")
    destinations.arrive(state, company.id)


def _make_opening(state: GameState, company: CompanyState, move: Move) -> None:
    if not move.hex or move.hex not in state.board.closed:
        raise BadInput(f"{move.hex} is not a closed pass")
    passes.open_pass(state, move.hex, move.private)


def _make_marker(state: GameState, company: CompanyState, move: Move) -> None:
    name = values.choose("marker", move.marker, state.title.markers)
    place_marker(state, company.id, move.hex or "", name, move.private)


def _make_improvement(state: GameState, company: CompanyState, move: Move) -> None:
    improve(state, company.id, values.choose("flag", move.flag, state.title.company_flags))


def _make_purchase(state: GameState, buyer: CompanyState, move: Move) -> None:
    name = state.title.train(move.train).name
    train = move.train_id or _next_id(state, name)
    if state.turn.has_run and buyer.spaces_to_close:  # before its run, its cash and price have yet to change
        _force_loans(state, buyer.id, move.cost)
        if buyer.id not in state.companies:
            return
    seller = trains.holder(state, move.train_id) if move.train_id else None
    if seller and seller is not buyer:
        treasury.pay(state, seller.id, move.cost)
    if not trains.is_opening(state, buyer, name):
        _end_run(state)
    if not (seller or buyer.trains):
        treasury.borrow_for(state, buyer.id, move.cost)
    if trains.president_helps(state, buyer) and buyer.books.cash is not None:
        treasury.pay(state, buyer.id, max(move.cost - buyer.books.cash, 0))
    if move.trade_in and seller is not buyer:
        old = next((card for card in buyer.trains if card.name == move.trade_in), None)
        if old is None:
            raise BadInput(f"{buyer.id} has no {move.trade_in}-train to trade in")
        place = buyer.trains.index(old)
        if name in state.title.train_versions[old.type]:
            _turn_over(state, buyer, place, name)
            return
        buyer.trains = buyer.trains[:place] + buyer.trains[place + 1 :]
        state.discards += (old,) if old.id else ()
    buy_train(state, buyer.id, train, name, move.private)


def _force_loans(state: GameState, id: str, price: int) -> None:
    count, spaces = receivership.forced_loans(state, id, price)
    if spaces:
        treasury.borrow(state, id, count)
        receivership.note_loans(state, count)
        receivership.fall(state, id, spaces)


def _make_loan(state: GameState, company: CompanyState, move: Move) -> None:
    books = company.books
    if books.loans is not None:
        books = books._replace(loans=books.loans + 1)
    if state.title.game and books.price:
        lower = [price for price in state.title.game.market if 0 < price < books.price]
        books = books._replace(price=max(lower, default=books.price))
    company.books = books
    if not state.title.game:
        state.turn = state.turn._replace(over=(*state.turn.over, "loan"))
    if receivership.receiver(state):
        receivership.note_loans(state, 1)
        receivership.fall(state, company.id, receivership.FALL)


_MAKERS: dict[str, Callable[[GameState, CompanyState, Move], None]] = {
    "tile": _make_lay,
    "token": _make_token,
    "destination": _make_arrival,
    "pass": _make_opening,
    "marker": _make_marker,
    "private": lambda state, company, move: buy_private(state, company.id, move.private or ""),
    "improvement": _make_improvement,
    "loan": _make_loan,
    "train": _make_purchase,
}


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
    is_new_home = state.turn.first and state.has_token_on(company or "", hex)
    laid = earlier_lay(
        title, state.board, hex, private, title.tiles[tile].tile if tile in title.tiles else None, is_new_home
    )
    if _is_ignored(title, tile):
        laid = EarlierLay(hex, upgrade=False, extra=laid.extra)
        state.cubes += (hex,)
    else:
        state.cubes = tuple([each for each in state.cubes if each != hex])
        before = Counter(token.company for token in state.board.tokens if token.hex == hex)
        state.board = tokens.ready_for_tile(title, state.board, company, hex)
        state.board = state.board.lay(hex, title.tile(tile), rotation)
        before.subtract(token.company for token in state.board.tokens if token.hex == hex)
        for owner in before.elements():  # a company whose two cities merge gets a token back
            _add_spare_tokens(state, owner, 1)
        if company and not private:
            _supply(state, company, old.tile, title.tile(tile))
            _close_blockers(state, hex)
        if company and tile == title.company_facts(company).founding_tile:
            companies.note_home(state, company)
            state.board = tokens.with_token(state.board, company, state.board.city(hex, 0))
    if company == state.to_move and not (laid.extra and private):
        state.turn = state.turn._replace(laid=(*state.turn.laid, laid), further_lay=False)
    power = title.privates[private].lays if private else None
    if power:
        _place_with_lay(state, company, hex, power)
    use(state, Moment("lay_tile", company, private, hex=hex))
    if private and power and power.closes:
        is_last = power.upgrades == "alone" and laid.upgrade
        if is_last or state.uses.count(private) >= title.privates[private].uses:
            state.close_private(private)
    new = state.board.tiles[hex]
    is_undecided = not old.paths and new.paths and len(new.cities) > 1
    if not is_undecided or tokens.token_rules(title).layer_takes_track:
        return []
    return [token for token in state.board.tokens if token.hex == hex]


def _close_blockers(state: GameState, hex: str) -> None:
    for name in sorted(state.unbought or ()):
        private = state.title.privates[name]
        if private.serves_closed and hex in private.blocks:
            close_for_holder(state, name)


def close_for_holder(state: GameState, private: str) -> None:
    """Close a private that then serves each company of the player who holds it."""
    state.close_private(private)
    for company in state.companies.values():
        if private in (company.at_hand or ()):
            company.privates += (private,)
            company.at_hand = tuple([name for name in company.at_hand or () if name != private])


def _place_with_lay(state: GameState, company: str | None, hex: str, power: PrivateLays) -> None:
    """Place and remove the markers and tokens that go with a private's lay."""
    if power.marker:
        state.markers += (Marker(hex, power.marker),)
    if power.with_neutral_token:
        state.board = tokens.with_token(state.board, None, state.board.city(hex, 0))
    if power.with_token:
        state.board = tokens.with_token(state.board, company, state.board.city(hex, 0))
    if power.clears:
        cleared = [Marker(each, power.clears) for each in state.title.map.links(hex).values()]
        state.markers = tuple(marker for marker in state.markers if marker not in cleared)


def _supply(state: GameState, company: str, old: Tile, new: Tile) -> None:
    """Use the privates that supply a lay's resources. Each closes with its last use."""
    if not new.labels or company not in state.companies:
        return
    for name in suppliers(state, state.companies[company].privates, old, new) or ():
        state.uses += (name,)
        if state.uses.count(name) >= state.title.privates[name].uses:
            state.close_private(name)


def place_token(state: GameState, company: str, city: Place, private: str | None = None) -> None:
    """Place the company's home token, its token for the turn, or the one that a private brings."""
    if private:
        power = state.title.privates[private]
        owner = state.title.token_owner(power.token or company)
        _add_spare_tokens(state, company, power.extra_token - 1)
        if power.places and not power.places.besides:
            state.turn = state.turn._replace(token_placed=True)
        if power.places and power.places.outside:
            state.board = tokens.with_room_beside(state.board, city)
        state.board = tokens.with_token(state.board, owner, city)
        state.private_tokens += ((private, Token(city.hex, city.city or 0, owner)),)
    elif not companies.start(state, company).has_home:
        companies.place_home(state, company, city)
    else:
        state.board = tokens.with_token(state.board, company, city)
        _add_spare_tokens(state, company, -1)
        state.turn = state.turn._replace(token_placed=True)
    use(state, Moment("place_token", company, private, hex=city.hex))
    if private and treasury.treasury_rules(state).acquires_privates:  # such a private closes with its token
        state.close_private(private)


def _add_spare_tokens(state: GameState, id: str | None, count: int) -> None:
    if (company := state.companies.get(id or "")) and company.spare_tokens is not None:
        company.spare_tokens = max(company.spare_tokens + count, 0)
        company.token_cost = None if count else company.token_cost


def buy_train(
    state: GameState, company: str, train: str, name: str | None, private: str | None = None
) -> None:
    """Give the company a train from the bank or another company, or another version of one that it has.

    `trains.sell` explains the arguments.
    """
    buyer = companies.start(state, company)
    buyer.flags = frozenset([flag for flag in buyer.flags if not state.title.flags[flag].leases])
    owners = state.title.markers_needing_train and [each for each in state.companies.values() if each.trains]
    if train and name and trains.holder(state, train) is buyer:
        _turn_over(state, buyer, [card.id for card in buyer.trains].index(train), name)
    elif sale := trains.sell(state, buyer, train, name):
        state.turn = state.turn._replace(bought=(*state.turn.bought, (sale.train or "").rpartition("-")[0]))
        announce(state, sale)
    for owner in owners or ():
        if not owner.trains:
            companies.disown_markers(state, owner.id)
    use(state, Moment("buy_train", company, private, train=train or f"{name}-0"))


def _turn_over(state: GameState, company: CompanyState, place: int, name: str) -> None:
    """Make the company's train at that place in its list another version of the same card."""
    card = company.trains[place]._replace(name=name)
    company.trains = (*company.trains[:place], card, *company.trains[place + 1 :])
    trains.introduce(state, card)


def export_train(state: GameState, train: str, company: str | None = None, name: str | None = None) -> None:
    """Take a train from the bank with no purchase: out of the game, or for a company that buys in silence."""
    announce(state, trains.sell(state, companies.start(state, company) if company else None, train, name))


def export_after_round(state: GameState) -> None:
    """Export as the 1817 family does: all that are left of the first type, or else the bank's next train."""
    card = trains.next_train(state)
    if card and card.type == next(iter(state.title.trains)):
        state.depot = tuple(each for each in state.depot or () if each.type != card.type)
        trains.pay_royalty(state, card.type)
    elif card:
        export_train(state, card.id)


def buy_private(state: GameState, company: str, private: str) -> None:
    """Give the company a private, with the marker or the train that comes with it."""
    if state.title.privates[private].serves_closed:
        close_for_holder(state, private)
    else:
        state.close_private(private)
    buyer = companies.start(state, company)
    if private not in buyer.privates:
        buyer.privates += (private,)
    if marker := state.title.marker_of(private):
        set_marker(state, marker, company=company)
    if train := state.title.privates[private].train:
        trains.give(buyer, trains.take(state, train))
    announce(state, Moment("private bought", company, private))


def improve(state: GameState, company: str, name: str, private: str | None = None) -> None:
    """Give the company a flag that it buys, with a lay or the token of its turn, or with a private's lay."""
    flag = state.title.flags[name]
    companies.start(state, company).flags |= {name}
    if flag.in_place_of == "token":
        state.turn = state.turn._replace(token_placed=True)
    elif flag.in_place_of == "tile" and not private:
        hex = flag.opens or state.title.company_facts(company).home or ""
        state.turn = state.turn._replace(laid=(*state.turn.laid, EarlierLay(hex, upgrade=False)))


def place_marker(state: GameState, company: str, hex: str, name: str, private: str | None) -> None:
    """Put a marker on the hex. A private's own moves there, and any but a town's token serves all."""
    if name in map(state.title.marker_of, state.title.privates):
        set_marker(state, name, hex=hex, company=company)
    elif name == tokens.token_rules(state.title).on_towns:
        state.markers += (Marker(hex, name, company),)
        _add_spare_tokens(state, company, -1)
        state.turn = state.turn._replace(token_placed=True)
    else:
        state.markers += (Marker(hex, name),)
    use(state, Moment("assign", company, private))


def set_marker(state: GameState, name: str, *, hex: str = "", company: str | None = None) -> None:
    """Move a private's marker to a hex, or give it to a company."""
    old = next((each for each in state.markers if each.marker == name), Marker("", name))
    others = [each for each in state.markers if each is not old]
    state.markers = (*others, Marker(hex or old.hex, name, company or old.company))


def use(state: GameState, moment: Moment) -> None:
    """Announce an action, and count it as a use of the private that takes it, if one does."""
    if moment.private:
        state.uses += (moment.private,)
        state.turn = state.turn._replace(powers=(*state.turn.powers, moment.private))
        moment = moment._replace(number=state.uses.count(moment.private))
    announce(state, moment)
