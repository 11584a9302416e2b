"""This module reads the entries of an export's log, for the replay and the follower alike."""

from typing import NamedTuple

from hexgrid.support.errors import BadInput, at
from titles.exports import ids
from titles.formats import values
from titles.formats.export_file import Record

_REMARKS = ("message", "log", "program_")


class Entry(NamedTuple):
    """An entry is a record of the log, or one of its automatic actions. A field is checked as it is read."""

    ordinal: int
    """This counts the entries of the log before it."""
    record: Record
    type: str
    entity: str
    actor: str
    """The entity is a "player", a "company" or a "private"."""

    @property
    def is_remark(self) -> bool:
        """Say whether it is chat, a note or a standing order, none of which changes the game."""
        return self.type.startswith(_REMARKS)

    @property
    def private(self) -> str | None:
        """Return the private that acts, if one does."""
        return self.entity if self.actor == "private" else None

    def field(self, key: str, read: values.Reader[values.T]) -> values.T:
        try:
            if self.record.get(key) is None:
                raise BadInput("it is missing")
            return read(self.record[key])
        except BadInput:
            with at(key):  # entered only on failure, since it costs more than the reading
                raise

    def text(self, key: str) -> str:
        return self.field(key, values.text)

    def number(self, key: str) -> int:
        return self.field(key, values.number)

    def given(self, key: str) -> str | None:
        """Return the text of a field that may be left out."""
        return None if self.record.get(key) is None else self.text(key)

    def shares(self) -> list[tuple[str, str]]:
        """Return the company and the number of each certificate."""
        shares = self.field("shares", lambda listed: values.each(listed, values.text))
        return [ids.split_share(share) for share in shares]

    def companies(self) -> list[str]:
        """Return the companies that the entry lists."""
        if self.record.get("corporations") is None:
            return []
        return list(self.field("corporations", lambda listed: values.each(listed, values.text)))

    def trains_run(self) -> list[str]:
        return [str(route.get("train")) for route in self._routes()]

    def route_revenues(self) -> list[int | None]:
        figures = [route.get("revenue") for route in self._routes()]
        return [figure if isinstance(figure, int) else None for figure in figures]

    def revenue(self) -> int | None:
        """Return what a run earned, or None for the older records, which leave that out."""
        figures = self.route_revenues()
        stated = [figure for figure in figures if figure is not None]
        return sum(stated) if len(stated) == len(figures) else None

    def subsidy(self) -> int:
        """Return the subsidy, which is recorded for each route or else for the whole run."""
        figures = [route.get("subsidy") for route in self._routes()]
        if not any(figures):
            figures = [self.record.get("subsidy")]
        return sum(figure for figure in figures if isinstance(figure, int))

    def _routes(self) -> list[Record]:
        routes = self.record.get("routes")
        if not isinstance(routes, list):
            return []
        return [route for route in routes if isinstance(route, dict)]


def entries_in(record: Record, first_ordinal: int = 0) -> list[Entry]:
    """Return the record's own entry, and then those of its automatic actions."""
    automatic = record.get("auto_actions") or []
    if not isinstance(automatic, list) or not all(isinstance(each, dict) for each in automatic):
        raise BadInput("auto_actions: expected a list of actions")
    entries = []
    for ordinal, each in enumerate((record, *automatic), first_ordinal):
        actor = ids.ACTORS.get(str(each.get("entity_type")), "")
        entries.append(Entry(ordinal, each, str(each.get("type")), str(each.get("entity")), actor))
    return entries
