"""How many slips in typing a real board are pointed out, and how often a true board gets a warning."""

import random
from contextlib import suppress

import bestrun
from benchmarks.measure import time_each
from bestrun.slips.warning import slips
from tests.support.corpus import REAL, cases, needs_corpus


def costly_slips(case, rng):
    """One tile of the company's network turned, and one left out, where that changes the best total."""
    data = case["position"]
    position = bestrun.Position.from_dict(data)
    network = bestrun.reach(position.board, position.company).hexes
    own = [tile for tile in data["tiles"] if tile["hex"] in network]
    for is_turned in (True, False) if own else ():
        tile = rng.choice(own)
        turned = [tile | {"rotation": (tile["rotation"] + rng.randint(1, 5)) % 6}] * is_turned
        with suppress(bestrun.BadInput):  # it is refused, and so is no silent slip
            tiles = [each for each in data["tiles"] if each is not tile] + turned
            slipped = bestrun.Position.from_dict(data | {"tiles": tiles})
            if bestrun.best_total(slipped) != case["best"]["total"]:
                yield slipped, {tile["hex"], *position.board.map.neighbors[tile["hex"]].values()}


def warned_of(position):
    return {slip.hex for slip in slips(position) if not slip.is_faint}


@needs_corpus
def test_slips(benchmark, figures):
    real, rng = [case for name in REAL for case in cases(name)], random.Random(0)
    slipped = [slip for case in real for slip in costly_slips(case, rng)]
    found = sum(bool(warned_of(position) & near) for position, near in slipped) / len(slipped)
    work = f"Of {len(slipped):,} slips that change the best total, those pointed out at or next to the hex"
    figures.target(work, "90%", f"{found:.1%}", found >= 0.9)

    timing = time_each(benchmark, warned_of, [bestrun.Position.from_dict(case["position"]) for case in real])
    alarms = [len(hexes) for hexes in timing.results]
    measured = f"{sum(map(bool, alarms)) / len(real):.1%}, {sum(alarms) / len(real):.2f} a board"
    figures.target(f"Of {len(real):,} true boards, those with a warning", "None set", measured, True)
