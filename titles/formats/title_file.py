"""This is the title format, which docs/title-files.md describes."""

from inspect import signature
from typing import Annotated, Any

import msgspec
from msgspec.structs import asdict

from hexgrid.coordinates import OFFSETS
from hexgrid.language import parse_tile
from hexgrid.support.errors import BadInput, quote
from hexgrid.support.limits import UNLIMITED, Limit
from routes.model.rules import LENGTH
from routes.model.train import SMALL_KINDS, Train
from titles.formats import fields, values
from titles.formats.fields import Count, Money, Names, Positive, Section, Text, one_of
from titles.formats.following_rules import Following
from titles.formats.game_facts import GameFacts
from titles.formats.title_rules import (
    FixedIncome,
    GaugeName,
    GoalSection,
    ImprovementSection,
    Multiplier,
    RuleSection,
)
from titles.formats.track_rules import PrivateLays, PrivateToken, PrivateTrain, TokenSection, TrackSection

FORMAT = 2
FLAG_LIVES = ("for good", "to the next run", "for an extra run")
BUILDING = ("tile", "token", "terrain", "train")
_TRAIN_KEYS = frozenset(signature(Train).parameters)
MARKING_POWERS = ("bridge", "port", "freight")
"""A private with one of these powers places markers of that name."""
_MONEY_POWERS = ("mail", "contract", "ponzi", "parachute", "subsidy")
POWERS = (*MARKING_POWERS, "mine", "mill", "engineers", "station", *_MONEY_POWERS)
PERCENT_OFF = Limit("percent off a price", 100)


def _currency(value: object) -> str:
    if values.text(value).count("{}") != 1:
        raise BadInput(f'{quote(value)} must mark the place of the amount with {{}}, as in "${{}}"')
    return values.text(value)


TileString = Annotated[str, fields.ReadBy(lambda code: parse_tile(code).code)]


class HexSection(Section, frozen=True):
    """This is what is printed on a hex. The tile string alone will do."""

    name: Text = ""
    color: fields.Color = "white"
    code: TileString = ""
    special: bool = False
    """A tile of its own may go there, though its colour is one that takes none."""

    short_types = ("string",)

    @classmethod
    def spelt_out(cls, value: object) -> object:
        return {"code": value} if isinstance(value, str) else value


class TileSection(Section, frozen=True):
    """This is a tile in the box. With no colour and code it is standard, and its count or "any" will do."""

    color: fields.Color | None = None
    code: TileString | None = None
    count: Count | None = None
    back: fields.TileName | None = None

    short_types = ("integer", "string")

    @classmethod
    def spelt_out(cls, value: object) -> object:
        if isinstance(value, dict):
            return value
        return {} if fields.is_any(value) else {"count": value}

    def __post_init__(self) -> None:
        if (self.color is None) != (self.code is None):
            raise BadInput(f"key {'code' if self.color else 'color'!r} is missing")


class Phase(Section, frozen=True):
    colors: tuple[fields.Color, ...]
    on: fields.TrainName | None = None
    """This is the train whose first sale starts it."""
    train_limit: fields.Figures = {}
    """The key is a kind of company or a size, such as "5 shares", and "" stands for every company."""
    limit_by_permit: Positive | None = None
    """A company may buy no train if it has this many that need the same permit."""
    operating_rounds: Positive = 2
    buy_privates: bool = False
    """If true, companies may buy privates from players."""
    one_new_train: bool = False
    """If true, a company may buy only one train from the bank in a turn."""
    sizes: tuple[Positive, ...] = ()
    """A company may start with these numbers of shares."""
    values: fields.Texts = ()
    """Stops list what they pay now under these names, oldest first, where those are not `colors`."""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.values or self.colors

    def train_limit_for(self, kind: str, shares: int | None = None) -> int | None:
        limits = self.train_limit
        return limits.get(f"{shares} shares", limits.get(kind, limits.get("")))


class GaugeCosts(Section, frozen=True):
    broad: Multiplier = 1
    narrow: Multiplier = 1


