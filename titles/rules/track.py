"""These rules say which tiles a company may lay, by the title's `track` section."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cached_property

from msgspec.structs import replace

from hexgrid.board import Board
from hexgrid.change import at_most_reached
from hexgrid.coordinates import EDGES, opposite
from hexgrid.map import FIXED_COLORS
from hexgrid.placed import Lay, Place
from hexgrid.support.errors import BadInput
from hexgrid.tile import BROAD, NARROW, End, Path, Tile, gauges_meet
from hexgrid.tracing.network import Network, network, network_by_gauge, networks_of_each_gauge, runs_into
from titles.formats.track_rules import Allowance
from titles.model.move import TileLay
from titles.model.position import Position
from titles.model.state import EarlierLay, GameState
from titles.model.title import Marker, Title
from titles.rules import private_railways
from titles.rules.rights import open_board
from titles.rules.succession import (
    NEXT_COLOR,
    USUAL_TRACK,
    LayName,
    Succession,
    adds_only_narrow,
    colors_skipped,
    early_tiles,
    gauges_at,
    gauges_facing,
    has_begun,
    holds_hexes,
    is_upgrade,
    succession_of,
)
from titles.rules.supply import tiles_out
from titles.rules.tokens import overfull_home
from titles.rules.track_costs import TrackCosts
from titles.rules.train_reach import TrainReach

_ONE_LAY = Allowance()
_NO_LAY = Allowance(tiles=0, upgrades=0)


class TrackRules:
    """These are the lays open to a position's company: its ordinary ones, or those of one of its privates.

    `earlier` are the turn's lays so far, if not those that the position records.
    """

    def __init__(
        self,
        position: Position,
        earlier: tuple[EarlierLay, ...] | None = None,
        private: str | None = None,
        extra_in_reach: dict[frozenset[str], bool] | None = None,
    ) -> None:
        self.position = position
        self.title = position.title
        self.board = position.board
        self.company = position.company
        self.phase = position.phase
        self.privates = position.privates
        self.mines = position.source.mines
        self.unbought = position.source.unbought or frozenset()
        self.turn = position.turn
        self.earlier = position.turn.laid if earlier is None else earlier

        self.private = private
        self.early = {} if private else early_tiles(position.source, self.company)
        self.succession = succession_of(self.title, self.phase, False, private, self.early)
        self.power = self.succession.power
        goes_on = self.power.as_one and private in self.turn.powers
        self.uses_lay = not private or (self.title.privates[private].uses_lay and not goes_on)
        self.track = self.succession.track
        self.allowance = self._allowance()
        self.colors = self.title.phases[self.phase].colors
        if self.power.early and self.colors[-1] in NEXT_COLOR:
            self.colors += (NEXT_COLOR[self.colors[-1]],)
        self.ordinary_lays = [laid for laid in self.earlier if not laid.extra]
        self.upgrades_made = sum([laid.upgrade for laid in self.ordinary_lays])
        # This holds whichever tiles the turn's lays are, so the rules later in the turn share it.
        self._extra_in_reach = {} if extra_in_reach is None else extra_in_reach

    def after(self, hex: str, tile: str, rotation: int) -> "TrackRules":
        """Return the rules for the next lay of the same turn."""
        return self.with_position(
            self.position.lay(hex, tile, rotation), self.laid(hex, self.title.tile(tile))
        )

    def with_position(self, position: Position, *laid: EarlierLay) -> "TrackRules":
        """Return the rules later in the same turn, after those lays."""
        return TrackRules(position, (*self.earlier, *laid), None, self._extra_in_reach)

    def unrestricted(self) -> "TrackRules":
        """Return the rules as if every upgrade were of use. They allow no less, and are quicker to ask."""
        rules = copy(self)
        rules.track = replace(self.track, restriction="permissive")
        return rules

    # Listing and checking

    def lays(self, within: Iterable[str] | None = None) -> Iterator[TileLay]:
        """Yield every legal lay, or those on these hexes, whether or not the company can pay.

        Rotations that look alike are all listed.
        """
        if not self.has_lays_left():  # which spares tracing the company's track
            return
        for names, cost in self.lays_by_cost(within):
            for hex, tile, rotation in names:
                yield TileLay(hex, tile, rotation, cost)

    def lays_by_cost(self, within: Iterable[str] | None = None) -> Iterator[tuple[tuple[LayName, ...], int]]:
        """Yield the same lays in groups of one cost, which come straight from a table where they can."""
        may_follow_token = self.track.token_between_lays or self.turn.further_lay
        if self.turn.token_placed and self.uses_lay and not may_follow_token:
            return
        if self._is_unfounded:
            yield tuple([name for name in self._home_lays() if within is None or name[0] in within]), 0
            return
        if within is None:
            within = self._hexes_in_reach()
        has_limits = self.allowance.colors is not None or self.private or self.early
        for hex in self.open_hexes(within):
            if has_limits or not self.succession.is_whole_rule:
                yield from self._checked_lays(hex)
                continue
            lays, names, tiles = self._succession_on(hex).successors(self.board.tiles[hex], self._sides(hex))
            if not self._sold_out.isdisjoint(tiles):
                names = tuple([name for name in names if name[1] not in self._sold_out])
            if names:
                yield names, self.cost(lays[0])

    @property
    def _is_unfounded(self) -> bool:
        return bool(self.position.company_facts.founding_tile) and not self.board.homes(self.company)

    def _home_lays(self) -> list[LayName]:
        """Return the ways to lay the tile that brings the company's home token."""
        tile = self.title.tile(self.position.company_facts.founding_tile)
        hexes = [hex for hex, placed in self.board.tiles.items() if placed.tile.labels == tile.labels]
        return [
            (hex, tile.name, rotation)
            for hex in hexes
            for rotation in EDGES
            if not self.private and tile.exits(rotation) <= self.board.map.links(hex).keys()
        ]

    def _checked_lays(self, hex: str) -> Iterator[tuple[tuple[LayName, ...], int]]:
        candidates = self._candidates(hex)
        rivals = {new.tile.name: new.tile for new in candidates}.values()
        for new in candidates:
            if not self._use_objection(new, rivals):
                yield ((hex, new.tile.name, new.rotation),), self.cost(new)

    def _candidates(self, hex: str) -> list[Lay]:
        """Return the lays that fit on the hex, are in the box, and join up as they must."""
        sides = None if self.track.adds_towns else self._sides(hex)
        lays = self._succession_on(hex).successors(self.board.tiles[hex], sides).lays
        return [new for new in lays if new.tile.name not in self._sold_out and not self._join_objection(new)]

    def objection(self, hex: str, name: str, rotation: int, recorded: bool = False) -> str | None:
        """Say why a lay is illegal. Of a `recorded` one, 18xx.games checks only the turn and that it fits."""
        try:
            new = self.board.map.placed_tile(hex, self.title.tile(name), rotation).lay
        except BadInput as error:
            return str(error)
        if self._is_unfounded:
            is_home = (hex, new.tile.name, new.rotation) in self._home_lays()
            return (
                None if is_home else f"{self.company} must first lay its home tile, on a hex with its label"
            )
        old = self.board.tiles[hex]
        succession = self._succession_on(hex)
        if reason := self._hex_objection(hex) or succession.tile_objection(old, new.tile):
            return reason
        if self.is_scarce(new.tile, 1):
            return f"no tile {new.tile.name} is left"
        if (reason := succession.rotation_objection(old, new)) or recorded:
            return reason
        if succession.merges_cities(old, new):
            return f"each city of {hex} must stay a city of its own"
        rivals = []
        if self.track.most_exits or self.track.most_exits_for_track or self.track.last_resort:
            rivals = [other.tile for other in self._candidates(hex)]
        return self._join_objection(new) or self._use_objection(new, rivals)

    def _succession_on(self, hex: str) -> Succession:
        if hex in self.mines:
            return succession_of(self.title, self.phase, True, self.private)
        return self.succession

    def is_scarce(self, tile: Tile, wanted: int) -> bool:
        """Say whether the box has fewer copies left than that."""
        copies = self.title.limited_tiles.get(tile.name)
        return copies is not None and copies - tiles_out(self.title, self.board)[tile.name] < wanted

    @cached_property
    def _sold_out(self) -> set[str]:
        out = tiles_out(self.title, self.board).get
        return {name for name, copies in self.title.limited_tiles.items() if out(name, 0) >= copies}

    # The turn

    def _allowance(self) -> Allowance:
        if self.position.is_barred_from("tile"):
            return _NO_LAY
        facts = self.title.company_facts(self.company)
        for each in self.track.allowances:
            if (
                (each.kind is None or facts.kind in each.kind)
                and (each.region is None or facts.region in each.region)
                and (each.phases is None or self.phase in each.phases)
                and (each.option is None or not self.position.options.isdisjoint(each.option))
                and (each.private is None or not self.privates.isdisjoint(each.private))
                and self.privates.issuperset(each.all_privates)
                and (each.companies is None or self.company in each.companies)
                and (each.token_at is None or each.token_at in self._token_hexes())
                and each.first_turn in (None, self.turn.first)
            ):
                return self._with_lays_earned(each)
        return _ONE_LAY

    def _token_hexes(self) -> list[str]:
        return [home.hex for home in self.board.homes(self.company)]

    def _with_lays_earned(self, allowance: Allowance) -> Allowance:
        if not allowance.more_for:
            return allowance
        hexes = self.board.map.hexes
        more = sum([allowance.more_for in hexes[laid.hex].printed.kinds for laid in self.earlier])
        return replace(allowance, tiles=allowance.tiles + more, upgrades=allowance.upgrades + more)

    @property
    def cities_laid(self) -> int:
        """This many of the turn's ordinary lays have a city."""
        return sum([bool(self.board.tiles[laid.hex].cities) for laid in self.ordinary_lays])

    def has_ordinary_lay(self) -> bool:
        has_room = len(self.ordinary_lays) < self.allowance.tiles
        if self.allowance.city_alone and any(
            self.board.tiles[laid.hex].cities for laid in self.ordinary_lays
        ):
            return False
        return has_room and (self.allowance.mixed or not self.upgrades_made)

    def has_extra_lay(self) -> bool:
        return bool(self.succession.extra_hexes) and len(self.ordinary_lays) == len(self.earlier)

    def has_lays_left(self) -> bool:
        """Say whether the turn has a lay left. An extra one counts if a hex for it might be in reach."""
        if self.has_ordinary_lay() or not self.uses_lay:
            return True
        if not self.has_extra_lay():
            return False
        rebuilt = frozenset([laid.hex for laid in self.earlier])
        if rebuilt not in self._extra_in_reach:
            hexes = at_most_reached(self.board, self.company, rebuilt)
            self._extra_in_reach[rebuilt] = any(map(self._is_extra, hexes))
        return self._extra_in_reach[rebuilt]

    def laid(self, hex: str, tile: Tile | None = None) -> EarlierLay:
        """Return how a lay on this hex counts towards the turn. Only some titles mind which tile."""
        is_home = self._is_new_home(hex)
        return earlier_lay(self.title, self.board, hex, self.private, tile, is_home)

    def _is_new_home(self, hex: str) -> bool:
        """Say whether the hex may take a brown tile as an extra lay."""
        is_due = self.succession.may_skip and self.turn.first
        return is_due and any(home.hex == hex for home in self.board.homes(self.company))

    def _is_upgrade(self, hex: str) -> bool:
        return is_upgrade(self.track, self.board, hex)

    def _is_extra(self, hex: str) -> bool:
        return hex in self.succession.extra_hexes and not self._is_upgrade(hex)

    def open_hexes(self, hexes: Iterable[str]) -> list[str]:
        """Return the hexes on which the phase and the turn so far would let some tile go."""
        is_early = self.allowance.early_track or self.early
        if not (self.track.upgrades or self.track.adds_towns or self.power.hexes or is_early):
            hexes = [hex for hex in hexes if NEXT_COLOR.get(self.board.tiles[hex].tile.color) in self.colors]
        return [hex for hex in hexes if not self._hex_objection(hex)]

    def _hex_objection(self, hex: str) -> str | None:
        if self.private and (reason := self._power_objection(hex)):
            return reason
        is_first = not self.earlier and self.allowance.tiles and self.allowance.upgrades
        if is_first or hex in self._closed or not self.uses_lay:
            return self._closed.get(hex)
        if self._is_extra(hex):
            if self.has_extra_lay():
                return None
            return f"only one {self.succession.areas[hex].stop or 'extra hex'} may be opened in a turn"
        if self._is_new_home(hex):  # which depends on the tile
            return None
        return self._allowance_objection(hex, self._is_upgrade(hex))

    def _allowance_objection(self, hex: str, is_upgrade: bool) -> str | None:
        if not self.has_ordinary_lay():
            return "no more tiles may be laid this turn"
        is_second = bool(self.ordinary_lays)
        may_upgrade = self.upgrades_made < self.allowance.upgrades and (self.allowance.mixed or not is_second)
        if not may_upgrade and is_upgrade:
            return "no more tiles may be upgraded this turn"
        if is_second and self.allowance.city_alone and self.board.tiles[hex].cities:
            return "a city must be the turn's only tile"
        if (
            is_upgrade
            and self.allowance.one_city
            and self.board.tiles[hex].cities
            and any(laid.upgrade and self.board.tiles[laid.hex].cities for laid in self.ordinary_lays)
        ):
            return "only one city may be upgraded in a turn"
        most = self.allowance.cities
        if most is not None and self.board.tiles[hex].cities and self.cities_laid >= most:
            return "no more tiles with a city may be laid this turn"
        # A private's tile may be upgraded at once, and so may the extra lay's, by the first ordinary lay.
        if is_second and not self.allowance.same_hex:
            for laid in self.earlier:
                if laid.hex == hex and (not laid.extra or hex in self.succession.extra_hexes):
                    return f"{hex} has already had a tile this turn"
        return None

    def _power_objection(self, hex: str) -> str | None:
        power = self.power
        if power.hexes and hex not in power.hexes:
            return f"{self.private} lays only on {', '.join(power.hexes)}"
        if power.follows and (self.private in self.turn.powers or not self.ordinary_lays):
            return f"{self.private} lays once in a turn, after a lay of {self.company}'s own"
        if power.each_turn and self.private in self.turn.powers:
            return f"{self.private} lays once in a turn"
        if reason := self._site_objection(hex):
            return reason
        has_laid = self.private in self.position.source.uses
        if power.single_for and self.position.company_facts.kind in power.single_for:
            if has_laid:
                return f"{self.private} gives {self.company} only one lay"
            if self._is_upgrade(hex) and not power.single_upgrade:
                return f"{self.private} gives {self.company} no upgrade"
        elif self._is_upgrade(hex) and (power.upgrades == "none" or (power.upgrades == "alone" and has_laid)):
            return f"{self.private} may not upgrade a tile now"
        return None

    def _site_objection(self, hex: str) -> str | None:
        """Say why what is on the hex, or next to it, keeps the private from laying there."""
        power = self.power
        if power.with_neutral_token and any(token.hex == hex for token in self.board.tokens):
            return f"{self.private} lays only on a hex with no token"
        for beside in self.board.map.links(hex).values():
            if self.board.tiles[beside].tile.name in power.apart_from:
                return f"{self.private} may not lay next to the tile on {beside}"
        if power.on_marker and Marker(hex, power.on_marker) not in self.position.markers:
            return f"{self.private} lays only on the hex with the {power.on_marker}"
        if power.not_beside:
            neighbors = [self.board.tiles[each].tile for each in self.board.map.links(hex).values()]
            if any(power.not_beside in tile.labels for tile in neighbors):
                return f"{self.private} may not lay next to a tile with the label {power.not_beside}"
        return None

    @cached_property
    def _closed(self) -> dict[str, str]:
        """Return the hexes that take no tile at present, each with the reason."""
        closed = {}
        for hex in self.track.needs_token:
            if not any(token.hex == hex for token in self.board.tokens):
                closed[hex] = f"{hex} takes no tile until a token is there"
        for hex, phase in self.track.closed_until.items():
            if not has_begun(self.title, phase, self.phase):
                closed[hex] = f"{hex} takes no tile until phase {phase}"
        for private in self.unbought - {self.private}:
            if holds_hexes(self.title, private, self.phase):
                for hex in self.title.privates[private].blocks:
                    closed[hex] = f"{hex} takes no tile while a player owns {private}"
        for hex, marker, _ in self.position.markers:
            if marker in self.track.final_markers and hex and self.board.tiles[hex].paths:
                closed[hex] = f"{hex} has a {marker}, and is never upgraded"
        return closed | self._closed_to_company()

    def _closed_to_company(self) -> dict[str, str]:
        kept = private_railways.kept_hexes(self.position.source, self.board, self.company)
        closed = {hex: f"{hex} is kept for {name}" for hex, name in kept.items()}
        if self.position.is_barred_from("terrain"):
            costly = [hex for hex, placed in self.board.tiles.items() if placed.tile.terrain]
            closed |= dict.fromkeys(costly, f"{self.company} may not pay for terrain")
        if self.track.full_home_first and (home := overfull_home(self.title, self.board, self.company)):
            others = self.board.tiles.keys() - {home.hex}
            closed |= dict.fromkeys(others, f"{self.company} must first make room on its home, {home.hex}")
        return closed

    # Reach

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

    # Use

    @property
    def minds_direction(self) -> bool:
        """Say whether it can matter by which sides the company comes to the track on a hex."""
        return not self.succession.is_whole_rule

    def _use_objection(self, new: Lay, rivals: Collection[Tile]) -> str | None:
        """Say why the company may not choose this tile among the `rivals` that fit there too."""
        tile = new.tile
        is_early = self.is_early_track(tile) or tile.name in self.early.get(new.hex, ())
        if tile.color not in self.colors and not (is_early or self._is_own_tile(tile)):
            return f"{tile.color} tiles are not yet available"
        if not self.private and (reason := self._tile_objection(new) or self._own_lay_objection(new)):
            return reason
        if (
            self.allowance.colors is not None
            and tile.color not in self.allowance.colors
            and not self._is_own_tile(tile)
        ):
            return f"{self.company} may not lay {tile.color} tiles"
        if new.hex in self.track.leapfrog and tile.color != self._leapfrog_color(new.hex):
            return f"{' and '.join(self.track.leapfrog)} each take the next colour that no other has"
        if tile.name in self.track.last_resort:
            others = [rival.name for rival in rivals if rival.color == tile.color]
            no_better = self.track.last_resort[self.track.last_resort.index(tile.name) :]
            if not set(others).issubset(no_better):
                return f"tile {tile.name} goes only where no other fits"
        takes_most = self.track.most_exits if tile.cities else self.track.most_exits_for_track
        if takes_most and not (tile.labels and self.track.labels_exempt):
            max_exits = max([len(each.exits()) for each in rivals if each.color == tile.color], default=0)
            if len(new.exits) < max_exits:
                what = "a city" if tile.cities else "track"
                return f"{what} must take the tile with the most exits that fits, here {max_exits}"
        if not self._meets_restriction(new):
            who = f"a train of {self.company}" if self.track.train_must_reach else self.company
            return f"the upgrade adds no track, and changes no city, that {who} reaches"
        return None

    def is_early_track(self, tile: Tile) -> bool:
        """Say whether the company's allowance lets it lay this tile a colour ahead of the phase."""
        is_next = tile.color == NEXT_COLOR.get(self.colors[-1])
        return self.allowance.early_track and is_next and not tile.cities

    def _tile_objection(self, new: Lay) -> str | None:
        """Say why the phase or the company's flags rule the tile out."""
        phase = self.track.narrow_from
        is_too_early = not has_begun(self.title, phase, self.phase)
        if is_too_early and any(path.gauge == NARROW for path in new.tile.paths):
            return f"narrow track is not laid until phase {phase}"
        for upgrade in self.succession.upgrades_to(self.board.tiles[new.hex], new.tile):
            if not self.position.flags.isdisjoint(upgrade.barred_by):
                return f"{self.company} may not lay tile {new.tile.name} again, nor one like it"
        return None

    def _own_lay_objection(self, new: Lay) -> str | None:
        """Say why the company lacks the tile's resources, or may not skip colours to it."""
        if self.track.resources and self._suppliers(new) is None:
            return f"{self.company} has no private that supplies tile {new.tile.name}"
        if not self.succession.may_skip:
            return None
        laid = self.laid(new.hex, new.tile)
        if laid.extra:
            return None
        if new.tile.cities and colors_skipped(self.board.tiles[new.hex].tile, new.tile) > 1:
            return "only a new company's home goes straight to brown"
        return self._allowance_objection(new.hex, laid.upgrade)

    def _suppliers(self, new: Lay) -> list[str] | None:
        return suppliers(self.position.source, self.privates, self.board.tiles[new.hex].tile, new.tile)

    def _leapfrog_color(self, hex: str) -> str | None:
        color = NEXT_COLOR.get(self.board.tiles[hex].tile.color)
        while color and any(self.board.tiles[other].tile.color == color for other in self.track.leapfrog):
            color = NEXT_COLOR.get(color)
        return color

    def _is_own_tile(self, tile: Tile) -> bool:
        """Say whether it is a tile that only the private lays, whatever its colour."""
        return tile.name in self.power.tiles and tile.name in self.track.special_tiles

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

    # Money

    @cached_property
    def costs(self) -> TrackCosts:
        return TrackCosts(self.position, self.succession, self.private)

    def cost(self, new: Lay) -> int:
        is_exempt = self.succession.areas[new.hex].no_second_cost
        if is_exempt or (new.tile.color == "brown" and self._is_new_home(new.hex)):
            return self.costs.cost(new, fee=0)
        old = self.board.tiles[new.hex].tile
        return self.costs.cost(new, self.fee(old.color != "white", _is_narrow(self.title, old, new.tile)))

    def fee(self, is_upgrade: bool = False, is_narrow: bool = False) -> int:
        """Return what the next lay costs for its place in the turn."""
        if not self.uses_lay:
            return 0
        if not self.ordinary_lays:
            return self.allowance.first_cost
        if len(self.ordinary_lays) > 1 and self.allowance.third_cost is not None:
            return self.allowance.third_cost
        if (is_narrow or self.ordinary_lays[0].narrow) and self.allowance.second_narrow_cost is not None:
            return self.allowance.second_narrow_cost
        if is_upgrade and self.allowance.second_upgrade_cost is not None:
            return self.allowance.second_upgrade_cost
        return self.allowance.second_cost

    def cube_hexes(self) -> list[str]:
        """Return the hexes that could take a builder cube in place of a tile."""
        cubes = self.position.source.cubes
        if self.uses_lay and (self.turn.token_placed or not self.has_ordinary_lay()):
            return []
        return [hex for hex in self._hexes_in_reach() if cubes.count(hex) < self.costs.max_cubes(hex)]


