"""What the table's server takes and refuses."""

import json
import shutil
import socket
import sys
import tomllib
from contextlib import ExitStack

import pytest

import bestrun
from bestrun.table import live
from bestrun.table.journal import Journal, journal_for
from bestrun.table.start import Start
from tests.support.cli import run
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES
from tests.support.generate_examples import OPENING
from tests.support.logs import export_of
from tests.support.table import EXPORT, Client, live_site, table_app


@pytest.fixture
def table(tmp_path):
    """Starts a table in place of any earlier one, on the same journal."""
    with ExitStack() as running:

        def started(name, **keys):
            running.close()
            return Client(running.enter_context(table_app(tmp_path / "journal.sqlite", name, **keys)))

        yield started


@pytest.mark.parametrize("title", bestrun.title_names())
def test_every_title_takes_a_tile_each_phase_and_each_option(table, title):
    client = table(title)
    state = client.get("state")
    hexes = [hex["id"] for hex in state["hexes"]]
    assert len(client.post("faces", hexes)) == len(hexes)
    view = next(
        view for view in (client.get("hex", hex=hex) for hex in hexes) if view["tiles"] and view["cities"]
    )
    first = {key: view["tiles"][0][key] for key in ("tile", "rotation")}
    client.change("lay", hex=view["hex"], **first)
    assert client.http.get("/secret/tile.svg", query_string=first).text.count("<svg") == 1
    assert f"{view['hex']} {first['tile']} {first['rotation']}" in client.position()
    assert client.get("run")["total"] == 0
    client.change("undo")
    for option in state["options"]:
        client.change("switch", kind="options", name=option["name"], there=True)
        client.change("switch", kind="options", name=option["name"], there=False)
    for phase in state["phases"]:
        assert client.change("phase", phase=phase)["phase"] == phase
    assert table(title).get("state")["phase"] == phase


def test_a_line_lays_the_plainest_tiles_and_keeps_the_track_that_is_there(table):
    client = table("1830")
    client.change("draw", hexes=["H12", "H14", "H16"])
    assert tomllib.loads(client.position())["tiles"] == ["H14 9 1", "H16 57 1"]
    client.change("draw", hexes=["G13", "H14", "I15"])
    assert "H14 20 1" in client.position()
    assert "H14" in client.change("draw", hexes=["G15", "H14", "I13"])["news"]


def test_a_plan_for_an_earlier_board_is_refused(table):
    client = table(ROOT / "examples" / "at_the_table.toml")
    plans = client.get("plans")
    client.change("train", train="2", there=True)
    assert (
        "has changed"
        in client.attempt("plan", moves=plans["plans"][0]["moves"], revision=plans["revision"])["error"]
    )


def test_the_command_answers_doubts(table, tmp_path):
    file = tmp_path / "game.json"
    data = tomllib.loads(ROOT.joinpath("examples", "1822.toml").read_text("utf-8"))
    file.write_text(json.dumps(data | {"flags": None}), "utf-8")
    for _ in range(2):
        answer = table(file, assume=("destination",)).get("run")
        assert (answer["total"], answer["doubts"]) == (
            bestrun.best_total(bestrun.Position.from_dict(data)),
            [],
        )
    for source in (file, EXPORT):
        with pytest.raises(bestrun.BadInput, match="--assume"):
            table(source, assume=("nonsense",))


def test_it_says_if_the_next_company_is_not_known(table, tmp_path):
    run = {"id": 100, "type": "run_routes", "entity": "B&O", "entity_type": "corporation", "routes": []}
    export = export_of("1830", OPENING)
    export["actions"].append(run)
    (file := tmp_path / "export.json").write_text(json.dumps(export), "utf-8")
    assert "not known who runs next: it may be B&O or PRR" in table(file).get("state")["moment"]["words"]


