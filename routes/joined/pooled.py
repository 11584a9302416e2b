"""Where a stop pays once, every route is listed, and the relaxation is to pick those that cover most."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from hexgrid.placed import Place
from hexgrid.support.jit.language import Ints, Ints2D
from routes.clock import OutOfTime
from routes.compile.ceiling import ceiling
from routes.compile.scores import UNIT
from routes.joined.catalogue import Catalogue
from routes.joined.layouts import Chaining, layouts
from routes.joined.offers import IDLE, Offers
from routes.joined.picking import Picker, Picks, Slot
from routes.joined.relaxation import Answer, Question, Terms
from routes.model.run import Route, Run
from routes.model.stops import Stops
from routes.referee import runs as referee
from routes.referee.linking import Split, parts_of, visits_of
from routes.referee.pooling import pooled


class _Role(NamedTuple):
    """Trains in the same role have the same routes open to them."""

    kind: int
    demands: frozenset[Stops]
    fixed: Route | None

    @property
    def must_run(self) -> bool:
        return bool(self.demands or self.fixed)


class _Plan(NamedTuple):
    """These slots have a pick for each chain of the layout, and then one for each of the other trains."""

    layout: Split
    others: list[int]
    slots: list[Slot]


class Pooled:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.joining = question.joining
        self.problem = question.joining.loosened(question.problem)._replace(run_rules=())
        self.trains = [
            n for n, train in enumerate(self.problem.trains) if not self.problem.idling_rule(train)
        ]
        self.engine = "cpsat" if question.options.engine == "cpsat" else "search"
        self._fixed = {route.train: route for route in question.fixed_routes}
        self._routes: dict[_Role, tuple[Ints, Ints]] = {}
        self._chain_options: dict[Hashable, Ints] = {}
        self._picked: dict[int, tuple[int, int]] | None = None  # by train: its kind, and its route's number

    def within_reach(self, train: int) -> Sequence[Place]:
        if self.joining.riders:  # their hopes are weighed before any route is listed
            return [place for tile in self.problem.board.tiles.values() for place in tile.places]
        uses = self._offers.uses[self._catalogue.kinds[train]]
        return self._offers.places_in(np.bitwise_or.reduce(uses.marks))

    def solve(self, terms: Terms, floor: int) -> Answer:
        if not self.trains:
            return Answer(Run(()) if floor < 0 and not self.question.min_subsidy else None)
        try:
            self.question.clock.check()
            picker = self._picker
            roles = self._roles(terms)
            plans = list(self._plans(roles))
        except OutOfTime:
            return Answer(None, self._ceiling())
        picker.score = floor
        self._picked = None
        bound = None if self._catalogue.is_complete else self._ceiling()
        try:
            while plans:
                picker.improve(plans[0].slots, len(plans[0].layout), partial(self._accepts, plans[0], roles))
                del plans[0]
        except OutOfTime:
            bound = bound or max(picker.score, *[picker.bound(plan.slots) for plan in plans])
        self.engine = picker.engine
        return Answer(self._priced(picker.score, bound is None), bound)

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self.problem, self.trains, self.question.clock)

    @cached_property
    def _offers(self) -> Offers:
        return Offers(self.question, self._catalogue)

    @cached_property
    def _picker(self) -> Picker:
        menu = self._offers.menu
        must_meet = self.joining.meetings and len(self.trains) > 1
        visits = self._offers.visits() if must_meet else np.zeros((len(menu.own), 0), np.int64)
        return Picker(self.question, menu, visits)

    @cached_property
    def _chaining(self) -> Chaining:
        return Chaining(self._catalogue.termini, self.joining.short, self.question.clock)

    def _roles(self, terms: Terms) -> dict[int, _Role]:
        running = [train for train in self.trains if train not in terms.idle]
        return {n: _Role(self._catalogue.kinds[n], terms.stops_for(n), self._fixed.get(n)) for n in running}

    def _plans(self, roles: dict[int, _Role]) -> Iterator[_Plan]:
        """Yield a plan for each layout that has routes, but not for one that only swaps like trains."""
        chained = [train for train in roles if train in self.joining.chained]
        alike = defaultdict(list)
        for train, role in roles.items():
            if train not in chained:
                alike[role].append(train)
        others = [train for trains in alike.values() for train in trains]
        slots = [Slot(self._options_of(role), len(trains)) for role, trains in alike.items()]
        slots = slots or [Slot(np.array([IDLE]), 1)]
        running = [train for train in chained if roles[train].must_run]
        first_in_role = {role: train for train, role in reversed(roles.items())}
        seen = set()
        for layout in layouts(chained, running, self.joining.short):
            self.question.clock.check()
            by_look = defaultdict(list)
            for chain in layout:
                by_look[tuple(sorted([first_in_role[roles[train]] for train in chain]))].append(chain)
            look = frozenset([(key, len(chains)) for key, chains in by_look.items()])
            if look in seen:
                continue
            seen.add(look)
            own = [
                Slot(self._options_of_chain(key, roles), len(chains), len(key) > 1)
                for key, chains in by_look.items()
            ]
            if all(len(slot.options) for slot in own + slots):
                yield _Plan([chain for chains in by_look.values() for chain in chains], others, own + slots)

    def _routes_of(self, role: _Role) -> tuple[Ints, Ints]:
        """Return the options that are open in this role, in order, and a route for each."""
        if role not in self._routes:
            uses = self._offers.uses[role.kind]
            open_uses = self._offers.visiting(uses, role.demands)
            if role.fixed:
                open_uses = open_uses[np.isin(uses.routes[open_uses], self._readings(role.kind, role.fixed))]
            options, firsts = np.unique(uses.options[open_uses], return_index=True)
            self._routes[role] = (options, uses.routes[open_uses[firsts]])
        return self._routes[role]

    def _readings(self, kind: int, fixed: Route) -> list[int]:
        """Return the routes of the catalogue that have the fixed route's stops and legs."""
        uses = self._offers.uses[kind]
        places = referee.stops_of(self.problem, [fixed])[fixed.train]
        backwards = (places[::-1], tuple([leg[::-1] for leg in reversed(fixed.legs)]))
        found = []
        for route in uses.routes[self._offers.visiting_only(uses, places)].tolist():
            course = self._catalogue.course(kind, route)
            journey = referee.follow_courses(self.problem, {fixed.train: course})[fixed.train]
            if journey[:2] in ((places, fixed.legs), backwards):
                found.append(route)
        return found

    def _options_of(self, role: _Role) -> Ints:
        options, _ = self._routes_of(role)
        return options if role.must_run else np.concatenate(([IDLE], options))

    def _spans(self, role: _Role) -> Ints2D:
        count = len(self._catalogue.termini)
        spans = np.full((count, count), -1)
        ends, routes = self._routes_of(role)
        firsts, lasts = np.divmod(ends, count)
        spans[firsts, lasts] = spans[lasts, firsts] = routes
        return spans

    def _options_of_chain(self, trains: Sequence[int], roles: dict[int, _Role]) -> Ints:
        key = tuple([roles[train] for train in trains])
        if key not in self._chain_options:
            spans = dict(enumerate(map(self._spans, key)))
            self._chain_options[key] = self._offers.chain_options[
                self._chaining.outer_ends(list(spans), spans)
            ]
        return self._chain_options[key]

    def _accepts(self, plan: _Plan, roles: dict[int, _Role], picks: Picks) -> bool:
        """Note a route for each train, unless no routes form just the chains that are picked."""
        picked = {}
        if plan.layout:
            spans = {train: self._spans(roles[train]) for chain in plan.layout for train in chain}
            outer = [self._offers.termini_of(option) for option in picks[: len(plan.layout)]]
            ends = self._chaining.realised(plan.layout, outer, spans)
            if ends is None:
                return False
            picked = {train: (roles[train].kind, int(spans[train][ends[train]])) for train in ends}
        for train, option in zip(plan.others, picks[len(plan.layout) :], strict=False):
            if option != IDLE:
                options, routes = self._routes_of(roles[train])
                picked[train] = (roles[train].kind, int(routes[options.searchsorted(option)]))
        self._picked = picked
        return True

    def _priced(self, claimed: int, is_proven: bool) -> Run | None:
        """Have the referee price the routes that were picked last, which must bear out their score."""
        if self._picked is None:
            return None
        asked = self.question
        courses = {train: self._catalogue.course(*route) for train, route in self._picked.items()}
        journeys = referee.follow_courses(self.problem, courses)
        loose = referee.price_journeys(self.problem, journeys, {}, asked.options.objective, ())
        run = pooled(asked.problem, self.joining, loose, (), whole=True)
        score = asked.weights.score(run)
        # Routes that do not meet may earn more by options that the picker rightly passed over.
        is_apart = self.joining.meetings and len(parts_of(visits_of(self.problem, run))) > 1
        if score < claimed or (score > claimed and is_proven and not is_apart):
            raise RuntimeError(referee.DISAGREEMENT)
        return run

    def _ceiling(self) -> int:
        """Return a crude bound: all stops or each train's best, all hexes, and the longest chains."""
        problem = self.problem
        tiles = problem.board.tiles.values()
        every_stop = sum([place.stop.value(problem.colors) for tile in tiles for place in tile.places])
        most = min(every_stop, ceiling(problem, list(problem.trains)))
        hexes = sum([bool(tile.paths) for tile in tiles])
        most += hexes * sum([rule.amount for rule in self.joining.covered])
        if chains := self.joining.chains:
            lengths = [problem.trains[train].hexes or hexes for train in self.joining.chained]
            most += sum(lengths) * max(chains.per_hex, chains.port_per_hex)
        return most * UNIT + UNIT // 2 - 1
