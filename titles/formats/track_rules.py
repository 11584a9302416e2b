"""These are a title file's `track` and `tokens` sections. See "Legal lays" in docs/title-files.md."""

from typing import Annotated

from hexgrid.support.errors import unknown
from titles.formats import fields
from titles.formats.fields import Count, Money, Names, Section, Text, one_of

RESTRICTIONS = ("permissive", "semi-restrictive", "restrictive", "city-permissive", "station-restrictive")


class Allowance(Section, frozen=True):
    """An allowance gives the lays of one turn. A company has the first whose conditions hold."""

    kind: Names[fields.CompanyKind] | None = None
    region: Names[fields.RegionName] | None = None
    phases: Names[fields.PhaseName] | None = None
    option: Names[fields.OptionName] | None = None
    private: Names[fields.PrivateName] | None = None
    all_privates: Names[fields.PrivateName] = ()
    companies: Names[fields.CompanyName] | None = None
    token_at: fields.HexName | None = None
    first_turn: bool | None = None

    tiles: Count = 1
    upgrades: Count = 1
    more_for: fields.StopKind | None = None
    """Each lay on a hex that is printed with such a stop brings one more lay or upgrade."""
    mixed: bool = False
    """If true, an upgrade leaves room for other lays. Otherwise it is the turn's only one."""
    same_hex: bool = False
    first_cost: Money = 0
    second_cost: Money = 0
    second_upgrade_cost: Money | None = None
    second_narrow_cost: Money | None = None
    """The second lay costs this if it, or the first, adds only narrow track."""
    third_cost: Money | None = None
    colors: tuple[fields.Color, ...] | None = None
    one_city: bool = False
    """If true, only one of the upgrades may be of a city."""
    cities: Count | None = None
    """At most this many of the turn's tiles have a city."""
    city_alone: bool = False
    """If true, a tile with a city is the turn's only one."""
    early_track: bool = False
    """If true, track without a city may be a colour ahead of the phase."""


class Upgrade(Section, frozen=True):
    """These tiles may follow others whatever their colour, label and stops, if they keep the exits."""

    to: Names[fields.TileName]
    tiles: Names[fields.TileName] | None = None
    """These are the tiles that they replace, which by default are any of the colour before."""
    hexes: Names[fields.HexName] | None = None
    from_phase: fields.PhaseName | None = None
    only: bool = False
    private: fields.PrivateName | None = None
    """If given, only this private makes the upgrade."""
    cost: Money | None = None
    """If given, such a lay costs this in place of its terrain."""
    barred_by: Names[fields.FlagName] = ()
    """A company with any of these flags may not lay these tiles."""


class Area(Section, frozen=True):
    """An area is the hexes that meet its conditions, and has rules of its own."""

    hexes: Names[fields.HexName] | None = None
    region: fields.RegionName | None = None
    stop: fields.StopKind | None = None

    gauge: Annotated[str, *one_of("gauge", ("broad", "narrow"))] | None = None
    must_face: fields.HexName | None = None
    extra_lay: bool | None = None
    no_second_cost: bool | None = None
    final: bool | None = None
    """If true, only the title's `upgrades` replace track there."""
    upgrade_costs: dict[fields.Color, Money] | None = None
    """The key is the colour of the tile that is replaced."""


class Mines(Section, frozen=True):
    """Set-up makes mines of some of these hexes, which then take only tiles with the label."""

    hexes: Names[fields.HexName]
    label: Text
    unless: Names[fields.OptionName] = ()


class Skipping(Section, frozen=True):
    """From this phase plain track may skip colours, each at the `cost`, and an empty city goes to green.

    In its first turn a company may also put a brown tile on its home, as an extra lay.
    """

    from_phase: fields.PhaseName
    cost: Money = 0


class Discount(Section, frozen=True):
    """It comes off the cost of each lay that meets its conditions."""

    private: Names[fields.PrivateName] | None = None
    companies: Names[fields.CompanyName] | None = None
    flag: fields.FlagName | None = None
    hexes: Names[fields.HexName] | None = None
    terrain: Text | None = None
    """With none, `amount` comes off once for a lay that pays for any terrain or border."""
    amount: Money = 0
    percent: Count = 0
    from_cost: Money = 0
    """Cheaper terrain has no discount."""
    for_lay: bool = False
    """If true, the private gives it only once it has given up its own lay."""


class Income(Section, frozen=True):
    """The bank pays this for each lay that meets its conditions."""

    amount: Money
    private: Names[fields.PrivateName] | None = None
    option: Names[fields.OptionName] | None = None
    companies: Names[fields.CompanyName] | None = None
    hexes: Names[fields.HexName] | None = None
    color: fields.Color | None = None
    stop: fields.StopKind | None = None
    """This and `color` speak of the tile that is replaced."""
    terrain: Text | None = None
    mine_upgrade: bool = False
    from_hex: fields.HexName | None = None
    """If given, only the private's own lay is paid, for each hex between that lay and this one."""


