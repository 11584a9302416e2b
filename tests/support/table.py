"""Tables for tests: in this process or in one of their own, and a site for them to follow a game on."""

import json
import os
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bestrun.table.app import make_app
from bestrun.table.journal import Journal
from bestrun.table.session import Session
from bestrun.table.start import Start
from tests.support.corpus import ROOT

EXPORT = ROOT / "examples" / "generated_1877.json"


@contextmanager
def table_app(journal, name, host="127.0.0.1", **keys):
    with closing(Journal(journal)) as opened:
        session = Session(Start(name and str(name), **keys), opened)
        app = make_app(session, host, "secret")
        app.extensions["session"] = session
        yield app


class Client:
    """The server, as a page asks it."""

    def __init__(self, app):
        self.http = app.test_client()
        self.session = app.extensions["session"]

    def get(self, path, **query):
        return self.http.get(f"/secret/{path}", query_string=query).json

    def post(self, path, body, company=None):
        return self.http.post(f"/secret/{path}", json=body, query_string={"company": company}).json

    def attempt(self, do, by=None, **fields):
        return self.post("change", {"change": {"do": do, **fields}, "company": by}, by)

    def change(self, do, by=None, **fields):
        state = self.attempt(do, by, **fields)
        assert "error" not in state, state
        return state

    def position(self, company=None):
        return self.http.get("/secret/position.toml", query_string={"company": company}).text


def table_command(home, *arguments, port=0):
    """Gives the keys for a subprocess. What the table keeps goes under `home`."""
    command = [
        sys.executable,
        "-m",
        "bestrun",
        "table",
        *map(str, arguments),
        "--no-browser",
        f"--port={port}",
    ]
    environment = os.environ | {"XDG_STATE_HOME": str(home), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return {"args": command, "cwd": ROOT, "env": environment, **pipes}


@contextmanager
def table_process(home, *arguments, port=0):
    """Gives the address and the process."""
    with subprocess.Popen(**table_command(home, *arguments, port=port)) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://"), process.stderr.read()
            yield address, process
        finally:
            process.terminate()


class _Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        game = json.loads(EXPORT.read_text("utf-8"))
        actions = [record for record in game["actions"] if record["id"] < self.server.before]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(game | {"actions": actions, "result": {}, "status": "active"}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(server):
    with closing(server.socket):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def live_site(monkeypatch, before):
    """It serves the example export as it stood just `before` that action, on loopback."""
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "127.0.0.1")
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Site)
    server.requests = 0
    server.before = before
    server.host = f"127.0.0.1:{server.server_port}"
    server.link = f"http://{server.host}/game/1"
    return serving(server)
