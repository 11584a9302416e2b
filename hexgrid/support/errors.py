"""The error for malformed input, and the helpers that word it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

MOST_SHOWN = 60
MOST_LISTED = 12


class BadInput(ValueError):
    """Input that cannot be understood. `mistakes` holds one line for each thing wrong with it."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(self.mistakes)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where the mistakes raised inside were made."""
    try:
        yield
    except BadInput as error:
        error.args = error.mistakes = tuple(_placed(place, error))
        raise


def _placed(place: str, error: BadInput) -> list[str]:
    """`tiles` before `[3]: …` reads `tiles[3]: …`."""
    if not place:
        return list(error.mistakes)
    return [place + ("" if mistake.startswith("[") else ": ") + mistake for mistake in error.mistakes]


class Mistakes:
    """Collects mistakes, so that a reader can go on and report them all at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def at(self, place: str = "") -> "_Noting":
        """Note the mistakes raised inside, and carry on after the block."""
        return _Noting(self, place)

    def note(self, place: str, error: BadInput) -> None:
        """For readers that run for each tile and token, where a `with` would be most of the cost."""
        self.found += _placed(place, error)

    def any_at(self, place: str) -> bool:
        return any(mistake.startswith(f"{place}: ") for mistake in self.found)

    def raise_any(self) -> None:
        if self.found:
            raise BadInput(*self.found)


class _Noting:
    """Every reading enters several, and `contextmanager` takes three times as long."""

    def __init__(self, mistakes: Mistakes, place: str) -> None:
        self.mistakes, self.place = mistakes, place

    def __enter__(self) -> None:
        """Nothing happens until a mistake does."""

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, BadInput):
            self.mistakes.note(self.place, error)
        return isinstance(error, BadInput)


def expect(value: object, kind: type, hint: str = "") -> None:
    """For a caller's slip, which would otherwise surface far inside as an AttributeError."""
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(value).__name__}{hint and f'; {hint}'}")


def quote(value: object) -> str:
    """A user's value, short and with control characters escaped, for use in a message."""
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__}" if hasattr(value, "_fields") else "a list"
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    text = "null" if value is None else repr(value)
    return text if len(text) <= MOST_SHOWN else text[:MOST_SHOWN] + "…"


def unknown(what: str, given: object, valid: Iterable[str]) -> BadInput:
    """The error for a name that is not among `valid`, with the nearest one that is."""
    from difflib import SequenceMatcher

    names = list(valid)
    message = f"unknown {what} {quote(given)}"
    if not names:
        return BadInput(f"{message}; there are none here")
    typed = str(given)[:MOST_SHOWN].casefold()

    def likeness(name: str) -> tuple[float, bool]:
        return SequenceMatcher(None, typed, name.casefold()).ratio(), name.casefold().startswith(typed)

    nearest = max(names, key=likeness)
    choices = f" (one of {', '.join(names)})" if 1 < len(names) <= MOST_LISTED else ""
    return BadInput(f"{message}; the nearest is {quote(nearest)}{choices}")