class PrivateLays(Section, frozen=True):
    """A private lays these `tiles` on empty hexes or, if it names none, whatever an ordinary lay could."""

    hexes: Names[fields.HexName] = ()
    tiles: Names[fields.TileName] = ()
    needs_reach: bool = True
    unrestricted: bool = False
    """If true, the title's restriction does not hold for its upgrades."""
    faces_stop: bool = False
    free: bool = False
    """If true, terrain and borders cost nothing."""
    waives: Money = 0
    """Its use may instead make one of the turn's own lays free, if that costs no more than this."""
    discount: Money = 0
    marker: fields.MarkerName | None = None
    with_token: bool = False
    """If true, an extra token of the company's goes in the tile's city."""
    with_neutral_token: bool = False
    each_turn: bool = False
    """If true, it lays at most once in a turn."""
    apart_from: Names[fields.TileName] = ()
    """It lays on no hex next to one of these tiles."""
    replaces: Names[fields.TileName] = ()
    """If any are given, its `tiles` go on these in place of an empty hex."""
    covers: bool = False
    """If true, a hex counts as empty whatever track is printed on it."""
    on_marker: fields.MarkerName | None = None
    """If given, it lays only on a hex with this marker."""
    not_beside: Text | None = None
    """It lays on no hex next to a tile with this label."""
    clears: fields.MarkerName | None = None
    """Its tile takes these markers off the hexes next to it."""
    skips_yellow: bool = False
    """If true, its tile may be a green one on an empty hex."""
    must_fit: bool = False
    """If true, its `tiles` go only where an ordinary lay could put them, as upgrades too."""
    removes: Names[fields.StopKind] = ()
    """If any are given, it replaces stops of these kinds with plain track of the next colour."""
    adds: Names[fields.StopKind] = ()
    """If any are given, it replaces a hex with no stop by a tile of the next colour with one of these."""
    early: bool = False
    """If true, its tile may be one colour ahead of the phase."""
    upgrades: Annotated[str, *one_of("rule for upgrades", ("any", "alone", "none"))] = "any"
    """With "alone", an upgrade takes all its uses."""
    together: bool = False
    """If true, its uses all come in one turn."""
    follows: bool = False
    """If true, it lays once in a turn, and only after a lay of the company's own."""
    fee: Money = 0
    once_a_turn: bool = False
    as_one: bool = False
    """If true, only the first of its lays in a turn needs one of the turn's."""
    single_for: tuple[Text, ...] = ()
    """These kinds of company get one lay from it."""
    single_upgrade: bool = False
    """If true, that lay may be an upgrade."""
    cubes: Annotated[str, *one_of("rule for cubes", ("never", "also", "only"))] = "never"
    """This says whether it places builder cubes."""
    closes: bool = True
    """If true, it closes with its last use."""


class PrivateToken(Section, frozen=True):
    """A private places a token on one of its `hexes` or, with none, where an ordinary one could go."""

    hexes: Names[fields.HexName] = ()
    city: Count | None = None
    needs_reach: bool = False
    after_lay: bool = False
    """If true, the token comes only in the turn in which the private lays its tile."""
    outside: bool = False
    """If true, the token lies beside the city, and fills no slot."""
    besides: bool = False
    """If true, it is besides the turn's token."""
    distant_price: Money | None = None
    """The token costs this if the company has no track to its hex."""
    tiles: Names[fields.TileName] = ()
    """The company may then lay these on that hex in any phase, and with no tile before them."""


class PrivateTrain(Section, frozen=True):
    """A private takes something off the price of one of these trains from the bank."""

    trains: Names[fields.TrainName]
    amount: Money = 0
    percent: Count = 0


class Unplanned(Section, frozen=True):
    """This is a way to raise a run that `moves()` lacks. Given as its words alone, it is always open."""

    what: Text
    places: tuple[Names[fields.HexName], ...] = ()
    """It takes track to one of these places, each of one hex or more."""
    marker: fields.MarkerName | None = None
    """A place that has this marker is used up."""
    rival: bool = False
    """If true, it takes track to another company's token."""

    short_types = ("string",)

    @classmethod
    def spelt_out(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"what": value}


