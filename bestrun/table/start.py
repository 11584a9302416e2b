"""A table is started on nothing, a title, a position file, an export or a live game's link."""

import os
from pathlib import Path

from bestrun.doubts import Answers
from bestrun.table.journal import journal_for, rename_journal
from bestrun.table.live import Sites, host_of
from bestrun.table.recorded import RecordedGame, digest_of
from bestrun.table.step import Step
from hexgrid.support.errors import BadInput, at
from titles.exports.links import is_link, read_link
from titles.exports.loading import export_in
from titles.formats.decoding import looks_like_export, parse
from titles.formats.files import label, read_text
from titles.formats.position_file import TITLE_SUFFIXES
from titles.model import catalogue
from titles.model.state import GameState
from titles.model.state_reader import read_state, state_in_file
from titles.model.title import Title
from titles.model.title_reader import load_title
from titles.rules import editing


class Start:
    """`name` is a link or a file, or else a built-in title, or a position file that is yet to be saved."""

    def __init__(
        self,
        name: str | None,
        title_file: str | None = None,
        action: int | None = None,
        company: str | None = None,
        assume: tuple[str, ...] = (),
        hosts: tuple[str, ...] = (),
    ) -> None:
        self.own_title = load_title(title_file) if title_file else None
        self.action = action
        self.company = company
        self.answers = tuple(Answers(assume).answers)
        self.game: RecordedGame | None = None
        self.file: Path | None = None
        """This is the position file that saving writes."""
        self.step = empty_step(self.own_title) if self.own_title else None
        self.digest = ""
        """This is the digest of the file as it was read."""
        self._typed = [_real(name), _real(title_file)]
        self._name = self._typed[0]
        if name and is_link(name):
            hosts += (host_of(read_link(name)),)
        self.sites = Sites(hosts, self.own_title)
        if name:
            self._open(name)
        if self.game:
            self.step = self.game.step(action, (), company)
        elif action is not None:
            raise BadInput("--action is for an export")
        elif self.step and company:
            self.step = self.step._replace(company=self.step.state.title.company(company))
        for key in self.answers:
            with at("--assume"):
                if self.step is None:
                    raise BadInput("there is no board yet, and so no doubt")
                self.step = self.step.assuming(key)

    def _open(self, name: str) -> None:
        if is_link(name):
            with at(name.strip()):
                self.game = self.sites.fetch(name)
        elif name == "-" or os.path.lexists(name):
            self._read(name, read_text(name))
        elif name.lower().endswith(TITLE_SUFFIXES):
            self.file = Path(name).absolute()
            self._name = self._typed[0] = os.path.realpath(name)
            if not self.file.parent.is_dir():
                raise BadInput(f"{label(name)}: there is no such file, nor a folder to save it in")
        else:
            title = catalogue.title(name)
            self._name = title.name
            self.step = empty_step(title)

    def _read(self, name: str, text: str) -> None:
        self.digest = digest_of(text)
        if looks_like_export(text):
            self.game = RecordedGame(export_in(text, label(name)), self.own_title, self.digest)
            return
        with at(label(name)):
            data = parse(text, Path(name).suffix)
        if isinstance(data, dict) and "company" not in data and {"hexes", "extends"} & data.keys():
            self.own_title = load_title(name)
            self.step = empty_step(self.own_title)
            return
        state = state_in_file(data, name, self.own_title)
        self.step = Step(state, state.to_move or first_company(state))
        if not state.title.built_in:
            self.own_title = state.title
        if name != "-":
            self.file = Path(name).absolute()

    def journal_path(self) -> Path:
        """Return the journal of this start, which is the same however its title is spelt."""
        rest = (self._typed[1], self.action, self.company if self.game else None)
        path = journal_for(self._name, *rest)
        as_typed = journal_for(self._typed[0], *rest)  # format 1 had a journal for each spelling
        if as_typed.exists() and not path.exists():
            rename_journal(as_typed, path)
        if as_typed.exists():
            return as_typed
        return path


def _real(name: str | None) -> str | None:
    return os.path.realpath(name) if name and os.path.lexists(name) else name


def first_company(state: GameState) -> str:
    majors = [id for id, facts in state.title.companies.items() if facts.kind == "major"]
    return next(iter([*state.companies, *majors, *state.title.companies]), "A")


def empty_step(title: Title) -> Step:
    data = {"phase": next(iter(title.phases)), "companies": {}, "closed": sorted(title.passes)}
    state = read_state(data, title)
    company = first_company(state)
    editing.begin_turn(state, company)
    return Step(state, company)
