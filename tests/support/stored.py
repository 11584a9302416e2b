"""The files that releases stored, and the ways in which the tests look at them."""

import json
from pathlib import Path
from xml.etree import ElementTree

import bestrun

STORED = Path(__file__).parents[1] / "stored"
POSITIONS = STORED / "positions"
RUNS = STORED / "runs"
TITLES = STORED / "titles"
PNG = b"\x89PNG\r\n\x1a\n"


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def position(name, **changes):
    """Return a stored position. Only one in a built-in title takes changes to its keys."""
    loaded = bestrun.Position.load(POSITIONS / name)
    return bestrun.Position.from_dict(loaded.to_dict() | changes) if changes else loaded


def route(train, *legs):
    """Return a route between the first stops of hexes, with each leg as "A1 A3 A5"."""
    hexes = [leg.split() for leg in legs]
    return {"train": train, "stops": [[hexes[0][0], 0], *([leg[-1], 0] for leg in hexes)], "legs": hexes}


def fields(thing, names):
    """Return the attributes or keys named, so that further ones do no harm."""
    return tuple(thing[name] if isinstance(thing, dict) else getattr(thing, name) for name in names.split())


def figures(thing):
    return fields(thing, "total revenue subsidy")


def is_svg(text):
    return ElementTree.fromstring(text).tag == "{http://www.w3.org/2000/svg}svg"


def contents(position):
    """Return what a position holds and earns, as JSON would store it."""
    data = position.to_dict()
    result = bestrun.solve(position)
    lists = ("trains", "privates", "goals_met", "options", "closed", "removed", "mines")
    found = {key: sorted(data.get(key, ()), key=str) for key in lists}
    found |= {key: data.get(key) for key in ("phase", "company", "cash", "shares", "spare_tokens")}
    return found | {
        "flags": sorted(position.flags),
        "tiles": sorted(f"{hex} {tile.name} {rotation}" for hex, tile, rotation in position.board.lays),
        "tokens": sorted(f"{hex}.{city} {company}" for hex, city, company in position.board.tokens),
        "total": result.total,
        "optimal": result.optimal,
    }


def standing(game):
    """Return where a game stands, as JSON would store it."""
    return {
        "finished": game.finished,
        "phase": game.phase,
        "cash": {name: player.cash for name, player in game.players.items()},
        "scores": dict(game.scores),
    }
