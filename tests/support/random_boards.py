"""Seeded small positions that use every kind of track and every rule of the vocabulary."""

import random

import bestrun
from bestrun import Stops
from hexgrid.coordinates import name_of

HEXES = [name_of((x, y), "flat") for x in range(3) for y in range(6) if (x + y) % 2 == 0]
KINDS = ["city", "city", "city", "town", "town", "offboard", "mine", "pass"]


def random_tile(rng):
    nodes = [random_stop(rng) for _ in range(rng.choice([0, 0, 1, 1, 1, 2]))]
    nodes += ["junction"] * (rng.random() < (0.15 if nodes else 0.6))
    widths = [rng.choice([1] * 9 + [2, 3]) for _ in range(6)]
    pairs = [(edge, f"_{rng.randrange(len(nodes))}") for edge in range(6) if nodes and rng.random() < 0.85]
    pairs += [rng.sample(range(6), 2) for _ in range(rng.choice([0, 0, 1]) if nodes else 4)]
    pairs += [("_0", "_1")] * (len(nodes) > 1 and rng.random() < 0.5)
    return ";".join([*nodes, *(random_path(rng, pair, widths) for pair in pairs)])


def random_stop(rng):
    kind = rng.choice(KINDS)
    extras = [",slots:2"] * (kind == "city" and rng.random() < 0.3)
    extras += [f",groups:{rng.choice('EW')}"] * (rng.random() < 0.15)
    extras += [f",visit_cost:{rng.choice([0, 2])}"] * (rng.random() < 0.1)
    return f"{kind}=revenue:{rng.choice([0, 10, 20, 30, 45, 60])}{''.join(extras)}"


def random_path(rng, ends, widths):
    words = [f"track:{rng.choice(['broad'] * 6 + ['dual'] * 3 + ['narrow'])}"]
    words += ["terminal:1"] * (rng.random() < 0.08)
    for key, end in zip("ab", ends, strict=True):
        words.append(f"{key}:{end}")
        if isinstance(end, int):
            words.append(f"{key}_lane:{widths[end]}.{rng.randrange(widths[end])}")
    return "path=" + ",".join(words)


def random_rules(rng):
    def some():
        return rng.choice(
            [Stops(rng.sample(HEXES, 3)), Stops(kinds=rng.sample(KINDS, 2)), Stops(tokened=True)]
        )

    extras = dict(zip(rng.sample(HEXES, 3), (5, 10, 20), strict=True))
    every = [
        bestrun.StopBonus("stop", some(), 15, visited=rng.random() < 0.5, subsidy=rng.random() < 0.3),
        bestrun.CrossingBonus("crossing", rng.sample(HEXES, 4), 10),
        bestrun.RouteBonus("pair", some(), some(), 35, extras),
        bestrun.RouteBonus("single", some(), None, 25, extras),
        bestrun.Subsidy("subsidy", Stops(kinds=["mine", "town"])),
        bestrun.Forbid("forbid", Stops(rng.sample(HEXES, 1))),
        bestrun.AtMostOne("one", some()),
        bestrun.OnePerHex(exempt=rng.sample(HEXES, 2)),
        bestrun.Require("require", some()),
    ]
    return [rule for rule in every if rng.random() < 0.3]


def random_train(rng, rules):
    skipping = {
        "pays": rng.randint(1, 3),
        "small_pays": rng.choice([0, 0, 1]),
        "must_pay": rng.sample(KINDS, 1),
    }
    return bestrun.Train(
        "T",
        rng.choice([2, 2, 3, 3, 4, 5]),
        small_stops=rng.choice([0, 0, 1, bestrun.UNLIMITED]),
        gauge=rng.choice(["any", "any", "any", "broad", "narrow"]),
        multiplier=rng.choice([1, 1, 2]),
        rules=rules if rng.random() < 0.7 else random_rules(rng),
        **(skipping if rng.random() < 0.35 else {}),
    )


def random_position(seed):
    rng = random.Random(seed)
    board = bestrun.Board.from_hexes("flat", {hex: random_tile(rng) for hex in HEXES})
    cities = [city for tile in board.tiles.values() for city in tile.cities]
    rng.shuffle(cities)
    for number, city in enumerate(cities):
        if (owner := rng.choice(["US", "US", "THEM", "THEM", None, ""]) if number else "US") != "":
            board = board.place_token(city.hex, owner, city.city)
    rules = random_rules(rng)
    trains = [random_train(rng, rules) for _ in range(rng.choice([1, 2, 2]))]
    trains += trains[:1] * (rng.random() < 0.4)
    mail = bestrun.Improvement("mail", rules=[bestrun.StopBonus("mail", Stops(), 10, visited=True)])
    improvement = rng.choice([None, None, None, bestrun.Improvement("tender", 1), mail])
    return bestrun.Position.from_board(board, "US", trains, improvement=improvement)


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
