"""One board that is being entered, with what each company has, and its history."""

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
from titles.model.position import Position

_A_COMPANYS_OWN = ("trains", "privates", "goals_met", "shares", "cash", "spare_tokens")
_OF_A_TURN = ("laid", "upgraded", "laid_extra", "token_placed", "first_turn")


class Snapshot(NamedTuple):
    revision: int
    """It rises with every change, undo and redo too."""
    position: Position | None
    """None until a title is chosen."""
    kits: dict[str, dict[str, Any]]
    """By company, but for the one that runs: its own keys of a position file."""
    action: int | None = None
    """In the export, if the board came from one."""
    doubts: tuple[str, ...] = ()
    can_undo: bool = False
    can_redo: bool = False
    is_saved: bool = False


class Sitting:
    """`now` is replaced, never changed, so it can be read without the lock."""

    def __init__(self, start: Start, journal: Journal) -> None:
        self.start, self.journal, self._lock = start, journal, threading.Lock()
        self.is_resumed = journal.has(0) and journal.fact("digest") == start.digest
        if not self.is_resumed:  # what was entered before a file changed is still an undo away
            journal.add(self._with_kits(self._from_the_start(start.position, start.action)))
            journal.note(digest=start.digest, saved=journal.fact("revision") if start.digest else -1)
        self.now = self._read(journal.state())
        if start.company and self.now.position and not start.export:
            self.apply(changes.ChooseCompany(start.company))

    def _with_kits(self, state: dict[str, Any]) -> dict[str, Any]:
        """A position file has one company's trains. The others keep theirs, if they still fit its title."""
        earlier = self.journal.state()
        if (
            not state
            or not earlier
            or state["export"]
            or earlier["position"]["title"] != state["position"]["title"]
        ):
            return state
        with suppress(BadInput):
            if position := self._position_in(earlier):
                kits = {**earlier["kits"], position.company: _kit(position)}
                kits.pop(state["position"]["company"], None)
                return state | {"kits": kits}
        return state

    def apply(self, change: Change) -> Snapshot:
        """Raises `BadInput`, and changes nothing, if the change does not fit."""
        with self._lock:
            if isinstance(change, changes.Undo | changes.Redo):
                offset = -1 if isinstance(change, changes.Undo) else 1
                if self.journal.has(offset):
                    self._read(self.journal.state(offset))
                    self.journal.move(offset)
                    self.now = self._read(self.journal.state())
            else:
                state = self._after(change)
                position = self._position_in(state)
                self.journal.add(state)
                self.now = self._snapshot(state, position)
            return self.now

    def save(self) -> Snapshot:
        with self._lock:
            file, position = self.start.file, self.now.position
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
        now = self.now
        if isinstance(change, changes.ChooseTitle):
            own = self.start.own_title
            title = own if own and change.title == own.name else catalogue.title(change.title)
            return self._from_the_start(empty_position(title), None)
        if isinstance(change, changes.ChooseRun):
            return self._from_the_start(self.start.at(change.action, None), change.action)
        if now.position is None:
            raise BadInput("choose a title first")
        state = self.journal.state() or {}
        if isinstance(change, changes.ChooseCompany):
            return state | self._with_company(now.position, now.position.title.company(change.company), state)
        return state | {"position": changes.changed(now.position, change).to_dict()}

    def _from_the_start(self, position: Position | None, action: int | None) -> dict[str, Any]:
        if position is None:
            return {}
        is_own, is_export = not position.title.built_in, position.train_ids is not None
        return {
            "position": position.to_dict(),
            "kits": {},
            "own": is_own,
            "export": is_export,
            "action": action,
        }

    def _with_company(self, position: Position, company: str, state: dict[str, Any]) -> dict[str, Any]:
        kits = {**state["kits"], position.company: _kit(position)}
        kit = kits.pop(company, None)
        if kit is None and state["export"]:
            with suppress(BadInput):  # it is not in play there
                kit = _kit(self.start.at(state["action"], company))
        others = (
            position.with_company(company).to_dict() if company != position.company else position.to_dict()
        )
        shared = {
            key: value
            for key, value in others.items()
            if key not in (*_A_COMPANYS_OWN, *_OF_A_TURN, *position.title.flags)
        }
        kit = kit or {"trains": [], "flags": []}
        of_the_game = [
            flag
            for flag in position.flags
            if flag in position.title.flags and position.title.flags[flag].of == "game"
        ]
        return {"position": shared | kit | {"flags": sorted([*of_the_game, *kit["flags"]])}, "kits": kits}

    def _position_in(self, state: dict[str, Any] | None) -> Position | None:
        return (
            Position.from_dict(state["position"], self.start.own_title if state["own"] else None)
            if state
            else None
        )

    def _read(self, state: dict[str, Any] | None) -> Snapshot:
        return self._snapshot(state or {}, self._position_in(state))

    def _snapshot(self, state: dict[str, Any], position: Position | None) -> Snapshot:
        journal, revision = self.journal, self.journal.fact("revision")
        doubts = tuple(state.get("doubts", ()))
        is_saved = journal.fact("saved") == revision
        return Snapshot(
            revision,
            position,
            state.get("kits", {}),
            state.get("action"),
            doubts,
            journal.has(-1),
            journal.has(1),
            is_saved,
        )


def _kit(position: Position) -> dict[str, Any]:
    data, declared = position.to_dict(), position.title.flags
    flags = sorted(flag for flag in position.flags if flag in declared and declared[flag].of == "company")
    return {key: data[key] for key in _A_COMPANYS_OWN if key in data} | {"flags": flags}


def _digest(file: Path) -> str:
    return digest_of(read_text(file)) if file.exists() else ""
