"""These constraints on a train's circuit state its rules about stops, and what it scores."""

from collections import defaultdict
from math import ceil

from ortools.sat.python.cp_model import IntVar, LinearExpr

from hexgrid.table import NONE
from routes.cpsat.circuit import Circuit
from routes.cpsat.scale import Scale

Terms = list[tuple[IntVar, int]]


class Earnings:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.network = circuit.network
        self.model = circuit.model
        fares = self.network.fares
        stops = self.network.stops.items()
        self._limit_visits()
        self._limit_legs()
        self._limit_entries()
        self.paid = self._choose_paid() if self.network.train.skips else circuit.visits
        self._meet_requirements()
        self.crossed = self._crossings()
        self.terms: Terms = [
            *((self.paid[node], int(fare.optional)) for node, fare in stops if fare.optional),
            *((circuit.visits[node], int(fare.sure)) for node, fare in stops if fare.sure),
            *((crossed, int(fares.crossing_scores[hex])) for hex, crossed in self.crossed.items()),
            *(term for amount, tag in fares.bonuses.tolist() for term in self._bonus(amount, tag)),
        ]
        if self.network.train.hex_pays_once:
            self.terms += self._lost_in_hexes()
        if self.network.train.span_score:
            self.terms.append((self._span(), int(self.network.train.span_score)))
        if self.network.train.percent:
            self.terms = [self._scaled(self.terms)]
        self.terms += [(self._at_an_end(node), int(fare.at_end)) for node, fare in stops if fare.at_end]

    def score(self, scale: Scale) -> LinearExpr:
        return total([(variable, scale.down(score)) for variable, score in self.terms])

    def _limit_visits(self) -> None:
        network = self.network
        costs = {node: (self.circuit.visits[node], network.costs[node]) for node in network.stops}
        large = [costs[node] for node, fare in network.stops.items() if fare.large]
        self.model.add(total([*costs.values()]) <= int(network.train.max_stops))
        ends = []
        if network.train.large_ends:
            ends = [self.circuit.ends_at(node) for node, fare in network.stops.items() if not fare.large]
        self.model.add(total(large) + sum(ends) <= int(network.train.max_large))
        if network.train.min_stops > 2:
            needed = int(network.train.min_stops) * self.circuit.runs
            self.model.add(LinearExpr.sum([*self.circuit.visits.values()]) >= needed)
        for nodes in network.exclusion_sets():
            self.model.add_at_most_one(self.circuit.visits[node] for node in nodes)

    def _limit_legs(self) -> None:
        """Limit distance and consecutive stops. Where arcs are parts of legs, see `keeps_leg_rules` too."""
        circuit = self.circuit
        network = self.network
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

    def _limit_entries(self) -> None:
        """A train that may not return is in each hex once: from its token there, or by one arc."""
        if not self.network.fares.entered.shape[1]:
            return
        ways_in: dict[int, list[IntVar]] = defaultdict(list)
        for node, is_root in self.circuit.roots.items():
            ways_in[self.network.hex_of(node)].append(is_root)
        for arc in self.network.arcs:
            for hex in self.network.entered(arc):
                ways_in[hex] += self.circuit.uses(arc)
        for ways in ways_in.values():
            self.model.add_at_most_one(ways)

    def _at_an_end(self, node: int) -> IntVar:
        at_an_end = self.model.new_bool_var("")
        self.model.add(at_an_end <= self.circuit.ends_at(node))
        return at_an_end

    def _lost_in_hexes(self) -> Terms:
        """Take back what a stop shows, if the route visits a better one in its hex."""
        visits = self.circuit.visits
        by_hex = defaultdict(list)
        for node, fare in self.network.stops.items():
            if not fare.unpayable:
                by_hex[int(fare.hex)].append((-int(fare.shown), int(fare.number), node))
        terms = []
        for ranked in map(sorted, by_hex.values()):
            nodes = [node for _, _, node in ranked]
            for rank, node in enumerate(nodes[1:], 1):
                lost = self.model.new_bool_var("")
                for better in nodes[:rank]:
                    self.model.add_bool_or([~visits[node], ~visits[better], lost])
                fare = self.network.stops[node]
                terms.append((lost, -int(fare.shown * fare.weight)))
        return terms

    def _span(self) -> IntVar:
        """Bound the distance between the outermost stops, which is their difference on one of three axes."""
        model = self.model
        stops = {node: fare for node, fare in self.network.stops.items() if fare.spans}
        outermost = self.circuit.outermost(stops)
        axes = [model.new_bool_var("") for _ in range(3)]
        first, last = ({node: model.new_bool_var("") for node in stops} for _ in range(2))
        for end in (first, last):
            model.add(LinearExpr.sum(list(end.values())) == LinearExpr.sum(axes))
        model.add_at_most_one(axes)
        for node in stops:
            model.add(first[node] + last[node] <= self.circuit.visits[node])
            model.add(first[node] + last[node] <= outermost[node])
        longest = int(self.network.train.longest_span)
        span = model.new_int_var(0, longest, "")
        model.add(span <= longest * LinearExpr.sum(axes))
        for axis, (lines, along) in zip(axes, ((1, 0), (0, 1), (1, 1)), strict=True):
            places = {node: int(lines * fare.line + along * fare.along) for node, fare in stops.items()}
            apart = sum([(last[node] - first[node]) * place for node, place in places.items()])
            model.add(span <= apart).only_enforce_if(axis)
        return span

    def _scaled(self, terms: Terms) -> tuple[IntVar, int]:
        train = self.network.train
        percent = int(train.percent)
        multiple = int(train.multiple)
        money = int(train.money_score)
        revenue = total([(variable, score // (money * ceil(percent / 100))) for variable, score in terms])
        multiples = self.model.new_int_var(0, int(train.money) // multiple + 1, "")
        rounding = int(train.round_up) * (100 * multiple - 1)
        self.model.add(100 * multiple * multiples <= percent * revenue + rounding)
        return multiples, multiple * money

    def _choose_paid(self) -> dict[int, IntVar]:
        visits = self.circuit.visits
        train = self.network.train
        stops = self.network.stops.items()
        paid = {}
        for node, fare in stops:
            paid[node] = visits[node] if fare.must_pay else self.model.new_bool_var("")
            self.model.add(paid[node] <= (0 if fare.unpayable else visits[node]))
        large = LinearExpr.sum([paid[node] for node, fare in stops if fare.large])
        small = LinearExpr.sum([paid[node] for node, fare in stops if not fare.large])
        by_size = [(small, int(train.max_small_paid)), (large, int(train.max_large_paid))]
        overall = (large + small, int(train.max_paid))
        for count, most in (*by_size, overall):
            self.model.add(count <= most)
        for node, fare in stops:
            if fare.optional < 0:  # it goes unpaid only if there is no room left for it
                full = [self._is_reached(*limit) for limit in (overall, by_size[fare.large])]
                self.model.add(visits[node] <= paid[node] + sum(full))
        return paid

    def _is_reached(self, count: LinearExpr, most: int) -> IntVar:
        is_reached = self.model.new_bool_var("")
        self.model.add(count >= most * is_reached)
        return is_reached

    def _meet_requirements(self) -> None:
        train = self.network.train
        if train.compulsory:
            self.model.add(self.circuit.runs == 1)
        for tag in range(train.tags):
            if train.required >> tag & 1:
                met = self.circuit.visits if train.by_visit >> tag & 1 else self.paid
                meeting = [met[node] for node in self.network.on_tag(tag)]
                count = max([1, *self.network.fares.quotas[tag : tag + 1].tolist()])
                self.model.add(LinearExpr.sum(meeting) >= count * self.circuit.runs)

    def _crossings(self) -> dict[int, IntVar]:
        steps: dict[int, list[IntVar]] = defaultdict(list)
        if not self.network.train.crossed_hexes:
            return {}
        for arc in self.network.arcs:
            for hex in set(self.network.crossings(arc)):
                steps[hex] += self.circuit.uses(arc)
        crossed = {hex: self.model.new_bool_var("") for hex in steps}
        for hex, variable in crossed.items():
            self.model.add(variable <= LinearExpr.sum(steps[hex]))
            if self.network.fares.crossing_scores[hex] < 0:
                for step in steps[hex]:
                    self.model.add_implication(step, variable)
        return crossed

    def _bonus(self, amount: int, first_tag: int) -> Terms:
        won = self.model.new_bool_var("")
        terms = [(won, amount)]
        for tag in (first_tag, first_tag + 1):
            counted = {node: self.model.new_bool_var("") for node in self.network.on_tag(tag)}
            self.model.add(LinearExpr.sum(list(counted.values())) == won)
            for node, variable in counted.items():
                self.model.add_implication(variable, self.paid[node])
                terms.append((variable, int(self.network.fares.extras[tag, node])))
        return terms


def total(terms: Terms) -> LinearExpr:
    return LinearExpr.weighted_sum([variable for variable, _ in terms], [weight for _, weight in terms])