def suppliers(state: GameState, privates: Collection[str], old: Tile, new: Tile) -> list[str] | None:
    """Return one of these privates for each resource that the lay adds, or None if one is lacking."""
    facts = state.title.privates
    resources = (state.title.track or USUAL_TRACK).resources
    found: list[str] = []
    for resource in [label for label in new.labels if label in resources and label not in old.labels]:
        able = [name for name in facts if name in privates and resource in facts[name].supplies]
        able = [name for name in able if [*state.uses, *found].count(name) < facts[name].uses]
        if not able:
            return None
        found.append(min(able, key=lambda name: len(facts[name].supplies)))
    return found


def earlier_lay(
    title: Title, board: Board, hex: str, private: str | None, tile: Tile | None, is_new_home: bool
) -> EarlierLay:
    """Return how a lay on this hex counts towards the turn."""
    track = title.track or USUAL_TRACK
    upgrade = is_upgrade(track, board, hex)
    if track.skipping and tile:
        if is_new_home and tile.color == "brown":
            return EarlierLay(hex, upgrade, extra=True)
        upgrade |= tile.color != "yellow" and not tile.cities
    if tile and tile.name in title.founding_tiles:
        return EarlierLay(hex, upgrade, extra=True)
    power = title.privates[private].lays if private else None
    if tile and power and power.waives and tile.name not in power.tiles:  # the lay is the company's own
        return EarlierLay(hex, upgrade)
    is_extra = not upgrade and hex in succession_of(title, next(iter(title.phases))).extra_hexes
    is_extra |= bool(private and not title.privates[private].uses_lay)
    return EarlierLay(
        hex, upgrade, is_extra, tile is not None and _is_narrow(title, board.tiles[hex].tile, tile)
    )


def _is_narrow(title: Title, old: Tile, new: Tile) -> bool:
    """Say whether the lay adds only narrow track, in a title where that makes a second lay cheaper."""
    allowances = (title.track or USUAL_TRACK).allowances
    return any(each.second_narrow_cost is not None for each in allowances) and adds_only_narrow(old, new)


def _course(tile: Tile, path: Path) -> frozenset[End | str]:
    """Return a path's ends, with each stop as its kind, since an upgrade may number its stops anew."""
    return frozenset([tile.stops[end.number].kind if end.kind == "stop" else end for end in (path.a, path.b)])


def _crosses_river(new: Lay, banks: tuple[frozenset[int], frozenset[int]]) -> bool:
    joined = [new.exits]
    if not new.tile.stops:
        joined = [frozenset(end.number for end in path[:2] if end.kind == "edge") for path in new.paths]
    return not all(any(edges <= bank for bank in banks) for edges in joined)
