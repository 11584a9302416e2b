"""A title's silent changes: when each of its events takes effect, and what each verb does."""

from collections.abc import Container

from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from hexgrid.support.limits import Limit
from titles.formats.following_rules import Event
from titles.model.board_facts import destination_city
from titles.model.board_reader import lay_of
from titles.model.state import GameState, Moment
from titles.model.title import Marker
from titles.rules import companies, state_railway, trains, treasury
from titles.rules.tokens import with_room_beside, with_token

DRAWS = Limit("draws to skip", 1_000)
MAX_NESTING = 50


def announce(state: GameState, moment: Moment | None, depth: int = 0) -> None:
    """Carry out the events that are due at this moment, and then tell the state of it."""
    if moment is None:
        return
    if depth > MAX_NESTING:
        raise BadInput("the title's events set each other off without end")
    for event in state.title.events.get(moment.on, ()):
        if _is_its_moment(event, moment, state) and _is_its_game(event, state):
            _draw(event, state)
            _change_trains(event, moment.company, state, depth)
            _change_companies(event, moment.company, state)
            _change_map(event, moment.company, state)
            _change_privates(event, state)
            _change_flags(event, moment.company, state)
            treasury.pay(state, moment.company, event.pay - event.charge)
    if state.title.following and state.title.following.family == "1867":
        state_railway.react(state, moment)
    state.notice(moment)


def _is_its_moment(event: Event, moment: Moment, state: GameState) -> bool:
    type = moment.first_of_type if event.on == "train" else (moment.train or "").rpartition("-")[0]
    tile = state.board.tiles[moment.hex].tile if moment.hex else None
    return (
        event.train in (None, moment.train, type)
        and (event.private == moment.private or (event.private is None and event.on == "lay_tile"))
        and _allows(event.hexes, moment.hex)
        and _allows(event.tiles, tile and tile.name)
        and _allows(event.number, moment.number)
        and _allows(event.companies, moment.company)
        and event.color in (None, tile and tile.color)
        and event.text in (None, *moment.words)
    )


def _is_its_game(event: Event, state: GameState) -> bool:
    options = state.title.with_implied(state.options)
    sold = event.sold
    return (
        _allows(event.phases, state.phase)
        and _allows(event.players, state.player_count)
        and (event.option is None or not options.isdisjoint(event.option))
        and options.isdisjoint(event.unless)
        and (not sold or trains.count_sold(state, sold.trains) >= by_players(sold.count, state))
        and event.left_out in (None, *state.left_out)
        and (event.seed is None or (state.seed is not None and state.seed % event.seed[1] == event.seed[0]))
    )


def _allows(listed: Container[object] | None, value: object) -> bool:
    return listed is None or value in listed


def by_players(figures: dict[str, int], state: GameState) -> int:
    return figures.get(str(state.player_count), figures.get("", 0))


def _draw(event: Event, state: GameState) -> None:
    if not state.random:
        return
    for _ in range(DRAWS.check(by_players(event.skip_draws, state))):
        state.random.draw()
    if draw := event.leave_out:
        for company in state.random.shuffled(draw.among)[: by_players(draw.count, state)]:
            companies.leave_out(state, company)
    for company in state.random.shuffled(event.keep_one)[1:]:
        companies.close(state, company)
        state.left_out |= {company}


def _change_trains(event: Event, company: str | None, state: GameState, depth: int) -> None:
    if event.start_phase:
        trains.start_phase(state, event.start_phase)
    if state.depot and (card := state.depot[0]).type in event.export_train:
        announce(state, trains.sell(state, None, card.id, None), depth + 1)
    if event.rust:
        for id, each in state.companies.items():
            treasury.pay(state, id, event.salvage * sum(card.name in event.rust for card in each.trains))
        trains.rust(state, event.rust)
    gifts = list(event.give_trains.items())
    if event.give_train and company and trains.room(state, companies.start(state, company)) > 0:
        gifts.append((company, event.give_train))
    gifts += [(owner, train) for id, train in event.give_owners.items() if (owner := state.private_owner(id))]
    for receiver, train in gifts:
        trains.give(companies.start(state, receiver), trains.take(state, train))


