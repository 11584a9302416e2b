"""Follows an export record by record, and gives the state of its game with what is in doubt."""

from collections.abc import Iterator
from copy import deepcopy

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, quote
from routes.model.run import IllegalRun, Run
from titles.exports import route_reading
from titles.exports.entries import Entry, entries_in
from titles.exports.log import Export
from titles.exports.slots import SlotOrder
from titles.exports.stream import PlayedRun, known_options, stop_at, stopping_at
from titles.follow import rounds
from titles.follow.actions import HANDLERS
from titles.follow.families import FAMILIES
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import (
    MAX_COMBINED,
    Closure,
    Hypothesis,
    LaterPhase,
    Purchase,
    supposing,
    with_doubts,
)
from titles.follow.state import RUN, FollowedState
from titles.formats.export_file import Record
from titles.formats.following_rules import Following
from titles.model.draws import SiteRandom
from titles.model.position import Position
from titles.model.state import START_OF_TURN, GameState, Moment, shallow_copy
from titles.model.title import Title
from titles.model.title_reader import with_options
from titles.rules import companies, private_railways, trains
from titles.rules.events import announce
from titles.rules.succession import early_tiles


class FollowedGame:
    def __init__(self, title: Title, export: Export) -> None:
        self._state = _opening_state(title, export)
        self.title = self._state.title
        self._family = FAMILIES.get(self._state.rules.family or "", Family)(self._state)
        self._state.listener = self._family.after
        self._count = 0
        self._ends_operating = export.is_operating
        self._is_over = export.is_over
        self._approached: Entry | None = None

    @property
    def round(self) -> str:
        return self._state.round

    def play(self, record: Record) -> Iterator[PlayedRun]:
        self._state.action = record["id"]
        try:  # and not `stopping_at`, which costs more than many an entry does
            entries = entries_in(record, self._count)
            self._count += len(entries)
            for entry in entries:
                part = self._prepare(entry)
                if entry.type == "run_routes":
                    yield self._run(record["id"], entry)
                self._follow(entry, part)
        except (BadInput, IllegalRun) as cause:
            raise stop_at(record, "followed", cause) from None

    def approach(self, record: Record) -> None:
        self._state.action = record["id"]
        with stopping_at(record, "followed"):
            self._approached = entries_in(record, self._count)[0]
            self._prepare(self._approached)

    @property
    def is_over(self) -> bool:
        state = self._state
        is_at_end = not self._approached and all(last["id"] == state.action for last in state.records[-1:])
        return self._is_over and is_at_end

    def state(self, company: str | None = None) -> GameState:
        """Return the state as the turn of the company to move stands, or will begin. Following can go on."""
        return self._copy()._conclude(company)

    def next_turn(self) -> GameState | None:
        if not self._state.ledger.knows_prices:
            return None
        copy = self._copy()
        copy._family.at_end(None)
        copy._find_mover()
        id = copy._begin_next_turn()
        for _ in self.title.lines:
            if private_railways.is_before_a_run(copy._state):
                id = copy._begin_next_turn()
        copy._state.to_run = id
        return copy._with_doubts(id, id) if id else None

    def _copy(self) -> "FollowedGame":
        old = self._state
        copy = shallow_copy(self)
        state = copy._state = old.copy()
        shared = {id(old): state, id(old.title): old.title, id(old.rules): old.rules}
        shared |= {id(each): each for each in (old.ledger.market, old.ledger.grid)}
        shared |= {id(each.holders): each.holders for each in old.ledger.accounts.values()}
        copy._family, state.ledger, state.steps = deepcopy((self._family, old.ledger, old.steps), shared)
        state.listener = copy._family.after
        state.hypotheses = dict(old.hypotheses)
        state.last_owners = dict(old.last_owners)
        state.lifted = list(old.lifted)
        return copy

    def _conclude(self, company: str | None) -> GameState:
        """Make the silent changes that follow the last entry, and return the state."""
        self._family.at_end(company)
        state = self._state
        self._share_out_if_due()  # a fall in price may end the turn
        to_move = self._find_mover()
        if state.waiting_in:  # the new turn may have nothing to do before its trains
            self._share_out_if_due()
        for id in state.had_turn:
            if id in state.companies and (id != state.to_move or state.stage >= RUN):
                trains.end_rest(state.companies[id])
        if to_move and (to_move != state.to_move or (state.stage < RUN and not state.turn.has_run)):
            state.to_run = to_move
        elif to_move and state.ledger.knows_prices:
            state.to_run = rounds.come_to_next_turn(self._copy()._state)
        return self._with_doubts(to_move, company or to_move)

    def _share_out_if_due(self) -> None:
        state = self._state
        if state.to_move and state.steps.is_past("dividend"):
            rounds.share_out(state)

    def _find_mover(self) -> str | None:
        """Return the company to move, beginning its turn if need be, or else record who it may be."""
        state = self._state
        if self.is_over:
            return None
        if extra := [id for id in state.companies if rounds.has_extra_run(state, id)]:
            return extra[0]
        is_over: bool | None = True
        if state.to_move in state.companies:
            acts = self._approached and state.behind(self._approached) == state.to_move
            is_over = False if acts else state.steps.is_over()
        if is_over is False:
            return state.to_move
        if not state.ledger.knows_prices:
            started = [
                id for id, each in state.companies.items() if each.has_home or state.ledger.is_parred(id)
            ]
            state.may_move = tuple(started)
        elif is_over is None:
            following = rounds.come_to_next_turn(self._copy()._state)
            state.may_move = tuple(dict.fromkeys(filter(None, (state.to_move, following))))
            if state.stage >= RUN:
                state.to_run = following
        elif state.ledger.operating_order() or not state.rules.acts_every_round:
            return self._begin_next_turn()
        return None

    def _begin_next_turn(self) -> str | None:
        """Begin the turn that the books say comes next, and record the round that the log is still in."""
        state = self._state
        state.waiting_in = state.round
        if state.is_operating and rounds.is_set_over(state):
            state.waiting_in = f"SR {state.stock_rounds + 1}"
        if id := rounds.come_to_next_turn(state):
            rounds.begin_turn(state, id)
        if self._ends_operating and not self._approached and state.action == state.records[-1]["id"]:
            state.waiting_in = state.round
        return id

    def _prepare(self, entry: Entry) -> Part:
        """Make the silent changes that the entry shows to have come before it, and return its part."""
        state = self._state
        state.ordinal = entry.ordinal
        if not (entry.is_remark or entry.type in HANDLERS or entry.type in self._family.entry_types):
            raise BadInput(f"no action of the type {quote(entry.type)} is known in {self.title.name}")
        if entry.actor == "company" and entry.entity not in state.companies:
            self.title.company(entry.entity)
        part = self._family.before(entry) or rounds.usual_part(state, entry)
        rounds.move_on(state, entry, part)
        if entry.type == "run_routes":
            state.notice(Moment("run", entry.entity, words=tuple(entry.trains_run())))
        return part

    def _follow(self, entry: Entry, part: Part) -> None:
        state = self._state
        state.just_parred = None
        state.note_slots()
        is_answer = entry.type == "pass" and part is Part.ASIDE
        if state.to_move and not entry.is_remark and not is_answer:
            state.steps.note(entry)
        state.ledger.before(entry)
        if not self._family.follow(entry) and entry.type in HANDLERS:
            HANDLERS[entry.type](state, entry)
        if entry.type == "lay_tile" and entry.actor == "company":
            hex = self.title.hex(entry.text("hex"))
            tile = state.board.tiles[hex].tile
            if tile.name not in early_tiles(state, entry.entity).get(hex, ()):
                self._check_color(tile.color)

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
        if questions and not _fits(state, entry.entity, routes):
            for hypothesis in questions[:MAX_COMBINED]:
                if _fits(supposing(state, [hypothesis]), entry.entity, routes):
                    state.hypotheses[hypothesis.key] = hypothesis
                    state.confirm(hypothesis.key)
                    break
        position = Position.of(self._with_doubts(entry.entity, entry.entity))
        revenue, subsidy, priced = self._takings(entry, position)
        if entry.entity == state.to_move and not rounds.has_extra_run(state, entry.entity):
            state.revenue = revenue
        else:
            state.extra_run_revenue = revenue
        state.ledger.pay(entry.entity, subsidy)
        payment = state.ledger.payment(entry.entity, revenue, subsidy)
        return PlayedRun(id, state.round, position, routes, payment, priced)

    def _takings(self, entry: Entry, position: Position) -> tuple[int, int, Run | None]:
        """Return a run's revenue and subsidy: as recorded, or from the board, with the run if it fits."""
        state = self._state
        routes = entry.record.get("routes") or []
        revenue = entry.revenue()
        extra = entry.number("extra_revenue") if entry.given("extra_revenue") else 0
        if any(each.recorded for each in self.title.fixed_income.values()):  # the dividend adds it
            extra = 0
        if revenue is not None and not (state.rules.books and self._family.reprices(entry)):
            return revenue + extra, entry.subsidy(), None
        run, fits = _price(position, routes)
        if run is None:
            state.ledger.lose_all(f"{entry.entity}'s run cannot be priced")
            return 0, 0, None
        return run.revenue + extra, run.subsidy, run if fits else None

    def _questions(self, company: str | None) -> list[Hypothesis]:
        """Return what may have happened in silence, given that the company is there to run."""
        state = self._state
        state.hypotheses = {key: each for key, each in state.hypotheses.items() if each.is_open(state)}
        others = [each for key, each in state.hypotheses.items() if key != Closure(company or "").key]
        return others + self._family.hypotheses(company)

    def _with_doubts(self, to_move: str | None, asked: str | None) -> GameState:
        state = self._state.plain_copy()
        if state.title.following and state.title.following.books:
            ledger = self._state.ledger
            for id, company in state.companies.items():
                company.books = ledger.books(id)
                company.spare_tokens = ledger.spare_tokens(id)
                company.token_cost = ledger.token_cost(id) if company.spare_tokens else None
                company.loan_limit = ledger.loan_limit(id)
                company.at_hand = ledger.privates_at_hand(id)
            state.turn = state.turn._replace(over=(*state.turn.over, *self._state.steps.moves_over()))
        if to_move != state.to_move:
            state.to_move = to_move
            state.turn = START_OF_TURN
        if not (questions := self._questions(asked)):
            return state
        likely = [each for each in questions if each.is_likely(self._state.foresight, self._state.ordinal)]
        return with_doubts(state, questions, likely)


