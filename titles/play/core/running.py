"""Running trains. This is the one place where the rules layer meets the solver."""

from dataclasses import field

from hexgrid.support.errors import BadInput
from hexgrid.tracing.network import joins_another_stop
from routes import solver
from routes.model.run import IllegalRun, Run
from routes.options import Options
from routes.referee import runs as referee
from titles.exports.route_reading import read_routes
from titles.exports.route_writing import site_route
from titles.model.position import Position
from titles.model.state import TrainCard
from titles.play.core import actions as act
from titles.play.core.actions import Action, IllegalAction, LegalAction, RecordedRun
from titles.play.core.holders import Company
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep

EMPTY_RUN = RecordedRun(0, 0, (), (), [])


def runnable(state: State, company: Company) -> list[TrainCard]:
    """Return the trains that the company may run now."""
    rested = [card for card in company.trains if not card.resting]
    if not rested or not state.title.grounds_trains:
        return rested
    known = state.board.cache  # a turn asks half a dozen times
    key = (
        company.id,
        company.trains,
        company.privates,
        company.flags,
        state.phase,
        state.markers,
        state.flags,
    )
    if key not in known:
        problem = Position.of(state, company.id).problem()
        pairs = zip(rested, problem.trains, strict=True)
        known[key] = [card for card, train in pairs if not problem.idling_rule(train)]
    return list(known[key])


def position_of(state: State, company: Company) -> Position:
    """Return the company's position, which leaves out the trains that it may not run."""
    position = Position.of(state, company.id)
    cards = runnable(state, company)
    if len(cards) == len(position.trains):
        return position
    state = state.copy()
    state.companies[company.id].trains = tuple(cards)
    return Position.of(state, company.id)


def has_somewhere_to_run(state: State, company: str) -> bool:
    """Tell whether track joins some token to another stop, however far."""
    return any(joins_another_stop(state.board, home) for home in state.board.homes(company))


def record(state: State, company: Company, run: Run) -> list[Action]:
    """Return the run as an export holds it."""
    cards = runnable(state, company)
    pairs = [(route, cards[route.train].id) for route in run.routes]
    routes = [site_route(state.board, route, train) for route, train in pairs]
    hexes = tuple(call.hex for route in run.routes for call in route.calls)
    recorded = RecordedRun(run.revenue, run.subsidy, tuple(train for _, train in pairs), hexes, routes)
    return [*(act.AttachImprovement(train) for route, train in pairs if route.lengthened), recorded]


class Running(CompanyStep):
    """In this step a company runs. When it ends, `earned` says what follows, whether or not any train ran."""

    run: RecordedRun | None = None

    doing = "run trains"
    may_pass = False

    def earned(self, state: State, run: RecordedRun) -> None:
        raise NotImplementedError

    def waits(self, state: State) -> bool:
        return bool(runnable(state, self.acting(state))) and has_somewhere_to_run(state, self.company)

    def candidates(self, state: State) -> list[LegalAction]:
        return [act.RunTrains()]

    def finish(self, state: State) -> None:
        state.turn = state.turn._replace(has_run=True)
        self.earned(state, self.run or EMPTY_RUN)

    def resolve(self, state: State, action: act.RunTrains) -> list[Action]:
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
        self.run = action
        self.done = True


class PayingOut(CompanyStep):
    """In this step a company declares a dividend. With no revenue it counts as withholding."""

    revenue: int
    how: str = field(default="withhold", kw_only=True)

    doing = "declare a dividend"
    may_pass = False

    def candidates(self, state: State) -> list[LegalAction]:
        return [act.Dividend(how) for how in state.rules.dividends if self.revenue]

    def check_dividend(self, state: State, action: act.Dividend) -> str | None:
        ways = state.rules.dividends
        return None if action.how in ways else f"a dividend is one of {', '.join(ways)}"

    def do_dividend(self, state: State, action: act.Dividend) -> None:
        self.how = action.how
        self.done = True


def due_to_run(state: State) -> str | None:
    """Return the company whose operating turn it is, if it has yet to run."""
    return None if state.turn.has_run or not state.steps else state.to_move
