"""An option is something that a turn might do, such as one of the tiles that fit on a hex.

The options of a turn hold all that it can legally do, and a little more. `turns` finds what is legal.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from bestrun.advice.unions import NoUnion, plain_paths, union_of
from hexgrid.board import Board, Slots, Token
from hexgrid.placed import Lay, PlacedTile
from hexgrid.tile import Path, Tile
from hexgrid.tracing.network import Network, network
from routes.model.run import Run
from titles.model.move import Move
from titles.model.position import OwnedTrain, Position
from titles.model.title import Marker
from titles.rules.tokens import ready_for_tile


class Benefit(NamedTuple):
    """This is what a move adds to a position, other than its tile."""

    tokens: tuple[Token, ...] = ()
    markers: tuple[Marker, ...] = ()
    opened: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    privates: frozenset[str] = frozenset()
    trains: tuple[OwnedTrain, ...] = ()
    lays: tuple[Lay, ...] = ()

    @classmethod
    def between(cls, before: Position, after: Position) -> "Benefit":
        held = {(token.hex, token.company) for token in before.board.tokens}
        return cls(
            tuple([token for token in after.board.tokens if (token.hex, token.company) not in held]),
            tuple([marker for marker in after.markers if marker not in before.markers]),
            before.board.closed - after.board.closed,
            after.flags - before.flags,
            after.privates - before.privates,
            tuple((Counter(after.trains) - Counter(before.trains)).elements()),
            tuple([lay for lay in after.board.lays if before.board.tiles[lay.hex].lay != lay]),
        )

    @property
    def hexes(self) -> set[str]:
        return {*self.opened, *[each[0] for each in (*self.tokens, *self.markers, *self.lays)]}


NO_BENEFIT = Benefit()


@dataclass(frozen=True, eq=False)
class Option:
    """This is one move that is no lay, or any one of some lays on a hex."""

    site: Hashable
    """A turn has at most one option of a site: a hex's tile, its token, or a private."""
    uses: tuple[str, ...]
    """It takes one of each of these from what the turn allows."""
    cost: int = 0
    """It costs at least this, less what it brings in."""
    hex: str = ""
    move: Move | None = None
    benefit: Benefit = NO_BENEFIT
    lays: tuple[Lay, ...] = ()
    costs: tuple[int, ...] = ()
    cubes_save: int = 0
    """It costs at least this much more in a turn that places no builder cube."""
    layers: tuple[str | None, ...] = ()
    """The hex takes a tile from each of these privates in turn, where None stands for the company."""
    needs: tuple["Option", ...] = ()
    """It cannot be had without these, such as the purchase of the private that makes it."""
    needs_reach: bool = True
    is_remote: bool = False
    """It is true if other moves must first bring it into reach."""
    needs_room: bool = False
    """It is true for a token that has to wait for a new tile on its hex, or for its pass to be opened."""
    is_unbounded: bool = False
    """It is true if no bound holds until it is settled whether the turn has this, and with which tile."""
    pays_anywhere: bool = False
    """It is true if a run may gain by it without coming to its hexes."""
    track: Tile | None = field(default=None, repr=False)
    """This is the union of its lays."""

    @property
    def is_settled(self) -> bool:
        return len(self.lays) <= 1

    def one_by_one(self) -> list["Option"]:
        """Return an option for each of its lays."""
        pairs = zip(self.lays, self.costs, strict=True)
        return [replace(self, lays=(lay,), costs=(cost,), cost=cost) for lay, cost in pairs]

    def is_used_by(self, run: Run, board: Board) -> bool:
        """Say whether a run on a relaxed board seems to rely on it. `board` is the real one."""
        if self.pays_anywhere:
            return True
        hexes = self.benefit.hexes
        for route in run.routes:
            for hex, path in route.track:
                if hex in hexes or (hex == self.hex and self._is_new(board.tiles[hex], path)):
                    return True
            if any(
                call.hex in hexes or (call.hex == self.hex and self._changes_stops(board))
                for call in route.calls
            ):
                return True
        return False

    def is_idle_token(self, run: Run, board: Board, company: str) -> bool:
        """Say whether it is a token that each route which calls there could do without, on the real board."""
        if (
            not self.benefit.tokens
            or self.benefit != Benefit(self.benefit.tokens)
            or self.site != ("token", self.hex)
        ):
            return False
        if any(board.blocks(city, company) for city in board.tiles[self.hex].cities):
            return False
        homes = {home.hex for home in board.homes(company)}
        routes = [{call.hex for call in route.calls} for route in run.routes]
        return all(hexes & homes for hexes in routes if self.hex in hexes)

    def _is_new(self, old: PlacedTile, path: Path) -> bool:
        known = (*old.paths, *plain_paths(old.tile, old.rotation))
        return self.track is not None and path not in known

    def _changes_stops(self, board: Board) -> bool:
        return self.track is not None and self.track.stops != board.tiles[self.hex].tile.stops


