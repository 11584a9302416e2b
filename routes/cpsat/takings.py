"""A train's rules about stops, and what it scores, as CP-SAT constraints on its circuit."""

from collections import defaultdict
from math import ceil

from ortools.sat.python.cp_model import IntVar, LinearExpr

from hexgrid.table import NONE
from routes.cpsat.circuit import Circuit
from routes.cpsat.scale import Scale

Terms = list[tuple[IntVar, int]]


class Takings:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.network, self.model = circuit, circuit.network, circuit.model
        fares, stops = self.network.fares, self.network.stops.items()
        self._limit_visits()
        self._limit_legs()
        self.paid = self._choose_paid() if self.network.train.skips else circuit.visits
        self._meet_requirements()
        self.crossed = self._crossings()
        self.terms: Terms = [
            *((self.paid[node], int(fare.optional)) for node, fare in stops if fare.optional),
            *((circuit.visits[node], int(fare.sure)) for node, fare in stops if fare.sure),
            *((crossed, int(fares.crossing_scores[hex])) for hex, crossed in self.crossed.items()),
            *(term for amount, side in fares.bonuses.tolist() for term in self._bonus(amount, side)),
        ]
        if self.network.train.percent:
            self.terms = [self._scaled(self.terms)]
        self.terms += [(self._at_an_end(node), int(fare.at_end)) for node, fare in stops if fare.at_end]

    def score(self, scale: Scale) -> LinearExpr:
        return total([(variable, scale.down(score)) for variable, score in self.terms])

    def _limit_visits(self) -> None:
        visits, network = self.circuit.visits, self.network
        costs = {node: (visits[node], network.costs[node]) for node in network.stops}
        large = [costs[node] for node, fare in network.stops.items() if fare.large]
        self.model.add(total([*costs.values()]) <= int(network.train.places))
        self.model.add(total(large) <= int(network.train.large_places))
        if network.train.least_stops > 2:
            self.model.add(
                LinearExpr.sum([*visits.values()]) >= int(network.train.least_stops) * self.circuit.runs
            )
        for nodes in network.exclusion_sets():
            self.model.add_at_most_one(visits[node] for node in nodes)

    def _limit_legs(self) -> None:
        """Where arcs are parts of legs, this is less than the rules ask: see `Network.keeps_leg_rules`."""
        circuit, network = self.circuit, self.network
        if network.train.distance != NONE:
            costs = [(step, network.distance([arc])) for arc in network.arcs for step in circuit.uses(arc)]
            self.model.add(total(costs) <= int(network.train.distance))
        if network.train.consecutive and network.graph.whole_legs:
            stays: dict[int, Terms] = defaultdict(list)  # by hex: its stops, less the legs between them
            for node, visit in circuit.visits.items():
                stays[network.hex_of(node)].append((visit, 1))
            for arc in network.arcs:
                if (hex := network.hex_of(network.starts[arc])) == network.hex_of(network.ends[arc]):
                    stays[hex] += [(step, -1) for step in circuit.uses(arc)]
            for terms in stays.values():
                self.model.add(total(terms) <= 1)

    def _at_an_end(self, node: int) -> IntVar:
        at_an_end = self.model.new_bool_var("")
        self.model.add(at_an_end <= self.circuit.ends_at(node))
        return at_an_end

    def _scaled(self, terms: Terms) -> tuple[IntVar, int]:
        train = self.network.train
        percent, multiple, money = int(train.percent), int(train.multiple), int(train.money_score)
        revenue = total([(variable, score // (money * ceil(percent / 100))) for variable, score in terms])
        multiples = self.model.new_int_var(0, int(train.money) // multiple + 1, "")
        self.model.add(
            100 * multiple * multiples <= percent * revenue + int(train.round_up) * (100 * multiple - 1)
        )
        return multiples, multiple * money

    def _choose_paid(self) -> dict[int, IntVar]:
        visits, train, stops = self.circuit.visits, self.network.train, self.network.stops.items()
        paid = {}
        for node, fare in stops:
            paid[node] = visits[node] if fare.must_pay else self.model.new_bool_var("")
            self.model.add(paid[node] <= (0 if fare.unpayable else visits[node]))
        large = [paid[node] for node, fare in stops if fare.large]
        self.model.add(LinearExpr.sum(large) <= int(train.large_paid_places))
        self.model.add(LinearExpr.sum(list(paid.values())) <= int(train.paid_places))
        for node, fare in stops:
            if fare.optional < 0:  # it goes unpaid only if there is no place left for it
                full, large_full = self.model.new_bool_var(""), self.model.new_bool_var("")
                self.model.add(LinearExpr.sum(list(paid.values())) >= int(train.paid_places) * full)
                self.model.add(LinearExpr.sum(large) >= int(train.large_paid_places) * large_full)
                self.model.add(visits[node] <= paid[node] + full + int(fare.large) * large_full)
        return paid

    def _meet_requirements(self) -> None:
        train = self.network.train
        if train.compulsory:
            self.model.add(self.circuit.runs == 1)
        for side in range(train.sides):
            if train.required >> side & 1:
                met = self.circuit.visits if train.by_visit >> side & 1 else self.paid
                meeting = [met[node] for node in self.network.on_side(side)]
                self.model.add(LinearExpr.sum(meeting) >= self.circuit.runs)

    def _crossings(self) -> dict[int, IntVar]:
        steps: dict[int, list[IntVar]] = defaultdict(list)
        for arc in self.network.arcs if self.network.train.crossed_hexes else ():
            for hex in set(self.network.crossings(arc)):
                steps[hex] += self.circuit.uses(arc)
        crossed = {hex: self.model.new_bool_var("") for hex in steps}
        for hex, variable in crossed.items():
            self.model.add(variable <= LinearExpr.sum(steps[hex]))
        return crossed

    def _bonus(self, amount: int, first_side: int) -> Terms:
        won = self.model.new_bool_var("")
        terms = [(won, amount)]
        for side in (first_side, first_side + 1):
            counted = {node: self.model.new_bool_var("") for node in self.network.on_side(side)}
            self.model.add(LinearExpr.sum(list(counted.values())) == won)
            for node, variable in counted.items():
                self.model.add_implication(variable, self.paid[node])
                terms.append((variable, int(self.network.fares.extras[side, node])))
        return terms


def total(terms: Terms) -> LinearExpr:
    return LinearExpr.weighted_sum([variable for variable, _ in terms], [weight for _, weight in terms])
