"""Advice in words."""

from bestrun.advice.moves import Move, Pair
from bestrun.render.report import heading
from bestrun.render.text import columns, lines
from bestrun.result import Result
from titles.model.position import Position, TileLay

SHOWN = 15


def describe_advice(
    now: Result, moves: tuple[Move, ...], pair: Pair | None, notes: tuple[str, ...], everything: bool = False
) -> str:
    position, money = now.position, now.position.title.money
    shown = moves if everything else [move for move in moves if move.gain > 0][:SHOWN]
    rows = [(f"{move.gain:+}", move.cost, _move(position, move)) for move in shown]
    table = columns([("Gain", "Cost", "Move"), *rows], ">><") if rows else ["No single move raises it."]
    if shown and (rest := moves[len(shown) :]):
        most = f"{rest[0].gain} or less" if rest[0].gain > 0 else "nothing"
        table.append(f"{len(rest)} other {'move gains' if len(rest) == 1 else 'moves gain'} {most}.")
    parts = [[heading(position), f"The proven best run now totals {money(now.total)}."], table]
    if pair and pair.gain <= 0:
        parts.append(["No pair of lays raises it."])
    elif pair:
        lays = ", then ".join(_lay(position, lay) for lay in pair.lays)
        parts.append([f"Best pair of lays: {lays}. It gains {pair.gain} and costs {pair.cost}."])
    return "\n\n".join(lines(part) for part in (*parts, notes))


def _lay(position: Position, lay: TileLay | Move) -> str:
    return f"tile {lay.tile} at rotation {lay.rotation} on {position.board.describe(lay.hex or '')}"


def _move(position: Position, move: Move) -> str:
    if move.hex is None:
        return f"buy a {move.train}-train"
    if move.tile is not None:
        return f"lay {_lay(position, move)}"
    which = f", city {move.city}" if len(position.board.tiles[move.hex].cities) > 1 else ""
    return f"place a token on {position.board.describe(move.hex)}{which}"
