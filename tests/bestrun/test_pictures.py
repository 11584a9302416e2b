import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import msgspec
import pytest

import bestrun
from bestrun.render import geometry, svg
from bestrun.render.symbols import ROUTE_COLORS, ROUTE_WIDTH
from tests.support.cli import run
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "</text><script>document.title='x'</script>&amp;\x1b[31m\u202e"
SHOWN = HOSTILE.replace("\x1b", r"\x1b").replace("\u202e", r"\u202e")


def texts(picture):
    return [element.text for element in ElementTree.fromstring(picture).iter(f"{SVG}text")]


@pytest.mark.parametrize("title", EXAMPLES)
def test_each_route_is_one_unbroken_line_in_its_own_colour(title):
    result = bestrun.solve(bestrun.Position.load(EXAMPLES[title]))
    picture = bestrun.draw(result)
    assert set(result.position.board.map.hexes) <= set(texts(picture))
    track = [piece for route in result.routes for piece in route.track]
    gap = 0.3 if len(set(track)) == len(track) else ROUTE_WIDTH  # a route moves aside for another
    for route, color in zip(result.routes, ROUTE_COLORS, strict=False):
        lines = [
            line for line in ElementTree.fromstring(picture).iter(f"{SVG}path") if line.get("stroke") == color
        ]
        lines = [line for line in lines if float(line.get("stroke-width")) > 3][:-1]  # the legend's is last
        points = [
            [complex(*map(float, pair.split(","))) for pair in re.findall(r"[-\d.]+,[-\d.]+", line.get("d"))]
            for line in lines
        ]
        ends = [point for curve in points for point in (curve[0], curve[-1])]
        assert len(lines) == len(route.track)
        assert sum(abs(one - other) < gap for one, other in combinations(ends, 2)) >= len(lines) - 1


@pytest.mark.parametrize("title", EXAMPLES)
def test_no_two_cities_of_a_tile_overlap(title):
    shown = bestrun.title(title)
    for tile in (
        *(stock.tile for stock in shown.tiles.values()),
        *(hex.printed for hex in shown.map.hexes.values()),
    ):
        nodes = geometry.plan(tile, 1, shown.map.layout).nodes
        cities = [spot for node, spot in nodes.items() if node.kind == "stop" and node.number in tile.cities]
        assert all(
            abs(one - other) >= 2 * geometry.slot_radius(tile) for one, other in combinations(cities, 2)
        ), tile.name


@pytest.mark.parametrize("title", EXAMPLES)
def test_no_two_labels_overlap(title):
    picture = ElementTree.fromstring(bestrun.draw(bestrun.solve(bestrun.Position.load(EXAMPLES[title]))))
    *_, marks, _legend = picture.find(f"{SVG}g")
    boxes = []
    for label in marks.iter(f"{SVG}text"):
        x, y, size = (float(label.get(key)) for key in ("x", "y", "font-size"))
        boxes.append((x, y - 0.36 * size, svg.text_width(label.text, size) / 2, 0.4 * size, label.text))
    assert len(boxes) > 50
    assert [
        (one[4], other[4])
        for one, other in combinations(boxes, 2)
        if abs(one[0] - other[0]) < one[2] + other[2] and abs(one[1] - other[1]) < one[3] + other[3]
    ] == []


def test_lanes_line_up_across_a_hex_side():
    board = bestrun.Position.load(EXAMPLES["18ESP"]).board

    def ends(hex):
        centre = geometry.centre(board.map.points[hex], "flat")
        curves = geometry.plan(board.tiles[hex].tile, 0, "flat").curves.values()
        return [centre + point for curve in curves for point in (curve[0], curve[-1])]

    assert sum(abs(one - other) < 0.01 for one in ends("H14") for other in ends("I13")) == 2


def test_crop_png_sheet_and_notebook(tmp_path):
    table = ROOT / "examples" / "at_the_table.toml"
    assert run("draw", table, "--crop", "-o", tmp_path / "a.svg").exit_code == 0
    cropped = texts((tmp_path / "a.svg").read_text(encoding="utf-8"))
    assert ("Caracas" in cropped, "Maracaibo" in cropped, "2-train no. 1: Bs.60" in cropped) == (
        True,
        False,
        True,
    )
    assert run("draw", table, "-o", tmp_path / "a.png").exit_code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert run("tiles", "1877", "green", "5", "-o", tmp_path / "t.svg").exit_code == 0
    assert {"5 0", "5 5", "X1 3"} <= set(texts((tmp_path / "t.svg").read_text(encoding="utf-8")))
    position = bestrun.Position.load(table)
    assert "Maracaibo" in texts(position._repr_svg_())
    assert any("Proven best" in text for text in texts(bestrun.solve(position)._repr_svg_()))


def test_names_stay_text_in_a_picture_and_a_report():
    hexes = {
        "A1": "city=revenue:10;path=a:0,b:_0",
        "A3": f"city=revenue:10;path=a:3,b:_0;label={HOSTILE.split(';')[0]}",
    }
    board = bestrun.Board.from_hexes("flat", hexes, {"A1": HOSTILE}).place_token("A1", HOSTILE)
    position = bestrun.Position.from_board(board, HOSTILE, [bestrun.Train(HOSTILE, 2)])
    charter = msgspec.structs.replace(position.company_facts, color='red" onload="x')
    result = bestrun.solve(replace(position, title=replace(position.title, companies={HOSTILE: charter})))
    picture = bestrun.draw(result)
    assert SHOWN in texts(picture)
    assert not re.search("<script|onload|\x1b|\u202e", picture)
    assert SHOWN in str(result)
    assert not re.search("\x1b|\u202e", str(result) + str(bestrun.advise(result.position)))


def test_two_routes_on_one_track_both_show():
    def strands(title):
        picture = bestrun.draw(bestrun.solve(bestrun.Position.load(EXAMPLES[title])))
        lines = ElementTree.fromstring(picture).iter(f"{SVG}path")
        return {line.get("stroke") for line in lines if line.get("stroke-width") == "7"}

    assert (len(strands("18LosAngeles2")), strands("1830")) == (2, set())
