"""These rules list the moves that are open to a company at its point in the turn, each with its cost."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from hexgrid.placed import Place
from titles.formats.title_file import Private
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import CompanyState, GameState
from titles.model.title import Title
from titles.rules import destinations, passes, receivership, rights, tokens, trains, treasury
from titles.rules.succession import LayName, has_begun
from titles.rules.track import TrackRules


def legal_moves(position: Position, within: Collection[str] | None = None) -> list[Move]:
    """Return every move that is open to the position's company, within its cash if that is known.

    With `within`, tiles are listed for those hexes alone.
    """
    state = position.state
    company = state.companies[position.company]
    moves = [
        *_destination_moves(state, company),
        *_token_moves(state, company, position),
        *_town_moves(state, company, position),
        *_pass_moves(state, company),
        *_marker_moves(state, company),
        *private_moves(state, company),
        *_improvement_moves(state, company, position),
    ]
    cash = company.books.cash
    if cash is not None:
        moves = [move for move in moves if move.cost <= max(cash, 0)]
    return [
        *_lay_moves(state, company, position, within),
        *moves,
        *_loan_moves(state, company),
        *train_moves(state),
    ]


def token_moves(position: Position) -> list[Move]:
    """Return the tokens that the company could place, whatever its cash."""
    state = position.state
    return list(_token_moves(state, state.companies[position.company], position))


# Privates' powers


def _privates_of(state: GameState, company: CompanyState) -> list[tuple[str, Private]]:
    """Return the privates whose powers serve the company."""
    privates = state.title.privates
    lent = [name for name in company.at_hand or () if privates[name].by_president]
    return [(name, privates[name]) for name in (*company.privates, *lent)]


def _is_past(state: GameState, kind: str) -> bool:
    return state.turn.has_run or kind in state.turn.over


def _serves_all_turn(private: Private) -> bool:
    return "privates" in private.waits_in


# Track


def _lay_moves(
    state: GameState, company: CompanyState, position: Position, within: Collection[str] | None
) -> list[Move]:
    if position.is_barred_from("tile"):
        return []
    layers = list(_layers(state, company))
    if layers and "destination" in state.turn.over and not state.turn.has_run:
        position = position.with_board(destinations.before_token(state, company.id))
    means = treasury.means_for_track(state, company.id, company.books.cash)
    moves: list[Move] = []
    for layer in layers:
        rules = TrackRules(position, private=layer)
        lacks_fee = rules.has_ordinary_lay() and means < rules.fee()  # even for a lay that is free
        if lacks_fee or not rules.has_lays_left():
            continue
        if (rules.track.cubes or rules.track.cube_value) and (layer is None or rules.power.cubes != "never"):
            moves += _cubes(rules)
        if rules.power.cubes != "only":
            for names, cost in rules.lays_by_cost(within):
                if cost <= means:
                    moves += _lays(names, cost, layer)
        if rules.power.waives and None in layers:
            moves += _waived_lays(rules, within)
    return moves


def _waived_lays(rules: TrackRules, within: Collection[str] | None) -> Iterator[Move]:
    """Yield the company's own lays that the private can make free."""
    for names, cost in TrackRules(rules.position).lays_by_cost(within):
        if 0 < cost <= rules.power.waives:
            yield from _lays(names, 0, rules.private)


def _layers(state: GameState, company: CompanyState) -> Iterator[str | None]:
    """Yield each private that may lay a tile now, and None if the company itself may."""
    turn = state.turn
    may_follow_token = state.title.track and state.title.track.token_between_lays
    is_past = _is_past(state, "tile") or (turn.token_placed and not may_follow_token)
    if not is_past or turn.further_lay:
        yield None
    for name, private in _privates_of(state, company):
        used = state.uses.count(name)
        if not private.lays or used >= private.uses or (is_past and not _serves_all_turn(private)):
            continue
        if private.lays.once_a_turn and name in turn.powers:
            continue
        if not (used and private.lays.together) or name in turn.powers:
            yield name


