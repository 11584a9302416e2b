"""These are what `solve` and `check` return. Both are immutable, pickle, and print as a report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from bestrun.render import report
from bestrun.render.text import lines
from hexgrid.support.errors import BadInput
from routes.model.joining import joining_of
from routes.model.problem import Objective, Problem
from routes.model.rules import Require
from routes.model.run import PricedRoute, Run
from routes.model.run_rules import LoseATrain
from routes.model.train import Train
from titles.exports.route_writing import run_actions
from titles.model.position import Position
from titles.rules.income import income_of


class _PositionField:
    """This field may be given a function in place of its position, and calls that when it is first read.

    A batch that solves data in other processes would otherwise read every position again in this one.
    """

    def __get__(self, run: "PlacedRun | None", owner: type) -> Position:
        if run is None:
            raise AttributeError("position")  # which tells `dataclass` that the field has no default
        if callable(vars(run)["position"]):
            vars(run)["position"] = vars(run)["position"]()
        return cast(Position, vars(run)["position"])

    def __set__(self, run: "PlacedRun", position: Position | Callable[[], Position]) -> None:
        vars(run)["position"] = position


@dataclass(frozen=True, repr=False)
class PlacedRun(Run):
    """This is a legal run, and the position that it is run in."""

    position: Position
    if not TYPE_CHECKING:  # a checker would take this for a default
        position = _PositionField()
    doubts: tuple[str, ...] = field(default=(), kw_only=True)
    """These say what an export leaves open that would change this answer, and how to settle it."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.position.company} runs for {self.total}>"

    def _repr_svg_(self) -> str:
        from bestrun.render.board import draw_board

        return draw_board(self.position, self, self.caption, crop=True)

    @property
    def verdict(self) -> str:
        """This says what is known of how good the run is, as a sentence, if anything is."""
        return ""

    @property
    def caption(self) -> str:
        return " ".join([self.verdict, *self.warnings]).strip()

    @property
    def goals(self) -> tuple[str, ...]:
        """These are those of the company's goals that this run meets."""
        problem = self.position.problem()
        goals = self.position.goals
        return tuple(key for key, goal in goals.items() if problem.is_reached(goal.stops, self))

    @property
    def open_goals(self) -> tuple[str, ...]:
        """These are the goals that it meets and that the company had yet to meet."""
        return tuple(goal for goal in self.goals if goal not in self.position.owner.goals_met)

    @property
    def income(self) -> dict[str, int | None]:
        """This is the income that no route changes, by name. It is in the dividend, and not in `total`."""
        return dict(income_of(self.position, bool(self.routes)))

    @property
    def warnings(self) -> list[str]:
        return [f"Doubt: {doubt}" for doubt in self.doubts]

    def to_dict(self, *, calls: bool = False) -> dict[str, Any]:
        """Return the run as JSON has it. With `calls`, each route also has its calls and its bonuses."""
        data: dict[str, Any] = {"total": self.total, "revenue": self.revenue, "subsidy": self.subsidy}
        if self.position.source.round:
            data = {"company": self.position.company} | data
        if self.position.title.fixed_income:
            data["income"] = self.income
        if self.position.title.goals:
            data["goals"] = list(self.open_goals)
        if self.doubts:
            data["doubts"] = list(self.doubts)
        write = _with_calls if calls else PricedRoute.to_dict
        return data | {"routes": list(map(write, self.routes))}

    def to_actions(self, train_ids: Iterable[str] | None = None) -> list[dict[str, Any]]:
        """Return the run's 18xx.games actions: any `choose` for the improvement, and `run_routes`.

        `train_ids` are the site's ids, such as "4-2", for the position's trains in order, or for all of the
        company's. A position from a game or an export knows them; otherwise each type is numbered from 0.
        """
        if self.doubts:  # the site trusts the revenue that it is sent
            raise BadInput("the run is in doubt; settle that first, with `position.assuming`", *self.doubts)
        return run_actions(self.position, self, train_ids)

    def to_action(self, train_ids: Iterable[str] | None = None) -> dict[str, Any]:
        """Return the `run_routes` action, or raise `BadInput` if the site needs another before it."""
        *choices, action = self.to_actions(train_ids)
        if choices:
            raise BadInput("the site needs a `choose` action before this run; send all of to_actions()")
        return action


