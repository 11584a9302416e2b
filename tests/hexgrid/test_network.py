"""The blossom search against every trail walked out, and a trace carried on against a fresh one."""

import random
from dataclasses import replace

import pytest

import bestrun
from hexgrid.placed import Place
from hexgrid.tile import gauges_meet
from hexgrid.tracing.network import network, runs_into
from tests.support.examples import EXAMPLES


def arrivals_by_walking(board, company, shut=()):
    found = set()

    def walk(hop, used):
        if hop.path.ignored or hop.number in used:
            return
        used |= {hop.number}
        if hop.node:
            passes = (
                not (isinstance(hop.node, Place) and board.blocks(hop.node, company)) and not hop.terminal
            )
            ways = [way for way in hop.node.exits if passes and not way.terminal]
        elif hop.next_hex and hop.side not in used and {hop.hex, hop.next_hex} != set(shut):
            found.add((hop.next_hex, hop.crossing[0]))
            inlet = board.tiles[hop.next_hex].inlets[hop.crossing]
            ways = [way for way in inlet.hops if gauges_meet(way.gauge, hop.gauge)] if inlet else []
            used |= {hop.side, inlet and inlet.side}
        else:
            ways = []
        for way in ways:
            walk(way, used)

    for home in board.homes(company):
        for hop in home.exits:
            walk(hop, frozenset())
    return found


def growing_boards(seed):
    """Forks and loops round one token, where each tile has at least the exits of the last."""
    rng, title = random.Random(seed), bestrun.title("1830")
    start = bestrun.Position.from_dict(
        {
            "title": "1830",
            "phase": 2,
            "company": "NYC",
            "trains": [],
            "tiles": "F16 15 0",
            "tokens": "F16 NYC",
        }
    )
    board = start.board
    plain = [tile for tile, *_ in title.tiles.values() if not tile.stops]
    hexes = ["E15", "E17", "F14", "F18", "G15", "G17", "E13", "F12", "G13", "H14", "H16", "D16"]
    for _ in range(150):
        hex, tile, rotation = rng.choice(hexes), rng.choice(plain), rng.randrange(6)
        fits = board.tiles[hex].exits <= tile.exits(rotation) <= board.map.links(hex).keys()
        if fits and not board.map.hexes[hex].fixed:
            yield (board := board.lay(hex, tile, rotation))


@pytest.mark.parametrize("seed", range(40))
def test_a_network_is_all_that_trails_lead_to(seed):
    for board in growing_boards(seed):
        assert network(board, "NYC").arrivals.keys() == arrivals_by_walking(board, "NYC")
    for hex, edge in network(board, "NYC").arrivals:
        for spared in board.tiles[hex].exits.intersection(board.map.links(hex)) - {edge}:
            walked = arrivals_by_walking(board, "NYC", shut=(hex, board.map.links(hex)[spared]))
            assert runs_into(board, "NYC", hex, edge, spared) == ((hex, edge) in walked)


@pytest.mark.parametrize("title", ["18ESP", "1822", "1849", "1846"])
def test_a_trace_carried_on_equals_a_fresh_one(title):
    position, rng = bestrun.Position.load(EXAMPLES[title]), random.Random(0)
    board, company = position.board, position.company
    for _ in range(60):
        network(board, company)
        token, lay = rng.choice(position.board.tokens), rng.choice(position.board.lays)
        if token in board.tokens and rng.random() < 0.3:
            board = board.without_tokens([token])
        elif lay in board.lays and not lay.tile.cities and rng.random() < 0.5:
            board = board.lift(lay.hex)
        else:
            board = board.lay(
                *rng.choice([each for each in position.board.lays if each not in board.lays] or [lay])
            )
        carried, fresh = network(board, company), network(replace(board), company)
        assert (carried.stops, carried.edges) == (fresh.stops, fresh.edges)
