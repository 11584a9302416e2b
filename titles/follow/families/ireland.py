"""18Ireland: mergers by vote, and companies that close for want of a train."""

from titles.exports.entries import Entry
from titles.follow.follower import Follower


class Ireland(Follower):
    def set_up(self) -> None:
        self.proposal: list[str] = []
        self.is_naming = False
        super().set_up()

    def apply(self, action: Entry) -> None:
        if action.type != "merge" and self.is_naming and not action.type.startswith(("program_", "message")):
            self.is_naming = False
        super().apply(action)

    def on_merge(self, action: Entry) -> None:
        self.end_round()
        named = self.title.company(action.text("corporation"))
        if self.ledger.kind(named) != "minor":
            for minor in self.proposal:
                self.ledger.take_over(minor, named)
            self.proposal, self.is_naming = [], False
            return
        is_dropped = len(self.proposal) > 2 or named in self.proposal
        if not self.is_naming or is_dropped:
            self.proposal = []
        self.proposal.append(named)
        self.is_naming = True

    def is_in_stock_round(self, action: Entry) -> bool:
        """Players also pass in a merger round."""
        return action.type != "pass" and super().is_in_stock_round(action)

    def end_turn(self) -> None:
        company = self.current
        super().end_turn()
        firm = self.ledger.firms.get(company or "")
        if company and firm and not firm.trains and not self.foresight.lives_on(company, self.index - 1):
            self.ledger.close(company)
