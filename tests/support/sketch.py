"""Draws small boards from a few words.

Stops are given by hex: `30*` is a city worth 30 with our token, `[30]` one full of rivals, `30` an open one,
`t10` a town, `O50` an off-board, `m30` a mine, `h20` a harbour, `p` a pass and `J` a junction. Several are
separated by spaces, and `@name` adds a group. A track is a chain of hexes such as `A1-A3-B4`, in which `A1.1`
is that hex's second stop, with perhaps `:narrow` at the end. Tracks that share a side fork there.
"""

import re
from collections import defaultdict
from dataclasses import replace

import bestrun
from hexgrid.coordinates import EDGES, across, locate

KINDS = {"": "city", "t": "town", "O": "offboard", "m": "mine", "h": "harbour", "p": "pass"}
STOP = re.compile(
    r"(?P<full>\[)?(?P<kind>[tOmhp]?)(?P<value>[0-9a-z_|]*)\]?(?P<ours>\*)?(?:@(?P<group>\w+))?"
)


def edge_to(hex, other, layout):
    return next(edge for edge in EDGES if across(locate(hex, layout), edge, layout) == locate(other, layout))


def sketch(stops, tracks, layout="flat", us="US", rival="THEM", labels=()):
    parts, tokens = defaultdict(list), []
    for hex, words in stops.items():
        for word in words.split():
            if word == "J":
                parts[hex].append("junction")
                continue
            stop = STOP.fullmatch(word)
            if stop["ours"] or stop["full"]:
                city = sum(part.startswith(("city", "pass")) for part in parts[hex])
                tokens.append((hex, us if stop["ours"] else rival, city))
            group = f",groups:{stop['group']}" if stop["group"] else ""
            parts[hex].append(f"{KINDS[stop['kind']]}=revenue:{stop['value'] or 0}{group}")
    for track in tracks.split():
        for hex, path in paths_of(track, layout):
            if path not in parts[hex]:
                parts[hex].append(path)
    for hex, label in (each for each in labels if each[0] in parts):
        parts[hex].append(f"label={label}")
    board = bestrun.Board.from_hexes(layout, {hex: ";".join(listed) for hex, listed in parts.items()})
    for token in tokens:
        board = board.place_token(*token)
    return board


def paths_of(track, layout):
    chain, _, gauge = track.partition(":")
    hexes, _, stops = zip(*(word.partition(".") for word in re.split("-(?=[A-Za-z])", chain)), strict=True)
    for index, hex in enumerate(hexes):
        ends = [str(edge_to(hex, hexes[n], layout)) for n in (index - 1, index + 1) if 0 <= n < len(hexes)]
        a, b = sorted([*ends, f"_{stops[index] or 0}"][:2])
        yield hex, f"path=a:{a},b:{b},track:{gauge or 'broad'}"


def plain(stops, tracks, *lengths):
    """A position with no title, and plain trains of those lengths."""
    trains = [bestrun.Train(str(length), length) for length in lengths]
    return bestrun.Position.from_board(sketch(stops, tracks), "US", trains)


def under(title, stops, tracks, trains, **keys):
    """A position with a built-in title's trains and rules, on a sketched map."""
    real = bestrun.title(title)
    keys = {"company": next(iter(real.companies)), "phase": list(real.phases)[-1], **keys}
    rival = next(name for name in real.companies if name != keys["company"])
    labels = [(hex.id, label) for hex in real.map.hexes.values() for label in hex.printed.labels]
    board = sketch(stops, tracks, real.map.layout, keys["company"], rival, labels)
    own = replace(real, map=board.map, built_in=False)
    return bestrun.Position.from_dict({"trains": trains, **keys}, own).with_board(board)


def name_of(point, layout):
    letter, number = point if layout == "flat" else point[::-1]
    return f"{_letters(letter)}{number + 1}"


def _letters(value):
    if value < 0:
        return chr(ord("a") - value - 1)
    rest, last = divmod(value, 26)
    return (_letters(rest - 1) if rest else "") + chr(ord("A") + last)
