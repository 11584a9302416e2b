"""This module says which options a turn could still have, once it has picked some."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

from bestrun.advice.lay_listing import LayLister
from bestrun.advice.listing import LAY, TOKEN, UPGRADE, Lister
from bestrun.advice.options import NO_BENEFIT, Option, reach_of, relaxed
from bestrun.advice.token_listing import TokenLister
from bestrun.advice.trimming import usable_unions
from bestrun.advice.turns import means_of, with_loan
from bestrun.advice.unions import NoUnion
from hexgrid.tile import Tile
from hexgrid.tracing.network import Network
from titles.model.position import Position
from titles.rules import destinations, tokens
from titles.rules.track import TrackRules

Picked = tuple[Option, ...]


class Prospects:
    def __init__(self, position: Position, turns: int, minds_rivals: bool) -> None:
        self.position = position
        self.turns = turns
        self.lister = Lister(position, turns, minds_rivals)
        self.lays = LayLister(self.lister)
        self.tokens = TokenLister(self.lister)
        self.rules = TrackRules(self.lister.best_case)
        self.is_short_of_cash = False
        self.untraced: set[str] = set()
        """These hexes could get too much track for a union, so what it would reach may have been missed."""
        arrival = self.lister.destination
        self.compulsory: Picked = (arrival,) if arrival and not arrival.is_remote else ()
        """A destination token that is due is placed whatever else is done."""

    @cached_property
    def options(self) -> Picked:
        """These are all the options but the compulsory ones."""
        found = self._spread((), self._all_in_reach)
        if unseen := [option for option in found if self._is_only_track(option)]:
            position = self._with_track(list(self.compulsory), found)
            seen = {*reach_of(position).edges, *[home.hex for home in position.board.homes(position.company)]}
            found = [option for option in found if option.hex in seen or option not in unseen]
        needed = {each for option in found for each in option.needs}
        useful = [
            each
            for each in found
            if each in needed or each.hex or each.benefit.hexes or each.pays_anywhere or self._eases(each)
        ]
        return self._allowed(self.compulsory, [each for each in useful if each not in self.compulsory]) or ()

    @property
    def may_arrive(self) -> bool:
        """It is true if the turn might place the company's destination token."""
        arrival = self.lister.destination
        return arrival in (*self.compulsory, *self.options) and bool(arrival and arrival.benefit.tokens)

    def reach(self) -> Network:
        """Return all that the company could come to with these options."""
        return reach_of(self._with_track(list(self.compulsory), list(self.options)))

    def least_cost(self, picked: Picked) -> int:
        """Return the least that a turn with these options pays, less what they bring in."""
        cost = sum([option.cost for option in picked])
        if (saving := sum([option.cubes_save for option in picked])) and not self._may_place_cube(picked):
            cost += saving
        lays = [each.hex for each in picked if LAY in each.uses for layer in each.layers if layer is None]
        areas = self.rules.succession.areas
        is_first = self.turns == 1 and not self.rules.ordinary_lays
        if len(lays) > 1 and is_first and not any(areas[hex].no_second_cost for hex in lays):
            allowance = self.rules.allowance
            fees = (allowance.second_cost, allowance.second_upgrade_cost, allowance.second_narrow_cost)
            cost += min([fee for fee in fees if fee is not None])
        return cost

    def narrowed(self, picked: Picked, spare: Picked, required: Picked) -> Picked | None:
        """Return the spare options that could join the picked ones, or None if those cannot all be had."""
        allowed = self._allowed(picked, spare, required)
        if allowed is None:
            return None
        remote = [option for option in (*picked, *allowed) if option.is_remote or option.needs_room]
        if not remote:
            return allowed
        reached = set(
            self._spread(
                picked, lambda position, _: self._in_reach(position, (*picked, *allowed)), remote, required
            )
        )
        if not reached.issuperset(picked):
            return None
        return tuple([option for option in allowed if option in reached])

    def helpers(self, picked: Picked, spare: Picked) -> list[Option]:
        """Return spare options of which any legal turn has one, if the picked ones make none alone."""
        hexes = {option.hex for option in picked}
        privates = {option.move.private for option in picked if option.move} - {None}
        tiles = [lay.tile for option in picked for lay in option.lays]
        scarce = {tile for tile in tiles if self.rules.is_scarce(tile, tiles.count(tile))}
        layers = {layer for option in picked for layer in option.layers}
        follows_a_lay = any(self.lister.rules[layer].power.follows for layer in layers)
        helpers = []
        others = []
        for option in spare:
            frees_tile = option.lays and self.position.board.tiles[option.hex].tile in scarce
            is_tied = (option.hex and option.hex in hexes) or privates.intersection(option.layers)
            if frees_tile or is_tied or (follows_a_lay and LAY in option.uses) or self._eases(option):
                helpers.append(option)
            elif self._may_extend_reach(option):
                others.append(option)
        if others:
            helpers += self._extending(picked, [], others, self._approaches(picked, []))
        return helpers

    def exclusive(self, picked: Picked, spare: Picked) -> Picked:
        """Return spare lays of which the turn can have only one: upgrades, or else ordinary lays."""
        for use in (UPGRADE, LAY):
            left = self.lister.limits[use] - sum([option.uses.count(use) for option in picked])
            if left == 1 and (found := tuple([option for option in spare if use in option.uses])):
                return found
        return ()

    def unions(self, picked: Picked, spare: Picked = (), required: Picked = ()) -> dict[str, Tile]:
        """Return by hex all the track that a turn with these options could run on, or raise `NoUnion`."""
        left = self._left(picked)
        is_due = {option.uses for option in required}

        def fits(uses: tuple[str, ...]) -> bool:
            """A turn without a required option must keep room for one."""
            may_have_one = any(set(each).issubset(uses) for each in is_due)
            if may_have_one or not is_due:
                return _fits(uses, left)
            return any(_fits(uses + each, left) for each in is_due)

        return usable_unions(self.position, picked, spare, fits)

    # Limits

    def _left(self, picked: Picked) -> Counter[str]:
        left = self.lister.limits.copy()
        left.subtract(use for option in picked for use in option.uses)
        layers = [self.lister.rules[name] for name in {name for each in picked for name in each.layers}]
        left[LAY] -= sum([rules.power.as_one and rules.uses_lay for rules in layers])
        return left

    def _allowed(self, picked: Picked, spare: Sequence[Option], required: Picked = ()) -> Picked | None:
        """Return the spare options that the turn's limits and the company's cash leave room for."""
        left = self._left(picked)
        if left[LAY] < 0:
            return None
        sites = {option.site for option in picked}
        budget = self._cash - sum([min(option.cost, 0) for option in spare])
        if any(left[use] < 0 for option in picked for use in option.uses) or not self._is_within(
            budget, picked
        ):
            return None
        allowed = [option for option in spare if _fits(option.uses, left) and option.site not in sites]
        if required:
            kinds = {option.uses for option in required}
            beside = {
                uses: any(_fits(uses + kind, left) for kind in kinds)
                for uses in {each.uses for each in allowed}
            }
            allowed = [option for option in allowed if beside[option.uses] or option in required]
        if not any(map(self._may_extend_reach, picked)):
            kinds = {each.uses for each in allowed if not each.is_remote and self._may_extend_reach(each)}
            led = {
                uses: any(_fits(uses + kind, left) for kind in kinds)
                for uses in {each.uses for each in allowed}
            }
            allowed = [option for option in allowed if led[option.uses] or not option.is_remote]
        if budget < math.inf:
            allowed = [each for each in allowed if each.cost < 0 or self._is_within(budget, (*picked, each))]
        known = {*picked, *allowed}
        return tuple([option for option in allowed if known.issuperset(option.needs)])

    def _may_place_cube(self, picked: Picked) -> bool:
        powers = [self.position.title.privates[name].lays for name in self.lister.privates]
        return self._left(picked)[LAY] > 0 or any(power and power.cubes != "never" for power in powers)

    def _is_within(self, budget: float, picked: Picked) -> bool:
        is_within = self.least_cost(picked) <= budget
        self.is_short_of_cash |= not is_within
        return is_within

    @cached_property
    def _cash(self) -> float:
        """This is the most that the company could spend, with every loan that it may take."""
        position = self.position
        if self.turns > 1:
            return math.inf
        while means_of(position, True) < math.inf and (loan := with_loan(position)):
            position = loan[1]
        return means_of(position, True)

    def _eases(self, option: Option) -> bool:
        """Say whether it brings cash, opens track, or is a private that makes lays cheaper or allows more."""
        track = self.rules.track
        if not option.benefit.flags.isdisjoint(self.position.title.opened_by.values()):
            return True
        if option.cost < 0:
            return self._cash < math.inf
        if not option.move or option.move.kind != "private":
            return False
        power = self.position.title.privates[option.move.private or ""].lays
        if power and power.cubes != "never":
            return True
        named = [each.private or () for each in track.discounts]
        named += [each.private or () for each in track.allowances]
        named += [each.private or () for each in track.income]
        return any(option.move.private in names for names in (*named, track.bridges, self.lister.stand_ins))

    # Reach

    def _spread(
        self,
        picked: Picked,
        in_reach: Callable[[Position, bool], list[Option]],
        sought: Sequence[Option] = (),
        required: Picked = (),
    ) -> list[Option]:
        """Return the options that come into reach as all that are in reach are laid, once for each lay left.

        Lays that are tied to a few hexes, and other moves, are not counted. It stops once all the `sought`
        are found.
        """
        steps = self._steps_left(picked)
        steps -= min(map(self._steps_of, required), default=0)
        found: dict[Option, None] = {}
        placed = [option for option in picked if option.lays or not option.is_remote]
        position = self._with_track(placed, [])
        spare: list[Option] = []
        while True:
            near = [option for option in in_reach(position, steps > 0) if option not in found]
            hexes = {each.hex for each in (*picked, *found, *near) if each.lays or each.benefit.opened}
            near = [option for option in near if not option.needs_room or option.hex in hexes]
            free = [
                option
                for option in near
                if option in picked or option in required or not self._takes_a_step(option)
            ]
            found |= dict.fromkeys(free)
            near = [option for option in near if option in found or self._steps_of(option) <= steps]
            added = [each for each in free if each not in placed and self._may_extend_reach(each)]
            if steps > 0 and sought and all(each in found or each in near for each in sought):
                return [*found, *near]
            if not added and steps == 1 and sought and all(each in found for each in picked):
                # To trace all the last lays would cost more than to keep the few options that might follow.
                later = [each for each in sought if each in required or not self._takes_a_step(each)]
                return [*found, *near, *later]
            if not added and steps > 0:
                steps -= 1
                added = [option for option in near if option not in found]
                found |= dict.fromkeys(added)
            if not added or (sought and all(option in found for option in sought)):
                return list(found) + [each for each in near if steps > 0 and each not in found]
            spare += added
            traced = position.board.inherited
            position = self._with_track(placed, spare)
            position.board.inherited.update(traced)

    def _is_only_track(self, option: Option) -> bool:
        """Say whether it is a first tile that needs no reach, and can serve only a route that comes to it."""
        if not option.lays or option.needs_reach or option.cost < 0 or option.benefit != NO_BENEFIT:
            return False
        asked = self.position.title.board_questions
        is_read_from_afar = asked and (asked.feeders or option.hex in asked.values)
        is_first = self.position.board.tiles[option.hex] is self.position.title.map.printed[option.hex]
        return is_first and not (is_read_from_afar or self.lister.minds_rivals or self.lister.earns_token)

    def _with_track(self, picked: list[Option], spare: list[Option]) -> Position:
        try:
            return relaxed(self.position, picked, spare)
        except NoUnion as error:
            self.untraced.add(error.hex)
            picked = [each for each in picked if each.site != ("tile", error.hex)]
            return self._with_track(picked, [each for each in spare if each.site != ("tile", error.hex)])

    def _steps_left(self, picked: Picked) -> int:
        used = Counter(use for option in picked for use in option.uses)
        return sum([max(self.lister.limits[use] - used[use], 0) for use in self._roaming])

    @cached_property
    def _roaming(self) -> set[str]:
        """These are the kinds of lay that may go anywhere."""
        layers = self.lister.rules.items()
        extra = [(name, rules.power) for name, rules in layers if rules.power.as_one or not rules.uses_lay]
        return {LAY, *[name for name, power in extra if name and (power.follows or not power.hexes)]}

    @cached_property
    def _tied_hexes(self) -> set[str]:
        """A lay on one of these might be made though the turn has no step left."""
        hexes = {*self.rules.succession.extra_hexes}
        hexes.update([home.hex for home in self.position.board.homes(self.position.company)])
        return hexes.union(*[rules.power.hexes for rules in self.lister.rules.values()])

    def _steps_of(self, option: Option) -> int:
        return sum([use in self._roaming for use in option.uses])

    def _takes_a_step(self, option: Option) -> bool:
        return option.needs_reach and not self._roaming.isdisjoint(option.uses)

    def _may_extend_reach(self, option: Option) -> bool:
        if option.lays or option.benefit.opened:
            return True
        is_ordinary = option.uses[:1] == (TOKEN,) and not self.position.company_facts.distant_cost
        return bool(option.benefit.tokens) and (
            not is_ordinary or self.turns > 1 or self.rules.track.token_between_lays
        )

    def _all_in_reach(self, position: Position, has_steps: bool) -> list[Option]:
        lister = self.lister
        board = self.position.board
        reach = reach_of(position)
        hexes = sorted({*reach.edges, *[home.hex for home in position.board.homes(position.company)]})
        stops = sorted(reach.stops, key=lambda stop: stop.code)
        cities = [board.tiles[stop.hex].cities or [stop] for stop in stops if stop.city is not None]
        options = [*lister.at_hand, *self.lays.at_hand, *self.tokens.at_hand, *lister.remote_rights]
        options += filter(None, [lister.destination])
        options += [
            option for stop in stops if stop.kind == "town" for option in self.tokens.at_town(stop.hex)
        ]
        cities += [[city] for city in tokens.open_links(position.title, position.board, position.company)]
        if not has_steps:
            hexes = [hex for hex in hexes if hex in self._tied_hexes]
        options += [option for hex in hexes for option in self.lays.lays_on(hex)]
        options += [option for each in cities for city in each for option in self.tokens.at_city(city)]
        return self._in_reach(position, dict.fromkeys(options))

    def _in_reach(self, position: Position, options: Iterable[Option]) -> list[Option]:
        return [option for option in options if not option.is_remote or self._approach(position, option)]

    def _approach(self, position: Position, option: Option) -> Hashable:
        """Return how the company comes to the option's place, which is false if it does not."""
        board = position.board
        if option is self.lister.destination:
            return destinations.is_connected(position.title, board, position.company)
        reach = reach_of(position)
        if option.lays:
            is_home = any(home.hex == option.hex for home in board.homes(position.company))
            return is_home or reach.edges.get(option.hex)
        if option.benefit.markers:
            return any(stop in reach.stops for stop in board.tiles[option.hex].places)
        if option.benefit.flags:
            return reach.edges.get(option.hex)
        if option.hex in tokens.token_rules(position.title).links:
            return bool(tokens.reached_links(position.title, board, position.company))
        cities = board.tiles[option.hex].cities
        if (
            len(cities) > 1
            and board.tiles[option.hex] is self.position.board.tiles[option.hex]
            and option.move
        ):
            return cities[option.move.city or 0] in reach.stops
        return tuple([city.city for city in cities if city in reach.stops])

    def _approaches(self, picked: Picked, spare: list[Option]) -> list[Hashable]:
        """Return how the company comes to each picked option, with all the others and the spare ones."""
        return [
            self._approach(self._with_track([each for each in picked if each is not option], spare), option)
            for option in picked
            if option.needs_reach
        ]

    def _extending(
        self, picked: Picked, idle: list[Option], options: list[Option], approaches: list[Hashable]
    ) -> list[Option]:
        """Return those of the options without which the approaches stay as they are. The rest join `idle`."""
        if self._approaches(picked, [*idle, *options]) == approaches:
            idle += options
            return []
        if len(options) == 1:
            return options
        half = len(options) // 2
        first = self._extending(picked, idle, options[:half], approaches)
        return first + self._extending(picked, idle, options[half:], approaches)


def _fits(uses: tuple[str, ...], left: Counter[str]) -> bool:
    return all(uses.count(use) <= left[use] for use in uses)
