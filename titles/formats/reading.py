"""Reads data as a typed model, forgiving how people type, and reporting every mistake with its place.

msgspec's own conversion stops at the first mistake, and knows no nearest name. So each annotation is turned,
once, into a function that reads it.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, cast, get_args, get_origin

from msgspec import Meta, ValidationError, convert
from msgspec.structs import FieldInfo, fields

from hexgrid.support.errors import BadInput, Mistakes, at, quote, unknown
from titles.formats import values
from titles.formats.fields import AtMost, Inherited, Named, OneLine, ReadBy, Scope, Section, SpeltOut

S = TypeVar("S", bound=Section)
ScopedReader = Callable[[Any, Scope], Any]

_PLAIN: dict[object, ScopedReader] = {
    str: lambda value, _: values.text(value),
    int: lambda value, _: values.number(value),
    bool: lambda value, _: values.yes_or_no(value),
    Any: lambda value, _: value,
}


def read(model: type[S], data: object, scope: Scope | None = None) -> S:
    """Raises `BadInput` with every mistake found."""
    return cast(S, _section_reader(model)(data, scope or Scope()))


def read_list(model: type[S], data: object, scope: Scope) -> tuple[S, ...]:
    return cast(tuple[S, ...], _list_reader(_section_reader(model))(data, scope))


def strictly(listed: list[Any], kind: type[tuple[S, ...]]) -> tuple[S, ...]:
    """The sections as msgspec alone reads them, names and keys unchecked; none if any needs forgiving."""
    try:
        return convert(listed, kind)
    except ValidationError:
        return ()


def read_key(model: type[Section], given: dict[str, object], key: str) -> Any:
    """One key's value, where the reading of the rest depends on it. None if it is absent."""
    if given.get(key) is None:
        return None
    with at(key):
        return _reader(_fields(model)[key].type)(given[key], Scope())


def known_keys(model: type[Section], data: object, mistakes: Mistakes) -> dict[str, object]:
    """The table's values, under their keys as the model spells them."""
    keys = _fields(model)
    if type(data) is dict and data.keys() <= keys.keys():
        return data.copy()
    given: dict[str, object] = {}
    for typed, value in values.mapping(data).items():
        key = typed if typed in keys else values.fold(re.sub(r"(?<=\w)[ -](?=\w)", "_", str(typed)))
        if key in given:
            mistakes.found.append(f"key {quote(key)} is given twice")
        elif key in keys:
            given[str(key)] = value
        elif model.__struct_config__.forbid_unknown_fields and key != model.__struct_config__.tag_field:
            mistakes.found += unknown("key", typed, keys).mistakes
    return given


@cache
def _fields(model: type[Section]) -> dict[str, FieldInfo]:
    return {field.encode_name: field for field in fields(model)}


def _reader(annotation: Any) -> ScopedReader:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        own = next((mark for mark in arguments[1:] if isinstance(mark, ReadBy)), None)
        if own:
            return lambda value, _: own.read(value)
        reader = _reader(arguments[0])
        for mark in arguments[1:]:
            reader = _marked(reader, mark)
        return reader
    if origin in (Union, UnionType):
        choices = [choice for choice in arguments if choice is not NoneType]
        return _reader(choices[0]) if len(choices) == 1 else _tagged_reader(choices)
    if origin is tuple:
        return _list_reader(_reader(arguments[0]))
    if origin is dict:
        return _table_reader(_reader(arguments[0]), _reader(arguments[1]))
    return _PLAIN.get(annotation) or _section_reader(annotation)


def _marked(reader: ScopedReader, mark: object) -> ScopedReader:
    match mark:
        case Named(what, names):
            return _name_reader(what, names)
        case OneLine(what):
            return lambda value, scope: reader(_split(value, scope.names.get(what, ())), scope)
        case SpeltOut(rewrite):
            return lambda value, scope: reader(rewrite(value), scope)
        case Inherited():
            return lambda value, scope: reader(value, replace(scope, finders=scope.inherited))
        case AtMost(limit):
            return lambda value, scope: limit.check(reader(value, scope))
        case Meta(ge=int(least)) if least > 0:
            return lambda value, scope: _at_least(least, reader(value, scope))
        case _:  # the rest speak to the schema
            return reader


def _split(value: object, names: Collection[str]) -> object:
    return values.words(value) if isinstance(value, str) and value not in names else value


def _at_least(least: int, number: int) -> int:
    if number < least:
        raise BadInput(f"expected {least} or more, but got {number}")
    return number


def _name_reader(what: str, fixed: Collection[str] | None) -> ScopedReader:
    def read_name(value: object, scope: Scope) -> object:
        names = fixed or scope.names.get(what, ())
        if isinstance(value, str) and value in names:
            return value
        find = scope.finders.get(what)
        return find(value) if find else values.choose(what, value, names)

    return read_name


def _list_reader(read_item: ScopedReader) -> ScopedReader:
    def read_items(value: object, scope: Scope) -> tuple[object, ...]:
        mistakes, found = Mistakes(), []
        for index, item in enumerate(values.items(value)):
            try:
                found.append(read_item(item, scope))
            except BadInput as error:
                mistakes.note(f"[{index}]", error)
        mistakes.raise_any()
        return tuple(found)

    return read_items


def _table_reader(read_name: ScopedReader, read_item: ScopedReader) -> ScopedReader:
    """For a table whose keys are the user's own names."""

    def read_table(value: object, scope: Scope) -> dict[object, object]:
        mistakes, found = Mistakes(), {}
        for key, item in values.mapping(value).items():
            try:
                name = read_name(key, scope)
                if name in found:
                    raise BadInput("given twice")
                found[name] = read_item(item, scope)
            except BadInput as error:
                mistakes.note(str(key)[: values.TEXT.maximum], error)
        mistakes.raise_any()
        return found

    return read_table


@cache
def _section_reader(model: type[Section]) -> ScopedReader:
    readers = [
        (key, field.name, field.required, _reader(field.type)) for key, field in _fields(model).items()
    ]

    def read_section(value: object, scope: Scope) -> Section:
        mistakes, found = Mistakes(), {}
        table = model.spelt_out(value)
        given = known_keys(model, table, mistakes)
        lone_word = table is not value and len(given) == 1  # it was typed with no key, so none is named
        for key, name, required, read_field in readers:
            if (item := given.get(key)) is not None:
                try:
                    taken = key in scope.takers and isinstance(item, list) and scope.takers[key](item)
                    found[name] = taken or read_field(item, scope)
                except BadInput as error:
                    mistakes.note("" if lone_word else key, error)
                    scope.mistaken.add(key)
            elif required:
                mistakes.found.append(f"key {quote(key)} is missing")
        mistakes.raise_any()
        section = model(**found)
        section.check_keys()
        if check := scope.checks.get(model):
            check(section)
        return section

    return read_section


def _tagged_reader(models: list[type[Section]]) -> ScopedReader:
    """For sections of several kinds, each of which names its kind under the same key."""
    key = str(models[0].__struct_config__.tag_field)
    by_tag = {str(model.__struct_config__.tag): model for model in models}

    def read_tagged(value: object, scope: Scope) -> object:
        tags = [tag for typed, tag in values.mapping(value).items() if values.fold(str(typed)) == key]
        if len(tags) != 1:
            raise BadInput(f"key {quote(key)} is {'given twice' if tags else 'missing'}")
        with at(key):
            model = by_tag[values.choose(key, tags[0], by_tag)]
        return _section_reader(model)(value, scope)

    return read_tagged
