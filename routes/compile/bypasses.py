"""A train that may run through a blocked city is solved on a board where each such city has a bypass.

A bypass is an empty city with the same track. No other train may use it, and it pays nothing to one
that skips the city.
"""

from dataclasses import replace
from itertools import product

from hexgrid.board import Board
from hexgrid.placed import CODES_PER_HEX, Place
from hexgrid.shape import shape_of
from hexgrid.support.errors import BadInput
from hexgrid.tile import End, Path, Tile
from routes.compile.lowering import Runner
from routes.model.rules import Forbid, PaysOnly, Require, Rule
from routes.model.stops import Stops
from routes.referee.hops import Course

BYPASS = "bypass"


def needs_bypasses(runner: Runner) -> bool:
    return runner.train.skips or runner.train.passes


class Bypasses:
    def __init__(self, board: Board, company: str) -> None:
        self.real = board
        self.origins: dict[str, list[int | None]] = {}
        """By hex, each path of its tile with bypasses stands for this path of the real one, or for none."""
        self._twins: dict[tuple[str, int], int] = {}  # by blocked city: the number of its bypass
        tiles: dict[str, Tile] = {}
        for city in board.blocked(company):
            if city.kind == "city" and len(city.exits) > 1 and city.hex not in board.closed:
                tiles[city.hex] = self._with_bypass(tiles.get(city.hex, board.tiles[city.hex].tile), city)
        laid = {lay.hex: board.tiles[lay.hex] for lay in board.lays}
        laid |= {hex: board.map.stand_in(board.tiles[hex], tile) for hex, tile in tiles.items()}
        self.board = Board.with_tiles(board.map, laid).with_pieces(board.tokens, board.closed, board.slots)

    def _with_bypass(self, tile: Tile, city: Place) -> Tile:
        old = End("stop", city.index)
        new = End("stop", len(tile.stops))
        usable = [way.path for way in shape_of(tile, 0).ways[::2]]  # a hop's code counts no others
        paths = list(usable)
        origins = self.origins.setdefault(city.hex, list(range(len(paths))))
        self._twins[city.key] = new.number
        for number, path in enumerate(usable):
            if old not in path[:2]:
                continue
            if "edge" in (path.a.kind, path.b.kind):
                paths.append(_moved(path, old, new))
                origins.append(origins[number])
            elif path.terminal:
                raise BadInput(f"a pass cannot be solved exactly with the terminal track within {city.hex}")
            else:  # no hex side keeps two copies of this path to one train, so it forks instead
                used = [end.number for each in paths for end in each[:2] if end.kind == "junction"]
                fork = End("junction", max(used, default=-1) + 1)
                paths[number] = _moved(path, old, fork)
                paths += [Path(fork, stop, path.gauge) for stop in (old, new)]
                origins += [None, None]
        # The groups allow a route one bypass, and not the city too.
        groups = (*city.stop.groups, f"{BYPASS} {city.hex} {city.index}")
        stops = [*tile.stops, city.stop._replace(groups=(*groups, BYPASS))]
        stops[city.index] = city.stop._replace(groups=groups)
        code = f"{tile.code};{BYPASS}={city.hex},{city.index}"
        parts = tile.stop_parts and (*tile.stop_parts, tile.stop_parts[city.index])  # a made-up tile has none
        return replace(tile, code=code, stops=tuple(stops), paths=tuple(paths), stop_parts=parts)

    def runner(self, runner: Runner) -> Runner:
        """Return the runner with the rules that it needs on the board with bypasses."""
        by_count: dict[int, list[str]] = {}
        for hex in self.origins:
            by_count.setdefault(len(self.real.tiles[hex].places), []).append(hex)
        rules: list[Rule] = []
        if runner.train.skips:
            real = [Stops(hexes, numbers=range(count)) for count, hexes in by_count.items()]
            rules = [PaysOnly(BYPASS, [Stops(self.real.tiles.keys() - self.origins.keys()), *real])]
        elif not runner.train.passes:
            rules = [
                Forbid(BYPASS, Stops(hexes, numbers=range(count, 2 * count)))
                for count, hexes in by_count.items()
            ]
        own = [self._on_bypasses_too(rule) for rule in runner.train.rules]
        return runner._replace(train=runner.train.with_only((*own, *rules)))

    def _on_bypasses_too(self, rule: Rule) -> Rule:
        """Return the rule with the bypass added, if it names one blocked city by its hex and number."""
        if not isinstance(rule, Require | Forbid) or len(rule.stops.hexes or ()) != 1:
            return rule
        numbers = rule.stops.numbers or ()
        keys = product(rule.stops.hexes or (), numbers)
        twins = [self._twins[key] for key in keys if key in self._twins]
        return replace(rule, stops=replace(rule.stops, numbers=[*numbers, *twins])) if twins else rule

    def real_course(self, course: Course) -> Course:
        if isinstance(course, Place):
            return self.real.tiles[course.hex].places[course.index]
        codes = []
        for hop in course:
            path = hop.code % CODES_PER_HEX // 2
            origin = self.origins[hop.hex][path] if hop.hex in self.origins else path
            if origin is not None:
                codes.append(hop.code + 2 * (origin - path))
        return self.real.hops(codes)


def bypasses_of(board: Board, company: str) -> Bypasses:
    if (BYPASS, company) not in board.cache:
        board.cache[BYPASS, company] = Bypasses(board, company)
    found: Bypasses = board.cache[BYPASS, company]
    return found


def _moved(path: Path, old: End, new: End) -> Path:
    return path._replace(a=new) if path.a == old else path._replace(b=new)
