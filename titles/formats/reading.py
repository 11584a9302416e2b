"""This module reads data as a typed model. It forgives how people type, and places every mistake.

msgspec's own conversion stops at the first mistake, and knows no nearest name. So each annotation is turned,
once, into a function that reads it.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, cast, get_args, get_origin

from msgspec import Meta, ValidationError, convert, defstruct
from msgspec.structs import FieldInfo, fields

from hexgrid.support.errors import BadInput, Mistakes, at, quote, unknown
from titles.formats import values
from titles.formats.fields import AtMost, Inherited, Named, OneLine, ReadBy, Scope, Section, SpeltOut

T = TypeVar("T")
S = TypeVar("S", bound=Section)
ScopedReader = Callable[[Any, Scope], Any]

_PLAIN: dict[object, ScopedReader] = {
    str: lambda value, _: values.text(value),
    int: lambda value, _: values.number(value),
    bool: lambda value, _: values.yes_or_no(value),
    Any: lambda value, _: value,
}


def read(model: type[S], data: object, scope: Scope | None = None) -> S:
    """Read a section, or raise `BadInput` with every mistake found."""
    return cast(S, _section_reader(model)(data, scope or Scope()))


def read_list(model: type[S], data: object, scope: Scope) -> tuple[S, ...]:
    return values.each(data, lambda item: read(model, item, scope))


def strictly(model: type[S], listed: list[Any]) -> tuple[S, ...]:
    """Read sections with msgspec alone, leaving names unchecked. Return none if any needs forgiving."""
    try:
        sections: tuple[S, ...] = convert([listed], _list_struct(model)).sections
    except (ValidationError, UnicodeEncodeError):  # half of a surrogate pair is the latter
        return ()
    return sections


@cache
def _list_struct(model: Any) -> Any:
    """Return a struct that holds one list, since msgspec analyses any other type afresh on each call."""
    return defstruct("Listed", [("sections", tuple[model, ...])], array_like=True)


def read_key(model: type[Section], given: dict[str, object], key: str) -> Any:
    """Read one key ahead of the rest, whose reading depends on it. Return None if it is absent."""
    if given.get(key) is None:
        return None
    with at(key):
        return _readers(model)[key](given[key], Scope())


def known_keys(model: type[Section], data: object, mistakes: Mistakes) -> dict[str, object]:
    """Return the table's values, under their keys as the model spells them."""
    keys = _fields(model)
    if type(data) is dict and data.keys() <= keys.keys():
        return data.copy()
    given: dict[str, object] = {}
    for typed, value in values.mapping(data).items():
        key = str(typed) if typed in keys else values.fold_key(typed)
        if key in given:
            mistakes.found.append(f"key {quote(key)} is given twice")
        elif key in keys:
            given[key] = value
        elif model.__struct_config__.forbid_unknown_fields and key != model.__struct_config__.tag_field:
            mistakes.found += unknown("key", typed, keys).mistakes
    return given


@cache
def _fields(model: type[Section]) -> dict[str, FieldInfo]:
    return {field.encode_name: field for field in fields(model)}


@cache
def _readers(model: type[Section]) -> dict[str, ScopedReader]:
    return {key: _reader(field.type) for key, field in _fields(model).items()}


def _reader(annotation: Any) -> ScopedReader:
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Annotated:
        if own := _mark_of(annotation, ReadBy):
            return lambda value, _: own.read(value)
        reader = _reader(arguments[0])
        for mark in arguments[1:]:
            reader = _marked(reader, mark, arguments[0])
        return reader
    if origin in (Union, UnionType):
        choices = [choice for choice in arguments if choice is not NoneType]
        return _reader(choices[0]) if len(choices) == 1 else _tagged_reader(choices)
    if origin is tuple:
        read_item = _reader(arguments[0])
        return lambda value, scope: values.each(value, read_item, scope)
    if origin is dict:
        return _table_reader(_reader(arguments[0]), _reader(arguments[1]))
    return _PLAIN.get(annotation) or _section_reader(annotation)


def _mark_of(annotation: object, kind: type[T]) -> T | None:
    return next((mark for mark in get_args(annotation) if isinstance(mark, kind)), None)


def _marked(reader: ScopedReader, mark: object, marked: object) -> ScopedReader:
    match mark:
        case Named(what, names):
            return _name_reader(what, names)
        case OneLine(what):
            named = _mark_of(get_args(marked)[0], Named) or Named(what)
            return lambda value, scope: reader(values.split(value, scope.names.get(named.what, ())), scope)
        case SpeltOut(rewrite):
            return lambda value, scope: reader(rewrite(value), scope)
        case Inherited():
            return lambda value, scope: reader(value, replace(scope, finders=scope.inherited))
        case AtMost(limit):
            return lambda value, scope: limit.check(reader(value, scope))
        case Meta(ge=int(minimum)) if minimum > 0:
            return lambda value, scope: _at_least(minimum, reader(value, scope))
        case _:  # the rest speak to the schema
            return reader


def _at_least(minimum: int, number: int) -> int:
    if number < minimum:
        raise BadInput(f"expected {minimum} or more, but got {number}")
    return number


def _name_reader(what: str, fixed: Collection[str] | None) -> ScopedReader:
    def read_name(value: object, scope: Scope) -> object:
        names = fixed or scope.names.get(what, ())
        if isinstance(value, str) and value in names:
            return value
        if find := scope.finders.get(what):
            return find(value)
        return values.choose(what, value, names)

    return read_name


def _table_reader(read_name: ScopedReader, read_item: ScopedReader) -> ScopedReader:
    """Return a reader for a table whose keys are the user's own names."""

    def read_table(value: object, scope: Scope) -> dict[object, object]:
        mistakes = Mistakes()
        found = {}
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
    readers = _readers(model)
    names = {key: field.name for key, field in _fields(model).items()}
    required = {key for key, field in _fields(model).items() if field.required}
    order = {key: number for number, key in enumerate(readers)}

    def read_section(value: object, scope: Scope) -> Section:
        mistakes = Mistakes()
        found = {}
        table = model.spelt_out(value)
        given = known_keys(model, table, mistakes)
        for key in sorted(required.union(given), key=order.__getitem__):
            if (item := given.get(key)) is not None:
                try:
                    taken = key in scope.takers and isinstance(item, list) and scope.takers[key](item)
                    found[names[key]] = taken or readers[key](item, scope)
                except BadInput as error:
                    typed_with_no_key = table is not value and len(given) == 1
                    mistakes.note("" if typed_with_no_key else key, error)
                    scope.mistaken.add(key)
            elif key in required:
                mistakes.found.append(f"key {quote(key)} is missing")
        mistakes.raise_any()
        section = model(**found)
        section.check_keys()
        if check := scope.checks.get(model):
            check(section)
        return section

    return read_section


def _tagged_reader(models: list[type[Section]]) -> ScopedReader:
    """Return a reader for sections of several kinds, each of which names its kind under the same key."""
    key = str(models[0].__struct_config__.tag_field)
    by_tag = {str(model.__struct_config__.tag): model for model in models}

    def read_tagged(value: object, scope: Scope) -> object:
        tags = values.under(values.mapping(value), key)
        if len(tags) != 1:
            raise BadInput(f"key {quote(key)} is {'given twice' if tags else 'missing'}")
        with at(key):
            model = by_tag[values.choose(key, tags[0], by_tag)]
        return _section_reader(model)(value, scope)

    return read_tagged
