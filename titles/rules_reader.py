"""Reads the `rules` and `improvement` sections of a title file."""

from collections.abc import Callable
from typing import NamedTuple

from hexgrid.errors import BadInput
from hexgrid.tile import STOP_KINDS
from routes import rules
from routes.rules import Stops
from routes.train import BARRED_GAUGES, MULTIPLIER, Improvement
from titles import values
from titles.route_rules import Fact, Multiply, TitleImprovement, TitleRule, When
from titles.title import Title
from titles.values import Table, flag, money, names_of, one_of, table_of, text

# The keys that each kind of rule takes, besides `rule`, `name` and `when`.
RULE_KEYS = {
    "stop_bonus": ("stops", "amount", "visited", "subsidy", "multiplied"),
    "crossing_bonus": ("stops", "amount", "multiplied"),
    "route_bonus": ("first", "second", "amount", "extras", "multiplied"),
    "subsidy": ("stops",),
    "forbid": ("stops",),
    "at_most_one": ("stops",),
    "require": ("stops",),
    "needs_token": ("stops",),
    "one_per_hex": ("exempt",),
    "idle": (),
    "multiply": ("amount",),
}
WHEN_FLAGS = ("tender", "last_round", "first_run")
WHEN_KEYS = ("private", "option", "kind", "region", "companies", "phases", "trains", "gauges", *WHEN_FLAGS)
STOPS_KEYS = ("hexes", "regions", "label", "kinds", "tokened")
MARKER_KEYS = ("marker", "owned_marker")
IMPROVEMENT_KEYS = ("name", "when", "small_stops", "per_visit")

_ON_STOPS: dict[str, Callable[[str, Stops], rules.Rule]] = {
    "subsidy": rules.Subsidy,
    "forbid": rules.Forbid,
    "at_most_one": rules.AtMostOne,
    "require": rules.Require,
    "needs_token": rules.NeedsToken,
}


class _Selection(NamedTuple):
    stops: Stops
    marker: str | None = None
    owned: bool = False


class RulesReader:
    """`title` is the rest of the file, which supplies the names that rules may use."""

    def __init__(self, title: Title) -> None:
        self.title = title
        self.hexes = names_of("hex", title.map.hexes)

    def rule(self, value: object) -> TitleRule:
        with Table(value, ("rule",), others=True) as head:
            kind = head.need("rule", one_of("rule", RULE_KEYS), "")
        with Table(value, ("rule", "name", "when", *RULE_KEYS[kind])) as given:
            name = given.get("name", text, kind.replace("_", " "))
            if kind in ("stop_bonus", "crossing_bonus"):
                rule = self._marked_bonus(kind, name, given)
            else:
                rule = TitleRule(self._plain_rule(kind, name, given))
            when, multiplied = given.get("when", self._when, ()), given.get("multiplied", flag, False)
        return rule._replace(when=when, multiplied=multiplied)

    def improvement(self, value: object) -> TitleImprovement:
        with Table(value, IMPROVEMENT_KEYS) as given:
            name, per_visit = given.need("name", text, ""), given.get("per_visit", money, 0)
            small_stops, when = given.get("small_stops", values.number, 0), given.get("when", self._when, ())
        if any(key in ("trains", "gauges", "first_run") for facts in when for key, _ in facts):
            raise BadInput("any train may take an improvement, so `when` cannot speak of trains")
        bonuses = [rules.StopBonus(name, Stops(), per_visit, visited=True)] if per_visit else []
        return TitleImprovement(Improvement(name, small_stops, bonuses), when)

    def _marked_bonus(self, kind: str, name: str, given: Table) -> TitleRule:
        crossing = kind == "crossing_bonus"
        keys = (*(("hexes", "regions", "label") if crossing else STOPS_KEYS), *MARKER_KEYS)
        stops, marker, owned = given.need("stops", lambda it: self._select(it, keys), _Selection(Stops()))
        amount = given.need("amount", money, 0)
        rule: rules.Rule
        if crossing:
            rule = rules.CrossingBonus(
                name, self.title.map.hexes if stops.hexes is None else stops.hexes, amount
            )
        else:
            visited, subsidy = given.get("visited", flag, False), given.get("subsidy", flag, False)
            rule = rules.StopBonus(name, stops, amount, visited, subsidy)
        return TitleRule(rule, marker=marker, owned=owned)

    def _plain_rule(self, kind: str, name: str, given: Table) -> rules.Rule | Multiply:
        if kind == "route_bonus":
            extras = given.get("extras", table_of(lambda hex, it: (self.title.hex(hex), money(it))), {})
            first, second = given.need("first", self._stops, Stops()), given.get("second", self._stops, None)
            return rules.RouteBonus(name, first, second, given.get("amount", money, 0), dict(extras.values()))
        if kind == "one_per_hex":
            return rules.OnePerHex(name, given.get("exempt", self.hexes, ()))
        if kind == "idle":
            return rules.NeedsToken(name, Stops(hexes=()))
        if kind == "multiply":
            return Multiply(name, given.need("amount", _multiplier, 1))
        return _ON_STOPS[kind](name, given.need("stops", self._stops, Stops()))

    def _stops(self, value: object) -> Stops:
        return self._select(value, STOPS_KEYS).stops

    def _select(self, value: object, keys: tuple[str, ...]) -> _Selection:
        title, marker = self.title, one_of("marker", self.title.markers)
        with Table(value, keys) as given:
            regions = given.get("regions", names_of("region", title.regions), None)
            listed = [
                given.get("hexes", self.hexes, None),
                given.get("label", self._labelled, None),
                None if regions is None else [hex for region in regions for hex in title.regions[region]],
            ]
            kinds = given.get("kinds", names_of("kind of stop", STOP_KINDS), None)
            tokened = given.get("tokened", flag, False)
            anyones, ours = given.get("marker", marker, None), given.get("owned_marker", marker, None)
        if anyones and ours:
            raise BadInput("give marker or owned_marker, not both")
        conditions = [frozenset(hexes) for hexes in listed if hexes is not None]
        hexes = frozenset.intersection(*conditions) if conditions else None
        return _Selection(Stops(hexes, kinds, tokened), anyones or ours, ours is not None)

    def _labelled(self, value: object) -> list[str]:
        hexes = self.title.map.hexes.values()
        label = values.choose(
            "label", value, sorted({label for hex in hexes for label in hex.printed.labels})
        )
        return [hex.id for hex in hexes if label in hex.printed.labels]

    def _when(self, value: object) -> When:
        title = self.title
        names = {
            "private": names_of("private", title.privates),
            "option": names_of("option", title.options),
            "kind": names_of("kind of company", sorted({each.kind for each in title.companies.values()})),
            "region": names_of("region", title.regions),
            "companies": names_of("company", title.companies),
            "phases": names_of("phase", title.phases),
            "trains": names_of("train", title.trains),
            "gauges": names_of("gauge", BARRED_GAUGES),
        }
        when: list[frozenset[Fact]] = []
        with Table(value, WHEN_KEYS) as given:
            for key, read in names.items():
                if key in given:
                    when.append(frozenset((key, name) for name in given.get(key, read, ())))
            when += [frozenset({(key, given.get(key, flag, True))}) for key in WHEN_FLAGS if key in given]
        return tuple(when)


def _multiplier(value: object) -> int:
    return rules.check_count(values.number(value), "a multiplier", MULTIPLIER, least=1)
