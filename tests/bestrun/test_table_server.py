"""What the table's server takes and refuses."""

import json
import shutil
import socket
import sys
from contextlib import closing

import pytest

import bestrun
from bestrun.table.app import make_app
from bestrun.table.changes import ChooseCompany
from bestrun.table.journal import Journal
from bestrun.table.session import Session
from bestrun.table.start import Start
from tests.support.cli import run
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES


@pytest.fixture
def table(tmp_path):
    journals = []

    def opened(name, host="127.0.0.1", **keys):
        journals.append(Journal(tmp_path / f"{len(journals)}.sqlite"))
        return make_app(
            Session(Start(name and str(name), **keys), journals[-1]), host, "secret"
        ).test_client()

    yield opened
    for journal in journals:
        journal.close()


def change(client, do, **fields):
    response = client.post("/secret/change", json={"do": do, **fields})
    assert response.status_code == 200, response.json
    return response.json


@pytest.mark.parametrize("title", bestrun.title_names())
def test_every_title_starts_and_takes_a_tile(table, title):
    client = table(title)
    hexes = [hex["id"] for hex in client.get("/secret/state").json["hexes"]]
    assert len(client.post("/secret/faces", json=hexes).json) == len(hexes)
    views = (client.get("/secret/hex", query_string={"hex": hex}).json for hex in hexes)
    view = next(view for view in views if view["fitting"] and view["cities"])
    first = {key: view["fitting"][0][key] for key in ("tile", "rotation")}
    change(client, "lay", hex=view["hex"], **first)
    assert client.get("/secret/tile.svg", query_string=first).text.count("<svg") == 1
    assert f"{view['hex']} {first['tile']} {first['rotation']}" in client.get("/secret/position.toml").text
    assert client.get("/secret/run").json["total"] == 0


def test_each_company_keeps_its_trains(table):
    client = table(EXAMPLES["1830"])
    first = client.get("/secret/state").json
    other = next(each["id"] for each in first["companies"] if each["id"] != first["company"])
    assert change(client, "company", company=other)["trains"] == []
    change(client, "train", train="5", there=True)
    assert change(client, "company", company=first["company"])["trains"] == first["trains"]
    assert change(client, "company", company=other)["trains"] == ["5"]


def test_an_export_opens_at_any_run(table):
    export = ROOT / "examples" / "generated_1877.json"
    client = table(export)
    action, _ = client.get("/secret/state").json["runs"][3]
    change(client, "run", action=action)
    assert (
        client.get("/secret/run").json["total"] == bestrun.best_total(bestrun.position_at(export, action)) > 0
    )
    assert client.post("/secret/save", json={}).status_code == 400


LAY = {"do": "lay", "hex": "H14", "tile": "9", "rotation": 1}
REFUSED = {
    "no secret": (403, "/change", {"json": LAY}),
    "a wrong secret": (403, "/sécret/change", {"json": LAY}),
    "another host": (403, "/secret/change", {"json": LAY, "headers": {"Host": "other.example"}}),
    "an address, on loopback": (403, "/secret/change", {"json": LAY, "headers": {"Host": "192.0.2.1"}}),
    "another origin": (403, "/secret/change", {"json": LAY, "headers": {"Origin": "http://other.example"}}),
    "a form": (415, "/secret/change", {"data": json.dumps(LAY)}),
    "too large": (413, "/secret/change", {"json": LAY | {"hex": "x" * 70_000}}),
    "not JSON": (400, "/secret/change", {"data": b"\xff{", "content_type": "application/json"}),
    "an unknown change": (400, "/secret/change", {"json": {"do": "open", "file": "a.toml"}}),
    "a tile off the map": (400, "/secret/change", {"json": LAY | {"hex": "Z9"}}),
    "a file as a title": (
        400,
        "/secret/change",
        {"json": {"do": "title", "title": str(ROOT / "examples/own_title.toml")}},
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_changes_nothing(table, name):
    status, path, request = REFUSED[name]
    client = table("1830")
    before = client.get("/secret/state").json
    response = client.post(path, **request)
    assert (response.status_code, bool(response.json["error"])) == (status, True)
    assert client.get("/secret/state").json == before


def test_only_the_pages_own_files_are_served(table):
    statuses = [table("1830").get(f"/secret/page/{name}").status_code for name in ("map.js", "..%2fapp.py")]
    assert statuses == [200, 404]


def test_a_phone_can_join_with_host(table):
    assert table("1830", "0.0.0.0").get("/secret/", headers={"Host": "192.0.2.1:8018"}).status_code == 200


def test_a_file_that_has_changed_meanwhile_is_not_overwritten(table, tmp_path):
    client = table(file := shutil.copy(EXAMPLES["1830"], tmp_path / "game.toml"))
    file.write_text("# mine\n", "utf-8")
    assert "has changed" in client.post("/secret/save", json={}).json["error"]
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
    change(client, "lay", hex="J5", tile="57", rotation=1)
    for company in ("TP", "MP"):
        state = change(client, "token", hex="J5", city=0, company=company, there=True)
    change(client, "lay", hex="J5", tile="15", rotation=1)

    def dallas():
        (city,) = client.get("/secret/hex", query_string={"hex": "J5"}).json["cities"]
        return city["beside"], city["isFull"]

    assert dallas() == (1, False)
    change(client, "beside", hex="J5", city=0, count=0)
    assert dallas() == (0, True)
    assert "filled" not in [company["id"] for company in state["companies"]]


def test_trains_and_cash_as_they_are_typed(table):
    client = table("18ESP")
    change(client, "train", train="2P:first", there=True)
    assert change(client, "cash", cash="120")["cash"] == 120
    assert '"2P:first"' in client.get("/secret/position.toml").text
    assert "cash: expected" in client.post("/secret/change", json={"do": "cash", "cash": "-5"}).json["error"]


def test_the_other_companies_keep_their_trains_when_the_file_is_edited(tmp_path):
    file = shutil.copy(EXAMPLES["1830"], tmp_path / "game.toml")
    first = bestrun.Position.load(file)
    with closing(Journal(tmp_path / "journal.sqlite")) as journal:
        session = Session(Start(str(file)), journal)
        session.apply(ChooseCompany("ERIE"))
        session.save()
        file.write_text(f"# Friday's game\n{file.read_text('utf-8')}", "utf-8")
        assert Session(Start(str(file), company=first.company), journal).now.position.trains == first.trains
