"""This module keeps a person's comments when a TOML file is written again."""

import tomllib
from pathlib import Path
from typing import Any

from titles.formats.files import FileName, read_text


def with_comments_of(path: FileName, text: str) -> str:
    """Return TOML that says what `text` does, with the comments of the file at `path`, if there is one.

    A comment stays beside its entry for as long as that is unchanged. Otherwise it moves to the end.
    """
    if not Path(path).is_file() or "#" not in (old := read_text(path)):
        return text

    import tomlkit

    document = tomlkit.parse(old.replace("\N{NO-BREAK SPACE}", " "))
    data = tomllib.loads(text)
    for key in document.keys() - data.keys():
        del document[key]
    for key, value in data.items():
        if isinstance(document.get(key), list) and isinstance(value, list) and key != "trains":
            _update(document[key], value)
        elif document.get(key) != value:
            document.pop(key, None)
            document[key] = value
    new = tomlkit.dumps(document)
    comments = [line[line.index("#") :].rstrip() for line in old.splitlines() if "#" in line]
    return new + "".join(f"\n{comment}" for comment in comments if comment not in new)


def _update(listed: Any, entries: list[object]) -> None:
    """Make a list whose order means nothing hold these entries."""
    missing = list(entries)
    for index in reversed(range(len(listed))):
        if listed[index] in missing:
            missing.remove(listed[index])
        else:
            del listed[index]
    listed.extend(missing)
