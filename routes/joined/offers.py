"""Offers are what the routes of a catalogue could add to a pooled run, as the options of a menu.

The *items* are what is paid once: each stop or group, and each covered hex. Routes with the same items are
one option. So are all chains with the same two termini, whose outer ends no other chain may have.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexgrid.placed import Place
from hexgrid.support.jit.language import Ints, Ints2D
from hexgrid.support.limits import Limit
from routes.joined.catalogue import Catalogue
from routes.joined.marks import Marks, distinct, has_any, marks_of, spelt_out
from routes.joined.relaxation import Question
from routes.model.joined_rules import Chains, hexes_between
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee.pooling import payable, purse_of
from routes.search.kernels.cover import Menu

USES = Limit("ways to choose the paid stops of one train's routes", 4_000_000)
IDLE = 0  # the option that has no items


class Uses(NamedTuple):
    """These are the ways to use a train. Of those that are one option, the likeliest to serve comes first."""

    routes: Ints  # by use: its number in the catalogue
    marks: Marks  # the stops that it visits, and then its items
    options: Ints  # for a train of a chain, first terminus * termini + last terminus


class Offers:
    def __init__(self, question: Question, catalogue: Catalogue) -> None:
        self.problem = question.problem
        self.joining = question.joining
        self.weights = question.weights
        self.catalogue = catalogue
        self.places = list(catalogue.places.values())
        self._items: list[tuple[int, int, bool]] = []  # each one's score and subsidy, and if it is exclusive
        self._earned_at = self._stop_items()
        self._covered = [self._hex_items(rule.amount, rule.subsidy) for rule in self.joining.covered]
        chained = [train for train in catalogue.kinds if train in self.joining.chained]
        self._chain_kinds = {catalogue.kinds[train] for train in chained}
        self._claims = {place: self._new_item(0, 0, True) for place in self.places if chained}
        self.bits = len(self.places) + len(self._items)
        self._options = [(marks_of([0], self.bits), np.zeros(1, np.int64))]
        self.uses: dict[int, Uses] = {}  # by kind
        for train, kind in catalogue.kinds.items():
            question.clock.check()
            if kind not in self.uses:
                self.uses[kind] = self._in_chains(kind) if train in chained else self._alone(train, kind)
        self.chain_options = np.zeros((0, 0), np.int64)  # by the two termini
        if chained and self.joining.chains:
            self.chain_options = self._chain_options(self.joining.chains)
        self.menu = self._menu()

    def visits(self) -> Ints2D:
        """Return for each option the stops that any of its routes visits, taking a chain to be one route."""
        words = len(self.places) // 64 + 1
        every_stop = self.marks_at(self.places)
        visits = np.zeros((words, len(self.menu.own)), np.uint64)
        either_way = np.maximum(self.chain_options, self.chain_options.T).ravel()
        for kind, uses in self.uses.items():
            options = either_way[uses.options] if kind in self._chain_kinds else uses.options
            for word in range(words):
                np.bitwise_or.at(visits[word], options, uses.marks[:, word] & every_stop[word])
        return visits.T.copy().view(np.int64)

    def visiting(self, uses: Uses, demands: Collection[Stops]) -> Ints:
        """Return the numbers of the uses that visit a stop of each set."""
        meets = np.ones(len(uses.routes), np.bool_)
        for stops in demands:
            meets &= has_any(uses.marks, self.marks_at(stops.among(self.places, self.problem.homes)))
        return np.flatnonzero(meets)

    def visiting_only(self, uses: Uses, places: Collection[Place]) -> Ints:
        """Return the numbers of the uses that visit these stops and no others."""
        return np.flatnonzero((uses.marks & self.marks_at(self.places) == self.marks_at(places)).all(axis=1))

    def places_in(self, marks: Marks) -> list[Place]:
        return list(compress(self.places, spelt_out(marks[None], len(self.places))[0]))

    def termini_of(self, option: int) -> tuple[int, int]:
        """Return the numbers of the termini of a chain's option."""
        return divmod(int(np.argmax(self.chain_options == option)), len(self.chain_options))

    def marks_at(self, places: Collection[Place]) -> Marks:
        bits = sum([1 << number for number, place in enumerate(self.places) if place in places])
        row: Marks = marks_of([bits], self.bits)[0]
        return row

    def _new_item(self, revenue: int, subsidy: int, is_exclusive: bool = False) -> int:
        """Add an item, and return its bit."""
        score = revenue * self.weights.revenue + subsidy * self.weights.subsidy
        self._items.append((score, subsidy, is_exclusive))
        return 1 << len(self.places) + len(self._items) - 1

    def _stop_items(self) -> dict[Place, int]:
        """Return the items that each stop earns. A group has one for each step up in its stops' values."""
        purses: dict[Hashable, list[tuple[int, Place]]] = defaultdict(list)
        for place in self.places:
            purses[purse_of(place)].append((place.stop.value(self.problem.colors), place))
        earned = {}
        for members in purses.values():
            bits = level = 0
            for value, place in sorted(members, key=lambda member: member[0]):
                if value > level or not bits:
                    bits |= self._new_item(value - level, 0)
                    level = value
                earned[place] = bits
        return earned

    def _hex_items(self, amount: int, is_subsidy: bool) -> dict[str, int]:
        money = (0, amount) if is_subsidy else (amount, 0)
        return {hex: self._new_item(*money) for hex, tile in self.problem.board.tiles.items() if tile.paths}

    def _marks(self, kind: int, paid: Collection[Place], by_hex: dict[str, int]) -> Marks:
        by_node = {
            node: 1 << number | (self._earned_at[place] if place in paid else 0)
            for number, (node, place) in enumerate(self.catalogue.places.items())
        }
        return self.catalogue.marks(kind, marks_of(self.catalogue.by_step(by_node, by_hex), self.bits))

    def _by_preference(self, marks: Marks) -> Ints:
        """Order routes by the stops that they visit, the most first, since those are likeliest to meet."""
        visits = spelt_out(marks, len(self.places)).sum(axis=1, dtype=np.int16)
        return np.argsort(-visits, kind="stable")

    def _alone(self, number: int, kind: int) -> Uses:
        train = self.problem.trains[number]
        by_hex: dict[str, int] = defaultdict(int)
        for rule, bits in zip(self.joining.covered, self._covered, strict=True):
            if rule.counts(train.name):
                for hex, bit in bits.items():
                    by_hex[hex] |= bit
        marks = self._marks(kind, set(payable(self.problem, train, self.places)), by_hex)
        routes = self._by_preference(marks)
        marks = marks[routes]
        if train.pays is not None:
            routes, marks = self._within_pay(train, train.pays, routes, marks)
        items = marks & ~self.marks_at(self.places)
        firsts, numbers = distinct(items)
        return Uses(routes, marks, self._add_options(items[firsts], np.zeros(len(firsts), np.int64))[numbers])

    def _within_pay(self, train: Train, pays: int, routes: Ints, marks: Marks) -> tuple[Ints, Marks]:
        """Return a use for each way to leave stops unpaid, one by one, until the train pays the rest.

        Those that leave a group unpaid come last, since 18xx.games would pay it a second time instead.
        """
        earned = [self._earned_at[place] for place in self.places]
        own_items = [bits.bit_length() - 1 for bits in earned]
        unpaid = ~marks_of(earned, self.bits)
        is_large = self._by_stop(lambda place: place.kind not in train.small)
        is_optional = self._by_stop(lambda place: place.kind not in train.must_pay)
        is_grouped = self._by_stop(lambda place: bool(place.groups))
        found: list[tuple[Ints, Marks, NDArray[np.bool_]]] = []
        drops_group = np.zeros(len(routes), np.bool_)
        while len(routes) or not found:
            bits = spelt_out(marks, self.bits)
            paid = bits[:, : len(self.places)] & bits[:, own_items]
            too_large = (paid & is_large).sum(axis=1) > pays
            too_many = too_large | (paid.sum(axis=1) > pays + train.small_pays)
            found.append((routes[~too_many], marks[~too_many], drops_group[~too_many]))
            rows, stops = np.nonzero(
                paid & is_optional & too_many[:, None] & (is_large | ~too_large[:, None])
            )
            if len(found) > 1:  # the same stops can be left out in another order
                kept, _ = distinct(
                    np.column_stack((marks[rows] & unpaid[stops], routes[rows].astype(np.uint64)))
                )
                rows, stops = rows[kept], stops[kept]
            USES.check(len(rows))
            routes, marks = routes[rows], marks[rows] & unpaid[stops]
            drops_group = drops_group[rows] | is_grouped[stops]
        routes, marks, drops_group = (np.concatenate(each[::-1]) for each in zip(*found, strict=True))
        order = np.argsort(drops_group, kind="stable")
        return routes[order], marks[order]

    def _by_stop(self, test: Callable[[Place], bool]) -> NDArray[np.bool_]:
        return np.array(list(map(test, self.places)), np.bool_)

    def _in_chains(self, kind: int) -> Uses:
        marks = self._marks(kind, (), {})
        routes = self._by_preference(marks)
        first, last = self.catalogue.ends(kind)
        return Uses(routes, marks[routes], (first * len(self.catalogue.termini) + last)[routes])

    def _chain_options(self, rule: Chains) -> Ints2D:
        """Add an option for each two termini. A ring has one stop, which other chains may end at."""
        termini = self.catalogue.termini
        ports = rule.ports.among(self.places, self.problem.homes)
        is_port = [terminus.place in ports for terminus in termini]
        board_map = self.problem.board.map
        bitsets = []
        bonuses = []
        firsts, lasts = np.triu_indices(len(termini))
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            one, other = termini[first], termini[last]
            bits = self._earned_at[one.place] | self._earned_at[other.place]
            if one.place is other.place:
                other = one
            else:
                bits |= self._claims[one.place] | self._claims[other.place]
            bitsets.append(bits)
            bonuses.append(hexes_between(board_map, one, other) * rule.rate(is_port[first] or is_port[last]))
        options = np.zeros((len(termini), len(termini)), np.int64)
        own = np.array(bonuses, np.int64) * self.weights.revenue
        options[firsts, lasts] = self._add_options(marks_of(bitsets, self.bits), own)
        return options

    def _add_options(self, items: Marks, own: Ints) -> Ints:
        """Add options with these items and scores of their own, and return their numbers."""
        first = sum([len(scores) for _, scores in self._options])
        self._options.append((items, own))
        return np.arange(first, first + len(own))

    def _menu(self) -> Menu:
        marks, own = (np.concatenate(each) for each in zip(*self._options, strict=True))
        options, bits = np.divmod(np.flatnonzero(spelt_out(marks, self.bits)), max(self.bits, 1))
        starts = np.searchsorted(options, np.arange(len(own) + 1))
        by_item = np.array(self._items, np.int64).reshape(-1, 3).T.copy()
        return Menu(own, starts, bits - len(self.places), *by_item)
