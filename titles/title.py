"""A title: one 18xx game's map, components and route rules."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from hexgrid.errors import BadInput
from hexgrid.map import Map
from hexgrid.tile import Tile
from routes.rules import StopBonus, Subsidy
from routes.train import Train
from titles import values
from titles.game_facts import GameFacts
from titles.route_rules import TitleImprovement, TitleRule


class Phase(NamedTuple):
    colors: tuple[str, ...]
    on: str | None = None
    """The train whose first sale starts it."""
    train_limits: tuple[tuple[str, int], ...] = ()
    """By kind of company; "" stands for every kind."""
    operating_rounds: int = 2
    sizes: tuple[int, ...] = ()
    """The numbers of shares with which a company may start."""

    def train_limit(self, kind: str) -> int | None:
        limits = dict(self.train_limits)
        return limits.get(kind, limits.get(""))


class TrainType(NamedTuple):
    train: Train
    price: int | None = None
    """None if the bank never sells it."""
    copies: int | None = None
    """None if the supply is unlimited."""
    rusts_on: str | None = None
    obsolete_on: str | None = None
    available_on: str | None = None
    """The phase from which it is on sale beside the bank's next train."""
    version_of: str | None = None
    """The type whose card it shares."""


class Company(NamedTuple):
    name: str = ""
    kind: str = "major"
    region: str | None = None
    color: str = "gray"
    shares: int | None = None
    payout: int = 100
    """The percentage of its revenue that a dividend pays out."""
    home: str | None = None
    city: int | None = None
    destination: str | None = None
    tokens: int | None = None
    token_costs: tuple[int, ...] = ()


class Private(NamedTuple):
    name: str = ""
    value: int = 0
    income: int = 0
    power: str | None = None
    uses: int = 1
    amount: int = 0
    hexes: tuple[str, ...] = ()


class Stock(NamedTuple):
    """A tile in the box."""

    tile: Tile
    copies: int | None = None
    back: str | None = None
    """The tile on its other face."""


@dataclass(frozen=True, repr=False)
class Title:
    name: str
    map: Map
    phases: Mapping[str, Phase]
    trains: Mapping[str, TrainType] = field(default_factory=dict)
    tiles: Mapping[str, Stock] = field(default_factory=dict)
    companies: Mapping[str, Company] = field(default_factory=dict)
    """If there are none, any name is a company."""
    privates: Mapping[str, Private] = field(default_factory=dict)
    regions: Mapping[str, frozenset[str]] = field(default_factory=dict)
    rules: tuple[TitleRule, ...] = ()
    improvement: TitleImprovement | None = None
    markers: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    combined_trains: bool = False
    shares: tuple[int, ...] = (10,)
    currency: str = "{}"
    full_name: str = ""
    aliases: tuple[str, ...] = ()
    game: GameFacts | None = None
    """None for a title with no rules layer."""
    built_in: bool = False
    source: str = field(default="", compare=False)
    """How a stored position finds a title that is not built in, if it can."""

    def __hash__(self) -> int:
        return hash((self.name, self.map))

    def __repr__(self) -> str:
        return f"<Title {self.name}>"

    def __reduce_ex__(self, protocol: object) -> str | tuple[object, ...]:
        from titles.catalogue import title

        return (title, (self.name,)) if self.built_in else (Title, tuple(vars(self).values()))

    @property
    def has_tenders(self) -> bool:
        return bool(self.improvement and any(("tender", True) in facts for facts in self.improvement.when))

    @property
    def has_subsidy(self) -> bool:
        """Whether a run can earn anything besides revenue."""
        stated = [each.rule for each in self.rules]
        return any(isinstance(it, Subsidy) or (isinstance(it, StopBonus) and it.subsidy) for it in stated)

    def money(self, amount: float) -> str:
        return self.currency.replace("{}", str(amount))

    def hex(self, name: object) -> str:
        return values.choose("hex", name, self.map.hexes)

    def tile(self, name: object) -> Tile:
        return self.tiles[values.choose("tile", name, self.tiles)].tile

    def company(self, name: object) -> str:
        if self.companies:
            return values.choose("company", name, self.companies)
        if not values.text(name):
            raise BadInput("a company needs a name")
        return values.text(name)

    def token_owner(self, name: object) -> str | None:
        """A company, or None for "neutral"."""
        return None if values.fold(values.text(name)) == "neutral" else self.company(name)

    def train(self, name: object) -> Train:
        """The train of that name. Where trains combine, `6+2C` makes six stops and two more small ones."""
        combined = re.fullmatch(r"(\d{1,3})(?:\+(\d{1,3}))?c", values.fold(values.text(name)))
        if combined and self.combined_trains:
            return combined_train(int(combined[1]), int(combined[2] or 0))
        return self.trains[values.choose("train", name, self.trains)].train


def combined_train(stops: int, small_stops: int) -> Train:
    return Train(f"{stops}+{small_stops}C", stops, small_stops)
