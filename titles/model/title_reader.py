"""Builds a title from the contents of its file."""

import os
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

from hexgrid.coordinates import Layout, Letters
from hexgrid.language import parse_tile
from hexgrid.map import Hex, Map
from hexgrid.support.errors import BadInput, Mistakes, at, unknown
from hexgrid.tile import COLORS
from titles.formats import released, values
from titles.formats.fields import Scope
from titles.formats.files import FileName, label, read_data
from titles.formats.game_facts import MOVED_KEYS
from titles.formats.merging import inherited, merged
from titles.formats.reading import known_keys, read, read_key
from titles.formats.title_file import FORMAT, Company, Flag, HexSection, TileSection, TitleFile
from titles.formats.title_rules import GoalSection, RunConditions, StopSet
from titles.model.conditions import flags_in
from titles.model.title import TileSupply, Title, facts_of

NEUTRAL = "neutral"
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
    if os.fspath(path) in title_names() and not Path(path).exists():
        raise BadInput(f"{label(path)} is built in, and needs no title file; only a title of your own does")
    data = read_data(path)
    with at(label(path)):
        return replace(read_title(data), source="" if os.fspath(path) == "-" else str(Path(path).absolute()))


def read_title(data: object) -> Title:
    """Raises `BadInput` with every mistake found, in the title and in what each option makes of it."""
    whole = _with_parent(data)
    bare = _with_parent(data, left_out="game") if "game" in whole else whole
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
        (parent["companies"] if game.left_out else (), title.companies),
        (game.pass_costs, title.map.hexes),
        ([game.haven.hex] if game.haven else (), title.map.hexes),
    ]
    never_runs_out = any(kind.price and kind.count is None for kind in title.trains.values())
    return never_runs_out and all(name in kept for names, kept in needed for name in names)


def _read_with_variants(data: Mapping[str, Any]) -> Title:
    title = _read(data, frozenset())
    mistakes = Mistakes()
    for option in title.variants:
        with mistakes.at(f"variants: {option}"):
            with_options(title, [option])
    mistakes.raise_any()
    return title


def read_built_in(name: str) -> Title:
    """The tests check its variants, so that a command need not."""
    return replace(_read(_with_parent(built_in_data(name)), frozenset()), built_in=True)


def built_in_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def title_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in DATA.glob("*.toml")))


def with_options(title: Title, options: Iterable[str]) -> Title:
    """The title with the map, tiles, trains and companies that these options give it."""
    chosen = title.with_implied(options).intersection(title.variants) if title.variants else frozenset()
    if chosen == title.varied_by:
        return title
    if (varied := title.cache.get(chosen)) is None:
        varied = replace(_read(title.data, chosen), built_in=title.built_in, source=title.source)
        title.cache.keep(chosen, varied)
    return cast(Title, varied)


def _with_parent(data: object, left_out: str = "") -> dict[str, Any]:
    mistakes = Mistakes()
    given = known_keys(TitleFile, data, mistakes)
    if given.get("extends") is None:
        return dict(values.mapping(data)) if mistakes.found else _with_moved_rules(given)  # type: ignore[arg-type]
    mistakes.raise_any()
    parent = {key: value for key, value in _parent_of(given).items() if key != left_out}
    if given.get("name") == parent["name"]:  # it stands in for its parent, under each of its names
        given = {key: parent[key] for key in ("full_name", "aliases") if key in parent} | given
    return _with_moved_rules(inherited(parent, given) | {"extends": parent["name"]})


def _parent_of(data: object) -> dict[str, Any]:
    with at("extends"):
        name = values.choose("title", known_keys(TitleFile, data, Mistakes())["extends"], title_names())
    return _with_parent(built_in_data(name))


