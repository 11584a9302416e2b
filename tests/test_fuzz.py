"""Feeds the readers damaged copies of good input. Anything but success or a clear refusal is a failure."""

import json
import tomllib
from contextlib import suppress
from functools import cache

from hypothesis import given
from hypothesis import strategies as st

import bestrun
from tests.support.corpus import ROOT
from tests.support.damage import cut_short, damaged, damaged_files, mistyped
from tests.support.strategies import chance, pick, positions, share_of_examples, tile_codes


def files(pattern):
    return [path.relative_to(ROOT).as_posix() for path in sorted(ROOT.glob(pattern))]


BOTH = {"accepted", "refused"}
POSITIONS = files("examples/1*.toml")
EXPORTS = files("examples/generated_*.json")
TITLES = [  # each with a position, and whether its map is small enough for quick advice
    *[("examples/own_title.toml", "examples/own_position.toml", True)] * 6,
    *[("titles/data/1877.toml", "examples/1877.toml", True)] * 3,
    ("titles/data/1846.toml", "examples/1846.toml", False),
    ("titles/data/18ESP.toml", "examples/18ESP.toml", False),
]


@cache
def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@cache
def data_of(name):
    return (tomllib if name.endswith(".toml") else json).loads(text_of(name))


@cache
def example(name):
    return bestrun.Position.load(ROOT / name)


def outcomes_of(read, share, **strategies):
    """Gives `read` drawn arguments. Any error but a refusal fails the test."""
    outcomes = set()

    @share_of_examples(share)
    @given(st.fixed_dictionaries(strategies))
    def attempt(arguments):
        try:
            read(**arguments)
        except bestrun.BadInput:
            outcomes.add("refused")
        else:
            outcomes.add("accepted")

    attempt()
    return outcomes


def use(position, with_picture):
    result = bestrun.solve(position, time_limit=0.2, engine="search")
    assert bestrun.check(position, result.to_dict()).total == result.total
    str(result).encode()
    bestrun.warnings(position)
    if with_picture:
        bestrun.draw(result, crop=True).encode()
    if result.routes:
        bestrun.solve(position, fixed=result.to_dict(), time_limit=0.05, engine="search")


@st.composite
def position_files(draw):
    name = draw(pick(*POSITIONS))
    data = example(name).to_dict() if draw(chance(50)) else data_of(name)
    return draw(damaged_files(text_of(name), data))


def test_a_damaged_position_is_used_or_refused(tmp_path):
    def read(content, with_picture):
        (tmp_path / "position").write_bytes(content)
        use(bestrun.Position.load(tmp_path / "position"), with_picture)

    assert outcomes_of(read, 1.5, content=position_files(), with_picture=chance(10)) == BOTH


@st.composite
def title_files(draw):
    name, position, small = draw(pick(*TITLES))
    return draw(damaged_files(text_of(name), data_of(name))), position, small


def test_a_damaged_title_is_used_or_refused(tmp_path):
    def read(sample, with_picture):
        content, name, small = sample
        (tmp_path / "title").write_bytes(content)
        data = {key: value for key, value in data_of(name).items() if key != "title"}
        position = bestrun.Position.from_dict(data, bestrun.load_title(tmp_path / "title"))
        use(position, with_picture)
        if small:
            str(bestrun.advise(position))

    assert outcomes_of(read, 0.75, sample=title_files(), with_picture=chance(10)) == BOTH


@st.composite
def damaged_tile_codes(draw):
    printed = [supply.tile.code for supply in bestrun.title("18ESP").tiles.values()]
    code = draw(pick(*printed) | tile_codes())
    for _ in range(draw(pick(0, 1, 2))):
        code = draw(mistyped(code))
    return code


def test_a_damaged_tile_is_used_or_refused():
    city = "city=revenue:10" + "".join(f";path=a:{edge},b:_0" for edge in range(6))
    ring = dict.fromkeys(("B1", "A2", "A4", "B5", "C4", "C2"), city)
    board = bestrun.Board.from_hexes("flat", ring | {"B3": ""}).place_token("B1", "US")
    trains = [bestrun.Train("4", 4), bestrun.Train("3", 3)]

    def read(code, rotation, with_picture):
        use(bestrun.Position.from_board(board.lay("B3", code, rotation), "US", trains), with_picture)

    assert (
        outcomes_of(read, 2, code=damaged_tile_codes(), rotation=st.integers(0, 5), with_picture=chance(10))
        == BOTH
    )


@st.composite
def damaged_runs(draw):
    position = draw(pick(*POSITIONS).map(example) | positions())
    return position, draw(damaged(bestrun.solve(position, engine="search").to_dict()))


def test_a_damaged_run_is_kept_or_refused():
    def read(sample):
        position, run = sample
        with suppress(bestrun.IllegalRun):
            bestrun.solve(position, fixed=run, time_limit=0.05, engine="search")

    assert outcomes_of(read, 0.4, sample=damaged_runs()) == BOTH


@st.composite
def export_texts(draw):
    """A game's first actions, of which the last few may be damaged, and how many come before those."""
    data = data_of(draw(pick(*EXPORTS)))
    sound = draw(st.integers(0, min(len(data["actions"]), draw(pick(60, 200, 2000))) - 2))
    export = draw(damaged(data | {"actions": data["actions"][sound : sound + 6]}))
    if isinstance(export.get("actions"), list):
        export["actions"] = data["actions"][:sound] + export["actions"]
    text = json.dumps(export)
    return draw(cut_short(text)) if draw(chance(15)) else text, sound


def test_a_damaged_export_is_reviewed_or_refused(tmp_path):
    def read(sample):
        text, sound = sample
        (tmp_path / "export.json").write_text(text, encoding="utf-8")
        review = bestrun.review(tmp_path / "export.json", time_limit=0.05)
        str(review).encode()
        json.dumps(review.game.to_export() if sound < 60 else review.to_dict())

    assert outcomes_of(read, 0.3, sample=export_texts()) == BOTH
