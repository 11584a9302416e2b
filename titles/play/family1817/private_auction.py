"""The opening auction. The bank's seed money makes up what winning bids lack of face value."""

from dataclasses import dataclass

from titles.play.actions import Bid, Option, Pass, Priced
from titles.play.auction import Auction
from titles.play.state import State
from titles.play.steps import Actor, Step, player_actor


@dataclass
class PrivateSale(Step):
    """Each player in turn opens on any private, or passes. It ends when all pass in a row."""

    unsold: tuple[str, ...]
    player: str
    seed_money: int
    passes: int = 0

    doing = "open the bidding on a private, or pass"

    def actor(self, s: State) -> Actor:
        return player_actor(self.player)

    def waits(self, s: State) -> bool:
        return bool(self.unsold) and self.passes < len(s.players)

    def finish(self, s: State) -> None:
        s.reseat(s.seats(self.player))

    def auction(self, s: State, private: str) -> "PrivateAuction":
        least = max(s.title.privates[private].value - self.seed_money, 0)
        return PrivateAuction(private, tuple(s.seats(self.player)), least)

    def candidates(self, s: State) -> list[Option]:
        cash = s.players[self.player].cash
        return [Priced(Bid(it, self.auction(s, it).least), cash, Auction.multiple) for it in self.unsold]

    def check_bid(self, s: State, action: Bid) -> str | None:
        if action.lot not in self.unsold:
            return f"{action.lot} is not a private for sale"
        return self.auction(s, action.lot).check_bid(s, action)

    def do_bid(self, s: State, action: Bid) -> None:
        auction = self.auction(s, action.lot)
        auction.do_bid(s, action)
        s.schedule(auction)
        self.player, self.passes = s.seats_after(self.player)[0], 0

    def do_pass(self, s: State, action: Pass) -> None:
        self.player, self.passes = s.seats_after(self.player)[0], self.passes + 1


@dataclass
class PrivateAuction(Auction):
    def won(self, s: State, winner: str) -> None:
        sale = s.steps[-1]
        assert isinstance(sale, PrivateSale)
        sale.unsold = tuple(private for private in sale.unsold if private != self.lot)
        sale.seed_money -= max(s.title.privates[self.lot].value - self.high, 0)
        s.players[winner].pay(s.bank, self.high)
        s.give_private(self.lot, s.players[winner])
