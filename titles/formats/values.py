"""This module reads single values as people type them.

Letter case, stray spaces, and numbers written as text (or the reverse) are forgiven. Whatever could mean
two things is refused.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from numbers import Integral
from typing import Any, TypeVar

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, Mistakes, quote, unknown

T = TypeVar("T")
Reader = Callable[[object], T]

TEXT = limits.Limit("characters in a name", 200)
ITEMS = limits.Limit("items in a list", 50_000)
COUNT = limits.Limit("for a number", 1_000_000_000)
_ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def fold(text: str) -> str:
    """Return the form in which names are compared."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_key(typed: object) -> str:
    """Return the key that this spells. A space or a hyphen may stand for an underscore."""
    return fold(re.sub(r"(?<=\w)[ -](?=\w)", "_", str(typed)))


def plain(value: object) -> object:
    """Return a NumPy integer as Python's, and anything else as it is."""
    if not isinstance(value, int | str) and isinstance(value, Integral):
        return int(value)
    return value


def text(value: object) -> str:
    if isinstance(value, str):
        TEXT.check(len(value))
        return value.strip()
    if isinstance(value := plain(value), float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) <= COUNT.maximum:
        return str(value)
    raise BadInput(f"expected text, but got {quote(value)}")


def number(value: object) -> int:
    """Read a whole number, 0 or more."""
    if type(value) is int and 0 <= value <= COUNT.maximum:
        return value
    if isinstance(value, str) and re.fullmatch(r"\s*\+?\d{1,18}(\.0)?\s*", value):
        value = int(value.partition(".")[0])
    if isinstance(value := plain(value), float) and value.is_integer():
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise BadInput(f"expected a whole number, 0 or more, but got {quote(value)}")
    COUNT.check(value)
    return value


def seed(value: object) -> int | None:
    """Read a seed, which unlike other numbers may be negative or huge."""
    if isinstance(value, int):
        return value
    if isinstance(value, float) and value.is_integer():  # as JavaScript writes a huge one
        return int(value)
    if value == "":
        return None
    if re.fullmatch(r"-?[0-9]{1,30}", text(value)):
        return int(text(value))
    return number(value)


def yes_or_no(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str | int) and (spelt := fold(text(value))) in _ANSWERS:
        return _ANSWERS[spelt]
    raise BadInput(f"expected true or false, but got {quote(value)}")


def choose(what: str, value: object, names: Collection[str]) -> str:
    """Return the one of `names` that `value` spells."""
    if isinstance(value, str) and value in names:
        return value
    typed = text(value)
    matches = [name for name in names if name == typed] or [n for n in names if fold(n) == fold(typed)]
    if len(matches) > 1:
        raise BadInput(f"{what} {quote(typed)} could be {' or '.join(map(quote, matches))}")
    if not matches:
        raise unknown(what, typed, names)
    return matches[0]


def words(value: str) -> list[str]:
    return [word for word in re.split(r"[\s,;]+", value) if word]


def items(value: object) -> list[object]:
    """Read a list, or a lone item standing for a list of one."""
    listed = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
    ITEMS.check(len(listed))
    return listed


def mapping(value: object) -> Mapping[object, object]:
    if not isinstance(value, Mapping):
        raise BadInput(f"expected a table of keys and values, but got {quote(value)}")
    ITEMS.check(len(value))
    return value


def under(table: object, key: str) -> list[Any]:
    """Return all that a table has under that key, however it is typed. Anything but a table has nothing."""
    if not isinstance(table, Mapping):
        return []
    return [value for typed, value in table.items() if fold_key(typed) == key]


def each(value: object, read: Callable[..., T], *context: object) -> tuple[T, ...]:
    """Read each item of a list, and report every mistake with its index."""
    mistakes = Mistakes()
    found = []
    for index, item in enumerate(items(value)):
        try:
            found.append(read(item, *context))
        except BadInput as error:
            mistakes.note(f"[{index}]", error)
    mistakes.raise_any()
    return tuple(found)


def split(value: object, names: Collection[str]) -> object:
    """Return the words of a line that is not itself one of the names, and any other value as it is."""
    return words(value) if isinstance(value, str) and value not in names else value


def choose_all(what: str, value: object, names: Collection[str]) -> tuple[str, ...]:
    """Read a list of names, which may also be typed on one line."""
    return each(split(value, names), lambda name: choose(what, name, names))


def plainly(name: str) -> str:
    """Return the name without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
