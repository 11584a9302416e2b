"""Turns a typed model into plain data, and describes a model as a JSON Schema."""

from typing import Any

import msgspec

from titles.formats.fields import ALL_TYPES, Section


def to_data(section: Section) -> dict[str, Any]:
    """As JSON would hold it. A key with its default value is left out."""
    return {key: _with_lists(value) for key, value in msgspec.to_builtins(section).items()}


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return [_with_lists(item) for item in value] if isinstance(value, list | tuple) else value


def schema(model: type[Section], title: str) -> dict[str, Any]:
    """It has keys and names as bestrun spells them. The reader forgives more, such as letter case."""
    definitions = msgspec.json.schema(model)["$defs"]
    for section in _subclasses(Section):
        if section.short_types and section.__name__ in definitions:
            definitions[section.__name__][ALL_TYPES] = ["object", *section.short_types]
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    body = definitions.pop(model.__name__)
    if "extends" in body["properties"]:  # such a file has only what differs, so its tables may lack any key
        keys_only = {"propertyNames": {"enum": list(body["properties"])}, "required": ["name"]}
        body = {"type": "object", "if": {"required": ["extends"]}, "then": keys_only, "else": body}
    whole = head | body | {"title": f"bestrun {title}", "$defs": definitions}
    return dict(_with_lists(_widened(whole)))


def _widened(part: Any) -> Any:
    """With the types of the short forms let in."""
    if isinstance(part, dict):
        widened = {key: _widened(item) for key, item in part.items() if key != ALL_TYPES}
        return widened | {"type": part[ALL_TYPES]} if ALL_TYPES in part else widened
    return [_widened(item) for item in part] if isinstance(part, list) else part


def _subclasses(model: type[Section]) -> list[type[Section]]:
    return [each for child in model.__subclasses__() for each in (child, *_subclasses(child))]
