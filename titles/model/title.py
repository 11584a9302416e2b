"""A title is one 18xx game's map, components and route rules."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from msgspec import structs

from hexgrid.company import company_id, owner_id
from hexgrid.map import Map
from hexgrid.support.errors import BadInput, quote, unknown
from hexgrid.support.memo import Memo
from hexgrid.tile import Tile
from routes.model.run_rules import RunRule
from routes.model.train import Train
from titles.formats import title_rules as sections
from titles.formats import values
from titles.formats.fields import Section
from titles.formats.following_rules import Event, Following
from titles.formats.game_facts import GameFacts
from titles.formats.title_file import Company, Flag, Phase, Private, TrainType
from titles.formats.track_rules import TokenSection, TrackSection
from titles.model.conditions import Condition, When, sections_in, when_of

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
S = TypeVar("S", bound=Section)
DESTINATION = "destination"
"""This flag says that a company has its destination token on the map."""
_NO_TRAINS: frozenset[str] = frozenset()


class Marker(NamedTuple):
    """A marker is a counter on a hex, such as a coal mine, and the company that it belongs to, if any."""

    hex: str
    marker: str
    company: str | None = None


class BoardQuestions(NamedTuple):
    """This is what a title's rules ask of the board."""

    home_city: bool
    tokens_of: frozenset[str]
    token_at: frozenset[str]
    feeders: bool
    values: tuple[str, ...]
    tiles: frozenset[str]


class TileSupply(NamedTuple):
    """This is a tile in the box."""

    tile: Tile
    copies: int | None = None
    back: str | None = None
    """This is the tile on its other face."""


