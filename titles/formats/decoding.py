"""This module turns a file's bytes into its data, whatever editor or platform saved it."""

import json
import math
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hexgrid.support.errors import BadInput, quote
from hexgrid.support.limits import Limit

FILE_SIZE = Limit("bytes in a file or line", 20_000_000)
TOML_SIZE = Limit("characters in a TOML file", 4_000_000)
NESTING = Limit("levels of nesting", 32)

ACTIONS = re.compile(r'"actions"\s*:\s*\[')

# Python's TOML reader takes quadratic time over a key with very many dots.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]+|"[^"\n]{{0,99}}"|'[^'\n]{{0,99}}')[ \t]*){{{NESTING.maximum}}}"""
)


def decode(raw: bytes) -> str:
    """Return the text of a file: Unicode if it is valid as such, and otherwise Windows-1252."""
    FILE_SIZE.check(len(raw))
    for encoding in (json.detect_encoding(raw), "cp1252"):
        with suppress(UnicodeDecodeError):
            return raw.decode(encoding).lstrip("\N{BYTE ORDER MARK}")
    raise BadInput("this is not a text file in UTF-8, UTF-16 or Windows-1252")


def looks_like_export(text: str) -> bool:
    """Tell by the text, since an export that is cut short is not valid JSON."""
    return text.lstrip().startswith("{") and ACTIONS.search(text) is not None


def parse(text: str, suffix: str = "") -> Any:
    """Read JSON or TOML. A text that opens a JSON object is JSON, and otherwise the suffix decides."""
    start = text.lstrip()[:1]
    if not start:
        raise BadInput("the file is empty")
    is_json = start == "{" or suffix.lower() == ".json" or (start == "[" and suffix.lower() != ".toml")
    return parse_json(text) if is_json else _parse_toml(text)


def parse_json(text: str) -> Any:
    try:
        return _within_limits(_JSON.decode, text)
    except json.JSONDecodeError as error:
        rest = text[error.pos :].strip()
        there = f", at {_line(rest, 1)}" if rest else "; the text seems to be cut short"
        place = f"line {error.lineno}, column {error.colno}"
        raise BadInput(f"{place}: not valid JSON: {error.msg}{there}") from None


def _parse_toml(text: str) -> Any:
    TOML_SIZE.check(len(text))
    text = re.sub(r"\r\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a page
    if _DEEP_KEY.search(text):
        raise _too_deep()
    try:
        return _within_limits(tomllib.loads, text)
    except tomllib.TOMLDecodeError as error:
        message = str(error).replace("Cannot overwrite a value", "a key is given twice")
        place = re.search(r"\(at line (\d+), column \d+\)$", message)
        there = f": {_line(text, int(place[1]))}" if place else ""
        raise BadInput(f"not valid TOML: {message[:200]}{there}") from None


def _line(text: str, number: int) -> str:
    return quote(text.split("\n", number)[number - 1].strip())


def _within_limits(loads: Callable[[str], Any], text: str) -> Any:
    try:
        return _shallow(loads(text))
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        if type(error) is ValueError:  # not a syntax error, but Python's own limit on reading an integer
            raise BadInput("a number has too many digits") from None
        raise


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        repeated = next(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        raise BadInput(f"key {quote(repeated)} is given twice")
    return table


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise BadInput(f"not valid JSON: {quote(digits)} is not a finite number")
    return number


_JSON = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_finite, parse_float=_finite)


def _shallow(data: Any) -> Any:
    level = [data]
    for _ in range(NESTING.maximum + 1):
        tables = [value.values() for value in level if isinstance(value, dict)]
        lists = [value for value in level if isinstance(value, list)]
        level = [item for nest in (*tables, *lists) for item in nest]
        if not level:
            return data
    raise _too_deep()


def _too_deep() -> BadInput:
    return BadInput(f"over the limit of {NESTING.maximum} {NESTING.what}")
