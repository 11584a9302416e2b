"""The `following` section of a title file says what changes with no action in an export."""

from typing import Annotated

from hexgrid.support.errors import BadInput
from titles.formats import fields
from titles.formats.fields import Count, Names, Positive, Section, Text, one_of
from titles.formats.money_rules import Market, Treasury
from titles.formats.position_file import LayEntry, TokenEntry

FAMILIES = (
    "1817",
    "1822",
    "1822CA",
    "1822Africa",
    "1822PNW",
    "1846",
    "1848",
    "1849",
    "1850",
    "1856",
    "1858",
    "1860",
    "1862",
    "1867",
    "1870",
    "1877Stockholm",
    "1880",
    "1882",
    "18Chesapeake",
    "18CZ",
    "18ESP",
    "18EU",
    "18FL",
    "18GB",
    "18Ireland",
    "18MEX",
    "18MS",
    "18MT",
    "18Neb",
    "18NewEngland",
    "18NY",
    "18Texas",
    "18Tokaido",
    "18VA",
    "18USA",
)
HOME_TIMES = ("first turn", "start of round", "float", "par", "bid", "set-up")
BANKRUPTCIES = (
    "ends the game",
    "closes the company",
    "closes the player's companies",
    "closes the player's minors",
)
MOMENTS = (
    *("set-up", "train", "private bought", "par", "float", "first turn"),
    *("start of round", "end of round", "end of set", "stock round"),
    *("lay_tile", "place_token", "assign", "choose", "choose_ability", "special_buy", "buy_train"),
)
_Numbers = Annotated[tuple[Count, ...], fields.typed_as("array", "integer")]


class Draw(Section, frozen=True):
    """A draw shuffles these companies by the game's seed, and leaves out the first."""

    among: Names[fields.CompanyName]
    count: fields.Figures


class Tokens(Section, frozen=True):
    """These are the tokens that meet every condition given."""

    of: fields.TokenOwner | None = None
    placed_by: fields.PrivateName | None = None
    hexes: Names[fields.HexName] | None = None


class Tiles(Section, frozen=True):
    hexes: Names[fields.HexName]
    color: fields.Color | None = None


class Sold(Section, frozen=True):
    """At least this many trains of these types have left the bank. The key is the number of players."""

    trains: Names[fields.TrainName]
    count: fields.Figures


class Event(Section, frozen=True):
    """At the moment `on`, if every condition holds, the verbs take effect in the order given here."""

    on: Annotated[str, *one_of("moment", MOMENTS)]

    # Conditions
    train: Text | None = None
    sold: Sold | None = None
    private: fields.PrivateName | None = None
    hexes: Names[fields.HexName] | None = None
    tiles: Names[fields.TileName] | None = None
    color: fields.Color | None = None
    text: Text | None = None
    number: _Numbers | None = None
    phases: Names[fields.PhaseName] | None = None
    companies: Names[fields.CompanyName] | None = None
    option: Names[fields.OptionName] | None = None
    unless: Names[fields.OptionName] = ()
    players: _Numbers | None = None
    left_out: fields.CompanyName | None = None
    seed: tuple[Count, ...] | None = None
    """These are a remainder and a divisor, of the game's seed."""

    # Verbs
    skip_draws: fields.Figures = {}
    leave_out: Draw | None = None
    keep_one: Names[fields.CompanyName] = ()
    """A draw shuffles these companies, and all but the first leave the game, with their tokens."""
    start_phase: fields.PhaseName | None = None
    export_train: Names[fields.TrainName] = ()
    rust: Names[fields.TrainName] = ()
    salvage: fields.Money = 0
    """The bank pays this for each train that `rust` takes from a company."""
    start_companies: Names[fields.CompanyName] = ()
    give_train: Text | None = None
    give_trains: dict[fields.CompanyName, Text] = {}
    give_owners: dict[fields.PrivateName, Text] = {}
    absorb: fields.CompanyName | None = None
    close_companies: Names[fields.CompanyName] = ()
    close_tokenless: bool = False
    retire_unfloated: fields.TrainName | None = None
    """Each company yet to float leaves the game, but for its token, with the bank's last such train."""
    remove_tokens: Tokens | None = None
    lift_tiles: Tiles | None = None
    lay_tiles: Annotated[tuple[LayEntry, ...], fields.LIST_OR_LINE] = ()
    place_tokens: Annotated[tuple[TokenEntry, ...], fields.LIST_OR_LINE] = ()
    place_destination: Annotated[str, *one_of("place for a token", ("beside", "inside"))] | None = None
    mark_home: fields.MarkerName | None = None
    remove_markers: Names[fields.MarkerName] = ()
    remove_unbought_markers: Names[fields.MarkerName] = ()
    turn_markers: dict[fields.MarkerName, fields.MarkerName] = {}
    close_privates: bool = False
    keep: Names[fields.PrivateName] = ()
    close: Names[fields.PrivateName] = ()
    close_used: bool = False
    give_flag: fields.FlagName | None = None
    flag_train_owners: fields.FlagName | None = None
    take_flag: fields.FlagName | None = None
    pay: fields.Money = 0
    """The bank pays this to the company of the moment."""
    charge: fields.Money = 0

    def __post_init__(self) -> None:
        if (self.on == "train") != (self.train is not None) and self.on != "buy_train" and not self.sold:
            raise BadInput("key 'train' goes with on = \"train\", and that needs it")
        if self.seed is not None and (len(self.seed) != 2 or not self.seed[1]):
            raise BadInput("seed: expected a remainder and a divisor")


