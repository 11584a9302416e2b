"""This is the position format, in its full and short forms. docs/positions.md describes it."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, ClassVar

import msgspec

from hexgrid.support.errors import BadInput, at, quote
from titles.formats import fields, values, writing
from titles.formats.decoding import parse
from titles.formats.fields import Count, Names, Section, Text
from titles.formats.files import read_text

FORMAT = 2
RARE_FLAGS = frozenset({"tender"})
KEYED_FLAGS = RARE_FLAGS | {"last_round"}
"""These flags have keys of their own. Any game has a last round, but a rare flag needs a title with it."""
PLAIN_KEYS = frozenset({"phase", "on_sale", "seed", "round", "order", "had_turn", "cubes"})
SET_KEYS = frozenset(
    {"options", "mines", "checked", "unbought", "removed", "left_out", "sold_out", "royalties_paid"}
)
"""The state of a game has the plain keys as they are, and these as sets, under the same names."""
MOVE_KINDS = ("tile", "token", "destination", "pass", "marker", "private", "loan", "train", "improvement")
TITLE_SUFFIXES = (".toml", ".json")

_PLACE = r"(?P<hex>[^\s:,.]+|[^\d:]+?)"  # a hex, or the name of a place, which may have spaces
_ID = r"[^\s:,.]*\d"
_GAP = r"[\s:,]+"
_WORD = r"[^\s:,/]+"
_COMPANY = r"(?P<company>[^\s:,].*)"


class TrainEntry(Section, frozen=True):
    name: fields.TrainName
    first_run: bool = False
    resting: bool = False
    """It is true if the train may not run again in this round."""
    warranties: Annotated[Count, msgspec.Meta(le=9)] = 0

    short_types = ("string", "integer")

    @classmethod
    def spelt_out(cls, value: object) -> object:
        if isinstance(value, dict):
            return value
        name, _, suffix = values.text(value).rpartition(":")
        if name and values.fold(suffix) == "first":
            return {"name": name, "first_run": True}
        if stars := re.fullmatch(r"([^*]+)(\*+)", values.text(value)):
            return {"name": stars[1], "warranties": len(stars[2])}
        return {"name": value}

    def short_form(self) -> object:
        if self.resting or (self.first_run and self.warranties):
            return msgspec.to_builtins(self)
        return f"{self.name}:first" if self.first_run else self.name + "*" * self.warranties


class _Line(Section, frozen=True):
    """This is an entry that may be typed as one line of text."""

    short_types = ("string",)
    pattern: ClassVar[str]
    example: ClassVar[str]

    @classmethod
    def spelt_out(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        match = re.fullmatch(cls.pattern, values.text(value))
        if not match:
            raise BadInput(f"{quote(value)} should read like {cls.example}")
        return match.groupdict()

    def _joined(self, *words: object) -> object:
        """Return the words as a line, or the full form if a name in them would not read back."""
        simple = all(re.fullmatch(_WORD, str(word)) for word in words)
        return " ".join(map(str, words)) if simple else msgspec.to_builtins(self)


def _places(value: object) -> object:
    """On one line, hexes are parted by spaces, and the names of places by commas."""
    if not isinstance(value, str):
        return value
    parts = re.split(r",|([^\s,]*\d[^\s,]*)", value)
    return [part.strip() for part in parts if part and part.strip()]


class LayEntry(_Line, frozen=True):
    hex: fields.HexName
    tile: fields.TileName
    rotation: Annotated[Count, msgspec.Meta(le=5)] | None = None
    to: Annotated[tuple[fields.HexName, ...], fields.SpeltOut(_places), fields.LIST_OR_LINE] = ()
    """Its track leads to these hexes, which may be given in place of the rotation."""

    pattern = rf"{_PLACE}{_GAP}(?P<tile>{_WORD})[\s:,/]+(?:(?i:to)[\s:]+(?P<to>.+)|(?P<rotation>{_WORD}))"
    example = '"F3 57 1": hex, tile and rotation; or "F3 57 to E2 G4"'

    def check_keys(self) -> None:
        if self.rotation is None and not self.to:
            raise BadInput("key 'rotation' is missing")
        if self.rotation is not None and self.to:
            raise BadInput("give rotation or to, not both")

    def short_form(self) -> object:
        return self._joined(self.hex, self.tile, self.rotation)


class TokenEntry(_Line, frozen=True):
    hex: fields.HexName
    city: Count | None = None
    company: fields.TokenOwner | None = None
    neutral: bool = False

    pattern = rf"(?P<hex>{_ID}|[^\d:]+?(?=(?:\.\d+)?{_GAP}[^\s:,]+$))(?:\.(?P<city>\d+))?{_GAP}{_COMPANY}"
    example = '"F3 CLG", or "F1.1 CLG" for city 1 of F1'

    def check_keys(self) -> None:
        if self.neutral and self.company is not None:
            raise BadInput("a token is neutral or a company's, not both")
        if not self.neutral and self.company is None:
            raise BadInput("key 'company' is missing")

    def short_form(self) -> object:
        return self._joined(f"{self.hex}.{self.city}", self.company or "neutral")


class PrivateTokenEntry(TokenEntry, frozen=True):
    """This names one of the board's tokens, as the one that a private placed."""


