"""This module builds a title from the contents of its file."""

import os
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from msgspec.structs import asdict

from hexgrid.coordinates import Layout, Letters
from hexgrid.language import parse_tile
from hexgrid.map import Hex, Map
from hexgrid.standard import standard_tile
from hexgrid.support.errors import BadInput, Mistakes, at, unknown
from hexgrid.tile import COLORS, Tile
from titles.formats import migrations, values
from titles.formats.fields import Scope
from titles.formats.files import FileName, label, read_data
from titles.formats.merging import merged
from titles.formats.reading import known_keys, read, read_key
from titles.formats.title_file import Company, HexSection, TileSection, TitleFile
from titles.model.title import TileSupply, Title, facts_of

NEUTRAL = "neutral"
DATA = Path(__file__).parents[1] / "data"

# The section of the file that declares each kind of name.
DECLARED_IN = {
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


def load_title(path: FileName | Mapping[str, Any]) -> Title:
    """Read a title of your own, from its file or from the data that such a file holds.

    >>> import bestrun
    >>> bestrun.load_title("examples/own_title.toml")
    <Title 18Valley>
    """
    if isinstance(path, Mapping):
        return read_title(deepcopy(dict(path)))
    if os.fspath(path) in title_names() and not Path(path).exists():
        raise BadInput(f"{label(path)} is built in, and needs no title file; only a title of your own does")
    data = read_data(path)
    with at(label(path)):
        return replace(read_title(data), source="" if os.fspath(path) == "-" else str(Path(path).absolute()))


def read_title(data: object) -> Title:
    """Read a title, or raise `BadInput` with every mistake in it and in what each option makes of it."""
    whole = _with_parent(data)
    bare = _with_parent(data, left_out="game")
    if bare != whole:
        with suppress(BadInput):
            title = _read_with_variants(whole)
            if _fits_its_game(title, _parent_of(data)):
                return title
    return _read_with_variants(bare)


def _fits_its_game(title: Title, parent: Mapping[str, Any]) -> bool:
    """Say whether the title still has all that the `game` section of its parent, and its rules, rely on."""
    game = facts_of(title)
    needed = [
        (parent["phases"], title.phases),
        (parent["trains"], title.trains),
        (parent.get("privates", ()), title.privates),
        (game.pass_costs, title.map.hexes),
    ]
    if game.left_out:
        needed.append((parent["companies"], title.companies))
    if game.haven:
        needed.append(([game.haven.hex], title.map.hexes))
    never_runs_out = any(kind.price and kind.count is None for kind in title.trains.values())
    may_run_out = all("count" in kind for kind in parent["trains"].values())
    return (never_runs_out or may_run_out) and all(name in kept for names, kept in needed for name in names)


def _read_with_variants(data: Mapping[str, Any]) -> Title:
    title = _read(data)
    mistakes = Mistakes()
    for option in title.variants:
        with mistakes.at(f"variants: {option}"):
            with_options(title, [option])
    mistakes.raise_any()
    return title


@cache
def read_built_in(name: str) -> Title:
    """The tests check its variants, so that a command need not."""
    return _read(_with_parent(built_in_data(name)), built_in=True)


def built_in_variant(name: str, options: frozenset[str]) -> Title:
    return with_options(read_built_in(name), options)


def _built_in_map(name: str, options: frozenset[str]) -> Map:
    return built_in_variant(name, options).map


def built_in_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def title_names() -> tuple[str, ...]:
    """Return the names of the built-in titles.

    >>> import bestrun
    >>> "1830" in bestrun.title_names()
    True
    """
    return tuple(sorted(path.stem for path in DATA.glob("*.toml")))


def with_options(title: Title, options: Iterable[str]) -> Title:
    """Return the title with the map, tiles, trains and companies that these options give it."""
    chosen = title.with_implied(options).intersection(title.variants)
    if chosen == title.varied_by:
        return title
    return title.cached(_varied, chosen)


def _varied(title: Title, chosen: frozenset[str]) -> Title:
    return replace(_read(title.data, chosen, title.built_in), source=title.source)


def _with_parent(data: object, left_out: str = "") -> dict[str, Any]:
    mistakes = Mistakes()
    given = known_keys(TitleFile, data, mistakes)
    if given.get("extends") is None:
        if mistakes.found:  # they are reported when the data is read, with the rest
            return {str(key): value for key, value in values.mapping(data).items()}
        return migrations.with_moved_rules(given, built_in_data)
    mistakes.raise_any()
    parent = {key: value for key, value in _parent_of(given).items() if key != left_out}
    name = parent.pop("name")
    if given.get("name") != name:  # otherwise it stands in for its parent, under each of its names
        parent = {key: value for key, value in parent.items() if key not in ("full_name", "aliases")}
    return migrations.with_moved_rules(merged(parent, given) | {"extends": name}, built_in_data)


def _parent_of(data: object) -> dict[str, Any]:
    with at("extends"):
        name = values.choose("title", known_keys(TitleFile, data, Mistakes())["extends"], title_names())
    return _with_parent(built_in_data(name))


def _read(base: Mapping[str, Any], chosen: frozenset[str] = frozenset(), built_in: bool = False) -> Title:
    """Read the title as the chosen options change it."""
    data = base
    for option in sorted(chosen, key=lambda option: list(base["variants"]).index(option)):
        data = merged(data, base["variants"][option])
    mistakes = Mistakes()
    given = known_keys(TitleFile, data, mistakes)
    given = migrations.with_flags_and_goals(given, read_key(TitleFile, given, "format"))
    with mistakes.at():
        file = read(TitleFile, given, _scope(given))
    mistakes.raise_any()
    with at("hexes"):
        hexes = [Hex(id, parse_tile(h.code, id, h.color), h.name, h.special) for id, h in file.hexes.items()]
        neutral = next((id for id, company in file.companies.items() if company.neutral_tokens), None)
        overhanging = file.track.overhanging if file.track else ()
        letters = cast(Letters | None, file.letters)
        recipe = (_built_in_map, (file.name, chosen)) if built_in else None
        board_map = Map(cast(Layout, file.layout), hexes, letters, neutral, overhanging, recipe)
    stated = {key: value for key, value in asdict(file).items() if key in Title.__dataclass_fields__}
    stated["tiles"] = _supply(file.tiles)
    stated["regions"] = {name: frozenset(listed) for name, listed in file.regions.items()}
    if file.full_name is None:
        stated["full_name"] = file.name
    if file.improvement:
        stated["rules"] += (file.improvement.as_rule(),)
    if file.variants:
        stated["data"] = {**base, "variants": file.variants}
    title = Title(map=board_map, varied_by=chosen, built_in=built_in, **stated)
    _check_columns(title)
    migrations.check_format_is_stated(given)
    return title


def _scope(given: Mapping[str, object]) -> Scope:
    """Gather the names that a file declares, since the rest of it refers to them."""
    names = {what: _declared(given.get(key)) for what, key in DECLARED_IN.items()}
    names["owner of a token"] = {**names["company"], NEUTRAL: None}
    labels = names["label"] = {}
    kinds = names["kind of company"] = {}
    checks: dict[type, Callable[[Any], object]] = {
        HexSection: lambda hex: labels.update(dict.fromkeys(parse_tile(hex.code).labels)),
        Company: lambda company: kinds.setdefault(company.kind),
    }
    finders = {what: partial(_inherited_name, given.get("extends"), what, names[what]) for what in names}
    return Scope(names, inherited=finders, checks=checks)


def _inherited_name(parent: object, what: str, names: Mapping[str, None], value: object) -> object:
    """Return the name, if the title or the one that it extends declares it."""
    if parent and isinstance(value, str) and value in _names_of(str(parent)).get(what, ()):
        return value
    return values.choose(what, value, names)


@cache
def _names_of(built_in: str) -> Mapping[str, Collection[str]]:
    data = _with_parent(built_in_data(built_in))
    scope = _scope(data)
    read(TitleFile, data, scope)  # which gathers the kinds of company
    if not (parent := data.get("extends")):
        return scope.names
    return {what: {*names, *_names_of(str(parent)).get(what, ())} for what, names in scope.names.items()}


def _declared(section: object) -> dict[str, None]:
    listed = section if isinstance(section, dict) else values.items(section or ())
    return dict.fromkeys(str(name).strip() for name in listed)


def _supply(sections: Mapping[str, TileSection]) -> dict[str, TileSupply]:
    mistakes = Mistakes()
    supply = {}
    for name, section in sections.items():
        with mistakes.at(f"tiles: {name}"):
            supply[name] = TileSupply(_tile(name, section), section.count, section.back)
    mistakes.raise_any()
    return supply


def _tile(name: str, section: TileSection) -> Tile:
    if section.color:
        return parse_tile(section.code or "", name, section.color)
    try:
        return standard_tile(name)
    except BadInput as error:
        raise BadInput(f"{error}. A tile of the title's own needs a color and a code") from None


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
    phase_columns = [name for phase in title.phases.values() for name in phase.values]
    known = dict.fromkeys([*COLORS, *taken.values(), "diesel", *phase_columns])
    columns = sorted({column for _, column in listed} | {"diesel"})
    mistakes = Mistakes()
    for place, column in sorted(listed):
        if column not in known:
            mistakes.note(place, unknown("colour or train's column", column, known))
    for place, column in taken.items():
        if column not in columns:
            mistakes.note(place, unknown("column", column, columns))
    mistakes.raise_any()
