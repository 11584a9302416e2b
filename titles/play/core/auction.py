"""Plays an auction of one lot. Bids rise clockwise, passing is final, and whoever cannot raise drops out."""

from dataclasses import field
from typing import ClassVar

from titles.play.core.actions import Bid, LegalAction, Pass, Priced
from titles.play.core.state import Actor, State, Step, player_actor
from titles.play.core.steps import first_objection


class Auction(Step):
    lot: str
    bidders: tuple[str, ...]
    """These players may yet raise, the next first."""
    min_bid: int
    leader: str | None = field(default=None, kw_only=True)
    high: int = field(default=0, kw_only=True)

    doing = "bid or pass"
    raise_by: ClassVar[int] = 5
    multiple: ClassVar[int] = 5

    def max_bid(self, state: State, player: str) -> int:
        return state.players[player].cash

    def won(self, state: State, winner: str) -> None:
        raise NotImplementedError

    def unsold(self, state: State) -> None:
        """Carry out what follows if nobody bids."""

    def actor(self, state: State) -> Actor:
        return player_actor(self.bidders[0])

    def waits(self, state: State) -> bool:
        return bool(self.bidders)

    def finish(self, state: State) -> None:
        if self.leader:
            self.won(state, self.leader)
        else:
            self.unsold(state)

    def candidates(self, state: State) -> list[LegalAction]:
        return [Priced(Bid(self.lot, self.min_bid), self.max_bid(state, self.bidders[0]), self.multiple)]

    def check_bid(self, state: State, action: Bid) -> str | None:
        most = self.max_bid(state, self.bidders[0])
        return first_objection(
            action.lot != self.lot and f"it is {self.lot} that is being auctioned",
            action.price < self.min_bid and f"the least bid is {self.min_bid}",
            action.price % self.multiple > 0 and f"bids are multiples of {self.multiple}",
            action.price > most and f"{state.players[self.bidders[0]].name} can bid at most {most}",
        )

    def do_bid(self, state: State, action: Bid) -> None:
        rivals = (*self.bidders[1:], self.leader)
        seats = state.seats_after(self.bidders[0])
        self.leader = self.bidders[0]
        self.high = action.price
        self.min_bid = action.price + self.raise_by
        able = [seat for seat in seats if seat in rivals and self.max_bid(state, seat) >= self.min_bid]
        self.bidders = tuple(able)

    def do_pass(self, state: State, action: Pass) -> None:
        self.bidders = self.bidders[1:]
