"""A step is the game as the table holds it after one change, with what the page must know besides."""

from typing import Any, NamedTuple

from titles.model import doubts
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.state_reader import read_state
from titles.model.state_writer import as_file
from titles.model.title import Title
from titles.rules import editing
from titles.timeline import position_in


class Step(NamedTuple):
    state: GameState
    company: str
    """A page that has chosen no company shows this one."""
    export: str = ""
    """This is the digest of the export that the board came from, if it did."""
    link: str = ""
    """A live game's export is fetched from this link."""
    action: int | None = None
    """This is the moment in that export, or None for its end."""
    which: str = ""
    """This says which company runs next at the end, and why, or that it is not known."""
    is_edited: bool = False
    answers: tuple[str, ...] = ()
    """These answers to doubts hold at every moment of the export."""
    dismissed: tuple[str, ...] = ()
    """These warnings are false alarms."""
    drawn: dict[str, list[list[int]]] = {}  # noqa: RUF012
    """Lines have asked for these ways on each hex. Any other track there was only a guess."""

    @property
    def is_as_played(self) -> bool:
        return bool(self.export) and not self.is_edited

    def position(self, company: str) -> Position:
        state = self.state
        if company not in state.companies:
            state = editing.edited(state, lambda each: editing.enter(each, company))
        return position_in(state, company)

    def assuming(self, key: str) -> "Step":
        state = editing.assuming(self.state, self.company, key)
        return self._replace(state=state, answers=(*self.answers, key))

    def to_data(self) -> dict[str, Any]:
        return self._asdict() | {"state": as_file(self.state).to_data(), "own": not self.state.title.built_in}


def read_step(data: dict[str, Any], own_title: Title | None) -> Step:
    keys = {key: value for key, value in data.items() if key in Step._fields}
    keys |= {key: tuple(data[key]) for key in ("answers", "dismissed")}
    keys["state"] = read_state(data["state"], own_title if data["own"] else None)
    return Step(**keys)


def migrated(old: dict[str, Any], played: Step | None) -> dict[str, Any]:
    """Return a step of format 1 in today's format. `played` is that moment of its export, if it has one.

    In format 1 the other companies and the doubts stood beside one company's position, and a company that had
    never been chosen was still only in the export.
    """
    state = dict(old["position"])
    state["companies"] = {}
    if played:
        state["companies"] = played.position(state["company"]).to_dict().get("companies", {})
    state["companies"] |= old["kits"]
    state["companies"].pop(state["company"], None)
    state["doubts"] = [doubts.unbounded_doubt(words)._asdict() for words in old.get("doubts", ())]
    for doubt in state["doubts"]:
        del doubt["if_so"]
    state.setdefault("closed", [])  # the table has always known which passes are closed
    step = {"state": state, "company": state["company"], "own": old["own"], "answers": (), "dismissed": ()}
    if played:  # format 1 does not say whether the board was edited, so it is taken to be
        step |= {"export": played.export, "action": played.action, "is_edited": True}
    return step
