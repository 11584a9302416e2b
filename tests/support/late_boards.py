"""Seeded boards of any size that are like late real ones."""

import random

import bestrun
from hexgrid.coordinates import EDGES, across, opposite
from tests.support.sketch import name_of


def late_board(side, trains, seed):
    """Like a late real board: most hexes have track, a third have a stop, and some cities are full."""
    rng = random.Random(seed)
    points = [(x, y) for x in range(side) for y in range(2 * side) if (x + y) % 2 == 0]
    exits = {point: [] for point in points}
    for point in points:
        for edge in EDGES[:3]:
            if (beyond := across(point, edge, "flat")) in exits and rng.random() < 0.45:
                exits[point].append(edge)
                exits[beyond].append(opposite(edge))
    board = bestrun.Board.from_hexes(
        "flat", {name_of(point, "flat"): tile_for(exits[point], rng) for point in points}
    )
    cities = [hex for hex, tile in board.tiles.items() if tile.cities and len(tile.exits) > 2]
    for number, hex in enumerate(rng.sample(cities, min(len(cities), 3 + len(cities) // 4))):
        board = board.place_token(hex, "US" if number < 3 else "THEM")
    return bestrun.Position.from_board(board, "US", trains)


def tile_for(edges, rng):
    node = rng.choice([f"city=revenue:{rng.randint(2, 8)}0"] * 2 + ["town=revenue:10", "junction"] + [""] * 4)
    if node:
        return ";".join([node, *(f"path=a:{edge},b:_0" for edge in edges)])
    return ";".join(f"path=a:{edges[0]},b:{edge}" for edge in edges[1:])
