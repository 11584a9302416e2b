"""How time and memory grow, on seeded generated boards, and how well a time limit holds on them."""

import pytest

import bestrun
from benchmarks.measure import show, time_each
from tests.support.examples import EXAMPLES
from tests.support.late_boards import late_board
from tests.support.meshes import mesh

LIMIT = 10  # seconds for one solve
SEEDS = range(3)
HEADING = ("Map", "Hexes", "Trains", "Median", "Worst", "Proven", "Worst gap", "Added MB")


def trains(lengths):
    return [bestrun.Train(str(length), bestrun.UNLIMITED if length == "D" else length) for length in lengths]


GROWTH = [
    *(("late", 10, (length, length)) for length in (4, 8, 12, 16, "D")),
    *(("late", 10, (6,) * count) for count in (1, 2, 4, 6)),
    *(("late", side, (6, 8)) for side in (10, 16, 22, 32)),
    *(("paved", side, (4, 5)) for side in (4, 6, 10, 32)),
]


@pytest.mark.parametrize(("kind", "side", "lengths"), GROWTH, ids=str)
def test_growth(benchmark, figures, kind, side, lengths):
    positions = [
        late_board(side, trains(lengths), seed)
        if kind == "late"
        else mesh(side, side, trains(lengths), 0.75, seed)
        for seed in SEEDS
    ]
    timing = time_each(benchmark, lambda position: bestrun.solve(position, time_limit=LIMIT), positions)
    assert all(bestrun.check(result.position, result).total == result.total > 0 for result in timing.results)
    proven = sum(result.optimal for result in timing.results)
    gap = max(result.gap / result.bound for result in timing.results)
    figures.add(
        "Growth",
        HEADING,
        *(kind, side * side, " ".join(map(str, lengths)), show(timing.median), show(timing.worst)),
        *(f"{proven} of {len(SEEDS)}", f"{gap:.0%}", f"{(timing.peak_mb or 0) - (timing.start_mb or 0):.0f}"),
    )


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_time_limit(benchmark, figures, engine):
    boards = [mesh(side, side, trains(("D", 12, 8)), 0.6) for side in (12, 32, 70)]
    runs = [(position, limit) for position in boards for limit in (0.02, 0.1, 0.3, 1, 3)]
    timing = time_each(benchmark, lambda run: bestrun.solve(run[0], time_limit=run[1], engine=engine), runs)
    over = [(took - limit, limit) for took, (_, limit) in zip(timing.seconds, runs, strict=True)]
    excess, limit = max(over, key=lambda overrun: overrun[0] / max(0.05, overrun[1] / 10))
    work = f"Worst overrun of a time limit, `{engine}`, maps of up to 4,900 hexes"
    figures.target(
        work, "≤ 10% or 50 ms", f"{show(max(excess, 0))} on {show(limit)}", excess <= max(0.05, limit / 10)
    )


def test_four_long_trains(benchmark, figures):
    late = bestrun.Position.load(EXAMPLES["1861"])
    positions = [late.with_trains(names) for names in ("8 8 7 7", "8 8 5+5E 2+2")]
    timing = time_each(benchmark, lambda position: bestrun.solve(position, time_limit=LIMIT), positions)
    assert all(result.optimal for result in timing.results)
    figures.at_most("A late 1861 board with four long trains, proven", LIMIT, timing.worst)
