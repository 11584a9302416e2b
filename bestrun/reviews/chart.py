"""This module draws a review's runs as a bar chart."""

from xml.etree.ElementTree import Element

from bestrun.render import svg
from bestrun.render.symbols import ROUTE_COLORS
from bestrun.render.text import printable
from bestrun.reviews.findings import ReviewedRun

PLAYED, MISSED = ROUTE_COLORS[:2]
CHART = complex(960, 260)


def chart(runs: tuple[ReviewedRun, ...]) -> str:
    """Draw a bar for each run, in order of play: what was earned, and on top of it what was missed."""
    content = Element("g")
    highest = max(max(run.played or 0, run.best.total) for run in runs)
    steps = (digit * 10**size for size in range(1, 20) for digit in (1, 2, 5))
    grid = next(step for step in steps if highest <= 6 * step)
    unit = CHART.imag / (highest or 1)
    width = CHART.real / len(runs)
    for level in range(0, highest + 1, grid):
        svg.box(content, complex(CHART.real / 2, -level * unit), CHART.real, 1, fill="#ddd")
        svg.text(content, complex(-6, -level * unit), str(level), 12, text_anchor="end")
    labelled = -100.0
    for number, run in enumerate(runs):
        x = (number + 0.5) * width
        played = max(run.played or 0, 0)
        bar = svg.add(content, "a", href=f"#run-{run.action}") if run.short else svg.add(content, "g")
        tooltip = f"{run.round}, {run.company}: played {run.played}, best {run.best.total}"
        svg.add(bar, "title").text = printable(tooltip)
        for base, height, color in ((0, played, PLAYED), (played, run.short, MISSED)):
            svg.box(bar, complex(x, -(base + height / 2) * unit), 0.8 * width, height * unit, fill=color)
        if x - labelled > 64 and (number == 0 or run.round != runs[number - 1].round):
            svg.text(content, complex(x - 0.4 * width, 14), run.round, 12, text_anchor="start")
            labelled = x
    for x, color, words in ((0, PLAYED, "played"), (100, MISSED, "short")):
        svg.box(content, complex(x + 6, -CHART.imag - 20), 12, 12, fill=color)
        svg.text(content, complex(x + 18, -CHART.imag - 20), words, 13, text_anchor="start")
    corner = complex(-50, -CHART.imag - 36)
    return svg.document(content, corner, CHART + complex(110, 64), "Played against best, run by run")
