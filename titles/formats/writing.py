"""This module turns a typed model into plain data, and describes a model as a JSON Schema."""

import json
from typing import Any

import msgspec

from titles.formats.fields import ALL_TYPES, Section
from titles.formats.migrations import WHEN_FLAGS


def to_data(section: Section) -> dict[str, Any]:
    """Return the section as JSON would hold it. A key with its default value is left out."""
    return dict(json.loads(json.dumps(msgspec.to_builtins(section))))


def schema(model: type[Section], title: str) -> dict[str, Any]:
    """Return a schema with keys and names as bestrun spells them. The reader forgives more, such as case."""
    definitions = msgspec.json.schema(model)["$defs"]
    for section in _subclasses(Section):
        if section.short_types and section.__name__ in definitions:
            definitions[section.__name__][ALL_TYPES] = ["object", *section.short_types]
    for name in definitions.keys() & {"RunConditions", "TrainConditions"}:
        definitions[name]["properties"] |= {flag: {"type": ["boolean", "null"]} for flag in WHEN_FLAGS}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    body = definitions.pop(model.__name__)
    if "extends" in body["properties"]:  # such a file has only what differs, so its tables may lack any key
        keys_only = {"propertyNames": {"enum": list(body["properties"])}, "required": ["name"]}
        body = {"type": "object", "if": {"required": ["extends"]}, "then": keys_only, "else": body}
    whole = head | body | {"title": f"bestrun {title}", "$defs": definitions}
    return dict(json.loads(json.dumps(whole), object_hook=_with_short_forms))


def _with_short_forms(table: dict[str, Any]) -> dict[str, Any]:
    if ALL_TYPES in table:
        table["type"] = table.pop(ALL_TYPES)
    return table


def _subclasses(model: type[Section]) -> list[type[Section]]:
    return [each for child in model.__subclasses__() for each in (child, *_subclasses(child))]
