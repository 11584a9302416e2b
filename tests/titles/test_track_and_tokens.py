"""The rules for track and tokens follow from a title's data alone."""

import tomllib
from copy import copy
from dataclasses import replace

import pytest

import bestrun
from hexgrid.board import Board
from hexgrid.support.memo import Memo
from tests.support.examples import EXAMPLES
from titles.model.title_reader import built_in_data, read_title, title_names
from titles.rules import fitting, tokens
from titles.rules.succession import succession_of
from titles.rules.track import TrackRules

PLAYED = ["1817", "1817NA", "1817WO", "1877", "18ESP"]


def example(name, title=None):
    data = tomllib.loads(EXAMPLES[name].read_text(encoding="utf-8"))
    return bestrun.Position.from_dict(data, title)


def extending(name, **changes):
    return read_title({"format": 2, "name": name, "extends": name, **changes})


@pytest.mark.parametrize("name", title_names())
def test_a_file_that_only_extends_a_title_gives_its_run_lays_and_advice(name):
    original = example(name)
    copy = example(name, extending(name))
    assert not copy.title.built_in
    assert bestrun.solve(copy).total == bestrun.solve(original).total
    assert [route.stops for route in bestrun.solve(copy).routes] == [
        route.stops for route in bestrun.solve(original).routes
    ]
    assert bestrun.legal_lays(copy) == bestrun.legal_lays(original)
    advice = bestrun.advise(original)
    assert advice.moves
    assert bestrun.advise(copy).moves == advice.moves


@pytest.mark.parametrize(
    ("name", "without"),
    [
        ("1817", {"tiles": ["X00", "7"], "hexes": ["B25", "I10"]}),
        ("1817", {"privates": "all"}),
        ("1877", {"hexes": ["B5"]}),
        ("18ESP", {"companies": ["MZ"], "privates": ["P1"]}),
        ("1856", {"tiles": ["125"]}),
    ],
)
def test_a_title_may_take_out_what_its_inherited_rules_name(name, without):
    title = extending(name, without=without)
    home = next(hex for hex, placed in title.map.printed.items() if placed.cities and not placed.paths)
    company = next(iter(title.companies))
    position = bestrun.Position.from_dict(
        {"phase": next(iter(title.phases)), "company": company, "trains": []}, title
    )
    lays = bestrun.legal_lays(position.place_token(home, city=0))
    assert {lay.hex for lay in lays} == {home}
    assert {lay.tile for lay in lays} <= {new.tile.name for new in fitting.fitting(position, home)}


def test_a_misspelt_name_in_an_inherited_section_is_still_refused():
    with pytest.raises(bestrun.BadInput, match="unknown tile 'X0'"):
        extending("1817", track={"special_tiles": ["X0"]})


@pytest.mark.parametrize("name", PLAYED)
def test_a_copy_of_a_played_title_with_its_track_rules_under_game_keeps_them(name):
    data = {key: value for key, value in built_in_data(name).items() if key not in ("track", "tokens")}
    data["game"] |= {"second_lay_cost": 20}
    if name == "1877":
        data["game"]["mine_cities"] = ["B5"]
    assert bestrun.legal_lays(example(name, read_title(data))) == bestrun.legal_lays(example(name))


def strip(track, privates=None, **position):
    """Return A at home on the first of three hexes in a row, of which the second is a hill."""
    title = read_title(
        {
            "format": 2,
            "name": "Strip",
            "layout": "pointy",
            "hexes": {"A1": "city", "A3": "upgrade=cost:40,terrain:hill", "A5": "", "A7": "city"},
            "phases": {"2": {"colors": ["yellow"]}},
            "trains": {"2": {"stops": 2}},
            "tiles": {"9": "any", "END": {"color": "yellow", "code": "city=revenue:20;path=a:0,b:_0"}},
            "companies": {"A": {}},
            "privates": privates or {},
            "track": track,
        }
    )
    start = bestrun.Position.from_dict(
        {"phase": "2", "company": "A", "trains": [], **position}, title
    ).place_token("A1")
    return start.lay(bestrun.legal_lays(start)[0])


def costs(lays):
    return {lay.hex: lay.cost for lay in lays}


def test_an_extra_lay_leaves_the_ordinary_one():
    for track, then in (({}, {}), ({"areas": [{"hexes": "A3", "extra_lay": True}]}, {"A5": 0})):
        position = strip(track)
        first = bestrun.legal_lays(position)
        assert costs(first) == {"A3": 40}
        assert costs(bestrun.legal_lays(position, first[:1])) == then


@pytest.mark.parametrize(
    ("lays", "expected"),
    [
        ({"discount": 15}, {"A3": 25}),
        ({"hexes": "A3 A5", "free": True}, {"A3": 0}),
        ({"hexes": "A3 A5", "needs_reach": False}, {"A3": 40, "A5": 0}),
        ({"hexes": "A5", "tiles": "END", "needs_reach": False}, {"A5": 0}),
    ],
)
def test_a_private_lays_as_its_data_says(lays, expected):
    position = strip({}, {"P": {"lays": lays}})
    assert costs(TrackRules(position, private="P").lays()) == expected


def test_the_table_offers_only_the_gauge_of_the_region():
    names = {new.tile.name for new in fitting.fitting(example("18ESP"), "C5")}
    assert "L94" in names
    assert "L91" not in names


def test_a_guest_takes_the_slot_of_its_host_and_a_minor_loses_its_own_in_phase_5():
    title = bestrun.title("18ESP")

    def kept_in_madrid(board, phase):
        return {slot.company for slot in tokens.kept_slots(title, board, phase, ["N"]) if slot.hex == "F24"}

    empty = Board(title.map)
    assert kept_in_madrid(empty, "4") == {"MCP", "MZA", "MZ"}
    assert kept_in_madrid(empty, "5") == {"MCP", "MZA"}
    assert kept_in_madrid(empty.place_token("F24", "MZ", 2), "4") == {"MCP"}


def test_a_token_that_finds_no_room_adds_a_slot():
    board = Board(bestrun.title("18ESP").map)
    city = board.city("F24", 2)
    one = tokens.with_token(board, "MZ", city)
    two = tokens.with_token(one, "MZA", city)
    assert (one.slots_of(city), two.slots_of(city), two.holders(city)) == (1, 2, ("MZ", "MZA"))


@pytest.mark.parametrize(("name", "cost"), [("1817", 0), ("18ESP", 50), ("1830", 40)])
def test_a_second_token_costs_what_the_title_says(name, cost):
    position = replace(example(name), board=Board(bestrun.title(name).map))
    home = tokens.free_cities(position.board, position.company)[0]
    board = tokens.with_token(position.board, position.company, home)
    assert tokens.token_cost(position.title, board, position.company) == cost


@pytest.mark.parametrize("name", ["1822PNW", "1849", "1856", "18ESP", "18USA"])
def test_hexes_that_share_their_answers_are_alike(name):
    title = bestrun.title(name)
    shared = succession_of(title, list(title.phases)[-1])
    for old in title.map.printed.values():
        alone = copy(shared)
        alone._followers, alone._fits, alone._successors = Memo(), Memo(), Memo()
        assert shared.successors(old, None) == alone.successors(old, None)
