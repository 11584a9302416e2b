"""Timed work for `compare`. Each is run in a new process, on whichever bestrun is first on the path.

    python -m benchmarks.workloads NAME

prints the seconds that each item took, as JSON. Only the public API is used, so that any release can run it.
"""

import gc
import itertools
import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import bestrun
from tests.support.corpus import REAL, ROOT, TITLES, cases

EXAMPLE = str(ROOT / "examples" / "1830.toml")  # a file that release 1 can read too
BUILDING = {"LayTile", "BuyTrain", "Par"}
GAMES = 20  # one random game can take three times as long as another, in any release
WHOLE = ("1877", "1817", "1817NA", "1817WO", "18ESP")


def timed(work, items):
    """The seconds for each item, and what the work gave."""
    gc.collect()
    gc.freeze()  # or each full collection would walk the corpus, which a user's process does not hold
    seconds, results = [], []
    for item in items:
        start = time.perf_counter()
        results.append(work(item))
        seconds.append(time.perf_counter() - start)
    return seconds, results


def cases_of(*names):
    return [case for name in names for case in cases(name)]


def solved(position):
    result = bestrun.solve(position)
    assert result.optimal
    assert all(route.stops for route in result.routes)
    return result.total


def warm_up():
    solved(bestrun.Position.load(EXAMPLE))
    if hasattr(bestrun, "warm_up"):
        bestrun.warm_up()


def time_totals(work, listed):
    warm_up()
    seconds, totals = timed(work, [bestrun.Position.from_dict(case["position"]) for case in listed])
    assert totals == [case["best"]["total"] for case in listed]
    return seconds


def solve_real():
    return time_totals(solved, cases_of(*REAL))


def best_total_real():
    return time_totals(getattr(bestrun, "best_total", solved), cases_of(*REAL))


def from_dict_real():
    for name in TITLES:
        bestrun.title(name)
    return timed(bestrun.Position.from_dict, [case["position"] for case in cases_of(*REAL)])[0]


def solve_hard():
    return time_totals(solved, cases_of("hard"))


def cpsat_hard():
    def total(data):
        return bestrun.solve(bestrun.Position.from_dict(data), engine="cpsat").total

    return time_from_data(total, cases_of("hard"))


def baseline_hard():
    from benchmarks import baseline

    return time_from_data(
        lambda data: baseline.best_total(bestrun.Position.from_dict(data)), cases_of("hard")
    )


def time_from_data(work, listed):
    work(bestrun.Position.load(EXAMPLE).to_dict())
    seconds, totals = timed(work, [case["position"] for case in listed])
    assert totals == [case["best"]["total"] for case in listed]
    return seconds


def best_total_on_threads(threads):
    def totals(positions):
        with ThreadPoolExecutor(threads) as pool:
            shares = [positions[number::threads] for number in range(threads)]
            return list(pool.map(lambda share: list(map(bestrun.best_total, share)), shares))

    warm_up()
    return timed(totals, [[bestrun.Position.from_dict(case["position"]) for case in cases_of(*REAL)]])[0]


def one_thread():
    return best_total_on_threads(1)


def two_threads():
    return best_total_on_threads(2)


def pairs_of_lays(position, count=200):
    """Seeded, and the same in every release: the second lay is on another hex, and legal before the first."""
    lays, rng = sorted(bestrun.legal_lays(position)), random.Random(0)
    pairs = (rng.sample(lays, 2) for _ in itertools.count())
    return list(itertools.islice((pair for pair in pairs if pair[0].hex != pair[1].hex), count))


def totals_after_pairs():
    def by_solving(position, pairs):
        return [solved(position.lay(*first[:3]).lay(*second[:3])) for first, second in pairs]

    warm_up()
    work = getattr(bestrun, "totals_after", by_solving)
    return timed(lambda job: work(*job), [(board, pairs_of_lays(board)) for board in map(late_board, WHOLE)])[
        0
    ]


def late_board(title):
    """The title's last real position with a choice of hexes to lay on."""
    positions = (bestrun.Position.from_dict(case["position"]) for case in reversed(cases(f"real/{title}")))
    return next(each for each in positions if len({lay.hex for lay in bestrun.legal_lays(each)}) > 3)


def advise_hard():
    (case,) = [case for case in cases("hard") if case["id"] == "1817/hard-a/2"]
    warm_up()
    return timed(bestrun.advise, [bestrun.Position.from_dict(case["position"])])[0]


def rollout(title, seed, actions=1000):
    """Seconds for each action of random play by four, who favour lays and trains."""
    game, rng, made = bestrun.Game(title, ["A", "B", "C", "D"], seed=seed), random.Random(seed), 0
    start = time.perf_counter()
    while made < actions and (legal := game.legal_actions()):
        legal = [getattr(action, "action", action) for action in legal]  # of a range of prices, the lowest
        building = [action for action in legal if type(action).__name__ in BUILDING]
        game.apply(rng.choice(building if building and rng.random() < 0.8 else legal))
        made += 1
    return (time.perf_counter() - start) / made


def rollouts_18esp():
    warm_up()
    return [rollout("18ESP", seed) for seed in range(GAMES)]


def rollouts_1877():
    warm_up()
    return [rollout("1877", seed) for seed in range(GAMES)]


def command(*arguments, repeats=5):
    def run(_):
        subprocess.run([sys.executable, "-P", "-m", "bestrun", *arguments], check=True, capture_output=True)

    run(None)
    return timed(run, range(repeats))[0]


def command_help():
    return command("--help")


def command_solve():
    return command("solve", EXAMPLE)


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity") and "thread" not in sys.argv[1]:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(json.dumps(globals()[sys.argv[1]]()))
