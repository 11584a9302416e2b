"""This module answers the page's requests. None of them names a file."""

from importlib.resources import files
from pathlib import PurePath
from typing import Any

import msgspec
from flask import Blueprint, Flask, Response, abort, request
from flask.typing import RouteCallable
from werkzeug.exceptions import HTTPException

from bestrun.pictures import draw
from bestrun.solving import solve
from bestrun.table import faces, guard, views
from bestrun.table.answers import EFFORTS, Answers
from bestrun.table.changes import Name, Request
from bestrun.table.hex_view import hex_view, rotations_view
from bestrun.table.session import Session
from hexgrid.support.errors import BadInput
from routes.model.run import IllegalRun
from titles.model.position import Position
from titles.model.state_writer import as_file

MAX_BYTES = 64_000
SVG = "image/svg+xml"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class _LiveRequest(msgspec.Struct, forbid_unknown_fields=True):
    """This asks to follow the game at a link or else to fetch the one in hand: now, or if it is due."""

    link: Name | None = None
    now: bool = False


def make_app(session: Session, listening_on: str, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES
    app.before_request(lambda: guard.check(request, listening_on, secret))
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    for refusal in (BadInput, IllegalRun, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        app.register_error_handler(refusal, lambda error: ({"error": str(error)}, 400))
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

    def position() -> Position:
        return session.position(session.now.step, _company())

    gets: dict[str, RouteCallable] = {
        "/": _page_file,
        "/page/<name>": _page_file,
        "/state": lambda: _state(session),
        "/hex": lambda: hex_view(position(), request.args["hex"]),
        "/rotations": lambda: rotations_view(position(), request.args["hex"], request.args["tile"]),
        "/tile.svg": lambda: _tile(position()),
        "/run": lambda: answers.run(_company(), request.args.get("effort", 0, int)),
        "/notes": lambda: answers.notes(_company()),
        "/plans": lambda: answers.plans(_company()),
        "/forecast": lambda: answers.forecast(_company()),
        "/position.toml": lambda: _download(as_file(position().state).to_toml(), "application/toml"),
        "/board.svg": lambda: _download(draw(solve(position(), time_limit=EFFORTS[1])), SVG),
    }
    posts: dict[str, RouteCallable] = {
        "/change": lambda: _change(session, _body(Request)),
        "/faces": lambda: faces.faces_view(position(), dict.fromkeys(_body(list[str]))),
        "/save": lambda: _save(session),
        "/live": lambda: _live(session, _body(_LiveRequest)),
    }
    routes = Blueprint("table", __name__)
    for method, handlers in (("GET", gets), ("POST", posts)):
        for path, handler in handlers.items():
            routes.add_url_rule(path, path.replace(".", "_"), handler, methods=[method])
    return routes


def _company() -> str | None:
    return request.args.get("company")


def _page_file(name: str = "index.html") -> Response:
    known = {file.name: file for file in (files("bestrun.table") / "page").iterdir()}
    file = known.get(name) or abort(404)
    return Response(file.read_bytes(), mimetype=_MEDIA_TYPES.get(PurePath(name).suffix))


def _state(session: Session) -> views.View:
    now = session.now
    if request.args.get("since", type=int) == now.revision:
        return views.status_view(session, now)
    return views.table_view(session, _company())


def _change(session: Session, asked: Request) -> views.View:
    news = session.apply(asked)
    return views.table_view(session, _company()) | {"news": news}


def _tile(position: Position) -> Response:
    picture = faces.tile_picture(position, request.args["tile"], request.args.get("rotation", 0, int))
    return Response(picture, mimetype=SVG, headers={"Cache-Control": "private, max-age=600"})


def _save(session: Session) -> views.View:
    _body(dict)  # it refuses what a plain form on another site could send
    session.save(_company())
    return views.table_view(session, _company())


def _live(session: Session, asked: _LiveRequest) -> views.View:
    if asked.link is None:
        session.refresh(asked.now)
    else:
        session.follow(asked.link)
    return views.table_view(session, _company())


def _download(content: str, kind: str) -> Response:
    return Response(content, mimetype=kind, headers={"Content-Disposition": "attachment"})
