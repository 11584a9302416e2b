"""What to build next: each tile, token and train, ranked by how much it raises the best run."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from bestrun.advice import prospects
from bestrun.advice.moves import Move, Pair
from bestrun.advice.report import describe_advice
from bestrun.advice.what_if import WhatIf
from bestrun.result import Result
from bestrun.solving import solve
from titles.model.position import Position, TileLay
from titles.play.core.track import TrackRules
from titles.play.rulebooks import track_rules


@dataclass(frozen=True)
class Advice:
    now: Result
    moves: tuple[Move, ...]
    """The greatest gain first, and of equal ones the cheapest."""
    pair: Pair | None
    """The best two lays, if they were asked for and the company has two."""
    notes: tuple[str, ...]
    """What was assumed, and what is left out."""

    def __str__(self) -> str:
        return describe_advice(self.now, self.moves, self.pair, self.notes)

    def to_dict(self) -> dict[str, Any]:
        data = {
            "total": self.now.total,
            "moves": [move.to_dict() for move in self.moves],
            "notes": list(self.notes),
        }
        return data | ({"pair": self.pair.to_dict()} if self.pair else {})


def advise(position: Position, *, pair: bool = False) -> Advice:
    """Every gain is exact: it is the difference between two proven best runs."""
    now, notes = solve(position), list[str]()
    what_if = WhatIf(position, now.total)
    rules = track_rules(position) if position.title.game else None
    moves = [
        Move("tile", 0, lay.cost, lay.hex, lay.tile, lay.rotation) for lay in (rules.lays() if rules else ())
    ]
    notes += prospects.track_notes(position)
    for city, cost in prospects.token_places(position, notes):
        moves.append(Move("token", 0, cost, city.hex, city=city.city))
    for name, cost in prospects.trains_on_sale(position, notes):
        moves.append(Move("train", 0, cost, train=name))
    moves = [move._replace(gain=what_if.total_after([move]) - now.total) for move in moves]
    best_pair = max(_pairs(rules, what_if), key=_merit, default=None) if pair and rules else None
    if pair and rules and not best_pair:
        notes.append(f"{position.company} cannot lay two tiles in this turn.")
    notes.append(prospects.cash_note(position))
    return Advice(now, tuple(sorted(moves, key=_merit, reverse=True)), best_pair, tuple(notes))


def _merit(option: Move | Pair) -> tuple[int, int]:
    return option.gain, -option.cost


def _pairs(rules: TrackRules, what_if: WhatIf) -> Iterator[Pair]:
    for first in _distinct(rules):
        then = rules.after(*first[:3])
        for second in _distinct(then):
            yield Pair((first, second), what_if.total_after((first, second)) - what_if.total)


def _distinct(rules: TrackRules) -> list[TileLay]:
    """The legal lays, less the rotations of a plain or one-stop tile that look like an earlier one."""
    looks: dict[Hashable, TileLay] = {}
    for lay in rules.lays():
        paths = rules.board.map.place(lay.hex, rules.title.tile(lay.tile), lay.rotation).paths
        looks.setdefault((lay.hex, lay.tile, frozenset(frozenset(path[:2]) for path in paths)), lay)
    return list(looks.values())
