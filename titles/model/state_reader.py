"""This module reads a position file's data against its title, into the state of a game."""

from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from hexgrid.board import Board, Token
from hexgrid.support.errors import BadInput, Mistakes, at, expect, quote
from routes.model.problem import TRAINS
from routes.model.train import Train
from titles.formats import position_file, values
from titles.formats.fields import Scope
from titles.formats.files import FileName, label
from titles.formats.position_file import CompanyEntry, MarkerEntry, PositionFile, TrainEntry
from titles.formats.reading import known_keys, read, read_key, strictly
from titles.model import catalogue
from titles.model.board_reader import NEUTRAL, BoardBuilder, owner_of
from titles.model.doubts import Doubt, added
from titles.model.state import (
    NO_BOOKS,
    Books,
    CompanyState,
    EarlierLay,
    GameState,
    TrainCard,
    Turn,
    shared_set,
)
from titles.model.title import DESTINATION, Marker, Title
from titles.model.title_reader import DECLARED_IN, load_title, with_options

_TURN_KEYS = (
    *("laid", "upgraded", "laid_extra", "token_placed", "first_turn", "has_run"),
    *("moves_over", "powers_used", "trains_bought", "further_lay"),
)


def state_in_file(data: Any, path: FileName, title: Title | None) -> GameState:
    """Read the data of the file at `path`, whose `title` may be the path of a title file."""
    data = unwrap(data)
    if named := _title_file_named(data, path):
        title = title or load_title(named)
        data = {key: value for key, value in data.items() if values.fold(key) != "title"}
    with at(label(path)):
        return read_state(data, title)


def read_state(data: object, own_title: Title | None) -> GameState:
    """Read a position's data, or raise `BadInput` with every mistake."""
    if own_title is not None:
        expect(own_title, Title, "see load_title")
    mistakes = Mistakes()
    given = known_keys(PositionFile, data, mistakes)
    read_key(PositionFile, given, "format")
    title = _title(given.get("title"), own_title, mistakes)
    if title.variants and (given.get("options") or title.varied_by):
        with suppress(BadInput):  # it is reported below, with the rest
            options = values.choose_all("option", given.get("options") or (), title.options)
            title = with_options(title, options)
    given["title"] = title.name
    if given.get("company") is not None or given.get("companies") is None:
        for key in ("company", "trains"):
            if given.get(key) is None:
                mistakes.found.append(f"key {key!r} is missing")
    scope = scope_of(title)
    builder = BoardBuilder(title, scope)
    closed: tuple[str, ...] = ()
    with mistakes.at():
        file = read(PositionFile, given, scope)
        closed = file.closed or ()
    board = builder.board(closed, mistakes)
    for flag in (given.keys() & position_file.RARE_FLAGS).difference(title.flags):
        if not mistakes.any_at(flag) and given[flag] and values.yes_or_no(given[flag]):
            mistakes.found.append(f"{flag}: {title.name} has no {flag}s")
    mistakes.raise_any()
    state = _state(title, file, board, set(given))
    if file.closed is None and title.passes:
        _doubt_passes(state)
    return state


def _state(title: Title, file: PositionFile, board: Board, given: Set[str]) -> GameState:
    keyed = [name for name in given & position_file.KEYED_FLAGS if getattr(file, name)]
    flags = shared_set((*(file.flags or ()), *keyed))
    keys = {key: getattr(file, key) for key in given & position_file.PLAIN_KEYS}
    for key in given & position_file.SET_KEYS:
        if (listed := getattr(file, key)) is not None:
            keys[key] = shared_set(listed)
    markers = tuple([title.cached(_marker_in_file, entry) for entry in file.markers])
    state = GameState(
        title=title.with_charters(markers) if markers else title,
        board=board,
        markers=markers,
        flags=flags and flags - title.company_flags,
        uses=file.uses,
        player_count=file.players,
        to_move=file.company,
        **keys,
    )
    if not given.isdisjoint(_TURN_KEYS):
        state.turn = _turn(file)
    if file.company:
        state.companies[file.company] = _company(state, file.company, file, flags)
    for id, entry in file.companies.items():
        if id == file.company:
            raise BadInput(f"companies: {id} is the `company`, so its keys belong at the top of the file")
        state.companies[id] = _company(state, id, entry, frozenset(entry.flags or ()))
    if file.depot is not None:
        state.depot = tuple(new_card(title, id) for id in file.depot)
        state.discards = tuple(new_card(title, id) for id in file.discards)
    for private, token in file.private_tokens.items():
        state.private_tokens += ((private, Token(token.hex, token.city or 0, owner_of(token))),)
    for keys, question, remedy, other in map(astuple, file.doubts):
        state.doubts += (Doubt(keys, question, remedy, other and read_state(other, title)),)
    return state


def _company(state: GameState, id: str, entry: CompanyEntry, flags: frozenset[str]) -> CompanyState:
    title = state.title
    TRAINS.check(len(entry.trains))
    cards = [title.cached(_card_in_file, state.phase, each) for each in entry.trains]
    if entry.train_ids:
        if len(entry.train_ids) != len(cards):
            raise BadInput(f"train_ids: {id} has {len(cards)} trains and {len(entry.train_ids)} ids")
        for number, train in enumerate(entry.train_ids):
            cards[number] = cards[number]._replace(id=train, type=new_card(title, train).type)
    books = (entry.cash, entry.price, entry.president, entry.loans, entry.shares or None)
    return CompanyState(
        id=id,
        trains=tuple(cards),
        privates=entry.privates,
        flags=flags and flags & title.company_flags,
        flags_known=entry.flags is not None,
        goals_met=shared_set(entry.goals_met),
        spare_tokens=entry.spare_tokens,
        has_home=entry.has_home,
        operated=entry.operated,
        books=NO_BOOKS if books == NO_BOOKS else Books(*books),
        token_cost=entry.token_cost,
        par=entry.par,
        spaces_to_close=entry.spaces_to_close,
        loan_limit=entry.loan_limit,
        at_hand=entry.at_hand,
    )


