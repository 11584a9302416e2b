"""1882: a home that displaces a neutral token, and a private that moves a token."""

from titles.exports.entries import Entry
from titles.follow.follower import Follower
from titles.follow.layout import HOME, City, Piece


class Prairie1882(Follower):
    def make_room(self, city: City) -> None:
        """A neutral token gives way to a home, in `place`."""

    def place(self, action: Entry, city: City, piece: Piece, adding: bool) -> None:
        slot = action.number("slot") if piece.origin == HOME and action.given("slot") else len(city.slots)
        if slot < len(city.slots) and city.slots[slot] == Piece(None):
            self.ledger.layout.put(city, slot, piece)
        else:
            super().place(action, city, piece, adding)

    def on_remove_token(self, action: Entry) -> None:
        layout = self.ledger.layout
        city, slot = layout.city_called(action.text("city")), action.number("slot")
        if layout.take(city, slot).origin == HOME:
            layout.put(city, slot, Piece(None))
