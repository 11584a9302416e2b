"""Reads a position file's data against its title, into the state of a game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from hexgrid.board import Board, Token
from hexgrid.support.errors import BadInput, Mistakes, at, expect, quote
from routes.model.problem import TRAINS
from routes.model.train import Train
from titles.formats import released, values
from titles.formats.fields import Scope
from titles.formats.files import FileName, label
from titles.formats.position_file import TITLE_SUFFIXES, CompanyEntry, MarkerEntry, PositionFile, TrainEntry
from titles.formats.reading import known_keys, read, read_key, strictly
from titles.model import catalogue
from titles.model.board_reader import NEUTRAL, BoardBuilder
from titles.model.doubts import Doubt, added
from titles.model.state import Books, CompanyState, EarlierLay, GameState, TrainCard, Turn
from titles.model.title import Marker, Title
from titles.model.title_reader import load_title, with_options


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
    if title.variants:
        with suppress(BadInput):  # it is reported below, with the rest
            title = with_options(
                title, values.choose_all("option", given.get("options") or (), title.options)
            )
    given["title"] = title.name
    if given.get("company") is not None or given.get("companies") is None:
        mistakes.found += [
            f"key {key!r} is missing" for key in ("company", "trains") if given.get(key) is None
        ]
    scope = scope_of(title)
    builder = BoardBuilder(title, scope)
    closed: tuple[str, ...] = ()
    with mistakes.at():
        file = read(PositionFile, given, scope)
        closed = file.closed or ()
    board = builder.board(closed, mistakes)
    released.check_flag_keys(given, title.name, title.flags, mistakes)
    mistakes.raise_any()
    state = _state(title, file, board)
    return _doubting_passes(state) if file.closed is None and title.passes else state


def _state(title: Title, file: PositionFile, board: Board) -> GameState:
    flags = frozenset([*(file.flags or ()), *[name for name, value in file.keyed_flags.items() if value]])
    state = GameState(
        title=title,
        board=board,
        phase=file.phase,
        options=frozenset(file.options),
        markers=tuple([Marker(entry.hex, entry.marker, entry.company) for entry in file.markers]),
        flags=flags - title.company_flags,
        mines=frozenset(file.mines),
        checked=frozenset(file.checked),
        on_sale=file.on_sale,
        unbought=None if file.unbought is None else frozenset(file.unbought),
        uses=file.uses,
        removed=frozenset(file.removed),
        left_out=frozenset(file.left_out),
        player_count=file.players,
        seed=file.seed,
        round=file.round,
        order=file.order,
        had_turn=file.had_turn,
        to_move=file.company,
        turn=_turn(file),
    )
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
        state.private_tokens += ((private, Token(token.hex, token.city or 0, token.company or None)),)
    for keys, question, remedy, other in map(astuple, file.doubts):
        state.doubts += (Doubt(keys, question, remedy, other and read_state(other, title)),)
    return state


def _company(state: GameState, id: str, entry: CompanyEntry, flags: frozenset[str]) -> CompanyState:
    title = state.title
    TRAINS.check(len(entry.trains))
    cards = [
        card_of(title, state.phase, title.train(each.name), each.first_run, each.resting)
        for each in entry.trains
    ]
    if entry.train_ids:
        if len(entry.train_ids) != len(cards):
            raise BadInput(f"train_ids: {id} has {len(cards)} trains and {len(entry.train_ids)} ids")
        cards = [
            card._replace(id=train, type=new_card(title, train).type)
            for card, train in zip(cards, entry.train_ids, strict=True)
        ]
    return CompanyState(
        id=id,
        trains=tuple(cards),
        privates=entry.privates,
        flags=flags & title.company_flags,
        flags_known=entry.flags is not None,
        goals_met=frozenset(entry.goals_met),
        spare_tokens=entry.spare_tokens,
        has_home=entry.has_home,
        operated=entry.operated,
        books=Books(entry.cash, entry.price, entry.president, entry.loans, entry.shares or None),
    )


def card_of(title: Title, phase: str, train: Train, first_run: bool, resting: bool = False) -> TrainCard:
    """Return the card for a train of which nothing else is known. The phase tells whether it is obsolete."""
    kind = title.trains.get(train.name)
    type = (kind and kind.version_of) or train.name
    obsolete = kind is not None and title.trains[type].obsolete_on in title.trains_out_by(phase)
    is_custom = not title.has_train(train)
    return TrainCard("", type, train.name, obsolete, first_run, resting, custom=train if is_custom else None)


def new_card(title: Title, id: str) -> TrainCard:
    """Return the card with the site's id, as the bank has it."""
    type = values.choose("train", id.rpartition("-")[0], title.trains)
    return TrainCard(id, type, type)


