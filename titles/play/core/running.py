"""Running trains. This is the one place where the rules layer meets the solver."""

from collections.abc import Sequence
from dataclasses import field, replace

from hexgrid.support.errors import BadInput
from hexgrid.tracing.network import joins_another_stop
from routes import solver
from routes.model.run import IllegalRun, Run
from routes.options import Options
from routes.referee import runs as referee
from titles.exports.route_reading import read_routes
from titles.exports.route_writing import site_route
from titles.model.position import START_OF_TURN, OwnedTrain, Position
from titles.play.core import depot
from titles.play.core.actions import (
    Action,
    AttachImprovement,
    Dividend,
    IllegalAction,
    LegalAction,
    RecordedRun,
    RunTrains,
)
from titles.play.core.holders import Company, TrainCard
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep

EMPTY_RUN = RecordedRun(0, 0, (), (), [])


def runnable(state: State, company: Company) -> list[TrainCard]:
    """The trains that the company may run now, which are those of its position."""
    rested = [card for card in company.trains if not card.resting]
    if not rested or not state.title.grounds_trains:
        return rested
    known = state.board.cache  # a turn asks half a dozen times
    of_the_game = (state.phase, state.markers, state.rules.game_flags(state))
    key = (company.id, company.trains, company.privates, company.flags, of_the_game)
    if key not in known:
        problem = bare_position(state, company, rested).problem()
        known[key] = [
            card for card, train in zip(rested, problem.trains, strict=True) if not problem.idling_rule(train)
        ]
    return list(known[key])


def position_of(state: State, company: Company) -> Position:
    cards = runnable(state, company)
    on_sale = [version for card in depot.on_sale(state) for version in depot.versions(state, card.type)]
    return replace(
        bare_position(state, company, cards),
        train_ids=tuple(card.id for card in cards),
        shares=company.size,
        goals_met=frozenset(state.title.goals if company.size > 1 else ()).difference(company.goals_left),
        cash=max(company.cash, 0),
        spare_tokens=company.spare_tokens,
        on_sale=tuple(dict.fromkeys(on_sale)),
    )


def bare_position(state: State, company: Company, cards: Sequence[TrainCard] = ()) -> Position:
    """With those trains, and without what only reports and advice read."""
    return Position(
        state.title,
        state.phase,
        company.id,
        tuple([OwnedTrain(state.title.train(card.name), card.first_run) for card in cards]),
        state.board,
        state.markers,
        frozenset(company.privates),
        state.options,
        flags=company.flags | state.rules.game_flags(state),
        mines=state.mines,
        removed=state.removed,
    )


def has_somewhere_to_run(state: State, company: str) -> bool:
    """Whether track joins some token to another stop, however far."""
    return any(joins_another_stop(state.board, home) for home in state.board.homes(company))


def record(state: State, company: Company, run: Run) -> list[Action]:
    """The run as an export holds it."""
    cards = runnable(state, company)
    pairs = [(route, cards[route.train].id) for route in run.routes]
    routes = [site_route(state.board, route, train) for route, train in pairs]
    hexes = tuple(call.hex for route in run.routes for call in route.calls)
    recorded = RecordedRun(run.revenue, run.subsidy, tuple(train for _, train in pairs), hexes, routes)
    return [*(AttachImprovement(train) for route, train in pairs if route.lengthened), recorded]


class Running(CompanyStep):
    """When it ends, `earned` says what follows, whether or not any train ran."""

    run: RecordedRun | None = None

    doing = "run trains"
    may_pass = False

    def earned(self, state: State, run: RecordedRun) -> None:
        raise NotImplementedError

    def waits(self, state: State) -> bool:
        return bool(runnable(state, self.acting(state))) and has_somewhere_to_run(state, self.company)

    def candidates(self, state: State) -> list[LegalAction]:
        return [RunTrains()]

    def finish(self, state: State) -> None:
        state.progress = START_OF_TURN
        self.earned(state, self.run or EMPTY_RUN)

    def resolve(self, state: State, action: RunTrains) -> list[Action]:
        position = position_of(state, self.acting(state))
        problem = position.problem()
        try:
            if action.routes is None:
                run = solver.solve(problem, Options()).run
            else:
                run = referee.price_as_stated(problem, read_routes(position, action.routes))
        except (IllegalRun, BadInput) as error:
            raise IllegalAction(str(error)) from None
        assert run is not None
        return record(state, self.acting(state), run)

    def check_recorded_run(self, state: State, action: RecordedRun) -> str | None:
        owned = [card.id for card in self.acting(state).trains]
        strays = [train for train in action.trains if train not in owned]
        return f"{self.company} has no train {strays[0]}" if strays else None

    def do_recorded_run(self, state: State, action: RecordedRun) -> None:
        self.run, self.done = action, True


class PayingOut(CompanyStep):
    """With no revenue there is nothing to decide, and the company counts as withholding."""

    revenue: int
    how: str = field(default="withhold", kw_only=True)

    doing = "declare a dividend"
    may_pass = False

    def candidates(self, state: State) -> list[LegalAction]:
        return [Dividend(how) for how in state.rules.dividends if self.revenue]

    def check_dividend(self, state: State, action: Dividend) -> str | None:
        return (
            None
            if action.how in state.rules.dividends
            else f"a dividend is one of {', '.join(state.rules.dividends)}"
        )

    def do_dividend(self, state: State, action: Dividend) -> None:
        self.how, self.done = action.how, True


def due_to_run(state: State) -> str | None:
    """The company whose operating turn it is, if it has yet to run."""
    return next((step.company for step in reversed(state.steps) if isinstance(step, Running)), None)


def position_in(state: State, company: str | None) -> Position:
    """The position of that company, by default the one due to run."""
    name = due_to_run(state) if company is None else state.title.company(company)
    if name is None:
        raise BadInput("no company is due to run; name the one to solve for")
    if name not in state.companies or state.companies[name].space is None:
        raise BadInput(f"{name} is not in play")
    position = position_of(state, state.companies[name])
    return replace(position, turn=state.progress) if name == due_to_run(state) else position