class TrainType(Section, frozen=True):
    stops: fields.Length | None = None
    small_stops: fields.Length = 0
    pays: Annotated[Positive, fields.AtMost(LENGTH)] | None = None
    small_pays: fields.Length = 0
    most_small_paid: fields.Length = UNLIMITED
    unpaid_token: bool = False
    must_pay: Names[fields.StopKind] = ()
    small: Names[fields.StopKind] = tuple(sorted(SMALL_KINDS))
    gauge: GaugeName = "any"
    multiplier: Multiplier = 1
    column: Text | None = None
    price: Money | None = None
    """It is None if the bank never sells it."""
    count: Count | None = None
    """It is None if the supply is unlimited."""
    reserved: Count = 0
    """The bank never sells this many of them, which are the first."""
    rusts_on: fields.TrainName | None = None
    rusted_by: Names[fields.TrainName] = ()
    """This version rusts as a card is bought as, or turned to, one of these. An export counts as each."""
    obsolete_on: fields.TrainName | None = None
    warranties: Count = 0
    """It comes with this many. Each turn uses one, and it does not rust until the last has gone."""
    permit: fields.FlagName | None = None
    """A company runs it only with this flag."""
    available_on: fields.PhaseName | None = None
    """From this phase it is on sale beside the bank's next train."""
    version_of: fields.TrainName | None = None
    """It shares the card of this type."""
    count_by_players: fields.Figures = {}
    extra_with: Names[fields.OptionName] = ()
    """Each of these options adds a copy."""
    needs_train: bool = False
    """If true, its owner must have another train and be within its limit, or else discards it."""
    trade_in: dict[fields.TrainName, Money] = {}
    """This is what each train takes off the price if it is traded in."""
    opening_for: fields.Texts = ()
    """These kinds of company may buy it as their first turn opens, and run it in that turn."""
    any_number: bool = False
    """If true, the treasury's `one_of_each_type` does not hold for it."""
    not_for: fields.Texts = ()
    """These kinds of company may not own it."""
    outside_limit: bool = False
    """If true, a company may own one, which does not count against its limit."""
    one_each: bool = False
    """If true, a company may own only one."""
    hexes: fields.Length | None = None
    gauge_costs: GaugeCosts | None = None
    local: bool = False
    large_ends: bool = False
    track_class: Text = ""
    may_run_as: fields.TrainName | None = None
    """One train in a run may run as this other type."""

    def __post_init__(self) -> None:
        if self.stops is None and self.hexes is None:
            raise BadInput("key 'stops' is missing")
        if self.gauge_costs and self.hexes is None:
            raise BadInput("gauge_costs are for a train that counts hexes")

    def train(self, name: str) -> Train:
        """Return the train, which takes every key that `Train` has a parameter for."""
        keys = {key: value for key, value in asdict(self).items() if key in _TRAIN_KEYS}
        if self.stops is None:
            keys["stops"] = UNLIMITED
        if self.gauge_costs:
            keys["gauge_costs"] = (self.gauge_costs.broad, self.gauge_costs.narrow)
        return Train(name, **keys)


class TrainDiscount(Section, frozen=True):
    """A company pays the bank this much less for its trains, perhaps only with a token on a hex."""

    percent: Annotated[Count, fields.AtMost(PERCENT_OFF)]
    token_at: fields.HexName | None = None