class TrackSection(Section, frozen=True):
    restriction: Annotated[str, *one_of("track restriction", RESTRICTIONS)] = "semi-restrictive"
    unrestricted: Names[fields.HexName] = ()
    allowances: tuple[Allowance, ...] = ()
    unplanned: tuple[Unplanned, ...] = ()
    """These are ways to raise a run that `moves()` lacks."""
    token_between_lays: bool = False
    train_must_reach: bool = False
    """If true, an upgrade must be of use within the reach of the company's longest train."""
    halts_are_towns: bool = False
    """If true, a halt goes where a town would, and may become one."""
    upgrades: tuple[Upgrade, ...] = ()
    areas: tuple[Area, ...] = ()
    mines: Mines | None = None
    special_tiles: Names[fields.TileName] = ()
    private_tiles: Names[fields.TileName] = ()
    """They follow other tiles as usual, but are laid only by a private that lists them."""
    overhanging: Names[fields.TileName] = ()
    """Their track may run off the map, or into a side that has none."""
    open_special_hexes: bool = False
    """If true, track may run into any side of a special hex."""
    final_tiles: Names[fields.TileName] = ()
    final_markers: Names[fields.MarkerName] = ()
    temporary_stops: Names[fields.StopKind] = ()
    """A hex's first tile must have its stops of these kinds, and an upgrade may drop them."""
    removable: Names[fields.StopKind] = ()
    """A private may replace stops of these kinds with plain track."""
    early_upgrades: bool = False
    """If true, a private may upgrade track without a city one colour ahead of the phase."""
    last_resort: Names[fields.TileName] = ()
    most_exits: bool = False
    labels_exempt: bool = False
    """If true, `most_exits` does not hold for a tile with a label."""
    barred: dict[fields.TileName, Names[fields.TileName]] = {}
    """These tiles never follow that one, though they fit."""
    most_exits_for_track: bool = False
    drawn: dict[fields.HexName, Names[fields.TileName]] = {}
    """Set-up may give the hex tiles of another label, so these and their upgrades get no warning there."""
    skipping: Skipping | None = None
    resources: dict[Text, Names[fields.HexName]] = {}
    """A first tile with such a label goes on its hexes, pays no terrain, and uses a private's supply."""
    closed_until: dict[fields.HexName, fields.PhaseName] = {}
    barred_rotations: dict[fields.TileName, tuple[Count, ...]] = {}
    needs_token: Names[fields.HexName] = ()
    bridges: Names[fields.PrivateName] = ()
    """No track crosses a river within a hex while a player owns one of these."""
    free_lays: dict[fields.HexName, Names[fields.CompanyName]] = {}
    least_cost: Money = 0
    narrow_percent: Count = 100
    """A tile that adds only narrow track pays this much of the terrain's cost."""
    lasting_terrain: bool = False
    gauges: Annotated[str, *one_of("rule for gauges", ("meet", "apart", "each"))] | None = None
    narrow_from: fields.PhaseName | None = None
    """No tile with narrow track is laid before this phase."""
    early_borders: bool = False
    discounts: tuple[Discount, ...] = ()
    income: tuple[Income, ...] = ()
    cubes: dict[Text, Count] = {}
    """This many builder cubes take away the cost of each kind of terrain."""
    cube_value: Money = 0
    """Or else each builder cube takes this off the cost of terrain and borders."""
    as_upgrades: Names[fields.HexName] = ()
    """Even the first tile on one of these counts as an upgrade."""
    adds_towns: bool = False
    """If true, an upgrade may keep the colour and put a town on plain track, wherever that lies."""
    full_home_first: bool = False
    """If true, a company whose home token has found no slot lays on that hex alone."""
    leapfrog: Names[fields.HexName] = ()
    """Each of these skips a colour that another has, and pays for both steps. Every lay is an upgrade."""


class Province(Section, frozen=True):
    cities: Names[fields.HexName] = ()
    borders: tuple[Text, ...] = ()
    """It borders on these provinces. Either of two may name the other."""


class TokenSection(Section, frozen=True):
    cost: Money = 0
    most: Count = 0
    free: dict[fields.HexName, Names[fields.CompanyName]] = {}
    """These companies pay nothing for a token on that hex."""
    kept_until: dict[Text, fields.PhaseName] = {}
    kept_on: dict[Text, tuple[fields.Color, ...]] = {}
    """By kind of company, its home's slot is kept only on tiles of these colours."""
    guests: dict[fields.CompanyName, fields.CompanyName] = {}
    """Each guest starts in its host's home city, and takes the slot that is kept there."""
    barred: Names[fields.HexName] = ()
    """No company places a token on these hexes."""
    homes_block_hex: bool = False
    layer_takes_track: bool = False
    """If true, a hex's first tile of two cities has the layer's token in city 0, and another's in city 1."""
    several_in_hex: bool = False
    """If true, a company may have a token in each city of a hex."""
    by_distance: bool = False
    """If true, a token's price is paid for each hex to the company's nearest, in a straight line."""
    fees: dict[fields.HexName, Money] = {}
    """A token priced by distance costs this much more on these hexes."""
    along_track: bool = False
    """If true, that distance is the least along the company's track."""
    links: Names[fields.HexName] = ()
    """A company may have a token on one of these, for a turn's lays, once it reaches their off-board area."""
    provinces: dict[Text, Province] = {}
    per_border: Money = 0
    """A token costs this for each border between provinces to the company's nearest, if that is dearer."""
    doubled_from: fields.PhaseName | None = None
    on_towns: fields.MarkerName | None = None
    """The turn's token may instead go on a town that has none, where it is this marker."""
    destination: Annotated[str, *one_of("reward for a destination", ("token", "capital", "run"))] | None = (
        None
    )
    """Reaching its destination brings a token there, or capital and a spare token, or a later run."""

    def __post_init__(self) -> None:
        for name in [name for province in self.provinces.values() for name in province.borders]:
            if name not in self.provinces:
                raise unknown("province", name, self.provinces)
