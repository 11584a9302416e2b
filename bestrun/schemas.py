"""JSON Schemas of the position and title formats, for editors and other programs.

They describe keys and shapes as bestrun spells them. The readers forgive more, such as letter case.
"""

from typing import Any

from hexgrid.coordinates import OFFSETS
from hexgrid.tile import COLORS, STOP_KINDS
from routes.train import BARRED_GAUGES
from titles import position, title_reader
from titles.game_facts import GameFacts
from titles.rules_reader import RULE_KEYS, WHEN_FLAGS, WHEN_KEYS

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
NAME: Schema = {"type": ["string", "integer"]}
COUNT: Schema = {"type": "integer", "minimum": 0}
FLAG: Schema = {"type": "boolean"}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _by_name(item: Schema) -> Schema:
    return {"type": "object", "additionalProperties": item}


def _table(*required: str, **keys: Schema) -> Schema:
    return {"type": "object", "properties": keys, "required": list(required), "additionalProperties": False}


def _either(*choices: Schema) -> Schema:
    return {"anyOf": list(choices)}


def _document(name: str, version: int, required: tuple[str, ...], /, **keys: Schema) -> Schema:
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"bestrun {name}, format {version}",
    }
    return head | _table(
        *required, **{"$schema": TEXT}, format=COUNT | {"minimum": 1, "maximum": version}, **keys
    )


NAMES = _either(_list(NAME), NAME)


def position_schema() -> Schema:
    def entries(*required: str, **keys: Schema) -> Schema:
        by_hex = _by_name(_either(NAMES, _by_name(NAMES)))
        return _either(_list(_either(TEXT, _table("hex", *required, hex=TEXT, **keys))), by_hex)

    return _document(
        "position",
        position.FORMAT,
        ("title", "phase", "company", "trains"),
        **dict.fromkeys(("title", "phase", "company"), NAME),
        trains=_either(NAME, _list(_either(NAME, _table("name", name=NAME, first_run=FLAG)))),
        tiles=entries("tile", "rotation", tile=NAME, rotation=COUNT | {"maximum": 5}),
        tokens=entries(city=COUNT, company=NAME, neutral=FLAG),
        markers=entries("marker", marker=TEXT, company=NAME),
        slots=_list(_table("hex", "slots", hex=TEXT, city=COUNT, slots=COUNT)),
        **dict.fromkeys(("closed", "privates", "options", "mines", "removed", "on_sale"), NAMES),
        **dict.fromkeys(("tender", "last_round"), FLAG),
        **dict.fromkeys(("shares", "cash", "spare_tokens"), COUNT),
    )


def title_schema() -> Schema:
    color, kinds = {"enum": list(COLORS)}, _list({"enum": list(STOP_KINDS)})
    length = _either(COUNT, {"const": "any"})
    when = _table(**{key: FLAG if key in WHEN_FLAGS else NAMES for key in WHEN_KEYS})
    train = _table(
        "stops",
        **dict.fromkeys(("stops", "small_stops", "small_pays"), length),
        **dict.fromkeys(("pays", "multiplier", "price", "count"), COUNT),
        **dict.fromkeys(("column", "rusts_on", "obsolete_on", "available_on", "version_of"), NAME),
        must_pay=kinds,
        small=kinds,
        gauge={"enum": list(BARRED_GAUGES)},
    )
    limit = _either(COUNT, _by_name(COUNT))
    phase = _table(
        "colors", colors=_list(color), on=NAME, train_limit=limit, operating_rounds=COUNT, sizes=_list(COUNT)
    )
    company = _table(
        **dict.fromkeys(("name", "kind", "color", "home", "destination", "region"), TEXT),
        **dict.fromkeys(("payout", "city", "tokens", "shares"), COUNT),
        token_costs=_list(COUNT),
    )
    counts = dict.fromkeys(("value", "income", "amount", "uses"), COUNT)
    return _document(
        "title",
        title_reader.FORMAT,
        ("name", "layout", "hexes", "phases", "trains"),
        **dict.fromkeys(("name", "full_name", "currency"), NAME),
        **dict.fromkeys(("aliases", "markers", "options"), NAMES),
        layout={"enum": list(OFFSETS)},
        shares=_list(COUNT),
        combined_trains=FLAG,
        hexes=_by_name(_either(TEXT, _table(name=TEXT, color=color, code=TEXT))),
        tiles=_by_name(_table("color", "code", color=color, code=TEXT, count=COUNT, back=NAME)),
        phases=_by_name(phase),
        trains=_by_name(train),
        companies=_by_name(company),
        privates=_by_name(
            _table(name=TEXT, power={"enum": list(title_reader.POWERS)}, hexes=NAMES, **counts)
        ),
        regions=_by_name(NAMES),
        rules=_list(_either(*_rules(when, kinds))),
        improvement=_table("name", name=TEXT, when=when, small_stops=COUNT, per_visit=COUNT),
        game={"type": "object", "propertyNames": {"enum": list(GameFacts._fields)}},
    )


def _rules(when: Schema, kinds: Schema) -> list[Schema]:
    stops = _table(
        hexes=NAMES, regions=NAMES, label=TEXT, kinds=kinds, tokened=FLAG, marker=TEXT, owned_marker=TEXT
    )
    shapes = {"amount": COUNT, "extras": _by_name(COUNT), "exempt": NAMES}
    shapes |= dict.fromkeys(("stops", "first", "second"), stops) | dict.fromkeys(
        ("visited", "subsidy", "multiplied"), FLAG
    )
    return [
        _table("rule", rule={"const": rule}, name=TEXT, when=when, **{key: shapes[key] for key in keys})
        for rule, keys in RULE_KEYS.items()
    ]
