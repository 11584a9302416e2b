"""The yardstick: a plain CP-SAT model, as one would write it first. It is never tuned.

One circuit per train with optional stops, one at-most-one per piece of track, one worker, and
linearization_level=2. It takes its graph and its fares from the product, and nothing of the engines.
"""

from collections import defaultdict

from ortools.sat.python import cp_model

from hexgrid.graph import TrackGraph
from hexgrid.placed import Junction
from routes.compile.fares import Tariff
from routes.model.train import BARRED_GAUGES


def best_total(position):
    problem = position.problem()
    graph = TrackGraph(problem.board, problem.company)
    graph.add_return_links()
    trains = [train for train in problem.trains if not problem.grounding(train)]
    if not trains or not graph.links:
        return 0
    model, users, scores = cp_model.CpModel(), defaultdict(list), []
    tariff = Tariff(graph, problem.colors, [trains], "total", 0)
    tariff.scale = tariff.scale._replace(per_revenue=1, per_subsidy=1)
    holders = [model.new_bool_var("") if problem.improvement else 0 for _ in trains]
    model.add(sum(holders) <= 1)
    for train, holds in zip(trains, holders, strict=True):
        runs, visits, arcs = add_circuit(model, graph, train)
        for link, arc in arcs:
            users[link.piece].append(arc)
        scores += add_rules(model, graph, tariff.fares(train), runs, visits, arcs, holds, problem.improvement)
    for arcs in users.values():
        model.add_at_most_one(arcs)
    model.maximize(sum(scores))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value)


def add_circuit(model, graph, train):
    links = [link for link in graph.links if not link.gauges & BARRED_GAUGES[train.gauge]]
    numbers = defaultdict(lambda: len(numbers) + 1)  # 0 is the depot; a junction has a vertex for each way in

    def head(link):
        return (
            numbers[link.end, link.start, link.piece]
            if isinstance(graph.nodes[link.end], Junction)
            else numbers[link.end]
        )

    runs, circuit, arcs = model.new_bool_var(""), [], []
    for link in links:
        tails = [numbers[link.start]]
        if isinstance(graph.nodes[link.start], Junction):
            tails = [head(other) for other in links if other.end == link.start and other.piece != link.piece]
        for tail in (tail for tail in tails if tail != head(link)):
            arcs.append((link, model.new_bool_var("")))
            circuit.append((tail, head(link), arcs[-1][1]))
    stops = {node: numbers[node] for node in graph.places.values()}
    passed = {vertex: model.new_bool_var("") for vertex in numbers.values()}
    for node, vertex in stops.items():
        start, end = model.new_bool_var(""), model.new_bool_var("")
        circuit += [(0, vertex, start), (vertex, 0, end)]
        model.add(start + end == passed[vertex] if node in graph.blocked else start + end <= 1)
    for each in passed.values():
        model.add_implication(each, runs)
    model.add_circuit(
        [*circuit, (0, 0, ~runs), *((vertex, vertex, ~each) for vertex, each in passed.items())]
    )
    return runs, {node: passed[vertex] for node, vertex in stops.items()}, arcs


def add_rules(model, graph, fares, runs, visits, arcs, holds, improvement):
    def bounded_by(*limits):
        variable = model.new_bool_var("")
        for limit in limits:
            model.add(variable <= limit)
        return variable

    train, places = fares.train, graph.places.items()
    extra = holds * improvement.small_stops if improvement else 0
    model.add(sum(visits[n] * p.stop.visit_cost for p, n in places) <= train.length + extra)
    model.add(
        sum(visits[n] * p.stop.visit_cost for p, n in places if p.kind not in train.small) <= train.stops
    )
    paid = visits
    if train.pays:
        paid = {n: visits[n] if p.kind in train.must_pay else bounded_by(visits[n]) for p, n in places}
        model.add(sum(paid.values()) <= train.pays)
    for nodes in fares.apart:
        model.add_at_most_one(visits[node] for node in nodes)
    model.add(sum(visits[node] for node in fares.forbidden) == 0)
    for nodes in (range(graph.homes), *fares.required):
        model.add(sum(paid[node] for node in nodes) >= runs)
    scores = [paid[node] * score for node, score in fares.paid.items()]
    for hex, score in fares.crossed.items():
        scores.append(
            score * bounded_by(sum(arc for link, arc in arcs if any(hop.hex == hex for hop in link.hops)))
        )
    for prize in fares.prizes:
        won = bounded_by()
        scores.append(won * prize.amount)
        for side in prize.sides:
            counted = {node: bounded_by(paid[node]) for node in side}
            model.add(sum(counted.values()) == won)
            scores += [counted[node] * extra for node, extra in side.items()]
    for mail in improvement.rules if improvement else ():
        scores += [bounded_by(visit, holds) * mail.amount for visit in visits.values()]
    return scores
