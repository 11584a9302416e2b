"""This module answers what-ifs about one position, one at a time or in a list."""

from collections.abc import Iterable, Sequence

from bestrun.advice.what_if import WhatIf, made
from bestrun.doubts import sure_total
from hexgrid.support.errors import BadInput, at, expect, quote
from titles.model.move import Move, MoveLike
from titles.model.position import Position


class Trial:
    """This is a position made ready for what-ifs. Those that change the routes alike share one search."""

    def __init__(self, position: Position) -> None:
        expect(position, Position, "see Position.from_dict")
        self.position = position
        self._what_if = WhatIf(position)

    def __repr__(self) -> str:
        return f"<Trial of {self.position.company}>"

    def __reduce__(self) -> tuple[object, ...]:
        return Trial, (self.position,)

    def total_after(self, *moves: MoveLike) -> int:
        """Return the proven best total after the moves, made in order. The trial stays as it was.

        Whether the rules allow them is not asked. Raise `BadInput` for one that does not fit the board, or
        while a doubt could change the total.
        """
        listed = list(map(Move.of, moves))
        total = self._what_if.total_after(listed)
        if self.position.doubts:
            sure_total(made(self.position, listed), total)
        return total


def prepare(position: Position) -> Trial:
    """Make a position ready for many what-ifs.

    >>> import bestrun
    >>> trial = bestrun.prepare(bestrun.Position.load("examples/1830.toml"))
    >>> trial.total_after(bestrun.Move.lay("H10", "63", 0)), trial.total_after()
    (450, 440)
    """
    return Trial(position)


def totals_after(position: Position, options: Iterable[MoveLike | Sequence[MoveLike]]) -> list[int]:
    """Return the proven best total after each option, which is a move or a sequence of them.

    Whether the rules allow an option is not asked. Raise `BadInput` for one that does not fit the board.

    >>> import bestrun
    >>> position = bestrun.Position.load("examples/1830.toml")
    >>> bestrun.totals_after(position, [[], bestrun.TileLay("H10", "63", 0)])
    [440, 450]
    """
    trial = prepare(position)
    totals = []
    for number, option in enumerate(options):
        with at(f"options[{number}]"):
            totals.append(trial.total_after(*_moves_in(option)))
    return totals


def _moves_in(option: MoveLike | Sequence[MoveLike]) -> Sequence[MoveLike]:
    if hasattr(option, "as_move"):
        return [option]
    is_listed = isinstance(option, Sequence) and not isinstance(option, str)
    if not is_listed or not all(hasattr(move, "as_move") for move in option):
        raise BadInput(f"expected a TileLay, a Move or a sequence of them, but got {quote(option)}")
    return option
