"""A session is the game on the table, with its history. Every page that is open shares it."""

import threading
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from bestrun.table import changes, saving
from bestrun.table.journal import Journal
from bestrun.table.recorded import RecordedGame
from bestrun.table.start import Start, empty_step, first_company
from bestrun.table.step import Step, migrated, read_step
from bestrun.table.stepping import next_step
from hexgrid.support.errors import BadInput
from titles.model import catalogue
from titles.model.position import Position


class Revision(NamedTuple):
    revision: int
    """It rises with every change, undo and redo too."""
    step: Step | None
    """It is None until a title is chosen."""
    can_undo: bool
    can_redo: bool
    file: str
    is_saved: bool
    must_choose: bool
    """It is true if the file and the table have both changed, and nobody has said which to go on with."""


class Session:
    """`now` is replaced, never changed, so it can be read without the lock."""

    def __init__(self, start: Start, journal: Journal) -> None:
        self.start = start
        self.journal = journal
        self.game = start.game
        self.is_resumed = False
        self.news = ""
        """This says why the table's own board could not be resumed."""
        self._lock = threading.Lock()
        self._fetching = threading.Lock()
        self._keys: deque[str | None] = deque(maxlen=100)
        step = self._first_step()
        if step and start.company and not start.game:
            step = step._replace(company=step.state.title.company(start.company))
        self.now = self._revision(step)
        if start.game:
            self._catch_up(start.game)
        for key in start.answers:
            with suppress(BadInput):  # that doubt is settled already
                self.apply(changes.Request(changes.Assume(key)))

    def _first_step(self) -> Step | None:
        journal = self.journal
        start = self.start
        kept = None
        if journal.has(0):
            try:
                kept = self._stored(0)
                self.is_resumed = journal.fact("digest") == start.digest
            except BadInput as error:
                self.news = f"The board in {journal.path} no longer fits its title, and is set aside: {error}"
        if self.is_resumed:
            return kept
        is_unsaved = bool(
            kept and not kept.is_as_played and journal.fact("saved") != journal.fact("revision")
        )
        journal.add(start.step.to_data() if start.step else {})
        revision = journal.fact("revision")
        journal.note(digest=start.digest)
        if start.digest:
            journal.note(saved=revision)
        if is_unsaved:
            journal.note(asked=revision)
        return start.step

    def position(self, step: Step | None, company: str | None) -> Position:
        """Return the company's position. If the game has no such company, it is that of the step's own."""
        if step is None:
            raise BadInput("choose a title first")
        title = step.state.title
        known = [
            id for id in (company, step.company) if id and (id in title.companies or not title.companies)
        ]
        id = title.company(known[0]) if known else first_company(step.state)
        game = self.game_of(step)
        if game and game.digest == step.export and step.is_as_played and id != step.company:
            with suppress(BadInput):  # it is not in play at that moment
                return game.position(step, id)
        return step.position(id)

    def game_of(self, step: Step | None) -> RecordedGame | None:
        """Return the game that the step came from, as it now stands."""
        game = self.game
        if game and step and step.export and step.link == game.link:
            return game
        return None

    def apply(self, request: changes.Request) -> str:
        """Make the change, and return any news of it. If it does not fit, raise `BadInput` and do nothing."""
        with self._lock:
            if request.key and request.key in self._keys:
                return ""
            news = self._apply(request.change, request.company)
            self._keys.append(request.key)
            return news

    def _apply(self, change: changes.Change, company: str | None) -> str:
        step = self.now.step
        match change:
            case changes.Undo():
                self._move(-1)
            case changes.Redo():
                self._move(1)
            case changes.ChooseBoard(board):
                if self.now.must_choose and board == "table":
                    self._move(-1)
                self.journal.note(asked=-1)
                self.now = self._revision(self.now.step)
            case changes.ChooseTitle(name):
                own = self.start.own_title
                empty = empty_step(own if own and name == own.name else catalogue.title(name))
                self.journal.note(made="")  # the earlier game keeps its file
                self._add(empty)
            case changes.GoTo(action):
                if not (step and (game := self.game_of(step))):
                    raise BadInput("this board does not come from an export")
                self._add(game.step(action, step.answers))
            case changes.CarryOut(revision=revision) if revision != self.now.revision:
                raise BadInput("the board has changed since that plan was made")
            case _:
                position = self.position(step, company)
                assert step
                after, news = next_step(step, position, change)
                self._add(after)
                return news
        return ""

    def save(self, company: str | None) -> None:
        with self._lock:
            saving.save(self.position(self.now.step, company), self.start.file, self.journal)
            self.now = self._revision(self.now.step)

    def follow(self, link: str) -> None:
        """Show a live game as it stands."""
        with self._fetching:
            game = self.start.sites.fetch(link)
            step = game.step(None, ())
            with self._lock:
                self.game = game
                self._add(step)

    def refresh(self, is_asked: bool) -> None:
        """Fetch the live game again, if that is due or a player asks. A what-if stays as it is."""
        with self._fetching:
            step = self.now.step
            if step and step.link and (is_asked or self.start.sites.is_due):
                self._catch_up(self.start.sites.fetch(step.link))

    def _catch_up(self, game: RecordedGame) -> None:
        old = self.game
        if not (old and (old.link, old.digest) == (game.link, game.digest)):
            self.game = game
        now = self.now
        step = now.step
        if step and step.link and step.is_as_played and step.action is None and step.export != game.digest:
            latest = game.step(None, step.answers)
            with self._lock:
                if self.now.revision == now.revision:
                    self._add(latest)

    def _add(self, step: Step) -> None:
        self.position(step, None).problem()  # a step that could not be shown is never kept
        data = step.to_data()
        if not (self.now.step and self.journal.holds(data)):
            self.journal.add(data)
            self.now = self._revision(step)

    def _move(self, offset: int) -> None:
        if self.journal.has(offset):
            step = self._stored(offset)
            self.journal.move(offset)
            self.now = self._revision(step)

    def _stored(self, offset: int) -> Step | None:
        data = self.journal.state(offset)
        if "kits" in data:
            played = None
            if data["export"] and self.game:
                with suppress(BadInput):  # the export has since been replaced
                    played = self.game.step(data["action"], ())
            data = migrated(data, played)
        return read_step(data, self.start.own_title) if data else None

    def _revision(self, step: Step | None) -> Revision:
        journal = self.journal
        revision = journal.fact("revision")
        file = saving.file_of(self.start.file, journal)
        is_saved = file is not None and journal.fact("saved") == revision
        must_choose = journal.fact("asked") == revision
        return Revision(
            revision, step, journal.has(-1), journal.has(1), str(file or ""), is_saved, must_choose
        )
