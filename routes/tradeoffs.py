"""This search finds every run that no other matches or beats in revenue, subsidy and goals.

For each set of goals, the runs that meet it have two extremes: the most revenue, and the most subsidy. Those
between are found by asking for the most revenue with ever more subsidy. A goal is demanded only once an
answer has missed it.
"""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from hexgrid.support.errors import BadInput, quote
from hexgrid.support.limits import Limit
from routes import halts, solver
from routes.clock import Clock
from routes.model.joined_rules import CoveredHexes
from routes.model.problem import Aim, Problem, rank
from routes.model.rules import StopBonus, Subsidy, flattened, pays_subsidy
from routes.model.run import Run
from routes.model.run_rules import Improvement, LoseATrain
from routes.model.stops import Stops
from routes.options import Options

GOALS = Limit("open goals", 6)
_NO_RUN = -1  # in place of a revenue


class Outcome(NamedTuple):
    run: Run
    goals: frozenset[str]

    def covers(self, other: "Outcome") -> bool:
        """Return whether it gives up nothing that the other has."""
        earns_as_much = self.run.revenue >= other.run.revenue and self.run.subsidy >= other.run.subsidy
        return earns_as_much and self.goals >= other.goals


class Tradeoffs:
    def __init__(self, problem: Problem, goals: Mapping[str, Stops], options: Options) -> None:
        GOALS.check(len(goals))
        self.problem = problem
        self.goals = goals
        self.options = options
        self.has_halts = halts.has_plain_halts(problem)
        self.has_subsidy = self.has_halts or _has_subsidy(problem)
        self.clock = Clock(options.time_limit)
        self.proven = True
        self.found: list[Outcome] = []
        self._answers: dict[tuple[Aim, int], list[tuple[frozenset[str], Outcome | None]]] = {}

    def note(self, run: Run) -> Outcome:
        """Record a legal run, which later searches need only beat."""
        met = frozenset(key for key, stops in self.goals.items() if self.problem.is_reached(stops, run))
        self.found.append(Outcome(run, met))
        return self.found[-1]

    def undominated(self) -> list[Outcome]:
        """Return the runs that no other covers, the most revenue first."""
        for size in range(len(self.goals) + 1):
            for goals in combinations(self.goals, size):
                self.explore(frozenset(goals))
        kept: list[Outcome] = []
        self.found.sort(key=lambda each: (-each.run.revenue, -each.run.subsidy, -len(each.goals)))
        for outcome in self.found:
            if not any(other.covers(outcome) for other in kept):
                kept.append(outcome)
        return kept

    def explore(self, goals: frozenset[str], min_subsidy: int = 0, min_revenue: int | None = None) -> None:
        """Find all that is worth having among the runs that meet these goals, and earn at least this."""
        latest = self.best(goals, "revenue", 0)
        if latest and self.has_halts:
            self._explore_halts(goals, latest.run.revenue, min_subsidy, min_revenue or 0)
            return
        if latest is None or not self.has_subsidy or (richest := self.best(goals, "subsidy", 0)) is None:
            return
        while latest and latest.run.subsidy < richest.run.subsidy and self.proven:
            if min_revenue is not None and latest.run.revenue <= min_revenue:
                return
            latest = self.best(goals, "revenue", max(latest.run.subsidy + 1, min_subsidy))

    def _explore_halts(self, goals: frozenset[str], revenue: int, min_subsidy: int, min_revenue: int) -> None:
        """Try ever more halts. No allotment earns more revenue than one with a halt fewer."""
        problem = self._demanding(goals)
        bounds = {(0,) * len(problem.trains): revenue}
        while self.proven and max(bounds.values(), default=_NO_RUN) >= min_revenue:
            larger: dict[object, tuple[halts.Allotment, int]] = {}
            for smaller, bound in bounds.items():
                for allotment in halts.with_one_more(problem, smaller):
                    key = halts.likeness(problem, allotment)
                    larger[key] = (allotment, min(bound, larger.get(key, (allotment, bound))[1]))
            bounds = dict(larger.values())
            for allotment, bound in bounds.items():
                subsidy = halts.subsidy_of(problem, allotment)
                known = [each.run for each in self.found if each.goals >= goals]
                is_matched = any(run.revenue >= bound and run.subsidy >= subsidy for run in known)
                if bound >= min_revenue and subsidy >= min_subsidy and self.proven and not is_matched:
                    bounds[allotment] = self._best_allotted(problem, allotment)

    def _best_allotted(self, problem: Problem, allotment: halts.Allotment) -> int:
        """Record the best run with just those halts, and return its revenue."""
        # Aiming for subsidy keeps a train with halts from standing idle.
        run = self._solve(halts.allotted(problem, allotment), "subsidy")
        if run is None or run.subsidy < halts.subsidy_of(problem, allotment):
            return _NO_RUN
        return self.note(halts.as_really_run(problem, run)).run.revenue

    def bound(self) -> int:
        """Return a bound on the revenue of any run."""
        return solver.solve(self.problem, self.options._replace(objective="revenue", time_limit=0)).bound

    def best(self, goals: frozenset[str], aim: Aim, min_subsidy: int) -> Outcome | None:
        answers = self._answers.setdefault((aim, min_subsidy), [])
        for demanded, answer in answers:
            if demanded <= goals and (answer is None or answer.goals >= goals):
                return answer
        known = [each.run for each in self.found if each.goals >= goals and each.run.subsidy >= min_subsidy]
        start = max(known, key=lambda run: rank(run.revenue, run.subsidy, aim), default=None)
        run = self._solve(self._demanding(goals), aim, start, min_subsidy)
        answers.append((goals, self.note(run) if run else None))
        return answers[-1][1]

    def _demanding(self, goals: frozenset[str]) -> Problem:
        problem = self.problem
        for key in sorted(goals):
            problem = problem.reaching(key, self.goals[key])
        return problem

    def _solve(
        self, problem: Problem, aim: Aim, start: Run | None = None, min_subsidy: int = 0
    ) -> Run | None:
        limit = None if self.options.time_limit is None else max(self.clock.left, 0)
        options = self.options._replace(objective=aim, time_limit=limit)
        solution = solver.solve(problem, options, (), start, min_subsidy)
        self.proven &= solution.optimal
        return solution.run


def _has_subsidy(problem: Problem) -> bool:
    """Return whether a rule pays subsidy. Raise `BadInput` if more than the routes could trade it."""
    shared = [rule for each in problem.run_rules if isinstance(each, Improvement) for rule in each.rules]
    found = any(isinstance(rule, CoveredHexes) and rule.subsidy for rule in problem.run_rules)
    trains = [train for version in problem.versions() for train in version.trains]
    for train in [train for train in trains if not problem.idling_rule(train)]:
        for rule in filter(pays_subsidy, flattened([*train.rules, *shared])):
            found = True
            at_paid_stops = isinstance(rule, Subsidy) or (isinstance(rule, StopBonus) and not rule.visited)
            if at_paid_stops and train.pays is not None:
                raise BadInput(
                    "the choices cannot be worked out exactly: "
                    f"the {train.name}-train is paid for only some stops, "
                    f"and the rule {quote(rule.name)} gives subsidy for those"
                )
    for loss in problem.run_rules:
        if found and isinstance(loss, LoseATrain):
            raise BadInput(
                "the choices cannot be worked out exactly: which route is the poorest, for the rule "
                f"{quote(loss.name)}, depends on the worth of subsidy"
            )
    return found
