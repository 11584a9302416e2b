"""What to build next: each tile, token and train, ranked by how much it raises the best run."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from bestrun.advice import prospects
from bestrun.advice.moves import Move, Pair
from bestrun.advice.report import describe_advice
from bestrun.result import Result
from bestrun.solving import solve
from hexgrid.graph import TrackGraph
from hexgrid.placed import Place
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
    gains = _Gains(now)
    moves = []
    rules = track_rules(position) if position.title.game else None
    for lay in rules.lays() if rules else ():
        gain = gains.of_track(position.lay(*lay[:3]))
        moves.append(Move("tile", gain, lay.cost, lay.hex, lay.tile, lay.rotation))
    notes += prospects.track_notes(position)
    for city, cost in prospects.token_places(position, notes):
        gain = solve(position.place_token(city.hex, city=city.city)).total - now.total
        moves.append(Move("token", gain, cost, city.hex, city=city.city))
    for name, cost in prospects.trains_on_sale(position, notes):
        gain = solve(position.with_trains([*position.trains, name])).total - now.total
        moves.append(Move("train", gain, cost, train=name))
    best_pair = max(_pairs(rules, gains), key=_merit, default=None) if pair and rules else None
    if pair and rules and not best_pair:
        notes.append(f"{position.company} cannot lay two tiles in this turn.")
    notes.append(prospects.cash_note(position))
    return Advice(now, tuple(sorted(moves, key=_merit, reverse=True)), best_pair, tuple(notes))


def _merit(option: Move | Pair) -> tuple[int, int]:
    return option.gain, -option.cost


def _pairs(rules: TrackRules, gains: "_Gains") -> Iterator[Pair]:
    for first in _distinct(rules):
        then = rules.after(*first[:3])
        for second in _distinct(then):
            yield Pair((first, second), gains.of_track(then.position.lay(*second[:3])))


def _distinct(rules: TrackRules) -> list[TileLay]:
    """The legal lays, less the rotations of a plain or one-stop tile that look like an earlier one."""
    looks: dict[Hashable, TileLay] = {}
    for lay in rules.lays():
        paths = rules.board.map.place(lay.hex, rules.title.tile(lay.tile), lay.rotation).paths
        looks.setdefault((lay.hex, lay.tile, frozenset(frozenset(path[:2]) for path in paths)), lay)
    return list(looks.values())


class _Gains:
    """Most lays end in the open and change nothing that a train could use, so each network is solved once."""

    def __init__(self, now: Result) -> None:
        self.base = now.total
        self.totals = {_network(now.position): now.total}

    def of_track(self, position: Position) -> int:
        network = _network(position)
        if network not in self.totals:
            self.totals[network] = solve(position).total
        return self.totals[network] - self.base


def _network(position: Position) -> tuple[object, ...]:
    """All of the board that a run depends on."""
    graph = TrackGraph(position.board, position.company)
    stops = [
        (node.hex, node.stop, node.groups) if isinstance(node, Place) else type(node) for node in graph.nodes
    ]
    links = [(*link[:5], *(hop.hex for hop in link.hops)) for link in graph.links]
    return tuple(stops), tuple(links), graph.homes, frozenset(graph.blocked)
