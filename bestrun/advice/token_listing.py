"""This module lists the tokens that a turn might place, and the passes that it might open."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from bestrun.advice.listing import LAY, PASS, SPARE, TOKEN, Lister
from bestrun.advice.options import Benefit, Option, site_of
from hexgrid.board import Token
from hexgrid.placed import Place
from routes.model.joined_rules import Chains, JoinedRule
from routes.model.rules import is_never_hurt_by_a_token
from routes.model.run_rules import ExclusiveTrack, Improvement
from titles.model.move import Move
from titles.model.title import Marker
from titles.rules import passes, tokens


class TokenLister:
    def __init__(self, lister: Lister) -> None:
        self.lister = lister
        self.position = lister.position
        self.title = lister.title
        self.company = lister.company
        self._tokens: dict[tuple[str, int | None], list[Option]] = {}
        self._towns: dict[str, Option] = {}

    @cached_property
    def at_hand(self) -> list[Option]:
        """These are the tokens that need no more track to them."""
        tiles = self.position.board.tiles
        hexes = {move.hex: None for move in self.lister.offered if move.kind == "token" and move.hex}
        for name in self.lister.privates:
            if power := self.title.privates[name].places:
                hexes |= dict.fromkeys([hex for hex in power.hexes if hex in tiles])
        cities = [city for hex in hexes for city in tiles[hex].cities]
        return [option for city in cities for option in self.at_city(city) if not option.needs_reach]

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
            self._towns[hex] = replace(option, is_unbounded=self.lister.may_hurt(benefit))
        return [self._towns[hex]]

    def _passes(self, hex: str) -> Iterator[Option]:
        facts = self.title.game
        if not facts or hex not in self.position.board.closed:
            return
        is_remote = not any(move.kind == "pass" and move.hex == hex for move in self.lister.offered)
        for private in (None, facts.pass_private):
            if not passes.objection(self.lister.best_case.source, self.company, private):
                move = Move.open_pass(hex, cost=passes.cost(facts, hex, private), private=private)
                benefit = Benefit(opened=frozenset([hex]))
                option = Option(site_of(move), (private or PASS,), move.cost, hex, move, benefit)
                yield replace(option, needs=self.lister.needs(private), is_remote=is_remote)

    def _tokens_in(self, city: Place) -> Iterator[Option]:
        board = self.position.board
        state = self.lister.best_case.source
        spare = tokens.spare_tokens(self.title, state.board, self.lister.best_case.owner)
        usual = self.lister.best_case.owner.token_cost
        if usual is None:
            usual = tokens.token_cost(self.title, state.board, self.company)
        offered = {
            move.private: move
            for move in self.lister.offered
            if move[:1] == ("token",) and (move.hex, move.city) == (city.hex, city.city)
        }
        for private in (None, *self.lister.privates):
            uses = self._token_uses(city, private)
            if uses is None or Counter(uses) - self.lister.limits:
                continue
            power = self.title.privates[private] if private else None
            owner = self.title.token_owner((power and power.token) or self.company)
            barred = [city] if tokens.token_rules(self.title).several_in_hex else board.tiles[city.hex].cities
            if owner and any(home in barred for home in board.homes(owner)):
                continue
            price = tokens.token_price(state, self.company, usual, city.hex, private)
            move = offered.get(private) or Move.token(city.hex, city.city, cost=price, private=private)
            needs = self.lister.needs(private)
            if spare == 0 and SPARE in uses and self.lister.destination and not self.lister.has_twins:
                needs += (self.lister.destination,)
            is_distant = bool(power and power.places and power.places.hexes and not power.places.needs_reach)
            may_cost_less = self.lister.earns_token or tokens.token_rules(self.title).along_track
            is_full = bool(board.tiles[city.hex].cities) and not board.has_room(city)
            is_full |= not private and self._is_kept(city)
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
                is_unbounded=self.lister.minds_rivals
                or owner != self.company
                or not self._token_only_helps(city.hex),
            )

    def _is_kept(self, city: Place) -> bool:
        board = self.position.board
        state = self.position.source
        if city not in board.tiles[city.hex].cities or city.hex in tokens.token_rules(self.title).links:
            return False
        ignored = (self.company, *state.left_out)
        return not tokens.not_kept(self.title, board, self.position.phase, [city], state.removed, ignored)

    def _token_uses(self, city: Place, private: str | None) -> tuple[str, ...] | None:
        """Return what the token would use, or None if the company or that private may place none there."""
        if not private:
            company = self.position.company_facts
            if self.lister.turns == 1 and city.hex in tokens.token_rules(self.title).links:
                return (TOKEN, SPARE, *[LAY] * self.lister.limits[LAY])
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
        whole = self.lister.problem.run_rules
        rules = [
            rule for each in self.lister.problem.versions() for train in each.trains for rule in train.rules
        ]
        rules += [rule for each in whole if isinstance(each, Improvement) for rule in each.rules]
        is_plain = all(isinstance(each, Improvement | ExclusiveTrack | JoinedRule) for each in whole)
        is_plain &= not any(isinstance(each, Chains) and each.ports.tokened for each in whole)
        return is_plain and all(map(is_never_hurt_by_a_token, rules))
