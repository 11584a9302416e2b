"""18FL: hotels, companies that grow from five shares to ten, and privates that players use for them."""

from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.converting import LAST_CONVERSION, ConvertingLedger, ConvertingSteps
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import moves, tokens

CEILING = "m"
"""The price of a company of five shares goes no higher than this zone."""
TILE_PRIVATE = "TR"
PORT_PRIVATE = "POSC"


class FloridaLedger(ConvertingLedger):
    def convert(self, id: str, *, is_paid: bool = True) -> None:
        """Give the company ten shares. The bank pays it the price of the five new ones."""
        if not self.is_small(id):
            return
        self.grow(id)
        if is_paid and self.is_parred(id):
            price = self.price(id)
            self.pay(id, price and 5 * price)

    def move(self, id: str, way: str, steps: int = 1) -> None:
        if way != "right" or not self.is_small(id):
            super().move(id, way, steps)
            return
        for _ in range(steps):
            if (space := self.account(id).space) and not self.grid.is_in(space, CEILING):
                super().move(id, way)

    def buy_token(self, id: str, entry: Entry) -> None:
        if entry.given("cost"):
            self.charge(id, entry.number("cost"))
        else:
            super().buy_token(id, entry)

    def buy_hotel(self, id: str, hex: str, entry: Entry) -> None:
        if entry.given("cost"):
            self.charge(id, entry.number("cost"))
        else:
            self.charge(id, tokens.token_price(self.state, id, self.token_cost(id), hex))
        self.account(id).extra_tokens -= 1


class FloridaSteps(ConvertingSteps):
    """The site has every company's track and token steps wait while certain privates are open."""

    ledger: FloridaLedger
    order = ("convert", "track", "token", "run", "dividend", "trains")
    of_entry: ClassVar[dict[str, str]] = ConvertingSteps.of_entry | {"hex_token": "token"}

    def track(self, id: str) -> bool | None:
        return TILE_PRIVATE in (self.state.unbought or ()) or super().track(id)

    def token(self, id: str) -> bool | None:
        state = self.state
        return (PORT_PRIVATE in (state.unbought or ()) and not state.turn.token_placed) or super().token(id)

    def has_slot(self, id: str) -> bool:
        return True


class Florida(Family):
    entry_types = ("convert", "hex_token")
    ledger_type = FloridaLedger
    steps_type = FloridaSteps
    ledger: FloridaLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.last_parred: str | None = None

    def before(self, entry: Entry) -> Part | None:
        """A private names no company, though its entry may be the first of a turn."""
        state = self.state
        is_between_turns = entry.private and self.ledger.knows_prices and state.steps.is_over()
        if is_between_turns and not entry.is_remark and (id := rounds.come_to_next_turn(state)):
            rounds.begin_turn(state, id)
        return Part.TURN if entry.type in self.entry_types else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "par":
            self.last_parred = entry.text("corporation")
        elif entry.type == "choose" and entry.given("choice") == "10" and self.last_parred:
            self.ledger.convert(self.last_parred, is_paid=False)
        elif entry.type == "convert":
            self.ledger.convert(state.acting(entry))
        elif entry.type == "hex_token":
            id = state.acting(entry)
            hex = state.title.hex(entry.text("hex"))
            self.ledger.buy_hotel(id, hex, entry)
            moves.place_marker(state, id, hex, tokens.token_rules(state.title).on_towns or "", None)
        elif (
            entry.type == "assign"
            and entry.private
            and (marker := state.title.marker_of(state.private(entry.private)))
        ):
            moves.set_marker(state, marker, company=state.to_move)
        return False

    def after(self, moment: Moment) -> None:
        if moment.first_of_type == LAST_CONVERSION:
            for id in self.state.title.companies:
                self.ledger.convert(id)
