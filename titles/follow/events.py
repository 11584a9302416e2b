"""A title's silent changes: when each of its events takes effect, and what each verb does."""

from collections.abc import Container

from hexgrid.support.limits import Limit
from titles.exports.ids import split_id
from titles.follow.layout import DESTINATION, Piece
from titles.follow.ledger import Happening, Ledger
from titles.formats.following_rules import Event
from titles.model.board_reader import lay_of

MOST_DRAWS = Limit("draws to skip", 1_000)


def is_due(event: Event, happening: Happening, ledger: Ledger) -> bool:
    return _is_its_moment(event, happening, ledger) and _is_its_game(event, ledger)


def _is_its_moment(event: Event, happening: Happening, ledger: Ledger) -> bool:
    if event.train is not None and event.train != happening.train:
        is_first = happening.number == 1 or event.on != "train"
        if not is_first or event.train != split_id(happening.train or "", "train")[0]:
            return False
    tile = ledger.layout.tiles.tiles[happening.hex].tile if happening.hex else None
    words = (
        [happening.action.record.get(key) for key in ("choice", "description")] if happening.action else []
    )
    return (event.private == happening.private or (event.private is None and event.on == "lay_tile")) and all(
        (
            _allows(event.hexes, happening.hex),
            _allows(event.tiles, tile and tile.name),
            _allows(event.number, happening.number),
            _allows(event.companies, happening.company),
            event.color is None or (tile is not None and tile.color == event.color),
            event.text is None or event.text in words,
        )
    )


def _is_its_game(event: Event, ledger: Ledger) -> bool:
    options = ledger.title.with_implied(ledger.options)
    return (
        _allows(event.phases, ledger.phase)
        and _allows(event.players, ledger.players)
        and (event.option is None or not options.isdisjoint(event.option))
        and options.isdisjoint(event.unless)
        and (event.left_out is None or event.left_out in ledger.left_out)
        and (event.seed is None or ledger.seed % event.seed[1] == event.seed[0])
    )


def _allows(listed: Container[object] | None, value: object) -> bool:
    return listed is None or value in listed


def carry_out(event: Event, company: str | None, ledger: Ledger) -> None:
    """`company` is the one that brought the moment about, if any did."""
    _draw(event, ledger)
    _change_trains(event, company, ledger)
    _change_companies(event, company, ledger)
    _change_map(event, company, ledger)
    _change_perks(event, ledger)
    _change_flags(event, company, ledger)


def by_players(figures: dict[str, int], players: int) -> int:
    return figures.get(str(players), figures.get("", 0))


def _draw(event: Event, ledger: Ledger) -> None:
    for _ in range(MOST_DRAWS.check(by_players(event.skip_draws, ledger.players))):
        ledger.random.draw()
    if draw := event.leave_out:
        for company in ledger.random.shuffled(draw.among)[: by_players(draw.count, ledger.players)]:
            ledger.leave_out(company)


def _change_trains(event: Event, company: str | None, ledger: Ledger) -> None:
    if event.start_phase:
        ledger.start_phase(event.start_phase)
    upcoming = ledger.bank.next_train() if event.export_train else None
    if upcoming and split_id(upcoming, "train")[0] in event.export_train:
        ledger.gain_train(None, upcoming)
    if event.rust:
        ledger.rust(list(event.rust))
    if event.give_train and company:
        limit = ledger.title.phases[ledger.phase].train_limit_for(ledger.kind(company))
        if limit is None or len(ledger.firm(company).trains) < limit:
            ledger.gain_train(company, event.give_train, silently=True)
    for receiver, train in event.give_trains.items():
        ledger.gain_train(receiver, train, silently=True)


def _change_companies(event: Event, company: str | None, ledger: Ledger) -> None:
    for starter in event.start_companies:
        if starter not in ledger.left_out:
            ledger.place_home(starter)
    if company and event.absorb in ledger.firms and event.absorb:
        for card in ledger.firms[event.absorb].trains:
            card.resting = True
        ledger.perks = {marker: owner for marker, owner in ledger.perks.items() if owner != event.absorb}
        ledger.take_over(event.absorb, company)
    placed = [id for id, firm in ledger.firms.items() if firm.has_home] if event.close_tokenless else []
    for closing in (*event.close_companies, *(id for id in placed if not ledger.layout.tokens_of(id))):
        if closing in ledger.firms:
            ledger.firms[closing].trains = []
            ledger.close(closing)


def _change_map(event: Event, company: str | None, ledger: Ledger) -> None:
    layout = ledger.layout
    if gone := event.remove_tokens:
        layout.clear(
            lambda city, piece: (
                gone.of in (None, piece.company or "neutral")
                and gone.placed_by in (None, piece.origin)
                and _allows(gone.hexes, city.hex)
            )
        )
    for hex, tile, _ in layout.tiles.lays if (lifted := event.lift_tiles) else ():
        if lifted and hex in lifted.hexes and lifted.color in (None, tile.color):
            layout.lift_tile(hex)
    for lay in event.lay_tiles:
        layout.lay(lay.hex, f"{lay.tile}-0", lay.tile, lay_of(ledger.title, lay).rotation)
    for token in event.place_tokens:
        owner = None if token.company == "neutral" else token.company
        if owner is None or not layout.is_in(owner, token.hex):
            layout.place(layout.city(token.hex, token.city or 0), Piece(owner), adding=True)
    if event.place_destination and company and (hex_id := ledger.title.charter(company).destination):
        city, piece = layout.city(hex_id, 0), Piece(company, DESTINATION)
        if event.place_destination == "beside":
            layout.put_beside(city, piece)
        else:
            layout.place(city, piece, adding=True)


def _change_perks(event: Event, ledger: Ledger) -> None:
    bought = {ledger.marker_of(private) for private, owner in ledger.owners.items() if owner}
    for marker in (
        *event.remove_markers,
        *(each for each in event.remove_unbought_markers if each not in bought),
    ):
        ledger.remove_marker(marker)
    ledger.marked = {event.turn_markers.get(marker, marker): hex for marker, hex in ledger.marked.items()}
    ledger.perks = {event.turn_markers.get(marker, marker): owner for marker, owner in ledger.perks.items()}
    ledger.owners = {
        private: owner
        for private, owner in ledger.owners.items()
        if private not in event.close and (not event.close_privates or (private in event.keep and owner))
    }


def _change_flags(event: Event, company: str | None, ledger: Ledger) -> None:
    if event.give_flag and company:
        ledger.firm(company).flags.add(event.give_flag)
    for firm in ledger.firms.values():
        if event.flag_train_owners and firm.trains:
            firm.flags.add(event.flag_train_owners)
        firm.flags -= {event.take_flag}
