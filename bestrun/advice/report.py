"""This module holds advice, and lays it out as a report."""

from dataclasses import dataclass, replace
from typing import Any

from bestrun.advice.moves import Pair, Plan, Threat
from bestrun.advice.purchases import for_next_run
from bestrun.advice.turns import next_turn
from bestrun.advice.what_if import made
from bestrun.advice.wording import describe_move, describe_plan
from bestrun.render.report import heading
from bestrun.render.text import columns, lines
from bestrun.result import Result
from titles.model.move import Move
from titles.model.position import Position
from titles.rules import destinations
from titles.rules.omissions import way_to_more_cash

SHOWN = 15
CUT_SHORT = "Not proven: time ran out. Each gain is exact, but a better move may not have been tried."


@dataclass(frozen=True)
class Advice:
    now: Result
    moves: tuple[Move, ...] = ()
    """The greatest gain comes first, and of equal ones the cheapest."""
    pair: Pair | None = None
    """These are the best two lays, if they were asked for and the company has two."""
    notes: tuple[str, ...] = ()
    """These say what was assumed, where it could change the advice."""
    plans: tuple[Plan, ...] | None = None
    """These are the best whole turns that gain anything, if they were asked for."""
    cut_short: bool = False
    """It is true if time ran out: each gain is exact, but some moves and plans were never tried."""
    supposed: Result | None = None
    """This is a trainless company's run with the train on sale. Tiles and tokens gain over that."""
    next_total: int | None = None
    """A train gains over this, the next turn's best total, if that is not today's."""
    bound: int | None = None
    """If the plans were cut short, none that is missing does better than this, where that is known."""
    with_more_cash: Plan | None = None
    """This beats the plans, but the company would first have to raise cash, which no plan does."""
    untried: tuple[str, ...] = ()
    """These are ways in which the company might raise its run, and which no plan tries."""
    threats: tuple[Threat, ...] | None = None
    """These are the rivals' most harmful moves, the worst first, if they were asked for."""
    turns: int = 1
    """Each plan is for this many turns."""
    by_net_gain: bool = False
    """It is true if the plans are ranked by their gain less the rivals'."""

    @property
    def proven(self) -> bool:
        """It is true if every move was tried, in a position whose best run is not in doubt."""
        return self.now.optimal and not (self.cut_short or self.with_more_cash or self.untried)

    def after(self, plan: Plan) -> Position:
        """Return the position once the plan is carried out."""
        position = (self.supposed or self.now).position
        if self.turns == 1:
            return made(position, plan.moves)
        return made(next_turn(made(ahead(position), plan.moves)), plan.later)

    def to_dict(self) -> dict[str, Any]:
        moves = [move.to_dict() for move in self.moves]
        data: dict[str, Any] = {"company": self.now.position.company, "total": self.now.total, "moves": moves}
        data |= {"notes": list(self.notes), "proven": self.proven}
        if self.untried:
            data["untried"] = list(self.untried)
        if self.plans is not None:
            data["plans"] = [plan.to_dict() for plan in self.plans]
        if self.bound is not None:
            data["bound"] = self.bound
        if self.with_more_cash:
            data["with_more_cash"] = self.with_more_cash.to_dict()
        if self.next_total is not None:
            data["next_total"] = self.next_total
        if self.threats is not None:
            data["threats"] = [threat.to_dict() for threat in self.threats]
        if self.supposed:
            data["supposed"] = {"train": self.supposed.position.train_names[-1], "total": self.supposed.total}
        if self.now.doubts:
            data["doubts"] = list(self.now.doubts)
        if self.pair:
            data["pair"] = self.pair.to_dict()
        return data

    def __str__(self) -> str:
        return describe_advice(self)


def ahead(position: Position) -> Position:
    """Return the position for a plan of two turns, which has the trains of the second's run."""
    return position.with_trains(for_next_run(position).trains)


def describe_advice(advice: Advice, everything: bool = False) -> str:
    position = replace(advice.now.position, doubts=())
    parts = [
        [heading(position), *_standing(advice), *advice.now.warnings],
        _plans(advice, position),
        _with_more_cash(advice, position),
        _single_moves(advice, position, everything),
        _pair(advice, position),
        _threats(advice, position),
        _cut_short(advice),
        [f"Not proven: no plan tries {each}." for each in advice.untried],
        list(advice.notes),
    ]
    return "\n\n".join(lines(part) for part in parts if part)


