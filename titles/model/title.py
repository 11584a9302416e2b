"""A title: one 18xx game's map, components and route rules."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from hexgrid.errors import BadInput
from hexgrid.map import Map
from hexgrid.memo import Memo
from hexgrid.tile import Tile
from routes.model.rules import NeedsToken
from routes.model.train import Train
from titles.formats import values
from titles.formats.game_facts import GameFacts
from titles.formats.title_file import Company, Flag, Phase, Private, TrainType
from titles.model.route_rules import Condition, Goal, TitleImprovement, TitleRule, pays_subsidy


class TileSupply(NamedTuple):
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
    tiles: Mapping[str, TileSupply] = field(default_factory=dict)
    companies: Mapping[str, Company] = field(default_factory=dict)
    """If there are none, any name is a company."""
    privates: Mapping[str, Private] = field(default_factory=dict)
    regions: Mapping[str, frozenset[str]] = field(default_factory=dict)
    rules: tuple[TitleRule, ...] = ()
    improvement: TitleImprovement | None = None
    goals: Mapping[str, Goal] = field(default_factory=dict)
    flags: Mapping[str, Flag] = field(default_factory=dict)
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

    @cached_property
    def _trains(self) -> dict[str, Train]:
        return {name: kind.train(name) for name, kind in self.trains.items()}

    @cached_property
    def worked_out(self) -> Memo:
        """Tables derived from the title, such as the tiles that fit on a hex."""
        return Memo()

    @cached_property
    def other_faces(self) -> dict[str, str]:
        """Of each two-sided tile, from either face."""
        backs = {name: supply.back for name, supply in self.tiles.items() if supply.back}
        return backs | {back: name for name, back in backs.items()}

    @cached_property
    def conditions_asked(self) -> frozenset[Condition]:
        """Those on which some rule or the improvement depends."""
        whens = [stated.when for stated in self.rules] + [self.improvement.when if self.improvement else ()]
        return frozenset(condition for when in whens for choices in when for condition in choices)

    @cached_property
    def grounds_trains(self) -> bool:
        """Whether some rule can keep a train from running at all."""
        rules = [stated.rule for stated in self.rules] + [
            rule for train in self._trains.values() for rule in train.rules
        ]
        return any(isinstance(rule, NeedsToken) for rule in rules)

    @property
    def has_subsidy(self) -> bool:
        """Whether a run can earn anything besides revenue."""
        return any(pays_subsidy(stated.rule) for stated in self.rules)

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

    def charter(self, company: str) -> Company:
        """What the title says of a company, which is nothing if it lists none."""
        return self.companies.get(company) or Company()

    def token_owner(self, name: object) -> str | None:
        """A company, or None for "neutral"."""
        return None if values.fold(values.text(name)) == "neutral" else self.company(name)

    def train(self, name: object) -> Train:
        """The train of that name. Where trains combine, `6+2C` makes six stops and two more small ones."""
        if isinstance(name, str) and name in self._trains and not self.combined_trains:
            return self._trains[name]
        combined = re.fullmatch(r"(\d{1,3})(?:\+(\d{1,3}))?c", values.fold(values.text(name)))
        if combined and self.combined_trains:
            return combined_train(int(combined[1]), int(combined[2] or 0))
        return self._trains[values.choose("train", name, self.trains)]


@lru_cache(maxsize=256)
def combined_train(stops: int, small_stops: int) -> Train:
    return Train(f"{stops}+{small_stops}C", stops, small_stops)


def facts_of(title: Title) -> GameFacts:
    if title.game is None:
        raise BadInput(
            f"{title.name or 'this board'} has no rules layer; its routes and revenue are all that is known"
        )
    return title.game
