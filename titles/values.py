"""Reads single values as people type them.

Letter case, stray spaces, and numbers written as text (or the reverse) are forgiven. Whatever could mean
two things is refused.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from numbers import Integral
from typing import Any, Self, TypeVar

from hexgrid import limits
from hexgrid.errors import BadInput, Mistakes, quote, unknown

T = TypeVar("T")
D = TypeVar("D")
Reader = Callable[[object], T]

TEXT = limits.Limit("characters in a name", 200)
ITEMS = limits.Limit("items in a list", 50_000)
COUNT = limits.Limit("for a number", 1_000_000_000)
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def fold(text: str) -> str:
    """The form in which names are compared."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def plain(value: object) -> object:
    """A NumPy integer as Python's, and anything else as it is."""
    return int(value) if not isinstance(value, int | str) and isinstance(value, Integral) else value


def text(value: object) -> str:
    if isinstance(value := plain(value), float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) <= COUNT.most:
        return str(value)
    if not isinstance(value, str):
        raise BadInput(f"expected text, but got {quote(value)}")
    TEXT.check(len(value))
    return value.strip()


def number(value: object) -> int:
    """A whole number, 0 or more."""
    if isinstance(value, str) and re.fullmatch(r"\s*\+?\d{1,18}(\.0)?\s*", value):
        value = int(value.partition(".")[0])
    if isinstance(value := plain(value), float) and value.is_integer():
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise BadInput(f"expected a whole number, 0 or more, but got {quote(value)}")
    COUNT.check(value)
    return value


def money(value: object) -> int:
    amount = number(value)
    limits.REVENUE.check(amount)
    return amount


def flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str | int) and (spelt := fold(text(value))) in _FLAGS:
        return _FLAGS[spelt]
    raise BadInput(f"expected true or false, but got {quote(value)}")


def choose(what: str, value: object, names: Collection[str]) -> str:
    """The one of `names` that `value` spells."""
    if isinstance(value, str) and value in names:
        return value
    typed = text(value)
    matches = [name for name in names if name == typed] or [n for n in names if fold(n) == fold(typed)]
    if len(matches) > 1:
        raise BadInput(f"{what} {quote(typed)} could be {' or '.join(map(quote, matches))}")
    if not matches:
        raise unknown(what, typed, names)
    return matches[0]


def one_of(what: str, names: Collection[str]) -> Reader[str]:
    return lambda value: choose(what, value, names)


def words(value: str) -> list[str]:
    return [word for word in re.split(r"[\s,;]+", value) if word]


def items(value: object) -> list[object]:
    """A list, or a lone item standing for a list of one."""
    listed = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
    ITEMS.check(len(listed))
    return listed


def list_of(read: Reader[T]) -> Reader[tuple[T, ...]]:
    def read_all(value: object) -> tuple[T, ...]:
        mistakes, found = Mistakes(), []
        for index, item in enumerate(items(value)):
            try:
                found.append(read(item))
            except BadInput as error:
                mistakes.note(f"[{index}]", error)
        mistakes.raise_any()
        return tuple(found)

    return read_all


def names_of(what: str, names: Collection[str]) -> Reader[tuple[str, ...]]:
    """Reads a list of names, which may also be typed on one line."""
    read = list_of(one_of(what, names))
    return lambda value: read(words(value) if isinstance(value, str) and value not in names else value)


def table_of(read: Callable[[str, object], T]) -> Reader[dict[str, T]]:
    """Reads a table whose keys are the user's own names."""

    def read_all(value: object) -> dict[str, T]:
        mistakes, found = Mistakes(), {}
        for key, item in mapping(value).items():
            with mistakes.at(str(key)[: TEXT.most]):
                if text(key) in found:
                    raise BadInput("given twice")
                found[text(key)] = read(text(key), item)
        mistakes.raise_any()
        return found

    return read_all


def mapping(value: object) -> Mapping[object, object]:
    if not isinstance(value, Mapping):
        raise BadInput(f"expected a table of keys and values, but got {quote(value)}")
    ITEMS.check(len(value))
    return value


class Table:
    """A table with known keys. Mistakes gather in `mistakes`, each under its key. Null means absent.

    A `with` block raises them together as it ends.
    """

    def __init__(self, value: object, keys: Collection[str], *, others: bool = False) -> None:
        self.mistakes = Mistakes()
        self.values: dict[str, object] = {}
        for typed, item in mapping(value).items():
            key = typed if typed in keys else fold(re.sub(r"(?<=\w)[ -](?=\w)", "_", str(typed)))
            if key in self.values:
                self.mistakes.found.append(f"key {quote(key)} is given twice")
            elif key in keys:
                self.values[str(key)] = item
            elif not others:
                self.mistakes.found += unknown("key", typed, keys).mistakes

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if raised is None:
            self.check()

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def get(self, key: str, read: Reader[T], default: D) -> T | D:
        """The value, or `default` if it is absent or mistaken."""
        if (value := self.values.get(key)) is not None:
            try:
                return read(value)
            except BadInput as error:
                self.mistakes.note(key, error)
        return default

    def need(self, key: str, read: Reader[T], stand_in: D) -> T | D:
        """The value. If it is absent or mistaken, that is noted, and `stand_in` lets the reading go on."""
        if self.values.get(key) is None:
            self.mistakes.found.append(f"key {quote(key)} is missing")
        return self.get(key, read, stand_in)

    def check(self) -> None:
        self.mistakes.raise_any()


def read_fields(value: object, readers: Mapping[str, Reader[Any]]) -> dict[str, Any]:
    """A table of optional keys, each with its reader, as keyword arguments."""
    with Table(value, readers) as given:
        return {key: given.get(key, read, None) for key, read in readers.items() if key in given}


def check_format(opened: Table, what: str, newest: int) -> None:
    """A file from a later release may mean things that this one would misread."""
    version = opened.get("format", number, newest)
    if not 1 <= version <= newest:
        raise BadInput(f"this {what} is in format {version}, and this bestrun reads up to format {newest}")
