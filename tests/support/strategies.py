"""Hypothesis strategies for small positions that use every kind of track and every rule of the vocabulary.

Choices are weighted by repeating them, because unweighted ones leave most boards without a route. The
plainest choice comes first, since that is what a failing example shrinks to.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from hypothesis import settings
from hypothesis import strategies as st

import bestrun
from bestrun import Stops

KINDS = ["city", "town", "offboard", "mine", "pass"]


def share_of_examples(share, least=1):
    """Settings for a test that needs more or fewer examples than the others, under any profile."""
    return settings(max_examples=max(round(settings().max_examples * share), least))


@cache
def pick(*choices):
    return st.sampled_from(choices)


@cache
def chance(percent):
    """True about that often, to the nearest five."""
    return st.sampled_from([step >= 100 - percent for step in range(0, 100, 5)])


def several(choices, count):
    return st.lists(st.sampled_from(choices), min_size=count, max_size=count, unique=True)


STOP_KINDS = pick("city", "city", "town", *KINDS, "city")
REVENUES = pick(10, 0, 20, 30, 45, 60)
# Past 100 choices, Hypothesis mixes in constants from whatever is imported, so a seed fixes no case.
TRACKS = st.sampled_from(
    [
        f"track:{gauge}{ending}"
        for ending in [""] * 9 + [",terminal:1"]
        for gauge in ["broad"] * 6 + ["dual"] * 3 + ["narrow"]
    ]
)
WIDTHS = st.sampled_from([1] * 9 + [2, 3])
EDGE_PAIRS = st.sampled_from([(a, b) for a in range(6) for b in range(6) if a != b])


def stop_code(draw, kind):
    words = [f"{kind}=revenue:{draw(REVENUES)}"]
    if kind == "city" and draw(chance(30)):
        words.append("slots:2")
    if draw(chance(15)):
        words.append(f"groups:{draw(pick('E', 'W'))}")
    if draw(chance(10)):
        words.append(f"visit_cost:{draw(pick(0, 2))}")
    return ",".join(words)


def path_code(draw, ends, widths):
    words = [draw(TRACKS)]
    for key, end in zip("ab", ends, strict=True):
        words.append(f"{key}:{end}")
        if (width := widths.get(end, 1)) > 1:
            words.append(f"{key}_lane:{width}.{draw(pick(*range(width)))}")
    return "path=" + ",".join(words)


@st.composite
def tile_codes(draw, with_city=False):
    kinds = [draw(STOP_KINDS) for _ in range(draw(pick(0, 1, 1, 1, 2)))]
    if with_city:
        kinds[:1] = ["city"]
    nodes = [stop_code(draw, kind) for kind in kinds]
    if draw(chance(15 if nodes else 60)):
        nodes.append("junction")
    if nodes:
        targets = pick(None, *[f"_{number % len(nodes)}" for number in range(12)])
        pairs = [(edge, target) for edge in range(6) if (target := draw(targets))]
        loose = draw(pick(0, 0, 1))
    else:
        pairs, loose = [], draw(pick(0, 1, 2, 3, *[4] * 12))
    pairs += [draw(EDGE_PAIRS) for _ in range(loose)]
    if len(nodes) > 1 and draw(chance(50)):
        pairs.append(("_0", "_1"))
    widths = {edge: draw(WIDTHS) for edge in range(6) if any(edge in pair for pair in pairs)}
    return ";".join([*nodes, *(path_code(draw, pair, widths) for pair in pairs)])


HEXES = ["A1", "A3", "A5", "B2", "B4", "B6", "C1", "C3", "C5"]
TILES, HOME_TILES = tile_codes(), tile_codes(with_city=True)
STOP_SETS = st.one_of(
    st.builds(Stops, tokened=st.just(True)),
    st.builds(Stops, several(HEXES, 3)),
    st.builds(Stops, kinds=several(KINDS, 2)),
)
EXTRAS = several(HEXES, 3).map(lambda hexes: dict(zip(hexes, (5, 10, 20), strict=True)))


def named(kind, name, *parts, **keywords):
    return st.builds(kind, st.just(name), *parts, **keywords)


RULES = [
    (40, named(bestrun.StopBonus, "stop", STOP_SETS, st.just(15), visited=chance(50), subsidy=chance(30))),
    (30, named(bestrun.CrossingBonus, "crossing", several(HEXES, 4), st.just(10))),
    (30, named(bestrun.RouteBonus, "pair", STOP_SETS, STOP_SETS, st.just(35), EXTRAS)),
    (30, named(bestrun.RouteBonus, "single", STOP_SETS, st.none(), st.just(25), EXTRAS)),
    (40, named(bestrun.Subsidy, "subsidy", st.just(Stops(kinds=["mine", "town"])))),
    (30, named(bestrun.Forbid, "forbid", st.builds(Stops, several(HEXES, 1)))),
    (30, named(bestrun.AtMostOne, "one", STOP_SETS)),
    (30, named(bestrun.OnePerHex, "one per hex", several(HEXES, 2))),
    (20, named(bestrun.Require, "require", STOP_SETS)),
    (10, named(bestrun.NeedsToken, "token", STOP_SETS)),
]
IMPROVEMENTS = pick(
    *[None] * 3,
    bestrun.Improvement("tender", 1),
    bestrun.Improvement("mail", rules=(bestrun.StopBonus("mail", Stops(), 10, visited=True),)),
)


@st.composite
def rule_lists(draw):
    return [draw(rule) for percent, rule in RULES if draw(chance(percent))]


def train(draw, shared_rules):
    skipping = {}
    if draw(chance(45)):
        skipping = {
            "pays": draw(pick(1, 2, 3)),
            "small_pays": draw(pick(0, 0, 1)),
            "must_pay": draw(pick((), *((kind,) for kind in KINDS))),
        }
    return bestrun.Train(
        "T",
        draw(pick(2, 2, 3, 3, 4, 5)),
        small_stops=draw(pick(0, 0, 1, bestrun.UNLIMITED)),
        gauge=draw(pick("any", "any", "any", "any", "broad", "broad", "narrow")),
        multiplier=draw(pick(1, 1, 2)),
        rules=draw(rule_lists()) if draw(chance(30)) else shared_rules,
        **skipping,
    )


@st.composite
def boards(draw):
    """Each hex's code, and each token's (hex, company, city). "US" always has a token."""
    home = draw(pick(*["B4", "B2", "A3", "C3"] * 2, *HEXES))
    hexes = {hex: draw(HOME_TILES if hex == home else TILES) for hex in HEXES}
    cities = [(hex, city) for hex, code in hexes.items() for city in range(code.count("city="))]
    tokens = []
    for hex, city in cities:
        owner = "US" if (hex, city) == (home, 0) else draw(pick("nobody", "US", "US", "THEM", "THEM", None))
        if owner != "nobody":
            tokens.append((hex, owner, city))
    return hexes, tokens


class Setup(NamedTuple):
    """A position's parts. A failing test prints them in a form that can be pasted into another."""

    hexes: dict
    tokens: list
    trains: list
    improvement: bestrun.Improvement | None
    run_rules: tuple = ()

    def position(self):
        board = bestrun.Board.from_hexes("flat", self.hexes)
        for token in self.tokens:
            board = board.place_token(*token)
        return bestrun.Position.from_board(
            board, "US", self.trains, improvement=self.improvement, rules=self.run_rules
        )


