"""Reads a position's data against its title, and sets up its board."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, Mistakes, expect, quote
from titles.formats import released, values
from titles.formats.fields import Scope
from titles.formats.files import FileName
from titles.formats.position_file import MarkerEntry, PositionFile, TrainEntry
from titles.formats.reading import known_keys, read, read_key, strictly
from titles.model import catalogue
from titles.model.board_reader import NEUTRAL, BoardBuilder
from titles.model.title import Title
from titles.model.title_reader import with_options

TITLE_SUFFIXES = (".toml", ".json")


class PositionParts(NamedTuple):
    title: Title
    file: PositionFile
    board: Board


def read_position(data: object, own_title: Title | None) -> PositionParts:
    """Raises `BadInput` with every mistake found. `own_title` stands in for a built-in one."""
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
    scope, given["title"] = scope_of(title), title.name
    builder = BoardBuilder(title, scope)
    closed: tuple[str, ...] = ()
    with mistakes.at():
        file = read(PositionFile, given, scope)
        closed = file.closed or ()
    board = builder.board(closed, mistakes)
    released.check_flag_keys(given, title.name, title.flags, mistakes)
    mistakes.raise_any()
    return PositionParts(title, file, board)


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


def title_file_named(data: Any, path: FileName) -> Path | None:
    """The title file that the position file at `path` names, if it names one."""
    table = data if isinstance(data, dict) else {}
    names = [value for key, value in table.items() if values.fold(key) == "title"]
    if len(names) == 1 and isinstance(names[0], str) and names[0].strip().lower().endswith(TITLE_SUFFIXES):
        return Path(path).parent / names[0].strip().replace("\0", "")
    return None


def name_in_file(title: Title, path: FileName) -> str:
    """The title as a position file at `path` should name it."""
    if title.built_in:
        return title.name
    if not title.source.lower().endswith(TITLE_SUFFIXES):
        raise BadInput(f"to be named in a position file, {title.name} must come from a .toml or .json file")
    return Path(os.path.relpath(title.source, Path(path).absolute().parent)).as_posix()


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
