"""This module writes the table's game to its file, which is a new one if the table was started on none."""

import re
from itertools import count
from pathlib import Path

from bestrun.table.journal import Journal
from bestrun.table.recorded import digest_of
from hexgrid.support.errors import BadInput
from titles.formats.files import read_text
from titles.model.position import Position


def file_of(started_on: Path | None, journal: Journal) -> Path | None:
    """Return the file that saving writes, unless that is yet to be named."""
    if not started_on and (made := journal.fact("made")):
        return Path(made)
    return started_on


def save(position: Position, started_on: Path | None, journal: Journal) -> None:
    """Write the game. What something else has written to its file meanwhile is never lost."""
    file = file_of(started_on, journal)
    if started_on:
        if _digest(started_on) != journal.fact("digest"):
            raise BadInput(
                f"{started_on.name} has changed since it was opened, "
                "and is left as it is; download the position instead"
            )
        position.save(started_on)
        journal.note(digest=_digest(started_on))
    else:
        if file is None or _digest(file) != journal.fact("made_digest"):
            file = _new_file(position.title.name)
        position.save(file)
        journal.note(made=str(file), made_digest=_digest(file))
    journal.note(saved=journal.fact("revision"))


def _new_file(title: str) -> Path:
    stem = re.sub(r"\W+", "_", title)
    files = (Path.cwd() / f"{stem}-{number}.toml" for number in count(1))
    return next(file for file in files if not file.exists())


def _digest(file: Path) -> str:
    return digest_of(read_text(file)) if file.exists() else ""
