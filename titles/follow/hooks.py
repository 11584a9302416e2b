"""The places at which a family of titles adds what its data cannot say."""

from enum import Enum, auto
from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow.hypotheses import Hypothesis
from titles.follow.ledger import Ledger
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment


class Part(Enum):
    """This is the part of the game that an entry belongs to."""

    TURN = auto()
    STOCK_ROUND = auto()
    ASIDE = auto()
    """It answers a question between turns, and starts no turn or round."""


class Family:
    """A title with no family has these hooks, which do nothing. A family is made once set-up is over."""

    entry_types: ClassVar[tuple[str, ...]] = ()
    """Only this family's logs have entries of these types."""

    ledger_type: ClassVar[type[Ledger]] = Ledger
    steps_type: ClassVar[type[Steps]] = Steps
    """A family that names other types annotates its `ledger` and `steps` with them."""

    def __init__(self, state: FollowedState) -> None:
        self.state = state
        self.ledger = state.ledger
        self.steps = state.steps

    def before(self, entry: Entry) -> Part | None:
        """Make the silent changes that come before the entry, and return its part if that is unusual."""
        return None

    def follow(self, entry: Entry) -> bool:
        """Follow the entry in the family's own way. Return True if the usual way is not to be taken too."""
        return False

    def after(self, moment: Moment) -> None:
        """React to a moment.

        Besides those of a title's events, there are "start of turn", "run", "dividend", "end of turn",
        "last turn over", "starting", "closing" and "nationalised".
        """

    def reprices(self, entry: Entry) -> bool:
        """Say whether a run's recorded figures may leave something out, so that the board must give them."""
        company = self.state.companies.get(entry.entity)
        return bool(
            company and any(self.state.title.flags[flag].lasts != "for good" for flag in company.flags)
        )

    def hypotheses(self, company: str | None) -> list[Hypothesis]:
        """Return what else may have happened in silence, as that company is about to run."""
        return []

    def at_end(self, company: str | None) -> None:
        """Finish what waits for a further entry, since the log is read no further."""
