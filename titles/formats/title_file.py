"""The title format. docs/title-files.md describes it."""

from typing import Annotated, Any, cast

import msgspec

from hexgrid.coordinates import OFFSETS
from hexgrid.language import parse_tile
from hexgrid.support.errors import BadInput, quote
from hexgrid.support.limits import UNLIMITED
from routes.model.rules import LENGTH
from routes.model.train import SMALL_KINDS, Gauge, Train
from titles.formats import values
from titles.formats.fields import (
    AtMost,
    ByPlayers,
    Color,
    Count,
    HexName,
    HexNames,
    Inherited,
    Length,
    MarkerName,
    Money,
    Named,
    OptionNames,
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
    for_every_key,
    format_number,
    is_any,
    one_of,
    typed_as,
)
from titles.formats.following_rules import Following
from titles.formats.game_facts import GameFacts
from titles.formats.title_rules import GaugeName, GoalSection, ImprovementSection, Multiplier, RuleSection
from titles.formats.track_rules import PrivateLays, TokenSection, TrackSection

FORMAT = 2
POWERS = ("mine", "bridge", "mill", "engineers", "station", "mail")


def _tile_string(code: str) -> str:
    return parse_tile(code).code


def _currency(value: object) -> str:
    if values.text(value).count("{}") != 1:
        raise BadInput(f'{quote(value)} must mark the place of the amount with {{}}, as in "${{}}"')
    return values.text(value)


TileString = Annotated[str, ReadBy(_tile_string)]


class HexSection(Section, frozen=True):
    """What is printed on a hex. The tile string alone will do."""

    name: Text = ""
    color: Color = "white"
    code: TileString = ""
    special: bool = False
    """Whether a tile of its own may go there, though its colour is one that takes none."""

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
        return {} if is_any(value) else {"count": value}

    def __post_init__(self) -> None:
        if (self.color is None) != (self.code is None):
            raise BadInput(f"key {'code' if self.color else 'color'!r} is missing")


class Phase(Section, frozen=True):
    colors: tuple[Color, ...]
    on: TrainName | None = None
    """The train whose first sale starts it."""
    train_limit: Annotated[dict[Text, Count], SpeltOut(for_every_key), typed_as("object", "integer")] = {}
    """By kind of company; "" stands for every kind."""
    operating_rounds: Positive = 2
    sizes: tuple[Positive, ...] = ()
    """The numbers of shares with which a company may start."""
    values: Texts = ()
    """The names under which stops list what they pay now, oldest first, where those are not `colors`."""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.values or self.colors

    def train_limit_for(self, kind: str) -> int | None:
        return self.train_limit.get(kind, self.train_limit.get(""))


class GaugeCosts(Section, frozen=True):
    broad: Multiplier = 1
    narrow: Multiplier = 1


class TrainType(Section, frozen=True):
    stops: Length | None = None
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
    count_by_players: ByPlayers = {}
    not_for: Texts = ()
    """These kinds of company may not own it."""
    hexes: Length | None = None
    gauge_costs: GaugeCosts | None = None
    local: bool = False
    track_class: Text = ""

    def __post_init__(self) -> None:
        if self.stops is None and self.hexes is None:
            raise BadInput("key 'stops' is missing")
        if self.gauge_costs and self.hexes is None:
            raise BadInput("gauge_costs are for a train that counts hexes")

    def train(self, name: str) -> Train:
        return Train(
            name,
            stops=UNLIMITED if self.stops is None else self.stops,
            small_stops=self.small_stops,
            pays=self.pays,
            small_pays=self.small_pays,
            must_pay=self.must_pay,
            small=self.small,
            gauge=cast(Gauge, self.gauge),
            multiplier=self.multiplier,
            column=self.column,
            hexes=self.hexes,
            gauge_costs=(self.gauge_costs.broad, self.gauge_costs.narrow) if self.gauge_costs else None,
            local=self.local,
            track_class=self.track_class,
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
    second_home: HexName | None = None
    reserves: HexName | None = None
    """A city besides its home that keeps a slot for it, until the last phase."""
    neutral_tokens: bool = False
    """Whether the neutral tokens are its own."""
    buys_trains: bool = True
    """Whether it is a player who decides to buy it one."""
    extra_trains: Count = 0
    """It may own this many beyond the phase's limit."""
    site_minor: bool = False
    """It is true if 18xx.games counts it as a minor, where most so-called minors are corporations there."""

    @property
    def is_minor_on_site(self) -> bool:
        return self.site_minor or self.kind == "independent"


class Private(Section, frozen=True):
    name: Text = ""
    value: Money = 0
    income: Money = 0
    power: Annotated[str, *one_of("power", POWERS)] | None = None
    uses: Positive = 1
    amount: Money = 0
    hexes: HexNames = ()
    blocks: HexNames = ()
    """They take no tile while a player owns it."""
    marker: MarkerName | None = None
    """What it puts on a hex, if that has not its own name."""
    token: Annotated[Text, Named("owner of a token")] | None = None
    """Whose token it places, if not its owner's."""
    lays: Annotated[PrivateLays, Inherited()] | None = None
    uses_lay: bool = False
    """Whether a tile that it lays counts as one of the turn's."""
    adds_slot: bool = False
    """Whether that token may go into a full city."""
    train: Text | None = None
    """The id of the train that it turns into when a company gets it."""


class Flag(Section, frozen=True):
    """Something that is true or not of a position, and on which rules may depend."""

    phrase: Text
    """How a report's heading says it."""
    of: Annotated[str, *one_of("holder of a flag", ("company", "game"))] = "game"
    lasts: Annotated[str, *one_of("life of a flag", ("for good", "to the next run", "for an extra run"))] = (
        "for good"
    )
    """In a followed game."""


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
    obsolete_trains_count: bool = False
    shares: tuple[Positive, ...] = (10,)
    currency: Annotated[str, ReadBy(_currency)] = "{}"
    full_name: Text | None = None
    aliases: Texts = ()
    game: GameFacts | None = None
    letters: Annotated[str, *one_of("meaning of letters", ("columns", "rows"))] | None = None
    track: Annotated[TrackSection, Inherited()] | None = None
    tokens: Annotated[TokenSection, Inherited()] | None = None
    following: Annotated[Following, Inherited()] | None = None
    extends: Text | None = None
    without: dict[Text, Texts] = {}
    variants: dict[Annotated[Text, Named("option")], dict[Text, Any]] = {}
    implied: dict[Annotated[Text, Named("option")], OptionNames] = {}
    format: Annotated[int, *format_number("title file", FORMAT)] = 1
    schema: Any = msgspec.field(default=None, name="$schema")
