"""Routes in the shape that `Result.to_dict` writes them."""

import msgspec

from hexgrid.support.errors import BadInput, quote
from routes.model.run import IMPROVED_KEY
from titles.formats.fields import Count, HexName, HexNames, Section, Takings


class StopEntry(Section, frozen=True):
    hex: HexName
    number: Count

    @classmethod
    def spelt_out(cls, value: object) -> object:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise BadInput(
                f'a stop is a hex and the number of the stop on it, like ["F3", 0], not {quote(value)}'
            )
        return {"hex": value[0], "number": value[1]}


class RouteEntry(Section, frozen=True):
    train: Count
    stops: tuple[StopEntry, ...]
    legs: tuple[HexNames, ...]
    revenue: Takings | None = None
    subsidy: Count | None = None
    improved: bool = msgspec.field(default=False, name=IMPROVED_KEY)
