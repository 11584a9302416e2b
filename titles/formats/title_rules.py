"""These sections of a title file state its route rules, improvement and goals."""

from typing import Annotated

from hexgrid.support import limits
from hexgrid.support.errors import BadInput
from hexgrid.tile import GAUGES
from routes.model.rules import LENGTH, MULTIPLIER, PERCENT
from routes.model.run_rules import EDGE
from routes.model.train import BARRED_GAUGES, SHARE
from titles.formats import fields
from titles.formats.fields import Count, Money, Names, Positive, Section, Text, one_of

GaugeName = Annotated[str, *one_of("gauge", BARRED_GAUGES)]
Multiplier = Annotated[Positive, fields.AtMost(MULTIPLIER)]
Percent = Annotated[Positive, fields.AtMost(PERCENT)]


class RunConditions(Section, frozen=True):
    """These conditions hold when every key does. A key with a list holds if any of the list does."""

    private: Names[fields.PrivateName] | None = None
    option: Names[fields.OptionName] | None = None
    kind: Names[fields.CompanyKind] | None = None
    region: Names[fields.RegionName] | None = None
    companies: Names[fields.CompanyName] | None = None
    phases: Names[fields.PhaseName] | None = None
    owns: Names[fields.TrainName] | None = None
    token_at: Names[fields.HexName] | None = None
    no_token_at: Names[fields.HexName] | None = None
    no_token_among: Names[fields.HexName] = ()
    """The company has a token on none of these hexes."""
    flags: dict[fields.FlagName, bool] = {}


class TrainConditions(RunConditions, frozen=True):
    """These conditions may also speak of the train."""

    trains: Names[fields.TrainName] | None = None
    gauges: Names[GaugeName] | None = None
    first_run: bool | None = None


class HexSet(Section, frozen=True):
    """These are the hexes that meet every condition given."""

    hexes: Names[fields.HexName] | None = None
    regions: Names[fields.RegionName] | None = None
    label: Annotated[Text, fields.Named("label")] | None = None
    marker: fields.MarkerName | None = None
    owned_marker: fields.MarkerName | None = None
    no_marker: Names[fields.MarkerName] = ()
    token_of: fields.CompanyName | None = None
    tiles: Names[fields.TileName] | None = None

    def __post_init__(self) -> None:
        if self.marker and self.owned_marker:
            raise BadInput("give marker or owned_marker, not both")


class StopSet(HexSet, frozen=True):
    """These are the stops that meet every condition given."""

    kinds: Names[fields.StopKind] | None = None
    tokened: bool = False
    number: Count | None = None
    """This counts a tile's stops from 0."""
    charter: Annotated[str, *one_of("place on a charter", ("home", "home city", "destination"))] | None = None


StopSets = Annotated[tuple[StopSet, ...], fields.typed_as("array", "object")]


class _Rule(Section, frozen=True, kw_only=True, tag_field="rule"):
    name: Text | None = None
    when: TrainConditions = TrainConditions()


class StopBonusRule(_Rule, frozen=True, tag="stop_bonus"):
    stops: StopSet
    amount: fields.GainOrLoss | None = None
    visited: bool = False
    subsidy: bool = False
    multiplied: bool = False
    by_color: dict[fields.Color, Money] = {}
    """It pays the figure for the newest of these colours that is in play, in place of `amount`."""

    def __post_init__(self) -> None:
        if self.amount is None and not self.by_color:
            raise BadInput("give amount or by_color")


class CrossingBonusRule(_Rule, frozen=True, tag="crossing_bonus"):
    stops: HexSet
    amount: fields.GainOrLoss
    multiplied: bool = False
    gauge: Annotated[str, *one_of("gauge", GAUGES)] | None = None


class DistanceBonusRule(_Rule, frozen=True, tag="distance_bonus"):
    amount: Money


class RouteBonusRule(_Rule, frozen=True, tag="route_bonus"):
    first: StopSet
    second: StopSet | None = None
    amount: Money = 0
    extras: dict[fields.HexName, Money] = {}
    multiplied: bool = False
    again: bool = False
    subsidy: bool = False
    also: tuple[StopSet, ...] = ()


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
    hexes: Names[fields.HexName]

    def __post_init__(self) -> None:
        if len(set(self.hexes)) != 2:
            raise BadInput("hexes: expected two")


class SubsidyRule(_Rule, frozen=True, tag="subsidy"):
    stops: StopSet


