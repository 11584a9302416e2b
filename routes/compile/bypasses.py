"""A train that may run through a blocked city is solved on a board where each such city has a bypass.

A bypass is an empty city with the same track. It pays nothing, and no other train may use it.
"""

from dataclasses import replace

from hexgrid.board import Board
from hexgrid.placed import CODES_PER_HEX, Place
from hexgrid.support.errors import BadInput
from hexgrid.tile import End, Tile
from routes.compile.lowering import Runner
from routes.model.rules import Forbid, PaysOnly, Rule
from routes.model.stops import Stops
from routes.referee.hops import Course

BYPASS = "bypass"


class Bypasses:
    def __init__(self, board: Board, company: str) -> None:
        self.real = board
        self.origins: dict[str, list[int]] = {}
        """By hex, each path of its tile with bypasses stands for this path of the real one."""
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
        paths = list(tile.paths)
        origins = self.origins.setdefault(city.hex, list(range(len(paths))))
        for number, path in enumerate(tile.paths):
            if old not in path[:2]:
                continue
            if "edge" not in (path.a.kind, path.b.kind):
                raise BadInput(
                    f"a train that skips cannot be solved exactly with the track within {city.hex}"
                )
            paths.append(path._replace(a=new) if path.a == old else path._replace(b=new))
            origins.append(number)
        # The groups allow a route one bypass, and not the city too.
        groups = (*city.stop.groups, f"{BYPASS} {city.hex} {city.index}")
        stops = [*tile.stops, city.stop._replace(groups=(*groups, BYPASS))]
        stops[city.index] = city.stop._replace(groups=groups)
        code = f"{tile.code};{BYPASS}={city.hex},{city.index}"
        parts = (*tile.stop_parts, tile.stop_parts[city.index])
        return replace(tile, code=code, stops=tuple(stops), paths=tuple(paths), stop_parts=parts)

    def runner(self, runner: Runner) -> Runner:
        """Return the runner with the rules that it needs on the board with bypasses."""
        by_count: dict[int, list[str]] = {}
        for hex in self.origins:
            by_count.setdefault(len(self.real.tiles[hex].places), []).append(hex)
        rules: list[Rule]
        if runner.train.skips:
            real = [Stops(hexes, numbers=range(count)) for count, hexes in by_count.items()]
            rules = [PaysOnly(BYPASS, [Stops(self.real.tiles.keys() - self.origins.keys()), *real])]
        else:
            rules = [
                Forbid(BYPASS, Stops(hexes, numbers=range(count, 2 * count)))
                for count, hexes in by_count.items()
            ]
        return runner._replace(train=runner.train.with_rules(rules))

    def real_course(self, course: Course) -> Course:
        if isinstance(course, Place):
            return self.real.tiles[course.hex].places[course.index]
        codes = []
        for hop in course:
            path = hop.code % CODES_PER_HEX // 2
            origin = self.origins[hop.hex][path] if hop.hex in self.origins else path
            codes.append(hop.code + 2 * (origin - path))
        return self.real.hops(codes)
