"""This module turns the rules of a title file into those of `routes`, as they hold for one run."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import Any, NamedTuple, cast

from msgspec.structs import asdict

from hexgrid.map import FIXED_COLORS
from hexgrid.support.errors import BadInput
from routes.model import joined_rules, rules, run_rules
from routes.model.rules import Rule
from routes.model.stops import Stops
from routes.model.train import Train
from titles.formats import title_rules as sections
from titles.model.board_facts import NO_BOARD_FACTS, BoardFacts
from titles.model.conditions import Condition, holds, when_of
from titles.model.title import Marker, Title

NOWHERE = Stops(hexes=())

# Each of these takes its name, and then the keys of its section in their order.
_DIRECT: dict[type, Callable[..., Any]] = {
    sections.AtMostOneRule: rules.AtMostOne,
    sections.BestStopBonusRule: rules.BestStopBonus,
    sections.ChainsRule: joined_rules.Chains,
    sections.ConsecutiveRule: rules.Consecutive,
    sections.CoveredHexesRule: joined_rules.CoveredHexes,
    sections.DistanceBonusRule: rules.DistanceBonus,
    sections.EndBonusRule: rules.EndBonus,
    sections.EndsAtRule: rules.EndsAt,
    sections.ExclusiveTrackRule: run_rules.ExclusiveTrack,
    sections.ForbidRule: rules.Forbid,
    sections.HexPaysOnceRule: rules.HexPaysOnce,
    sections.HomeRule: joined_rules.Home,
    sections.LoseATrainRule: run_rules.LoseATrain,
    sections.MeetingRule: joined_rules.Meeting,
    sections.MinStopsRule: rules.LeastStops,
    sections.MultiplyStopsRule: rules.MultiplyStops,
    sections.NeedsTokenRule: rules.NeedsToken,
    sections.NoReturnRule: rules.NoReturn,
    sections.OnePerHexRule: rules.OnePerHex,
    sections.PaidOnceRule: joined_rules.PaidOnce,
    sections.PaysOnlyRule: rules.PaysOnly,
    sections.RequireRule: rules.Require,
    sections.RiderRule: joined_rules.Rider,
    sections.ScaleRule: rules.ScaleRevenue,
    sections.SubsidyRule: rules.Subsidy,
    sections.UnsharedRule: rules.Unshared,
}


class RuleBinder(NamedTuple):
    """A binder holds what a rule's meaning may depend on."""

    title: Title
    true_now: frozenset[Condition] = frozenset()
    company: str = ""
    markers: tuple[Marker, ...] = ()
    board_facts: BoardFacts = NO_BOARD_FACTS
    colors: tuple[str, ...] = ()
    """These are the colours in play, if a rule depends on them."""
    multiplier: int = 1
    """This is the train's, for the bonuses that it multiplies."""

    def rules_of_run(self, section: sections.RunSection, trains: Iterable[str]) -> list[run_rules.RunRule]:
        """Bind a section for the whole run, which may stand for any number of rules."""
        name = name_of(section)
        if isinstance(section, sections.FreeEdgeRule):
            return [
                run_rules.FreeEdge(name, hex, _stop_beyond(self.title, hex))
                for hex in dict.fromkeys(section.hexes)
            ]
        if isinstance(section, sections.MarkerIncomeRule):
            count = sum([each[1:] == (section.marker, self.company) for each in self.markers])
            return [run_rules.OnceBonus(name, section.amount * count)] if count else []
        if isinstance(section, sections.FirstCallBonusRule):
            taken = {hex for hex, marker, _ in self.markers if marker == section.marker}
            places = [place for place in section.places if taken.isdisjoint(place)]
            return [
                run_rules.OnceBonus(name, section.amount, stops_of_place(section, each)) for each in places
            ]
        if isinstance(section, sections.SharedTrackRule):
            return []  # it changes the trains themselves
        if isinstance(section, sections.RiderRule) and set(section.trains).isdisjoint(trains):
            return []
        return [self.run_rule(section, trains)]

    def run_rule(self, section: sections.RunSection, trains: Iterable[str]) -> run_rules.RunRule:
        """Bind a rule for the whole run. `trains` are the names of the company's."""
        name = name_of(section)
        if isinstance(section, sections.OneRouteRule):
            return run_rules.OneRoute(name, self._inner(section.rules, name))
        if isinstance(section, sections.OnePassRule):
            return run_rules.Improvement(name, passes=True)
        if isinstance(section, sections.GroupBonusRule):
            sides = (self.stops(section.first), self.stops(section.second))
            return joined_rules.GroupBonus(name, *sides, self._amount(section))
        if not isinstance(section, sections.ImprovementRule):
            return cast(run_rules.RunRule, self._direct(section, name))
        bonuses = self._inner(section.rules, name)
        if section.per_visit:
            bonuses.insert(0, rules.StopBonus(name, Stops(), section.per_visit, visited=True))
        owned = [private for private in section.when.private or () if ("private", private) in self.true_now]
        count = max(len(owned), 1) if section.per_private else 1
        eligible = set(trains).difference(section.not_for) if section.not_for else None
        return run_rules.Improvement(
            name,
            section.small_stops,
            bonuses,
            eligible,
            count,
            section.multiplied,
            section.group,
            section.small_per_stop,
            free_hexes=(section.free_hexes and self._hexes(section.free_hexes)) or (),
            replaces=section.replaces,
            stops=section.stops,
            skips=section.skips,
        )

    def stops(self, section: sections.StopSet) -> Stops:
        hexes = self._hexes(section)
        numbers = None if section.number is None else [section.number]
        if section.charter:
            facts = self.title.company_facts(self.company)
            hex = facts.destination if section.charter == "destination" else facts.home
            hexes = frozenset([hex] if hex and (hexes is None or hex in hexes) else [])
            if section.charter == "home city" and self.board_facts.home_stop is not None:
                numbers = [self.board_facts.home_stop]
            elif section.charter == "destination" and self.board_facts.destination_stop is not None:
                numbers = [self.board_facts.destination_stop]
        return Stops(hexes, section.kinds, section.tokened, numbers)

    def train_rules(self, section: sections.TrainSection, name: str) -> list[Rule]:
        """Bind a rule for one train, leaving out any bonus that no stop could earn."""
        return list(filter(_can_apply, self._bind(section, name)))

    def _inner(self, listed: Sequence[sections.RouteSection], name: str) -> list[Rule]:
        """Bind the rules within another, which go by its name unless they have their own."""
        active = [section for section in listed if holds(when_of(section.when), self.true_now)]
        return [rule for section in active for rule in self.train_rules(section, section.name or name)]

    def _bind(self, section: sections.TrainSection, name: str) -> Iterator[Rule]:
        times = self.multiplier if getattr(section, "multiplied", False) else 1
        match section:
            case sections.IdleRule():
                yield rules.NeedsToken(name, NOWHERE)
            case sections.IfVisitsRule(stops, then, otherwise):
                branches = (self._inner(then, name), self._inner(otherwise, name))
                yield rules.IfVisits(name, self.stops(stops), *branches, section.both_ends)
            case sections.RequireTwoRule(wanted):
                yield _two_of(name, list(dict.fromkeys(wanted)))
            case sections.StopBonusRule(stops, _, visited, subsidy):
                yield rules.StopBonus(
                    name, self.stops(stops), self._amount(section) * times, visited, subsidy
                )
            case sections.CrossingBonusRule(crossed, amount):
                hexes = self._hexes(crossed)
                listed = self.title.map.hexes if hexes is None else hexes
                yield rules.CrossingBonus(name, listed, amount * times, section.gauge)
            case sections.RouteBonusRule(first, second, amount):
                ends = (self.stops(first), self.stops(second) if second else None)
                extras = {hex: extra * times for hex, extra in section.extras.items()}
                also = list(map(self.stops, section.also))
                yield rules.RouteBonus(
                    name, *ends, amount * times, extras, section.again, section.subsidy, also
                )
            case sections.FeederBonusRule():
                yield from _feeder_bonuses(name, self.board_facts)
            case sections.TwinBonusRule(twins):
                values = dict(self.board_facts.values)
                one, other = dict.fromkeys(twins)
                extras = {one: values.get(other, 0), other: values.get(one, 0)}
                yield rules.RouteBonus(name, Stops(twins), extras=extras)
            case sections.MultiplyRule() | sections.ChangeTrainRule() | sections.RunAsOneRule():
                pass  # these change the train itself
            case _:
                yield self._direct(section, name)

    def _amount(self, section: sections.StopBonusRule | sections.GroupBonusRule) -> int:
        figures = [section.by_color[color] for color in self.colors if color in section.by_color]
        return figures[-1] if figures else section.amount or 0

    def _direct(self, section: sections.RuleSection, name: str) -> Any:
        return _DIRECT[type(section)](name, *map(self._argument, _own_keys(section).values()))

    def _argument(self, value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(self._argument, value))
        return self.stops(value) if isinstance(value, sections.StopSet) else value

    def _hexes(self, section: sections.HexSet) -> frozenset[str] | None:
        """Return the hexes that the section names, or None if any hex will do."""
        conditions: list[Iterable[str]] = [] if section.hexes is None else [section.hexes]
        if section.regions is not None:
            conditions.append(hex for region in section.regions for hex in self.title.regions[region])
        if section.label is not None:
            printed = self.title.map.printed.values()
            conditions.append(placed.hex for placed in printed if section.label in placed.tile.labels)
        if section.marker:
            conditions.append(hex for hex, name, _ in self.markers if name == section.marker)
        if section.owned_marker:
            conditions.append(m.hex for m in self.markers if m[1:] == (section.owned_marker, self.company))
        if section.no_marker:
            marked = {hex for hex, name, _ in self.markers if name in section.no_marker}
            conditions.append(self.title.map.hexes.keys() - marked)
        if section.token_of:
            conditions.append(hex for hex, owner in self.board_facts.tokens if owner == section.token_of)
        if section.tiles is not None:
            conditions.append(hex for hex, tile in self.board_facts.tiles if tile in section.tiles)
        return frozenset.intersection(*map(frozenset, conditions)) if conditions else None


