"""Release 1 knew one title's flags and goals by name. Its files keep those names, as aliases of what a title
now declares for itself.
"""

from collections.abc import Collection, Mapping

from hexgrid.support.errors import BadInput, Mistakes
from titles.formats import values
from titles.formats.fields import Section

FLAGS = {
    "tender": {"phrase": "a tender", "of": "company"},
    "last_round": {"phrase": "in the last round", "of": "game"},
}
"""What a title file in format 1 takes as declared."""

GOALS = {"offboard": "off-board", "harbour": "harbour"}
"""The kinds of stop that, in format 1, every company with a destination has the goal of reaching."""


class FlagKeys(Section, frozen=True, kw_only=True):
    """In a position and in a rule's `when`, these flags have keys of their own."""

    tender: bool | None = None
    last_round: bool | None = None

    @property
    def keyed_flags(self) -> dict[str, bool]:
        return {name: value for name in FLAGS if (value := getattr(self, name)) is not None}


def check_flag_keys(given: Mapping[str, object], title: str, flags: Collection[str], found: Mistakes) -> None:
    """Every game has a last round, so any position may say so. A tender that is no use is a mistake."""
    if given.get("tender") is not None and "tender" not in flags and not found.any_at("tender"):
        with found.at("tender"):
            if values.yes_or_no(given["tender"]):
                raise BadInput(f"{title} has no tenders")
