"""This is the public way to draw."""

from bestrun.render.board import draw_board
from bestrun.result import PlacedRun
from hexgrid.support.errors import expect
from titles.model.position import Position


def draw(subject: Position | PlacedRun, *, crop: bool = False, labels: bool = False) -> str:
    """Return an SVG of a position, or of a run on its board. `crop` keeps to the company's network.

    `labels` gives each laid tile its number and rotation, for proofreading.

    >>> import bestrun
    >>> bestrun.draw(bestrun.Position.load("examples/1830.toml"))[:4]
    '<svg'
    """
    if isinstance(subject, PlacedRun):
        return draw_board(subject.position, subject, subject.caption, crop=crop, labels=labels)
    expect(subject, Position, "see Position.from_board")
    return draw_board(subject, crop=crop, labels=labels)