class Following(Section, frozen=True):
    homes: Annotated[str, *one_of("time for home tokens", HOME_TIMES)] = "first turn"
    float_percent: Positive = 60
    first_par_shares: fields.Figures = {}
    """This many shares of the first company to be parred come with privates, besides the president's."""
    most_companies: fields.Figures = {}
    """In the 1846 family, once this many have been parred the others are left out."""
    bankruptcy: Annotated[str, *one_of("effect of bankruptcy", BANKRUPTCIES)] = "ends the game"
    market: Market | None = None
    treasury: Treasury = Treasury()
    books: bool = False
    """If true, the data says all that moves a company's money and price, so its books are kept."""
    acts_every_round: bool = True
    """If true, an open company has an action in every operating round."""
    ignored_tiles: tuple[Text, ...] = ()
    """Laying one uses up a lay, and changes no tile."""
    declined: Text | None = None
    """The site asks before a run which train takes each attachment, and this choice declines."""
    attachments: tuple[Text, ...] = ()
    """The site's choice before a run numbers a train and one of these improvements, in this order."""
    unlisted_stops: Names[fields.StopKind] = ()
    """The site's routes run through stops of these kinds as if they were plain track."""
    least_players: dict[fields.OptionName, Positive] = {}
    """With fewer players, the site drops that option."""
    scenarios: dict[Text, Names[fields.OptionName]] = {}
    """A game for so many players has one of these options, by default the first. No other game has any."""
    sets: tuple[Positive, ...] = ()
    """Each set in turn has this many operating rounds, whatever the phase."""
    events: tuple[Event, ...] = ()
    family: Annotated[str, *one_of("family", FAMILIES)] | None = None
    # What a family's module needs to know of the title
    first_minor: fields.CompanyName | None = None
    last_minor: fields.CompanyName | None = None
    packets: tuple[tuple[Count, Count], ...] = ()
    """The minors are stacked in packets, each of so many associated minors and so many others."""
    pairs: tuple[Names[fields.CompanyName], ...] = ()
    """One of these is drawn. Its first minor is offered first, and brings the rest with it."""
    deals: dict[Text, tuple[Names[fields.PrivateName], ...]] = {}
    """By number of players, these packets of privates are dealt by lot in place of an auction."""
    upgrade_prices: fields.Figures = {}
    """Turning an L-train into a 2 costs this, by the phase."""
    extra_round_from: fields.PhaseName | None = None
    """From this phase the bank may break, which gives the last set one more operating round."""
    early_destinations: Names[fields.CompanyName] = ()
    """Their destination tokens come with their home tokens."""
    state_hexes: dict[fields.HexName, fields.TileName] = {}
    """The state railway keeps a token back for each, until that tile is laid there."""
