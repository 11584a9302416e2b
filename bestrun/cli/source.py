"""This module turns the position options of a command into a position."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bestrun.cli.output import note
from bestrun.cli.writing import check_output
from bestrun.doubts import Answers
from bestrun.result import CheckedRun
from bestrun.slips.warning import as_checked, warnings
from bestrun.solving import best_total, check
from hexgrid.support.errors import BadInput, at
from routes.model.run import IllegalRun, Run
from routes.referee.runs import price_as_stated
from titles.exports.loading import LoadedExport
from titles.exports.route_reading import read_routes
from titles.formats.files import FileName, label, read_data
from titles.formats.position_file import LayEntry, TokenEntry
from titles.formats.reading import read
from titles.model.board_reader import lay_of, owner_of
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.state_reader import scope_of
from titles.model.title_reader import load_title
from titles.snapshot import open_source
from titles.timeline import find_position, position_in


@dataclass
class Source:
    file: str
    title_file: FileName | None = None
    action: int | None = None
    company: str | None = None
    assume: tuple[str, ...] = ()
    phase: str | None = None
    trains: str | None = None
    lays: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()
    save: str | None = None
    run_id: int | None = None
    """This is the id of a recorded run to judge. If the export has that run, it stands in for `action`."""

    def position(self, *other_inputs: str | None) -> Position:
        """Return the one position that is asked for, and say on standard error which it is."""
        return self.positions(note, *other_inputs, only_one=True)[0]

    def positions(
        self, tell: Callable[[str], None], *other_inputs: str | None, only_one: bool = False
    ) -> list[Position]:
        """Return the position, or that of each company that may be the one. `tell` is told which it is."""
        if self.save:
            check_output(self.save, "position", self.file, *other_inputs)
        title = load_title(self.title_file) if self.title_file else None
        opened = open_source(self.file, title)
        if not isinstance(opened, LoadedExport):
            return [self._finished(self._from_file(opened), is_export=False)]
        found = find_position(opened, self._action_in(opened), self.company, title)
        with at(opened.label):
            given = [found.position] if only_one or self.save or self.tokens else found.positions
        if found.which:
            tell(found.which)
        checked = [as_checked(each) for each in given]
        if len(checked) > 1:  # an answer settles a doubt only for the companies that it bears on
            answers = Answers(self.assume)
            checked = [answers.given_to(each) for each in checked]
            with at("--assume"):
                answers.check_all_used()
            return [replace(self, assume=())._finished(each, is_export=True) for each in checked]
        return [self._finished(checked[0], is_export=True)]

    def _finished(self, given: Position, is_export: bool) -> Position:
        """Return the position with all the changes made, warn of its slips, and save it if asked."""
        position = self._changed(given)
        for answer in self.assume:
            with at("--assume"):
                position = position.assuming(answer)
        if not is_export or self.lays or self.tokens or self.phase or self.trains:
            really_so = warnings(given) if is_export else []
            slips = [slip for slip in warnings(position) if slip not in really_so]
            note(*(f"{label(self.file)}: warning: {slip}" for slip in slips))
        if self.save:
            with at("--save"):
                if position.doubts:  # a file leaves nothing open, so refuse if one could change the total
                    best_total(position)
                replace(position, doubts=()).save(self.save)
        return position

    def _from_file(self, state: GameState) -> Position:
        if self.action is not None:
            raise BadInput(f"{label(self.file)}: --action is for an export, and this is a position")
        with at("--company"):
            id = state.title.company(self.company) if self.company else state.to_move
            if id and id not in state.companies and state.to_move:
                return Position.of(state).with_company(id)
        return position_in(state, id)

    def _action_in(self, loaded: LoadedExport) -> int | None:
        if self.action is None and self.company is None and self.run_id in loaded.export.run_ids:
            note(f"The run has the id {self.run_id}, so this is the board at that action.")
            return self.run_id
        return self.action

    def _changed(self, position: Position) -> Position:
        if self.phase is not None:
            with at("--phase"):
                position = position.with_phase(self.phase)
        if self.trains is not None:
            with at("--trains"):
                position = position.with_trains(self.trains)
        for lay in self.lays:
            with at("--lay"):
                entry = read(LayEntry, lay, scope_of(position.title))
                position = position.lay(*lay_of(position.title, entry))
        for token in self.tokens:
            with at("--token"):
                owned = token if re.search(r"[\s:,]", token.strip()) else f"{token} {position.company}"
                placed = read(TokenEntry, owned, scope_of(position.title))
                position = position.place_token(placed.hex, owner_of(placed) or "neutral", placed.city)
                if (placed.hex, placed.company) == (position.company_facts.destination, position.company):
                    position = position.doubting_destination()
        return position


def legal_run(position: Position, file: str) -> CheckedRun:
    """Return the run in a file, where an illegal one is bad input."""
    routes = read_data(file)
    with _as_bad_input(file):
        return check(position, routes)


def legal_part(position: Position, file: str) -> Run:
    """Do the same for routes to which more may be added, so that they need not yet visit the home or meet."""
    routes = read_data(file)
    with _as_bad_input(file):
        return price_as_stated(position.problem(), read_routes(position, routes, whole=False), whole=False)


@contextmanager
def _as_bad_input(file: str) -> Iterator[None]:
    with at(label(file)):
        try:
            yield
        except IllegalRun as error:
            raise BadInput(f"the run is illegal: {error}") from None
