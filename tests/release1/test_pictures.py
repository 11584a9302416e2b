"""`draw` and `to_png`."""

import pytest

import bestrun
from tests.release1.kit import PNG, is_svg, position


def test_positions_and_runs_are_drawn():
    start = position("short.toml")
    result = bestrun.solve(start)
    pictures = [bestrun.draw(start), bestrun.draw(result), bestrun.draw(result, crop=True)]
    assert len(set(pictures)) == 3
    assert all(map(is_svg, [*pictures, bestrun.draw(bestrun.check(start, result))]))
    assert is_svg(start._repr_svg_())
    assert is_svg(result._repr_svg_())


def test_png():
    pytest.importorskip("resvg_py")
    assert bestrun.to_png(bestrun.draw(position("post.json"))).startswith(PNG)
