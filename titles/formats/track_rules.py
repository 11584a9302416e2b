"""The `track` section of a title file: which tiles a company may lay."""

from typing import Annotated

from titles.formats.fields import (
    Color,
    CompanyKinds,
    CompanyNames,
    Count,
    HexName,
    HexNames,
    Money,
    OptionNames,
    PhaseName,
    PhaseNames,
    PrivateNames,
    Section,
    StopKinds,
    Text,
    TileNames,
    one_of,
)

RESTRICTIONS = ("permissive", "semi-restrictive", "restrictive", "city-permissive", "station-restrictive")


class Allowance(Section, frozen=True):
    """The lays of one turn. A company has the first allowance whose conditions hold."""

    kind: CompanyKinds | None = None
    phases: PhaseNames | None = None
    option: OptionNames | None = None
    private: PrivateNames | None = None
    first_turn: bool | None = None

    tiles: Count = 1
    upgrades: Count = 1
    mixed: bool = False
    """Whether an upgrade leaves room for other lays. Otherwise it is the turn's only one."""
    same_hex: bool = False
    second_cost: Money = 0
    second_upgrade_cost: Money | None = None
    colors: tuple[Color, ...] | None = None


class Upgrade(Section, frozen=True):
    """Tiles that may follow others whatever their colour, label and stops, if they keep the exits."""

    to: TileNames
    tiles: TileNames | None = None
    """Those that they replace, which by default are any of the colour before."""
    hexes: HexNames | None = None
    from_phase: PhaseName | None = None
    only: bool = False
    """Whether those take no other tile of that colour."""


class Discount(Section, frozen=True):
    private: PrivateNames
    terrain: Text
    amount: Money = 0
    percent: Count = 0


class TrackSection(Section, frozen=True):
    restriction: Annotated[str, *one_of("track restriction", RESTRICTIONS)] = "semi-restrictive"
    unrestricted: HexNames = ()
    allowances: tuple[Allowance, ...] = ()
    token_between_lays: bool = False
    """Whether the turn's token may come before a lay. Otherwise it follows them all."""
    upgrades: tuple[Upgrade, ...] = ()
    special_tiles: TileNames = ()
    """They go only where `upgrades` puts them, or by a private's power."""
    final_tiles: TileNames = ()
    """They are never upgraded."""
    removable: StopKinds = ()
    """The kinds of stop that a private may replace with plain track."""
    early_upgrades: bool = False
    """Whether a private may upgrade track without a city one colour ahead of the phase."""
    last_resort: TileNames = ()
    """They go only where no other tile of their colour fits."""
    most_exits: bool = False
    """Whether a city takes, of the tiles that fit, only those with the most exits."""
    closed_until: dict[HexName, PhaseName] = {}
    needs_token: HexNames = ()
    """They take no tile until a token is there."""
    bridges: PrivateNames = ()
    """No track crosses a river within a hex while a player owns one of these."""
    free_lays: dict[HexName, CompanyNames] = {}
    """By hex, the companies whose first tile there costs nothing."""
    least_cost: Money = 0
    narrow_percent: Count = 100
    """Of the terrain's cost, for a tile that adds only narrow track."""
    lasting_terrain: bool = False
    """Whether terrain is paid again at each upgrade."""
    gauges: Annotated[str, *one_of("rule for gauges", ("meet", "apart"))] | None = None
    early_borders: bool = False
    """Whether a border is paid by each tile that comes up to it, whether or not track meets there."""
    discounts: tuple[Discount, ...] = ()
