"""A legend is the words under a map: each train's earnings, and a key to the marks that the map uses."""

from collections.abc import Callable, Iterator
from functools import partial
from textwrap import wrap
from xml.etree.ElementTree import Element

from bestrun.render import report, svg, symbols
from bestrun.render.hexes import Face
from hexgrid.tile import BROAD, GAUGES
from routes.model.run import PricedRoute, Run
from titles.model.position import Position

Mark = Callable[[Element, complex], None]


class Legend:
    """A legend writes downwards from `corner`, and keeps track of how far it has come."""

    def __init__(self, parent: Element, corner: complex, width: float) -> None:
        self.scale = max(1.0, width / 1000)  # a large map is looked at from further away
        transform = f"translate({svg.pair(corner)}) scale({self.scale:.2f})"
        self.group = svg.add(parent, "g", transform=transform, text_anchor="start")
        self.width = width / self.scale
        self.y = 0.0

    @property
    def height(self) -> float:
        return self.y * self.scale

    def write(self, position: Position, run: Run | None, verdict: str, faces: list[Face]) -> None:
        self._words(report.heading(position), 17, font_weight="bold")
        if run:
            for number, route in enumerate(run.routes):
                self._route(position, number, route)
            total = report.earnings(position, run.revenue, run.subsidy)
            self._words(f"Total {total}. {verdict}", 15, font_weight="bold")
        self._key(list(_key_for(faces)))

    def _words(self, words: str, size: float, indent: float = 0, **style: object) -> None:
        for row in wrap(words, max(10, int((self.width - indent) / svg.text_width("m", size * 1.08)))):
            svg.text(self.group, complex(indent, self.y + size * 0.8), row, size, **style)
            self.y += size * 1.5

    def _route(self, position: Position, number: int, route: PricedRoute) -> None:
        start = complex(0, self.y + 12)
        end = complex(34, self.y + 12)
        symbols.line(self.group, (start, start, end, end), symbols.route_color(number), symbols.ROUTE_WIDTH)
        self._words(report.route_heading(position, route), 15, 44, font_weight="bold")
        self._words(report.route_line(position, route), 12, 44)

    def _key(self, entries: list[tuple[Mark, str]]) -> None:
        x = 0.0
        for mark, words in entries:
            width = 50 + svg.text_width(words, 11)
            if x and x + width > self.width:
                x = 0
                self.y = self.y + 26
            mark(svg.add(self.group, "g", text_anchor="middle"), complex(x + 15, self.y + 16))
            svg.text(self.group, complex(x + 35, self.y + 16), words, 11)
            x += width
        self.y += 32


def _key_for(faces: list[Face]) -> Iterator[tuple[Mark, str]]:
    for paid, words in ((True, "paid stop, in order"), (False, "skipped stop")):
        if any(badge[-1] == paid for face in faces for badge in face.badges):
            yield partial(symbols.badge, route=0, label="1", paid=paid), words
    if any(path.gauge != BROAD for face in faces for path in face.tile.paths):
        for name, gauge in GAUGES.items():
            yield partial(_track_sample, gauge=gauge), f"{name} gauge"
    kinds = {stop.kind for face in faces for stop in face.tile.stops}
    kinds |= {end.kind for face in faces for path in face.tile.paths for end in path[:2]}
    for kind in ("town", "mine", "harbour", "junction"):
        if kind in kinds:
            yield partial(symbols.small_stop, kind=kind), kind
    if "pass" in kinds:
        yield partial(symbols.mountain, size=9), "mountain pass"
    if any(face.closed for face in faces):
        yield partial(symbols.slot, radius=10, piece=None, closed=True), "closed"


def _track_sample(parent: Element, at: complex, gauge: int) -> None:
    symbols.track(parent, (at - 15, at - 15, at + 15, at + 15), gauge)
