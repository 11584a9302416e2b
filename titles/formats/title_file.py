"""The title format. docs/titles.md describes it."""

from typing import Annotated, Any, cast

import msgspec

from hexgrid.coordinates import OFFSETS
from hexgrid.errors import BadInput, quote
from hexgrid.language import parse_tile
from hexgrid.limits import UNLIMITED
from routes.model.train import LENGTH, SMALL_KINDS, Gauge, Train
from titles.formats import values
from titles.formats.fields import (
    AtMost,
    Color,
    Count,
    HexName,
    HexNames,
    Money,
    PhaseName,
    Positive,
    ReadBy,
    RegionName,
    Section,
    SpeltOut,
    StopKinds,
    Text,
    Texts,
    TileName,
    TrainName,
    format_number,
    one_of,
    typed_as,
)
from titles.formats.game_facts import GameFacts
from titles.formats.title_rules import GaugeName, GoalSection, ImprovementSection, Multiplier, RuleSection

FORMAT = 2
POWERS = ("mine", "bridge", "mill", "engineers", "station", "mail")


def _is_any(value: object) -> bool:
    return isinstance(value, str) and values.fold(value) == "any"


def _unlimited_if_any(value: object) -> object:
    return UNLIMITED if _is_any(value) else value


def _for_every_kind(limit: object) -> object:
    return limit if isinstance(limit, dict) else {"": limit}


def _tile_string(code: str) -> str:
    return parse_tile(code).code


def _currency(value: object) -> str:
    if values.text(value).count("{}") != 1:
        raise BadInput(f'{quote(value)} must mark the place of the amount with {{}}, as in "${{}}"')
    return values.text(value)


TileString = Annotated[str, ReadBy(_tile_string)]
Length = Annotated[
    Count, AtMost(LENGTH), SpeltOut(_unlimited_if_any), typed_as("integer", "string", pattern="^any$")
]


class HexSection(Section, frozen=True):
    """What is printed on a hex. The tile string alone will do."""

    name: Text = ""
    color: Color = "white"
    code: TileString = ""

    short_types = ("string",)

    @classmethod
    def spelt_out(cls, value: object) -> object:
        return {"code": value} if isinstance(value, str) else value


class TileSection(Section, frozen=True):
    """A tile in the box. With no colour and code it is the standard tile, and its count or "any" will do."""

    color: Color | None = None
    code: TileString | None = None
    count: Count | None = None
    back: TileName | None = None

    short_types = ("integer", "string")

    @classmethod
    def spelt_out(cls, value: object) -> object:
        if isinstance(value, dict):
            return value
        return {} if _is_any(value) else {"count": value}

    def __post_init__(self) -> None:
        if (self.color is None) != (self.code is None):
            raise BadInput(f"key {'code' if self.color else 'color'!r} is missing")


class Phase(Section, frozen=True):
    colors: tuple[Color, ...]
    on: TrainName | None = None
    """The train whose first sale starts it."""
    train_limit: Annotated[dict[Text, Count], SpeltOut(_for_every_kind), typed_as("object", "integer")] = {}
    """By kind of company; "" stands for every kind."""
    operating_rounds: Positive = 2
    sizes: tuple[Positive, ...] = ()
    """The numbers of shares with which a company may start."""

    def train_limit_for(self, kind: str) -> int | None:
        return self.train_limit.get(kind, self.train_limit.get(""))


class TrainType(Section, frozen=True):
    stops: Length
    small_stops: Length = 0
    pays: Annotated[Positive, AtMost(LENGTH)] | None = None
    small_pays: Length = 0
    must_pay: StopKinds = ()
    small: StopKinds = tuple(sorted(SMALL_KINDS))
    gauge: GaugeName = "any"
    multiplier: Multiplier = 1
    column: Text | None = None
    price: Money | None = None
    """None if the bank never sells it."""
    count: Count | None = None
    """None if the supply is unlimited."""
    rusts_on: TrainName | None = None
    obsolete_on: TrainName | None = None
    available_on: PhaseName | None = None
    """The phase from which it is on sale beside the bank's next train."""
    version_of: TrainName | None = None
    """The type whose card it shares."""

    def train(self, name: str) -> Train:
        return Train(
            name,
            stops=self.stops,
            small_stops=self.small_stops,
            pays=self.pays,
            small_pays=self.small_pays,
            must_pay=self.must_pay,
            small=self.small,
            gauge=cast(Gauge, self.gauge),
            multiplier=self.multiplier,
            column=self.column,
        )


class Company(Section, frozen=True):
    name: Text = ""
    kind: Text = "major"
    region: RegionName | None = None
    color: Text = "gray"
    shares: Positive | None = None
    payout: Count = 100
    """The percentage of its revenue that a dividend pays out."""
    home: HexName | None = None
    city: Count | None = None
    destination: HexName | None = None
    tokens: Count | None = None
    token_costs: tuple[Money, ...] = ()


class Private(Section, frozen=True):
    name: Text = ""
    value: Money = 0
    income: Money = 0
    power: Annotated[str, *one_of("power", POWERS)] | None = None
    uses: Positive = 1
    amount: Money = 0
    hexes: HexNames = ()


class Flag(Section, frozen=True):
    """Something that is true or not of a position, and on which rules may depend."""

    phrase: Text
    """How a report's heading says it."""
    of: Annotated[str, *one_of("holder of a flag", ("company", "game"))] = "game"


class TitleFile(Section, frozen=True):
    """One 18xx game's map, components and route rules."""

    name: Text
    layout: Annotated[str, *one_of("layout", OFFSETS)]
    hexes: dict[Text, HexSection]
    phases: dict[Text, Phase]
    trains: dict[Text, TrainType]
    tiles: dict[Text, TileSection] = {}
    companies: dict[Text, Company] = {}
    privates: dict[Text, Private] = {}
    regions: dict[Text, HexNames] = {}
    markers: Texts = ()
    options: Texts = ()
    flags: dict[Text, Flag] = {}
    rules: tuple[RuleSection, ...] = ()
    improvement: ImprovementSection | None = None
    goals: dict[Text, GoalSection] = {}
    combined_trains: bool = False
    shares: tuple[Positive, ...] = (10,)
    currency: Annotated[str, ReadBy(_currency)] = "{}"
    full_name: Text | None = None
    aliases: Texts = ()
    game: GameFacts | None = None
    format: Annotated[int, *format_number("title file", FORMAT)] = 1
    schema: Any = msgspec.field(default=None, name="$schema")
