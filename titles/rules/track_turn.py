"""These rules say how many tiles a turn has left, on which hexes, and at what cost."""

from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from hexgrid.board import Board
from hexgrid.change import at_most_reached
from hexgrid.placed import Lay
from hexgrid.tile import Tile
from titles.formats.track_rules import Allowance
from titles.model.position import Position
from titles.model.state import EarlierLay
from titles.model.title import Marker, Title
from titles.rules import private_railways
from titles.rules.succession import (
    NEXT_COLOR,
    USUAL_TRACK,
    Succession,
    adds_only_narrow,
    early_tiles,
    has_begun,
    holds_hexes,
    is_upgrade,
    succession_of,
)
from titles.rules.supply import tiles_out
from titles.rules.tokens import overfull_home
from titles.rules.track_costs import TrackCosts

_ONE_LAY = Allowance()
_NO_LAY = Allowance(tiles=0, upgrades=0)


class TrackTurn:
    """This is a company's turn of laying track, by its ordinary lays or by those of one of its privates.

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
