"""The CP-SAT engine: a circuit for each train, and at most one train on each piece of track.

A circuit cannot say that one leg crosses a junction only once. Such a loop is cut out of the answer, and
if it earned anything it is forbidden and the model is solved again.
"""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from hexgrid.graph import TrackGraph
from hexgrid.placed import Place
from routes.clock import Clock, OutOfTime
from routes.compile.task import Task, Trail
from routes.cpsat.circuit import Circuit
from routes.cpsat.running import Attempt
from routes.cpsat.takings import Takings

# Handing a model to CP-SAT, and freeing it, hold the GIL for about this share of the time it took to build.
UNINTERRUPTIBLE = 0.15


def solve_task(task: Task, clock: Clock, workers: int) -> None:
    """Prove the task's best run, starting from whatever score and bounds it already has."""
    clock = copy(clock)  # the time kept back is this model's alone
    tick = clock.keeping_back(UNINTERRUPTIBLE)
    task.graph.add_return_links()
    model = CpModel()
    trains = [Takings(Circuit(model, task.graph, runner, tick), runner.fares) for runner in task.runners]
    _share_track(model, task.graph, [train.circuit for train in trains], tick)
    _set_objective(model, task, trains)
    while not task.proven:
        attempt = Attempt(model, clock, workers)
        attempt.run()
        finished, bound = attempt.finished, attempt.bound  # read first: the solver may still be running
        if attempt.solution:
            _offer(task, trains, attempt.solution)
        if attempt.infeasible:
            task.limit(task.score)
        elif bound is not None:
            task.limit(bound * task.step)
        if not finished:
            raise OutOfTime


def _share_track(
    model: CpModel, graph: TrackGraph, circuits: list[Circuit], tick: Callable[[], None]
) -> None:
    users: dict[int, list[IntVar]] = defaultdict(list)
    for circuit in circuits:
        for link in circuit.arcs:
            tick()
            users[graph.links[link].piece] += circuit.uses(link)
    for arcs in users.values():
        tick()
        model.add_at_most_one(arcs)


def _set_objective(model: CpModel, task: Task, trains: list[Takings]) -> None:
    scores = [train.score(task.step) for train in trains]
    twins = defaultdict(list)
    for runner, train, score in zip(task.runners, trains, scores, strict=True):
        twins[runner].append(score)
        if runner.compulsory:
            model.add(train.circuit.runs == 1)
        if runner in task.most_alone:
            model.add(score <= max(task.most_alone[runner], 0) // task.step)
    for alike in twins.values():
        for better, worse in pairwise(alike):
            model.add(better >= worse)
    whole = LinearExpr.sum(scores)
    model.add(whole >= task.target // task.step)
    if task.bound is not None:
        model.add(whole <= task.bound // task.step)
    model.maximize(whole)


def _offer(task: Task, trains: list[Takings], solution: list[int]) -> None:
    score, trails = 0, dict[int, Trail]()
    for number, train in enumerate(trains):
        links, loops = _without_loops(task.graph, train.circuit.links_in(solution))
        hexes = {hop.hex for link in links for hop in task.graph.links[link].hops}
        lost = [hex for hex, crossed in train.crossed.items() if solution[crossed.index] and hex not in hexes]
        score += sum(solution[variable.index] * weight for variable, weight in train.terms)
        score -= sum(train.fares.crossed[hex] for hex in lost)
        if links:
            trails[number] = links, []
        for loop in loops if lost else ():
            for each in trains:
                each.circuit.forbid(loop)
    task.offer(score, trails)


def _without_loops(graph: TrackGraph, links: list[int]) -> tuple[list[int], list[list[int]]]:
    """The route with no leg crossing a junction twice, and each stretch from a junction back to it."""
    kept: list[int] = []
    loops = []
    leg_start, seen = 0, dict[int, int]()
    for index, link in enumerate(links):
        node = graph.links[link].end
        kept.append(link)
        if isinstance(graph.nodes[node], Place):
            leg_start, seen = len(kept), {}
            continue
        if node in seen:
            loops.append(links[seen[node] + 1 : index + 1])
            earlier = next(at for at in range(leg_start, len(kept)) if graph.links[kept[at]].end == node)
            del kept[earlier + 1 :]
        seen[node] = index
    return kept, loops
