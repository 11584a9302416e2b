"""Every command that writes keeps one rule: it replaces only what bestrun made for the same purpose."""

from collections.abc import Callable
from pathlib import Path

import click

from bestrun.render.svg import MAKER, to_png
from hexgrid.support.errors import BadInput
from titles.formats.files import FileName, check_replaceable, is_same_file, label, write_whole
from titles.formats.position_file import is_as_saved

HEAD_SIZE = 300  # the bytes within which a picture or a page names its maker


def _made_here(*openings: bytes) -> Callable[[Path], bool]:
    def is_made_here(file: Path) -> bool:
        with file.open("rb") as opened:
            head = opened.read(HEAD_SIZE)
        return head.lstrip().lower().startswith(openings) and MAKER.encode() in head

    return is_made_here


_REPLACEABLE: dict[str, Callable[[Path], bool]] = {
    "picture": _made_here(b"<svg", b"\x89png"),
    "page": _made_here(b"<!doctype html"),
    "position": is_as_saved,
    "new position": lambda _: False,  # it is made to be typed into
}


def check_output(path: str, kind: str, *inputs: FileName | None) -> None:
    """Raise `BadInput`, before any work is done, if writing that kind of file there would lose something."""
    if kind == "picture" and Path(path).suffix.lower() not in (".svg", ".png"):
        raise click.BadParameter(f"{label(path)}: the name of a picture must end in .svg or .png")
    if any(is_same_file(source, path) for source in inputs if source):
        raise BadInput(f"{label(path)}: this is an input, and is never written over; choose another name")
    check_replaceable(path, _REPLACEABLE[kind], f"a {kind} as bestrun wrote it")


def write_picture(path: str, picture: str) -> None:
    write_whole(path, to_png(picture) if path.lower().endswith(".png") else picture)
