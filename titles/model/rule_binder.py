"""Turns the rules of a title file into those of the `routes` vocabulary, as they hold for one run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple, assert_never

from routes.model import rules, run_rules
from routes.model.rules import Rule
from routes.model.stops import Stops
from routes.model.train import Train
from titles.formats import title_rules as sections
from titles.model.board_facts import NO_BOARD_FACTS, BoardFacts
from titles.model.conditions import Condition, holds, when_of
from titles.model.title import Marker, Title

NOWHERE = Stops(hexes=())


class RuleBinder(NamedTuple):
    title: Title
    true_now: frozenset[Condition] = frozenset()
    company: str = ""
    markers: tuple[Marker, ...] = ()
    board_facts: BoardFacts = NO_BOARD_FACTS
    multiplier: int = 1
    """The train's, for the bonuses that it multiplies."""

    def equip(self, train: Train, idle: str | None = None, times: int = 1) -> Train:
        """With the rules that hold for it.

        `idle` and `times` are what running with other trains makes of it.
        """
        stated = self.title.train_rules
        active = [n for n, (_, when) in enumerate(stated) if not when or holds(when, self.true_now)]
        amounts = [rule.amount for n in active if isinstance(rule := stated[n][0], sections.MultiplyRule)]
        factor = times * prod(amounts)
        binder = self._replace(multiplier=train.multiplier * factor)
        in_force = [rule for number in active for rule in binder._known_rules(number)]
        if idle:
            in_force.append(rules.NeedsToken(idle, NOWHERE))
        if not in_force and factor == 1:
            return train
        # Equal trains are made one object, since every solve compares them with those that it has seen.
        known, equipped = self.title.cache, train.with_rules(in_force, factor)
        return known.get(equipped) or known.keep(equipped, equipped)

    def _known_rules(self, number: int) -> list[Rule]:
        """Those of the title's train rule at that place. Only one that holds others looks at conditions."""
        section, known = self.title.train_rules[number][0], self.title.cache
        key = (number, *self[1 if isinstance(section, sections.IfVisitsRule) else 2 :])
        found: list[Rule] | None = known.get(key)
        return known.keep(key, self._train_rules(section)) if found is None else found

    def run_rule(self, section: sections.RunSection, trains: Iterable[str]) -> run_rules.RunRule:
        """`trains` are the names of the company's."""
        name = name_of(section)
        match section:
            case sections.ImprovementRule():
                per_visit = (
                    [rules.StopBonus(name, Stops(), section.per_visit, visited=True)]
                    if section.per_visit
                    else []
                )
                owned = [
                    private for private in section.when.private or () if ("private", private) in self.true_now
                ]
                return run_rules.Improvement(
                    name,
                    section.small_stops,
                    [*per_visit, *self._inner(section.rules, name)],
                    set(trains).difference(section.not_for) if section.not_for else None,
                    max(len(owned), 1) if section.per_private else 1,
                )
            case sections.OneRouteRule():
                return run_rules.OneRoute(name, self._inner(section.rules, name))
            case sections.LoseATrainRule():
                return run_rules.LoseATrain(name)
            case sections.ExclusiveTrackRule():
                return run_rules.ExclusiveTrack(name, section.hex, section.edges)
            case _:
                assert_never(section)

    def stops(self, section: sections.StopSet) -> Stops:
        hexes, numbers = self._hexes(section), None
        if section.charter:
            charter = self.title.company_facts(self.company)
            hex = charter.destination if section.charter == "destination" else charter.home
            hexes = frozenset([hex] if hex and (hexes is None or hex in hexes) else [])
            if section.charter == "home city" and self.board_facts.home_stop is not None:
                numbers = [self.board_facts.home_stop]
        return Stops(hexes, section.kinds, section.tokened, numbers)

    def _inner(self, listed: Sequence[sections.RouteSection], name: str) -> list[Rule]:
        """A rule within another goes by that one's name, unless it has its own."""
        active = [section for section in listed if holds(when_of(section.when), self.true_now)]
        return [rule for section in active for rule in self._route_rules(section, section.name or name)]

    def _train_rules(self, section: sections.TrainSection) -> list[Rule]:
        name = name_of(section)
        match section:
            case sections.IfVisitsRule():
                then, otherwise = self._inner(section.then, name), self._inner(section.otherwise, name)
                return [rules.IfVisits(name, self.stops(section.stops), then, otherwise)]
            case sections.UnsharedRule():
                return [rules.Unshared(name, self.stops(section.stops))]
            case sections.NeedsTokenRule():
                return [rules.NeedsToken(name, self.stops(section.stops))]
            case sections.IdleRule():
                return [rules.NeedsToken(name, NOWHERE)]
            case sections.MultiplyRule() | sections.RunAsOneRule():
                return []  # they change the train itself
            case _:
                return self._route_rules(section, name)

    def _route_rules(self, section: sections.RouteSection, name: str) -> list[Rule]:
        if isinstance(section, sections.BonusSection):
            return [bonus for bonus in self._bonuses(section, name) if _can_be_earned(bonus)]
        if isinstance(section, sections.RestrictionSection):
            return [self._restriction(section, name)]
        match section:
            case sections.SubsidyRule():
                return [rules.Subsidy(name, self.stops(section.stops))]
            case sections.PaysOnlyRule():
                return [rules.PaysOnly(name, tuple(map(self.stops, section.stops)))]
            case sections.MultiplyStopsRule():
                return [rules.MultiplyStops(name, self.stops(section.stops), section.amount)]
            case sections.ScaleRule():
                return [rules.ScaleRevenue(name, section.percent, section.multiple, section.round_up)]
            case _:
                assert_never(section)

    def _bonuses(self, section: sections.BonusSection, name: str) -> Sequence[rules.Bonus]:
        times = self.multiplier if getattr(section, "multiplied", False) else 1
        match section:
            case sections.StopBonusRule():
                stops = self.stops(section.stops)
                return [
                    rules.StopBonus(name, stops, section.amount * times, section.visited, section.subsidy)
                ]
            case sections.CrossingBonusRule():
                hexes = self._hexes(section.stops)
                return [
                    rules.CrossingBonus(
                        name, self.title.map.hexes if hexes is None else hexes, section.amount * times
                    )
                ]
            case sections.RouteBonusRule():
                first, second = (
                    self.stops(section.first),
                    self.stops(section.second) if section.second else None,
                )
                extras = {hex: extra * times for hex, extra in section.extras.items()}
                return [rules.RouteBonus(name, first, second, section.amount * times, extras, section.again)]
            case sections.BestStopBonusRule():
                return [rules.BestStopBonus(name, self.stops(section.first), self.stops(section.second))]
            case sections.EndBonusRule():
                return [rules.EndBonus(name, self.stops(section.stops), section.percent, section.subsidy)]
            case sections.FeederBonusRule():
                alike = defaultdict(list)
                for hex, stop, amount in self.board_facts.feeders:
                    alike[stop, amount].append(hex)
                return [
                    rules.StopBonus(name, Stops(hexes, numbers=[stop]), amount)
                    for (stop, amount), hexes in alike.items()
                ]
            case sections.TwinBonusRule():
                values, (one, other) = dict(self.board_facts.values), dict.fromkeys(section.hexes)
                extras = {one: values.get(other, 0), other: values.get(one, 0)}
                return [rules.RouteBonus(name, Stops(section.hexes), extras=extras)]
            case _:
                assert_never(section)

    def _restriction(self, section: sections.RestrictionSection, name: str) -> rules.Restriction:
        match section:
            case sections.ForbidRule():
                return rules.Forbid(name, self.stops(section.stops))
            case sections.AtMostOneRule():
                return rules.AtMostOne(name, self.stops(section.stops))
            case sections.RequireRule():
                return rules.Require(name, self.stops(section.stops), section.visited)
            case sections.EndsAtRule():
                return rules.EndsAt(name, tuple(map(self.stops, section.stops)))
            case sections.MinStopsRule():
                return rules.LeastStops(name, section.count)
            case sections.OnePerHexRule():
                return rules.OnePerHex(name, section.exempt)
            case sections.ConsecutiveRule():
                return rules.Consecutive(name)
            case _:
                assert_never(section)

    def _hexes(self, section: sections.HexSet) -> frozenset[str] | None:
        """None if any hex will do."""
        conditions: list[Iterable[str]] = [] if section.hexes is None else [section.hexes]
        if section.regions is not None:
            conditions.append(hex for region in section.regions for hex in self.title.regions[region])
        if section.label is not None:
            conditions.append(
                hex.id for hex in self.title.map.hexes.values() if section.label in hex.printed.labels
            )
        if section.marker:
            conditions.append(hex for hex, name, _ in self.markers if name == section.marker)
        if section.owned_marker:
            conditions.append(m.hex for m in self.markers if m[1:] == (section.owned_marker, self.company))
        if section.token_of:
            conditions.append(hex for hex, owner in self.board_facts.tokens if owner == section.token_of)
        return frozenset.intersection(*map(frozenset, conditions)) if conditions else None


def name_of(section: sections.RuleSection) -> str:
    return str(section.__struct_config__.tag).replace("_", " ") if section.name is None else section.name


def _can_be_earned(bonus: rules.Bonus) -> bool:
    """Most rules about markers name no stop most of the time."""
    if isinstance(bonus, rules.CrossingBonus):
        return bool(bonus.hexes)
    sets = (
        [bonus.stops] if isinstance(bonus, rules.StopBonus | rules.EndBonus) else [bonus.first, bonus.second]
    )
    return all(stops is None or stops.hexes is None or stops.hexes for stops in sets)
