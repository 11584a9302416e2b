"""The sections of a title file that state its route rules, improvement and goals."""

from typing import Annotated

from hexgrid.support import limits
from hexgrid.support.errors import BadInput
from routes.model.rules import LENGTH, MULTIPLIER, PERCENT
from routes.model.run_rules import EDGE
from routes.model.train import BARRED_GAUGES
from titles.formats.fields import (
    LIST_OR_LINE,
    AtMost,
    CompanyKinds,
    CompanyName,
    CompanyNames,
    Count,
    FlagName,
    GainOrLoss,
    HexName,
    HexNames,
    Length,
    MarkerName,
    Money,
    Named,
    OneLine,
    OptionNames,
    PhaseNames,
    Positive,
    PrivateNames,
    RegionNames,
    Section,
    StopKinds,
    Text,
    TrainNames,
    one_of,
    typed_as,
)
from titles.formats.released import FlagKeys

GaugeName = Annotated[str, *one_of("gauge", BARRED_GAUGES)]
Multiplier = Annotated[Positive, AtMost(MULTIPLIER)]
Percent = Annotated[Positive, AtMost(PERCENT)]


class RunConditions(FlagKeys, frozen=True):
    """Holds when every key does. A key with a list holds if any of the list does."""

    private: PrivateNames | None = None
    option: OptionNames | None = None
    kind: CompanyKinds | None = None
    region: RegionNames | None = None
    companies: CompanyNames | None = None
    phases: PhaseNames | None = None
    owns: TrainNames | None = None
    token_at: HexNames | None = None
    no_token_at: HexNames | None = None
    flags: dict[FlagName, bool] = {}


class TrainConditions(RunConditions, frozen=True):
    """Conditions that may also speak of the train."""

    trains: TrainNames | None = None
    gauges: Annotated[tuple[GaugeName, ...], OneLine("gauge"), LIST_OR_LINE] | None = None
    first_run: bool | None = None


class HexSet(Section, frozen=True):
    """The hexes that meet every condition given."""

    hexes: HexNames | None = None
    regions: RegionNames | None = None
    label: Annotated[Text, Named("label")] | None = None
    marker: MarkerName | None = None
    owned_marker: MarkerName | None = None
    token_of: CompanyName | None = None

    def __post_init__(self) -> None:
        if self.marker and self.owned_marker:
            raise BadInput("give marker or owned_marker, not both")


class StopSet(HexSet, frozen=True):
    """The stops that meet every condition given."""

    kinds: StopKinds | None = None
    tokened: bool = False
    charter: Annotated[str, *one_of("place on a charter", ("home", "home city", "destination"))] | None = None


StopSets = Annotated[tuple[StopSet, ...], typed_as("array", "object")]


class _Rule(Section, frozen=True, kw_only=True, tag_field="rule"):
    name: Text | None = None
    when: TrainConditions = TrainConditions()


class StopBonusRule(_Rule, frozen=True, tag="stop_bonus"):
    stops: StopSet
    amount: GainOrLoss
    visited: bool = False
    subsidy: bool = False
    multiplied: bool = False


class CrossingBonusRule(_Rule, frozen=True, tag="crossing_bonus"):
    stops: HexSet
    amount: Money
    multiplied: bool = False


class RouteBonusRule(_Rule, frozen=True, tag="route_bonus"):
    first: StopSet
    second: StopSet | None = None
    amount: Money = 0
    extras: dict[HexName, Money] = {}
    multiplied: bool = False
    again: bool = False


class BestStopBonusRule(_Rule, frozen=True, tag="best_stop_bonus"):
    first: StopSet
    second: StopSet


class EndBonusRule(_Rule, frozen=True, tag="end_bonus"):
    stops: StopSet = StopSet()
    percent: Percent = 100
    subsidy: bool = False


class FeederBonusRule(_Rule, frozen=True, tag="feeder_bonus"):
    pass


class TwinBonusRule(_Rule, frozen=True, tag="twin_bonus"):
    hexes: HexNames

    def __post_init__(self) -> None:
        if len(set(self.hexes)) != 2:
            raise BadInput("hexes: expected two")


class SubsidyRule(_Rule, frozen=True, tag="subsidy"):
    stops: StopSet