def _turn(file: PositionFile) -> Turn:
    laid = [EarlierLay(hex, upgrade=False) for hex in file.laid]
    laid += [EarlierLay(hex, upgrade=True) for hex in file.upgraded]
    laid += [EarlierLay(hex, upgrade=False, extra=True) for hex in file.laid_extra]
    return Turn(tuple(laid), file.token_placed, file.first_turn, file.has_run)


def _doubting_passes(state: GameState) -> GameState:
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
    return state


def scope_of(title: Title) -> Scope:
    """For reading the names in a position, or in a part of one."""
    shared: Scope = title.cache.get(Scope) or title.cache.keep(Scope, _scope_of(title))
    return Scope(shared.names, shared.finders, takers=shared.takers)


def _scope_of(title: Title) -> Scope:
    names = {
        "hex": title.map.hexes,
        "tile": title.tiles,
        "train": title.trains,
        "phase": title.phases,
        "company": title.companies,
        "owner of a token": title.companies,
        "marker": title.markers,
        "private": title.privates,
        "option": title.options,
        "flag": title.flags,
        "goal": title.goals,
    }
    finders = {
        "hex": title.hex,
        "train": lambda name: title.train(name).name,
        "type of train": lambda name: values.choose("train", name, title.trains),
        "company": title.company,
        "charter": lambda name: values.choose("company", name, title.companies),
        "owner of a token": lambda name: title.token_owner(name) or NEUTRAL,
    }
    return Scope(names, finders, takers=_takers(title))


def _takers(title: Title) -> dict[str, Callable[[list[Any]], object]]:
    def trains(names: list[Any]) -> object:
        is_exact = all(type(name) is str and name in title.trains for name in names)
        return tuple(map(TrainEntry, names)) if is_exact else None

    def markers(listed: list[Any]) -> object:
        entries = strictly(listed, tuple[MarkerEntry, ...])
        is_exact = all(
            entry.hex in title.map.hexes
            and entry.marker in title.markers
            and (entry.company is None or entry.company in title.companies)
            for entry in entries
        )
        return entries if is_exact else None

    return {"trains": trains, "markers": markers}


def unwrap(data: Any) -> Any:
    """A position may come as `{"id": …, "position": …}`."""
    return data["position"] if isinstance(data, dict) and "position" in data else data


def _title_file_named(data: Any, path: FileName) -> Path | None:
    """The title file that the position file at `path` names, if it names one."""
    table = data if isinstance(data, dict) else {}
    names = [value for key, value in table.items() if values.fold(key) == "title"]
    if len(names) == 1 and isinstance(names[0], str) and names[0].strip().lower().endswith(TITLE_SUFFIXES):
        return Path(path).parent / names[0].strip().replace("\0", "")
    return None


def _title(name: object, own: Title | None, mistakes: Mistakes) -> Title:
    """Without it nothing else can be read, so a mistake here ends the reading."""
    if name is None:
        if own:
            return own
        raise BadInput(*mistakes.found, "key 'title' is missing")
    with mistakes.at("title"):
        if own and not catalogue.is_called(own, values.text(name)):
            raise BadInput(f"the position is of {quote(name)}, but the title given is {quote(own.name)}")
        return own or catalogue.title(name)
    raise BadInput(*mistakes.found)