@st.composite
def setups(draw):
    hexes, tokens = draw(boards())
    rules = draw(rule_lists())
    owned = [train(draw, rules) for _ in range(draw(pick(1, *[2] * 7)))]
    if draw(chance(40)):
        owned.append(owned[0])
    return Setup(hexes, tokens, owned, draw(IMPROVEMENTS))


RESTRICTIONS = st.one_of(
    named(bestrun.LeastStops, "least", pick(3, 3, 4)),
    named(bestrun.EndsAt, "ends", st.lists(STOP_SETS, min_size=1, max_size=2)),
    named(bestrun.OnePerHex, "one per hex"),
    named(bestrun.Consecutive, "consecutive"),
    named(bestrun.Require, "visit", STOP_SETS, st.just(True)),
)
BONUSES = st.one_of(
    named(bestrun.EndBonus, "mail", st.just(Stops()), st.just(50), st.just(True)),
    named(bestrun.EndBonus, "end", STOP_SETS),
    named(bestrun.RouteBonus, "again", STOP_SETS, st.none() | STOP_SETS, again=st.just(True)),
    named(bestrun.RouteBonus, "flat", STOP_SETS, st.none(), st.just(20), subsidy=st.just(True)),
    named(bestrun.DistanceBonus, "distance", pick(10, 35)),
    named(bestrun.BestStopBonus, "best", STOP_SETS, STOP_SETS),
    named(bestrun.StopBonus, "first stops", st.just(Stops(numbers=[0])), st.just(10)),
)
PAYMENTS = st.one_of(
    named(bestrun.HexPaysOnce, "hex once"),
    named(bestrun.MultiplyStops, "times", STOP_SETS, pick(2, 0, 3)),
    named(
        bestrun.PaysOnly,
        "pays only",
        st.lists(STOP_SETS, max_size=1).map(lambda sets: [*sets, Stops(tokened=True)]),
    ),
    named(bestrun.StopBonus, "loss", STOP_SETS, pick(-20, -50), visited=chance(20)),
    named(bestrun.CrossingBonus, "toll", several(HEXES, 3), pick(-10, -30)),
    named(bestrun.ScaleRevenue, "scale", pick(50, 150), pick(10, 5), chance(50)),
    BONUSES,
)
_INNER = st.lists(RESTRICTIONS | PAYMENTS, max_size=1)
LATER_RULES = st.one_of(
    RESTRICTIONS,
    PAYMENTS,
    PAYMENTS,
    named(bestrun.IfVisits, "if", STOP_SETS, _INNER, _INNER),
    named(
        bestrun.IfVisits,
        "unless",
        STOP_SETS,
        st.lists(RESTRICTIONS, max_size=1),
        st.lists(RESTRICTIONS, max_size=1),
    ),
    named(bestrun.IfVisits, "end to end", STOP_SETS, st.lists(BONUSES, max_size=2), both_ends=st.just(True)),
    named(bestrun.Unshared, "unshared", STOP_SETS),
    named(bestrun.Subsidy, "subsidy", st.just(Stops(kinds=["mine", "town"]))),
)
RUN_RULES = st.one_of(
    named(
        bestrun.Improvement,
        "once",
        st.just(0),
        st.lists(BONUSES, min_size=1, max_size=1),
        count=pick(1, 1, 2),
        multiplied=chance(30),
        group=pick(None, "car", "car"),
    ),
    named(
        bestrun.Improvement,
        "Pullman",
        st.just(bestrun.UNLIMITED),
        trains=pick(None, ("T0",)),
        group=pick(None, "car"),
    ),
    named(bestrun.OneRoute, "demand", st.lists(RESTRICTIONS, min_size=1, max_size=1)),
    named(bestrun.LoseATrain, "war"),
    named(bestrun.ExclusiveTrack, "either", pick("B4", "B2", "A3", "C3"), several(range(6), 4)),
)


