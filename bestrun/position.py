"""The public position: the one of `titles`, which can also be read from and written to files."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

import titles.position
from bestrun.files import FileName, label, load_title, read_data, write_whole
from bestrun.position_text import to_toml
from hexgrid.errors import BadInput, at
from titles.position_reader import read_position
from titles.title import Title
from titles.values import fold

TITLE_SUFFIXES = (".toml", ".json")
P = TypeVar("P", bound="Position")


class Position(titles.position.Position):
    """All that decides one company's best run. Immutable: each change gives a new position."""

    def _repr_svg_(self) -> str:
        from bestrun.drawing.board import draw

        return draw(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], title: Title | None = None) -> Self:
        """Raises `BadInput` with every mistake found. `title` is for a title of your own."""
        return read_position(cls, data, title)

    @classmethod
    def load(cls, path: FileName, title: Title | None = None) -> Self:
        """Read a JSON or TOML file. Its `title` may be the path of a title file, from its own folder."""
        return position_in_file(cls, read_data(path), path, title)

    def save(self, path: FileName) -> None:
        """Write TOML if the name ends in .toml, and otherwise JSON. An own title is named by its file."""
        data = self.to_dict() | {"title": name_in_file(self.title, path)}
        is_toml = Path(path).suffix.lower() == ".toml"
        write_whole(path, to_toml(data) if is_toml else json.dumps(data, indent=1) + "\n")


def position_in_file(kind: type[P], data: Any, path: FileName, title: Title | None) -> P:
    data = unwrap(data)
    if named := _title_file_of(data, path):
        title = title or load_title(named)
        data = {key: value for key, value in data.items() if fold(key) != "title"}
    with at(label(path)):
        return kind.from_dict(data, title)


def unwrap(data: Any) -> Any:
    """A position may come as `{"id": …, "position": …}`."""
    return data["position"] if isinstance(data, dict) and "position" in data else data


def name_in_file(title: Title, path: FileName) -> str:
    """The title as a position file at `path` should name it."""
    if title.built_in:
        return title.name
    if not title.source.lower().endswith(TITLE_SUFFIXES):
        raise BadInput(f"to be named in a position file, {title.name} must come from a .toml or .json file")
    return Path(os.path.relpath(title.source, Path(path).absolute().parent)).as_posix()


def _title_file_of(data: Any, path: FileName) -> Path | None:
    """The title file that a position file names, if it names one."""
    names = [value for key, value in data.items() if fold(key) == "title"] if isinstance(data, dict) else []
    if len(names) == 1 and isinstance(names[0], str) and names[0].strip().lower().endswith(TITLE_SUFFIXES):
        return Path(path).parent / names[0].strip().replace("\0", "")
    return None
