"""This module finds the state of a game at a point of its export, which it replays or follows."""

from typing import NamedTuple

from hexgrid.support.errors import BadInput, at
from titles.exports.entries import entries_in
from titles.exports.loading import ExportSource, LoadedExport, load_export
from titles.exports.log import Export
from titles.exports.records import judge
from titles.exports.stream import PlayedRun, Stream, known_options, title_of
from titles.formats.export_file import Record
from titles.formats.values import number
from titles.model.doubts import carried, unbounded_doubt
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.title import Title
from titles.rules import companies, destinations, private_railways
from titles.rules.tokens import token_rules


class Found(NamedTuple):
    positions: tuple[Position, ...]
    """There are several if it is not known which company runs next."""
    which: str = ""
    """This says whose position it is and why, if that was left open."""

    @property
    def position(self) -> Position:
        if len(self.positions) > 1:
            raise BadInput(f"{self.which} Name the company.")
        return self.positions[0]


def open_stream(export: Export, own_title: Title | None = None) -> Stream:
    title = title_of(export, own_title)
    known_options(title, export)
    if title.game:
        from titles.play.streams import ReplayedGame

        return ReplayedGame(title, export)
    if not title.following:
        raise BadInput(f"to follow an export, the title file of {title.name} needs a [following] section")
    from titles.follow.follower import FollowedGame

    return FollowedGame(title, export)


def position_at(
    export: ExportSource, action: int | None = None, company: str | None = None, *, title: Title | None = None
) -> Position:
    """Return the position as that action of an export is about to be taken.

    With no action and no `company`, it is that of the next company to run, or of the last run if the game is
    over. Raise `BadInput` if it is not known which is next. `title` is for a title of your own.

    >>> import bestrun
    >>> bestrun.position_at("examples/generated_1877.json", 224)
    <Position: 1877, SMB with 3 2+ 2 3>
    """
    loaded = load_export(export)
    found = find_position(loaded, action, company, title)
    with at(loaded.label):
        return found.position


def position_in(state: GameState, company: str | None) -> Position:
    """Return the company's position for its next run, with the tokens that its turn will begin with."""
    if company is None:
        raise BadInput("no company is due to run; name the one to solve for")
    id = state.title.company(company)
    return Position.of(ready_to_run(state, id), id)


def ready_to_run(state: GameState, id: str) -> GameState:
    """Give the company its home token and, in a game in play, what a destination that is due brings."""
    if id not in state.companies:
        return state
    state = state.copy()
    companies.place_home(state, id)
    brings_token = state.round and token_rules(state.title).destination == "token"
    if brings_token and id != state.to_move and destinations.is_due(state, id):
        destinations.place_token(state, id)
    if destinations.capital_is_due(state, id):
        destinations.arrive(state, id)
    state.doubts = carried(state.doubts, lambda other: ready_to_run(other, id))
    return state


def find_position(
    loaded: LoadedExport, action: int | None, company: str | None, title: Title | None
) -> Found:
    with at(loaded.label):
        reading = Reading(loaded, action, company, title)
        if reading.company:
            return Found((position_in(reading.state(), reading.company),))
        if action is None:
            return reading.last_run() if reading.stream.is_over else reading.next_run()
        state = reading.state()
        is_between_turns = state.waiting_in and not state.waiting_in.startswith("OR")
        if state.to_move and state.to_move == state.to_run and not (state.turn.has_run or is_between_turns):
            return Found((position_in(state, state.to_move),))
        runs = loaded.export.run_ids
        nearest = f", or ask for the nearest run, action {_nearest(runs, number(action))}" if runs else ""
        raise BadInput(f"no company is due to run at action {action}; name a company{nearest}")