class Company(Section, frozen=True):
    name: Text = ""
    kind: Text = "major"
    region: fields.RegionName | None = None
    color: Text = "gray"
    shares: Positive | None = None
    certificates: tuple[Positive, ...] = ()
    """These are percentages, the president's first. By default that is two shares, and the others one."""
    in_pool: Count = 0
    """This many of its last certificates start in the pool."""
    float_percent: Positive | None = None
    train_discount: TrainDiscount | None = None
    cash: Money = 0
    """It has this as it comes into play."""
    payout: Count = 100
    """A dividend pays out this percentage of its revenue."""
    home: fields.HexName | None = None
    city: Count | None = None
    line: Names[fields.HexName] = ()
    """It builds from these hexes, with no token. They are kept for it while the private of its id is open."""
    chooses_city: bool = False
    """If true, it chooses among its home's cities even while they have no track."""
    founding_tile: fields.TileName | None = None
    """It first lays this tile, which brings its home token, on a hex with the tile's label."""
    destination: fields.HexName | None = None
    destination_city: Count | None = None
    """Its destination is this one of the cities printed there, and by default any."""
    forms: fields.CompanyName | None = None
    """This minor is associated with that major, which it may become."""
    tokens: Count | None = None
    token_costs: tuple[Money, ...] = ()
    conversion_tokens: Count = 0
    """It gains this many tokens as it grows to the title's largest size."""
    home_tiles: Names[fields.TileName] = ()
    """It may lay these on its home in any phase, and with no tile before them."""
    second_home: fields.HexName | None = None
    reserves: fields.HexName | None = None
    """This city, besides its home, keeps a slot for it until the last phase."""
    reserved_cost: Money | None = None
    """Its token in that city costs this, in any phase."""
    distant_cost: Money | None = None
    """For this, it may place that token with no track to the city."""
    neutral_tokens: bool = False
    """If true, the neutral tokens are its own."""
    places_tokens: bool = True
    """If false, its tokens come to it only by the rules."""
    buys_trains: bool = True
    """If true, it is a player who decides to buy it one."""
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
    debt: Money = 0
    """The player who drafts it pays this besides its value."""
    always_drafted: bool = False
    """If true, no draw at set-up leaves it out."""
    income: Money = 0
    shares: fields.Texts = ()
    """These certificates come with it, named as in an export, such as "PRR_1"."""
    share_draw: Positive | None = None
    """If given, only one of `shares` comes with it, chosen by that draw from the game's seed."""
    for_sale: bool = True
    """If false, no company may buy it."""
    buyers: Names[fields.CompanyKind] = ()
    """If any are given, only these kinds of company may get it."""
    from_phase: fields.PhaseName | None = None
    """A company may get it from this phase, whether or not the phase lets it buy privates."""
    closes_after: fields.PhaseName | None = None
    """In the 1858 family, it closes after the operating round in which this phase begins."""
    gives: fields.FlagName | None = None
    """In the 1880 family, the companies of the player who holds it have this flag."""
    lifts: fields.FlagName | None = None
    """In the 1880 family, its holder may take this flag from one company."""
    income_in: dict[fields.PhaseName, Money] = {}
    """It pays a company this in each of these phases, in place of its `income`."""
    savings: Money = 0
    """In each round it saves this times the phase's number for its acquirer, in the 1822 family."""
    upkeep: Money = 0
    """It costs its company this in each round, which the 1817 family counts as interest."""
    salvage: dict[fields.TrainName, Money] = {}
    """The bank pays its company this for each of its trains that rusts, or goes as obsolete."""
    royalties: dict[fields.TrainName, Money] = {}
    """The bank pays its company this, once, as any such train is bought, exported, discarded or rusted."""
    mail: bool = False
    """If true, it brings a subsidy that the 1822 family's exports may leave out."""
    token_price: Money | None = None
    """The token that it places costs this, and not what the company's next one does."""
    token_percent: Count = 100
    """Otherwise that token costs this percentage of the usual price."""
    extra_token: bool = False
    """If true, the token that it places is not one of the company's own."""
    waits_in: fields.Texts = ()
    """While it has `uses` left, these steps of its owner's turn wait for an action."""
    power: Annotated[str, *one_of("power", POWERS)] | None = None
    uses: Positive = 1
    amount: Money = 0
    hexes: Names[fields.HexName] = ()
    blocks: Names[fields.HexName] = ()
    """They take no tile while a player owns it."""
    reserves: fields.HexName | None = None
    city: Count = 0
    """This city of the hex that it `reserves` takes no token while a player owns it."""
    until: fields.PhaseName | None = None
    """From this phase it neither blocks nor reserves."""
    serves_closed: bool = False
    """If true, its player may close it at any time, and it is then a private of each company that they run.

    A tile on a hex that it `blocks` closes it too. Its city stays reserved.
    """
    marker: fields.MarkerName | None = None
    """It puts this on a hex, if that has not its own name."""
    token: fields.TokenOwner | None = None
    """It places this company's token, if not its owner's."""
    lays: Annotated[PrivateLays, fields.Inherited()] | None = None
    places: Annotated[PrivateToken, fields.Inherited()] | None = None
    buys: Annotated[PrivateTrain, fields.Inherited()] | None = None
    unplanned: bool = False
    """If true, it has a power that could raise a run, and that is no move of a snapshot."""
    supplies: fields.Texts = ()
    """Each of its `uses` lets its company lay one of these resources."""
    by_president: bool = False
    """If true, its power serves the companies of the player who holds it."""
    uses_lay: bool = False
    """If true, a tile that it lays counts as one of the turn's."""
    adds_slot: bool = False
    """If true, that token may go into a full city."""
    train: Text | None = None
    """This is the id of the train that it turns into when a company gets it."""


