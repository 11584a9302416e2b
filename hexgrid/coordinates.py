"""These functions read hex names, and find which hex lies across each edge.

A name is letters and a number, such as F24. Coordinates are doubled, so only every other number occurs in a
line of hexes. Edges run clockwise from 0: south on a flat map, south-west on a pointy one.
"""

import re
from typing import Literal

from hexgrid.support.errors import BadInput, quote

Layout = Literal["flat", "pointy"]
Letters = Literal["columns", "rows"]  # what the letters of a map's names count
Point = tuple[int, int]

EDGES = range(6)
OFFSETS: dict[Layout, tuple[Point, ...]] = {
    "flat": ((0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1), (1, 1)),
    "pointy": ((-1, 1), (-2, 0), (-1, -1), (1, -1), (2, 0), (1, 1)),
}
SIDES: dict[Layout, tuple[str, ...]] = {
    "flat": ("south", "south-west", "north-west", "north", "north-east", "south-east"),
    "pointy": ("south-west", "west", "north-west", "north-east", "east", "south-east"),
}
USUAL_LETTERS: dict[Layout, Letters] = {"flat": "columns", "pointy": "rows"}

_NAME = re.compile(r"([A-Z]{1,3}|[a-z])(-?[0-9]{1,4})")


def opposite(edge: int) -> int:
    return (edge + 3) % 6


def locate(name: str, layout: Layout, letters: Letters | None = None) -> Point:
    """Return the (x, y) of a hex; x grows to the right and y downwards."""
    match = _NAME.fullmatch(name)
    if not match:
        raise BadInput(f"{quote(name)} is not a hex name, which is letters and a number such as F24")
    letter = _letter_value(match[1])
    number = int(match[2]) - 1
    if (letters or USUAL_LETTERS[layout]) == "columns":
        return letter, number
    return number, letter


def across(point: Point, edge: int, layout: Layout) -> Point:
    dx, dy = OFFSETS[layout][edge]
    return point[0] + dx, point[1] + dy


def distance(one: Point, other: Point, layout: Layout) -> int:
    dx = abs(one[0] - other[0])
    dy = abs(one[1] - other[1])
    return max(dx if layout == "flat" else dy, (dx + dy) // 2)


def axial(point: Point, layout: Layout) -> Point:
    """Return coordinates in which a distance is the greatest difference in either, or in their sum."""
    line, along = point if layout == "flat" else point[::-1]
    return line, (along - line) // 2


def _letter_value(letters: str) -> int:
    if letters.islower():
        return ord("a") - ord(letters) - 1
    value = 0
    for letter in letters:
        value = value * 26 + ord(letter) - ord("A") + 1
    return value - 1
