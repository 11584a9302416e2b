"""18MS pays a bonus to the first company whose track reaches Chattanooga."""

from hexgrid.tracing.network import network
from titles.follow.hooks import Family
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment

CHATTANOOGA = "B12"
BONUS = 50


class MississippiSteps(Steps):
    def privates_on_offer(self, id: str) -> list[str]:
        """A company buys only from its president."""
        president = self.ledger.account(id).president
        return [name for name in super().privates_on_offer(id) if self.ledger.owner(name) == president]


class Mississippi(Family):
    steps_type = MississippiSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.is_paid = False

    def after(self, moment: Moment) -> None:
        if moment.on == "lay_tile" and moment.company and not self.is_paid:
            reached = network(self.state.board, moment.company).stops
            self.is_paid = any(stop.hex == CHATTANOOGA for stop in reached)
            if self.is_paid:
                self.state.ledger.pay(moment.company, BONUS)
