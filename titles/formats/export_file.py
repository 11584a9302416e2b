"""This is the format of an 18xx.games export, which is also the format of a saved game."""

from typing import Annotated, Any

from hexgrid.support.errors import BadInput, at, quote
from titles.formats import values
from titles.formats.fields import Count, HexName, OpenSection, ReadBy, SpeltOut, Takings, Text, format_number

FORMAT = 2

Record = dict[str, Any]
"""This is one action. Its keys depend on the state that it meets, so it is read when it is played."""


def _records(value: object) -> list[Record]:
    if not isinstance(value, list):
        raise BadInput(f"expected a list, but got {quote(value)}")
    values.ITEMS.check(len(value))
    records = []
    for index, listed in enumerate(value):
        try:
            record = {str(key): item for key, item in values.mapping(listed).items()}
            record["id"] = index + 1 if record.get("id") is None else values.number(record["id"])
        except BadInput:
            with at(f"[{index}]"):  # entered only on failure, since it costs more than the reading
                raise
        records.append(record)
    return records


def _scores(result: object) -> dict[str, int]:
    if not isinstance(result, dict):
        return {}
    return {str(player): score for player, score in result.items() if isinstance(score, int)}


def _hex_of_leg(value: object) -> str:
    return values.text(value).partition(" ")[0]  # "H8 0.1" is a leg inside H8


class SiteRoute(OpenSection, frozen=True):
    """This is one route of a `run_routes` action."""

    train: Text
    connections: tuple[tuple[Annotated[HexName, SpeltOut(_hex_of_leg)], ...], ...] = ()
    """These are the legs, each in either direction."""
    hexes: tuple[HexName, ...] = ()
    nodes: tuple[Text, ...] = ()
    revenue: Takings | None = None
    subsidy: Count | None = None
    halts: Count | None = None
    """This many halts are paid. Older records have no `subsidy` beside it."""

    @classmethod
    def spelt_out(cls, value: object) -> object:
        """A route of one stop may have the one leg `["local", hex]`."""
        match value:
            case {"connections": [["local", hex]]} if isinstance(value, dict):
                return value | {"connections": [], "hexes": [hex]}
            case _:
                return value

    def __post_init__(self) -> None:
        if not all(self.connections):
            raise BadInput("a leg needs at least one hex")


class PlayerEntry(OpenSection, frozen=True, kw_only=True):
    id: Annotated[int | str, ReadBy(values.text)] | None = None
    name: Text


class Settings(OpenSection, frozen=True, omit_defaults=False):
    seed: Annotated[int, ReadBy(values.seed)] | None = None
    optional_rules: tuple[Text, ...] = ()


class Stamp(OpenSection, frozen=True):
    """A stamp marks a game that bestrun saved. In format 1 it is played under the rules of release 1."""

    format: Annotated[int, *format_number("saved game", FORMAT)]
    not_for_the_site: tuple[Any, ...] = ()
    """This says why 18xx.games would not play it as it was played, if it would not."""


class ExportFile(OpenSection, frozen=True, kw_only=True):
    bestrun: Stamp | None = None
    id: Any = None
    title: Text
    players: tuple[PlayerEntry, ...]
    settings: Settings | None = None
    status: Any = None
    round: Any = None
    result: Annotated[dict[str, int], ReadBy(_scores)] | None = None
    actions: Annotated[list[Record], ReadBy(_records)]

    @property
    def from_release_1(self) -> bool:
        """Release 1 stamped nothing. Its saves have a status and a seed, and unlike the site's, no id."""
        if self.bestrun:
            return self.bestrun.format == 1
        seeded = self.settings is not None and self.settings.seed is not None
        return self.id is None and self.status is not None and seeded
