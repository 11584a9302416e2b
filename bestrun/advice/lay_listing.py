"""This module lists the tiles that a turn might lay, hex by hex."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from bestrun.advice.listing import CITY, EXTRA, LAY, UPGRADE, Lister, effect_of
from bestrun.advice.options import NO_BENEFIT, Benefit, Option, reach_of
from bestrun.advice.unions import takes_nothing_away, union_of
from hexgrid.placed import Lay, PlacedTile
from hexgrid.shape import shape_of
from hexgrid.tile import NARROW, Tile
from routes.model.run_rules import ExclusiveTrack
from titles.model.move import Move
from titles.model.title import Title
from titles.rules import moves
from titles.rules.succession import Succession, early_tiles, succession_of
from titles.rules.track import TrackRules


class LayLister:
    def __init__(self, lister: Lister) -> None:
        self.lister = lister
        self.position = lister.position
        self.title = lister.title
        self.company = lister.company
        self.rules = lister.rules
        self.turns = lister.turns
        self.limits = lister.limits
        self.purchases = lister.purchases
        self._lays: dict[str, list[Option]] = {}

    @cached_property
    def at_hand(self) -> list[Option]:
        """These are the lays that need no track to them."""
        hexes: dict[str, None] = {}
        for rules in self.rules.values():
            if not rules.power.needs_reach:
                hexes |= dict.fromkeys(rules.open_hexes(self.position.board.tiles))
        return [option for hex in hexes for option in self.lays_on(hex) if not option.needs_reach]

    def lays_on(self, hex: str) -> list[Option]:
        """Return the options of one tile on the hex, and those of several in turn where that is allowed."""
        if hex not in self._lays:
            found = [option for layer in self.rules for option in self._first_lays(hex, layer)]
            for first in found:
                found += self._further_lays(first)
            self._lays[hex] = found
        return self._lays[hex]

    def _first_lays(self, hex: str, layer: str | None) -> Iterator[Option]:
        rules = self.rules[layer]
        may_be_opened = hex in rules.track.needs_token and (rules.track.token_between_lays or self.turns > 1)
        if not (rules.open_hexes([hex]) or may_be_opened):
            return
        laid = rules.laid(hex)
        uses = (EXTRA,) if laid.extra and not layer else self._lay_uses(layer, hex, laid.upgrade)
        if Counter(uses) - self.limits:
            return
        old = self.position.board.tiles[hex]
        if self._is_only_lay(uses):
            listed = self._unrestricted.lays([hex])
            lays = _distinct([Lay(hex, self.title.tile(each.tile), each.rotation) for each in listed])
        else:
            lays = self._successors(old, layer)
        blockers = [name for name in self.purchases if name and hex in self.title.privates[name].blocks]
        is_remote = rules.power.needs_reach and hex not in self.hexes_in_reach
        base = Option(
            ("tile", hex), uses, hex=hex, layers=(layer,), needs=self.lister.needs(layer, *blockers)
        )
        base = replace(base, needs_reach=rules.power.needs_reach, is_remote=is_remote)
        by_effect: dict[tuple[Benefit, int, bool], list[Lay]] = defaultdict(list)
        effects: dict[str, tuple[Benefit, int]] = {}
        for lay in lays:
            if lay.tile.name not in effects:
                effects[lay.tile.name] = self._side_effect(lay, layer)
            by_effect[(*effects[lay.tile.name], self._has_own_rule(old, (lay,)))].append(lay)
        for (benefit, charge, _), alike in by_effect.items():
            costs = [charge + self._least_cost(rules, lay) for lay in alike]
            saving = 0
            if self._may_take_cubes(rules, hex):
                saving = min(costs) - (least := charge - rules.costs.income(hex))
                costs = [least] * len(alike)
            option = replace(base, benefit=benefit, cubes_save=saving)
            yield self._with_lays(option, tuple(alike), tuple(costs))

    def _further_lays(self, first: Option) -> Iterator[Option]:
        for layer, rules in self.rules.items():
            uses = (*first.uses, *self._lay_uses(layer, first.hex, is_upgrade=True))
            is_barred = (
                uses.count(LAY) > 1 and LAY in first.uses and not rules.allowance.same_hex and self.turns == 1
            )
            if (is_barred and layer is None) or Counter(uses) - self.limits:
                continue
            if rules.power.upgrades == "none" or first.hex not in (rules.power.hexes or [first.hex]):
                continue
            if any(marker.marker in rules.track.final_markers for marker in first.benefit.markers):
                continue
            between = [self.title.map.placed_tile(*lay) for lay in first.lays]
            if lays := _distinct([lay for old in between for lay in self._successors(old, layer)]):
                needs = tuple(dict.fromkeys((*first.needs, *self.lister.needs(layer))))
                option = replace(first, uses=uses, layers=(*first.layers, layer), needs=needs)
                yield self._with_lays(
                    option, lays, (min(first.cost, 0) if self.turns > 1 else first.cost,) * len(lays)
                )

    def _lay_uses(self, layer: str | None, hex: str, is_upgrade: bool) -> tuple[str, ...]:
        rules = self.rules[layer]
        uses = [layer] if layer else []
        if layer and is_upgrade and rules.power.upgrades == "alone":
            uses *= self.title.privates[layer].uses
        if rules.power.as_one:  # only the first of its lays counts, and any of them may be that
            return tuple(uses)
        if rules.uses_lay:
            uses.append(LAY)
        if rules.uses_lay and rules.allowance.cities is not None and self.position.board.tiles[hex].cities:
            uses.append(CITY)
        if rules.uses_lay and is_upgrade:
            uses.append(UPGRADE)
            if not rules.allowance.mixed and not (self.turns > 1 and rules.turn.first):
                uses += [LAY] * (rules.allowance.tiles - 1)
        return tuple(uses)

    def _is_only_lay(self, uses: tuple[str, ...]) -> bool:
        """Say whether nothing in the turn could come before such a lay, and make more tiles legal."""
        if self.turns > 1 or list(self.rules) != [None] or self.purchases or self.lister.stand_ins:
            return False
        rules = self.rules[None]
        has_more = rules.track.token_between_lays or rules.succession.extra_hexes
        return not has_more and uses.count(LAY) == self.limits[LAY]

    @cached_property
    def _unrestricted(self) -> TrackRules:
        return self.rules[None].unrestricted()

    def _successors(self, old: PlacedTile, layer: str | None) -> tuple[Lay, ...]:
        """Return the lays that fit on a tile, in reach or not."""
        rules = self.rules[layer]
        early = {} if layer else self._early_tiles
        succession = succession_of(self.title, self.position.phase, old.hex in rules.mines, layer, early)
        colors = rules.colors
        if rules.allowance.colors is not None and self.turns == 1:
            colors = tuple([color for color in colors if color in rules.allowance.colors])
        fitting = self.title.cached(_distinct_successors, succession, old)
        own = {*rules.power.tiles, *early.get(old.hex, ())}.difference(rules.track.private_tiles)
        lays = [
            lay
            for lay in fitting
            if lay.tile.color in colors or lay.tile.name in own or rules.is_early_track(lay.tile)
        ]
        return tuple([lay for lay in lays if lay.tile.name not in self._sold_out])

    @cached_property
    def _early_tiles(self) -> dict[str, tuple[str, ...]]:
        """These are the company's early tiles, with those that a private's token would bring."""
        found = early_tiles(self.position.source, self.company)
        for name in self.lister.privates:
            if (power := self.title.privates[name].places) and power.tiles:
                found |= dict.fromkeys(power.hexes, power.tiles)
        return found

    @cached_property
    def _sold_out(self) -> set[str]:
        """These tiles are all on the board, and no upgrade of this turn could give one back."""
        rules = TrackRules(self.lister.best_case)
        gone = {name for name in self.title.limited_tiles if rules.is_scarce(self.title.tile(name), 1)}
        if self.turns > 1 or rules.allowance.mixed or len(self.rules) > 1:
            gone -= {lay.tile.name for lay in self.position.board.lays if rules.open_hexes([lay.hex])}
        return gone

    def _may_take_cubes(self, rules: TrackRules, hex: str) -> bool:
        has_cubes = rules.track.cubes or rules.track.cube_value
        return bool(has_cubes) and rules.costs.max_cubes(hex) > self.position.source.cubes.count(hex)

    def _least_cost(self, rules: TrackRules, lay: Lay) -> int:
        if rules.power.as_one or self.lister.stand_ins or self._has_later_discount:
            return -rules.costs.income(lay.hex)
        return rules.cost(lay) - rules.costs.income(lay.hex)

    @cached_property
    def _has_later_discount(self) -> bool:
        discounts = self.title.track.discounts if self.title.track else ()
        return any(
            each.for_lay and not self.lister.best_case.privates.isdisjoint(each.private or ())
            for each in discounts
        )

    def _side_effect(self, lay: Lay, layer: str | None) -> tuple[Benefit, int]:
        """Return what the title's events add to a lay, and what they charge for it."""
        move = Move.lay(lay.hex, lay.tile.name, lay.rotation, private=layer)
        if not moves.may_set_off_more(self.title, move):
            return NO_BENEFIT, 0
        after, charge = effect_of(self.lister.best_case, move)
        benefit = Benefit.between(self.lister.best_case, after)
        benefit = benefit._replace(lays=tuple([each for each in benefit.lays if each.hex != lay.hex]))
        return benefit, charge + self.rules[layer].costs.income(lay.hex)

    def _with_lays(self, option: Option, lays: tuple[Lay, ...], costs: tuple[int, ...]) -> Option:
        old = self.position.board.tiles[option.hex]
        track = self.title.cached(union_of, old, lays)
        is_unbounded = not track or bool(option.benefit.lays) or self._has_own_rule(old, lays)
        is_unbounded |= self.lister.may_hurt(option.benefit)
        if self.lister.minds_rivals and not all(takes_nothing_away(old, lay) for lay in lays):
            is_unbounded = True
        return replace(
            option, lays=lays, costs=costs, cost=min(costs), track=track, is_unbounded=is_unbounded
        )

    def _has_own_rule(self, old: PlacedTile, lays: tuple[Lay, ...]) -> bool:
        """Say whether a rule reads the tile on this hex in such a way that more track might earn less."""
        if any(
            isinstance(rule, ExclusiveTrack) and rule.hex == old.hex for rule in self.lister.problem.run_rules
        ):
            return True
        asked = self.title.board_questions
        if asked and not asked.tiles.isdisjoint([old.tile.name, *[lay.tile.name for lay in lays]]):
            return True
        facts = self.position.company_facts
        if asked and asked.home_city and old.hex in (facts.home, facts.destination) and len(old.cities) > 1:
            return True
        if not (asked and asked.feeders):
            return False
        return any(_feeder_stops(lay.tile) != _feeder_stops(old.tile) for lay in lays)

    @cached_property
    def hexes_in_reach(self) -> set[str]:
        return set(reach_of(self.position).edges) | {
            home.hex for home in self.position.board.homes(self.company)
        }


def _distinct_successors(title: Title, succession: Succession, old: PlacedTile) -> tuple[Lay, ...]:
    return _distinct(succession.successors(old, None).lays)


def _distinct(lays: Iterable[Lay]) -> tuple[Lay, ...]:
    """Return the lays, less the rotations of a tile that look like an earlier one."""
    looks: dict[object, Lay] = {}
    for lay in lays:
        looks.setdefault((lay.tile.name, shape_of(lay.tile, lay.rotation).look), lay)
    return tuple(looks.values())


def _feeder_stops(tile: Tile) -> frozenset[int]:
    """Return the stops that have narrow track and no other."""
    ends = [
        (end.number, path.gauge == NARROW) for path in tile.paths for end in path[:2] if end.kind == "stop"
    ]
    return frozenset({stop for stop, _ in ends} - {stop for stop, is_narrow in ends if not is_narrow})
