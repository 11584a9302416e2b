"""A table is started on nothing, a title, a position file or an export."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from bestrun.slips.warning import as_checked
from hexgrid.support.errors import BadInput, at
from titles.exports.links import is_link
from titles.exports.loading import LoadedExport, export_in, load_export
from titles.formats.decoding import looks_like_export, parse
from titles.formats.files import label, read_text
from titles.formats.position_file import TITLE_SUFFIXES
from titles.model import catalogue
from titles.model.position import Position
from titles.model.state_reader import state_in_file
from titles.model.title import Title
from titles.model.title_reader import load_title
from titles.timeline import find_position, open_stream


class Start:
    """`name` is a file, or else a built-in title, or a position file that is yet to be saved."""

    def __init__(
        self,
        name: str | None,
        title_file: str | None = None,
        action: int | None = None,
        company: str | None = None,
    ) -> None:
        self.own_title = load_title(title_file) if title_file else None
        self.action = action
        self.company = company
        self.export: LoadedExport | None = None
        self.file: Path | None = None
        """This is the position file that saving writes."""
        self.position = empty_position(self.own_title) if self.own_title else None
        self.digest = ""
        """This is the digest of the file as it was read."""
        self.names = [
            os.path.realpath(each) if each and os.path.lexists(each) else each for each in (name, title_file)
        ]
        if name and is_link(name):
            self.export = load_export(name)
            self.digest = digest_of(repr(self.export.export.actions))
            self.position = self.at(action, company)
        elif name and (name == "-" or os.path.lexists(name)):
            self._read(name, read_text(name))
        elif name and name.lower().endswith(TITLE_SUFFIXES):
            self.file = Path(name).absolute()
            self.names[0] = os.path.realpath(name)
            if not self.file.parent.is_dir():
                raise BadInput(f"{label(name)}: there is no such file, nor a folder to save it in")
        elif name:
            self.position = empty_position(catalogue.title(name))
        if action is not None and not self.export:
            raise BadInput("--action is for an export")

    def _read(self, name: str, text: str) -> None:
        self.digest = digest_of(text)
        if looks_like_export(text):
            self.export = export_in(text, label(name))
            self.position = self.at(self.action, self.company)
            return
        with at(label(name)):
            data = parse(text, Path(name).suffix)
        if isinstance(data, dict) and "company" not in data and {"hexes", "extends"} & data.keys():
            self.own_title = load_title(name)
            self.position = empty_position(self.own_title)
            return
        self.position = Position.of(state_in_file(data, name, self.own_title))
        self.own_title = None if self.position.title.built_in else self.position.title
        self.file = None if name == "-" else Path(name).absolute()

    def at(self, action: int | None, company: str | None) -> Position:
        if not self.export:
            raise BadInput("the table was not started on an export")
        return as_checked(find_position(self.export, action, company, self.own_title).positions[0])

    @cached_property
    def runs(self) -> list[tuple[int, str]]:
        """This lists each run of the export: its action, and words for it."""
        found = []
        if self.export:
            stream = open_stream(self.export.export, self.own_title)
            with suppress(BadInput):  # the runs before it are still there to choose
                for record in self.export.export.actions:
                    runs = stream.play(record)
                    found += [(run.action, f"{run.round}: {run.position.company}") for run in runs]
        return found


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def empty_position(title: Title) -> Position:
    majors = [id for id, definition in title.companies.items() if definition.kind == "major"]
    company = next(iter(majors or title.companies), "A")
    phase = next(iter(title.phases))
    data = {"phase": phase, "company": company, "trains": [], "closed": sorted(title.passes)}
    return Position.from_dict(data, title)
