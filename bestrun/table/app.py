"""This module answers the page's requests. None of them names a file."""

import sqlite3
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import msgspec
from flask import Blueprint, Flask, Response, abort, request
from flask.typing import RouteCallable
from werkzeug.exceptions import HTTPException

from bestrun.pictures import draw
from bestrun.solving import solve
from bestrun.table import guard, views
from bestrun.table.answers import EFFORTS, Answers
from bestrun.table.changes import Change
from bestrun.table.session import Session
from hexgrid.support.errors import BadInput
from routes.model.run import IllegalRun
from titles.model.position import Position
from titles.model.state_writer import as_file

MAX_BYTES = 64_000
SVG = "image/svg+xml"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def make_app(session: Session, listening_on: str, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES
    app.before_request(lambda: guard.check(request, listening_on, secret))
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    for refusal in (BadInput, IllegalRun, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        app.register_error_handler(refusal, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(
        sqlite3.Error, lambda error: ({"error": f"the change could not be kept: {error}"}, 507)
    )
    app.register_blueprint(_routes(session), url_prefix=f"/{secret}")
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(guard.HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _body(kind: Any) -> Any:
    if request.mimetype != "application/json":
        abort(415, "send JSON")
    return msgspec.json.decode(request.get_data(), type=kind)


def _routes(session: Session) -> Blueprint:
    answers = Answers(session)
    gets: dict[str, RouteCallable] = {
        "/": _page_file,
        "/page/<name>": _page_file,
        "/state": lambda: _state(session),
        "/hex": lambda: views.hex_view(session.position, request.args["hex"]),
        "/rotations": lambda: views.rotations_view(
            session.position, request.args["hex"], request.args["tile"]
        ),
        "/tile.svg": lambda: _tile(session.position),
        "/run": lambda: answers.run(request.args.get("effort", 0, int)),
        "/notes": answers.notes,
        "/turn": answers.turn,
        "/position.toml": lambda: _download(as_file(session.position.state).to_toml(), "application/toml"),
        "/board.svg": lambda: _download(draw(solve(session.position, time_limit=EFFORTS[1])), SVG),
    }
    posts: dict[str, RouteCallable] = {
        "/change": lambda: views.table_view(session, session.apply(_body(Change))),
        "/faces": lambda: views.faces_view(session.position, list(dict.fromkeys(_body(list[str])))),
        "/save": lambda: _save(session),
    }
    routes = Blueprint("table", __name__)
    for method, handlers in (("GET", gets), ("POST", posts)):
        for path, handler in handlers.items():
            routes.add_url_rule(path, path.replace(".", "_"), handler, methods=[method])
    return routes


def _page_file(name: str = "index.html") -> Response:
    known = {file.name: file for file in (files("bestrun.table") / "page").iterdir()}
    file = known.get(name) or abort(404)
    return Response(file.read_bytes(), mimetype=_MEDIA_TYPES.get(PurePath(name).suffix))


def _state(session: Session) -> dict[str, Any]:
    now = session.now
    if request.args.get("since", type=int) == now.revision:
        return {"revision": now.revision, "isSaved": now.is_saved}
    return views.table_view(session, now)


def _tile(position: Position) -> Response:
    picture = views.tile_picture(position, request.args["tile"], request.args.get("rotation", 0, int))
    return Response(picture, mimetype=SVG, headers={"Cache-Control": "private, max-age=600"})


def _save(session: Session) -> dict[str, Any]:
    _body(dict)  # it refuses what a plain form on another site could send
    return views.table_view(session, session.save())


def _download(content: str, kind: str) -> Response:
    return Response(content, mimetype=kind, headers={"Content-Disposition": "attachment"})
