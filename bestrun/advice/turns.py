"""This module finds a legal order for some options, with the loans that they need."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from bestrun.advice.moves import Plan
from bestrun.advice.options import Option, relaxed, site_of
from hexgrid.placed import Lay
from hexgrid.shape import shape_of
from routes.clock import Clock
from titles.model.move import Move, TileLay
from titles.model.position import Position
from titles.model.state import START_OF_TURN
from titles.model.title import DESTINATION, Title
from titles.rules import treasury
from titles.rules.moves import after
from titles.rules.offers import legal_moves, private_moves
from titles.rules.track import TrackRules

Steps = tuple[tuple[Option, int], ...]
"""Each option that is yet to be made comes with how many of its tiles have been laid."""


class Turn(NamedTuple):
    """These are legal moves, of this turn and of any next one, and the position that they lead to."""

    position: Position
    moves: tuple[Move, ...] = ()
    later: tuple[Move, ...] = ()
    is_second: bool = False

    @property
    def sites(self) -> frozenset[Hashable]:
        moves = [move for move in (*self.moves, *self.later) if not is_cube(self.position.title, move)]
        return frozenset([site_of(move) for move in moves if move.kind not in ("loan", "destination")])

    @property
    def rank(self) -> tuple[int, int, int]:
        """Of two ways to the same position, that with the lower rank is the better."""
        return Plan(self.moves, 0, self.later).cost, len(self.moves) + len(self.later), len(self.later)

    @property
    def outcome(self) -> Hashable:
        """This is the same for turns that allow the same moves from here on, if cash is no object."""
        position = self.position
        done = (frozenset(position.turn.laid), position.turn.token_placed, self.is_second)
        state = position.source
        return position.board, position.privates, tuple(sorted(state.cubes)), tuple(sorted(state.uses)), done

    def then(self, move: Move, position: Position) -> "Turn":
        if self.is_second:
            return self._replace(position=position, later=(*self.later, move))
        return self._replace(position=position, moves=(*self.moves, move))


class TurnFinder:
    """The `stand_ins` are the privates that may make a lay in the company's place."""

    def __init__(self, position: Position, turns: int, stand_ins: frozenset[str], clock: Clock) -> None:
        self.start = Turn(position)
        self.turns = turns
        self.stand_ins = stand_ins
        self.clock = clock
        self.is_short_of_cash = False
        self._offers: dict[Hashable, list[Move]] = {}
        self._turns: dict[Hashable, Turn | None] = {}

    def cheapest(self, picked: tuple[Option, ...]) -> Turn | None:
        """Return the cheapest legal turn that makes just these options, none of which has a choice of lay.

        Builder cubes are placed only if it could not be made without them.
        """
        position = self.start.position
        start = self.start
        left = list(picked)
        if self.turns == 1 and all(option.cost >= 0 for option in picked):
            start = self._with_purchases(start, left)
        hexes = {option.hex for option in picked if option.benefit.tokens and option.uses}
        tokens = {token for token in relaxed(position, picked).board.tokens if token.hex in hexes}
        steps = tuple([(option, 0) for option in left])
        track = position.title.track
        has_cubes = bool(track and (track.cubes or track.cube_value))
        for with_cubes in sorted({False, has_cubes}):
            ended = self._completions(start, steps, with_cubes, {})
            if right := [turn for turn in ended if tokens.issubset(turn.position.board.tokens)]:
                return min(right, key=lambda turn: turn.rank)
        return None

    def _with_purchases(self, turn: Turn, left: list[Option]) -> Turn:
        """Buy the privates that can be had at once, and take them from `left`.

        Where nothing brings in cash, to put one off gains nothing, and each would double the orders to try.
        """
        for option in [each for each in left if each.move and each.move.kind == "private"]:
            offers = [
                move for move in self._offered(turn, "") if _serves(turn.position.title, move, option, 0)
            ]
            if offers and (made := self._paid(turn, offers[0])):
                turn = made
                left.remove(option)
        return turn

    def _completions(
        self, turn: Turn, steps: Steps, with_cubes: bool, seen: dict[Hashable, tuple[int, int, int]]
    ) -> Iterator[Turn]:
        self.clock.check()
        position = turn.position
        steps = tuple([step for step in steps if not _has_come_by_itself(position, step[0])])
        key = (frozenset(steps), turn.outcome)
        if key in seen and seen[key] <= turn.rank:
            return
        seen[key] = turn.rank
        if not steps:
            yield turn
            return
        for number, (option, done) in enumerate(steps):
            rest = (*steps[:number], *steps[number + 1 :])
            if done + 1 < len(option.layers):
                rest += ((option, done + 1),)
            for move in self._offered(turn, option.hex if option.lays else ""):
                if is_cube(position.title, move):
                    if with_cubes and option.lays and (made := self._paid(turn, move)):
                        yield from self._completions(made, steps, with_cubes, seen)
                elif _serves(position.title, self._as_own(move), option, done) and (
                    made := self._paid(turn, move)
                ):
                    yield from self._completions(made, rest, with_cubes, seen)
        if self.turns > 1 and not turn.is_second:
            second = turn._replace(position=next_turn(position), is_second=True)
            yield from self._completions(second, steps, with_cubes, seen)

    def _as_own(self, move: Move) -> Move:
        if move.kind == "tile" and move.private in self.stand_ins:
            return move._replace(private=None)
        return move

    def _offered(self, turn: Turn, hex: str) -> list[Move]:
        """Return the lays on the hex or, if none is given, the other moves."""
        key = (turn.outcome, turn.position.turn.over, turn.position.flags, turn.position.markers, hex)
        if key not in self._offers:
            moves = legal_moves(with_any_cash(turn.position), within=[hex] if hex else ())
            self._offers[key] = [move for move in moves if not hex or (move.kind, move.hex) == ("tile", hex)]
        return self._offers[key]

    def _paid(self, turn: Turn, move: Move) -> Turn | None:
        key = (*turn[1:], move)
        if key not in self._turns:
            self._turns[key] = _paid_for(turn, move)
            self.is_short_of_cash |= self._turns[key] is None
        return self._turns[key]


