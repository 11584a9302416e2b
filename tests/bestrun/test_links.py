"""A game's link works wherever its export does. The site is a server of our own on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import bestrun
from hexgrid.support.limits import Limit
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from titles.exports import links

EXPORT = ROOT / "examples" / "generated_1877.json"
GAME = json.loads(EXPORT.read_text("utf-8"))
UNDONE = GAME | {
    "actions": [*GAME["actions"][:223], {"type": "undo", "id": 224, "action_id": 40}],
    "result": {},
}
REPLIES = {
    "1": (200, json.dumps(GAME)),
    "2": (404, '{"error": "Game does not exist"}'),
    "3": (503, "<h1>Busy</h1>"),
    "4": (200, json.dumps(GAME | {"status": "archived", "actions": []})),
    "5": (200, "<!doctype html><h1>Welcome</h1>"),
    "6": (302, ""),
    "7": (200, json.dumps(UNDONE)),
    "8": (200, "slow"),
    "9": (200, "[]"),
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        status, body = REPLIES[self.path.rpartition("/")[2]]
        if body == "slow":
            time.sleep(0.5)
            return
        self.send_response(status)
        self.send_header("Location", "/api/game/1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.requests = []
        server.link = f"http://127.0.0.1:{server.server_port}/game/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("command", ["solve", "review", "forecast"])
@pytest.mark.parametrize("ending", ["", "/", "#map"])
def test_a_link_gives_what_its_export_does_in_one_request(site, command, ending):
    assert run_json(command, f"{site.link}1{ending}") == run_json(command, EXPORT)
    ((path, agent),) = site.requests
    assert (path, agent.partition("/")[0]) == ("/api/game/1", "bestrun")


def test_the_library_takes_a_link_too(site):
    link = f"{site.link}1"
    assert bestrun.Snapshot.load(link) == bestrun.Snapshot.load(EXPORT)
    assert bestrun.position_at(link, 224) == bestrun.position_at(EXPORT, 224)
    assert bestrun.Game.load(link) == bestrun.Game.load(EXPORT)


@pytest.mark.parametrize("game", ["1", "7"], ids=["plain", "undone later"])
def test_the_links_action_is_the_last_that_is_taken(site, game):
    assert run_json("solve", f"{site.link}{game}?action=223#map") == run_json(
        "solve", EXPORT, "--action", 224
    )


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("2", "has no game 2"),
        ("3", "refused the request with status 503"),
        ("4", "archived"),
        ("5", "not a game"),
        ("9", "not a game"),
        ("6", "status 302"),
        ("8", "did not answer within"),
        ("1?action=x", "must be a number"),
        ("../hotseat/hs_1", "hotseat"),
        ("../profile/1", "not a game's link"),
    ],
)
def test_each_failure_gets_one_line(site, monkeypatch, path, cause):
    monkeypatch.setattr(links, "TIME_LIMIT", 0.1 if path == "8" else 30)
    outcome = run("solve", site.link + path)
    assert (outcome.exit_code, outcome.stderr.count("\n"), cause in outcome.stderr) == (2, 1, True)
    assert len(site.requests) <= 1


def test_a_site_that_is_down_and_a_game_past_the_limit(site, monkeypatch):
    monkeypatch.setattr(links, "FILE_SIZE", Limit("bytes", 1000))
    assert "over the limit of 1,000 bytes" in run("solve", f"{site.link}1").stderr
    site.shutdown()
    site.server_close()
    outcome = run("solve", f"{site.link}1")
    assert (outcome.exit_code, "cannot be reached" in outcome.stderr) == (2, True)


@pytest.mark.parametrize(
    "typed", ["18xx.games/game/12", "http://www.18xx.games/game/12", " HTTPS://18xx.games/game/12 "]
)
def test_the_sites_own_links_are_read_without_asking_it(typed):
    assert (links.is_link(typed), links.read_link(typed)) == (True, ("https://18xx.games", "12", None))
