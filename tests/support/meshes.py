"""Seeded open maps of any size, on which the number of routes grows fast."""

import random

import bestrun
from tests.support.sketch import name_of


def mesh(width, height, trains, junctions=0.0, seed=0):
    """An open map on which every hex joins all its neighbours, with one token in the middle."""
    rng = random.Random(seed)
    points = [(x, y) for x in range(width) for y in range(2 * height) if (x + y) % 2 == 0]
    names = [name_of(point, "flat") for point in points]
    home = names[len(names) // 2]
    spokes = "".join(f";path=a:{edge},b:_0" for edge in range(6))
    hexes = {
        name: (
            "junction" if name != home and rng.random() < junctions else f"city=revenue:{rng.randint(1, 9)}0"
        )
        + spokes
        for name in names
    }
    return bestrun.Position.from_board(
        bestrun.Board.from_hexes("flat", hexes).place_token(home, "US"), "US", trains
    )