class Reading:
    """This is an export, read up to an action or to its end."""

    def __init__(
        self, loaded: LoadedExport, action: int | None, company: str | None, title: Title | None
    ) -> None:
        end = None if action is None else _checked_id(loaded, number(action))
        self.stream = open_stream(loaded.export, title)
        self.company = None if company is None else self.stream.title.company(company)
        self.latest: dict[str, PlayedRun] = {}
        """This is each company's latest run, with the latest of all last."""
        self._run: PlayedRun | None = None
        for record in loaded.export.actions:
            if record["id"] == end:
                self._approach(record)
                return
            for run in self.stream.play(record):
                self.latest.pop(run.position.company, None)
                self.latest[run.position.company] = run
        if loaded.cut_short:
            raise BadInput(loaded.cut_short)

    def _approach(self, record: Record) -> None:
        """Come up to the record. In a followed game, a run in it may show what has happened in silence."""
        runners = [entry.entity for entry in entries_in(record) if entry.type == "run_routes"]
        if not self.stream.title.game and runners and self.company in (None, runners[0]):
            self._run = next(self.stream.play(record))
            self.company = runners[0]
        else:
            self.stream.approach(record)

    def state(self) -> GameState:
        if self._run:
            return _with_run_doubts(self._run.position.source, [self._run])
        return self._doubted(self.stream.state(self.company), self.company)

    def _doubted(self, state: GameState, company: str | None = None) -> GameState:
        """Return the state with any doubt that the latest run casts on it, or the company's own latest."""
        own = self.latest.get(company or state.to_move or "")
        runs = {run.action: run for run in (*list(self.latest.values())[-1:], own) if run}
        return _with_run_doubts(state, list(runs.values()))

    def last_run(self) -> Found:
        if not self.latest:
            raise BadInput("the game is over, and no company has run")
        run = list(self.latest.values())[-1]
        id = run.position.company
        position = Position.of(_with_run_doubts(run.position.source, [run]), id)
        return Found((position,), f"The game is over. This is its last run: {id}'s, at action {run.action}.")

    def next_run(self) -> Found:
        """Find the position of the next company to run, or of each that it may be."""
        now = self.state()
        only_builds = private_railways.is_before_a_run(now)
        if now.to_move and now.to_move == now.to_run and not (now.turn.has_run or only_builds):
            return Found((position_in(now, now.to_move),), _why(now))
        ids = list(now.may_move or now.companies)
        following: tuple[Position, ...] = ()
        if later := self.stream.next_turn():
            following = (position_in(self._doubted(later), later.to_move),)
            # Unless the company in its turn has run, it may still do so.
            ids = [] if now.to_run else list(now.may_move[:1])
            if ids in ([], [later.to_move]):
                return Found(following, _why(later, None if only_builds else now.to_move))
        positions = (*[position_in(self._doubted(self.stream.state(id), id), id) for id in ids], *following)
        if not positions:
            raise BadInput("no company has started yet")
        names = " or ".join(position.company for position in positions)
        return Found(positions, " ".join([*now.lapses, f"It is not known who runs next: it may be {names}."]))


def _why(state: GameState, has_run: str | None = None) -> str:
    """Say why the company to move is the one to run."""
    id = state.to_move
    if not state.waiting_in:
        return f"{id} is in its turn in {state.round}, and has yet to run."
    before = f"{has_run} has run. " if has_run else ""
    if state.waiting_in.startswith("OR"):
        return f"{before}{id} is next in the operating order."
    return f"{before}{id} operates first after {state.waiting_in}, as prices stand."


def _with_run_doubts(state: GameState, runs: list[PlayedRun]) -> GameState:
    """Put the board in doubt for each of these recorded runs that does not fit it as it was followed."""
    if state.title.game:
        return state
    state = state.copy()
    state.doubts += tuple(unbounded_doubt(doubt) for run in runs if (doubt := judge(run).doubt))
    return state


def _checked_id(loaded: LoadedExport, action: int) -> int:
    ids = [record["id"] for record in loaded.export.actions]
    if action not in ids and not (loaded.cut_short and action > max(ids, default=0)):
        nearest = f"; the nearest is {_nearest(ids, action)}" if ids else ""
        raise BadInput(f"no action has the id {action}, unless it is a message or was undone{nearest}")
    if ids.count(action) > 1:
        raise BadInput(f"{ids.count(action)} actions have the id {action}; give one that stands alone")
    return action


def _nearest(ids: list[int], action: int) -> int:
    return min(ids, key=lambda id: abs(id - action))