def _cubes(rules: TrackRules) -> list[Move]:
    """Return the builder cubes, which the site records as a tile that changes nothing."""
    names = rules.title.following.ignored_tiles if rules.title.following else ()
    return [Move.lay(hex, name, private=rules.private) for name in names for hex in rules.cube_hexes()]


@lru_cache(maxsize=16_384)  # a search lists the same groups again and again
def _lays(names: tuple[LayName, ...], cost: int, private: str | None) -> list[Move]:
    return [Move.lay(*name, cost=cost, private=private) for name in names]


# Tokens, passes and markers


def _destination_moves(state: GameState, company: CompanyState) -> Iterator[Move]:
    if destinations.token_is_due(state, company.id):
        yield Move.destination_token(state.title.company_facts(company.id).destination or "")


def _token_moves(state: GameState, company: CompanyState, position: Position) -> Iterator[Move]:
    if position.is_barred_from("token"):
        return
    spare = tokens.spare_tokens(state.title, state.board, company)
    usual = _usual_token_cost(state, company)
    cities: list[tuple[Place, str | None]] = []
    if tokens.has_token(position):
        cities += [(city, None) for city in tokens.cities_for(state, company.id)]
    for name, private in _tokening_privates(state, company):
        if private.extra_token or spare != 0:
            held = () if private.token else state.board.homes(company.id)
            cities += [
                (city, name) for city in tokens.cities_for(state, company.id, name) if city not in held
            ]
    for city, layer in cities:
        cost = tokens.token_price(state, company.id, usual, city.hex, layer)
        yield Move.token(city.hex, city.city, cost=cost, private=layer)


def _town_moves(state: GameState, company: CompanyState, position: Position) -> Iterator[Move]:
    marker = tokens.token_rules(state.title).on_towns
    if marker and tokens.has_token(position):
        for hex in tokens.open_towns(state, company.id, marker):
            cost = tokens.token_price(state, company.id, _usual_token_cost(state, company), hex)
            yield Move.place_marker(hex, marker, cost=cost)


def _usual_token_cost(state: GameState, company: CompanyState) -> int:
    if company.token_cost is None:
        return tokens.token_cost(state.title, state.board, company.id)
    return company.token_cost


def _tokening_privates(state: GameState, company: CompanyState) -> Iterator[tuple[str, Private]]:
    """Yield the privates that could place a token now. One that has just closed with its lay still may."""
    turn = state.turn
    just_used = {name: state.title.privates[name] for name in turn.powers}
    for name, private in (dict(_privates_of(state, company)) | just_used).items():
        power = private.places
        if not power or any(placer == name for placer, _ in state.private_tokens):
            continue
        is_late = _is_past(state, "token") and not _serves_all_turn(private)
        lacks_lay = power.after_lay and name not in just_used
        if not (is_late or lacks_lay or (turn.token_placed and not power.besides)):
            yield name, private


def _pass_moves(state: GameState, company: CompanyState) -> Iterator[Move]:
    facts = state.title.game
    if not facts or _is_past(state, "token"):
        return
    for hex in passes.in_reach(state, company.id):
        for private in (None, facts.pass_private):
            if not passes.objection(state, company.id, private):
                yield Move.open_pass(hex, cost=passes.cost(facts, hex, private), private=private)


def _marker_moves(state: GameState, company: CompanyState) -> Iterator[Move]:
    if "train" in state.turn.over:
        return
    for name, private in _privates_of(state, company):
        own = state.title.marker_of(name)
        marker = own or private.power
        if not marker or state.uses.count(name) >= private.uses or (own and name in state.turn.powers):
            continue
        taken = [each.hex for each in state.markers if each.marker == marker]
        for hex in private.hexes:
            if hex not in taken:
                yield Move.place_marker(hex, marker, private=name)


# Purchases and loans


