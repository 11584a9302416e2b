"""18Ireland: mergers by vote, and companies that close for want of a train."""

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies


class Ireland(Family):
    entry_types = ("merge",)

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.proposal: list[str] = []
        self.is_naming = False

    def before(self, entry: Entry) -> Part | None:
        """Set players' passes aside, since they also pass in a merger round."""
        return Part.ASIDE if entry.actor == "player" and entry.type == "pass" else None

    def follow(self, entry: Entry) -> bool:
        if entry.type == "merge":
            rounds.end_round(self.state)
            self._name(self.state.title.company(entry.text("corporation")))
        elif not entry.is_remark:
            self.is_naming = False
        return False

    def _name(self, id: str) -> None:
        """Add a minor to the proposal, or carry it out by naming the major."""
        if self.state.kind(id) != "minor":
            for minor in self.proposal:
                companies.take_over(self.state, minor, id)
            self.proposal = []
            self.is_naming = False
            return
        if not self.is_naming or len(self.proposal) > 2 or id in self.proposal:
            self.proposal = []
        self.proposal.append(id)
        self.is_naming = True

    def after(self, moment: Moment) -> None:
        state = self.state
        company = state.companies.get(moment.company or "") if moment.on == "end of turn" else None
        if company and not company.trains and not state.foresight.lives_on(company.id, state.ordinal - 1):
            companies.close(state, company.id)
