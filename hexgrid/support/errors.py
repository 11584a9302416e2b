"""This is the error for malformed input, with the helpers that word it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Self

MAX_SHOWN = 60
MAX_LISTED = 12


class BadInput(ValueError):
    """The input cannot be understood. `mistakes` holds one line for each thing wrong with it."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(self.mistakes)


@contextmanager
def at(where: str) -> Iterator[None]:
    """Say where the mistakes raised inside were made."""
    try:
        yield
    except BadInput as error:
        error.args = error.mistakes = tuple(_located(where, error))
        raise


def _located(where: str, error: BadInput) -> list[str]:
    """Put the location before each mistake, so that `tiles` and `[3]: …` read `tiles[3]: …`."""
    if not where:
        return list(error.mistakes)
    return [where + ("" if mistake.startswith("[") else ": ") + mistake for mistake in error.mistakes]


class Mistakes:
    """This collects mistakes, so that a reader can go on and report them all at once."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self._within: list[str] = []

    def at(self, where: str = "") -> Self:
        """Note the mistakes raised in a `with` block, and carry on. `contextmanager` would be slower."""
        self._within.append(where)
        return self

    def __enter__(self) -> None:
        """Nothing happens until a mistake does."""

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        where = self._within.pop()
        if isinstance(error, BadInput):
            self.note(where, error)
        return isinstance(error, BadInput)

    def note(self, where: str, error: BadInput) -> None:
        self.found += _located(where, error)

    def any_at(self, where: str) -> bool:
        return any(mistake.startswith(f"{where}: ") for mistake in self.found)

    def raise_any(self) -> None:
        if self.found:
            raise BadInput(*self.found)


def expect(value: object, kind: type, hint: str = "") -> None:
    """Raise `TypeError` for a caller's slip, which would otherwise surface far inside."""
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(value).__name__}{hint and f'; {hint}'}")


def quote(value: object) -> str:
    """Show a user's value in a message, short and with control characters escaped."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return f"a {type(value).__name__}"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    if value is None:
        return "null"
    text = repr(value)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"


def unknown(what: str, given: object, valid: Iterable[str]) -> BadInput:
    """Return the error for a name that is not among `valid`, with the nearest one that is."""
    from difflib import SequenceMatcher

    names = list(valid)
    message = f"unknown {what} {quote(given)}"
    if not names:
        return BadInput(f"{message}; there are none here")
    typed = str(given)[:MAX_SHOWN].casefold()

    def likeness(name: str) -> tuple[float, bool]:
        return SequenceMatcher(None, typed, name.casefold()).ratio(), name.casefold().startswith(typed)

    nearest = max(names, key=likeness)
    choices = f" (one of {', '.join(names)})" if 1 < len(names) <= MAX_LISTED else ""
    return BadInput(f"{message}; the nearest is {quote(nearest)}{choices}")