def private_moves(state: GameState, company: CompanyState) -> Iterator[Move]:
    """Yield the president's privates that could change a run, each at the least that may be paid for it."""
    title = state.title
    offered = (state.unbought or frozenset()) & title.cached(_privates_that_matter)
    if company.at_hand is not None:
        offered = offered.intersection(company.at_hand)
    for name in sorted(offered):
        if (price := private_price(state, company.id, name)) is not None:
            yield Move.buy_private(name, cost=price)


def private_price(state: GameState, company: str, name: str) -> int | None:
    """Return the least that the company may pay for a private that a player holds, if it may buy it."""
    title = state.title
    private = title.privates[name]
    if private.serves_closed:  # it is not bought, but closed
        at_hand = state.companies[company].at_hand
        return 0 if at_hand is None or name in at_hand else None
    if title.game:
        return 1 if private.for_sale and title.game.private_price_percent.get(state.phase) else None
    rules = treasury.treasury_rules(state)
    if rules.acquires_privates:
        is_start = not (state.turn.laid or state.turn.token_placed or _is_past(state, "tile"))
        is_held = name in (state.companies[company].at_hand or ())
        return 0 if is_start and is_held and may_acquire(state, company, name) else None
    is_open = title.phases[state.phase].buy_privates
    if private.from_phase:
        is_open = has_begun(title, private.from_phase, state.phase)
    if is_open and _is_for(state, company, private) and not title.company_facts(company).is_minor_on_site:
        return max(-(-private.value * rules.least_private_percent // 100), 1)
    return None


def _is_for(state: GameState, company: str, private: Private) -> bool:
    return private.for_sale and (not private.buyers or state.kind(company) in private.buyers)


def may_acquire(state: GameState, company: str, name: str) -> bool:
    """Say whether the phase and the company's kind let it take that private from its president."""
    private = state.title.privates[name]
    is_last_phase = state.title.phase_numbers[state.phase] == len(state.title.phases) - 1
    return (
        _is_for(state, company, private)
        and has_begun(state.title, private.from_phase, state.phase)
        and not (private.savings and is_last_phase)
    )


def _privates_that_matter(title: Title) -> frozenset[str]:
    """Return the privates whose purchase can change a run, or the moves that lead to one."""
    names = {str(name) for key, name in title.conditions_asked if key == "private"}
    for event in title.events.get("private bought", ()):
        names.add(event.private or "")
    if track := title.track:
        names.update(track.bridges)
        names.update(name for discount in track.discounts for name in discount.private or ())
        names.update(name for allowance in track.allowances for name in allowance.private or ())
    if title.game and title.passes:
        names.add(title.game.pass_private)
    for name, each in title.privates.items():
        if each.lays or each.places or each.buys or each.train or each.blocks or title.marker_of(name):
            names.add(name)
    return frozenset(names)


def _improvement_moves(state: GameState, company: CompanyState, position: Position) -> Iterator[Move]:
    title = state.title
    prices = title.game.flag_prices if title.game else {}
    for name, flag in title.flags.items():
        price = prices.get(name, flag.price)
        if price is None or (flag.in_place_of and not _has_room_for(flag.in_place_of, position)):
            continue
        if rights.is_on_sale(state, company.id, name):
            yield Move.improve(name, cost=price)


def _has_room_for(kind: str, position: Position) -> bool:
    """Say whether the turn has a "tile" or its "token" left."""
    if position.turn.token_placed or _is_past(position.state, kind):
        return False
    return kind == "token" or TrackRules(position).has_ordinary_lay()


def _loan_moves(state: GameState, company: CompanyState) -> Iterator[Move]:
    facts = state.title.game
    books = company.books
    if books.loans is None or not {"loan", "train"}.isdisjoint(state.turn.over):
        return
    if company.spaces_to_close and company.spaces_to_close <= receivership.FALL:  # it would end the turn
        return
    if facts and facts.loan:
        held = sum(each.books.loans or 0 for each in state.companies.values())
        if books.loans < (books.shares or 0) and held < facts.loans:
            yield Move.loan(facts.loan)
    elif state.title.following and books.loans < (company.loan_limit or 0) and not state.turn.has_run:
        rules = state.title.following.treasury
        if not rules.loans_for_tiles:
            yield Move.loan(rules.loan)


def train_moves(state: GameState) -> list[Move]:
    """Return the trains that the bank would sell the company to move.

    They come after its run, so its cash limits them only once it has run.
    """
    title = state.title
    buyer = state.companies[state.to_move or ""]
    if not title.company_facts(buyer.id).buys_trains or "train" in state.turn.over:
        return []
    if any("train" in title.flags[flag].bars for flag in (*state.flags, *buyer.flags)):
        return []
    cash = buyer.books.cash
    if not state.turn.has_run:
        buyer = CompanyState(id=buyer.id, trains=trains.after_run(buyer.trains), privates=buyer.privates)
        cash = None
    moves = [*_purchases(state, buyer), *_upgrades(state, buyer)]
    if cash is not None:  # a train outside the limit is never compulsory, so nobody helps to pay for it
        moves = [
            move for move in moves if move.cost <= cash or not title.trains[move.train or ""].outside_limit
        ]
    if trains.president_helps(state, buyer):
        cash = None
    elif cash is not None and not buyer.trains:
        cash += treasury.credit(state, buyer.id)
    return [move for move in dict.fromkeys(moves) if cash is None or move.cost <= cash]


def _purchases(state: GameState, buyer: CompanyState) -> Iterator[Move]:
    title = state.title
    may_trade_in = has_begun(title, treasury.treasury_rules(state).trade_in_from, state.phase)
    for name in dict.fromkeys(_versions_on_sale(state)):
        kind = title.trains[name]
        if not (kind.price and trains.may_own(state, buyer.id, name)):
            continue
        if trains.has_room_for(state, buyer, name):
            yield Move.buy_train(name, cost=trains.price_for(state, buyer.id, kind.price))
            yield from _discounted(state, buyer, name, kind.price)
        for old in buyer.trains:
            if may_trade_in and old.name in kind.trade_in:
                yield Move.buy_train(name, cost=kind.price - kind.trade_in[old.name], trade_in=old.name)


def _versions_on_sale(state: GameState) -> Iterator[str]:
    """Yield what the bank's trains can be bought as, less any that the turn's purchases rule out."""
    title = state.title
    bought = state.turn.bought
    for card in trains.on_sale(state):
        if bought and title.phases[state.phase].one_new_train and card not in state.discards:
            continue
        is_one_each = treasury.treasury_rules(state).one_of_each_type
        if is_one_each and card.type in bought and not title.trains[card.type].any_number:
            continue
        if card in state.discards:
            versions = title.train_versions[card.type]
            yield from [
                name for name in versions if name == card.name or not trains.may_have_rusted(state, name)
            ]
        elif card.id:
            yield from title.train_versions[card.type]
        else:
            yield card.name


def _upgrades(state: GameState, buyer: CompanyState) -> Iterator[Move]:
    """Yield the turning of each local train to the other side of its card."""
    title = state.title
    prices = title.following.upgrade_prices if title.following else {}
    for card in buyer.trains:
        if prices and card.name == card.type and title.trains[card.type].local:
            cost = prices.get(state.phase, prices.get("", 0))
            for name in title.train_versions[card.type][1:]:
                yield Move.buy_train(name, cost=cost, trade_in=card.name)


def _discounted(state: GameState, buyer: CompanyState, train: str, price: int) -> Iterator[Move]:
    for name, private in _privates_of(state, buyer):
        if (power := private.buys) and train in power.trains and name not in state.uses:
            cost = max(price * (100 - power.percent) // 100 - power.amount, 0)
            yield Move("train", cost=cost, train=train, private=name)
