"""This module holds advice, and puts it in words."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from bestrun.advice.moves import Pair, Plan
from bestrun.advice.what_if import made
from bestrun.render.report import heading
from bestrun.render.text import columns, lines
from bestrun.result import Result
from titles.model.move import Move, TileLay
from titles.model.position import Position

SHOWN = 15
CUT_SHORT = "Not proven: time ran out. Each gain is exact, but a better move may not have been tried."


@dataclass(frozen=True)
class Advice:
    now: Result
    moves: tuple[Move, ...]
    """The greatest gain comes first, and of equal ones the cheapest."""
    pair: Pair | None
    """These are the best two lays, if they were asked for and the company has two."""
    notes: tuple[str, ...]
    """These say what was assumed, and what is left out."""
    plans: tuple[Plan, ...] | None = None
    """These are the best whole turns that gain anything, if they were asked for."""
    cut_short: bool = False
    """It is true if time ran out: each gain is exact, but some moves and plans were never tried."""
    supposed: Result | None = None
    """This is a trainless company's run with the train on sale. Tiles and tokens gain over that."""

    @property
    def proven(self) -> bool:
        """It is true if every move was tried, in a position whose best run is not in doubt."""
        return self.now.optimal and not self.cut_short

    def after(self, plan: Plan) -> Position:
        """Return the position once the plan is carried out."""
        return made((self.supposed or self.now).position, plan.moves)

    def to_dict(self) -> dict[str, Any]:
        moves = [move.to_dict() for move in self.moves]
        data = {"total": self.now.total, "moves": moves, "notes": list(self.notes), "proven": self.proven}
        if self.plans is not None:
            data["plans"] = [plan.to_dict() for plan in self.plans]
        if self.supposed:
            data["supposed"] = {"train": self.supposed.position.train_names[-1], "total": self.supposed.total}
        if self.now.doubts:
            data["doubts"] = list(self.now.doubts)
        if self.pair:
            data["pair"] = self.pair.to_dict()
        return data

    def __str__(self) -> str:
        return describe_advice(self)


def describe_advice(advice: Advice, everything: bool = False) -> str:
    position = advice.now.position
    parts = [[heading(position), _standing(advice), *advice.now.warnings], _single_moves(advice, everything)]
    if advice.pair and advice.pair.gain <= 0:
        parts.append(["No pair of lays raises it."])
    elif pair := advice.pair:
        lays = ", then ".join(_lay(position, lay) for lay in pair.lays)
        parts.append([f"Best pair of lays: {lays}. It gains {pair.gain} and costs {pair.cost}."])
    if advice.plans:
        rows = [(f"{plan.gain:+}", plan.cost, describe_plan(position, plan)) for plan in advice.plans]
        parts.append(columns([("Gain", "Cost", "Best whole turns"), *rows], ">><"))
    elif advice.plans is not None and not advice.cut_short:
        parts.append(["No turn of lays and a token raises it."])
    if advice.cut_short:
        parts.append([CUT_SHORT])
    return "\n\n".join(lines(part) for part in (*parts, advice.notes) if part)


def describe_plan(position: Position, plan: Plan) -> str:
    words = []
    for move in plan.moves:
        words.append(_move(position, move))
        position = made(position, [move])
    return ", then ".join(words)


def _standing(advice: Advice) -> str:
    position = advice.now.position
    if supposed := advice.supposed:
        train = supposed.position.train_names[-1]
        return (
            f"{position.company} has no train. Tiles and tokens are ranked for a {train}-train, "
            f"which is on sale, and would now earn {position.title.money(supposed.total)}."
        )
    run = "proven best run" if advice.now.optimal else "best run found"
    return f"The {run} now totals {position.title.money(advice.now.total)}."


def _single_moves(advice: Advice, everything: bool) -> list[str]:
    moves = advice.moves
    shown = moves if everything else [move for move in moves if move.gain > 0][:SHOWN]
    if not shown:
        if not advice.cut_short and (moves or not advice.plans):
            return ["No single move raises it."]
        return []
    rows = [(f"{move.gain:+}", move.cost, _move(advice.now.position, move)) for move in shown]
    table = columns([("Gain", "Cost", "Move"), *rows], ">><")
    if rest := moves[len(shown) :]:
        most = f"{rest[0].gain} or less" if rest[0].gain > 0 else "nothing"
        table.append(f"{len(rest)} other {'move gains' if len(rest) == 1 else 'moves gain'} {most}.")
    return table


def _lay(position: Position, lay: TileLay | Move) -> str:
    return f"tile {lay.tile} at rotation {lay.rotation} on {position.board.describe(lay.hex or '')}"


def _move(position: Position, move: Move) -> str:
    if move.hex is None:
        after = made(position, [move])
        gone = Counter([*position.train_names, move.train]) - Counter(after.train_names)
        effects = []
        if after.phase != position.phase:
            effects.append(f"starts phase {after.phase}")
        if gone:
            effects.append(f"runs without the {', '.join(map(str, gone.elements()))}")
        return f"buy a {move.train}-train" + (f", which {' and '.join(effects)}" if effects else "")
    if move.tile is not None:
        return f"lay {_lay(position, move)}"
    which = f", city {move.city}" if len(position.board.tiles[move.hex].cities) > 1 else ""
    return f"place a token on {position.board.describe(move.hex)}{which}"
