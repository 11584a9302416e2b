"""The yardstick: the fastest plain CP-SAT model that we have found.

One circuit per train, over whole legs from stop to stop and only the stops that the train can reach. One
at-most-one per piece of track, and one worker. It takes its graph and its fares from the product, already
compiled, and nothing of the engines' models.
"""

from collections import defaultdict, namedtuple

from ortools.sat.python import cp_model

from hexgrid.graph.arcs import join_links
from hexgrid.graph.inputs import kernel_inputs
from hexgrid.graph.links import find_links
from routes.compile.fares.build import build_fares
from routes.compile.fares.records import FARE, TRAIN
from routes.compile.lowering import Runner, lower
from routes.compile.scores import Weights
from routes.compile.tables import pieces_of
from routes.compile.task import MAX_LEGS

# A small model is solved soonest with no presolve and few cuts. A large one repays them, and repays having
# each route run in one direction only.
SMALL = 300  # legs, over all trains
FOR_ALL = {"num_workers": 1, "linearization_level": 2}
FOR_SMALL = {
    **dict.fromkeys(("cp_model_presolve", "use_sat_inprocessing"), False),
    **dict.fromkeys(("add_cg_cuts", "add_clique_cuts", "add_mir_cuts", "add_zero_half_cuts"), False),
    **dict.fromkeys(("cp_model_probing_level", "symmetry_level"), 0),
}

Fare = namedtuple("Fare", FARE.names)
Limits = namedtuple("Limits", TRAIN.names)
total = cp_model.LinearExpr.sum


class Network:
    """This is the part of the graph that one train can reach, in plain Python values."""

    def __init__(self, graph, fares):
        self.fares = fares
        self.train = Limits(*fares.train.tolist()[0])
        self.costs = graph.nodes["cost"].tolist()
        self.blocked = graph.nodes["blocked"].tolist()
        every_fare = [Fare(*fare) for fare in fares.stops.tolist()]
        self.homes = [home for home in range(graph.homes) if not every_fare[home].forbidden]
        ends = graph.arcs[["start", "end"]].tolist()
        legs = {arc: ends[arc] for arc in fares.passages["open"].nonzero()[0].tolist()}
        large_costs = [cost * fare.large for cost, fare in zip(self.costs, every_fare, strict=True)]
        nodes = self.within_reach(legs, self.costs, self.train.max_stops)
        nodes &= self.within_reach(legs, large_costs, self.train.max_large)
        self.stops = {node: every_fare[node] for node in sorted(nodes)}
        self.legs = {arc: leg for arc, leg in legs.items() if nodes.issuperset(leg)}

    def within_reach(self, legs, costs, room):
        onward = defaultdict(list)
        for start, end in legs.values():
            if start in self.homes or not self.blocked[start]:
                onward[start].append(end)
        spent = {}
        arrivals = [(home, costs[home]) for home in self.homes]
        for node, cost in arrivals:
            if cost < spent.get(node, room + 1):
                spent[node] = cost
                arrivals += [(end, cost + costs[end]) for end in onward[node]]
        return set(spent)

    def on_tag(self, tag):
        return [node for node, fare in self.stops.items() if fare.tags >> tag & 1]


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
    networks = {
        group: Network(graph, build_fares(cells, rows, graph, lineup.table, number))
        for number, group in enumerate(lineup.groups)
    }
    is_small = sum(len(group) * len(network.legs) for group, network in networks.items()) <= SMALL
    for group, network in networks.items():
        pieces = {arc: pieces_of(graph, [arc]) for arc in network.legs}
        for _ in group:
            runs, visits, legs = add_circuit(model, network, one_way=not is_small)
            for arc, leg in legs.items():
                for piece in pieces[arc]:
                    users[piece].append(leg)
            holders.append(holds := model.new_bool_var("") if improvement else 0)
            add_lengths(model, network, visits, longer * (1 - holds))
            scores += add_rules(model, network, runs, visits, legs)
            for mail in improvement.rules if improvement else ():
                scores += [bounded_by(model, visit, holds) * mail.amount for visit in visits.values()]
    if improvement:
        model.add_at_most_one(holders)
    for legs in users.values():
        model.add_at_most_one(legs)
    model.maximize(total(scores))
    return optimum(model, FOR_ALL | FOR_SMALL if is_small else FOR_ALL)


def optimum(model, parameters):
    solver = cp_model.CpSolver()
    for name, value in parameters.items():
        setattr(solver.parameters, name, value)
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value)


def bounded_by(model, *limits):
    variable = model.new_bool_var("")
    for limit in limits:
        model.add(variable <= limit)
    return variable


def add_circuit(model, network, one_way):
    """Vertex 0 is the depot."""
    runs = model.new_bool_var("")
    legs = {arc: model.new_bool_var("") for arc in network.legs}
    visits = {node: bounded_by(model, runs) for node in network.stops}
    circuit = [(start + 1, end + 1, legs[arc]) for arc, (start, end) in network.legs.items()]
    direction = []
    for node, visit in visits.items():
        start, end = model.new_bool_var(""), model.new_bool_var("")
        circuit += [(0, node + 1, start), (node + 1, 0, end), (node + 1, node + 1, ~visit)]
        model.add(start + end == visit if network.blocked[node] else start + end <= 1)
        direction.append(node * (end - start))
    if one_way:
        model.add(total(direction) >= 0)
    model.add_circuit([*circuit, (0, 0, ~runs)])
    return runs, visits, legs


def add_lengths(model, network, visits, forgone):
    costs = {node: visit * network.costs[node] for node, visit in visits.items()}
    model.add(total(list(costs.values())) + forgone <= network.train.max_stops)
    large = [cost for node, cost in costs.items() if network.stops[node].large]
    model.add(total(large) <= network.train.max_large)


def add_rules(model, network, runs, visits, legs):
    train, fares, stops, paid = network.train, network.fares, network.stops.items(), visits
    if train.skips:
        paid = {n: visits[n] if fare.must_pay else bounded_by(model, visits[n]) for n, fare in stops}
        model.add(total(list(paid.values())) <= train.max_paid)
    exclusion_sets = defaultdict(list)
    for node, fare in stops:
        for number in fares.sets[fare.first_set : fare.last_set].tolist():
            exclusion_sets[number].append(visits[node])
    for members in exclusion_sets.values():
        if len(members) > 1:
            model.add_at_most_one(members)
    for tag in (tag for tag in range(train.tags) if train.required >> tag & 1):
        model.add(total([paid[node] for node in network.on_tag(tag)]) >= runs)
    scores = [paid[node] * fare.optional + visits[node] * fare.sure for node, fare in stops]
    return scores + add_bonuses(model, network, paid, legs)


def add_bonuses(model, network, paid, legs):
    fares, scores, crossing = network.fares, [], defaultdict(list)
    passages = fares.passages.tolist()
    for arc, leg in legs.items():
        _, first, last, _ = passages[arc]
        for hex in set(fares.crossings[first:last].tolist()):
            crossing[hex].append(leg)
    for hex, over in crossing.items():
        scores.append(int(fares.crossing_scores[hex]) * bounded_by(model, total(over)))
    for amount, first_tag in fares.bonuses.tolist():
        won = bounded_by(model)
        scores.append(won * amount)
        for tag in (first_tag, first_tag + 1):
            counted = {node: bounded_by(model, paid[node]) for node in network.on_tag(tag)}
            model.add(total(list(counted.values())) == won)
            scores += [variable * int(fares.extras[tag, node]) for node, variable in counted.items()]
    return scores