def site_of(move: Move) -> Hashable:
    if move.kind in ("tile", "token", "pass"):
        return move.kind, move.hex
    return move.deed


def reach_of(position: Position) -> Network:
    """Return all that the company may reach. Where gauges are kept apart, no city blocks narrow track."""
    is_apart = position.title.track and position.title.track.gauges == "apart"
    return network(position.board, position.company, blocking=not is_apart)


def unions_for(position: Position, picked: Sequence[Option], spare: Sequence[Option]) -> dict[str, Tile]:
    """Return by hex the union of these options' lays, less the picked ones that are settled.

    Raise `NoUnion` if some hex can have none.
    """
    by_hex: dict[str, list[Option]] = {}
    for option in (*[option for option in picked if not option.is_settled], *spare):
        if option.lays:
            by_hex.setdefault(option.hex, []).append(option)
    unions = {}
    for hex, options in by_hex.items():
        union = options[0].track
        if len(options) > 1:
            lays = tuple(dict.fromkeys(chain(*[option.lays for option in options])))
            union = position.title.cached(union_of, position.board.tiles[hex], lays)
        if union is None:
            raise NoUnion(hex)
        unions[hex] = union
    return unions


def relaxed(
    position: Position,
    picked: Sequence[Option],
    spare: Sequence[Option] = (),
    unions: Mapping[str, Tile] | None = None,
) -> Position:
    """Return the position with all these options at once, as no turn could have them.

    A picked option with one lay has that tile. Other lays are replaced by `unions`, or by `unions_for`.
    """
    board = position.board
    exact = [option.lays[0] for option in picked if len(option.lays) == 1]
    exact += [lay for option in picked for lay in option.benefit.lays]
    if unions is None:
        unions = unions_for(position, picked, spare)
    for hex in {*unions, *[lay.hex for lay in exact]}:
        board = ready_for_tile(position.title, board, position.company, hex)
    benefits = [option.benefit for option in (*picked, *spare) if option.benefit != NO_BENEFIT]
    for lay in [lay for lay in exact if lay.tile.cities and not board.tiles[lay.hex].cities]:
        board = board.lay(*lay)  # a token may be waiting for this city
        exact.remove(lay)
    cityless = {lay.hex for lay in exact if not lay.tile.cities}  # some hexes take a town or a city
    added = [token for benefit in benefits for token in benefit.tokens if token.hex not in cityless]
    closed = board.closed.difference(*[benefit.opened for benefit in benefits])
    if unions or added or closed != board.closed:
        board = _with_pieces(board, unions, added, closed)
    for lay in exact:
        board = board.lay(*lay)
    position = position.with_board(board)
    if all(not any(benefit[1:]) for benefit in benefits):
        return position
    moved = {option.move.marker for option in picked if option.move and option.move.private}
    markers = {marker for marker in position.markers if marker.marker not in moved or not marker.company}
    return replace(
        position,
        markers=tuple(sorted(markers.union(*[benefit.markers for benefit in benefits]), key=repr)),
        flags=position.flags.union(*[benefit.flags for benefit in benefits]),
        privates=position.privates.union(*[benefit.privates for benefit in benefits]),
        trains=(*position.trains, *[train for benefit in benefits for train in benefit.trains]),
        train_ids=None,
    )


def _with_pieces(old: Board, unions: Mapping[str, Tile], added: list[Token], closed: frozenset[str]) -> Board:
    """Return the board with those tiles, under its tokens and more. A city grows to hold what it is given."""
    laid = {hex: old.tiles[hex] for hex, _, _ in old.lays}
    laid |= {hex: old.map.placed_tile(hex, union, 0) for hex, union in unions.items()}
    board = Board.with_tiles(old.map, laid)
    board.inherited.update(old.inherited)
    added = [token for token in added if board.tiles[token.hex].cities]
    tokens = [*old.tokens, *[token for token in dict.fromkeys(added) if token not in old.tokens]]
    slots = {(each.hex, each.city): each for each in old.slots}
    for hex, city in {*slots, *[token[:2] for token in added]}:
        shown = board.city(hex, city).stop.slots
        _, _, count, outside = slots.get((hex, city), Slots(hex, city, shown))
        holders = sum([token[:2] == (hex, city) for token in tokens])
        slots[hex, city] = Slots(hex, city, max(count, shown + outside, holders), outside)
    return board.with_pieces(tokens, closed, slots.values())
