"""18Texas: privates stay with players, and lay track for their companies."""

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.incremental import Incremental, IncrementalLedger, IssuingSteps
from titles.follow.hooks import Part
from titles.rules.shares import TREASURY

TREASURY_LIMIT = 50


class TexasLedger(IncrementalLedger):
    def float(self, id: str) -> None:
        super().float(id)
        self.move(id, "up")


class TexasSteps(IssuingSteps):
    def track(self, id: str) -> bool | None:
        """The step may also wait for the extra lays of the president's IGN."""
        state = self.state
        is_usable = state.phase in ("3", "4") and state.uses.count("IGN") < 2
        may_wait = is_usable and self.ledger.owner("IGN") == self.ledger.account(id).president
        return super().track(id) or (None if may_wait else False)

    def may_redeem(self, id: str) -> bool | None:
        return self.ledger.account(id).held(TREASURY) < TREASURY_LIMIT and super().may_redeem(id)


class Texas(Incremental):
    ledger_type = TexasLedger
    steps_type = TexasSteps

    def before(self, entry: Entry) -> Part | None:
        """A private's lay names no company, and comes before the run: so it may open the next turn."""
        state = self.state
        if entry.private and entry.type == "lay_tile" and state.ledger.knows_prices:
            is_new = not state.to_move or state.steps.is_past("track")
            if is_new and (id := rounds.come_to_next_turn(state)):
                rounds.begin_turn(state, id)
        return super().before(entry)