def later_train(draw, name, shared_rules):
    kind = draw(pick("plain", "plain", "hex", "hex", "local", "skipping", "large ends", "express"))
    counts = {
        "plain": {"stops": draw(pick(2, 3, 4))},
        "hex": {"hexes": draw(pick(2, 3, 4)), "gauge_costs": draw(pick(None, (1, 2), (2, 1)))},
        "large ends": {"stops": draw(pick(2, 3)), "small_stops": draw(pick(1, 9)), "large_ends": True},
        "local": {"stops": 1, "small_stops": 1, "local": True},
        "skipping": {"stops": 4, "pays": draw(pick(2, 1)), "small_pays": draw(pick(0, 1))},
        "express": {
            "stops": 2,
            "small_stops": 9,
            "pays": draw(pick(2, 3)),
            "most_small_paid": draw(pick(1, 0, 2)),
            "unpaid_token": draw(chance(70)),
        },
    }
    own = draw(st.lists(LATER_RULES, max_size=1))
    classed = draw(pick("", "", "", "E"))
    return bestrun.Train(
        name, multiplier=draw(pick(1, 1, 2)), track_class=classed, rules=shared_rules + own, **counts[kind]
    )


@st.composite
def later_setups(draw):
    """With hex trains, locals, classes of train, rules about ends and conditions, and choices for a whole
    run.
    """
    hexes, tokens = draw(boards())
    shared = draw(st.lists(LATER_RULES, max_size=2))
    owned = [later_train(draw, f"T{number}", shared) for number in range(draw(pick(1, 2, 2, 2)))]
    if draw(chance(20)):
        owned[0] = replace(owned[0], alternative=later_train(draw, "X", shared))
    if len(owned) < 2 and draw(chance(70)):
        owned.append(owned[0])
    return Setup(
        hexes,
        tokens,
        owned,
        None,
        tuple(draw(st.lists(RUN_RULES, max_size=2, unique_by=lambda rule: rule.name))),
    )


@st.composite
def reordered(draw, setup):
    return setup._replace(
        hexes=dict(draw(st.permutations(list(setup.hexes.items())))),
        tokens=draw(st.permutations(setup.tokens)),
        trains=draw(st.permutations(setup.trains)),
    )


def positions():
    return setups().map(Setup.position)
