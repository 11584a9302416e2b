"""Where each route earns for itself, the relaxation is an ordinary problem, with its terms as rules."""

from collections.abc import Sequence

from hexgrid.graph.links import find_links
from hexgrid.placed import Place
from routes.branching import Branching
from routes.compile.gauge_changes import inputs_of
from routes.compile.lowering import Runner, lower
from routes.compile.scenarios import scenarios
from routes.compile.scores import UNIT
from routes.compile.task import Task
from routes.joined.relaxation import Answer, Question, Terms
from routes.model.joining import idled
from routes.model.rules import Require
from routes.model.run_rules import Improvement, OneRoute
from routes.referee.runs import may_have

DEMAND = "the routes are joined"


class Separate:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.problem = question.joining.loosened(question.problem)
        self.engine = "cpsat" if question.options.engine == "cpsat" else "search"

    def solve(self, terms: Terms, floor: int) -> Answer:
        asked = self.question
        trains = [
            idled(each, DEMAND) if n in terms.idle else each for n, each in enumerate(self.problem.trains)
        ]
        demands = [OneRoute(DEMAND, [Require(DEMAND, stops, True)], train) for train, stops in terms.visits]
        problem = self.problem._replace(trains=tuple(trains), run_rules=(*demands, *self.problem.run_rules))
        claims = [route.train for route in asked.fixed_routes if route.improved]
        branching = Branching(
            problem, asked.options, asked.weights, asked.clock, None, claims, asked.min_subsidy, floor
        )
        solution = branching.search(scenarios(problem, asked.fixed_routes, asked.options.objective))
        self.engine = solution.engine
        if solution.optimal:
            return Answer(solution.run)
        return Answer(solution.run, solution.bound * UNIT + UNIT // 2 - 1)

    def within_reach(self, train: int) -> Sequence[Place]:
        """Return the stops of the graph that is grown for the train at its longest."""
        problem = self.problem
        board = problem.board
        forms = []
        for version in problem.versions():
            form = version.trains[train]
            for rule in problem.run_rules:
                if isinstance(rule, Improvement) and may_have(version, train, rule):
                    form = form.improved(rule)
            forms.append(Runner(form.with_only(())))
        lineup = lower(tuple(forms), board.map, problem.colors, self.question.weights)
        blocking = not any(form.train.skips or form.train.passes for form in forms)
        inputs = inputs_of(Task(board, problem.company, lineup))
        nodes = find_links(*inputs, lineup.reach, lineup.free_kinds, blocking).nodes
        return board.places(nodes["code"][nodes["kind"] >= 0].tolist())
