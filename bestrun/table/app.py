"""The page's requests. None of them names a file."""

import sqlite3
from importlib.resources import files
from typing import Any

import msgspec
from flask import Blueprint, Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from bestrun.pictures import draw
from bestrun.solving import solve
from bestrun.table import guard, views
from bestrun.table.answers import EFFORTS, Answers
from bestrun.table.changes import Change
from bestrun.table.sitting import Sitting
from hexgrid.support.errors import BadInput
from routes.model.run import IllegalRun
from titles.model.position import Position
from titles.model.state_writer import as_file

MOST_BYTES = 64_000
_PAGE_FILES = {
    "": ("index.html", "text/html"),
    "table.css": ("table.css", "text/css"),
    **{
        f"{name}.js": (f"{name}.js", "text/javascript")
        for name in ("table", "server", "map", "panels", "dom")
    },
}


def make_app(sitting: Sitting, listening_on: str, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    app.before_request(lambda: guard.check(request, listening_on, secret))
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    for refusal in (BadInput, IllegalRun, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        app.register_error_handler(refusal, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(
        sqlite3.Error, lambda error: ({"error": f"the change could not be kept: {error}"}, 507)
    )
    for routes in (_page(), _board(sitting), _solving(sitting), _saving(sitting)):
        app.register_blueprint(routes, url_prefix=f"/{secret}")
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(guard.HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _body(kind: Any) -> Any:
    if request.mimetype != "application/json":
        abort(415, "send JSON")
    return msgspec.json.decode(request.get_data(), type=kind)


def _position(sitting: Sitting) -> Position:
    if (position := sitting.now.position) is None:
        raise BadInput("choose a title first")
    return position


def _page() -> Blueprint:
    routes = Blueprint("page", __name__)

    @routes.get("/")
    @routes.get("/page/<name>")
    def page(name: str = "") -> Response:
        file, kind = _PAGE_FILES.get(name) or abort(404)
        return Response((files("bestrun.table") / "page" / file).read_bytes(), mimetype=kind)

    return routes


def _board(sitting: Sitting) -> Blueprint:
    routes = Blueprint("board", __name__)

    @routes.get("/state")
    def state() -> ResponseReturnValue:
        now = sitting.now
        is_known = request.args.get("since", type=int) == now.revision
        return (
            {"revision": now.revision, "isSaved": now.is_saved}
            if is_known
            else views.table_view(sitting, now)
        )

    @routes.post("/change")
    def change() -> ResponseReturnValue:
        return views.table_view(sitting, sitting.apply(_body(Change)))

    @routes.post("/faces")
    def faces() -> ResponseReturnValue:
        return views.faces_view(_position(sitting), list(dict.fromkeys(_body(list[str]))))

    @routes.get("/hex")
    def hex() -> ResponseReturnValue:
        return views.hex_view(_position(sitting), request.args["hex"])

    @routes.get("/rotations")
    def rotations() -> ResponseReturnValue:
        return views.rotations_view(_position(sitting), request.args["hex"], request.args["tile"])

    @routes.get("/tile.svg")
    def tile() -> Response:
        picture = views.tile_picture(
            _position(sitting), request.args["tile"], request.args.get("rotation", 0, int)
        )
        return Response(picture, mimetype="image/svg+xml", headers={"Cache-Control": "private, max-age=600"})

    return routes


def _solving(sitting: Sitting) -> Blueprint:
    routes, answers = Blueprint("solving", __name__), Answers(sitting)
    routes.get("/run", endpoint="run")(lambda: answers.run(max(request.args.get("effort", 0, int), 0)))
    routes.get("/notes")(answers.notes)
    routes.get("/turn")(answers.turn)
    return routes


def _saving(sitting: Sitting) -> Blueprint:
    routes = Blueprint("saving", __name__)

    @routes.post("/save")
    def save() -> ResponseReturnValue:
        _body(dict)
        return views.table_view(sitting, sitting.save())

    @routes.get("/position.toml")
    def position_file() -> Response:
        return _download(as_file(_position(sitting).state).to_toml(), "application/toml")

    @routes.get("/board.svg")
    def picture() -> Response:
        return _download(draw(solve(_position(sitting), time_limit=EFFORTS[1])), "image/svg+xml")

    return routes


def _download(content: str, kind: str) -> Response:
    return Response(content, mimetype=kind, headers={"Content-Disposition": "attachment"})
