"""Builds a title from the contents of its file."""

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from hexgrid.coordinates import Layout
from hexgrid.errors import BadInput, Mistakes, at, unknown
from hexgrid.language import parse_tile
from hexgrid.map import Hex, Map
from hexgrid.tile import COLORS
from routes.model.rules import Stops
from titles.formats import released, values
from titles.formats.fields import Scope
from titles.formats.files import FileName, label, read_data
from titles.formats.reading import known_keys, read, read_key
from titles.formats.title_file import Company, Flag, HexSection, TileSection, TitleFile
from titles.model.route_rules import Goal
from titles.model.rules_reader import RulesReader
from titles.model.title import TileSupply, Title

DATA = Path(__file__).parents[1] / "data"

# The section of the file that declares each kind of name.
_DECLARED_IN = {
    "hex": "hexes",
    "tile": "tiles",
    "train": "trains",
    "phase": "phases",
    "company": "companies",
    "private": "privates",
    "region": "regions",
    "marker": "markers",
    "option": "options",
    "flag": "flags",
}


def load_title(path: FileName) -> Title:
    """A title of your own, from its file."""
    data = read_data(path)
    with at(label(path)):
        return replace(read_title(data), source="" if os.fspath(path) == "-" else str(Path(path).absolute()))


def read_title(data: object) -> Title:
    """Raises `BadInput` with every mistake found."""
    given = known_keys(TitleFile, data, Mistakes())
    version = read_key(TitleFile, given, "format") or 1
    file = read(TitleFile, data, _scope(given, version))
    with at("hexes"):
        hexes = [Hex(id, parse_tile(hex.code, id, hex.color), hex.name) for id, hex in file.hexes.items()]
        board_map = Map(cast(Layout, file.layout), hexes)
    regions = {name: frozenset(listed) for name, listed in file.regions.items()}
    reader = RulesReader(board_map, regions)
    title = Title(
        file.name,
        board_map,
        phases=file.phases,
        trains=file.trains,
        tiles=_supply(file.tiles),
        companies=file.companies,
        privates=file.privates,
        regions=regions,
        rules=tuple(map(reader.rule, file.rules)),
        improvement=reader.improvement(file.improvement) if file.improvement else None,
        goals={key: reader.goal(key, goal) for key, goal in file.goals.items()},
        flags=file.flags,
        markers=file.markers,
        options=file.options,
        combined_trains=file.combined_trains,
        shares=file.shares,
        currency=file.currency,
        full_name=file.name if file.full_name is None else file.full_name,
        aliases=file.aliases,
        game=file.game,
    )
    _check_columns(title)
    if version == 1:
        return _from_format_1(title, reader.flags_used)
    for flag in sorted(reader.flags_used - title.flags.keys()):  # those with keys of their own
        raise unknown("flag", flag, title.flags)
    return title


def _scope(given: Mapping[str, object], version: int) -> Scope:
    """A file refers to names that it declares itself, so those are gathered before the rest is read."""
    names = {what: _declared(given.get(key)) for what, key in _DECLARED_IN.items()}
    if version == 1:
        names["flag"] |= dict.fromkeys(released.FLAGS)
    labels = names["label"] = {}
    kinds = names["kind of company"] = {}
    checks: dict[type, Callable[[Any], object]] = {
        HexSection: lambda hex: labels.update(dict.fromkeys(parse_tile(hex.code).labels)),
        Company: lambda company: kinds.setdefault(company.kind),
    }
    return Scope(names, checks=checks)


def _declared(section: object) -> dict[str, None]:
    listed = section if isinstance(section, dict) else values.items(section or ())
    return dict.fromkeys(str(name).strip() for name in listed)


def _supply(sections: Mapping[str, TileSection]) -> dict[str, TileSupply]:
    mistakes, supply = Mistakes(), {}
    for name, section in sections.items():
        with mistakes.at(f"tiles: {name}"):
            color, code = (section.color, section.code or "") if section.color else _standard_tile(name)
            supply[name] = TileSupply(parse_tile(code, name, color), section.count, section.back)
    mistakes.raise_any()
    return supply


def _standard_tile(name: str) -> tuple[str, str]:
    if name not in standard_tiles():
        (mistake,) = unknown("standard tile", name, standard_tiles()).mistakes
        raise BadInput(f"{mistake}. A tile of the title's own needs a color and a code")
    return standard_tiles()[name]


@cache
def standard_tiles() -> dict[str, tuple[str, str]]:
    """Each one's colour and tile string."""
    by_color = tomllib.loads((DATA / "standard" / "tiles.toml").read_text(encoding="utf-8"))
    return {name: (color, code) for color, tiles in by_color.items() for name, code in tiles.items()}


def _from_format_1(title: Title, flags_used: set[str]) -> Title:
    """Format 1 declares no flags or goals, and takes those of release 1 as given."""
    flags = {name: Flag(**flag) for name, flag in released.FLAGS.items() if name in flags_used}
    seekers = frozenset(("companies", id) for id, company in title.companies.items() if company.destination)
    goals = {kind: Goal(name, Stops(kinds=[kind]), (seekers,)) for kind, name in released.GOALS.items()}
    return replace(title, flags={**flags, **title.flags}, goals=title.goals or (goals if seekers else {}))


def _check_columns(title: Title) -> None:
    """A misspelt colour or column in a revenue would simply never be paid."""
    tiles = {f"hexes: {name}": hex.printed for name, hex in title.map.hexes.items()}
    tiles |= {f"tiles: {name}": supply.tile for name, supply in title.tiles.items()}
    taken = {f"trains: {name}": kind.column for name, kind in title.trains.items() if kind.column}
    listed = {
        (place, column)
        for place, tile in tiles.items()
        for stop in tile.stops
        if not isinstance(stop.revenue, int)
        for column, _ in stop.revenue
    }
    # Pasted tiles often list a diesel value that no train here takes.
    known = dict.fromkeys((*COLORS, *taken.values(), "diesel"))
    columns = sorted({column for _, column in listed} | {"diesel"})
    mistakes = Mistakes()
    for place, column in sorted(listed):
        if column not in known:
            mistakes.note(place, unknown("colour or train's column", column, known))
    for place, column in taken.items():
        if column not in columns:
            mistakes.note(place, unknown("column", column, columns))
    mistakes.raise_any()
