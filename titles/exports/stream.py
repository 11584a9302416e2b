"""The replay and the follower both turn an export into positions and played runs, in these terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from hexgrid.support.errors import BadInput, expect, quote
from routes.model.run import IllegalRun, Run
from titles.exports.log import Export
from titles.formats import values
from titles.formats.export_file import Record
from titles.model import catalogue
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.title import Title

OWN_TITLE = "To follow it, describe it in a title file of your own, and give that with --title"


class ReplayError(BadInput):
    """An export cannot be played past the action with the id `action`."""

    action = 0


class Payment(NamedTuple):
    """This is what a game that is played with its money knows of a run."""

    revenue: int
    subsidy: int
    president: str
    stakes: dict[str, float]
    """This has each player's part of a full dividend, which is negative for a short."""


class PlayedRun(NamedTuple):
    action: int
    round: str
    position: Position
    routes: object
    """They are as the export has them."""
    payment: Payment | None = None
    priced: Run | None = None
    """This is the run, if following has had to price it and found that it earns as recorded."""


class Stream(Protocol):
    title: Title

    @property
    def round(self) -> str: ...

    def play(self, record: Record) -> Iterator[PlayedRun]:
        """Apply one record and its automatic actions. Raises `ReplayError` if that cannot be done."""

    def approach(self, record: Record) -> None:
        """Come up to a record, which is then never played."""

    @property
    def is_over(self) -> bool: ...

    def state(self, company: str | None = None) -> GameState:
        """Return the state of the game, as that company is asked about."""

    def next_turn(self) -> GameState | None:
        """Return the state as the turn after that of the company to move will begin, if that is known."""


@contextmanager
def stopping_at(record: Record, verb: str, *also: type[Exception]) -> Iterator[None]:
    refusals: tuple[type[Exception], ...] = (BadInput, IllegalRun, *also)
    try:
        yield
    except refusals as cause:
        raise stop_at(record, verb, cause) from None


def stop_at(record: Record, verb: str, cause: Exception) -> ReplayError:
    error = ReplayError(f"action {record['id']} ({quote(record.get('type'))}) cannot be {verb}: {cause}")
    error.action = record["id"]
    return error


def title_of(export: Export, own_title: Title | None) -> Title:
    """Return the title to play the export by, which is the user's own if one is given."""
    if own_title is None:
        try:
            return catalogue.title(export.title)
        except BadInput as error:
            raise BadInput(f"{error}. {OWN_TITLE}") from None
    expect(own_title, Title, "see load_title")
    if not catalogue.is_called(own_title, export.title):
        raise BadInput(
            f"the export is of {quote(export.title)}, but the title given is {quote(own_title.name)}; "
            "if they are the same, add that name to the title's aliases"
        )
    return own_title


def known_options(title: Title, export: Export) -> tuple[str, ...]:
    try:
        return tuple(values.choose("or unsupported option", each, title.options) for each in export.options)
    except BadInput as error:
        raise BadInput(*(f"{title.name}: {mistake}. {OWN_TITLE}" for mistake in error.mistakes)) from None
