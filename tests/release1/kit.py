"""The stored files, and what they must give."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import bestrun

STORED = Path(__file__).parent / "stored"
POSITIONS, RUNS, TITLES = (STORED / name for name in ("positions", "runs", "titles"))
PNG = b"\x89PNG\r\n\x1a\n"


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


EXPECTED = read(STORED / "expected.json")


def position(name, **changes):
    """A stored position. Only one in a built-in title takes changes to its keys."""
    loaded = bestrun.Position.load(POSITIONS / name)
    return bestrun.Position.from_dict(loaded.to_dict() | changes) if changes else loaded


def route(train, *legs):
    """A route between the first stops of hexes, with each leg as "A1 A3 A5"."""
    hexes = [leg.split() for leg in legs]
    return {"train": train, "stops": [[hexes[0][0], 0], *([leg[-1], 0] for leg in hexes)], "legs": hexes}


def fields(thing, names):
    """The attributes or keys named, so that further ones do no harm."""
    return tuple(thing[name] if isinstance(thing, dict) else getattr(thing, name) for name in names.split())


def figures(thing):
    return fields(thing, "total revenue subsidy")


def is_svg(text):
    return ElementTree.fromstring(text).tag == "{http://www.w3.org/2000/svg}svg"


def numbers_in(svg):
    """Those that a picture shows as text."""
    return re.findall(r"\d+", " ".join(ElementTree.fromstring(svg).itertext()))
