"""This module writes the text of a new position file, ready to be filled in at the table."""

from collections.abc import Iterable
from textwrap import wrap

import tomli_w

from bestrun.render.text import printable
from hexgrid.coordinates import SIDES
from titles.formats.position_file import FORMAT
from titles.model.title import Title


def starter(title: Title, named: str) -> str:
    """Return a file that gives `named` as its title. It solves as it stands, to nothing."""
    company = next(iter(title.companies), "A")
    city = next((hex for hex, placed in title.map.printed.items() if placed.cities), "A1")
    trains = [name for name, kind in title.trains.items() if kind.price is not None][:1]
    tile = next(iter(title.tiles), "57")
    side = SIDES[title.map.layout][0]
    sections = [
        [f"format = {FORMAT}", _key("title", named)],
        [*_choices("Phases", title.phases), _key("phase", next(iter(title.phases), ""))],
        [*_choices("Companies", title.companies), _key("company", company)],
        [*_choices("Trains", title.trains), _key("trains", trains)],
        [
            "# Only the tiles that the company's track reaches are needed, each as hex, tile and rotation,",
            f'# such as "{city} {tile} 0". Each step of rotation turns a tile clockwise; edge 0 is {side}.',
            "# `bestrun tiles` draws them.",
            "tiles = [\n]",
        ],
        [
            "# The company's tokens, and any others on its track, each as hex and company, such as",
            f'# "{city} {printable(company)}". Of several cities in a hex, "{city}.1" is the second.',
            "tokens = [\n]",
        ],
    ]
    if title.passes:
        sections.append(["# Passes that are not yet open.", _key("closed", sorted(title.passes))])
    if title.markers:
        choices = _choices("Markers, each as hex, marker and any company", title.markers)
        sections.append([*choices, "markers = []"])
    if title.privates:
        sections.append([*_choices("Privates", title.privates), "privates = []"])
    if title.flags:
        sections.append([*_choices("Flags, of which list those that are true", title.flags), "# flags = []"])
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def _key(key: str, value: object) -> str:
    return tomli_w.dumps({key: value}).rstrip()


def _choices(what: str, names: Iterable[str]) -> list[str]:
    return wrap(printable(f"{what}: {' '.join(names)}"), 100, initial_indent="# ", subsequent_indent="# ")