def _standing(advice: Advice) -> list[str]:
    position = advice.now.position
    money = position.title.money
    run = "proven best run" if advice.now.optimal else "best run found"
    found = [f"The {run} now totals {money(advice.now.total)}."]
    if position.turn.has_run:
        found.append(f"{position.company} has run in this turn, so it is too late for track and tokens.")
    elif supposed := advice.supposed:
        train = supposed.position.train_names[-1]
        found = [
            f"{position.company} has no train. Tiles and tokens are ranked for a {train}-train, "
            f"which is on sale, and would now earn {money(supposed.total)}."
        ]
    if advice.next_total is not None:
        trains = ", ".join(for_next_run(position).train_names) or "no train"
        gains = "a train or a plan of two turns" if advice.turns > 1 else "a train"
        found.append(
            f"Its next run, with {trains}, totals {money(advice.next_total)}, and {gains} gains over that."
        )
    return found


def _plans(advice: Advice, position: Position) -> list[str]:
    span = "two turns" if advice.turns > 1 else "whole turns"
    if not advice.plans:
        if advice.plans is None or advice.cut_short or position.turn.has_run:
            return []
        return [f"No {span} gain on the rivals." if advice.by_net_gain else f"No {span} raise it."]
    rows: list[tuple[object, ...]] = [("Gain", "Cost", f"Best {span}")]
    if advice.by_net_gain:
        rows = [("Gain", "Cost", f"Best {span}, by gain less the rivals'")]
    for plan in advice.plans:
        rows.append((f"{plan.gain:+}", plan.cost, describe_plan(position, plan)))
        if plan.rivals:
            changes = ", ".join(f"{id} {gain:+}" for id, gain in plan.rivals.items())
            rows.append(("", "", f"  Rivals: {changes}. Net: {plan.net_gain:+}."))
    return columns(rows, ">><")


def _with_more_cash(advice: Advice, position: Position) -> list[str]:
    if not (plan := advice.with_more_cash):
        return []
    words = describe_plan(position, plan)
    cost = position.title.money(plan.cost)
    return [f"If it {way_to_more_cash(position)} to have {cost}, it can gain {plan.gain}: {words}."]


def _single_moves(advice: Advice, position: Position, everything: bool) -> list[str]:
    moves = advice.moves
    shown = list(moves)
    if not everything:
        shown = [move for move in moves if move.gain > 0][:SHOWN]
        shown += _arrivals(position, [move for move in moves if move.gain <= 0])[:1]
    if not shown:
        if not advice.cut_short and (moves or advice.plans is None):
            return ["No single move raises it."]
        return []
    rows = dict.fromkeys((f"{move.gain:+}", move.cost, describe_move(position, move)) for move in shown)
    table = columns([("Gain", "Cost", "Move"), *rows], ">><")
    if rest := [move for move in moves if move not in shown]:
        most = f"{rest[0].gain} or less" if rest[0].gain > 0 else "nothing"
        table.append(f"{len(rest)} other {'move gains' if len(rest) == 1 else 'moves gain'} {most}.")
    return table


def _arrivals(position: Position, moves: list[Move]) -> list[Move]:
    """Return the lays that join the company to its destination, which are worth naming whatever they gain."""
    title = position.title
    id = position.company
    if not position.company_facts.destination or destinations.is_connected(title, position.board, id):
        return []
    lays = [move for move in moves if move.kind == "tile"]
    return [lay for lay in lays if destinations.is_due(made(position, [lay]).state, id)]


def _pair(advice: Advice, position: Position) -> list[str]:
    pair = advice.pair
    if pair is None:
        return []
    if pair.gain <= 0:
        return ["No pair of lays raises it."]
    lays = describe_plan(position, Plan(tuple(map(Move.of, pair.lays)), pair.gain))
    return [f"Best pair of lays: {lays}. It gains {pair.gain} and costs {pair.cost}."]


def _threats(advice: Advice, position: Position) -> list[str]:
    if advice.threats is None or (advice.cut_short and not advice.threats):
        return []
    if not advice.threats:
        return ["No rival can lower it with one lay or token."]
    rows = []
    for rival, move, loss in advice.threats:
        theirs = next_turn(Position.of(position.state, rival))
        rows.append((f"{-loss:+}", rival, describe_move(theirs, move)))
    return columns([("Loss", "Rival", "Threat"), *rows], "><<")


def _cut_short(advice: Advice) -> list[str]:
    if not advice.cut_short:
        return []
    if advice.bound is None:
        return [CUT_SHORT]
    return [CUT_SHORT, f"No plan gains more than {advice.bound}."]
