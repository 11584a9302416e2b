"""This module lists a company's options, hex by hex, with what its turn allows of each kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from bestrun.advice.drawbacks import drawbacks
from bestrun.advice.options import NO_BENEFIT, Benefit, Option, reach_of, site_of
from bestrun.advice.turns import with_any_cash
from bestrun.advice.unions import takes_nothing_away, union_of
from hexgrid.board import Token
from hexgrid.placed import Lay, Place, PlacedTile
from hexgrid.shape import shape_of
from hexgrid.tile import NARROW, Tile
from routes.model.rules import is_never_hurt_by_a_token
from routes.model.run_rules import ExclusiveTrack, Improvement
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import START_OF_TURN, EarlierLay
from titles.model.title import DESTINATION, Marker, Title
from titles.rules import destinations, moves, passes, rights, tokens
from titles.rules.offers import legal_moves
from titles.rules.succession import Succession, succession_of
from titles.rules.track import TrackRules

LAY = "a lay"
UPGRADE = "an upgrade"
EXTRA = "an extra lay"
TOKEN = "a token"
SPARE = "a spare token"
PASS = "a pass"
_PLENTY = 1_000_000


class Lister:
    """With `minds_rivals`, whatever might lower a rival's run is unbounded."""

    def __init__(self, position: Position, turns: int, minds_rivals: bool) -> None:
        self.position = position
        self.title = position.title
        self.company = position.company
        self.turns = turns
        self.minds_rivals = minds_rivals
        self.problem = position.problem()
        offered = legal_moves(with_any_cash(position), within=())
        self.purchases = {
            move.private: self._other(move, position) for move in offered if move.kind == "private"
        }
        state = with_any_cash(position).state
        for option in self.purchases.values():
            if option.move:
                moves.make(state, option.move)
        self.best_case = Position.of(state)
        """In this position the company has bought every private that it could, and can pay for anything."""
        self.offered = legal_moves(self.best_case, within=()) if self.purchases else offered
        if turns > 1:
            self.best_case = Position.of(replace(state, turn=START_OF_TURN._replace(first=state.turn.first)))
            self.offered = legal_moves(self.best_case, within=())
        layers = list(self._layers())
        self.stand_ins = frozenset([name for name in layers if name and self._is_like_own_lay(name)])
        """These privates make only lays that the company could make in their place, but for less."""
        self.rules = {each: self._rules_of(each) for each in layers if each not in self.stand_ins}
        self._lays: dict[str, list[Option]] = {}
        self._tokens: dict[tuple[str, int | None], list[Option]] = {}
        self._towns: dict[str, Option] = {}

    # What the turn allows

    @cached_property
    def limits(self) -> Counter[str]:
        turn = self.position.turn
        state = self.best_case.source
        rules = TrackRules(self.best_case, turn.laid)
        later = self.turns - 1
        limits = Counter({TOKEN: later, PASS: later + ("pass" not in turn.over), EXTRA: later})
        if later:
            allowance = TrackRules(Position.of(replace(state, turn=START_OF_TURN))).allowance
            limits.update({LAY: max(allowance.tiles, rules.allowance.tiles), UPGRADE: allowance.upgrades})
        if self._may_lay_now:
            limits[EXTRA] += rules.has_extra_lay()
            if rules.has_ordinary_lay():
                limits[LAY] += rules.allowance.tiles - len(rules.ordinary_lays)
                limits[UPGRADE] += rules.allowance.upgrades - rules.upgrades_made
        limits[TOKEN] += not (turn.token_placed or "token" in turn.over)
        spare = tokens.spare_tokens(self.title, state.board, self.best_case.owner)
        may_come_back = any(
            len(state.board.tiles[home.hex].cities) > 1 for home in state.tokens_of(self.company)
        )
        limits[SPARE] = (
            _PLENTY if spare is None else spare + self._earns_token + (may_come_back and self._has_twins)
        )
        for name in self._privates:
            private = self.title.privates[name]
            limits[name] = private.uses - state.uses.count(name)
            if private.lays and private.lays.follows:
                limits[name] = min(limits[name], self.turns)
            limits[f"{name}'s token"] = all(placer != name for placer, _ in state.private_tokens)
            limits[f"{name}'s marker"] = 1 if self.title.marker_of(name) else limits[name]
        return +limits

    @property
    def _has_twins(self) -> bool:
        hexes = [home.hex for home in self.position.board.homes(self.company)]
        return len(hexes) > len(set(hexes))

    @property
    def _may_lay_now(self) -> bool:
        turn = self.position.turn
        is_after_token = turn.token_placed and not (self.title.track and self.title.track.token_between_lays)
        return "tile" not in turn.over and not is_after_token

    @cached_property
    def _privates(self) -> list[str]:
        """These are the privates whose powers may serve the company."""
        owner = self.best_case.owner
        lent = [name for name in owner.at_hand or () if self.title.privates[name].by_president]
        return list(dict.fromkeys([*owner.privates, *lent, *self.position.turn.powers]))

    def _layers(self) -> Iterator[str | None]:
        if self._may_lay_now or self.turns > 1:
            yield None
        state = self.best_case.source
        for name in self._privates:
            private = self.title.privates[name]
            used = state.uses.count(name)
            if not private.lays or private.lays.cubes == "only" or used >= private.uses:
                continue
            if not (used and private.lays.together) or name in self.position.turn.powers:
                yield name

    def _rules_of(self, layer: str | None) -> TrackRules:
        rules = TrackRules(self.best_case, private=layer)
        if rules.power.follows and not rules.ordinary_lays:
            return TrackRules(self.best_case, (EarlierLay("", upgrade=False),), layer)
        return rules

    def _is_like_own_lay(self, name: str) -> bool:
        private = self.title.privates[name]
        power = private.lays
        if not (power and private.uses_lay and power.needs_reach):
            return False
        is_special = power.tiles or power.removes or power.adds or power.early or power.skips_yellow
        return not (is_special or power.marker or power.with_token or power.as_one)

    def _needs(self, *privates: str | None) -> tuple[Option, ...]:
        return tuple([self.purchases[name] for name in dict.fromkeys(privates) if name in self.purchases])

    # Options that need no reach

    @cached_property
    def at_hand(self) -> list[Option]:
        """These are the options that need no track to them."""
        found = list(self.purchases.values())
        found += [
            self._other(move, self.best_case)
            for move in self.offered
            if move.kind == "improvement" or (move.kind == "marker" and move.private)
        ]
        hexes: dict[str, None] = {}
        for rules in self.rules.values():
            if not rules.power.needs_reach:
                hexes |= dict.fromkeys(rules.open_hexes(self.position.board.tiles))
        found += [option for hex in hexes for option in self.lays_on(hex) if not option.needs_reach]
        hexes = {move.hex: None for move in self.offered if move.kind == "token" and move.hex}
        for name in self._privates:
            if power := self.title.privates[name].places:
                hexes |= dict.fromkeys([hex for hex in power.hexes if hex in self.position.board.tiles])
        cities = [city for hex in hexes for city in self.position.board.tiles[hex].cities]
        return found + [option for city in cities for option in self.at_city(city) if not option.needs_reach]

    def _other(self, move: Move, position: Position) -> Option:
        after, cost = _effect(position, move)
        benefit = Benefit.between(position, after)
        before = position.problem()
        problem = after.problem()
        is_felt = (problem.trains, problem.run_rules) != (before.trains, before.run_rules)
        is_marker = move.kind == "marker"
        may_hurt = self._may_hurt(benefit) or (benefit.tokens and self.minds_rivals)
        return Option(
            site_of(move),
            (f"{move.private}'s marker",) if is_marker else (),
            cost,
            move=move,
            benefit=benefit,
            needs=self._needs(move.private) if is_marker else (),
            needs_reach=False,
            is_unbounded=bool(benefit.lays or may_hurt),
            pays_anywhere=is_felt and not is_marker,
        )

    def _may_hurt(self, benefit: Benefit) -> bool:
        """Say whether some run could earn less for it."""
        names = {*benefit.flags, *benefit.privates, *[each.marker for each in benefit.markers]}
        if not names.isdisjoint(self.title.cached(drawbacks)):
            return True
        asked = self.title.board_questions
        return asked is not None and any(
            token.company in asked.tokens_of or token.hex in asked.token_at for token in benefit.tokens
        )

    @cached_property
    def remote_rights(self) -> list[Option]:
        """These are the flags that the company could buy once it has track to their hexes."""
        found = []
        offered = {move.flag for move in self.offered}
        for name, flag in self.title.flags.items():
            hex = rights.hex_needed(self.title, self.company, name)
            is_left = rights.is_left(self.best_case.source, self.company, name)
            if hex and is_left and flag.price is not None and name not in offered:
                option = self._other(Move.improve(name, cost=flag.price), self.best_case)
                found.append(replace(option, hex=hex, needs_reach=True, is_remote=True))
        return found

    @cached_property
    def destination(self) -> Option | None:
        """This is the company's arrival at its destination, if that is to come and can bear on this run."""
        owner = self.position.owner
        hex = self.position.company_facts.destination
        reward = tokens.token_rules(self.title).destination
        if not hex or reward not in ("token", "capital") or DESTINATION in owner.flags | owner.goals_met:
            return None
        is_connected = destinations.is_connected(self.title, self.position.board, self.company)
        if is_connected and not any(move.kind == "destination" for move in self.offered):
            return None
        move = Move.destination_token(hex)
        option = self._other(move, self.position)
        return replace(option, hex=hex, needs_reach=not is_connected, is_remote=not is_connected)

    @property
    def _earns_token(self) -> bool:
        return bool(self.destination) and tokens.token_rules(self.title).destination == "capital"

    # Tokens and passes

    def at_city(self, city: Place) -> list[Option]:
        """Return the tokens that might go into a city, and the ways to open it."""
        key = (city.hex, city.city)
        if key not in self._tokens:
            self._tokens[key] = [*self._passes(city.hex), *self._tokens_in(city)]
        return self._tokens[key]

    def at_town(self, hex: str) -> list[Option]:
        """Return the token that might go on a town, where the title allows one."""
        name = tokens.token_rules(self.title).on_towns
        if not name or any(each[:2] == (hex, name) for each in self.position.markers):
            return []
        if hex not in self._towns:
            move = Move.place_marker(hex, name)
            benefit = Benefit(markers=(Marker(hex, name, self.company),))
            option = Option(site_of(move), (TOKEN, SPARE), 0, hex, move, benefit, is_remote=True)
            self._towns[hex] = replace(option, is_unbounded=self._may_hurt(benefit))
        return [self._towns[hex]]

    def _passes(self, hex: str) -> Iterator[Option]:
        facts = self.title.game
        if not facts or hex not in self.position.board.closed:
            return
        is_remote = not any(move.kind == "pass" and move.hex == hex for move in self.offered)
        for private in (None, facts.pass_private):
            if not passes.objection(self.best_case.source, self.company, private):
                move = Move.open_pass(hex, cost=passes.cost(facts, hex, private), private=private)
                benefit = Benefit(opened=frozenset([hex]))
                option = Option(site_of(move), (private or PASS,), move.cost, hex, move, benefit)
                yield replace(option, needs=self._needs(private), is_remote=is_remote)

    def _tokens_in(self, city: Place) -> Iterator[Option]:
        board = self.position.board
        state = self.best_case.source
        spare = tokens.spare_tokens(self.title, state.board, self.best_case.owner)
        usual = self.best_case.owner.token_cost
        if usual is None:
            usual = tokens.token_cost(self.title, state.board, self.company)
        offered = {
            move.private: move
            for move in self.offered
            if move[:1] == ("token",) and (move.hex, move.city) == (city.hex, city.city)
        }
        for private in (None, *self._privates):
            uses = self._token_uses(city, private)
            if uses is None or Counter(uses) - self.limits:
                continue
            power = self.title.privates[private] if private else None
            owner = self.title.token_owner((power and power.token) or self.company)
            barred = [city] if tokens.token_rules(self.title).several_in_hex else board.tiles[city.hex].cities
            if owner and any(home in barred for home in board.homes(owner)):
                continue
            price = tokens.token_price(state, self.company, usual, city.hex, private)
            move = offered.get(private) or Move.token(city.hex, city.city, cost=price, private=private)
            needs = self._needs(private)
            if spare == 0 and SPARE in uses and self.destination and not self._has_twins:
                needs += (self.destination,)
            is_distant = bool(power and power.places and power.places.hexes and not power.places.needs_reach)
            may_cost_less = self._earns_token or tokens.token_rules(self.title).along_track
            is_full = bool(board.tiles[city.hex].cities) and not board.has_room(city)
            yield Option(
                site_of(move),
                uses,
                0 if may_cost_less else move.cost,
                city.hex,
                move,
                Benefit(tokens=(Token(city.hex, city.city or 0, owner),)),
                needs=needs,
                needs_reach=private not in offered and not is_distant,
                is_remote=private not in offered and not is_distant,
                needs_room=private not in offered and is_full and not (power and power.adds_slot),
                is_unbounded=self.minds_rivals
                or owner != self.company
                or not self._token_only_helps(city.hex),
            )

    def _token_uses(self, city: Place, private: str | None) -> tuple[str, ...] | None:
        """Return what the token would use, or None if the company or that private may place none there."""
        if not private:
            company = self.position.company_facts
            if self.turns == 1 and city.hex in tokens.token_rules(self.title).links:
                return (TOKEN, SPARE, *[LAY] * self.limits[LAY])
            return (TOKEN, SPARE) if company.places_tokens and not company.neutral_tokens else None
        facts = self.title.privates[private]
        power = facts.places
        if not power or city.hex not in (power.hexes or [city.hex]):
            return None
        uses = [f"{private}'s token"]
        if not power.besides:
            uses.append(TOKEN)
        if not facts.extra_token:
            uses.append(SPARE)
        return tuple(uses)

    def _token_only_helps(self, hex: str) -> bool:
        """Say whether a token there surely does not lower the best total, whichever others are placed."""
        asked = self.title.board_questions
        if asked and (self.company in asked.tokens_of or hex in asked.token_at):
            return False
        return self._rules_like_tokens

    @cached_property
    def _rules_like_tokens(self) -> bool:
        whole = self.problem.run_rules
        rules = [rule for each in self.problem.versions() for train in each.trains for rule in train.rules]
        rules += [rule for each in whole if isinstance(each, Improvement) for rule in each.rules]
        is_plain = all(isinstance(each, Improvement | ExclusiveTrack) for each in whole)
        return is_plain and all(map(is_never_hurt_by_a_token, rules))

    # Lays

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
        uses = (EXTRA,) if laid.extra and not layer else self._lay_uses(layer, laid.upgrade)
        if Counter(uses) - self.limits:
            return
        old = self.position.board.tiles[hex]
        if self._is_only_lay(uses):
            lays = _distinct(
                [Lay(hex, self.title.tile(each.tile), each.rotation) for each in rules.lays([hex])]
            )
        else:
            lays = self._successors(old, layer)
        blockers = [name for name in self.purchases if name and hex in self.title.privates[name].blocks]
        is_remote = rules.power.needs_reach and hex not in self.hexes_in_reach
        base = Option(("tile", hex), uses, hex=hex, layers=(layer,), needs=self._needs(layer, *blockers))
        base = replace(base, needs_reach=rules.power.needs_reach, is_remote=is_remote)
        by_effect: dict[tuple[Benefit, int, bool], list[Lay]] = defaultdict(list)
        effects: dict[str, tuple[Benefit, int]] = {}
        for lay in lays:
            if lay.tile.name not in effects:
                effects[lay.tile.name] = self._side_effect(lay, layer)
            by_effect[(*effects[lay.tile.name], self._has_own_rule(old, (lay,)))].append(lay)
        for (benefit, charge, _), alike in by_effect.items():
            costs = [charge + self._least_cost(rules, lay) for lay in alike]
            yield self._with_lays(replace(base, benefit=benefit), tuple(alike), tuple(costs))

    def _further_lays(self, first: Option) -> Iterator[Option]:
        for layer, rules in self.rules.items():
            uses = (*first.uses, *self._lay_uses(layer, is_upgrade=True))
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
                needs = tuple(dict.fromkeys((*first.needs, *self._needs(layer))))
                option = replace(first, uses=uses, layers=(*first.layers, layer), needs=needs)
                yield self._with_lays(
                    option, lays, (min(first.cost, 0) if self.turns > 1 else first.cost,) * len(lays)
                )

    def _lay_uses(self, layer: str | None, is_upgrade: bool) -> tuple[str, ...]:
        rules = self.rules[layer]
        uses = [layer] if layer else []
        if layer and is_upgrade and rules.power.upgrades == "alone":
            uses *= self.title.privates[layer].uses
        if rules.power.as_one:  # only the first of its lays counts, and any of them may be that
            return tuple(uses)
        if rules.uses_lay:
            uses.append(LAY)
        if rules.uses_lay and is_upgrade:
            uses.append(UPGRADE)
            if not rules.allowance.mixed and not (self.turns > 1 and rules.turn.first):
                uses += [LAY] * (rules.allowance.tiles - 1)
        return tuple(uses)

    def _is_only_lay(self, uses: tuple[str, ...]) -> bool:
        """Say whether nothing in the turn could come before such a lay, and make more tiles legal."""
        if self.turns > 1 or list(self.rules) != [None] or self.purchases or self.stand_ins:
            return False
        rules = self.rules[None]
        has_more = rules.track.token_between_lays or rules.succession.extra_hexes
        return not has_more and uses.count(LAY) == self.limits[LAY]

    def _successors(self, old: PlacedTile, layer: str | None) -> tuple[Lay, ...]:
        """Return the lays that fit on a tile, in reach or not."""
        rules = self.rules[layer]
        succession = succession_of(self.title, self.position.phase, old.hex in rules.mines, layer)
        colors = rules.colors
        if rules.allowance.colors is not None and self.turns == 1:
            colors = tuple([color for color in colors if color in rules.allowance.colors])
        fitting = self.title.cached(_distinct_successors, succession, old)
        lays = [lay for lay in fitting if lay.tile.color in colors or lay.tile.name in rules.power.tiles]
        return tuple([lay for lay in lays if lay.tile.name not in self._sold_out])

    @cached_property
    def _sold_out(self) -> set[str]:
        """These tiles are all on the board, and no upgrade of this turn could give one back."""
        rules = TrackRules(self.best_case)
        gone = {name for name in self.title.limited_tiles if rules.is_scarce(self.title.tile(name), 1)}
        if self.turns > 1 or rules.allowance.mixed or len(self.rules) > 1:
            gone -= {lay.tile.name for lay in self.position.board.lays if rules.open_hexes([lay.hex])}
        return gone

    def _least_cost(self, rules: TrackRules, lay: Lay) -> int:
        has_cubes = rules.track.cubes or rules.track.cube_value
        if has_cubes or rules.power.as_one or self.stand_ins or self._has_later_discount:
            return -rules.costs.income(lay.hex)
        return rules.cost(lay) - rules.costs.income(lay.hex)

    @cached_property
    def _has_later_discount(self) -> bool:
        discounts = self.title.track.discounts if self.title.track else ()
        return any(
            each.for_lay and not self.best_case.privates.isdisjoint(each.private or ()) for each in discounts
        )

    def _side_effect(self, lay: Lay, layer: str | None) -> tuple[Benefit, int]:
        """Return what the title's events add to a lay, and what they charge for it."""
        move = Move.lay(lay.hex, lay.tile.name, lay.rotation, private=layer)
        if not moves.may_set_off_more(self.title, move):
            return NO_BENEFIT, 0
        after, charge = _effect(self.best_case, move)
        benefit = Benefit.between(self.best_case, after)
        benefit = benefit._replace(lays=tuple([each for each in benefit.lays if each.hex != lay.hex]))
        return benefit, charge + self.rules[layer].costs.income(lay.hex)

    def _with_lays(self, option: Option, lays: tuple[Lay, ...], costs: tuple[int, ...]) -> Option:
        old = self.position.board.tiles[option.hex]
        track = self.title.cached(union_of, old, lays)
        is_unbounded = not track or bool(option.benefit.lays) or self._has_own_rule(old, lays)
        is_unbounded |= self._may_hurt(option.benefit)
        if self.minds_rivals and not all(takes_nothing_away(old, lay) for lay in lays):
            is_unbounded = True
        return replace(
            option, lays=lays, costs=costs, cost=min(costs), track=track, is_unbounded=is_unbounded
        )

    def _has_own_rule(self, old: PlacedTile, lays: tuple[Lay, ...]) -> bool:
        """Say whether a rule reads the tile on this hex in such a way that more track might earn less."""
        if any(isinstance(rule, ExclusiveTrack) and rule.hex == old.hex for rule in self.problem.run_rules):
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


def _effect(position: Position, move: Move) -> tuple[Position, int]:
    """Return the position after the move alone, and what that costs the company all told."""
    state = position.state
    company = state.companies[position.company]
    company.books = company.books._replace(cash=_PLENTY)
    moves.make(state, move)
    cash = company.books.cash
    return Position.of(state), -_PLENTY if cash is None else _PLENTY - cash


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
