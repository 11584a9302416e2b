"""Holds the state of a followed game, with its books and the steps of its turn."""

from dataclasses import dataclass, field

from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.model.state import Moment

LAY, RUN, DIVIDEND, PURCHASE = range(4)


@dataclass(kw_only=True)
class FollowedState(Progress):
    ledger: Ledger = field(init=False)
    steps: Steps = field(init=False)
    stage: int = LAY
    """This is the latest part of the turn that an entry has shown."""

    def notice(self, moment: Moment) -> None:
        self.ledger.after(moment)
        super().notice(moment)

    def highest_first(self) -> list[str]:
        ids = super().highest_first()
        return sorted(ids, key=self.ledger.rank) if self.ledger.knows_prices else ids