class MarkerEntry(_Line, frozen=True):
    hex: fields.HexName
    marker: fields.MarkerName
    company: fields.CompanyName | None = None

    pattern = rf"(?P<hex>[^\d:,]+(?=[:,])|[^\s:,.]+){_GAP}(?P<marker>[^\s:,]+)(?:{_GAP}{_COMPANY})?"
    example = '"B25 mine", or "D6 MPC GT" with its company'

    def short_form(self) -> object:
        return self._joined(self.hex, self.marker, *filter(None, [self.company]))


class SlotsEntry(Section, frozen=True, kw_only=True):
    hex: fields.HexName
    city: Count | None = None
    slots: Count
    outside: Count = 0


class DoubtEntry(Section, frozen=True):
    """This is a doubt that had no answer when the position was saved."""

    keys: tuple[Text, ...]
    question: fields.Sentence
    remedy: fields.Sentence
    position: Any = None


def _as_lines(value: object) -> object:
    """Entries may come in a table by hex: `{F3 = "57 1"}` means `["F3 57 1"]`."""
    if not isinstance(value, dict) or values.under(value, "hex"):
        return value
    return [line for hex, entry in values.mapping(value).items() for line in _lines(values.text(hex), entry)]


def _lines(hex: str, entry: object) -> list[str]:
    cities = {hex: entry}
    if isinstance(entry, dict):  # in TOML, the key `F1.1` (city 1 of F1) makes a table within a table
        cities = {f"{hex}.{city}": item for city, item in entry.items()}
    with at(hex):
        return [f"{city} {values.text(item)}" for city in cities for item in values.items(cities[city])]


_BY_HEX = fields.SpeltOut(_as_lines), fields.typed_as("array", "object", "string")
_ListedCompany = Annotated[Text, fields.Named("listed company")]
_FIRST_KEYS = ("format", "title", "phase", "company", "trains", "tiles", "slots", "closed", "tokens")


class CompanyEntry(Section, frozen=True, kw_only=True):
    """This is what one company has."""

    trains: Annotated[tuple[TrainEntry, ...], fields.OneLine("train"), fields.LIST_OR_LINE] = ()
    train_ids: Names[Text] = ()
    privates: Names[fields.PrivateName] = ()
    flags: Names[fields.FlagName] | None = None
    goals_met: Names[Annotated[Text, fields.Named("goal")]] = ()
    spare_tokens: Count | None = None
    token_cost: Count | None = None
    has_home: bool = True
    operated: bool = True
    shares: Count | None = None
    cash: fields.Takings | None = None
    price: Count | None = None
    president: Text | None = None
    loans: Count | None = None
    loan_limit: Count | None = None
    spaces_to_close: Count | None = None
    par: Count = 0
    at_hand: Names[fields.PrivateName] | None = None


