"""This module writes a review as one HTML page that needs no other file, and has no script."""

from collections import Counter
from collections.abc import Iterator

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from bestrun.render import report
from bestrun.render.atlas import Atlas, Stroke
from bestrun.render.board import hexes_of
from bestrun.render.svg import MAKER
from bestrun.render.text import printable
from bestrun.reviews.chart import chart
from bestrun.reviews.findings import ReviewedRun
from hexgrid.tile import Path
from routes.model.run import Run
from titles.model.position import Position

COLORS = {"both": "#0072b2", "played": "#d55e00", "better": "#00c389"}


def review_page(review: object, runs: tuple[ReviewedRun, ...]) -> str:
    """Fill in the template, which reads the words and tables from `review`."""
    atlas = Atlas()
    loader = PackageLoader("bestrun.reviews", ".")
    environment = Environment(loader=loader, autoescape=True, finalize=_as_text, trim_blocks=True)
    pictures = {run.action: _picture(atlas, run) for run in runs if run.short or run.remarks}
    environment.globals.update(report=report, routes=_routes, chart=chart, colors=COLORS, maker=MAKER)
    return environment.get_template("page.html").render(review=review, pictures=pictures, atlas=atlas)


def _as_text(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return value


def _track(run: Run | None) -> dict[tuple[str, Path], None]:
    if run:
        return dict.fromkeys(piece for route in run.routes for piece in route.track)
    return {}


def _picture(atlas: Atlas, run: ReviewedRun) -> Markup:
    rival = run.better or run.run or run.best
    played = _track(run.run)
    better = _track(rival)
    strokes: list[Stroke] = [(*piece, [COLORS["both" if piece in better else "played"]]) for piece in played]
    strokes += [(*piece, [COLORS["better"]]) for piece in better if piece not in played]
    wanted = hexes_of(rival) | hexes_of(run.run)
    if not wanted:
        return Markup()
    return Markup(atlas.picture(run.best.position, wanted, strokes, f"{run.company} at action {run.action}"))


def _routes(position: Position, own: Run, other: Run | None) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    """Yield each route's heading and stops. A stop is marked if the other run is not paid there as often."""
    unmatched = Counter(call[:2] for route in (other or own).routes for call in route.calls if call.paid)
    for route in own.routes:
        stops = []
        for call in route.calls:
            unmatched[call[:2]] -= call.paid
            words = f"{position.board.describe(call.hex)} {report.call_earnings(call)}"
            stops.append((words, call.paid and unmatched[call[:2]] < 0))
        stops += [(f"{name} {amount:+}", False) for _, name, _, amount, _ in report.bonus_rows(route.bonuses)]
        yield report.route_heading(position, route), stops
