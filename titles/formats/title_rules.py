"""The sections of a title file that state its route rules, improvement and goals."""

from typing import Annotated

from hexgrid.errors import BadInput
from routes.model.train import BARRED_GAUGES, LENGTH, MULTIPLIER
from titles.formats.fields import (
    LIST_OR_LINE,
    AtMost,
    CompanyNames,
    Count,
    FlagName,
    HexName,
    HexNames,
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
)
from titles.formats.released import FlagKeys

GaugeName = Annotated[str, *one_of("gauge", BARRED_GAUGES)]
Multiplier = Annotated[Positive, AtMost(MULTIPLIER)]
_CompanyKind = Annotated[Text, Named("kind of company")]


class RunConditions(FlagKeys, frozen=True):
    """Holds when every key does. A key with a list holds if any of the list does."""

    private: PrivateNames | None = None
    option: OptionNames | None = None
    kind: Annotated[tuple[_CompanyKind, ...], OneLine("kind of company"), LIST_OR_LINE] | None = None
    region: RegionNames | None = None
    companies: CompanyNames | None = None
    phases: PhaseNames | None = None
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


class StopSet(HexSet, frozen=True):
    """The stops that meet every condition given."""

    kinds: StopKinds | None = None
    tokened: bool = False


class MarkedHexSet(HexSet, frozen=True):
    marker: MarkerName | None = None
    owned_marker: MarkerName | None = None

    def __post_init__(self) -> None:
        if self.marker and self.owned_marker:
            raise BadInput("give marker or owned_marker, not both")


class MarkedStopSet(MarkedHexSet, frozen=True):
    kinds: StopKinds | None = None
    tokened: bool = False


class _Rule(Section, frozen=True, kw_only=True, tag_field="rule"):
    name: Text | None = None
    when: TrainConditions = TrainConditions()


class StopBonusRule(_Rule, frozen=True, tag="stop_bonus"):
    stops: MarkedStopSet
    amount: Money
    visited: bool = False
    subsidy: bool = False
    multiplied: bool = False


class CrossingBonusRule(_Rule, frozen=True, tag="crossing_bonus"):
    stops: MarkedHexSet
    amount: Money
    multiplied: bool = False


class RouteBonusRule(_Rule, frozen=True, tag="route_bonus"):
    first: StopSet
    second: StopSet | None = None
    amount: Money = 0
    extras: dict[HexName, Money] = {}
    multiplied: bool = False


class SubsidyRule(_Rule, frozen=True, tag="subsidy"):
    stops: StopSet


class ForbidRule(_Rule, frozen=True, tag="forbid"):
    stops: StopSet


class AtMostOneRule(_Rule, frozen=True, tag="at_most_one"):
    stops: StopSet


class RequireRule(_Rule, frozen=True, tag="require"):
    stops: StopSet


class NeedsTokenRule(_Rule, frozen=True, tag="needs_token"):
    stops: StopSet


class OnePerHexRule(_Rule, frozen=True, tag="one_per_hex"):
    exempt: HexNames = ()


class IdleRule(_Rule, frozen=True, tag="idle"):
    pass


class MultiplyRule(_Rule, frozen=True, tag="multiply"):
    amount: Multiplier


RuleSection = (
    StopBonusRule
    | CrossingBonusRule
    | RouteBonusRule
    | SubsidyRule
    | ForbidRule
    | AtMostOneRule
    | RequireRule
    | NeedsTokenRule
    | OnePerHexRule
    | IdleRule
    | MultiplyRule
)


class ImprovementSection(Section, frozen=True):
    """Something that one of the company's trains gets. Any train may, so `when` cannot speak of trains."""

    name: Text
    when: RunConditions = RunConditions()
    small_stops: Annotated[Count, AtMost(LENGTH)] = 0
    per_visit: Money = 0


class GoalSection(Section, frozen=True):
    """Something that a company gains by visiting one of these stops."""

    stops: StopSet
    name: Text | None = None
    when: RunConditions = RunConditions()
