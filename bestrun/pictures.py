"""The public way to draw."""

from bestrun.render.board import draw_board
from bestrun.result import PlacedRun
from hexgrid.errors import expect
from titles.model.position import Position


def draw(subject: Position | PlacedRun, *, crop: bool = False) -> str:
    """An SVG of a position, or of a run on its board. `crop` keeps to the company's network."""
    if isinstance(subject, PlacedRun):
        return draw_board(subject.position, subject, subject.caption, crop=crop)
    expect(subject, Position, "see Position.from_board")
    return draw_board(subject, crop=crop)
