"""The CP-SAT model has a circuit for each train, and at most one train on each piece of track.

Where the graph keeps its junctions, a circuit cannot say that one leg crosses each only once. Such a loop is
cut out of the answer, and if it earned anything it is forbidden and the model is solved again. So is a route
that breaks a rule about whole legs.
"""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from itertools import pairwise, product

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from routes.clock import Clock, OutOfTime
from routes.compile.scores import UNIT
from routes.compile.tables import Tables, pieces_of
from routes.compile.task import NO_BOUND, Task
from routes.cpsat.circuit import Circuit
from routes.cpsat.earnings import Earnings, total
from routes.cpsat.network import Network
from routes.cpsat.running import Attempt
from routes.cpsat.scale import Scale

# Handing a model to CP-SAT, and freeing it, hold the GIL for about this share of the time it took to build.
UNINTERRUPTIBLE = 0.15


def solve_task(task: Task, clock: Clock, workers: int) -> None:
    """Prove the task's best run, starting from whatever score and bounds it already has."""
    clock = copy(clock)  # the time kept back is this model's alone
    tick = clock.keeping_back(UNINTERRUPTIBLE)
    tables = Tables(task)
    model = CpModel()
    trains: dict[int, Earnings] = {}
    for group, fares in zip(task.lineup.groups, tables.fares, strict=True):
        network = Network(tables.graph, fares, tick)
        trains |= {runner: Earnings(Circuit(model, network, tick)) for runner in group}
    _share_track(model, tables, [train.circuit for train in trains.values()], tick)
    scale = Scale(term for train in trains.values() for term in train.terms)
    _set_objective(model, task, trains, scale)
    while not task.proven:
        attempt = Attempt(model, clock, workers)
        attempt.run()
        finished = attempt.finished  # these are read first, since the solver may still be running
        bound = attempt.bound
        if attempt.solution:
            _offer(tables, trains, attempt.solution)
        if attempt.infeasible:
            task.limit(task.score)
        elif bound is not None:
            task.limit(scale.up(bound))
        if not finished:
            raise OutOfTime


def _share_track(model: CpModel, tables: Tables, circuits: list[Circuit], tick: Callable[[], None]) -> None:
    users: dict[int, list[IntVar]] = defaultdict(list)
    for arc in sorted({arc for circuit in circuits for arc in circuit.steps}):
        tick()
        steps = [step for circuit in circuits for step in circuit.uses(arc)]
        for piece in pieces_of(tables.graph, [arc]):
            users[piece] += steps
    for steps in users.values():
        tick()
        model.add_at_most_one(steps)


def _set_objective(model: CpModel, task: Task, trains: dict[int, Earnings], scale: Scale) -> None:
    scores = {runner: train.score(scale) for runner, train in trains.items()}
    for number, group in enumerate(task.lineup.groups):
        if number in task.tops:
            model.add(scores[group[0]] <= scale.down(max(task.tops[number], 0)))
        for better, worse in pairwise(group):
            model.add(scores[better] >= scores[worse])
    whole = LinearExpr.sum(list(scores.values()))
    model.add(whole > scale.down(task.score))
    if task.min_tie:
        ties = [(variable, score % UNIT) for train in trains.values() for variable, score in train.terms]
        model.add(total(ties) >= task.min_tie)
    if task.bound < NO_BOUND:
        model.add(whole <= scale.down(task.bound))
    model.maximize(whole)


def _offer(tables: Tables, trains: dict[int, Earnings], solution: list[int]) -> None:
    score = 0
    routes = {}
    for runner, train in trains.items():
        network = train.network
        walked = train.circuit.arcs_in(solution)
        arcs, loops = _without_loops(network, walked)
        if arcs and arcs[0] >= 0 and not network.keeps_leg_rules(arcs):
            for each in trains.values():
                if each.network is network:
                    each.circuit.forbid(walked)
            return
        hexes = {hex for arc in arcs if arc >= 0 for hex in network.crossings(arc)}
        lost = [hex for hex, crossed in train.crossed.items() if solution[crossed.index] and hex not in hexes]
        score += sum(solution[variable.index] * weight for variable, weight in train.terms)
        score -= sum(int(network.fares.crossing_scores[hex]) for hex in lost)
        routes[runner] = arcs
        if lost:
            for loop, each in product(loops, trains.values()):
                each.circuit.forbid(loop)
    tables.offer(score, routes)


def _without_loops(network: Network, arcs: list[int]) -> tuple[list[int], list[list[int]]]:
    """Return the route with no leg crossing a junction twice, and each loop that was cut out."""
    kept: list[int] = []
    loops = []
    leg_start = 0
    seen: dict[int, int] = {}
    for index, arc in enumerate(arcs):
        kept.append(arc)
        if arc < 0 or (node := network.ends[arc]) in network.stops:
            leg_start = len(kept)
            seen = {}
            continue
        if node in seen:
            loops.append(arcs[seen[node] + 1 : index + 1])
            earlier = next(at for at in range(leg_start, len(kept)) if network.ends[kept[at]] == node)
            del kept[earlier + 1 :]
        seen[node] = index
    return kept, loops
