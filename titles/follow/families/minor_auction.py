"""The minors that the 1822 family has yet to auction, and the trains that leave as they go unsold."""

from titles.exports.entries import Entry
from titles.follow.state import FollowedState
from titles.model.state import TrainCard
from titles.rules import companies, moves, trains

BOX = 4
LOCAL, TWO = "L", "2"
NATIONAL_MINORS = ("14", "15", "17")
"""The highest of these in the stack gives its home to 1822MX's national railway."""


class MinorAuction:
    def __init__(self, state: FollowedState) -> None:
        self.state = state
        self.national = next((id for id in state.title.companies if state.kind(id) == "national"), None)
        minors = sorted(
            [id for id in state.title.companies if state.kind(id) == "minor"], key=lambda id: (len(id), id)
        )
        ends = {state.rules.first_minor: -1, state.rules.last_minor: 1}
        self.stack = sorted(
            state.random.shuffled(minors) if state.random else minors, key=lambda id: ends.get(id, 0)
        )
        self.box: list[str] = []
        """These are on offer in the next stock round."""
        self.bids: set[str] = set()
        self.passes = 0
        self.is_on = False
        if self.national:
            self._nationalise(next(id for id in self.stack if id in NATIONAL_MINORS), self.national)
        self.box = self.stack[:BOX]

    def follow(self, entry: Entry) -> None:
        """Follow a stock round's entry. If all pass before any minor is sold, no operating round follows."""
        state = self.state
        self.is_on = True
        self.passes = self.passes + 1 if entry.type == "pass" else 0
        if entry.type == "bid":
            self.bids.add(entry.given("company") or "")
        is_any_afloat = state.operating_rounds or any(f"M{minor}" in self.bids for minor in self.stack)
        if (
            not is_any_afloat
            and self.passes == state.player_count
            and not state.foresight.company_is_next(state.ordinal)
        ):
            self.end()

    def end(self) -> None:
        state = self.state
        offered = self.stack[:BOX]
        sold = [id for id in offered if f"M{id}" in self.bids]
        if state.rules.last_minor and "C1" in self.bids:
            sold.append(state.rules.last_minor)
        for minor in sold:
            self.remove(minor)
            companies.start(state, minor)
        unsold = [minor for minor in offered if minor in self.stack]
        for _ in unsold:
            if (card := trains.next_train(state)) and card.type == LOCAL:
                self._export(card)
        if offered and offered[0] in unsold:
            self._retire(offered[0])
        self.box = self.stack[:BOX]
        self.bids = set()
        self.passes = 0
        self.is_on = False

    def remove(self, minor: str) -> None:
        self.stack = [each for each in self.stack if each != minor]
        self.box = [each for each in self.box if each != minor]

    def move(self, minor: str, to_the_top: bool) -> None:
        if minor in self.stack:
            self.remove(minor)
            self.stack.insert(len(self.box) if to_the_top else len(self.stack), minor)

    def trim_national(self) -> None:
        limit = self.state.title.phases[self.state.phase].train_limit_for("major")
        if self.national and limit:
            railway = companies.start(self.state, self.national)
            railway.trains = railway.trains[-limit:]

    def _retire(self, minor: str) -> None:
        is_late = self.national and self.state.phase == list(self.state.title.phases)[-1]
        if self.national and not is_late:
            self._nationalise(minor, self.national)
        self.remove(minor)
        companies.close(self.state, minor)
        if not is_late and (card := trains.next_train(self.state)):
            self._export(card)

    def _export(self, card: TrainCard) -> None:
        is_turned = self.national and card.type == LOCAL and self.state.phase == TWO
        moves.export_train(self.state, card.id, self.national, TWO if is_turned else None)
        self.trim_national()

    def _nationalise(self, minor: str, national: str) -> None:
        state = self.state
        city = companies.home_of(state, minor)
        self.remove(minor)
        companies.close(state, minor)
        companies.note_home(state, national)
        if city and national not in state.board.holders(city):
            companies.add_token(state, national, city)
