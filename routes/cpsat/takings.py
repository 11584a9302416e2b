"""A train's rules about stops, and what it scores, as CP-SAT constraints on its circuit."""

from collections import defaultdict

from ortools.sat.python.cp_model import IntVar, LinearExpr

from routes.compile.fares import Fares, Prize
from routes.cpsat.circuit import Circuit

Terms = list[tuple[IntVar, int]]


class Takings:
    def __init__(self, circuit: Circuit, fares: Fares) -> None:
        self.circuit, self.fares, self.model = circuit, fares, circuit.model
        self._limit_visits()
        self.paid = self._choose_paid() if fares.skips else circuit.visits
        for nodes in (range(circuit.graph.homes), *fares.required):
            self.model.add(LinearExpr.sum([self.paid[node] for node in nodes]) >= circuit.runs)
        self.crossed = self._crossings()
        self.terms: Terms = [
            *((self.paid[node], score) for node, score in fares.paid.items()),
            *((circuit.visits[node], score) for node, score in fares.visited.items()),
            *((crossed, fares.crossed[hex]) for hex, crossed in self.crossed.items()),
            *(term for prize in fares.prizes for term in self._prize(prize)),
        ]

    def score(self, step: int) -> LinearExpr:
        """In units of `step`."""
        return total([(variable, score // step) for variable, score in self.terms])

    def _limit_visits(self) -> None:
        visits, train, places = self.circuit.visits, self.fares.train, self.circuit.graph.places.items()
        costs = [(visits[node], place.stop.visit_cost) for place, node in places]
        large = [
            cost for cost, (place, _) in zip(costs, places, strict=True) if place.kind not in train.small
        ]
        self.model.add(total(costs) <= train.length)
        self.model.add(total(large) <= train.stops)
        for nodes in self.fares.apart:
            self.model.add_at_most_one(visits[node] for node in nodes)
        for node in self.fares.forbidden:
            self.model.add(visits[node] == 0)

    def _choose_paid(self) -> dict[int, IntVar]:
        visits, train, places = self.circuit.visits, self.fares.train, self.circuit.graph.places.items()
        paid = {}
        for place, node in places:
            paid[node] = visits[node] if place.kind in train.must_pay else self.model.new_bool_var("")
            self.model.add_implication(paid[node], visits[node])
        large = [paid[node] for place, node in places if place.kind not in train.small]
        self.model.add(LinearExpr.sum(large) <= (train.pays or 0))
        self.model.add(LinearExpr.sum(list(paid.values())) <= (train.pays or 0) + train.small_pays)
        return paid

    def _crossings(self) -> dict[str, IntVar]:
        arcs: dict[str, list[IntVar]] = defaultdict(list)
        for link in self.circuit.arcs:
            for hex in dict.fromkeys(hop.hex for hop in self.circuit.graph.links[link].hops):
                if hex in self.fares.crossed:
                    arcs[hex] += self.circuit.uses(link)
        crossed = {hex: self.model.new_bool_var("") for hex in arcs}
        for hex, variable in crossed.items():
            self.model.add(variable <= LinearExpr.sum(arcs[hex]))
        return crossed

    def _prize(self, prize: Prize) -> Terms:
        won = self.model.new_bool_var("")
        terms = [(won, prize.amount)]
        for side in prize.sides:
            counted = {node: self.model.new_bool_var("") for node in side}
            self.model.add(LinearExpr.sum(list(counted.values())) == won)
            for node, variable in counted.items():
                self.model.add_implication(variable, self.paid[node])
                terms.append((variable, side[node]))
        return terms


def total(terms: Terms) -> LinearExpr:
    return LinearExpr.weighted_sum([variable for variable, _ in terms], [weight for _, weight in terms])
