"""Plays the opening auction of the privates: with the bank's seed money, or from a pyramid."""

from collections.abc import Sequence

from titles.play.core.actions import Bid, LegalAction, Pass
from titles.play.core.auction import Auction
from titles.play.core.state import State
from titles.play.core.steps import PlayerStep


class PrivateAuction(Auction):
    def won(self, state: State, winner: str) -> None:
        state.enclosing(PrivateSale).note_sale(state, self)
        state.players[winner].pay(state.bank, self.high)
        state.give_private(self.lot, state.players[winner])


class PrivateSale(PlayerStep):
    """The player in turn opens the bidding on a private. Whoever would be next starts the stock round."""

    def lots(self) -> Sequence[str]:
        """Return the privates that are for sale now."""
        raise NotImplementedError

    def min_bid(self, state: State, private: str) -> int:
        return 0

    def note_sale(self, state: State, auction: PrivateAuction) -> None:
        raise NotImplementedError

    def finish(self, state: State) -> None:
        state.reseat(state.seats(self.player))

    def auction(self, state: State, private: str) -> PrivateAuction:
        return PrivateAuction(private, tuple(state.seats(self.player)), self.min_bid(state, private))

    def candidates(self, state: State) -> list[LegalAction]:
        return [bids for lot in self.lots() for bids in self.auction(state, lot).candidates(state)]

    def check_bid(self, state: State, action: Bid) -> str | None:
        if action.lot not in self.lots():
            return f"{action.lot} is not a private for sale"
        return self.auction(state, action.lot).check_bid(state, action)

    def do_bid(self, state: State, action: Bid) -> None:
        auction = self.auction(state, action.lot)
        auction.do_bid(state, action)
        state.schedule(auction)


class SeededSale(PrivateSale):
    """The bank's seed money makes up what winning bids lack of face value. It ends when all pass in a row."""

    unsold: tuple[str, ...]
    seed_money: int
    passes: int = 0

    doing = "open the bidding on a private, or pass"

    def lots(self) -> Sequence[str]:
        return self.unsold

    def min_bid(self, state: State, private: str) -> int:
        return max(state.title.privates[private].value - self.seed_money, 0)

    def waits(self, state: State) -> bool:
        return bool(self.unsold) and self.passes < len(state.players)

    def do_pass(self, state: State, action: Pass) -> None:
        self.player = state.seats_after(self.player)[0]
        self.passes += 1

    def note_sale(self, state: State, auction: PrivateAuction) -> None:
        self.unsold = tuple(private for private in self.unsold if private != auction.lot)
        self.seed_money -= max(state.title.privates[auction.lot].value - auction.high, 0)
        self.player = state.seats_after(self.player)[0]
        self.passes = 0


class PyramidSale(PrivateSale):
    """The player in turn must open on the lowest row. The player left of the winner is next."""

    rows: tuple[tuple[str, ...], ...]
    """A private that has gone leaves an empty name."""

    doing = "open the bidding on a private of the pyramid's lowest row"
    may_pass = False

    def lots(self) -> Sequence[str]:
        return [private for private in self.rows[-1] if private]

    def waits(self, state: State) -> bool:
        return bool(self.rows)

    def note_sale(self, state: State, auction: PrivateAuction) -> None:
        """Take the private out of its row, and any that this leaves with no neighbour."""
        row = ["", *self.rows[-1], ""]
        row[row.index(auction.lot)] = ""
        for place in range(1, len(row) - 1):
            if not (row[place - 1] or row[place + 1]):
                row[place] = ""
        self.rows = self.rows[:-1]
        if any(row):
            self.rows += (tuple(row[1:-1]),)
        self.player = state.seats_after(auction.leader)[0]
