"""The `following` section of a title file: what changes on the board with no action in an export."""

from typing import Annotated

from hexgrid.support.errors import BadInput
from titles.formats.fields import (
    LIST_OR_LINE,
    ByPlayers,
    Color,
    CompanyName,
    CompanyNames,
    Count,
    FlagName,
    HexName,
    HexNames,
    MarkerName,
    MarkerNames,
    Named,
    OptionNames,
    PhaseName,
    PhaseNames,
    Positive,
    PrivateName,
    PrivateNames,
    Section,
    Text,
    TileName,
    TileNames,
    TrainNames,
    one_of,
    typed_as,
)
from titles.formats.position_file import LayEntry, TokenEntry

FAMILIES = ("1822", "1846", "1856", "1867", "1882", "18Ireland", "18MEX", "18NewEngland")
HOME_TIMES = ("first turn", "start of round", "float", "par", "bid", "set-up")
BANKRUPTCIES = (
    "ends the game",
    "closes the company",
    "closes the player's companies",
    "closes the player's minors",
)
MOMENTS = (
    *(
        "set-up",
        "train",
        "private bought",
        "start of round",
        "end of round",
        "end of set",
        "stock round",
        "first turn",
    ),
    *("lay_tile", "place_token", "assign", "choose", "choose_ability", "special_buy", "buy_train"),
)
_Numbers = Annotated[tuple[Count, ...], typed_as("array", "integer")]


class Draw(Section, frozen=True):
    """Shuffles these companies by the game's seed, and leaves out the first."""

    among: CompanyNames
    count: ByPlayers


class Tokens(Section, frozen=True):
    """The tokens that meet every condition given."""

    of: Annotated[Text, Named("owner of a token")] | None = None
    placed_by: PrivateName | None = None
    hexes: HexNames | None = None


class Tiles(Section, frozen=True):
    hexes: HexNames
    color: Color | None = None


class Event(Section, frozen=True):
    """At the moment `on`, if every condition holds, the verbs take effect in the order in which they stand
    here.
    """

    on: Annotated[str, *one_of("moment", MOMENTS)]

    # Conditions
    train: Text | None = None
    private: PrivateName | None = None
    hexes: HexNames | None = None
    tiles: TileNames | None = None
    color: Color | None = None
    text: Text | None = None
    number: _Numbers | None = None
    phases: PhaseNames | None = None
    companies: CompanyNames | None = None
    option: OptionNames | None = None
    unless: OptionNames = ()
    players: _Numbers | None = None
    left_out: CompanyName | None = None
    seed: tuple[Count, ...] | None = None
    """A remainder and a divisor, of the game's seed."""

    # Verbs
    skip_draws: ByPlayers = {}
    leave_out: Draw | None = None
    start_phase: PhaseName | None = None
    export_train: TrainNames = ()
    rust: TrainNames = ()
    start_companies: CompanyNames = ()
    give_train: Text | None = None
    give_trains: dict[CompanyName, Text] = {}
    give_owners: dict[PrivateName, Text] = {}
    absorb: CompanyName | None = None
    close_companies: CompanyNames = ()
    close_tokenless: bool = False
    remove_tokens: Tokens | None = None
    lift_tiles: Tiles | None = None
    lay_tiles: Annotated[tuple[LayEntry, ...], LIST_OR_LINE] = ()
    place_tokens: Annotated[tuple[TokenEntry, ...], LIST_OR_LINE] = ()
    place_destination: Annotated[str, *one_of("place for a token", ("beside", "inside"))] | None = None
    remove_markers: MarkerNames = ()
    remove_unbought_markers: MarkerNames = ()
    turn_markers: dict[MarkerName, MarkerName] = {}
    close_privates: bool = False
    keep: PrivateNames = ()
    close: PrivateNames = ()
    give_flag: FlagName | None = None
    flag_train_owners: FlagName | None = None
    take_flag: FlagName | None = None

    def __post_init__(self) -> None:
        if (self.on == "train") != (self.train is not None) and self.on != "buy_train":
            raise BadInput("key 'train' goes with on = \"train\", and that needs it")
        if self.seed is not None and (len(self.seed) != 2 or not self.seed[1]):
            raise BadInput("seed: expected a remainder and a divisor")


class Market(Section, frozen=True):
    """For a market with a closing space. It is followed only far enough to tell who may have closed."""

    rows: tuple[tuple[Count, ...], ...]
    """The prices, with 0 for a closing space and 1 for a gap."""
    rises_at: Count = 0
    """The percentage of its price that a company must pay out for the price to rise."""
    holds_at: Count = 0
    """Likewise, for it not to fall."""
    falls_per_share: bool = True
    """Otherwise it falls once for each sale."""
    falls_in_market: bool = False
    """Whether it falls at the end of a stock round that leaves shares in the market."""


class Following(Section, frozen=True):
    homes: Annotated[str, *one_of("time for home tokens", HOME_TIMES)] = "first turn"
    float_percent: Positive = 60
    first_par_shares: ByPlayers = {}
    """The shares of the first company to be parred that come with privates, besides the president's."""
    bankruptcy: Annotated[str, *one_of("effect of bankruptcy", BANKRUPTCIES)] = "ends the game"
    market: Market | None = None
    acts_every_round: bool = True
    """Whether an open company has an action in every operating round."""
    ignored_tiles: tuple[Text, ...] = ()
    """Laying one uses up a lay, and changes no tile."""
    least_players: dict[Annotated[Text, Named("option")], Positive] = {}
    """With fewer, the site drops that option."""
    events: tuple[Event, ...] = ()
    family: Annotated[str, *one_of("family", FAMILIES)] | None = None
    # What a family's module needs to know of the title
    first_minor: CompanyName | None = None
    last_minor: CompanyName | None = None
    early_destinations: CompanyNames = ()
    """Their destination tokens come with their home tokens."""
    state_hexes: dict[HexName, TileName] = {}
    """The state railway keeps a token back for each, until that tile is laid there."""