def _options_in_force(title: Title, export: Export) -> frozenset[str]:
    """Return the export's options, as the number of players changes them."""
    rules = title.following or Following()
    players = len(export.players)
    asked = [each for each in known_options(title, export) if players >= rules.least_players.get(each, 0)]
    own = rules.scenarios.get(str(players), ())
    scenario = [each for each in reversed(own) if each in asked or each == own[0]][:1]
    return frozenset(asked).difference(*rules.scenarios.values()).union(scenario)


def _opening_state(title: Title, export: Export) -> FollowedState:
    players = len(export.players)
    options = _options_in_force(title, export)
    title = with_options(title, options)
    rules = title.following or Following()
    board = Board(title.map, closed=title.passes)
    state = FollowedState(
        title=title,
        board=board,
        phase=next(iter(title.phases)),
        options=options,
        depot=trains.full_depot(title, players, options),
        unbought=frozenset(title.privates),
        player_count=players,
        player_names=tuple(export.players.items()),
        seed=export.seed,
        random=SiteRandom(export.seed),
        round="SR 1",
        rules=rules,
        records=export.actions,
        slots=SlotOrder(board),
    )
    family = FAMILIES.get(rules.family or "", Family)
    state.ledger = family.ledger_type(state, tuple(export.players))
    state.steps = family.steps_type(state.ledger)
    for id, charter in title.companies.items():
        if rules.homes == "set-up" and charter.home:
            companies.place_home(state, id)
    announce(state, Moment("set-up"))
    return state


def _fits(state: GameState, company: str, routes: object) -> bool:
    return company in state.companies and _price(Position.of(state, company), routes)[1]


def _price(position: Position, routes: object) -> tuple[Run | None, bool]:
    """Return the run of recorded routes, or None if they are illegal, and whether it earns as recorded."""
    try:
        run, differences = route_reading.price_and_compare(
            position, route_reading.read_site_routes(position.title, routes)
        )
    except (BadInput, IllegalRun):
        return None, False
    return run, not differences
