"""The journal keeps every step of a session on disk as it is made, for undo and for a restart."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from hexgrid.support.errors import BadInput

FORMAT = 2
MAX_STEPS = 1_000


def journal_for(*names: object) -> Path:
    """Return the same file for the same start."""
    digest = hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]
    return platformdirs.user_state_path("bestrun") / f"table-{digest}.sqlite"


def rename_journal(old: Path, new: Path) -> None:
    """Move a journal, with the log of its latest steps if its table was killed."""
    with closing(Journal(old)):  # closing it takes that log in, and opening it fails if it is in use
        pass
    old.rename(new)


class Journal:
    """One process has it at a time. Its caller keeps threads apart."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explaining():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # it holds the secret
            self._db = sqlite3.connect(path, timeout=0, check_same_thread=False)
            self._open()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "sqlite_errorname", "")
            if cause == "SQLITE_BUSY":
                raise BadInput(
                    "this table is open already; use the address that it printed, or stop it first"
                ) from None
            advice = "Free some space on that disk, or make the folder writable. The board is kept"
            if cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                advice = "It is damaged; move it away to start afresh"
            raise BadInput(f"{self.path} cannot keep the table's changes: {error}. {advice}") from None

    def _open(self) -> None:
        self._db.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; BEGIN EXCLUSIVE; COMMIT"
        )
        if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise BadInput(f"{self.path} was written by a later bestrun")
        self._db.executescript(
            f"""PRAGMA user_version = {FORMAT};
            CREATE TABLE IF NOT EXISTS steps (number INTEGER PRIMARY KEY, state TEXT NOT NULL);
            CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value NOT NULL);"""
        )

    def close(self) -> None:
        self._db.close()

    def fact(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row[0] if row else default

    def note(self, **facts: object) -> None:
        with self._explaining(), self._db:
            self._db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", facts.items())

    def state(self, offset: int = 0) -> dict[str, Any]:
        """Return the state of the step in hand, or of the one that many steps on. It must exist."""
        return dict(json.loads(self._step(offset)[0]))

    def has(self, offset: int) -> bool:
        return self._step(offset) is not None

    def holds(self, state: dict[str, Any]) -> bool:
        """Say whether the step in hand has just that state."""
        return bool(self._step(0) == (json.dumps(state),))

    def _step(self, offset: int) -> Any:
        number = self.fact("step", 0) + offset
        return self._db.execute("SELECT state FROM steps WHERE number = ?", [number]).fetchone()

    def add(self, state: dict[str, Any]) -> None:
        """Add a step, in place of any steps that were undone."""
        number = self.fact("step", 0) + 1
        with self._explaining(), self._db:
            self._db.execute("DELETE FROM steps WHERE number >= ?", [number])
            self._db.execute("DELETE FROM steps WHERE number <= ?", [number - MAX_STEPS])
            self._db.execute("INSERT INTO steps VALUES (?, ?)", [number, json.dumps(state)])
            self.move(1)

    def move(self, offset: int) -> None:
        self.note(step=self.fact("step", 0) + offset, revision=self.fact("revision", 0) + 1)
