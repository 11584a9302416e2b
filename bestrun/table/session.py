"""A session is one board that is being entered, with what each company has, and its history."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from bestrun.table import changes
from bestrun.table.changes import Change
from bestrun.table.journal import Journal
from bestrun.table.start import Start, digest_of, empty_position
from hexgrid.support.errors import BadInput
from titles.formats.files import read_text
from titles.model import catalogue
from titles.model.doubts import unbounded_doubt
from titles.model.position import Position
from titles.model.state import CompanyState


class Revision(NamedTuple):
    revision: int
    """It rises with every change, undo and redo too."""
    position: Position | None
    """It is None until a title is chosen."""
    action: int | None = None
    """This is the action in the export, if the board came from one."""
    can_undo: bool = False
    can_redo: bool = False
    is_saved: bool = False


class Session:
    """`now` is replaced, never changed, so it can be read without the lock."""

    def __init__(self, start: Start, journal: Journal) -> None:
        self.start = start
        self.journal = journal
        self._lock = threading.Lock()
        self.is_resumed = journal.has(0) and journal.fact("digest") == start.digest
        if not self.is_resumed:  # what was entered before a file changed is still an undo away
            journal.add(self._from_the_start(start.position, start.action))
            journal.note(digest=start.digest, saved=journal.fact("revision") if start.digest else -1)
        self.now = self._revision(self._position_in(journal.state()))
        if start.company and self.now.position and not start.export:
            self.apply(changes.ChooseCompany(start.company))

    @property
    def position(self) -> Position:
        if (position := self.now.position) is None:
            raise BadInput("choose a title first")
        return position

    def apply(self, change: Change) -> Revision:
        """Make the change. Raise `BadInput`, and change nothing, if the change does not fit."""
        with self._lock:
            if isinstance(change, changes.Undo | changes.Redo):
                offset = -1 if isinstance(change, changes.Undo) else 1
                if self.journal.has(offset):
                    position = self._position_in(self.journal.state(offset))
                    self.journal.move(offset)
                    self.now = self._revision(position)
            else:
                state = self._after(change)
                position = self._position_in(state)
                self.journal.add(state)
                self.now = self._revision(position)
            return self.now

    def save(self) -> Revision:
        with self._lock:
            file = self.start.file
            position = self.now.position
            if file is None or position is None:
                raise BadInput("the table was not started on a position file; download the position instead")
            if _digest(file) != self.journal.fact("digest"):
                raise BadInput(
                    f"{file.name} has changed since it was opened, "
                    "and is left as it is; download the position instead"
                )
            position.save(file)
            self.journal.note(digest=_digest(file), saved=self.now.revision)
            self.now = self.now._replace(is_saved=True)
            return self.now

    def _after(
        self, change: changes.PositionChange | changes.ChooseCompany | changes.ChooseTitle | changes.ChooseRun
    ) -> dict[str, Any]:
        if isinstance(change, changes.ChooseTitle):
            own = self.start.own_title
            title = own if own and change.title == own.name else catalogue.title(change.title)
            return self._from_the_start(empty_position(title), None)
        if isinstance(change, changes.ChooseRun):
            return self._from_the_start(self.start.at(change.action, None), change.action)
        state = self.journal.state()
        if isinstance(change, changes.ChooseCompany):
            position = _with_company(self.position, self.position.title.company(change.company))
        else:
            position = changes.changed(self.position, change)
        return {"position": position.to_dict(), "own": state["own"], "action": state["action"]}

    def _from_the_start(self, position: Position | None, action: int | None) -> dict[str, Any]:
        if position is None:
            return {}
        return {"position": position.to_dict(), "own": not position.title.built_in, "action": action}

    def _position_in(self, state: dict[str, Any]) -> Position | None:
        if not state:
            return None
        return Position.from_dict(
            _migrated(state, self.start), self.start.own_title if state["own"] else None
        )

    def _revision(self, position: Position | None) -> Revision:
        journal = self.journal
        revision = journal.fact("revision")
        is_saved = journal.fact("saved") == revision
        return Revision(
            revision, position, journal.state().get("action"), journal.has(-1), journal.has(1), is_saved
        )


def _with_company(position: Position, id: str) -> Position:
    state = position.state
    for each in (state, *[doubt.if_so for doubt in state.doubts if doubt.if_so]):
        each.companies.setdefault(id, CompanyState(id=id, flags_known=False))
    return Position.of(state, id)


def _migrated(state: dict[str, Any], start: Start) -> dict[str, Any]:
    """Return a step's position. In format 1 the other companies and the doubts stood beside it."""
    position = dict(state["position"])
    if "kits" in state:
        position["companies"] = {}
        if state["export"]:  # a company that had never been chosen was still only in the export
            with suppress(BadInput):  # the export has since been replaced
                position["companies"] = start.at(state["action"], None).to_dict().get("companies", {})
        position["companies"] |= state["kits"]
        position["companies"].pop(position["company"], None)
        position["doubts"] = [unbounded_doubt(words)._asdict() for words in state.get("doubts", ())]
        for doubt in position["doubts"]:
            del doubt["if_so"]
        position.setdefault("closed", [])  # the table has always known which passes are closed
    return position


def _digest(file: Path) -> str:
    return digest_of(read_text(file)) if file.exists() else ""
