"""The vocabulary in which each file format is declared, once, as a typed model.

A model is a `Section` whose fields are annotated with the types below. `reading` reads it, msgspec writes it,
and `schemas` describes it.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta, Struct

from hexgrid.support import limits
from hexgrid.support.errors import BadInput
from hexgrid.support.limits import Limit
from hexgrid.tile import COLORS, STOP_KINDS
from routes.model.rules import LENGTH
from titles.formats import values

ALL_TYPES = "all types"  # msgspec would overwrite "type" itself


class Section(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A table of a file. A key that is null counts as absent."""

    short_types: ClassVar[tuple[str, ...]] = ()
    """The JSON types of its short forms, if it has any."""

    @classmethod
    def spelt_out(cls, value: object) -> object:
        """The table that a short form stands for."""
        return value

    def check_keys(self) -> None:
        """Raises `BadInput` if those given do not go together."""


class OpenSection(Section, frozen=True, forbid_unknown_fields=False):
    """A table of another program's, in which keys that we have no use for are passed over."""


@dataclass
class Scope:
    """What a file is read against."""

    names: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The valid names, by what they name."""
    finders: Mapping[str, Callable[[object], object]] = field(default_factory=dict)
    """For kinds of name that cannot all be listed, what finds the others."""
    inherited: Mapping[str, Callable[[object], object]] = field(default_factory=dict)
    """These are the finders within an `Inherited` section."""
    checks: Mapping[type, Callable[[Any], object]] = field(default_factory=dict)
    """By model, what is called on each section as it is read, so that its mistakes get their place."""
    takers: Mapping[str, Callable[[list[Any]], object]] = field(default_factory=dict)
    """By key, what reads and checks a whole list at once, if it needs no forgiving and has no mistake.

    Otherwise it changes nothing, and returns None.
    """
    mistaken: set[str] = field(default_factory=set)
    """The keys under which a mistake has been found so far."""


class Named(NamedTuple):
    """Marks a name that must be among `names`, or if none are given, among the scope's for `what`."""

    what: str
    names: Collection[str] | None = None


class OneLine(NamedTuple):
    """Marks a list of such names, which may also be typed on one line."""

    what: str


class SpeltOut(NamedTuple):
    """Marks a value with other spellings, which `rewrite` turns into the plain one."""

    rewrite: Callable[[Any], object]


class ReadBy(NamedTuple):
    """Marks a value that a function of its own reads."""

    read: Callable[[Any], object]


class Inherited(NamedTuple):
    """This marks a section that may still name what a title has taken out of the one that it extends."""


class AtMost(NamedTuple):
    limit: Limit


def typed_as(*json_types: str, **more: object) -> Meta:
    """Tells the schema all the forms that a value may take."""
    return Meta(extra_json_schema={ALL_TYPES: list(json_types), **more})


def one_of(what: str, names: Collection[str]) -> tuple[Named, Meta]:
    return Named(what, tuple(names)), Meta(extra_json_schema={"enum": list(names)})


def format_number(what: str, newest: int) -> tuple[ReadBy, Meta]:
    def read(value: object) -> int:
        """A file from a later release may mean things that this one would misread."""
        if not 1 <= (version := values.number(value)) <= newest:
            raise BadInput(
                f"this {what} is in format {version}, and this bestrun reads up to format {newest}"
            )
        return version

    return ReadBy(read), Meta(ge=1, le=newest)


def _american(value: object) -> object:
    return "gray" if values.fold(values.text(value)) == "grey" else value


def is_any(value: object) -> bool:
    return isinstance(value, str) and values.fold(value) == "any"


def for_every_key(figures: object) -> object:
    return figures if isinstance(figures, dict) else {"": figures}


def _signed(value: object) -> int:
    is_loss = isinstance(value, int | str) and str(value).strip().startswith("-")
    return -values.number(str(value).strip()[1:]) if is_loss else values.number(value)


def _gain_or_loss(value: object) -> int:
    limits.REVENUE.check(abs(amount := _signed(value)))
    return amount


LIST_OR_LINE = typed_as("array", "string", "integer")

Text = Annotated[str, typed_as("string", "integer")]
Sentence = Annotated[str, ReadBy(str)]
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Money = Annotated[Count, AtMost(limits.REVENUE)]
Takings = Annotated[int, ReadBy(_signed)]
GainOrLoss = Annotated[int, ReadBy(_gain_or_loss)]
Length = Annotated[
    Count,
    AtMost(LENGTH),
    SpeltOut(lambda value: limits.UNLIMITED if is_any(value) else value),
    typed_as("integer", "string", pattern="^any$"),
]
Texts = Annotated[tuple[Text, ...], LIST_OR_LINE]

Color = Annotated[str, *one_of("colour", COLORS), SpeltOut(_american)]
StopKind = Annotated[str, *one_of("kind of stop", STOP_KINDS)]
StopKinds = Annotated[tuple[StopKind, ...], OneLine("kind of stop"), LIST_OR_LINE]

HexName = Annotated[str, Named("hex")]
TileName = Annotated[Text, Named("tile")]
TrainName = Annotated[Text, Named("train")]
PhaseName = Annotated[Text, Named("phase")]
CompanyName = Annotated[Text, Named("company")]
RegionName = Annotated[Text, Named("region")]
MarkerName = Annotated[Text, Named("marker")]
FlagName = Annotated[Text, Named("flag")]

HexNames = Annotated[tuple[HexName, ...], OneLine("hex"), LIST_OR_LINE]
TrainNames = Annotated[tuple[TrainName, ...], OneLine("train"), LIST_OR_LINE]
PhaseNames = Annotated[tuple[PhaseName, ...], OneLine("phase"), LIST_OR_LINE]
CompanyNames = Annotated[tuple[CompanyName, ...], OneLine("company"), LIST_OR_LINE]
RegionNames = Annotated[tuple[RegionName, ...], OneLine("region"), LIST_OR_LINE]
FlagNames = Annotated[tuple[FlagName, ...], OneLine("flag"), LIST_OR_LINE]
PrivateNames = Annotated[tuple[Annotated[Text, Named("private")], ...], OneLine("private"), LIST_OR_LINE]
OptionNames = Annotated[tuple[Annotated[Text, Named("option")], ...], OneLine("option"), LIST_OR_LINE]
PrivateName = Annotated[Text, Named("private")]
CompanyKinds = Annotated[
    tuple[Annotated[Text, Named("kind of company")], ...], OneLine("kind of company"), LIST_OR_LINE
]
TileNames = Annotated[tuple[TileName, ...], OneLine("tile"), LIST_OR_LINE]
MarkerNames = Annotated[tuple[MarkerName, ...], OneLine("marker"), LIST_OR_LINE]
ByPlayers = Annotated[dict[Text, Count], SpeltOut(for_every_key), typed_as("object", "integer")]
"""A figure for each number of players, where "" stands for any other."""
