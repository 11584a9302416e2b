"""This is the vocabulary in which each file format is declared, once, as a typed model.

A model is a `Section` whose fields are annotated with the types below. `reading` reads it, msgspec writes it,
and `schemas` describes it.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple, TypeVar

from msgspec import Meta, Struct

from hexgrid.support import limits
from hexgrid.support.errors import BadInput
from hexgrid.support.limits import Limit
from hexgrid.tile import COLORS, STOP_KINDS
from routes.model.rules import LENGTH
from titles.formats import values

T = TypeVar("T")
ALL_TYPES = "all types"  # msgspec would overwrite "type" itself


class Section(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A section is a table of a file. A key that is null counts as absent."""

    short_types: ClassVar[tuple[str, ...]] = ()
    """These are the JSON types of its short forms, if it has any."""

    @classmethod
    def spelt_out(cls, value: object) -> object:
        """Return the table that a short form stands for."""
        return value

    def check_keys(self) -> None:
        """Raise `BadInput` if the keys given do not go together."""


class OpenSection(Section, frozen=True, forbid_unknown_fields=False):
    """This is a table of another program's, in which keys that we have no use for are passed over."""


@dataclass
class Scope:
    """A scope is what a file is read against."""

    names: Mapping[str, Collection[str]] = field(default_factory=dict)
    """These are the valid names, by what they name."""
    finders: Mapping[str, Callable[[object], object]] = field(default_factory=dict)
    """These find the other names, of the kinds whose names cannot all be listed."""
    inherited: Mapping[str, Callable[[object], object]] = field(default_factory=dict)
    """These are the finders within an `Inherited` section."""
    checks: Mapping[type, Callable[[Any], object]] = field(default_factory=dict)
    """A model's check is called on each section as it is read, so that its mistakes get their place."""
    takers: Mapping[str, Callable[[list[Any]], object]] = field(default_factory=dict)
    """A key's taker reads and checks a whole list at once, if it needs no forgiving and has no mistake.

    Otherwise it changes nothing, and returns something false.
    """
    mistaken: set[str] = field(default_factory=set)
    """A mistake has been found under each of these keys so far."""


class Named(NamedTuple):
    """This marks a name that must be among `names`, or if none are given, among the scope's for `what`."""

    what: str
    names: Collection[str] | None = None


class OneLine(NamedTuple):
    """This marks a list of such names, which may also be typed on one line."""

    what: str = ""
    """This is what the items name, where they do not say so themselves."""


class SpeltOut(NamedTuple):
    """This marks a value with other spellings, which `rewrite` turns into the plain one."""

    rewrite: Callable[[Any], object]


class ReadBy(NamedTuple):
    """This marks a value that a function of its own reads."""

    read: Callable[[Any], object]


class Inherited(NamedTuple):
    """This marks a section that may still name what a title has taken out of the one that it extends."""


class AtMost(NamedTuple):
    limit: Limit


def typed_as(*json_types: str, **more: object) -> Meta:
    """Tell the schema all the forms that a value may take."""
    return Meta(extra_json_schema={ALL_TYPES: list(json_types), **more})


def one_of(what: str, names: Collection[str]) -> tuple[Named, Meta]:
    return Named(what, tuple(names)), Meta(extra_json_schema={"enum": list(names)})


def format_number(what: str, newest: int) -> tuple[ReadBy, Meta]:
    def read(value: object) -> int:
        """A file from a later release may mean things that this one would misread."""
        if not 1 <= (found := values.number(value)) <= newest:
            raise BadInput(f"this {what} is in format {found}, and this bestrun reads up to format {newest}")
        return found

    return ReadBy(read), Meta(ge=1, le=newest)


def _american(value: object) -> object:
    return "gray" if values.fold(values.text(value)) == "grey" else value


def is_any(value: object) -> bool:
    return isinstance(value, str) and values.fold(value) == "any"


def _for_every_key(figures: object) -> object:
    return figures if isinstance(figures, dict) else {"": figures}


def _signed(value: object) -> int:
    if isinstance(value, int | str) and str(value).strip().startswith("-"):
        return -values.number(str(value).strip()[1:])
    return values.number(value)


def _gain_or_loss(value: object) -> int:
    limits.REVENUE.check(abs(amount := _signed(value)))
    return amount


LIST_OR_LINE = typed_as("array", "string", "integer")
Names = Annotated[tuple[T, ...], OneLine(), LIST_OR_LINE]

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

HexName = Annotated[str, Named("hex")]
TileName = Annotated[Text, Named("tile")]
TrainName = Annotated[Text, Named("train")]
PhaseName = Annotated[Text, Named("phase")]
CompanyName = Annotated[Text, Named("company")]
RegionName = Annotated[Text, Named("region")]
MarkerName = Annotated[Text, Named("marker")]
FlagName = Annotated[Text, Named("flag")]
PrivateName = Annotated[Text, Named("private")]
OptionName = Annotated[Text, Named("option")]
CompanyKind = Annotated[Text, Named("kind of company")]
TokenOwner = Annotated[Text, Named("owner of a token")]
Figures = Annotated[dict[Text, Count], SpeltOut(_for_every_key), typed_as("object", "integer")]
"""This is a figure for each key, such as a number of players, where "" stands for any other."""
