"""Follows an export record by record, and gives the state of its game with what is in doubt."""

from collections.abc import Iterator

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, quote
from routes.model.run import IllegalRun
from titles.exports import route_reading
from titles.exports.entries import Entry, entries_in
from titles.exports.log import Export
from titles.exports.slots import SlotOrder
from titles.exports.stream import PlayedRun, known_options, stopping_at
from titles.follow import rounds
from titles.follow.actions import HANDLERS
from titles.follow.families import FAMILIES
from titles.follow.foresight import Foresight
from titles.follow.hooks import Family
from titles.follow.hypotheses import (
    MAX_COMBINED,
    Closure,
    Hypothesis,
    LaterPhase,
    Purchase,
    supposing,
    with_doubts,
)
from titles.follow.prices import Prices
from titles.follow.state import RUN, FollowedState
from titles.formats.export_file import Record
from titles.formats.following_rules import Following
from titles.model.draws import SiteRandom
from titles.model.position import Position
from titles.model.state import START_OF_TURN, GameState, Moment
from titles.model.title import Title
from titles.model.title_reader import with_options
from titles.rules import companies, trains
from titles.rules.events import announce


class FollowedGame:
    def __init__(self, title: Title, export: Export) -> None:
        self._state = _opening_state(title, export)
        self.title = self._state.title
        self._family = FAMILIES.get(self._state.rules.family or "", Family)(self._state)
        self._state.listener = self._family.after
        self._count = 0
        self._approached: Entry | None = None

    @property
    def round(self) -> str:
        return self._state.round

    def play(self, record: Record) -> Iterator[PlayedRun]:
        with stopping_at(record, "followed"):
            entries = entries_in(record, self._count)
            self._count += len(entries)
            for entry in entries:
                self._prepare(entry)
                if entry.type == "run_routes":
                    yield self._run(record["id"], entry)
                self._follow(entry)

    def approach(self, record: Record) -> None:
        with stopping_at(record, "followed"):
            self._approached = entries_in(record, self._count)[0]
            self._prepare(self._approached)

    def due_to_run(self) -> str | None:
        state = self._state
        extra = [id for id in state.companies if rounds.has_extra_run(state, id)]
        if extra or state.stage >= RUN or state.to_move not in state.companies:
            return next(iter(extra), None)
        return state.to_move

    def state(self, company: str | None = None) -> GameState:
        self._family.at_end(company)
        state = self._state
        to_move = self.due_to_run()
        if not to_move and self._approached and state.behind(self._approached) == state.to_move:
            to_move = state.to_move if state.to_move in state.companies else None
        for id in state.had_turn:
            if id in state.companies and (id != state.to_move or state.stage >= RUN):
                trains.end_rest(state.companies[id])
        return self._with_doubts(to_move, company or to_move)

    def _prepare(self, entry: Entry) -> None:
        """Make the silent changes that the entry shows to have come before it."""
        state = self._state
        state.ordinal = entry.ordinal
        if not (entry.is_remark or entry.type in HANDLERS or entry.type in self._family.entry_types):
            raise BadInput(f"no action of the type {quote(entry.type)} is known in {self.title.name}")
        if entry.actor == "company":
            self.title.company(entry.entity)
        rounds.move_on(state, entry, self._family.before(entry) or rounds.usual_part(state, entry))
        if entry.type == "run_routes":
            state.notice(Moment("run", entry.entity, words=tuple(entry.trains_run())))

    def _follow(self, entry: Entry) -> None:
        state = self._state
        state.just_parred = None
        state.follow_slots()
        if not self._family.follow(entry) and entry.type in HANDLERS:
            HANDLERS[entry.type](state, entry)
        if entry.type == "lay_tile" and entry.actor == "company":
            self._check_color(state.board.tiles[self.title.hex(entry.text("hex"))].tile.color)

    def _check_color(self, color: str) -> None:
        """Account for a tile's colour, which shows the earliest that the phase can be."""
        state = self._state
        needed = next((name for name, phase in self.title.phases.items() if color in phase.colors), None)
        if needed is None or state.has_reached(needed):
            return
        for purchase in self._questions(None):
            if isinstance(purchase, Purchase) and purchase.train.startswith(
                f"{self.title.phases[needed].on}-"
            ):
                purchase.come_true(state)
                return
        state.hypotheses[LaterPhase(needed).key] = LaterPhase(needed)

    def _run(self, id: int, entry: Entry) -> PlayedRun:
        """Return the run, once any hypothesis that it alone bears out is confirmed."""
        if entry.actor != "company":
            raise BadInput(f"{quote(entry.entity)} is no company, and cannot run")
        state = self._state
        routes = entry.record.get("routes") or []
        questions = self._questions(entry.entity)
        if questions and not _price(state, entry.entity, routes)[1]:
            for hypothesis in questions[:MAX_COMBINED]:
                if _price(supposing(state, [hypothesis]), entry.entity, routes)[1]:
                    state.hypotheses[hypothesis.key] = hypothesis
                    state.confirm(hypothesis.key)
                    break
        if entry.entity == state.to_move and not rounds.has_extra_run(state, entry.entity):
            stated = entry.revenue()
            state.revenue = _price(state, entry.entity, routes)[0] if stated is None else stated
        return PlayedRun(id, state.round, Position.of(self._with_doubts(entry.entity, entry.entity)), routes)

    def _questions(self, company: str | None) -> list[Hypothesis]:
        """Return what may have happened in silence, given that the company is there to run."""
        state = self._state
        state.hypotheses = {key: each for key, each in state.hypotheses.items() if each.is_open(state)}
        others = [each for key, each in state.hypotheses.items() if key != Closure(company or "").key]
        return others + self._family.hypotheses(company)

    def _with_doubts(self, to_move: str | None, asked: str | None) -> GameState:
        state = self._state.plain_copy()
        if to_move != state.to_move:
            state.to_move = to_move
            state.turn = START_OF_TURN
        if not (questions := self._questions(asked)):
            return state
        likely = [each for each in questions if each.is_likely(self._state.foresight, self._state.ordinal)]
        return with_doubts(state, questions, likely)


def _opening_state(title: Title, export: Export) -> FollowedState:
    players = len(export.players)
    min_players = (title.following or Following()).least_players
    options = frozenset(each for each in known_options(title, export) if players >= min_players.get(each, 0))
    title = with_options(title, options)
    rules = title.following or Following()
    board = Board(title.map, closed=title.passes)
    state = FollowedState(
        title=title,
        board=board,
        phase=next(iter(title.phases)),
        options=options,
        depot=trains.full_depot(title, players),
        unbought=frozenset(title.privates),
        player_count=players,
        seed=export.seed,
        random=SiteRandom(export.seed),
        round="SR 1",
        rules=rules,
        foresight=Foresight(export.actions),
        prices=Prices(rules),
        slots=SlotOrder(board),
    )
    for id, charter in title.companies.items():
        if rules.homes == "set-up" and charter.home:
            companies.place_home(state, id)
    announce(state, Moment("set-up"))
    return state


def _price(state: GameState, company: str, routes: object) -> tuple[int, bool]:
    """Return what recorded routes earn there, or 0 if they are illegal, and whether that is as recorded."""
    try:
        position = Position.of(state, company)
        run, differences = route_reading.price_and_compare(
            position, route_reading.read_site_routes(state.title, routes)
        )
    except (BadInput, IllegalRun):
        return 0, False
    return run.revenue, not differences