def _change_companies(event: Event, company: str | None, state: GameState) -> None:
    for starter in event.start_companies:
        if starter not in state.left_out:
            companies.place_home(state, starter)
    if company and event.absorb and event.absorb in state.companies:
        state.markers = tuple(
            marker._replace(company=None) if marker.company == event.absorb else marker
            for marker in state.markers
        )
        companies.take_over(state, event.absorb, company, resting=True)
    closing = list(event.close_companies)
    if event.close_tokenless:
        closing += [id for id, each in state.companies.items() if each.has_home and not state.tokens_of(id)]
    for id in closing:
        companies.close(state, id, discarding=False)
    if event.retire_unfloated:
        _retire_unfloated(state, event.retire_unfloated)


def _retire_unfloated(state: GameState, type: str) -> None:
    """A company that has floated has either operated, or has its capital still."""
    for id in [id for id, each in state.companies.items() if not each.operated and each.books.cash == 0]:
        companies.leave_out(state, id)
        for card in [card for card in state.depot or () if card.type == type][-1:]:
            trains.take(state, card.id)


def _change_map(event: Event, company: str | None, state: GameState) -> None:
    if gone := event.remove_tokens:
        placed = [token for private, token in state.private_tokens if private == gone.placed_by]
        companies.remove_tokens(
            state,
            [
                token
                for token in (placed if gone.placed_by else state.board.tokens)
                if gone.of in (None, token.company or "neutral") and _allows(gone.hexes, token.hex)
            ],
        )
    if lifted := event.lift_tiles:
        for hex, tile, _ in state.board.lays:
            if hex in lifted.hexes and lifted.color in (None, tile.color):
                state.board = state.board.lift(hex)
                state.markers = tuple(marker for marker in state.markers if marker.hex != hex)
    for lay in event.lay_tiles:
        state.board = state.board.lay(*lay_of(state.title, lay))
    for token in event.place_tokens:
        owner = state.title.token_owner(token.company or "neutral")
        if owner is None or not state.has_token_on(owner, token.hex):
            state.board = with_token(state.board, owner, state.board.city(token.hex, token.city or 0))
    if event.mark_home and company:
        state.markers += tuple(Marker(token.hex, event.mark_home) for token in state.tokens_of(company)[:1])
    if event.place_destination and company:
        place_destination(state, company, beside=event.place_destination == "beside")


def place_destination(
    state: GameState, company: str, *, beside: bool = False, city: Place | None = None
) -> None:
    """Put the company's token on its destination: beside the city, or in a slot, which it adds if need be."""
    facts = state.title.company_facts(company)
    if not facts.destination:
        return
    board = state.board
    city = city or destination_city(board, facts) or board.city(facts.destination, 0)
    if company in board.holders(city):  # a board has one token of a company in a city
        fillers = [id for id in state.title.companies if state.kind(id) == "filler"]
        if fillers and not beside and fillers[0] not in board.holders(city):
            state.board = with_token(board, fillers[0], city)
    else:
        if beside:
            state.board = with_room_beside(board, city)
        companies.add_token(state, company, city)


def _change_privates(event: Event, state: GameState) -> None:
    title = state.title
    bought = [private for company in state.companies.values() for private in company.privates]
    gone = {*event.remove_unbought_markers} - {title.marker_of(private) for private in bought}
    gone.update(event.remove_markers)
    state.markers = tuple(
        Marker(hex, event.turn_markers.get(marker, marker), owner)
        for hex, marker, owner in state.markers
        if marker not in gone
    )
    for private in title.privates:
        is_kept = private in event.keep and private in bought
        is_spent = event.close_used and private in state.uses
        if private in event.close or is_spent or (event.close_privates and not is_kept):
            state.close_private(private)


def _change_flags(event: Event, company: str | None, state: GameState) -> None:
    if event.give_flag and event.give_flag not in state.title.company_flags:
        state.flags |= {event.give_flag}
    elif event.give_flag and company:
        companies.start(state, company).flags |= {event.give_flag}
    for each in state.companies.values():
        if event.flag_train_owners and each.trains:
            each.flags |= {event.flag_train_owners}
        each.flags -= {event.take_flag}
