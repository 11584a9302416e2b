"""This module draws the marks of a map and its legend: track, stops, tokens and badges."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bestrun.render import svg
from bestrun.render.geometry import Curve, beside
from hexgrid.tile import DUAL, NARROW

TILE_COLORS = {
    "white": "#f3ecd4",
    "yellow": "#fde74c",
    "green": "#8bc96a",
    "brown": "#d39a62",
    "gray": "#c2c4c6",
    "red": "#ee7b72",
    "blue": "#9ed0f0",
    "orange": "#f8b878",
    "purple": "#c9a7dc",
}
# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
ROUTE_COLORS = ("#0072b2", "#d55e00", "#cc79a7", "#009e73", "#56b4e9", "#e69f00", "#f0e442")
TRACK_WIDTH = 6.5
ROUTE_WIDTH = 10.0
BADGE = 7.0


class Piece(NamedTuple):
    """A piece is a token, as it is drawn."""

    name: str
    color: str
    ours: bool = False


def route_color(number: int) -> str:
    return ROUTE_COLORS[number % len(ROUTE_COLORS)]


def line(parent: Element, curve: Curve, color: str, width: float, **style: object) -> None:
    start, *rest = map(svg.pair, curve)
    outline = f"M{start}C{' '.join(rest)}"
    svg.add(parent, "path", d=outline, fill="none", stroke=color, stroke_width=width, **style)


def track(parent: Element, curve: Curve, gauge: int, color: str = "#111", width: float = TRACK_WIDTH) -> None:
    """Broad gauge is solid, narrow has white dashes, and dual a white line."""
    line(parent, curve, color, width)
    if gauge == NARROW:
        line(parent, curve, "white", 2.8, stroke_dasharray="5 5")
    elif gauge == DUAL:
        line(parent, curve, "white", 2.8)


def strands_width(count: int) -> float:
    return min(ROUTE_WIDTH + 4 * (count - 1), 2 * ROUTE_WIDTH)


def strands(parent: Element, curve: Curve, gauge: int, colors: Sequence[str]) -> None:
    """Draw the routes on one path side by side."""
    if len(colors) == 1:
        track(parent, curve, gauge, colors[0], ROUTE_WIDTH)
        return
    width = strands_width(len(colors)) / len(colors)
    for number, color in enumerate(colors):
        line(parent, beside(curve, width * (number - (len(colors) - 1) / 2)), color, width)


def small_stop(parent: Element, at: complex, kind: str) -> None:
    if kind == "mine":
        svg.box(parent, at, 15, 15, fill="#333", stroke="white", stroke_width=1.5)
        picks = f"M{svg.pair(at)}m-4,4l7,-7m-3,-2l5,5M{svg.pair(at)}m4,4l-7,-7m3,-2l-5,5"
        svg.add(parent, "path", d=picks, stroke="white", stroke_width=1.3, fill="none")
    elif kind == "harbour":
        svg.circle(parent, at, 10, fill="#123f6d", stroke="white", stroke_width=1.5)
        anchor = f"M{svg.pair(at)}m0,-6v12m-3,-9h6m-8,4q1,5 5,5q4,0 5,-5"
        svg.add(parent, "path", d=anchor, stroke="white", stroke_width=1.5, fill="none")
    elif kind == "junction":
        svg.circle(parent, at, 5.5, fill="white", stroke="#111", stroke_width=2.5)
    elif kind != "offboard":
        svg.circle(parent, at, 7.5, fill="#111", stroke="white", stroke_width=2)


def mountain(parent: Element, at: complex, size: float) -> None:
    corners = [at + size * corner for corner in (-1.5 + 0.7j, -1.2j, 1.5 + 0.7j)]
    svg.polygon(parent, corners, fill="#7a5230", stroke="white")


def slot(parent: Element, at: complex, radius: float, piece: Piece | None, closed: bool = False) -> None:
    if piece:
        rim = 3.2 if piece.ours else 1.2
        svg.circle(parent, at, radius - 0.7, fill=svg.color(piece.color), stroke="#111", stroke_width=rim)
        size = min(9.5, 1.75 * radius / max(svg.text_width(piece.name, 1.4), 1))
        svg.box(parent, at, 1.8 * radius, size + 2.5, fill="white", rx=3)
        svg.text(parent, at, piece.name, size, font_weight="bold")
    elif closed:
        svg.circle(parent, at, radius - 0.7, fill="#777", stroke="#111", stroke_width=1.2)
        cross = f"M{svg.pair(at)}m-5,-5l10,10m0,-10l-10,10"
        svg.add(parent, "path", d=cross, stroke="white", stroke_width=2.5)
    else:
        svg.circle(parent, at, radius - 0.7, fill="white", stroke="#111", stroke_width=1.2)


def badge(parent: Element, at: complex, route: int, label: str, paid: bool) -> None:
    """Draw a stop's number in its route: filled if it is paid, hollow and struck out if it is skipped."""
    color = route_color(route)
    size = 8.5 if len(label) < 2 else 7.5
    if paid:
        ink = "#111" if color in ROUTE_COLORS[4:] else "white"
        svg.circle(parent, at, BADGE, fill=color, stroke="white", stroke_width=1.5)
        svg.text(parent, at, label, size, fill=ink, font_weight="bold")
    else:
        svg.circle(parent, at, BADGE, fill="white", stroke=color, stroke_width=1.5)
        svg.text(parent, at, label, size, fill="#111", font_weight="bold")
        svg.add(parent, "path", d=f"M{svg.pair(at)}m-5,5l10,-10", stroke=color, stroke_width=1.3)


def tag(
    parent: Element, at: complex, words: str, size: float, fill: str = "white", ink: str = "#111"
) -> None:
    svg.box(parent, at, tag_width(words, size), size + 4, fill=fill, stroke="#444", stroke_width=0.6, rx=5)
    svg.text(parent, at, words, size, fill=ink)


def tag_width(words: str, size: float) -> float:
    return svg.text_width(words, size) + 6
