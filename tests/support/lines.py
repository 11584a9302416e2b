"""Draws lines of stops on a title's own map, so that its rules can be tried on figures of one's choosing.

A line is stops in the words of `sketch`, one after another; lines are separated by `/`. `B12=30*` puts a stop
on that hex, and any other goes next to the one before it. `B12` alone is a stop that is already there, and a
leading `~` makes the track that leads to it narrow.
"""

from collections import defaultdict
from dataclasses import replace

import networkx as nx

import bestrun
from hexgrid.board import Board, Token
from hexgrid.map import Hex, Map
from tests.support.sketch import KINDS, STOP
from titles.model.title_reader import with_options


def on_lines(title, lines, phase, trains, company=None, tokens=(), **keys):
    """`tokens` are those of other companies. `keys` are those of a position file."""
    title = with_options(bestrun.title(title), keys.get("options", "").split())
    company = company or next(id for id, charter in title.companies.items() if charter.kind == "major")
    parts, ours = _drawn(title.map, [line.split() for line in lines.split("/")])
    hexes = [Hex(id, bestrun.parse_tile(";".join(parts[id]), id, "white")) for id in title.map.hexes]
    board_map = Map(title.map.layout, hexes, title.map.letters, title.map.neutral)
    typed = {"title": title.name, "phase": phase, "company": company, "trains": trains, **keys}
    pieces = [*(Token(hex, 0, company) for hex in ours), *(Token(hex, 0, owner) for hex, owner in tokens)]
    return replace(bestrun.Position.from_dict(typed), board=Board(board_map).with_pieces(pieces))


def _drawn(board_map, lines):
    grid = nx.Graph({hex: list(around.values()) for hex, around in board_map.neighbors.items()})
    used = {word.lstrip("~").partition("=")[0] for line in lines for word in line} & set(grid)
    parts, ours = defaultdict(list), []
    for line in lines:
        last = None
        for word in line:
            hex, _, text = (bare := word.lstrip("~")).rpartition("=")
            if bare in grid:
                hex, text = bare, None
            elif not hex:
                free = [
                    each
                    for each in (grid[last] if last else sorted(grid)[len(grid) // 2 :])
                    if each not in used
                ]
                used.add(hex := max(free, key=lambda each: len(set(grid[each]) - used)))
            if text is not None:
                stop = STOP.fullmatch(text)
                parts[hex].append(f"{KINDS[stop['kind']]}=revenue:{stop['value']}")
                ours += [hex] * bool(stop["ours"])
            if last:
                way = nx.shortest_path(grid.subgraph(set(grid) - used | {last, hex}), last, hex)
                used.update(way)
                _lay(board_map, parts, way, "narrow" if word[0] == "~" else "broad")
            last = hex
    return parts, ours


def _lay(board_map, parts, way, gauge):
    for number, hex in enumerate(way):
        edges = {beyond: str(edge) for edge, beyond in board_map.neighbors[hex].items()}
        ends = [edges[way[other]] for other in (number - 1, number + 1) if 0 <= other < len(way)]
        parts[hex].append(f"path=a:{ends[0]},b:{[*ends, '_0'][1]},track:{gauge}")