class Flag(Section, frozen=True):
    """This is something that is true or not of a position, and on which rules may depend."""

    phrase: Text
    """This is how a report's heading says it."""
    of: Annotated[str, *one_of("holder of a flag", ("company", "game"))] = "game"
    lasts: Annotated[str, *one_of("life of a flag", FLAG_LIVES)] = "for good"
    """This applies in a followed game."""
    price: Money | None = None
    """A company may buy it for this, once no player holds `private`, while fewer than `count` have it."""
    private: fields.PrivateName | None = None
    count: Count | None = None
    in_place_of: Annotated[str, *one_of("move", ("tile", "token"))] | None = None
    """Buying it takes one of the turn's lays, or its token."""
    opens: fields.HexName | None = None
    """A buyer needs track up to this hex, and the track on it gives reach only to a company with the flag."""
    at_destination: bool = False
    """If true, a buyer needs track to its destination."""
    leases: bool = False
    """If true, a company with the flag and no train runs the bank's cheapest, which stays in the bank."""
    bars: Names[Annotated[str, *one_of("kind of building", BUILDING)]] = ()
    """A company with the flag lays no tile, places no token, pays for no terrain, or buys no train."""
    bars_in: Names[fields.PhaseName] | None = None
    """If given, it bars that only in these phases."""


class TitleFile(Section, frozen=True):
    """This is one 18xx game's map, components and route rules."""

    name: Text
    layout: Annotated[str, *one_of("layout", OFFSETS)]
    hexes: dict[Text, HexSection]
    phases: dict[Text, Phase]
    trains: dict[Text, TrainType]
    tiles: dict[Text, TileSection] = {}
    companies: dict[Text, Company] = {}
    privates: dict[Text, Private] = {}
    regions: dict[Text, Names[fields.HexName]] = {}
    markers: fields.Texts = ()
    options: fields.Texts = ()
    flags: dict[Text, Flag] = {}
    rules: tuple[RuleSection, ...] = ()
    improvement: ImprovementSection | None = None
    goals: dict[Text, GoalSection] = {}
    fixed_income: dict[Text, FixedIncome] = {}
    combined_trains: bool = False
    obsolete_trains_count: bool = False
    keeps_excess_trains: bool = False
    shares: tuple[Positive, ...] = (10,)
    currency: Annotated[str, fields.ReadBy(_currency)] = "{}"
    full_name: Text | None = None
    aliases: fields.Texts = ()
    game: GameFacts | None = None
    letters: Annotated[str, *one_of("meaning of letters", ("columns", "rows"))] | None = None
    track: Annotated[TrackSection, fields.Inherited()] | None = None
    tokens: Annotated[TokenSection, fields.Inherited()] | None = None
    following: Annotated[Following, fields.Inherited()] | None = None
    extends: Text | None = None
    without: dict[Text, fields.Texts] = {}
    variants: dict[fields.OptionName, dict[Text, Any]] = {}
    implied: dict[fields.OptionName, Names[fields.OptionName]] = {}
    format: Annotated[int, *fields.format_number("title file", FORMAT)] = 1
    schema: Any = msgspec.field(default=None, name="$schema")
