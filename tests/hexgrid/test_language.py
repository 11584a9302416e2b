import pytest

from bestrun import BadInput, parse_tile
from hexgrid.placed import lanes_meet
from hexgrid.tile import NARROW, End


def test_a_definition_from_the_site_pastes_in():
    tile = parse_tile(
        " label=OO; city=revenue:yellow_30|brown_60,slots:2,loc:1.5,groups:New York|E;"
        " junction;town=revenue:10,hide:1;"
        "path=a:0,b:_0;path=a:_1,b:_2,track:narrow,terminal:2;path=a:1,b:2,track:future;frame=color:#fff;"
        "icon=image:port,sticky:1;upgrade=cost:80,terrain:water|mountain;border=edge:3,type:impassable;"
    )
    city, town = tile.stops
    assert (city.slots, city.groups, town.kind, tile.labels) == (2, ("New York", "E"), "town", ("OO",))
    assert tile.paths[1][:4] == (End("junction", 0), End("stop", 1), NARROW, True)
    assert (len(tile.paths), tile.stop_parts, tile.terrain[0].cost) == (2, (1, 3), 80)


@pytest.mark.parametrize(
    ("colors", "column", "value"),
    [
        ([], None, 0),
        (["yellow", "green"], None, 30),
        (["brown", "gray"], None, 60),
        (["yellow"], "diesel", 100),
    ],
)
def test_value_by_phase(colors, column, value):
    assert (
        parse_tile("offboard=revenue:yellow_30|brown_60|diesel_100").stops[0].value(colors, column) == value
    )


def test_lanes():
    edges = parse_tile("path=a:0,b:3,lanes:2").paths
    assert [(path.a.lane, path.b.lane) for path in edges] == [(0, 1), (1, 0)]
    from_a_city = parse_tile("city;path=a:_0,b:3,lanes:2;town")
    assert ([path.b.lane for path in from_a_city.paths], from_a_city.stop_parts) == ([0, 1], (0, 3))
    assert [lane for lane in range(3) if lanes_meet(1, 0, 3, lane)] == [1]
    assert [lane for lane in range(2) if lanes_meet(2, lane, 1, 0)] == [1]


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("ferry=a:1", "unsupported tile part 'ferry'"),
        ("path=a:0,b:1,track:tram", "unsupported track 'tram'"),
        ("city=revnue:20", "attribute 'revnue'; the nearest is 'revenue'"),
        ("path=a:0,b:_0", "_0 names no stop"),
        ("path=a:0,b:6", "edges are 0 to 5"),
        ("path=a:0", "b is missing"),
        ("path=a:0,b:0", "two different ends"),
        ("city=revenue:-10", "whole number"),
        ("city=revenue:10,revenue:20", "must be given once"),
        ("town=slots:1", "only a city or a pass has slots"),
        ("path=a:0,b:1;path=a:0,b:2,lanes:2", "disagree on how many lanes"),
        ("city=revenue:100001", "limit of 100,000"),
        ("path=a:0,b:1,lanes:9", "limit of 8 lanes"),
        ("path=a:0,b:1;" * 65, "limit of 64 paths"),
        ("town;" * 13, "limit of 12 stops"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(code, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse_tile(code)