class PaysOnlyRule(_Rule, frozen=True, tag="pays_only"):
    stops: StopSets


class MultiplyStopsRule(_Rule, frozen=True, tag="multiply_stops"):
    stops: StopSet
    amount: Annotated[Count, AtMost(MULTIPLIER)]


class ScaleRule(_Rule, frozen=True, tag="scale"):
    percent: Percent
    multiple: Annotated[Positive, AtMost(limits.REVENUE)] = 10
    round_up: bool = False


class ForbidRule(_Rule, frozen=True, tag="forbid"):
    stops: StopSet


class AtMostOneRule(_Rule, frozen=True, tag="at_most_one"):
    stops: StopSet


class RequireRule(_Rule, frozen=True, tag="require"):
    stops: StopSet
    visited: bool = False


class EndsAtRule(_Rule, frozen=True, tag="ends_at"):
    stops: StopSets


class MinStopsRule(_Rule, frozen=True, tag="least_stops"):
    count: Annotated[Count, AtMost(LENGTH)]


class OnePerHexRule(_Rule, frozen=True, tag="one_per_hex"):
    exempt: HexNames = ()


class ConsecutiveRule(_Rule, frozen=True, tag="consecutive"):
    pass


BonusSection = (
    StopBonusRule
    | CrossingBonusRule
    | RouteBonusRule
    | BestStopBonusRule
    | EndBonusRule
    | FeederBonusRule
    | TwinBonusRule
)
RestrictionSection = (
    ForbidRule | AtMostOneRule | RequireRule | EndsAtRule | MinStopsRule | OnePerHexRule | ConsecutiveRule
)
RouteSection = BonusSection | SubsidyRule | PaysOnlyRule | MultiplyStopsRule | ScaleRule | RestrictionSection
"""The rules that speak of one route, and so may stand inside another rule."""


class IfVisitsRule(_Rule, frozen=True, tag="if_visits"):
    stops: StopSet
    then: tuple[RouteSection, ...] = ()
    otherwise: tuple[RouteSection, ...] = ()


class UnsharedRule(_Rule, frozen=True, tag="unshared"):
    stops: StopSet


class NeedsTokenRule(_Rule, frozen=True, tag="needs_token"):
    stops: StopSet


class IdleRule(_Rule, frozen=True, tag="idle"):
    pass


class MultiplyRule(_Rule, frozen=True, tag="multiply"):
    amount: Multiplier


class RunAsOneRule(_Rule, frozen=True, tag="run_as_one"):
    trains: TrainNames


TrainSection = (
    RouteSection | IfVisitsRule | UnsharedRule | NeedsTokenRule | IdleRule | MultiplyRule | RunAsOneRule
)


class _RunRule(Section, frozen=True, kw_only=True, tag_field="rule"):
    """It speaks of the whole run, so `when` cannot speak of one train."""

    name: Text | None = None
    when: RunConditions = RunConditions()


class ImprovementRule(_RunRule, frozen=True, tag="improvement"):
    small_stops: Length = 0
    per_visit: Money = 0
    rules: tuple[BonusSection, ...] = ()
    not_for: TrainNames = ()
    per_private: bool = False


class OneRouteRule(_RunRule, frozen=True, tag="one_route"):
    rules: tuple[RestrictionSection, ...]


class LoseATrainRule(_RunRule, frozen=True, tag="lose_a_train"):
    pass


class ExclusiveTrackRule(_RunRule, frozen=True, tag="exclusive_track"):
    hex: HexName
    edges: tuple[Annotated[Count, AtMost(EDGE)], ...]


RunSection = ImprovementRule | OneRouteRule | LoseATrainRule | ExclusiveTrackRule
RuleSection = TrainSection | RunSection


class ImprovementSection(Section, frozen=True):
    """A title's one improvement, as a section of its own."""

    name: Text
    when: RunConditions = RunConditions()
    small_stops: Length = 0
    per_visit: Money = 0

    def as_rule(self) -> ImprovementRule:
        return ImprovementRule(self.small_stops, self.per_visit, name=self.name, when=self.when)


class GoalSection(Section, frozen=True):
    """Something that a company gains by visiting one of these stops."""

    stops: StopSet
    name: Text | None = None
    when: RunConditions = RunConditions()
