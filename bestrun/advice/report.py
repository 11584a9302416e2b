"""Advice in words."""

from collections import Counter

from bestrun.advice.findings import Findings
from bestrun.advice.moves import Plan
from bestrun.advice.what_if import made
from bestrun.render.report import heading
from bestrun.render.text import columns, lines
from titles.model.move import Move, TileLay
from titles.model.position import Position

SHOWN = 15


def describe_advice(advice: Findings, everything: bool = False) -> str:
    position, pair = advice.now.position, advice.pair
    parts = [[heading(position), *_standing(advice), *advice.now.warnings], _single_moves(advice, everything)]
    if pair and pair.gain <= 0:
        parts.append(["No pair of lays raises it."])
    elif pair:
        lays = ", then ".join(_lay(position, lay) for lay in pair.lays)
        parts.append([f"Best pair of lays: {lays}. It gains {pair.gain} and costs {pair.cost}."])
    if advice.plans:
        rows = [(f"{plan.gain:+}", plan.cost, describe_plan(position, plan)) for plan in advice.plans]
        parts.append(columns([("Gain", "Cost", "Best whole turns"), *rows], ">><"))
    elif advice.plans is not None and not advice.cut_short:
        parts.append(["No turn of lays and a token raises it."])
    if advice.cut_short:
        parts.append(
            ["Not proven: time ran out. Each gain is exact, but a better move may not have been tried."]
        )
    return "\n\n".join(lines(part) for part in (*parts, advice.notes) if part)


def describe_plan(position: Position, plan: Plan) -> str:
    words = []
    for move in plan.moves:
        words.append(_move(position, move))
        position = made(position, [move])
    return ", then ".join(words)


def _standing(advice: Findings) -> list[str]:
    position, money = advice.now.position, advice.now.position.title.money
    if supposed := advice.supposed:
        train = supposed.position.train_names[-1]
        return [
            f"{position.company} has no train. Tiles and tokens are "
            f"ranked for a {train}-train, which is on sale, "
            f"and would now earn {money(supposed.total)}."
        ]
    return [
        f"The {'proven best run' if advice.now.optimal else 'best run found'} "
        f"now totals {money(advice.now.total)}."
    ]


def _single_moves(advice: Findings, everything: bool) -> list[str]:
    moves = advice.moves
    shown = moves if everything else [move for move in moves if move.gain > 0][:SHOWN]
    if not shown:
        return ["No single move raises it."] if not advice.cut_short and (moves or not advice.plans) else []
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
        effects = [f"starts phase {after.phase}"] if after.phase != position.phase else []
        effects += [f"runs without the {', '.join(map(str, gone.elements()))}"] if gone else []
        return f"buy a {move.train}-train" + (f", which {' and '.join(effects)}" if effects else "")
    if move.tile is not None:
        return f"lay {_lay(position, move)}"
    which = f", city {move.city}" if len(position.board.tiles[move.hex].cities) > 1 else ""
    return f"place a token on {position.board.describe(move.hex)}{which}"
