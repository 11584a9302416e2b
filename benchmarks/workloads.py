"""Timed work for `compare`. Each is run in a new process, on whichever bestrun is first on the path.

    python -m benchmarks.workloads NAME

prints the seconds that each item took, as JSON. Only the documented API is used, so that both trees run it.
"""

import compileall
import gc
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import bestrun
from tests.support.corpus import CORPUS, REAL, ROOT, TITLES, cases

EXAMPLE = str(ROOT / "examples" / "1830.toml")
BUILDING = {"LayTile", "BuyTrain", "Par"}
GAMES = 10  # one random game can take three times as long as another, in any release
WHOLE = ("1877", "1817", "1817NA", "1817WO", "18ESP")


def timed(work, items):
    """Return the seconds for each item, and what the work gave."""
    gc.collect()
    gc.freeze()  # or each full collection would walk the corpus, which a user's process does not hold
    gc.collect()  # so that the next full collection does not wait on the size of what is frozen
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
    bestrun.warm_up()


def time_totals(work, listed):
    warm_up()
    seconds, totals = timed(work, [bestrun.Position.from_dict(case["position"]) for case in listed])
    assert totals == [case["best"]["total"] for case in listed]
    return seconds


def solve_real():
    return time_totals(solved, cases_of(*REAL))


def best_total_real():
    return time_totals(bestrun.best_total, cases_of(*REAL))


def from_dict_real():
    for name in TITLES:
        bestrun.title(name)
    return timed(bestrun.Position.from_dict, [case["position"] for case in cases_of(*REAL)])[0]


def read_and_solve_real():
    warm_up()
    for name in TITLES:
        bestrun.title(name)
    listed = cases_of(*REAL)
    seconds, totals = timed(lambda case: solved(bestrun.Position.from_dict(case["position"])), listed)
    assert totals == [case["best"]["total"] for case in listed]
    return seconds


def solve_hard():
    return time_totals(solved, cases_of("hard"))


def pairs_of_lays(position, count=200):
    """Return seeded pairs, whose second lay is on another hex and is legal before the first."""
    lays = sorted(bestrun.legal_lays(position), key=lambda lay: (lay.hex, lay.tile, lay.rotation))
    rng = random.Random(0)
    pairs = (rng.sample(lays, 2) for _ in itertools.count())
    return list(itertools.islice((pair for pair in pairs if pair[0].hex != pair[1].hex), count))


def totals_after_pairs():
    warm_up()
    jobs = [(board, pairs_of_lays(board)) for board in map(late_board, WHOLE)]
    return timed(lambda job: bestrun.totals_after(*job), jobs)[0]


def what_if_real():
    """Time each legal lay of every tenth real position, by the quickest way that the tree has."""
    warm_up()
    jobs = []
    for case in cases_of(*REAL)[::10]:
        position = bestrun.Position.from_dict(case["position"])
        ask = partial(laid_and_solved, position)
        if hasattr(bestrun, "prepare"):
            ask = bestrun.prepare(position).total_after
        jobs += [partial(ask, lay) for lay in sorted(bestrun.legal_lays(position))]
    return timed(lambda job: job(), jobs)[0]


def laid_and_solved(position, lay):
    return bestrun.best_total(position.lay(lay))


def late_board(title):
    """Return the title's last real position with a choice of hexes to lay on."""
    positions = (bestrun.Position.from_dict(case["position"]) for case in reversed(cases(f"real/{title}")))
    return next(each for each in positions if len({lay.hex for lay in bestrun.legal_lays(each)}) > 3)


def time_advice(work):
    warm_up()
    work(bestrun.Position.load(EXAMPLE))
    return timed(work, list(map(late_board, WHOLE)))[0]


def advise_late():
    return time_advice(bestrun.advise)


def best_turns_late():
    return time_advice(bestrun.best_turns)


def review_followed():
    files = sorted((CORPUS / "followed").glob("*/*.runs.jsonl"))
    exports = (json.loads(Path(str(file).replace(".runs.jsonl", ".json")).read_bytes()) for file in files)
    longest = max(exports, key=lambda export: len(export["actions"]))
    warm_up()
    seconds, reviews = timed(bestrun.review, [longest] * 3)
    assert all(review.runs and review.error is None for review in reviews)
    return seconds


def rollout(title, seed, actions=1000):
    """Return the seconds for each action of random play by four, who favour lays and trains."""
    game = bestrun.Game(title, ["A", "B", "C", "D"], seed=seed)
    rng = random.Random(seed)
    made = 0
    start = time.perf_counter()
    while made < actions and (legal := game.legal_actions()):
        legal = [getattr(action, "action", action) for action in legal]  # of a range of prices, the lowest
        building = [action for action in legal if type(action).__name__ in BUILDING]
        game.apply(rng.choice(building if building and rng.random() < 0.8 else legal))
        made += 1
    return (time.perf_counter() - start) / made


def play_18esp():
    warm_up()
    return [rollout("18ESP", seed) for seed in range(GAMES)]


def play_1877():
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


def command_memory():
    """Return the peak in MB. A child's starts from its parent's, so a small process stands between."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command("solve", EXAMPLE, repeats=0)
    solve = [sys.executable, "-P", "-m", "bestrun", "solve", EXAMPLE]
    peak = int(subprocess.check_output([sys.executable, "-c", script, *solve]))
    return [peak / (2**20 if sys.platform == "darwin" else 2**10)]


def first_answer():
    """Install the tree's wheel, which is also what pip makes of a git URL, and solve with no cache."""
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(bestrun.__file__).parents[1]
        build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
        subprocess.run(build, cwd=tree, check=True, capture_output=True)
        site = Path(folder, "site")
        shutil.unpack_archive(*Path(folder).glob("*.whl"), site, "zip")
        compileall.compile_dir(site, quiet=2)
        environment = os.environ | {"PYTHONPATH": str(site), "NUMBA_CACHE_DIR": str(site / "cache")}
        solve = [sys.executable, "-P", "-m", "bestrun", "solve", EXAMPLE]
        return timed(partial(subprocess.check_output, env=environment), [solve])[0]


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(json.dumps(globals()[sys.argv[1]]()))
