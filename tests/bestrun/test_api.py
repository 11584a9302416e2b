import dataclasses
import pickle
import shutil
import subprocess
import sys

import pytest
from hypothesis import given

import bestrun
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES, stated_total
from tests.support.strategies import positions, share_of_examples


def test_every_public_name_is_there():
    assert len([getattr(bestrun, name) for name in bestrun.__all__]) > 50
    assert set(bestrun.__all__) < set(dir(bestrun))
    assert not hasattr(bestrun, "nothing")


@pytest.mark.parametrize("source", [EXAMPLES["18ESP"], ROOT / "examples" / "own_position.toml"], ids=str)
def test_positions_and_results_are_immutable_and_pickle(source):
    assert_immutable_and_pickles(bestrun.Position.load(source))


@share_of_examples(0.1, least=20)
@given(positions())
def test_positions_with_no_title_are_immutable_and_pickle(position):
    assert_immutable_and_pickles(position)


def assert_immutable_and_pickles(position):
    result = bestrun.solve(position)
    again = pickle.loads(pickle.dumps(result))
    assert (again, hash(again), type(again.position)) == (result, hash(result), bestrun.Position)
    assert bestrun.solve(again.position) == result
    for frozen, field in ((position, "company"), (position.board, "tokens"), (result, "bound")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(frozen, field, None)


@pytest.mark.parametrize("title", EXAMPLES)
def test_the_order_of_a_files_lists_means_nothing(title):
    position = bestrun.Position.load(EXAMPLES[title])
    data = {
        key: value[::-1] if isinstance(value, list) else value for key, value in position.to_dict().items()
    }
    reordered = bestrun.Position.from_dict(data)
    assert reordered.with_trains(position.trains) == position
    assert bestrun.solve(reordered).total == stated_total(EXAMPLES[title])


def test_a_result_as_a_run_routes_action():
    result = bestrun.solve(bestrun.Position.load(ROOT / "examples" / "at_the_table.toml").with_trains(["2+"]))
    route = {"train": "2+-1", "connections": [["F1", "E2"]], "hexes": ["F1", "E2"], "revenue": 60}
    route |= {"revenue_str": "F1-E2", "nodes": ["F1-0", "E2-0"]}
    assert result.to_action(["2+-1"]) == {
        "type": "run_routes",
        "entity": "CLG",
        "entity_type": "corporation",
        "routes": [route],
    }
    assert [
        route["train"]
        for route in bestrun.solve(bestrun.Position.load(EXAMPLES["1846"])).to_action()["routes"]
    ] == ["6-0", "6-1"]


@pytest.mark.parametrize(
    "options",
    [
        {"engine": "fast"},
        {"objective": "cash"},
        {"time_limit": -1},
        {"time_limit": float("nan")},
        {"workers": 0},
    ],
    ids=str,
)
def test_a_bad_option(options):
    with pytest.raises(bestrun.BadInput):
        bestrun.solve(bestrun.Position.load(EXAMPLES["1877"]), **options)


def python(script, **options):
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, **{"cwd": ROOT, **options}
    )


def test_heavy_libraries_are_imported_only_when_used_and_a_second_process_compiles_nothing():
    bestrun.solve(bestrun.Position.load(EXAMPLES["1877"]))
    script = f"""
import sys, bestrun, bestrun.cli.main
position = bestrun.Position.load({str(EXAMPLES["1877"])!r})
print([name for name in ("numpy", "numba", "networkx", "rich") if name in sys.modules])
print(bestrun.solve(position).total, [name for name in ("numpy", "numba", "ortools") if name in sys.modules])
"""
    assert python(script).stdout.splitlines() == ["[]", "280 []"]


def test_a_host_module_that_hides_one_of_ours_is_named(tmp_path):
    (tmp_path / "routes.py").write_text("")
    complaint = python(f"import sys; sys.path.append({str(ROOT)!r}); import bestrun", cwd=tmp_path).stderr
    assert f"needs its own package 'routes', but that name finds {tmp_path / 'routes.py'}" in complaint


def test_the_wheel_works_elsewhere_and_compiles_nothing(tmp_path, monkeypatch):
    """A file where the cache folder would go stands for a read-only home, even for root."""
    from hatchling.builders.wheel import WheelBuilder

    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    shutil.unpack_archive(wheel, site := tmp_path / "site", "zip")
    assert all(
        (site / package / "py.typed").exists() for package in ("bestrun", "hexgrid", "routes", "titles")
    )
    (blocked := tmp_path / "blocked").touch()
    for variable in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.setenv(variable, str(blocked / "below"))
    monkeypatch.setenv("PYTHONPATH", str(site))
    for name in ("own_title.toml", "own_position.toml", "1830.toml", "generated_1877.json"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    script = """
import sys, bestrun
sys.stderr.isatty = lambda: True
positions = map(bestrun.Position.load, ("own_position.toml", "1830.toml"))
print(bestrun.__file__, *(bestrun.solve(each).total for each in positions))
assert "<html" in bestrun.review("generated_1877.json").to_html()

from pathlib import Path
from bestrun.table import app, journal, session, start
table = session.Session(start.Start("1830.toml"), journal.Journal(Path("table.sqlite")))
client = app.make_app(table, "127.0.0.1", "secret").test_client()
for path in ("", "page/table.js", "page/table.css"):
    assert client.get(f"/secret/{path}").status_code == 200
print(client.get("/secret/run").json["total"])
"""
    outcome = python(script, cwd=tmp_path)
    assert outcome.stdout == f"{site / 'bestrun' / '__init__.py'} 120 440\n440\n", outcome.stderr
    assert outcome.stderr.count("compil") == 0


def test_printing_and_drawing_never_solve(monkeypatch):
    result = bestrun.solve(bestrun.Position.load(ROOT / "examples" / "at_the_table.toml"))
    monkeypatch.setattr("routes.solver.solve", lambda *_: pytest.fail("solved"))
    assert "stays idle: the other trains use the track" in str(result)
    assert all("<svg" in shown._repr_svg_() for shown in (result, result.position))
