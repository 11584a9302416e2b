"""These rules say whether a tile joins a company's track, and whether an upgrade is of use to it."""

from collections.abc import Collection, Iterable
from functools import cached_property

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.map import FIXED_COLORS
from hexgrid.placed import Lay, Place
from hexgrid.tile import BROAD, NARROW, End, Path, Tile, gauges_meet
from hexgrid.tracing.network import Network, network, network_by_gauge, networks_of_each_gauge, runs_into
from titles.rules import private_railways
from titles.rules.rights import open_board
from titles.rules.succession import (
    gauges_at,
    gauges_facing,
    succession_of,
)
from titles.rules.track_turn import TrackTurn
from titles.rules.train_reach import TrainReach


class TrackReach(TrackTurn):
    """This is the turn, with what the company's track reaches."""

    @cached_property
    def _open_board(self) -> Board:
        return open_board(self.title, self.board, self.position.flags)

    def _hexes_in_reach(self) -> list[str]:
        if self.power.hexes:
            return [hex for hex in self.power.hexes if hex in self.board.tiles]
        if not self.power.needs_reach:
            return list(self.board.tiles)
        hexes = set(self._sides_reached)
        if self.track.adds_towns:
            hexes.update([hex for hex, tile, _ in self.board.lays if not tile.cities])
        return sorted(hexes, key=self.board.map.numbers.__getitem__)

    def _sides(self, hex: str) -> frozenset[int] | None:
        """Return the sides of which a new tile must have an exit at one, or None if it need not."""
        if not self.power.needs_reach:
            return None
        return self._sides_reached.get(hex, frozenset())

    @cached_property
    def _sides_reached(self) -> dict[str, frozenset[int] | None]:
        if self.track.gauges in ("apart", "each"):
            broad, narrow = self._networks_by_gauge
            both = {hex: at.union(broad.edges.get(hex, ())) for hex, at in narrow.edges.items()}
            edges = broad.edges | both
        else:
            edges = network(self._open_board, self.company).edges
        return {**edges, **dict.fromkeys([*self._token_hexes(), *self.position.company_facts.line])}

    @cached_property
    def _networks_by_gauge(self) -> tuple[Network, Network]:
        """Return what the company reaches on broad track, and on narrow.

        Where the gauges stay apart, a narrow line may start at any stop that broad track reaches.
        """
        if self.track.gauges == "each":
            board, starts = private_railways.starts(self.title, self.board, self.company)
            found = networks_of_each_gauge(board, starts, self.company)
            return found[BROAD], found[NARROW]
        broad = network_by_gauge(self.board, self.board.homes(self.company), BROAD, self.company)
        stops = sorted(broad.stops, key=lambda stop: stop.code)
        return broad, network_by_gauge(self.board, stops, NARROW, None)

    def _is_connected(self, new: Lay) -> bool:
        sides = self._sides(new.hex)
        if sides is None or self._adds_town(new):
            return True
        edges = new.exits & sides
        if self.track.gauges == "apart" and not self._adds_only_narrow_exits(new):
            return any((new.hex, edge) in self._networks_by_gauge[0].arrivals for edge in edges)
        if self.track.gauges == "each":
            return any(
                gauges_meet(gauge, other)
                for gauge, reached in zip((BROAD, NARROW), self._networks_by_gauge, strict=True)
                for edge in edges.intersection(reached.edges.get(new.hex, ()))
                for other in gauges_at(new, edge)
            )
        if self.track.gauges == "meet":
            return any(
                gauges_meet(one, other)
                for edge in edges
                for one in gauges_facing(self.board, new.hex, edge)
                for other in gauges_at(new, edge)
            )
        return bool(edges)

    def _adds_town(self, new: Lay) -> bool:
        return self.succession.adds_town(self.board.tiles[new.hex].tile, new.tile)

    def _adds_only_narrow_exits(self, new: Lay) -> bool:
        return all(gauges_at(new, edge) == {NARROW} for edge in new.exits - self.board.tiles[new.hex].exits)

    def _join_objection(self, new: Lay) -> str | None:
        """Say why the tile does not join the company's track, or its neighbours, as it must."""
        if not self._is_connected(new):
            return f"{self.company} has no token on {new.hex}, and no track to an exit of the tile"
        is_first = self.title.lines and not self.board.tiles[new.hex].paths
        if is_first and not private_railways.stubs(self.position.source, new.hex) <= new.exits:
            return f"the tile on {new.hex} must follow the private railway's line"
        hexes = self.board.map.hexes
        links = self.board.map.links(new.hex)
        for edge in new.exits.intersection(links):
            beyond = links[edge]
            is_fixed = hexes[beyond].special and self.board.tiles[beyond].tile.color in FIXED_COLORS
            is_open = self.power.covers or opposite(edge) in self.board.map.printed[beyond].exits
            is_open |= self.track.open_special_hexes
            if is_fixed and not (is_open or gauges_facing(self.board, new.hex, edge)):
                return f"the track would run into a side of {beyond} that has none"
            if self.track.gauges == "apart":
                facing = gauges_facing(self.board, new.hex, edge)
                if facing and facing != gauges_at(new, edge):
                    return f"the track towards {beyond} is of the wrong gauge"
        banks = hexes[new.hex].printed.river
        if banks and not self.unbought.isdisjoint(self.track.bridges) and _crosses_river(new, banks):
            return f"the river in {new.hex} may not be bridged yet"
        if self.power.faces_stop and not any(self._faces_stop(links[edge], edge) for edge in new.exits):
            return "the tile must face a stop that has track on that side, or may yet get it"
        return None

    def _faces_stop(self, neighbor: str, edge: int) -> bool:
        beyond = self.board.tiles[neighbor]
        followers = succession_of(self.title, self.phase, neighbor in self.mines).followers(beyond)
        is_upgradable = any(tile.name not in self._sold_out for tile in followers)
        return bool(beyond.places) and (opposite(edge) in beyond.exits or is_upgradable)

    def _meets_restriction(self, new: Lay) -> bool:
        if not self.power.needs_reach or self.power.removes or self.power.adds or self._adds_town(new):
            return True
        restriction = "permissive" if self.power.unrestricted else self.track.restriction
        old = self.board.tiles[new.hex]
        if restriction == "permissive" or not old.paths or new.hex in self.track.unrestricted:
            return True
        if self.track.train_must_reach and not self._train_reach.train:
            return False
        if restriction == "city-permissive" and new.tile.cities:
            return True
        if restriction == "station-restrictive" and new.tile.stops:
            return True
        if self.track.gauges == "apart" and new.tile.stops and self._adds_only_narrow_exits(new):
            return True  # its stop is reached, by one gauge or the other
        gauges = (BROAD, NARROW) if self.track.gauges == "each" else (None,)
        uses = (self._uses_of(new, gauge) for gauge in gauges)
        return any(adds or (changes and restriction == "semi-restrictive") for adds, changes in uses)

    def _uses_of(self, lay: Lay, gauge: int | None) -> tuple[bool, bool]:
        """Say whether the company would reach new track, and whether a stop whose value has changed.

        It follows track across the new tile alone, from the sides and cities at which the company arrives.
        With a `gauge` it keeps to that, and track that becomes dual is new.
        """
        old = self.board.tiles[lay.hex]
        new = self.board.map.placed_tile(*lay)
        board = self.board.lay(*lay) if new.cities else self.board
        reached = network(self._open_board, self.company)
        if self.track.gauges == "apart" and not self._adds_only_narrow_exits(lay):
            reached = self._networks_by_gauge[0]
        paths: Collection[Path] = new.paths
        if gauge is not None:
            reached = self._networks_by_gauge[gauge == NARROW]
            paths = [path for path in paths if gauges_meet(gauge, path.gauge)]
        ways_in: Iterable[int] = reached.edges.get(new.hex, ())
        if self.track.train_must_reach:
            ways_in = [edge for edge in ways_in if self._train_reach.comes_in_by(new, edge)]
        ends = {End("edge", edge) for edge in new.exits.intersection(ways_in)}
        ends |= {End("stop", city.index) for city in new.cities if self.company in board.holders(city)}
        stops: list[Place] = []
        for _ in range(max(len(new.places), 1)):  # the tile's stops may lie one behind another
            touched = {end for path in paths if ends & {path.a, path.b} for end in path[:2]} | ends
            stops = [stop for stop in new.places if End("stop", stop.index) in touched]
            ends |= {end for end in touched if end.kind == "junction"}
            ends |= {End("stop", stop.index) for stop in stops if not board.blocks(stop, self.company)}
        known = {(_course(old.tile, path), gauge and path.gauge) for path in old.paths}
        added = [path[:2] for path in paths if (_course(new.tile, path), gauge and path.gauge) not in known]
        ways = [way for a, b in added for way in ((a, b), (b, a))]
        adds_track = any(start in ends and self._can_go_on(new.hex, start, end) for start, end in ways)
        old_values = [stop.revenue for stop in old.tile.stops]
        return adds_track, any(stop.stop.revenue not in old_values for stop in stops)

    @cached_property
    def _train_reach(self) -> TrainReach:
        return TrainReach(self.position)

    def _can_go_on(self, hex: str, start: End, end: End) -> bool:
        """Say whether new track is of use. A train that came round from a side cannot leave by it again."""
        if start.kind != "edge" or end.kind != "edge" or end.number not in self.board.tiles[hex].exits:
            return True
        return runs_into(self._open_board, self.company, hex, start.number, sparing=end.number)


def _course(tile: Tile, path: Path) -> frozenset[End | str]:
    """Return a path's ends, with each stop as its kind, since an upgrade may number its stops anew."""
    return frozenset([tile.stops[end.number].kind if end.kind == "stop" else end for end in (path.a, path.b)])


def _crosses_river(new: Lay, banks: tuple[frozenset[int], frozenset[int]]) -> bool:
    joined = [new.exits]
    if not new.tile.stops:
        joined = [frozenset(end.number for end in path[:2] if end.kind == "edge") for path in new.paths]
    return not all(any(edges <= bank for bank in banks) for edges in joined)
