"""A doubt is what an export or a typed file leaves open, until a user's answer settles it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from hexgrid.support.errors import BadInput
from titles.formats import values

T = TypeVar("T")
U = TypeVar("U")


class Doubt(NamedTuple, Generic[T]):
    """This is something that may be other than a position or a state has it."""

    keys: tuple[str, ...]
    """These are the answers that say it is so. There are several if it is several doubts together."""
    question: str
    """This sentence says what is not known."""
    remedy: str
    """This sentence says how to settle it."""
    if_so: T | None = None
    """This is the position or the state as it would then be, if that can be told."""

    @property
    def key(self) -> str:
        return ",".join(self.keys)


def opposite(answer: str) -> str:
    """Return the other answer to the same doubt."""
    return answer.removeprefix("not-") if answer.startswith("not-") else f"not-{answer}"


def unbounded_doubt(question: str) -> Doubt[T]:
    """Return a doubt about the whole board, which only the user's word that the board is right can settle."""
    return Doubt(("not-as-followed",), question, "If the board is right, solve with --assume as-followed.")


def carried(doubts: Iterable[Doubt[T]], change: Callable[[T], U]) -> tuple[Doubt[U], ...]:
    """Make a change on the other side of each doubt. A side on which it cannot be made is ruled out."""
    changed = []
    for keys, question, remedy, if_so in doubts:
        with suppress(BadInput):
            changed.append(Doubt[U](keys, question, remedy, None if if_so is None else change(if_so)))
    return tuple(changed)


def added(doubts: tuple[Doubt[T], ...], new: Doubt[T], change: Callable[[T], T]) -> tuple[Doubt[T], ...]:
    """Return the doubts with one more, alone and together with each. `change` makes the new one so."""
    joint = [
        Doubt((*old.keys, *new.keys), f"{old.question} {new.question}", old.remedy, old.if_so)
        for old in carried(doubts, change)
        if old.if_so is not None
    ]
    return (*doubts, new, *joint)


def answered(taken: T, doubts: tuple[Doubt[T], ...], answers: str) -> tuple[T, tuple[Doubt[T], ...]]:
    """Return what holds after these answers, which commas part, and the doubts that are still open."""
    for typed in values.text(answers).split(","):
        alone = {doubt.keys: doubt for doubt in doubts}
        sides = {doubt.key: doubt.if_so for doubt in doubts if doubt.if_so is not None}
        denials = {opposite(key): key for doubt in doubts for key in doubt.keys}
        answer = values.choose("doubt", typed, [*(key for key in sides if "," not in key), *denials])
        if answer in denials:
            doubts = tuple(doubt for doubt in doubts if denials[answer] not in doubt.keys)
            continue
        taken = sides[answer]
        still_open = []
        for doubt in doubts:
            keys = tuple(key for key in doubt.keys if key != answer)
            if keys and (answer in doubt.keys or doubt.if_so is None):
                still_open.append(alone.get(keys, doubt)._replace(keys=keys, if_so=doubt.if_so))
        doubts = tuple(still_open)
    return taken, doubts
