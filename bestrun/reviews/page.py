"""A review as one HTML page that needs no other file, and has no script."""

from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from bestrun.render import report as run_report
from bestrun.render.atlas import Atlas, Stroke
from bestrun.render.board import hexes_of
from bestrun.render.svg import MAKER
from bestrun.render.text import printable
from bestrun.reviews import report
from bestrun.reviews.chart import chart
from bestrun.reviews.findings import Findings, ReviewedRun
from hexgrid.tile import Path
from routes.model.run import Run

COSTLIEST = 5
COLORS = {"both": "#0072b2", "played": "#d55e00", "better": "#00c389"}


class Stop(NamedTuple):
    words: str
    differs: bool
    """Whether the other run is not paid there as often."""


class Side(NamedTuple):
    kind: str
    heading: str
    routes: list[tuple[str, list[Stop]]]


class Card(NamedTuple):
    run: ReviewedRun
    filters: str
    picture: Markup
    sides: list[Side]


def review_page(review: Findings) -> str:
    atlas = Atlas()
    companies = sorted({run.company for run in review.runs})
    players = [id for id in review.players if any(run.player == id for run in review.runs)]

    def filters(run: ReviewedRun) -> str:
        """By number, so that no user's text is ever part of a selector."""
        return f"c{companies.index(run.company)}" + (
            f" p{players.index(run.player)}" if run.player in players else ""
        )

    noted = sorted(
        (run for run in review.runs if run.short or report.remarks(run)), key=lambda run: -run.short
    )
    cards = [Card(run, filters(run), _picture(atlas, run), list(_sides(run))) for run in noted]
    costliest = [card for card in cards[:COSTLIEST] if card.run.short]
    environment = Environment(
        loader=PackageLoader("bestrun.reviews", "."), autoescape=True, finalize=_as_text, trim_blocks=True
    )
    return environment.get_template("page.html").render(
        review=review,
        report=report,
        money=review.title.money,
        colors=COLORS,
        maker=MAKER,
        companies=companies,
        players=[review.players[id] for id in players],
        costliest=costliest,
        others=sorted(cards[len(costliest) :], key=lambda card: card.run.action),
        every_run=list(zip(map(filters, review.runs), report.runs_table(review)[1:], strict=True)),
        chart=Markup(chart(review.runs)) if review.runs else "",
        definitions=Markup(atlas.definitions()),
    )


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _track(run: Run | None) -> dict[tuple[str, Path], None]:
    return dict.fromkeys(piece for route in run.routes for piece in route.track) if run else {}


def _picture(atlas: Atlas, run: ReviewedRun) -> Markup:
    rival = run.better or (run.run if run.run else run.best)
    played, better = _track(run.run), _track(rival)
    strokes: list[Stroke] = [(*piece, COLORS["both" if piece in better else "played"]) for piece in played]
    strokes += [(*piece, COLORS["better"]) for piece in better if piece not in played]
    wanted = hexes_of(rival) | hexes_of(run.run)
    return Markup(
        atlas.picture(run.best.position, wanted, strokes, f"{run.company} at action {run.action}")
        if wanted
        else ""
    )


def _sides(run: ReviewedRun) -> Iterator[Side]:
    position, rival = run.best.position, run.better or (None if run.run else run.best)
    for kind, word, own, other in (
        ("played", "Played", run.run, rival),
        ("better", "Better" if run.better else "Best", rival, run.run),
    ):
        if own is None:
            continue
        theirs = [call[:2] for route in (other or own).routes for call in route.calls if call.paid]
        routes = []
        for route in own.routes:
            stops = []
            for call in route.calls:
                is_matched = call.paid and call[:2] in theirs
                if is_matched:
                    theirs.remove(call[:2])
                earned = call.revenue + call.subsidy if call.paid else "(skipped)"
                stops.append(
                    Stop(f"{position.board.describe(call.hex)} {earned}", call.paid and not is_matched)
                )
            stops += [
                Stop(f"{name} {amount:+}", False)
                for _, name, _, amount, _ in run_report.bonus_rows(route.bonuses)
            ]
            routes.append((run_report.route_heading(position, route), stops))
        yield Side(kind, f"{word}: {run_report.takings(position, own.revenue, own.subsidy)}", routes)
