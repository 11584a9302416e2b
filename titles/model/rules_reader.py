"""Builds a title's rules, improvement and goals from their sections of its file."""

from collections.abc import Mapping
from typing import assert_never

from msgspec.structs import asdict

from hexgrid.map import Map
from routes.model import rules
from routes.model.rules import Rule, Stops
from routes.model.train import Improvement
from titles.formats import title_rules as sections
from titles.formats.released import FlagKeys
from titles.model.route_rules import (
    Condition,
    Goal,
    Multiply,
    TitleImprovement,
    TitleRule,
    When,
    flag_condition,
)


class RulesReader:
    def __init__(self, board_map: Map, regions: Mapping[str, frozenset[str]]) -> None:
        self.map, self.regions = board_map, regions
        self.flags_used: set[str] = set()

    def rule(self, section: sections.RuleSection) -> TitleRule:
        stated = TitleRule(self._rule(section), self._when(section.when))
        if isinstance(section, sections.StopBonusRule | sections.CrossingBonusRule | sections.RouteBonusRule):
            stated = stated._replace(multiplied=section.multiplied)
        if isinstance(section, sections.StopBonusRule | sections.CrossingBonusRule):
            anyones, ours = section.stops.marker, section.stops.owned_marker
            stated = stated._replace(marker=anyones or ours, owned=ours is not None)
        return stated

    def improvement(self, section: sections.ImprovementSection) -> TitleImprovement:
        per_visit = rules.StopBonus(section.name, Stops(), section.per_visit, visited=True)
        improvement = Improvement(section.name, section.small_stops, [per_visit] if section.per_visit else [])
        return TitleImprovement(improvement, self._when(section.when))

    def goal(self, key: str, section: sections.GoalSection) -> Goal:
        return Goal(section.name or key, self._stops(section.stops), self._when(section.when))

    def _rule(self, section: sections.RuleSection) -> Rule | Multiply:  # noqa: C901
        name = str(section.__struct_config__.tag).replace("_", " ") if section.name is None else section.name
        match section:
            case sections.StopBonusRule():
                stops = self._stops(section.stops)
                return rules.StopBonus(name, stops, section.amount, section.visited, section.subsidy)
            case sections.CrossingBonusRule():
                hexes = self._hexes(section.stops)
                return rules.CrossingBonus(name, self.map.hexes if hexes is None else hexes, section.amount)
            case sections.RouteBonusRule():
                second = self._stops(section.second) if section.second else None
                return rules.RouteBonus(
                    name, self._stops(section.first), second, section.amount, section.extras
                )
            case sections.SubsidyRule():
                return rules.Subsidy(name, self._stops(section.stops))
            case sections.ForbidRule():
                return rules.Forbid(name, self._stops(section.stops))
            case sections.AtMostOneRule():
                return rules.AtMostOne(name, self._stops(section.stops))
            case sections.RequireRule():
                return rules.Require(name, self._stops(section.stops))
            case sections.NeedsTokenRule():
                return rules.NeedsToken(name, self._stops(section.stops))
            case sections.OnePerHexRule():
                return rules.OnePerHex(name, section.exempt)
            case sections.IdleRule():
                return rules.NeedsToken(name, Stops(hexes=()))
            case sections.MultiplyRule():
                return Multiply(name, section.amount)
            case _:
                assert_never(section)

    def _stops(self, section: sections.StopSet | sections.MarkedStopSet) -> Stops:
        return Stops(self._hexes(section), section.kinds, section.tokened)

    def _hexes(self, section: sections.HexSet) -> frozenset[str] | None:
        """None if any hex will do."""
        conditions = []
        if section.hexes is not None:
            conditions.append(frozenset(section.hexes))
        if section.regions is not None:
            conditions.append(frozenset(hex for region in section.regions for hex in self.regions[region]))
        if section.label is not None:
            hexes = self.map.hexes.values()
            conditions.append(frozenset(hex.id for hex in hexes if section.label in hex.printed.labels))
        return frozenset.intersection(*conditions) if conditions else None

    def _when(self, section: sections.RunConditions) -> When:
        flags = section.keyed_flags | section.flags
        self.flags_used.update(flags)
        when: list[frozenset[Condition]] = [frozenset({flag_condition(*flag)}) for flag in flags.items()]
        for key, value in asdict(section).items():
            if value is not None and key not in ("flags", *FlagKeys.__struct_fields__):
                choices = value if isinstance(value, tuple) else (value,)
                when.append(frozenset((key, choice) for choice in choices))
        return tuple(when)