def _paid_for(turn: Turn, move: Move) -> Turn | None:
    """Return the turn with the move, after the loans that it needs, or None if it cannot be paid for."""
    while move.cost > means_of(turn.position, move.kind == "tile"):
        if not (loan := with_loan(turn.position)):
            return None
        turn = turn.then(*loan)
    return turn.then(move, Position.of(after(turn.position.state, move)))


def means_of(position: Position, is_for_track: bool) -> float:
    """Return what the company can pay without asking for a loan. For track, some titles lend unasked."""
    cash = position.owner.books.cash
    if is_for_track:
        return treasury.means_for_track(position.source, position.company, cash)
    return math.inf if cash is None else max(cash, 0)


def with_loan(position: Position) -> tuple[Move, Position] | None:
    """Return a loan that the company may take, if there is one, and the position after it."""
    if position.owner.books.loans is None:
        return None
    for move in legal_moves(position, within=()):
        if move.kind == "loan":
            return move, Position.of(after(position.state, move))
    return None


def with_any_cash(position: Position) -> Position:
    if position.owner.books.cash is None:
        return position
    state = position.state
    company = state.companies[position.company]
    company.books = company.books._replace(cash=None)
    return Position.of(state)


def with_deals(position: Position) -> Position | None:
    """Return the position in which other players would sell their privates too, if one could be paid for."""
    state = position.state
    company = state.companies[position.company]
    at_hand = company.at_hand
    if at_hand is None:
        return None
    means = math.inf if company.books.cash is None else company.books.cash
    offers = private_moves(state, replace(company, at_hand=None))
    deals = [move.private or "" for move in offers if move.private not in at_hand and move.cost <= means]
    if not deals:
        return None
    company.at_hand = (*at_hand, *deals)
    return Position.of(state)


def next_turn(position: Position) -> Position:
    """Return the position as the company's next turn begins, by when its cash cannot be known."""
    return with_any_cash(Position.of(replace(position.state, turn=START_OF_TURN)))


def is_cube(title: Title, move: Move) -> bool:
    return title.following is not None and move.tile in title.following.ignored_tiles


def distinct_lays(rules: TrackRules) -> Iterable[TileLay]:
    """Return the legal lays, less the rotations of a tile that look like an earlier one."""
    looks: dict[Hashable, TileLay] = {}
    for lay in rules.lays():
        looks.setdefault((lay.hex, lay.tile, shape_of(rules.title.tile(lay.tile), lay.rotation).look), lay)
    return looks.values()


def _has_come_by_itself(position: Position, option: Option) -> bool:
    is_arrival = option.move is not None and option.move.kind == "destination"
    return is_arrival and DESTINATION in position.owner.goals_met


def _serves(title: Title, move: Move, option: Option, done: int) -> bool:
    """Say whether the move is the option's next."""
    if option.move:
        return move._replace(cost=0, city=None) == option.move._replace(cost=0, city=None)
    if move.private != option.layers[done]:
        return False
    lay = Lay(option.hex, title.tile(move.tile), move.rotation or 0)
    (goal,) = option.lays
    if done + 1 < len(option.layers):
        return lay.exits <= goal.exits
    return lay.tile == goal.tile and shape_of(*lay[1:]).look == shape_of(*goal[1:]).look