def bind_train(title: Title, binder: RuleBinder, train: Train, idle: str | None, times: int) -> Train:
    """Return the train with its rules. `idle` and `times` are what running with other trains makes of it."""
    active = {n: rule for n, (rule, when) in enumerate(title.train_rules) if holds(when, binder.true_now)}
    for section in active.values():
        if isinstance(section, sections.ChangeTrainRule):
            changes = {key: value for key, value in _own_keys(section).items() if value is not None}
            train = replace(train, **changes)
    factor = times * prod(rule.amount for rule in active.values() if isinstance(rule, sections.MultiplyRule))
    binder = binder._replace(multiplier=train.multiplier * factor)
    unconditional = binder._replace(true_now=frozenset())  # only a rule that holds others looks at conditions
    in_force: list[Rule] = []
    for number, section in active.items():
        is_nested = isinstance(section, sections.IfVisitsRule)
        in_force += title.cached(_numbered_rule, binder if is_nested else unconditional, number)
    if idle:
        in_force.append(rules.NeedsToken(idle, NOWHERE))
    if not in_force and factor == 1:
        return train
    # Equal trains are made one object, since every solve compares them with those that it has seen.
    return title.cached(_first_equal, train.with_rules(in_force, factor))


def _own_keys(section: sections.RuleSection) -> dict[str, Any]:
    return {key: value for key, value in asdict(section).items() if key not in ("name", "when")}