def test_a_journal_under_another_spelling_is_taken_over(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_state_path", lambda _: tmp_path)
    with table_app(journal_for("18chesapeake", None, None, None), "18chesapeake") as app:
        Client(app).change("train", train="2", there=True)
    assert Start("18chesapeake").journal_path() == Start("18Chesapeake").journal_path()
    with table_app(Start("18Chesapeake").journal_path(), "18Chesapeake") as app:
        assert len(Client(app).get("state")["trains"]) == 1


def test_only_a_damaged_journal_is_to_be_moved_away(tmp_path):
    (tmp_path / "journal.sqlite").write_text("not a database" * 100, "utf-8")
    with pytest.raises(bestrun.BadInput, match="move it away"):
        Journal(tmp_path / "journal.sqlite")


def test_a_live_game_is_asked_for_once_a_minute_or_on_the_button(table, monkeypatch):
    first, second, third = bestrun.review(EXPORT).runs[4:7]
    with live_site(monkeypatch, first.action) as site:
        client = table(site.link)
        site.before = second.action
        assert (client.post("live", {})["company"], site.requests) == (first.company, 1)
        assert (client.post("live", {"now": True})["company"], site.requests) == (second.company, 2)
        assert not client.get("state")["isDue"]
        site.before = third.action
        monkeypatch.setattr(live, "INTERVAL", 0)
        assert client.get("state")["isDue"]
        assert (client.post("live", {})["company"], site.requests) == (third.company, 3)
        client.change("train", train=third.best.position.train_names[0], there=False)
        assert table(site.link).get("state")["moment"]["isEdited"]


def test_the_page_may_follow_only_a_host_that_the_command_names(table, monkeypatch):
    with live_site(monkeypatch, 100) as named, live_site(monkeypatch, 100) as other:
        client = table(None, hosts=(named.host,))
        for link in (other.link, f"http://{named.host}@{other.host}/game/1"):
            assert "--allow-host" in client.post("live", {"link": link})["error"]
        assert client.post("live", {"link": named.link})["moment"]["isLive"]
        assert "--allow-host" in table(None).post("live", {"now": True})["error"]
        assert (named.requests, other.requests) == (1, 0)


LAY = {"change": {"do": "lay", "hex": "H14", "tile": "9", "rotation": 1}}
REFUSED = {
    "no secret": (403, "/change", {"json": LAY}),
    "a wrong secret": (403, "/sécret/change", {"json": LAY}),
    "another host": (403, "/secret/change", {"json": LAY, "headers": {"Host": "other.example"}}),
    "an address, on loopback": (403, "/secret/change", {"json": LAY, "headers": {"Host": "192.0.2.1"}}),
    "another origin": (403, "/secret/change", {"json": LAY, "headers": {"Origin": "http://other.example"}}),
    "a form": (415, "/secret/change", {"data": json.dumps(LAY)}),
    "too large": (413, "/secret/change", {"json": LAY | {"key": "x" * 70_000}}),
    "not JSON": (400, "/secret/change", {"data": b"\xff{", "content_type": "application/json"}),
    "an unknown change": (400, "/secret/change", {"json": {"change": {"do": "open", "file": "a.toml"}}}),
    "a tile off the map": (400, "/secret/change", {"json": {"change": LAY["change"] | {"hex": "Z9"}}}),
    "a file as a title": (
        400,
        "/secret/change",
        {"json": {"change": {"do": "title", "title": str(ROOT / "examples/own_title.toml")}}},
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_changes_nothing(table, name):
    status, path, request = REFUSED[name]
    client = table("1830").http
    before = client.get("/secret/state").json
    response = client.post(path, **request)
    assert (response.status_code, bool(response.json["error"])) == (status, True)
    assert client.get("/secret/state").json == before


def test_only_the_pages_own_files_are_served(table):
    statuses = [
        table("1830").http.get(f"/secret/page/{name}").status_code for name in ("map.js", "..%2fapp.py")
    ]
    assert statuses == [200, 404]


def test_a_phone_can_join_with_host(table):
    assert (
        table("1830", host="0.0.0.0").http.get("/secret/", headers={"Host": "192.0.2.1:8018"}).status_code
        == 200
    )


def test_a_file_that_has_changed_meanwhile_is_not_overwritten(table, tmp_path):
    client = table(file := shutil.copy(EXAMPLES["1830"], tmp_path / "game.toml"))
    file.write_text("# mine\n", "utf-8")
    assert "has changed" in client.post("save", {})["error"]
    assert file.read_text("utf-8") == "# mine\n"


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = run("table", "--port", taken.getsockname()[1], "--no-browser")
    assert (outcome.exit_code, outcome.stderr.count("\n"), "--port" in outcome.stderr) == (2, 1, True)


def test_a_missing_extra_gets_one_line(monkeypatch):
    monkeypatch.delitem(sys.modules, "bestrun.table.journal")
    monkeypatch.setitem(sys.modules, "platformdirs", None)
    outcome = run("table", "--no-browser")
    assert (outcome.exit_code, outcome.stderr.count("\n"), "[table]" in outcome.stderr) == (2, 1, True)


def test_a_destination_token_of_1870_stands_beside_its_city(table):
    client = table("1870")
    client.change("lay", hex="J5", tile="57", rotation=1)
    for company in ("TP", "MP"):
        state = client.change("token", hex="J5", city=0, company=company, there=True)
    client.change("lay", hex="J5", tile="15", rotation=1)
    assert client.get("hex", hex="J5")["cities"][0]["beside"] == 1
    client.change("beside", hex="J5", city=0, count=0)
    assert client.get("hex", hex="J5")["cities"][0]["beside"] == 0
    assert "filled" not in [company["id"] for company in state["companies"]]


def test_trains_and_cash_as_they_are_typed(table):
    client = table("18ESP")
    client.change("train", train="2P:first", there=True)
    assert client.change("cash", cash="120")["cash"] == 120
    assert '"2P:first"' in client.position()
    assert "cash: expected" in client.attempt("cash", cash="-5")["error"]


def test_a_saved_file_that_is_then_edited_opens_with_no_question(table, tmp_path):
    client = table(file := shutil.copy(EXAMPLES["1830"], tmp_path / "game.toml"))
    client.change("train", "ERIE", train="5", there=True)
    client.post("save", {})
    file.write_text(f"# Friday's game\n{file.read_text('utf-8')}", "utf-8")
    state = table(file, company="ERIE").get("state")
    assert (state["mustChoose"], [each["train"] for each in state["trains"]]) == (False, ["5"])
