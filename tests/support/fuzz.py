"""Feeds the readers damaged copies of good input. Anything but success or a clear refusal is a failure.

    python -m tests.support.fuzz READER SECONDS [FIRST_SEED]

fuzzes one reader for that long, and prints a seed for each kind of failure.
"""

import json
import random
import sys
import time
import tomllib
import traceback
from contextlib import suppress
from functools import cache

import bestrun
from tests.support.corpus import ROOT
from tests.support.random_boards import random_tile
from titles.formats.decoding import decode, parse
from titles.model.title_reader import read_title
from titles.site.loading import export_in

ODD_NUMBERS = [None, True, -1, 0, 1, 2, 7, 99, 10**6, 10**30, 1.5]
ODD = [*ODD_NUMBERS, "", " ", "x", "0", "²", "-1", "\0", "\ud800", "a-b", "_", [], {}, [[]]]
WORDS = ["", *";,:=|.٣", "_0", "_9", "-1", "9" * 30, "junction", "pass", "lanes:3", "terminal:1"]


def leaves(data):
    """Each (container, key) in the data."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from leaves(data[key])


def damage_text(text, rng):
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice([*WORDS, *text[:50]]) + text[at + rng.choice([0, 1, 1, 4]) :]


def damage(data, rng):
    data = json.loads(json.dumps(data))
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        spots = list(leaves(data))
        near_the_top = [
            spot for spot in spots if spot[0] is data or any(spot[0] is it for it in data.values())
        ]
        (holder, key), (other, other_key) = (
            rng.choice(rng.choice([spots, spots, near_the_top])),
            rng.choice(spots),
        )
        alike = [it[name] for it, name in spots if name == key]
        how = rng.random()
        if how < 0.15:
            del holder[key]
        elif how < 0.3 and isinstance(holder[key], str):
            holder[key] = damage_text(holder[key], rng)
        else:
            holder[key] = json.loads(json.dumps(rng.choice(alike if how < 0.6 else [other[other_key], *ODD])))
    return data


@cache
def samples(pattern):
    paths = sorted(ROOT.glob(pattern))
    return [
        (tomllib if path.suffix == ".toml" else json).loads(path.read_text(encoding="utf-8"))
        for path in paths
    ]


def use(position, rng):
    result = bestrun.solve(position, time_limit=0.2, engine="search")
    assert bestrun.check(position, result.to_dict()).total == result.total
    str(result).encode()
    bestrun.warnings(position)
    if rng.random() < 0.1:
        bestrun.draw(result, crop=True).encode()
    if result.routes:
        with suppress(bestrun.IllegalRun):
            bestrun.solve(position, fixed=damage(result.to_dict(), rng), time_limit=0.05, engine="search")


def position(rng):
    data = rng.choice(samples("examples/1*.toml"))
    data = damage(bestrun.Position.from_dict(data).to_dict() if rng.random() < 0.5 else data, rng)
    if rng.random() < 0.2:
        text = damage_text(
            json.dumps(data) if rng.random() < 0.5 else (ROOT / "examples/1877.toml").read_text(), rng
        )
        data = parse(decode(text.encode(rng.choice(["utf-8", "utf-16"]))[: rng.choice([None, None, 333])]))
    use(bestrun.Position.from_dict(data), rng)


def title(rng):
    titles = [*samples("examples/own_title.toml") * 6, *samples("titles/data/1877.toml") * 3]
    data = rng.choice([*titles, *samples("titles/data/1846.toml"), *samples("titles/data/18ESP.toml")])
    own = read_title(damage(data, rng))
    example = samples(
        "examples/own_position.toml" if data["name"] == "18Valley" else f"examples/{data['name']}.toml"
    )[0]
    loaded = bestrun.Position.from_dict({key: it for key, it in example.items() if key != "title"}, own)
    use(loaded, rng)
    if len(own.map.hexes) < 40:
        str(bestrun.advise(loaded))


def tile(rng):
    code = (
        random_tile(rng)
        if rng.random() < 0.5
        else rng.choice(list(bestrun.title("18ESP").tiles.values())).tile.code
    )
    for _ in range(rng.randrange(3)):
        code = damage_text(code, rng)
    ring = dict.fromkeys(
        ("B1", "A2", "A4", "B5", "C4", "C2"),
        "city=revenue:10" + "".join(f";path=a:{n},b:_0" for n in range(6)),
    )
    board = (
        bestrun.Board.from_hexes("flat", ring | {"B3": ""})
        .place_token("B1", "US")
        .lay("B3", code, rng.randrange(6))
    )
    use(bestrun.Position.from_board(board, "US", [bestrun.Train("4", 4), bestrun.Train("3", 3)]), rng)


def export(rng):
    data = rng.choice(samples("examples/generated_*.json"))
    count = rng.randrange(1, min(len(data["actions"]), rng.choice([60, 200, 2000])))
    tail = damage({**data, "actions": data["actions"][count - 1 : count + 5]}, rng)
    if isinstance(tail.get("actions"), list):
        tail["actions"] = data["actions"][: count - 1] + tail["actions"]
    text = json.dumps(tail)
    review = bestrun.review(
        export_in(text[: rng.choice([None] * 5 + [rng.randrange(len(text))])], "export"), time_limit=0.05
    )
    str(review).encode()
    json.dumps(review.game.to_export() if count < 60 else review.to_dict())


READERS = {reader.__name__: reader for reader in (position, title, tile, export)}


def attempt(reader, seed):
    """Returns whether the input was accepted."""
    try:
        READERS[reader](random.Random(seed))
    except bestrun.BadInput:
        return False
    return True


def main(reader, seconds, seed="0"):
    failures, end, first = {}, time.monotonic() + float(seconds), int(seed)
    for seed in range(first, sys.maxsize):
        try:
            attempt(reader, seed)
        except Exception as error:
            failures.setdefault(str(traceback.extract_tb(error.__traceback__)[-1]), (seed, repr(error)[:150]))
        if time.monotonic() > end:
            break
    print(
        f"{reader}: {seed - first + 1} inputs, {len(failures)} kinds of failure", *failures.items(), sep="\n"
    )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
