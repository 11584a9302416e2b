"""The position format, in its full and short forms. docs/positions.md describes it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar

import msgspec

from hexgrid.support.errors import BadInput, at, quote
from titles.formats import values, writing
from titles.formats.decoding import parse
from titles.formats.fields import (
    LIST_OR_LINE,
    CompanyName,
    CompanyNames,
    Count,
    FlagNames,
    HexName,
    HexNames,
    MarkerName,
    Named,
    OneLine,
    OptionNames,
    PhaseName,
    PrivateName,
    PrivateNames,
    ReadBy,
    Section,
    Sentence,
    SpeltOut,
    Takings,
    Text,
    TileName,
    TrainName,
    format_number,
    typed_as,
)
from titles.formats.files import read_text

FORMAT = 2
TITLE_SUFFIXES = (".toml", ".json")

_PLACE = r"(?P<hex>[^\s:,.]+|[^\d:]+?)"  # a hex, or the name of a place, which may have spaces
_ID = r"[^\s:,.]*\d"
_GAP = r"[\s:,]+"
_WORD = r"[^\s:,/]+"
_COMPANY = r"(?P<company>[^\s:,].*)"


class TrainEntry(Section, frozen=True):
    name: TrainName
    first_run: bool = False
    resting: bool = False
    """It is true if the train may not run again in this round."""

    short_types = ("string", "integer")

    @classmethod
    def spelt_out(cls, value: object) -> object:
        if isinstance(value, dict):
            return value
        name, _, suffix = values.text(value).rpartition(":")
        if name and values.fold(suffix) == "first":
            return {"name": name, "first_run": True}
        return {"name": value}

    def short_form(self) -> object:
        if self.resting:
            return msgspec.to_builtins(self)
        return f"{self.name}:first" if self.first_run else self.name


class _Line(Section, frozen=True):
    """An entry that may be typed as one line of text."""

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
        """The words as a line, or the full form if a name in them would not read back."""
        simple = all(re.fullmatch(_WORD, str(word)) for word in words)
        return " ".join(map(str, words)) if simple else msgspec.to_builtins(self)


def _places(value: object) -> object:
    """On one line, hexes are parted by spaces, and the names of places by commas."""
    if not isinstance(value, str):
        return value
    parts = re.split(r",|([^\s,]*\d[^\s,]*)", value)
    return [part.strip() for part in parts if part and part.strip()]


class LayEntry(_Line, frozen=True):
    hex: HexName
    tile: TileName
    rotation: Annotated[Count, msgspec.Meta(le=5)] | None = None
    to: Annotated[tuple[HexName, ...], SpeltOut(_places), LIST_OR_LINE] = ()
    """In place of the rotation: hexes that its track leads to."""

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
    hex: HexName
    city: Count | None = None
    company: Annotated[Text, Named("owner of a token")] | None = None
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
    hex: HexName
    marker: MarkerName
    company: CompanyName | None = None

    pattern = rf"(?P<hex>[^\d:,]+(?=[:,])|[^\s:,.]+){_GAP}(?P<marker>[^\s:,]+)(?:{_GAP}{_COMPANY})?"
    example = '"B25 mine", or "D6 MPC GT" with its company'

    def short_form(self) -> object:
        return self._joined(self.hex, self.marker, *filter(None, [self.company]))


class SlotsEntry(Section, frozen=True, kw_only=True):
    hex: HexName
    city: Count | None = None
    slots: Count
    outside: Count = 0


class DoubtEntry(Section, frozen=True):
    """A doubt that had no answer when the position was saved."""

    keys: tuple[Text, ...]
    question: Sentence
    remedy: Sentence
    position: Any = None


def _as_lines(value: object) -> object:
    """Entries may come in a table by hex: `{F3 = "57 1"}` means `["F3 57 1"]`."""
    if not isinstance(value, dict) or any(values.fold(str(key)) == "hex" for key in value):
        return value
    return [line for hex, entry in values.mapping(value).items() for line in _lines(values.text(hex), entry)]


def _lines(hex: str, entry: object) -> Iterator[str]:
    # In TOML, the key `F1.1` (city 1 of F1) makes a table within a table.
    cities = (
        {f"{hex}.{city}": item for city, item in entry.items()} if isinstance(entry, dict) else {hex: entry}
    )
    with at(hex):
        yield from [
            f"{place} {values.text(item)}" for place in cities for item in values.items(cities[place])
        ]


_BY_HEX = SpeltOut(_as_lines), typed_as("array", "object", "string")
_Passes = Annotated[tuple[Annotated[str, Named("mountain pass")], ...], OneLine("hex"), LIST_OR_LINE]
_Charters = Annotated[tuple[Annotated[Text, Named("charter")], ...], OneLine("company"), LIST_OR_LINE]
_TrainTypes = Annotated[tuple[Annotated[Text, Named("type of train")], ...], OneLine("train"), LIST_OR_LINE]


_TrainIds = Annotated[tuple[Text, ...], OneLine("train id"), LIST_OR_LINE]
_FIRST_KEYS = ("format", "title", "phase", "company", "trains", "tiles", "slots", "closed", "tokens")


class CompanyEntry(Section, frozen=True, kw_only=True):
    """This is what one company has."""

    trains: Annotated[tuple[TrainEntry, ...], OneLine("train"), LIST_OR_LINE] = ()
    train_ids: _TrainIds = ()
    privates: PrivateNames = ()
    flags: FlagNames | None = None
    goals_met: Annotated[tuple[Annotated[Text, Named("goal")], ...], OneLine("goal"), LIST_OR_LINE] = ()
    spare_tokens: Count | None = None
    has_home: bool = True
    operated: bool = True
    shares: Count | None = None
    cash: Takings | None = None
    price: Count | None = None
    president: Text | None = None
    loans: Count | None = None


class PositionFile(CompanyEntry, frozen=True, kw_only=True):
    """This is a game at one moment. The keys of the company to move stand at the top."""

    title: Text
    phase: PhaseName
    company: CompanyName | None = None
    tiles: Annotated[tuple[LayEntry, ...], *_BY_HEX] = ()
    slots: tuple[SlotsEntry, ...] = ()
    closed: _Passes | None = None
    tokens: Annotated[tuple[TokenEntry, ...], *_BY_HEX] = ()
    markers: Annotated[tuple[MarkerEntry, ...], *_BY_HEX] = ()
    options: OptionNames = ()
    tender: bool | None = None
    last_round: bool | None = None
    mines: HexNames = ()
    checked: HexNames = ()
    on_sale: _TrainTypes = ()
    depot: _TrainIds | None = None
    discards: _TrainIds = ()
    unbought: PrivateNames | None = None
    uses: PrivateNames = ()
    removed: _Charters = ()
    left_out: _Charters = ()
    players: Count | None = None
    seed: Annotated[int, ReadBy(values.seed)] | None = None
    round: Text = ""
    order: CompanyNames = ()
    had_turn: CompanyNames = ()
    laid: HexNames = ()
    upgraded: HexNames = ()
    laid_extra: HexNames = ()
    token_placed: bool = False
    first_turn: bool = False
    has_run: bool = False
    private_tokens: dict[PrivateName, PrivateTokenEntry] = {}
    companies: dict[CompanyName, CompanyEntry] = {}
    doubts: tuple[DoubtEntry, ...] = ()
    format: Annotated[int, *format_number("position", FORMAT)] = FORMAT
    schema: Any = msgspec.field(default=None, name="$schema")

    @property
    def keyed_flags(self) -> dict[str, bool | None]:
        """These flags have keys of their own."""
        return {"tender": self.tender, "last_round": self.last_round}

    def to_data(self) -> dict[str, Any]:
        """Return the file in full forms, as JSON holds it."""
        data: dict[str, Any] = {"format": self.format, "tiles": [], "tokens": []}
        data |= {"trains": []} if self.company else {"companies": {}}
        data |= writing.to_data(self)
        for company in (data, *data.get("companies", {}).values()):
            if "trains" in company:
                company["trains"] = [
                    train if len(train) > 1 else train["name"] for train in company["trains"]
                ]
        return {key: data[key] for key in _FIRST_KEYS if key in data} | data

    def to_json(self) -> str:
        return as_json(self.to_data())

    def to_toml(self) -> str:
        """In the short forms that a person would type."""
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
