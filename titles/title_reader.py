"""Reads the contents of a title file, whose format docs/titles.md describes."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, cast

from hexgrid.coordinates import OFFSETS, Layout
from hexgrid.errors import BadInput, quote, unknown
from hexgrid.graph import UNLIMITED
from hexgrid.language import parse_tile
from hexgrid.map import Hex, Map
from hexgrid.tile import COLORS, STOP_KINDS, Tile
from routes.train import BARRED_GAUGES, SMALL_KINDS, Gauge, Train
from titles import values
from titles.game_facts import read_game_facts
from titles.rules_reader import RulesReader
from titles.title import Company, Phase, Private, Stock, Title, TrainType
from titles.values import (
    Reader,
    Table,
    flag,
    list_of,
    money,
    names_of,
    number,
    one_of,
    read_fields,
    table_of,
    text,
)

FORMAT = 1
TITLE_KEYS = (
    *("$schema", "format", "name", "full_name", "aliases", "currency", "layout", "shares", "markers"),
    *("options", "combined_trains", "phases", "trains", "regions", "rules", "improvement", "companies"),
    *("privates", "game", "hexes", "tiles"),
)
HEX_KEYS = ("name", "color", "code")
TILE_KEYS = ("color", "code", "count", "back")
PHASE_KEYS = ("colors", "on", "train_limit", "operating_rounds", "sizes")
TRAIN_KEYS = (
    *("stops", "small_stops", "pays", "small_pays", "must_pay", "small", "gauge", "multiplier", "column"),
    *("price", "count", "rusts_on", "obsolete_on", "available_on", "version_of"),
)
POWERS = ("mine", "bridge", "mill", "engineers", "station", "mail")


def read_title(data: object) -> Title:
    """Raises `BadInput` with every mistake found."""
    with Table(data, TITLE_KEYS) as given:
        values.check_format(given, "title file", FORMAT)
        title = _read_components(given, _read_map(given))
    _check_columns(title, given)
    rules = RulesReader(title)
    title = replace(
        title,
        rules=given.get("rules", list_of(rules.rule), ()),
        improvement=given.get("improvement", rules.improvement, None),
    )
    given.check()
    return title


def _read_map(given: Table) -> Map:
    layout = cast(Layout, given.need("layout", one_of("layout", OFFSETS), "flat"))
    board_map = given.need("hexes", lambda it: Map(layout, table_of(_hex)(it).values()), None)
    if board_map is None:  # the rest names hexes, so would only repeat the mistake
        raise BadInput(*given.mistakes.found)
    return board_map


def _read_components(given: Table, board_map: Map) -> Title:
    phases, trains, tiles, regions = (_names(given, key) for key in ("phases", "trains", "tiles", "regions"))
    hex, hexes = one_of("hex", board_map.hexes), names_of("hex", board_map.hexes)
    train, phase = one_of("train", trains), one_of("phase", phases)
    name = given.need("name", text, "")
    return Title(
        name,
        board_map,
        phases=given.need("phases", table_of(lambda _, it: _phase(it, train)), {}),
        trains=given.need("trains", table_of(lambda name, it: _train(name, it, train, phase)), {}),
        tiles=given.get("tiles", table_of(lambda name, it: _stock(name, it, tiles)), {}),
        companies=given.get("companies", table_of(lambda _, it: _company(it, hex, regions)), {}),
        privates=given.get("privates", table_of(lambda _, it: _private(it, hexes)), {}),
        regions=given.get("regions", table_of(lambda _, it: frozenset(hexes(it))), {}),
        markers=given.get("markers", list_of(text), ()),
        options=given.get("options", list_of(text), ()),
        combined_trains=given.get("combined_trains", flag, False),
        shares=given.get("shares", list_of(_positive), (10,)),
        currency=given.get("currency", _currency, "{}"),
        full_name=given.get("full_name", text, name),
        game=given.get("game", lambda it: read_game_facts(it, hex), None),
        aliases=given.get("aliases", list_of(text), ()),
    )


def _check_columns(title: Title, given: Table) -> None:
    """A misspelt colour or column in a revenue would simply never be paid."""
    tiles = {f"hexes: {name}": hex.printed for name, hex in title.map.hexes.items()}
    tiles |= {f"tiles: {name}": stock.tile for name, stock in title.tiles.items()}
    taken = {f"trains: {name}": it.train.column for name, it in title.trains.items() if it.train.column}
    listed = {
        (place, column)
        for place, tile in tiles.items()
        for stop in tile.stops
        if not isinstance(stop.revenue, int)
        for column, _ in stop.revenue
    }
    # Pasted tiles often list a diesel value that no train here takes.
    known = dict.fromkeys((*COLORS, *taken.values(), "diesel"))
    for place, column in sorted(it for it in listed if it[1] not in known):
        with given.mistakes.at(place):
            raise unknown("colour or train's column", column, known)
    columns = sorted({column for _, column in listed} | {"diesel"})
    for place, column in (it for it in taken.items() if it[1] not in columns):
        with given.mistakes.at(place):
            raise unknown("column", column, columns)


def _names(given: Table, key: str) -> list[str]:
    section = given.values.get(key)
    return [str(name).strip() for name in section] if isinstance(section, dict) else []


def _positive(value: object) -> int:
    if number(value) == 0:
        raise BadInput("expected 1 or more, but got 0")
    return number(value)


def _currency(value: object) -> str:
    if text(value).count("{}") != 1:
        raise BadInput(f'{quote(value)} must mark the place of the amount with {{}}, as in "${{}}"')
    return text(value)


def _color(value: object) -> str:
    return "gray" if values.fold(text(value)) == "grey" else values.choose("colour", value, COLORS)


def _tile(name: str, color: str) -> Reader[Tile]:
    return lambda code: parse_tile(cast(str, code), name, color)


def _hex(name: str, value: object) -> Hex:
    with Table({"code": value} if isinstance(value, str) else value, HEX_KEYS) as given:
        read = _tile(name, given.get("color", _color, "white"))
        return Hex(name, given.get("code", read, read("")), given.get("name", text, ""))


def _stock(name: str, value: object, tiles: Collection[str]) -> Stock:
    with Table(value, TILE_KEYS) as given:
        read = _tile(name, given.need("color", _color, "yellow"))
        count, back = given.get("count", number, None), given.get("back", one_of("tile", tiles), None)
        return Stock(given.need("code", read, read("")), count, back)


def _phase(value: object, train: Reader[str]) -> Phase:
    with Table(value, PHASE_KEYS) as given:
        return Phase(
            given.need("colors", list_of(_color), ()),
            given.get("on", train, None),
            given.get("train_limit", _train_limits, ()),
            given.get("operating_rounds", _positive, 2),
            given.get("sizes", list_of(_positive), ()),
        )


def _train_limits(value: object) -> tuple[tuple[str, int], ...]:
    by_kind = value if isinstance(value, dict) else {"": value}
    return tuple(table_of(lambda _, limit: number(limit))(by_kind).items())


def _length(value: object) -> int:
    return UNLIMITED if isinstance(value, str) and values.fold(value) == "any" else number(value)


def _train(name: str, value: object, train: Reader[str], phase: Reader[str]) -> TrainType:
    kinds = names_of("kind of stop", STOP_KINDS)
    with Table(value, TRAIN_KEYS) as given:
        return TrainType(
            Train(
                name,
                given.need("stops", _length, 0),
                small_stops=given.get("small_stops", _length, 0),
                pays=given.get("pays", _positive, None),
                small_pays=given.get("small_pays", _length, 0),
                must_pay=given.get("must_pay", kinds, ()),
                small=frozenset(given.get("small", kinds, tuple(SMALL_KINDS))),
                gauge=cast(Gauge, given.get("gauge", one_of("gauge", BARRED_GAUGES), "any")),
                multiplier=given.get("multiplier", _positive, 1),
                column=given.get("column", text, None),
            ),
            price=given.get("price", money, None),
            copies=given.get("count", number, None),
            rusts_on=given.get("rusts_on", train, None),
            obsolete_on=given.get("obsolete_on", train, None),
            available_on=given.get("available_on", phase, None),
            version_of=given.get("version_of", train, None),
        )


def _company(value: object, hex: Reader[str], regions: Collection[str]) -> Company:
    readers: dict[str, Reader[Any]] = {
        **dict.fromkeys(("name", "kind", "color"), text),
        **dict.fromkeys(("payout", "city", "tokens"), number),
        **dict.fromkeys(("home", "destination"), hex),
        "region": one_of("region", regions),
        "shares": _positive,
        "token_costs": list_of(money),
    }
    return Company(**read_fields(value, readers))


def _private(value: object, hexes: Reader[tuple[str, ...]]) -> Private:
    readers: dict[str, Reader[Any]] = {
        **dict.fromkeys(("value", "income", "amount"), money),
        "name": text,
        "power": one_of("power", POWERS),
        "uses": _positive,
        "hexes": hexes,
    }
    return Private(**read_fields(value, readers))