class PositionFile(CompanyEntry, frozen=True, kw_only=True):
    """This is a game at one moment. The keys of the company to move stand at the top."""

    title: Text
    phase: fields.PhaseName
    company: fields.CompanyName | None = None
    tiles: Annotated[tuple[LayEntry, ...], *_BY_HEX] = ()
    slots: tuple[SlotsEntry, ...] = ()
    closed: Names[Annotated[str, fields.Named("mountain pass")]] | None = None
    tokens: Annotated[tuple[TokenEntry, ...], *_BY_HEX] = ()
    markers: Annotated[tuple[MarkerEntry, ...], *_BY_HEX] = ()
    options: Names[fields.OptionName] = ()
    tender: bool | None = None
    last_round: bool | None = None
    mines: Names[fields.HexName] = ()
    checked: Names[fields.HexName] = ()
    on_sale: Names[Annotated[Text, fields.Named("type of train")]] = ()
    depot: Names[Text] | None = None
    discards: Names[Text] = ()
    unbought: Names[fields.PrivateName] | None = None
    uses: Names[fields.PrivateName] = ()
    royalties_paid: Names[fields.TrainName] = ()
    sold_out: Names[fields.FlagName] = ()
    cubes: Names[fields.HexName] = ()
    removed: Names[_ListedCompany] = ()
    left_out: Names[_ListedCompany] = ()
    players: Count | None = None
    seed: Annotated[int, fields.ReadBy(values.seed)] | None = None
    round: Text = ""
    order: Names[fields.CompanyName] = ()
    had_turn: Names[fields.CompanyName] = ()
    laid: Names[fields.HexName] = ()
    upgraded: Names[fields.HexName] = ()
    laid_extra: Names[fields.HexName] = ()
    laid_narrow: Names[fields.HexName] = ()
    moves_over: Names[Annotated[str, *fields.one_of("kind of move", MOVE_KINDS)]] = ()
    powers_used: Names[fields.PrivateName] = ()
    trains_bought: Names[Annotated[Text, fields.Named("type of train")]] = ()
    token_placed: bool = False
    first_turn: bool = False
    has_run: bool = False
    further_lay: bool = False
    private_tokens: dict[fields.PrivateName, PrivateTokenEntry] = {}
    companies: dict[fields.CompanyName, CompanyEntry] = {}
    doubts: tuple[DoubtEntry, ...] = ()
    format: Annotated[int, *fields.format_number("position", FORMAT)] = FORMAT
    schema: Any = msgspec.field(default=None, name="$schema")

    def to_data(self) -> dict[str, Any]:
        """Return the file in full forms, as JSON holds it."""
        data: dict[str, Any] = {"format": self.format, "tiles": [], "tokens": []}
        data |= {"trains": []} if self.company else {"companies": {}}
        data |= writing.to_data(self)
        for company in (data, *data.get("companies", {}).values()):
            if "trains" in company:
                company["trains"] = [each if len(each) > 1 else each["name"] for each in company["trains"]]
        return {key: data[key] for key in _FIRST_KEYS if key in data} | data

    def to_toml(self) -> str:
        """Write the file in the short forms that a person would type."""
        import tomli_w

        data = self.to_data()
        for key in data.keys() & {"trains", "tiles", "tokens", "markers"}:
            data[key] = [entry.short_form() for entry in getattr(self, key)]
        for key in data.keys() & {"depot", "discards", "train_ids", "order", "had_turn"}:
            if all(len(values.words(name)) == 1 for name in data[key]):
                data[key] = " ".join(data[key])
        return tomli_w.dumps(data)


def as_json(data: object) -> str:
    return json.dumps(data, indent=1) + "\n"


def is_as_saved(file: Path) -> bool:
    """Tell whether a file is a position just as bestrun writes one, with no comment or other layout."""
    import tomli_w

    text = read_text(file)
    data = parse(text, file.suffix)
    if not isinstance(data, dict) or not data.keys() >= {"format", "phase"}:
        return False
    return text == (as_json(data) if text.startswith("{") else tomli_w.dumps(data))
