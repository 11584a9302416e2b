"""The yardstick: a plain CP-SAT model, as a careful modeller would write it first. It is never tuned.

One circuit per train, over whole legs from stop to stop and only the stops that the train can reach. Each
route runs in one direction only. One at-most-one per piece of track, one worker, and linearization_level=2.
It takes its graph and its fares from the product, and nothing of the engines' models.
"""

from collections import defaultdict

from ortools.sat.python import cp_model

from hexgrid.graph.arcs import join_links
from hexgrid.graph.inputs import kernel_inputs
from hexgrid.graph.links import find_links
from routes.compile.fares.build import build_fares
from routes.compile.lowering import Runner, lower
from routes.compile.scores import Weights
from routes.compile.tables import pieces_of
from routes.compile.task import MAX_LEGS
from routes.cpsat.network import Network


def best_total(position):
    problem = position.problem()
    improvement = next(iter(problem.run_rules), None)
    longer = improvement.small_stops if improvement else 0
    trains = [
        train.with_rules([], small_stops=longer) for train in problem.trains if not problem.idling_rule(train)
    ]
    if not trains:
        return 0
    lineup = lower(tuple(map(Runner, trains)), problem.board.map, problem.colors, Weights(1, 1))
    cells, rows, marks = kernel_inputs(problem.board, problem.company)
    # A route here may begin at either end, so it needs the legs back from the rim and from full cities.
    graph = join_links(find_links(cells, rows, marks, lineup.reach + 1, lineup.free_kinds, False), MAX_LEGS)
    assert graph.whole_legs
    model, users, scores, holders = cp_model.CpModel(), defaultdict(list), [], []
    for number, group in enumerate(lineup.groups):
        network = Network(graph, build_fares(cells, rows, graph, lineup.table, number), tick=lambda: None)
        for _ in group:
            runs, visits, legs = add_circuit(model, network)
            for arc, leg in legs.items():
                for piece in pieces_of(graph, [arc]):
                    users[piece].append(leg)
            holders.append(holds := model.new_bool_var("") if improvement else 0)
            add_lengths(model, network, visits, longer * (1 - holds))
            scores += add_rules(model, network, runs, visits, legs)
            for mail in improvement.rules if improvement else ():
                scores += [bounded_by(model, visit, holds) * mail.amount for visit in visits.values()]
    model.add(sum(holders) <= 1)
    for legs in users.values():
        model.add_at_most_one(legs)
    model.maximize(sum(scores))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value)


def bounded_by(model, *limits):
    variable = model.new_bool_var("")
    for limit in limits:
        model.add(variable <= limit)
    return variable


def add_circuit(model, network):
    """Vertex 0 is the depot."""
    runs = model.new_bool_var("")
    legs = {arc: model.new_bool_var("") for arc in network.arcs}
    visits = {node: bounded_by(model, runs) for node in network.stops}
    circuit = [(network.starts[arc] + 1, network.ends[arc] + 1, leg) for arc, leg in legs.items()]
    direction = []
    for node, visit in visits.items():
        start, end = model.new_bool_var(""), model.new_bool_var("")
        circuit += [(0, node + 1, start), (node + 1, 0, end), (node + 1, node + 1, ~visit)]
        model.add(start + end == visit if network.graph.nodes["blocked"][node] else start + end <= 1)
        direction.append(node * (end - start))
    model.add(sum(direction) >= 0)
    model.add_circuit([*circuit, (0, 0, ~runs)])
    return runs, visits, legs


def add_lengths(model, network, visits, forgone):
    costs = {node: visit * network.costs[node] for node, visit in visits.items()}
    model.add(sum(costs.values()) + forgone <= int(network.train.max_stops))
    large = sum(cost for node, cost in costs.items() if network.stops[node].large)
    model.add(large <= int(network.train.max_large))


def add_rules(model, network, runs, visits, legs):
    train, fares, stops, paid = network.train, network.fares, network.stops.items(), visits
    if train.skips:
        paid = {n: visits[n] if fare.must_pay else bounded_by(model, visits[n]) for n, fare in stops}
        model.add(sum(paid.values()) <= int(train.max_paid))
    for nodes in network.exclusion_sets():
        model.add_at_most_one(visits[node] for node in nodes)
    for tag in (tag for tag in range(train.tags) if train.required >> tag & 1):
        model.add(sum(paid[node] for node in network.on_tag(tag)) >= runs)
    scores = [paid[node] * int(fare.optional) + visits[node] * int(fare.sure) for node, fare in stops]
    for hex in range(train.crossed_hexes):
        crossing = sum(leg for arc, leg in legs.items() if hex in network.crossings(arc))
        scores.append(int(fares.crossing_scores[hex]) * bounded_by(model, crossing))
    for amount, first_tag in fares.bonuses.tolist():
        won = bounded_by(model)
        scores.append(won * amount)
        for tag in (first_tag, first_tag + 1):
            counted = {node: bounded_by(model, paid[node]) for node in network.on_tag(tag)}
            model.add(sum(counted.values()) == won)
            scores += [variable * int(fares.extras[tag, node]) for node, variable in counted.items()]
    return scores
