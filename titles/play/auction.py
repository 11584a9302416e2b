"""An auction of one lot. Bids rise clockwise, passing is final, and whoever cannot raise drops out."""

from dataclasses import dataclass, field
from typing import ClassVar

from titles.play.actions import Bid, Option, Pass, Priced
from titles.play.state import State
from titles.play.steps import Actor, Step, first, player_actor


@dataclass
class Auction(Step):
    lot: str
    bidders: tuple[str, ...]
    """Those who may yet raise, the next first."""
    least: int
    leader: str | None = field(default=None, kw_only=True)
    high: int = field(default=0, kw_only=True)

    doing = "bid or pass"
    raise_by: ClassVar[int] = 5
    multiple: ClassVar[int] = 5

    def most(self, s: State, player: str) -> int:
        return s.players[player].cash

    def won(self, s: State, winner: str) -> None:
        raise NotImplementedError

    def unsold(self, s: State) -> None:
        """Nobody bid."""

    def actor(self, s: State) -> Actor:
        return player_actor(self.bidders[0])

    def waits(self, s: State) -> bool:
        return bool(self.bidders)

    def finish(self, s: State) -> None:
        self.won(s, self.leader) if self.leader else self.unsold(s)

    def candidates(self, s: State) -> list[Option]:
        return [Priced(Bid(self.lot, self.least), self.most(s, self.bidders[0]), self.multiple)]

    def check_bid(self, s: State, action: Bid) -> str | None:
        most = self.most(s, self.bidders[0])
        return first(
            action.lot != self.lot and f"it is {self.lot} that is being auctioned",
            action.price < self.least and f"the least bid is {self.least}",
            action.price % self.multiple > 0 and f"bids are multiples of {self.multiple}",
            action.price > most and f"{s.players[self.bidders[0]].name} can bid at most {most}",
        )

    def do_bid(self, s: State, action: Bid) -> None:
        rivals = (*self.bidders[1:], *([self.leader] if self.leader else []))
        seats = s.seats_after(self.bidders[0])
        self.leader, self.high, self.least = self.bidders[0], action.price, action.price + self.raise_by
        self.bidders = tuple(it for it in seats if it in rivals and self.most(s, it) >= self.least)

    def do_pass(self, s: State, action: Pass) -> None:
        self.bidders = self.bidders[1:]
