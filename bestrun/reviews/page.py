"""A review as one HTML page that needs no other file, and has no script."""

from html import escape
from xml.etree.ElementTree import Element

from bestrun.render import svg
from bestrun.render.board import draw_hexes, hexes_of
from bestrun.render.symbols import ROUTE_COLORS
from bestrun.render.text import printable
from bestrun.reviews import report as report
from bestrun.reviews.findings import Findings, ReviewedRun

PLAYED, MISSED = ROUTE_COLORS[:2]
CHART = complex(960, 260)
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 76rem; padding: 0 1rem }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse; margin: 0 3rem 1rem 0; display: inline-table; vertical-align: top }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem }
figure { margin: 0 } figcaption { font-weight: bold }
.note { background: #fff3cd; padding: .5rem 1rem }
"""


def review_page(review: Findings) -> str:
    title = _text(f"Review of a game of {review.game.title.full_name}")
    notes = [
        review.error,
        *(f"Action {run.action}, {run.company}: {run.note}" for run in review.runs if run.note),
    ]
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>{title}</title><style>{STYLE}</style></head>",
        f"<body><h1>{title}</h1><p>{_text(report.summary(review))}</p>",
        *(f'<p class="note">{_text(note)}.</p>' for note in notes if note),
        _table(report.players_table(review)) + _table(report.companies_table(review)),
        f"<h2>Played against best</h2>{_chart(review.runs)}" if review.runs else "",
        f"<details><summary>Every run</summary>{_table(report.runs_table(review))}</details>",
        *(_comparison(review, run) for run in review.runs if run.shortfall),
        "</body></html>\n",
    ]
    return "\n".join(parts)


def _text(value: object) -> str:
    return escape(printable(str(value)))


def _table(rows: report.Rows) -> str:
    heading = "".join(f"<th>{_text(cell)}</th>" for cell in rows[0])
    body = "".join(f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>" for row in rows[1:])
    return f"<table><tr>{heading}</tr>{body}</table>"


def _comparison(review: Findings, run: ReviewedRun) -> str:
    """Both pictures show the same hexes: those of either run."""
    position, money = run.best.position, review.game.title.money
    wanted = hexes_of(run.best) | hexes_of(run.run)
    player = dict(review.game.setup.players).get(run.player, "")
    heading = f"{run.round}, action {run.action}: {run.company} ({player}) fell {money(run.shortfall)} short"
    sides = [(f"Played: {money(run.played)}", run.run), (f"Best: {money(run.best.total)}", run.best)]
    figures = ""
    for words, side in sides:
        picture = draw_hexes(position, side, side.verdict if side else "", wanted)
        figures += f"<figure><figcaption>{_text(words)}</figcaption>{picture}</figure>"
    body = f'<h2>{_text(heading)}</h2><div class="sides">{figures}</div>'
    return f'<section id="run-{run.action}">{body}</section>'


def _chart(runs: tuple[ReviewedRun, ...]) -> str:
    """A bar for each run, in order of play: what was earned, and on top of it what was missed."""
    content = Element("g")
    most = max(max(run.played, run.best.total) for run in runs)
    grid = next(
        step for size in range(1, 20) for step in (10**size, 2 * 10**size, 5 * 10**size) if most <= 6 * step
    )
    unit, width = CHART.imag / (most or 1), CHART.real / len(runs)
    for level in range(0, most + 1, grid):
        svg.box(content, complex(CHART.real / 2, -level * unit), CHART.real, 1, fill="#ddd")
        svg.text(content, complex(-6, -level * unit), str(level), 12, text_anchor="end")
    labelled = -100.0
    for number, run in enumerate(runs):
        x = (number + 0.5) * width
        bar = svg.add(content, "a", href=f"#run-{run.action}") if run.shortfall else svg.add(content, "g")
        svg.add(bar, "title").text = printable(
            f"{run.round}, {run.company}: played {run.played}, best {run.best.total}"
        )
        for base, height, color in ((0, run.played, PLAYED), (run.played, run.shortfall, MISSED)):
            svg.box(bar, complex(x, -(base + height / 2) * unit), 0.8 * width, height * unit, fill=color)
        if x - labelled > 64 and (number == 0 or run.round != runs[number - 1].round):
            svg.text(content, complex(x - 0.4 * width, 14), run.round, 12, text_anchor="start")
            labelled = x
    for x, color, words in ((0, PLAYED, "played"), (100, MISSED, "short of the best run")):
        svg.box(content, complex(x + 6, -CHART.imag - 20), 12, 12, fill=color)
        svg.text(content, complex(x + 18, -CHART.imag - 20), words, 13, text_anchor="start")
    return svg.document(
        content, complex(-50, -CHART.imag - 36), CHART + complex(110, 64), "Played against best, run by run"
    )