class PaysOnlyRule(_Rule, frozen=True, tag="pays_only"):
    stops: StopSets


class MultiplyStopsRule(_Rule, frozen=True, tag="multiply_stops"):
    stops: StopSet
    amount: Annotated[Count, fields.AtMost(MULTIPLIER)]


class HexPaysOnceRule(_Rule, frozen=True, tag="hex_pays_once"):
    pass


class ScaleRule(_Rule, frozen=True, tag="scale"):
    percent: Percent
    multiple: Annotated[Positive, fields.AtMost(limits.REVENUE)] = 10
    round_up: bool = False


class ForbidRule(_Rule, frozen=True, tag="forbid"):
    stops: StopSet


class AtMostOneRule(_Rule, frozen=True, tag="at_most_one"):
    stops: StopSet


class RequireRule(_Rule, frozen=True, tag="require"):
    stops: StopSet
    visited: bool = False
    count: Annotated[Positive, fields.AtMost(LENGTH)] = 1


class RequireTwoRule(_Rule, frozen=True, tag="require_two"):
    hexes: Names[fields.HexName]


class EndsAtRule(_Rule, frozen=True, tag="ends_at"):
    stops: StopSets


class MinStopsRule(_Rule, frozen=True, tag="least_stops"):
    count: Annotated[Count, fields.AtMost(LENGTH)]


class OnePerHexRule(_Rule, frozen=True, tag="one_per_hex"):
    exempt: Names[fields.HexName] = ()


class ConsecutiveRule(_Rule, frozen=True, tag="consecutive"):
    pass


BonusSection = (
    StopBonusRule
    | CrossingBonusRule
    | RouteBonusRule
    | BestStopBonusRule
    | EndBonusRule
    | DistanceBonusRule
    | FeederBonusRule
    | TwinBonusRule
)
RestrictionSection = (
    ForbidRule | AtMostOneRule | RequireRule | EndsAtRule | MinStopsRule | OnePerHexRule | ConsecutiveRule
)
PaymentSection = SubsidyRule | PaysOnlyRule | MultiplyStopsRule | HexPaysOnceRule | ScaleRule
RouteSection = BonusSection | PaymentSection | RestrictionSection
"""These rules speak of one route, and so may stand inside another rule."""


class IfVisitsRule(_Rule, frozen=True, tag="if_visits"):
    stops: StopSet
    then: tuple[RouteSection, ...] = ()
    otherwise: tuple[RouteSection, ...] = ()
    both_ends: bool = False


class UnsharedRule(_Rule, frozen=True, tag="unshared"):
    stops: StopSet
    most: Annotated[Positive, fields.AtMost(LENGTH)] | None = None


class NeedsTokenRule(_Rule, frozen=True, tag="needs_token"):
    stops: StopSet


class IdleRule(_Rule, frozen=True, tag="idle"):
    pass


class MultiplyRule(_Rule, frozen=True, tag="multiply"):
    amount: Multiplier


class NoReturnRule(_Rule, frozen=True, tag="no_return"):
    pass


class ChangeTrainRule(_Rule, frozen=True, tag="change_train"):
    """Each key that is given takes the place of the train's own."""

    small_pays: fields.Length | None = None
    must_pay: Names[fields.StopKind] | None = None
    pays_last: Names[fields.StopKind] | None = None
    percent: Annotated[Count, fields.AtMost(SHARE)] | None = None


class RunAsOneRule(_Rule, frozen=True, tag="run_as_one"):
    trains: Names[fields.TrainName]


TrainSection = (
    RouteSection
    | IfVisitsRule
    | RequireTwoRule
    | UnsharedRule
    | NeedsTokenRule
    | IdleRule
    | MultiplyRule
    | NoReturnRule
    | ChangeTrainRule
    | RunAsOneRule
)


class _RunRule(Section, frozen=True, kw_only=True, tag_field="rule"):
    """It speaks of the whole run, so `when` cannot speak of one train."""

    name: Text | None = None
    when: RunConditions = RunConditions()


class ImprovementRule(_RunRule, frozen=True, tag="improvement"):
    small_stops: fields.Length = 0
    per_visit: Money = 0
    rules: tuple[BonusSection, ...] = ()
    not_for: Names[fields.TrainName] = ()
    per_private: bool = False
    multiplied: bool = False
    group: Text | None = None
    small_per_stop: Annotated[Count, fields.AtMost(LENGTH)] = 0
    free_hexes: HexSet | None = None
    replaces: tuple[Text, ...] = ()
    stops: fields.Length = 0
    skips: bool = False