def _marker_in_file(title: Title, entry: MarkerEntry) -> Marker:
    return Marker(entry.hex, entry.marker, entry.company)


def _card_in_file(title: Title, phase: str, entry: TrainEntry) -> TrainCard:
    card = card_of(title, phase, title.train(entry.name), entry.first_run, entry.warranties)
    return card._replace(resting=entry.resting)


def card_of(title: Title, phase: str, train: Train, first_run: bool, warranties: int = 0) -> TrainCard:
    """Return the card for a train of which nothing else is known. The phase tells whether it is obsolete."""
    type = title.train_type(train.name)
    out = title.trains_out_by(phase)
    obsolete = type in title.trains and title.trains[type].obsolete_on in out
    obsolete |= warranties > 0 and title.rusts_on(train.name) in out
    custom = None if title.has_train(train) else train
    return TrainCard("", type, train.name, obsolete, first_run, custom=custom, warranties=warranties)


def new_card(title: Title, id: str) -> TrainCard:
    """Return the card with the site's id, as the bank has it."""
    type = values.choose("train", id.rpartition("-")[0], title.trains)
    return TrainCard(id, type, type)


def _turn(file: PositionFile) -> Turn:
    laid = [EarlierLay(hex, upgrade=False) for hex in file.laid]
    laid += [EarlierLay(hex, upgrade=True) for hex in file.upgraded]
    laid += [EarlierLay(hex, upgrade=False, extra=True) for hex in file.laid_extra]
    return Turn(
        tuple([each._replace(narrow=each.hex in file.laid_narrow) for each in laid]),
        file.token_placed,
        file.first_turn,
        file.has_run,
        file.moves_over,
        file.powers_used,
        file.trains_bought,
        file.further_lay,
    )


def _doubt_passes(state: GameState) -> None:
    closed = state.title.passes - {token.hex for token in state.board.tokens}

    def with_closed(other: GameState) -> GameState:
        return replace(other, board=other.board.with_pieces(closed=closed), doubts=())

    if closed:
        doubt = Doubt(
            ("closed-passes",),
            "The position does not say whether the passes without a token are closed.",
            "To settle it, list the closed ones under `closed`, or write `closed = []`.",
            with_closed(state),
        )
        state.doubts = added(state.doubts, doubt, with_closed)


def scope_of(title: Title) -> Scope:
    """Return a scope for reading the names in a position, or in a part of one."""
    shared = title.cached(_scope_of)
    return Scope(shared.names, shared.finders, takers=shared.takers)


def _scope_of(title: Title) -> Scope:
    names = {what: getattr(title, key) for what, key in DECLARED_IN.items() if what != "hex"}
    names |= {"hex": title.map.hexes, "goal": [*title.goals, DESTINATION], "type of train": title.trains}
    names |= dict.fromkeys(("owner of a token", "listed company"), title.companies)
    finders = {
        "hex": title.hex,
        "train": lambda name: title.train(name).name,
        "type of train": lambda name: values.choose("train", name, title.trains),
        "company": title.company,
        "tile": lambda name: title.tile(name).name,
        "listed company": lambda name: values.choose("company", title.company(name), title.companies),
        "owner of a token": lambda name: title.token_owner(name) or NEUTRAL,
    }
    return Scope(names, finders, takers=_takers(title))


def _takers(title: Title) -> dict[str, Callable[[list[Any]], object]]:
    def trains(names: list[Any]) -> object:
        is_exact = all(type(name) is str and name in title.trains for name in names)
        return is_exact and tuple(map(TrainEntry, names))

    def markers(listed: list[Any]) -> object:
        entries = strictly(MarkerEntry, listed)
        is_exact = all(
            entry.hex in title.map.hexes
            and entry.marker in title.markers
            and (entry.company is None or entry.company in title.companies)
            for entry in entries
        )
        return is_exact and entries

    return {"trains": trains, "markers": markers}


def unwrap(data: Any) -> Any:
    """A position may come as `{"id": …, "position": …}`."""
    return data["position"] if isinstance(data, dict) and "position" in data else data


def _title_file_named(data: Any, path: FileName) -> Path | None:
    """Return the title file that the position file at `path` names, if it names one."""
    match values.under(data, "title"):
        case [str(name)] if name.strip().lower().endswith(position_file.TITLE_SUFFIXES):
            return Path(path).parent / name.strip().replace("\0", "")
    return None


def _title(name: object, own: Title | None, mistakes: Mistakes) -> Title:
    """Return the title. Without it nothing else can be read, so a mistake here ends the reading."""
    if name is None:
        if own:
            return own
        raise BadInput(*mistakes.found, "key 'title' is missing")
    with mistakes.at("title"):
        if own and not catalogue.is_called(own, values.text(name)):
            raise BadInput(f"the position is of {quote(name)}, but the title given is {quote(own.name)}")
        return own or catalogue.title(name)
    raise BadInput(*mistakes.found)