def _with_moved_rules(data: dict[str, Any]) -> dict[str, Any]:
    """Migrate a copy of a played title from before its rules for track and tokens left the `game` section."""
    game = data.get("game")
    if not isinstance(game, dict) or game.keys().isdisjoint(MOVED_KEYS):
        return data
    name = "1877" if "mine_cities" in game else "1817"
    if "haven" in game:
        name = "1817WO"
    if game.get("family") == "18ESP":
        name = "18ESP"
    original = built_in_data(name)
    moved = {
        key: original[key]
        for key in original.keys() & {"track", "tokens", "following", "obsolete_trains_count"}
    }
    rest = {key: value for key, value in game.items() if key not in MOVED_KEYS}
    return {"extends": name, **moved, **data, "game": rest}


def _read(base: Mapping[str, Any], chosen: frozenset[str]) -> Title:
    data = base
    for option, changes in base["variants"].items() if chosen else ():
        data = merged(data, changes) if option in chosen else data
    given = known_keys(TitleFile, data, Mistakes())
    version = read_key(TitleFile, given, "format") or 1
    file = read(TitleFile, data, _scope(given, version))
    with at("hexes"):
        hexes = [Hex(id, parse_tile(h.code, id, h.color), h.name, h.special) for id, h in file.hexes.items()]
        neutral = next((id for id, company in file.companies.items() if company.neutral_tokens), None)
        board_map = Map(cast(Layout, file.layout), hexes, cast(Letters | None, file.letters), neutral)
    title = Title(
        file.name,
        board_map,
        phases=file.phases,
        trains=file.trains,
        tiles=_supply(file.tiles),
        companies=file.companies,
        privates=file.privates,
        regions={name: frozenset(listed) for name, listed in file.regions.items()},
        rules=(*file.rules, file.improvement.as_rule()) if file.improvement else file.rules,
        goals=file.goals,
        flags=file.flags,
        markers=file.markers,
        options=file.options,
        combined_trains=file.combined_trains,
        obsolete_trains_count=file.obsolete_trains_count,
        shares=file.shares,
        currency=file.currency,
        full_name=file.name if file.full_name is None else file.full_name,
        aliases=file.aliases,
        game=file.game,
        track=file.track,
        tokens=file.tokens,
        following=file.following,
        implied=file.implied,
        variants=file.variants,
        varied_by=chosen,
        data={**base, "variants": file.variants} if file.variants else {},
    )
    _check_columns(title)
    flags_used = {flag for when in title.stated(RunConditions) for flag in flags_in(when)}
    if given.get("format") is None and any(company.destination for company in title.companies.values()):
        raise BadInput(
            "key 'format' is missing, and a `destination` means different things in each: "
            "write `format = 2`, or `format = 1` for 18ESP's goals of an off-board and a harbour"
        )
    if version == 1:
        return _from_format_1(title, flags_used)
    for flag in sorted(flags_used - title.flags.keys()):  # those with keys of their own
        raise unknown("flag", flag, title.flags)
    return title


def _scope(given: Mapping[str, object], version: int) -> Scope:
    """A file refers to names that it declares itself, so those are gathered before the rest is read."""
    names = {what: _declared(given.get(key)) for what, key in _DECLARED_IN.items()}
    if version == 1:
        names["flag"] |= dict.fromkeys(released.FLAGS)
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
    scope = _scope(data, FORMAT)
    read(TitleFile, data, scope)  # which gathers the kinds of company
    return scope.names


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
    seekers = tuple(id for id, company in title.companies.items() if company.destination)
    when = RunConditions(companies=seekers)
    goals = {kind: GoalSection(StopSet(kinds=(kind,)), name, when) for kind, name in released.GOALS.items()}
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
    known = dict.fromkeys(
        (
            *COLORS,
            *taken.values(),
            "diesel",
            *(name for phase in title.phases.values() for name in phase.values),
        )
    )
    columns = sorted({column for _, column in listed} | {"diesel"})
    mistakes = Mistakes()
    for place, column in sorted(listed):
        if column not in known:
            mistakes.note(place, unknown("colour or train's column", column, known))
    for place, column in taken.items():
        if column not in columns:
            mistakes.note(place, unknown("column", column, columns))
    mistakes.raise_any()
