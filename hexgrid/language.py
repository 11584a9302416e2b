"""This parser reads the 18xx.games tile language, such as `city=revenue:20;path=a:0,b:_0;path=a:_0,b:3`.

What only affects drawing is ignored. Anything unknown might change a route, so it is refused by name.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, at, quote, unknown
from hexgrid.tile import COLORS, GAUGES, STOP_KINDS, TOKEN_KINDS, Border, End, Path, Stop, Terrain, Tile

Attributes = dict[str, str]

_IGNORED_PARTS = ("frame", "stripes", "icon")
_MARKINGS = ("label", "future_label", "upgrade", "border", "stub", "partition")
_UNBUILT = ("future", "thin")  # drawn, but no train runs on it
_PARTS = (*STOP_KINDS, "junction", "path", *_MARKINGS, *_IGNORED_PARTS)
_DRAWING = ("loc", "hide", "format", "style", "symbol", "rows", "outline", "boom", "size", "to_city", "color")
_LISTS = ("stops", "stop_parts", "paths", "labels", "future_labels", "terrain", "borders")
_STOP_KEYS = ("revenue", "slots", "groups", "visit_cost", "route")
_PATH_KEYS = ("a", "b", "track", "terminal", "lanes", "a_lane", "b_lane", "ignore")


def parse_tile(code: str, name: str = "", color: str = "yellow") -> Tile:
    """Return the tile that `code` defines, or raise `BadInput`, naming the part, if it cannot be read.

    >>> import bestrun
    >>> sorted(bestrun.parse_tile("city=revenue:20;path=a:0,b:_0;path=a:_0,b:3", "57").exits(rotation=1))
    [1, 4]
    """
    for value in (code, name, color):
        if not isinstance(value, str):
            raise BadInput(f"a tile's definition, name and colour are text, not {quote(value)}")
    if color not in COLORS:
        raise unknown("colour", color, COLORS)
    return _named(code, name, color)


@lru_cache(maxsize=4096)
def _named(code: str, name: str, color: str) -> Tile:
    return Tile(name, color, code, **_parse(code))


@lru_cache(maxsize=4096)
def _parse(code: str) -> dict[str, Any]:
    """Return the fields of a tile that its definition gives."""
    reader = _Reader()
    for part in map(str.strip, code.split(";")):
        try:
            reader.read(part)
        except BadInput:
            with at(f"part {quote(part)}"):  # entered only on failure, since it costs more than the reading
                raise
    _check_lanes(reader.paths)
    lists = {key: tuple(getattr(reader, key)) for key in _LISTS}
    return {**lists, "stubs": frozenset(reader.stubs), "river": reader.river}


class _Reader:
    def __init__(self) -> None:
        self.stops: list[Stop] = []
        self.stop_parts: list[int] = []
        self.paths: list[Path] = []
        self.labels: list[str] = []
        self.future_labels: list[tuple[str, str]] = []
        self.terrain: list[Terrain] = []
        self.borders: list[Border] = []
        self.stubs: set[int] = set()
        self.river: tuple[frozenset[int], frozenset[int]] | None = None
        self.nodes: list[End] = []  # what `_0`, `_1`… refer to
        self.parts = 0

    def read(self, part: str) -> None:
        if part in ("", "blank"):
            return
        kind, _, rest = map(str.strip, part.partition("="))
        if kind in STOP_KINDS:
            self.nodes.append(End("stop", len(self.stops)))
            self.stops.append(_stop(kind, _attributes(rest, _STOP_KEYS)))
            self.stop_parts.append(self.parts)
        elif kind == "junction":
            _attributes(rest, ())
            self.nodes.append(End("junction", len(self.nodes) - len(self.stops)))
        elif kind == "path":
            paths, lanes = _paths(rest, tuple(self.nodes))
            self.paths += paths
            self.parts += lanes - 1
            limits.PATHS.check(len(self.paths))
        else:
            self._add_marking(kind, rest)
        self.parts += 1
        limits.STOPS.check(len(self.nodes))

    def _add_marking(self, kind: str, rest: str) -> None:
        if kind == "label":
            self.labels.append(rest)
        elif kind == "future_label":
            given = _attributes(rest, ("label", "color"))
            self.future_labels.append((_needed(given, "color"), given.get("label", "")))
        elif kind == "upgrade":
            given = _attributes(rest, ("cost", "terrain"))
            self.terrain.append(Terrain(_money(_needed(given, "cost")), _list(given.get("terrain", ""))))
        elif kind == "border":
            given = _attributes(rest, ("edge", "type", "cost"))
            edge = _edge(_needed(given, "edge"))
            cost = _money(given.get("cost", "0"))
            self.borders.append(Border(edge, given.get("type", ""), cost))
        elif kind == "stub":
            self.stubs.update(int(edge) for edge in re.findall(r"edge:\s*([0-5])", rest))
        elif kind == "partition":
            self.river = _banks(rest)
        elif kind not in _IGNORED_PARTS:
            raise unknown("or unsupported tile part", kind, _PARTS)


@lru_cache(maxsize=4096)
def _paths(text: str, nodes: tuple[End, ...]) -> tuple[list[Path], int]:
    """Return the paths of one part, which many tiles share, and its number of lanes, built or not."""
    given = _attributes(text, _PATH_KEYS)
    a = _end(_needed(given, "a"), nodes)
    b = _end(_needed(given, "b"), nodes)
    track = given.get("track", "broad")
    if track not in GAUGES and track not in _UNBUILT:
        raise unknown("or unsupported track", track, [*GAUGES, *_UNBUILT])
    terminal, ignored = (_number(given.get(flag, "0")) > 0 for flag in ("terminal", "ignore"))
    pairs = _lanes(a, b, given)
    if any(one == other for one, other in pairs):
        raise BadInput("a path must join two different ends")
    if track in _UNBUILT:
        return [], len(pairs)
    return [Path(one, other, GAUGES[track], terminal, ignored) for one, other in pairs], len(pairs)


def _end(text: str, nodes: tuple[End, ...]) -> End:
    if not text.startswith("_"):
        return End("edge", _edge(text))
    number = _number(text[1:])
    if number >= len(nodes):
        raise BadInput(f"{text} names no stop or junction; {len(nodes)} come before this path")
    return nodes[number]


def _banks(text: str) -> tuple[frozenset[int], frozenset[int]] | None:
    """Return the edges on each bank. The river joins two corners; corner n lies between edges n - 1 and n."""
    corners = sorted(int(corner) for corner in re.findall(r"\b[ab]:\s*([0-5])", text))
    if len(corners) != 2:
        return None
    inner = frozenset(range(*corners))
    outer = frozenset(range(6)) - inner
    restricted = re.search(r"restrict:\s*(inner|outer)", text)
    if restricted:  # a stop stands on that bank, so no track may touch the other
        return {"inner": inner, "outer": outer}[restricted[1]], frozenset()
    return inner, outer


def _stop(kind: str, given: Attributes) -> Stop:
    if "slots" in given and kind not in TOKEN_KINDS:
        raise BadInput(f"only a city or a pass has slots, not a {kind}")
    slots = limits.SLOTS.check(_number(given.get("slots", "1"))) if kind in TOKEN_KINDS else 0
    visit_cost = limits.VISIT_COST.check(_number(given.get("visit_cost", "1")))
    return Stop(kind, _revenue(given.get("revenue", "0")), slots, _list(given.get("groups", "")), visit_cost)


def _revenue(text: str) -> int | tuple[tuple[str, int], ...]:
    if "_" not in text:
        return _money(text)
    values: dict[str, int] = {}
    for entry in _list(text):
        column, _, amount = entry.rpartition("_")
        if not column or column in values:
            raise BadInput(f"revenue {quote(text)} should give each colour once, like yellow_30|brown_60")
        values[column] = _money(amount)
    return tuple(values.items())


def _lanes(a: End, b: End, given: Attributes) -> list[tuple[End, End]]:
    """Return the ends of each parallel copy of a path."""
    if "lanes" not in given:
        return [(_in_lane(a, *_lane(given, "a_lane")), _in_lane(b, *_lane(given, "b_lane")))]
    count = limits.LANES.check(_number(given["lanes"]))
    if count == 0:
        raise BadInput("a path has at least one lane")
    # Seen from the other edge, the most clockwise lane is the last.
    far_lanes = reversed(range(count)) if a.kind == "edge" else range(count)
    return [(_in_lane(a, count, lane), _in_lane(b, count, far)) for lane, far in enumerate(far_lanes)]


def _lane(given: Attributes, key: str) -> tuple[int, int]:
    width, _, index = given.get(key, "1.0").partition(".")
    lanes = limits.LANES.check(_number(width))
    lane = _number(index or "0")
    if lane >= lanes:
        raise BadInput(f"{key} is width.index, and the index must be below the width")
    return lanes, lane


def _in_lane(end: End, lanes: int, lane: int) -> End:
    return end._replace(lane=lane, lanes=lanes) if end.kind == "edge" else end


def _check_lanes(paths: list[Path]) -> None:
    widths: dict[int, int] = {}
    for end in (end for path in paths for end in (path.a, path.b) if end.kind == "edge"):
        if widths.setdefault(end.number, end.lanes) != end.lanes:
            raise BadInput(f"the paths at edge {end.number} disagree on how many lanes it has")


def _attributes(text: str, known: Collection[str]) -> Attributes:
    given: Attributes = {}
    for pair in filter(str.strip, text.split(",")):
        key, colon, value = map(str.strip, pair.partition(":"))
        if key not in known and key not in _DRAWING:
            raise unknown("or unsupported attribute", key, known)
        if not colon or key in given:
            raise BadInput(f"{key} must be given once, as {key}:value")
        given[key] = value
    return given


def _needed(given: Attributes, key: str) -> str:
    if key not in given:
        raise BadInput(f"{key} is missing")
    return given[key]


def _list(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item.strip() for item in text.split("|") if item.strip()))


def _number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise BadInput(f"expected a whole number, 0 or more, but got {quote(text)}")
    return int(text)


def _money(text: str) -> int:
    return limits.REVENUE.check(_number(text))


def _edge(text: str) -> int:
    edge = _number(text)
    if edge > 5:
        raise BadInput(f"edges are 0 to 5, not {edge}")
    return edge