def stops_of_place(section: sections.FirstCallBonusRule, place: Sequence[str]) -> tuple[Stops, ...]:
    sets = [Stops(place)]
    for hex, owners in section.split.items():
        sets += [Stops([hex], numbers=[number]) for number, owner in enumerate(owners) if owner in place]
    return tuple(sets)


def _stop_beyond(title: Title, hex: str) -> str:
    """Return the hex at whose one stop every route through this hex must call."""
    printed = title.map.printed
    paths = printed[hex].paths
    for edge, other in title.map.links(hex).items():
        is_on_every_path = paths and all(("edge", edge) in (path.a[:2], path.b[:2]) for path in paths)
        is_fixed = {printed[hex].tile.color, printed[other].tile.color} <= set(FIXED_COLORS)
        has_one_stop = len(printed[other].places) == 1 and not printed[hex].places
        calls = all("stop" in (path.a.kind, path.b.kind) for path in printed[other].paths)
        if is_on_every_path and is_fixed and has_one_stop and calls:
            return other
    raise BadInput(f"free_edge: all track of {hex} must be fixed, and lead to one stop on the next hex")


def _two_of(name: str, hexes: list[str]) -> Rule:
    """Return the rule that a route stops on two of these hexes: on some one, and on a later one too."""
    rule: Rule = rules.Require(name, NOWHERE, visited=True)
    for place in reversed(range(len(hexes) - 1)):
        another = rules.Require(name, Stops(hexes[place + 1 :]), visited=True)
        rule = rules.IfVisits(name, Stops([hexes[place]]), [another], [rule])
    return rule


def _feeder_bonuses(name: str, facts: BoardFacts) -> list[Rule]:
    alike = defaultdict(list)
    for hex, stop, amount in facts.feeders:
        alike[stop, amount].append(hex)
    return [rules.StopBonus(name, Stops(fed, numbers=[stop]), gain) for (stop, gain), fed in alike.items()]


def _numbered_rule(title: Title, binder: RuleBinder, number: int) -> list[Rule]:
    section, _ = title.train_rules[number]
    return binder.train_rules(section, name_of(section))


def _first_equal(title: Title, train: Train) -> Train:
    return train


def name_of(section: sections.RuleSection) -> str:
    return str(section.__struct_config__.tag).replace("_", " ") if section.name is None else section.name


def _can_apply(rule: Rule) -> bool:
    """Say whether a rule is other than a bonus for no stop, as most about markers are most of the time."""
    if isinstance(rule, rules.CrossingBonus):
        return bool(rule.hexes)
    sets: list[Stops | None] = []
    if isinstance(rule, rules.StopBonus | rules.EndBonus):
        sets = [rule.stops]
    elif isinstance(rule, rules.RouteBonus | rules.BestStopBonus):
        sets = [rule.first, rule.second]
    return all(stops is None or stops.hexes is None or stops.hexes for stops in sets)
