"""Advice in words."""

from bestrun.advice import Advice, Move
from bestrun.report import heading
from bestrun.text import columns, lines
from titles.play.track import TileLay
from titles.position import Position

SHOWN = 15


def describe_advice(advice: Advice, everything: bool = False) -> str:
    position, money = advice.now.position, advice.now.position.title.money
    shown = advice.moves if everything else [move for move in advice.moves if move.gain > 0][:SHOWN]
    rows = [(f"{move.gain:+}", move.cost, _move(position, move)) for move in shown]
    table = columns([("Gain", "Cost", "Move"), *rows], ">><") if rows else ["No single move raises it."]
    if shown and (rest := advice.moves[len(shown) :]):
        most = f"{rest[0].gain} or less" if rest[0].gain > 0 else "nothing"
        table.append(f"{len(rest)} other {'move gains' if len(rest) == 1 else 'moves gain'} {most}.")
    parts = [[heading(position), f"The proven best run now totals {money(advice.now.total)}."], table]
    if advice.pair and advice.pair.gain <= 0:
        parts.append(["No pair of lays raises it."])
    elif advice.pair:
        lays = ", then ".join(_lay(position, lay) for lay in advice.pair.lays)
        parts.append(
            [f"Best pair of lays: {lays}. It gains {advice.pair.gain} and costs {advice.pair.cost}."]
        )
    return "\n\n".join(lines(part) for part in (*parts, advice.notes))


def _lay(position: Position, lay: TileLay | Move) -> str:
    return f"tile {lay.tile} at rotation {lay.rotation} on {position.board.describe(lay.hex or '')}"


def _move(position: Position, move: Move) -> str:
    if move.hex is None:
        return f"buy a {move.train}-train"
    if move.tile is not None:
        return f"lay {_lay(position, move)}"
    which = f", city {move.city}" if len(position.board.tiles[move.hex].cities) > 1 else ""
    return f"place a token on {position.board.describe(move.hex)}{which}"