@dataclass(frozen=True, repr=False)
class Title:
    """This is one 18xx game's map, components and rules. It is immutable.

    >>> import bestrun
    >>> title = bestrun.title("1830")
    >>> title.hex("Altoona"), title.train("4").stops, title.money(90)
    ('H12', 4, '$90')
    """

    name: str
    map: Map
    phases: Mapping[str, Phase]
    trains: Mapping[str, TrainType] = field(default_factory=dict)
    tiles: Mapping[str, TileSupply] = field(default_factory=dict)
    companies: Mapping[str, Company] = field(default_factory=dict)
    """If there are none, any name is a company."""
    privates: Mapping[str, Private] = field(default_factory=dict)
    regions: Mapping[str, frozenset[str]] = field(default_factory=dict)
    rules: tuple[sections.RuleSection, ...] = ()
    own_run_rules: tuple[RunRule, ...] = ()
    """These are the rules of a position that has no title file."""
    goals: Mapping[str, sections.GoalSection] = field(default_factory=dict)
    fixed_income: Mapping[str, sections.FixedIncome] = field(default_factory=dict)
    flags: Mapping[str, Flag] = field(default_factory=dict)
    markers: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    combined_trains: bool = False
    obsolete_trains_count: bool = False
    keeps_excess_trains: bool = False
    shares: tuple[int, ...] = (10,)
    currency: str = "{}"
    full_name: str = ""
    aliases: tuple[str, ...] = ()
    game: GameFacts | None = None
    """This is None for a title with no rules layer."""
    track: TrackSection | None = None
    tokens: TokenSection | None = None
    following: Following | None = None
    """This is None for a title whose exports are replayed, or cannot be read."""
    implied: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each option brings these others with it."""
    variants: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Each option changes this in the title's data."""
    varied_by: frozenset[str] = frozenset()
    """These are the options whose changes have been made."""
    data: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """This is what it was read from, before any such change."""
    built_in: bool = False
    source: str = field(default="", compare=False)
    """This is how a stored position finds a title that is not built in, if it can."""

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Title {self.name}>"

    @cached_property
    def _trains(self) -> dict[str, Train]:
        return {name: kind.train(name) for name, kind in self.trains.items()}

    @cached_property
    def cache(self) -> Memo:
        """This keeps tables derived from the title, such as the tiles that fit on a hex."""
        return Memo()

    def cached(self, compute: Callable[["Title", *Ts], T], *arguments: *Ts) -> T:
        """Return `compute(self, *arguments)`, which is kept for as long as the title is."""
        found: T | None = self.cache.get((compute, arguments))
        if found is None:
            found = self.cache.keep((compute, arguments), compute(self, *arguments))
        return found

    @cached_property
    def train_versions(self) -> dict[str, tuple[str, ...]]:
        """This has what each type of train can be bought as, itself first."""
        versions: dict[str, tuple[str, ...]] = {name: (name,) for name in self.trains}
        for name, kind in self.trains.items():
            if kind.version_of:
                versions[kind.version_of] += (name,)
        return versions

    def train_type(self, name: str) -> str:
        """Return the type of train whose card this one is on."""
        kind = self.trains.get(name)
        return (kind and kind.version_of) or name

    def rusts_on(self, name: str) -> str | None:
        """Return the train that rusts this one. A version goes with its type, unless it says otherwise."""
        kind = self.trains.get(name)
        if kind is None:
            return None
        return kind.rusts_on or self.trains[self.train_type(name)].rusts_on

    @cached_property
    def permits(self) -> frozenset[str]:
        return frozenset(kind.permit for kind in self.trains.values() if kind.permit)

    def barred_trains(self, flags: frozenset[str]) -> frozenset[str]:
        """Return the trains whose permit is not among these flags. If no permit is, all are assumed."""
        if self.permits.isdisjoint(flags):
            return _NO_TRAINS
        return frozenset(name for name, kind in self.trains.items() if kind.permit not in (None, *flags))

    @cached_property
    def phase_numbers(self) -> dict[str, int]:
        return {phase: number for number, phase in enumerate(self.phases)}

    def trains_out_by(self, phase: str) -> frozenset[str]:
        """Return the trains whose sale has started that phase or an earlier one."""
        return self._trains_out[phase]

    @cached_property
    def _trains_out(self) -> dict[str, frozenset[str]]:
        starters = [phase.on for phase in self.phases.values()]
        return {name: frozenset(filter(None, starters[: n + 1])) for name, n in self.phase_numbers.items()}

    @cached_property
    def first_run_trains(self) -> frozenset[str]:
        """Some rule singles out the first run of these trains."""
        whens = self.stated(sections.TrainConditions)
        return frozenset(name for when in whens if when.first_run for name in when.trains or ())

    @cached_property
    def company_flags(self) -> frozenset[str]:
        return frozenset(name for name, flag in self.flags.items() if flag.of == "company")

    @cached_property
    def opened_by(self) -> dict[str, str]:
        """The track on each of these hexes is only for a company with that flag."""
        return {flag.opens: name for name, flag in self.flags.items() if flag.opens}

    @cached_property
    def events(self) -> dict[str, list[Event]]:
        """These are the title's silent changes, by the moment at which they take effect."""
        events: dict[str, list[Event]] = {}
        for event in (self.following or Following()).events:
            events.setdefault(event.on, []).append(event)
        return events

    @cached_property
    def royalty_privates(self) -> dict[str, Private]:
        return {name: private for name, private in self.privates.items() if private.royalties}

    @cached_property
    def lines(self) -> dict[str, tuple[str, ...]]:
        """These are the hexes of each private railway."""
        return {id: company.line for id, company in self.companies.items() if company.line}

    @cached_property
    def passes(self) -> frozenset[str]:
        """These are the hexes with a mountain pass."""
        return frozenset(hex for hex, placed in self.map.printed.items() if placed.tile.count("pass"))

    @cached_property
    def founding_tiles(self) -> frozenset[str]:
        return frozenset(
            company.founding_tile for company in self.companies.values() if company.founding_tile
        )

    @cached_property
    def limited_tiles(self) -> dict[str, int]:
        return {name: supply.copies for name, supply in self.tiles.items() if supply.copies is not None}

    @cached_property
    def other_faces(self) -> dict[str, str]:
        """This gives the other face of each two-sided tile, from either face."""
        backs = {name: supply.back for name, supply in self.tiles.items() if supply.back}
        return backs | {back: name for name, back in backs.items()}

    @cached_property
    def train_rules(self) -> list[tuple[sections.TrainSection, When]]:
        return [(rule, when_of(rule.when)) for rule in self.rules if isinstance(rule, sections.TrainSection)]

    @cached_property
    def run_rules(self) -> list[tuple[sections.RunSection, When]]:
        return [(rule, when_of(rule.when)) for rule in self.rules if isinstance(rule, sections.RunSection)]

    def stated(self, kind: type[S]) -> list[S]:
        """Return every section of that kind among its rules and goals, however deep."""
        return [section for section in self._sections if isinstance(section, kind)]

    @cached_property
    def _sections(self) -> list[Section]:
        return list(sections_in([*self.rules, *self.goals.values(), *self.fixed_income.values()]))

    @cached_property
    def conditions_asked(self) -> frozenset[Condition]:
        """Some rule depends on each of these conditions."""
        whens = map(when_of, self.stated(sections.RunConditions))
        return frozenset(condition for when in whens for choices in when for condition in choices)

    @cached_property
    def pays_by_color(self) -> bool:
        bonuses = self.stated(sections.StopBonusRule) + self.stated(sections.GroupBonusRule)
        return any(rule.by_color for rule in bonuses)

    @cached_property
    def reads_company_facts(self) -> bool:
        return any(stops.charter for stops in self.stated(sections.StopSet))

    @cached_property
    def board_questions(self) -> BoardQuestions | None:
        asked = BoardQuestions(
            any(stops.charter == "home city" for stops in self.stated(sections.StopSet)),
            frozenset(hexes.token_of for hexes in self.stated(sections.HexSet) if hexes.token_of),
            frozenset(str(hex) for key, hex in self.conditions_asked if key in ("token_at", "no_token_at")),
            bool(self.stated(sections.FeederBonusRule)),
            tuple(hex for rule in self.stated(sections.TwinBonusRule) for hex in rule.hexes),
            frozenset(tile for hexes in self.stated(sections.HexSet) for tile in hexes.tiles or ()),
        )
        return asked if any(asked) else None

    @cached_property
    def grounds_trains(self) -> bool:
        """Say whether some rule can keep a train from running at all."""
        grounding = sections.NeedsTokenRule | sections.IdleRule | sections.RunAsOneRule
        return bool(self.permits) or any(isinstance(rule, grounding) for rule in self.rules)

    @cached_property
    def has_subsidy(self) -> bool:
        """Say whether a run can earn anything besides revenue."""
        bonuses = self.stated(sections.StopBonusRule) + self.stated(sections.EndBonusRule)
        if any(rule.subsidy for rule in self.stated(sections.CoveredHexesRule)):
            return True
        return bool(self.stated(sections.SubsidyRule)) or any(bonus.subsidy for bonus in bonuses)

    @cached_property
    def owned_markers(self) -> frozenset[str]:
        """These markers pay a company for being its own."""
        return frozenset(hexes.owned_marker for hexes in self.stated(sections.HexSet) if hexes.owned_marker)

    @cached_property
    def pays_for_markers(self) -> bool:
        """It is true if what a run earns depends on which markers are the company's."""
        return bool(self.owned_markers) or any(self.stated(sections.MarkerIncomeRule))

    @cached_property
    def markers_needing_train(self) -> frozenset[str]:
        """A company loses these markers if another's purchase leaves it with no train."""
        return frozenset(rule.marker for rule in self.stated(sections.MarkerIncomeRule) if rule.needs_train)

    def with_implied(self, options: Iterable[str]) -> frozenset[str]:
        return frozenset(each for option in options for each in (option, *self.implied.get(option, ())))

    def money(self, amount: float) -> str:
        return self.currency.replace("{}", str(amount))

    def hex(self, name: object) -> str:
        """Find a hex by its id, or by the name of its place if that is on one hex only."""
        if isinstance(name, str) and name in self.map.hexes:
            return name
        typed = values.text(name)
        places = self._places.get(values.plainly(typed))
        if not places or values.fold(typed) in map(values.fold, self.map.hexes):
            if self._places and not any(map(str.isdigit, typed)):
                names = {hex.name: None for hex in self.map.hexes.values() if hex.name}
                raise unknown("hex or place", typed, names)
            return values.choose("hex", typed, self.map.hexes)
        if len(places) > 1:
            raise BadInput(f"{quote(typed)} is on several hexes; say which: {', '.join(places)}")
        return places[0]

    @cached_property
    def _places(self) -> dict[str, list[str]]:
        """A hex with two places, such as "Reading & Allentown", goes by either or both."""
        places: dict[str, list[str]] = {}
        for hex in self.map.hexes.values():
            for name in set(map(values.plainly, (hex.name, *re.split(r"[&/,]| and ", hex.name)))) - {""}:
                places.setdefault(name, []).append(hex.id)
        return places

    def tile(self, name: object) -> Tile:
        """Return the tile with that name, which may be written as "#57"."""
        typed = values.text(name)
        if typed not in self.tiles:
            typed = values.choose("tile", typed.removeprefix("#"), self.tiles)
        return self.tiles[typed].tile

    def company(self, name: object) -> str:
        """Return the id of the company meant by its id, however punctuated, or by words of its name."""
        if isinstance(name, str) and name in self.companies:
            return name
        typed = values.text(company_id(name))
        if not self.companies:
            return typed
        if values.fold(typed) in map(values.fold, self.companies):
            return values.choose("company", typed, self.companies)
        names = {id: company.name for id, company in self.companies.items()}
        words = _words(typed)
        meant = (
            [id for id in names if values.plainly(id) == values.plainly(typed)]
            or [id for id, full in names.items() if _words(full) == words]
            or [id for id, full in names.items() if words in _words(full)]
        )
        if not meant or not words.strip():
            raise unknown("company", typed, self.companies)
        if len(meant) > 1:
            listed = ", ".join(f"{id} ({names[id]})" for id in meant)
            raise BadInput(f"company {quote(typed)} could be any of {listed}")
        return meant[0]

    def company_facts(self, company: str) -> Company:
        """Return what the title says of a company, which is nothing if it lists none."""
        return self.companies.get(company) or Company()

    def marker_of(self, private: str) -> str | None:
        """Return the marker that the private puts on a hex, if it has one."""
        marker = self.privates[private].marker or private
        return marker if marker in self.markers else None

    def with_charters(self, markers: Iterable[Marker]) -> "Title":
        """Return the title with each home and destination where its company's marker of that name lies."""
        moved = frozenset([each for each in markers if each.marker in ("home", DESTINATION) and each.company])
        return self.cached(_with_charters, moved) if moved else self

    def token_owner(self, name: object) -> str | None:
        """Return a company, or None for "neutral"."""
        return None if owner_id(name) is None else self.company(name)

    def has_train(self, train: Train) -> bool:
        """Tell whether the train is the title's own, and so can go by its name."""
        if train.name in self._trains:
            return self._trains[train.name] is train or self._trains[train.name] == train
        return self.combined_trains and train == combined_train(train.stops, train.small_stops)

    def train(self, name: object) -> Train:
        """Return the train of that name. Where trains combine, `6+2C` has six stops and two small ones."""
        if isinstance(name, str) and name in self._trains and not (self.combined_trains and name[-1] in "cC"):
            return self._trains[name]
        combined = re.fullmatch(r"(\d{1,3})(?:\+(\d{1,3}))?c", values.fold(values.text(name)))
        if combined and self.combined_trains:
            return combined_train(int(combined[1]), int(combined[2] or 0))
        return self._trains[values.choose("train", name, self.trains)]


def _words(name: str) -> str:
    """Return the name's plain words but "and", with a space on each side of each."""
    words = filter(None, map(values.plainly, re.split(r"[\s&/-]+", name)))
    return f" {' '.join(word for word in words if word != 'and')} "


@lru_cache(maxsize=256)
def combined_train(stops: int, small_stops: int) -> Train:
    return Train(f"{stops}+{small_stops}C", stops, small_stops)


def facts_of(title: Title) -> GameFacts:
    if title.game is None:
        works = "its routes and revenue are all that is known"
        if title.following:
            works = "its exports work with position_at, review, and every command that takes an export"
        raise BadInput(f"{title.name or 'this board'} has no rules layer; {works}")
    return title.game


def _with_charters(title: Title, moved: frozenset[Marker]) -> Title:
    companies = dict(title.companies)
    for hex, marker, id in moved:
        if id in companies and id:
            companies[id] = structs.replace(companies[id], **{marker: hex})
    return replace(title, companies=companies)
