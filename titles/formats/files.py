"""This module reads and writes users' files. "-" stands for standard input."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from hexgrid.support.errors import BadInput, at
from titles.formats import values
from titles.formats.decoding import FILE_SIZE, decode, parse

FileName = str | os.PathLike[str]
STANDARD_INPUT = 0


def label(path: FileName) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


@contextmanager
def accessing(path: FileName, verb: str = "read") -> Iterator[None]:
    """Name the file in any mistake, and count a failure to reach it as one."""
    with at(label(path)):
        try:
            yield
        except OSError as error:
            raise BadInput(f"cannot be {verb}: {error.strerror or error}") from None


def opened(path: FileName) -> AbstractContextManager[BinaryIO]:
    with accessing(path):
        if os.fspath(path) != "-":
            return Path(path).open("rb")
        if sys.stdin is None:
            raise BadInput("cannot be read: it is closed")
        return nullcontext(sys.stdin.buffer)


def read_text(path: FileName) -> str:
    with opened(path) as file, accessing(path):
        return decode(file.read(FILE_SIZE.maximum + 1))


def read_data(path: FileName) -> Any:
    """Return the contents of a JSON or TOML file."""
    text = read_text(path)
    with at(label(path)):
        return parse(text, Path(path).suffix)


def check_replaceable(path: FileName, is_replaceable: Callable[[Path], bool], kind: str) -> None:
    """Raise `BadInput` if writing there would lose a file: one that is read-only, or is not of that kind."""
    file = Path(path)
    with accessing(path, "written"):
        if not file.is_file() or not file.stat().st_size:
            return
        if not file.stat().st_mode & stat.S_IWUSR:
            raise BadInput("this file is read-only; choose another name")
        with suppress(BadInput):
            if is_replaceable(file):
                return
        raise BadInput(f"this file is not {kind}, so it is left as it is; choose another name")


def has_key(file: Path, key: str) -> bool:
    """Tell whether a JSON or TOML file has that key at its top level."""
    return bool(values.under(read_data(file), key))


def write_whole(path: FileName, content: str | bytes) -> None:
    """Write to a temporary file and rename it, so that a failure leaves any old file as it was."""
    raw = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if os.fspath(path) == "-":
        raise BadInput('"-" is for reading standard input; give a file to write')
    with accessing(path, "written"):
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe cannot be replaced
            Path(path).write_bytes(raw)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".bestrun-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(raw)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def is_same_file(source: FileName, path: FileName) -> bool:
    """Tell whether an input, which may be standard input, is the file at `path`."""
    with suppress(OSError, ValueError):
        status = os.fstat(STANDARD_INPUT) if os.fspath(source) == "-" else Path(source).stat()
        return Path(path).is_file() and os.path.samestat(status, Path(path).stat())
    return False
