"""The made-up tiles that bound a turn."""

from types import SimpleNamespace

import bestrun
from bestrun.advice import unions
from bestrun.advice.prospects import Prospects
from hexgrid.language import parse_tile
from hexgrid.placed import Lay
from hexgrid.support.limits import Limit


def sides(tile):
    return {(path.a.number, path.b.number) for path in tile.paths}


def opening(title, phase, company, home, tiles=()):
    keys = {"title": title, "phase": phase, "company": company, "trains": "2", "tokens": f"{home} {company}"}
    return bestrun.Position.from_dict(keys | {"tiles": list(tiles), "spare_tokens": 0, "unbought": []})


def test_a_junction_and_the_track_that_it_replaces_are_one_way():
    position = opening("1817", "3", "A&S", "F13", ["F13 57 1", "F15 9 1"])
    title = position.title
    union = unions.union_of(title, position.board.tiles["F15"], (Lay("F15", title.tile("83"), 1),))
    assert (len(union.paths), {end.kind for path in union.paths for end in path[:2]}) == (3, {"edge"})


def test_a_side_whose_tiles_differ_in_lanes_gets_the_most():
    title = bestrun.title("1830")
    narrow, wide = (parse_tile(f"path=a:0,b:3{lanes}") for lanes in ("", ",lanes:2"))
    old = title.map.printed["G11"]
    union = unions.union_of(title, old, (Lay(old.hex, narrow), Lay(old.hex, wide)))
    assert {(path.a.lane, path.b.lane, path.a.lanes) for path in union.paths} == {
        (a, b, 2) for a in (0, 1) for b in (0, 1)
    }


def test_a_bound_has_no_track_that_needs_more_lays_than_the_turn_has():
    """B&O has one lay. Of I17's ways, only those from Baltimore to the town on I19 are met at both ends."""
    prospects = Prospects(opening("1830", "2", "B&O", "I15"), 1, minds_rivals=False)
    (option,) = [each for each in prospects.options if each.hex == "I17"]
    assert len(sides(option.track)) > 1
    assert sides(prospects.unions((), prospects.options)["I17"]) == {(1, 4)}


def test_a_hex_with_too_much_track_for_a_union_leaves_plans_unproven(monkeypatch):
    monkeypatch.setattr(unions, "limits", SimpleNamespace(PATHS=Limit("paths", 1)))
    position = opening("1830", "2", "B&O", "I15")
    unions._tile.cache_clear()
    position.title.cache.clear()
    try:
        advice = bestrun.best_turns(position)
    finally:
        unions._tile.cache_clear()
        position.title.cache.clear()
    assert "the track beyond I17" in advice.untried
    assert advice.plans[0].gain == bestrun.best_turns(position).plans[0].gain
