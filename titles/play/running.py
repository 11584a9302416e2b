"""Running trains. This is the one place where the rules layer meets the solver."""

from dataclasses import dataclass, field
from typing import ClassVar

from hexgrid.errors import BadInput
from hexgrid.network import reach
from routes import referee, solver
from routes.run import IllegalRun, Run
from titles.play import depot
from titles.play.actions import Action, AttachTender, Dividend, IllegalAction, Option, RecordedRun, RunTrains
from titles.play.state import Corporation, State, TrainCard
from titles.play.steps import CompanyStep
from titles.position import OwnedTrain, Position
from titles.route_reader import read_routes
from titles.site_routes import site_route


def runnable(s: State, company: Corporation) -> list[TrainCard]:
    """The trains that the company may run now, which are those of its position."""
    rested = [card for card in company.trains if not card.resting]
    problem = _position(s, company, rested).problem()
    return [card for card, train in zip(rested, problem.trains, strict=True) if not problem.grounding(train)]


def position_of(s: State, company: Corporation) -> Position:
    return _position(s, company, runnable(s, company))


def _position(s: State, company: Corporation, cards: list[TrainCard]) -> Position:
    return Position(
        s.title,
        s.phase,
        company.id,
        tuple(OwnedTrain(s.title.train(card.name), card.first_run) for card in cards),
        s.board,
        s.markers,
        frozenset(company.privates),
        s.options,
        tender=company.tender,
        last_round=s.rules.is_last_round(s),
        mines=s.mines,
        removed=s.removed,
        shares=company.size,
        cash=max(company.cash, 0),
        spare_tokens=company.spare_tokens,
        on_sale=tuple(dict.fromkeys(it for card in depot.on_sale(s) for it in depot.versions(s, card.type))),
    )


def has_somewhere_to_run(s: State, company: str) -> bool:
    """Whether track joins some token to another stop, however far."""
    tokens = s.tokens_of(company)
    alone = (s.board.without_tokens(other for other in tokens if other != token) for token in tokens)
    return any(len(reach(board, company).stops) > 1 for board in alone)


def record(s: State, company: Corporation, run: Run) -> list[Action]:
    """The run as an export holds it."""
    pairs = [(route, runnable(s, company)[route.train].id) for route in run.routes]
    routes = [site_route(s.board, route, train) for route, train in pairs]
    hexes = tuple(call.hex for route in run.routes for call in route.calls)
    recorded = RecordedRun(run.revenue, run.subsidy, tuple(train for _, train in pairs), hexes, routes)
    return [*(AttachTender(train) for route, train in pairs if route.tender), recorded]


@dataclass
class Running(CompanyStep):
    """When it ends, `earned` says what follows, whether or not any train ran."""

    run: RecordedRun | None = None

    doing = "run trains"
    may_pass = False

    def earned(self, s: State, run: RecordedRun) -> None:
        raise NotImplementedError

    def waits(self, s: State) -> bool:
        return bool(runnable(s, self.it(s))) and has_somewhere_to_run(s, self.company)

    def candidates(self, s: State) -> list[Option]:
        return [RunTrains()]

    def finish(self, s: State) -> None:
        self.earned(s, self.run or RecordedRun(0, 0, (), (), []))

    def resolve(self, s: State, action: RunTrains) -> list[Action]:
        problem = position_of(s, self.it(s)).problem()
        try:
            if action.routes is None:
                run = solver.solve(problem, solver.Options()).run
            else:
                run = referee.price_run(problem, read_routes(s.title, action.routes))
        except (IllegalRun, BadInput) as error:
            raise IllegalAction(str(error)) from None
        assert run is not None
        return record(s, self.it(s), run)

    def check_recorded_run(self, s: State, action: RecordedRun) -> str | None:
        owned = [card.id for card in self.it(s).trains]
        strays = [train for train in action.trains if train not in owned]
        return f"{self.company} has no train {strays[0]}" if strays else None

    def do_recorded_run(self, s: State, action: RecordedRun) -> None:
        self.run, self.done = action, True


@dataclass
class PayingOut(CompanyStep):
    """With no revenue there is nothing to decide, and the company counts as withholding."""

    revenue: int
    how: str = field(default="withhold", kw_only=True)

    doing = "declare a dividend"
    may_pass = False
    ways: ClassVar[tuple[str, ...]]

    def candidates(self, s: State) -> list[Option]:
        return [Dividend(how) for how in self.ways if self.revenue]

    def check_dividend(self, s: State, action: Dividend) -> str | None:
        return None if action.how in self.ways else f"a dividend is one of {', '.join(self.ways)}"

    def do_dividend(self, s: State, action: Dividend) -> None:
        self.how, self.done = action.how, True