@dataclass(frozen=True, repr=False)
class Result(PlacedRun):
    """This is a best run, with what is proven about it.

    >>> import bestrun
    >>> result = bestrun.solve(bestrun.Position.load("examples/1830.toml"))
    >>> result.total, result.optimal
    (440, True)
    """

    optimal: bool
    """It is true if it is proven that no run is better."""
    bound: int
    """No run does better than this by the objective."""
    objective: Objective = "total"
    fixed: tuple[int, ...] = ()
    """These trains' routes were given. `optimal` and `bound` speak of runs that keep those routes."""
    reaching: str | None = None
    """The run had to reach this kind of stop, to which `optimal` and `bound` are also subject."""
    engine: str = "search"
    earns_alone: dict[int, bool] = field(default_factory=dict, compare=False)
    """This says whether an idle train could earn with the track to itself, where the solve has shown it."""
    cut_short: bool = field(default=False, kw_only=True)
    """It is true if time ran out. Otherwise only a doubt can keep the run from being `optimal`."""
    is_a_choice: bool = False
    """For a choice, `optimal` and `bound` speak of runs with at least its subsidy and its open goals."""

    def __str__(self) -> str:
        body = report.run_lines(self.position, self, self.open_goals, self.fixed, self.idle)
        return lines([*body, self.verdict, *self.warnings])

    @property
    def verdict(self) -> str:
        if self.is_a_choice and self.optimal:
            return "Proven: no other run does as well in every way."
        if self.is_a_choice:
            return f"Not proven: {'time ran out' if self.cut_short else 'the position is in doubt'}."
        money = self.position.title.money
        subsidised = report.has_subsidy(self.position, self)
        terms = ["keep the fixed routes"] if self.fixed else []
        if self.reaching:
            terms.append(f"reach any {report.KIND_NAMES.get(self.reaching, self.reaching)}")
        among = f" among runs that {' and '.join(terms)}" if terms else ""
        measure = "revenue plus subsidy" if subsidised and self.objective == "total" else "revenue"
        if self.optimal:
            if subsidised:
                return f"Proven best{among}: the most {measure}."
            return f"Proven best{among}."
        if not self.cut_short:
            return f"Not proven best{among}: the {measure} depends on what is in doubt."
        return (
            f"Not proven best: time ran out. The {measure}{among} is at most {money(self.bound)}, "
            f"a gap of {money(self.gap)}."
        )

    @property
    def gap(self) -> int:
        """This is how much more a better run could earn at most."""
        return self.bound - int(getattr(self, self.objective))

    @property
    def idle(self) -> dict[int, str]:
        """This says why each train without a route has none, by its index."""
        problem = self.position.problem()
        running = {route.train for route in self.routes}
        idle = (number for number in range(len(problem.trains)) if number not in running)
        return {number: self._why_idle(problem, number) for number in idle}

    def _why_idle(self, problem: Problem, number: int) -> str:
        train = problem.trains[number]
        if idling_rule := problem.idling_rule(train):
            return idling_rule
        if not problem.board.homes(problem.company):
            return f"{problem.company} has no token on the map"
        for rule in problem.run_rules:
            if isinstance(rule, LoseATrain) and len(self.routes) + 1 == len(problem.trains):
                return f"one train earns nothing ({rule.name})"
        if self.cut_short:
            return "no route was found for it in the time allowed"
        if (joining := joining_of(problem)) and number in joining.riders:
            return "no other route visits a stop that it could earn"
        if joining and self.routes:
            return "no legal run earns more with it"
        twin_earns = any(problem.trains[route.train] == train and not route.improved for route in self.routes)
        if self.earns_alone.get(number, twin_earns):
            return "the other trains use the track that it would need"
        if self.routes and number not in self.earns_alone:
            return f"the other trains leave it no legal route that earns anything{_demands(train)}"
        return f"it has no legal route that earns anything{_demands(train)}"

    def to_dict(self, *, calls: bool = False) -> dict[str, Any]:
        data = super().to_dict(calls=calls)
        routes = data.pop("routes")
        data |= {"optimal": self.optimal, "bound": self.bound}
        if self.fixed:
            data["fixed"] = list(self.fixed)
        if self.reaching:
            data["reaching"] = self.reaching
        return data | {"routes": routes}


class Mispricing(NamedTuple):
    """This is a figure that came with a route and is not what the route earns."""

    train: int
    figure: str
    stated: int
    actual: int


@dataclass(frozen=True, repr=False)
class CheckedRun(PlacedRun):
    mispriced: tuple[Mispricing, ...] = ()

    def __str__(self) -> str:
        money = self.position.title.money
        notes = [
            f"{report.train_name(self.position, train)} is stated to earn {money(stated)} {figure}, "
            f"but earns {money(actual)}."
            for train, figure, stated, actual in self.mispriced
        ]
        body = report.run_lines(self.position, self, self.open_goals, fixed=(), idle={})
        return lines([*body, *notes, "The run is legal.", *self.warnings])


def _with_calls(route: PricedRoute) -> dict[str, Any]:
    bonuses = [bonus._asdict() | {"hexes": list(bonus.hexes)} for bonus in route.bonuses]
    return route.to_dict() | {"calls": [call._asdict() for call in route.calls], "bonuses": bonuses}


def _demands(train: Train) -> str:
    demands = [rule.name for rule in train.rules if isinstance(rule, Require)]
    if train.gauge != "any":
        demands.append(f"it runs only on {train.gauge} gauge")
    return f" ({'; '.join(demands)})" if demands else ""
