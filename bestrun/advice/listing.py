"""This module says what a turn allows of each kind, and lists its options other than lays and tokens."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from bestrun.advice.drawbacks import drawbacks
from bestrun.advice.options import Benefit, Option, site_of
from bestrun.advice.turns import with_any_cash
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import START_OF_TURN, EarlierLay
from titles.model.title import DESTINATION
from titles.rules import destinations, moves, rights, tokens
from titles.rules.offers import legal_moves
from titles.rules.track import TrackRules

LAY = "a lay"
UPGRADE = "an upgrade"
CITY = "a tile with a city"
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
        if rules.allowance.cities is not None:
            limits[CITY] = self.turns * rules.allowance.cities - rules.cities_laid
        limits[TOKEN] += not (turn.token_placed or "token" in turn.over)
        spare = tokens.spare_tokens(self.title, state.board, self.best_case.owner)
        may_come_back = any(
            len(state.board.tiles[home.hex].cities) > 1 for home in state.tokens_of(self.company)
        )
        limits[SPARE] = (
            _PLENTY if spare is None else spare + self.earns_token + (may_come_back and self.has_twins)
        )
        for name in self.privates:
            private = self.title.privates[name]
            limits[name] = private.uses - state.uses.count(name)
            if private.lays and private.lays.follows:
                limits[name] = min(limits[name], self.turns)
            limits[f"{name}'s token"] = all(placer != name for placer, _ in state.private_tokens)
            limits[f"{name}'s marker"] = 1 if self.title.marker_of(name) else limits[name]
        return +limits

    @property
    def has_twins(self) -> bool:
        hexes = [home.hex for home in self.position.board.homes(self.company)]
        return len(hexes) > len(set(hexes))

    @property
    def _may_lay_now(self) -> bool:
        turn = self.position.turn
        is_after_token = turn.token_placed and not (self.title.track and self.title.track.token_between_lays)
        return "tile" not in turn.over and not is_after_token

    @cached_property
    def privates(self) -> list[str]:
        """These are the privates whose powers may serve the company."""
        owner = self.best_case.owner
        lent = [name for name in owner.at_hand or () if self.title.privates[name].by_president]
        return list(dict.fromkeys([*owner.privates, *lent, *self.position.turn.powers]))

    def _layers(self) -> Iterator[str | None]:
        if self._may_lay_now or self.turns > 1:
            yield None
        state = self.best_case.source
        for name in self.privates:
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
        return not (is_special or power.unrestricted or power.marker or power.with_token or power.as_one)

    def needs(self, *privates: str | None) -> tuple[Option, ...]:
        return tuple([self.purchases[name] for name in dict.fromkeys(privates) if name in self.purchases])

    # Privates, flags, markers and the destination

    @cached_property
    def at_hand(self) -> list[Option]:
        """These are the privates, flags and markers that can be had now."""
        others = [
            self._other(move, self.best_case)
            for move in self.offered
            if move.kind == "improvement" or (move.kind == "marker" and move.private)
        ]
        return [*self.purchases.values(), *others]

    def _other(self, move: Move, position: Position) -> Option:
        after, cost = effect_of(position, move)
        benefit = Benefit.between(position, after)
        before = position.problem()
        problem = after.problem()
        is_felt = (problem.trains, problem.run_rules) != (before.trains, before.run_rules)
        is_marker = move.kind == "marker"
        may_hurt = self.may_hurt(benefit) or (benefit.tokens and self.minds_rivals)
        return Option(
            site_of(move),
            (f"{move.private}'s marker",) if is_marker else (),
            cost,
            move=move,
            benefit=benefit,
            needs=self.needs(move.private) if is_marker else (),
            needs_reach=False,
            is_unbounded=bool(benefit.lays or may_hurt),
            pays_anywhere=is_felt and not is_marker,
        )

    def may_hurt(self, benefit: Benefit) -> bool:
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
    def earns_token(self) -> bool:
        return bool(self.destination) and tokens.token_rules(self.title).destination == "capital"


def effect_of(position: Position, move: Move) -> tuple[Position, int]:
    """Return the position after the move alone, and what that costs the company all told."""
    state = position.state
    company = state.companies[position.company]
    company.books = company.books._replace(cash=_PLENTY)
    moves.make(state, move)
    cash = company.books.cash
    return Position.of(state), -_PLENTY if cash is None else _PLENTY - cash
