"""Plays the opening auction. The bank's seed money makes up what winning bids lack of face value."""

from titles.play.core.actions import Bid, LegalAction, Pass
from titles.play.core.auction import Auction
from titles.play.core.state import State
from titles.play.core.steps import PlayerStep


class PrivateSale(PlayerStep):
    """Each player in turn opens on any private, or passes. It ends when all pass in a row."""

    unsold: tuple[str, ...]
    seed_money: int
    passes: int = 0

    doing = "open the bidding on a private, or pass"

    def waits(self, state: State) -> bool:
        return bool(self.unsold) and self.passes < len(state.players)

    def finish(self, state: State) -> None:
        state.reseat(state.seats(self.player))

    def auction(self, state: State, private: str) -> "PrivateAuction":
        min_bid = max(state.title.privates[private].value - self.seed_money, 0)
        return PrivateAuction(private, tuple(state.seats(self.player)), min_bid)

    def candidates(self, state: State) -> list[LegalAction]:
        return [bids for lot in self.unsold for bids in self.auction(state, lot).candidates(state)]

    def check_bid(self, state: State, action: Bid) -> str | None:
        if action.lot not in self.unsold:
            return f"{action.lot} is not a private for sale"
        return self.auction(state, action.lot).check_bid(state, action)

    def do_bid(self, state: State, action: Bid) -> None:
        auction = self.auction(state, action.lot)
        auction.do_bid(state, action)
        state.schedule(auction)
        self.player = state.seats_after(self.player)[0]
        self.passes = 0

    def do_pass(self, state: State, action: Pass) -> None:
        self.player = state.seats_after(self.player)[0]
        self.passes += 1


class PrivateAuction(Auction):
    def won(self, state: State, winner: str) -> None:
        sale = state.enclosing(PrivateSale)
        sale.unsold = tuple(private for private in sale.unsold if private != self.lot)
        sale.seed_money -= max(state.title.privates[self.lot].value - self.high, 0)
        state.players[winner].pay(state.bank, self.high)
        state.give_private(self.lot, state.players[winner])