class OneRouteRule(_RunRule, frozen=True, tag="one_route"):
    rules: tuple[RestrictionSection, ...]


class LoseATrainRule(_RunRule, frozen=True, tag="lose_a_train"):
    pass


class ExclusiveTrackRule(_RunRule, frozen=True, tag="exclusive_track"):
    hex: fields.HexName
    edges: tuple[Annotated[Count, fields.AtMost(EDGE)], ...]


class FirstCallBonusRule(_RunRule, frozen=True, tag="first_call_bonus"):
    places: tuple[Names[fields.HexName], ...]
    marker: fields.MarkerName
    amount: Money
    split: dict[fields.HexName, Names[fields.HexName]] = {}
    """Each stop of such a hex, in order, belongs to the place of the hex listed for it."""


class MarkerIncomeRule(_RunRule, frozen=True, tag="marker_income"):
    marker: fields.MarkerName
    amount: Money
    needs_train: bool = False


class FreeEdgeRule(_RunRule, frozen=True, tag="free_edge"):
    hexes: Names[fields.HexName]


class HomeRule(_RunRule, frozen=True, tag="home"):
    stops: StopSet = StopSet(charter="home", tokened=True)


class MeetingRule(_RunRule, frozen=True, tag="meeting"):
    pass


class OnePassRule(_RunRule, frozen=True, tag="one_pass"):
    pass


class SharedTrackRule(_RunRule, frozen=True, tag="shared_track"):
    pass


class PaidOnceRule(_RunRule, frozen=True, tag="paid_once"):
    pass


class CoveredHexesRule(_RunRule, frozen=True, tag="covered_hexes"):
    amount: Money
    trains: Names[fields.TrainName] | None = None
    subsidy: bool = False


class ChainsRule(_RunRule, frozen=True, tag="chains"):
    trains: Names[fields.TrainName]
    per_hex: Money = 0
    short: Names[fields.TrainName] = ()
    ports: StopSet = StopSet(hexes=())
    port_per_hex: Money = 0


class GroupBonusRule(_RunRule, frozen=True, tag="group_bonus"):
    first: StopSet
    second: StopSet
    amount: Money | None = None
    by_color: dict[fields.Color, Money] = {}
    """It pays the figure for the newest of these colours that is in play, in place of `amount`."""

    def __post_init__(self) -> None:
        if self.amount is None and not self.by_color:
            raise BadInput("give amount or by_color")


class RiderRule(_RunRule, frozen=True, tag="rider"):
    trains: Names[fields.TrainName]
    stops: StopSet = StopSet()


JoinedSection = (
    HomeRule
    | MeetingRule
    | OnePassRule
    | SharedTrackRule
    | PaidOnceRule
    | CoveredHexesRule
    | ChainsRule
    | GroupBonusRule
    | RiderRule
)
"""These rules bind a run's routes to each other."""
RunSection = (
    ImprovementRule
    | OneRouteRule
    | LoseATrainRule
    | ExclusiveTrackRule
    | FirstCallBonusRule
    | MarkerIncomeRule
    | FreeEdgeRule
    | JoinedSection
)
RuleSection = TrainSection | RunSection


class ImprovementSection(Section, frozen=True):
    """This is a title's one improvement, as a section of its own."""

    name: Text
    when: RunConditions = RunConditions()
    small_stops: fields.Length = 0
    per_visit: Money = 0

    def as_rule(self) -> ImprovementRule:
        return ImprovementRule(self.small_stops, self.per_visit, name=self.name, when=self.when)


class FixedIncome(Section, frozen=True):
    """This is income that no route changes. It is shared out with a run's revenue, and is no part of it."""

    amount: Money = 0
    by_flag: dict[fields.FlagName, Money] = {}
    """Each of these flags that is true adds its figure."""
    privates: bool = False
    """If true, each private that the company owns adds its income, and so pays nothing as a round opens."""
    needs_route: bool = False
    recorded: bool = False
    """If true, the site's record of a run has it, as `extra_revenue`."""
    when: RunConditions = RunConditions()


class GoalSection(Section, frozen=True):
    """A goal is something that a company gains by visiting one of these stops."""

    stops: StopSet
    name: Text | None = None
    when: RunConditions = RunConditions()
