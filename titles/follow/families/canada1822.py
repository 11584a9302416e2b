"""1822CA: the lay after an acquisition, Quebec's cities, and the sawmill."""

from hexgrid.board import Board, Token
from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.family1822 import Family1822
from titles.follow.families.family1822_books import Ledger1822
from titles.follow.families.family1822_steps import Steps1822
from titles.follow.hooks import Part
from titles.follow.state import LAY, FollowedState
from titles.model.state import Moment
from titles.model.title import DESTINATION, Marker
from titles.rules import companies, tokens

GNWR = "GNWR"
ICR = "ICR"
QMOO = "QMOO"
QUEBEC = "AH8"
SAWMILL = "sawmill"
CLOSED_SAWMILL = "closed-sawmill"


class CanadaLedger(Ledger1822):
    def buy_token(self, id: str, entry: Entry) -> None:
        is_free_home = id == QMOO and not self.state.has_home(id)
        if not (is_free_home or is_destination_token(entry)):
            super().buy_token(id, entry)

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        if seller != "other" or len(self.seats) != 2:
            super().fall_on_sale(id, seller, percent)


class CanadaSteps(Steps1822):
    order = (*Steps1822.order[:-1], "further_lay", "shares")

    def note(self, entry: Entry) -> None:
        state = self.state
        if state.turn.further_lay and not self.ledger.acquiring and entry.type in ("lay_tile", "pass"):
            if entry.actor == "company":
                state.turn = state.turn._replace(further_lay=False)
                self.end("further_lay")
        elif is_destination_token(entry):
            self.end("destination")
        else:
            super().note(entry)

    def further_lay(self, id: str) -> bool:
        return self.state.turn.further_lay

    def has_power(self, name: str) -> bool:
        """Say whether the private can still be used. One for a single hex lapses with its last tile."""
        state = self.state
        private = state.title.privates[name]
        if private.lays and private.uses_lay and state.turn.laid:
            return False
        if private.lays and len(private.lays.hexes) == 1:
            color = state.board.tiles[private.lays.hexes[0]].tile.color
            if name in state.turn.powers or color == "gray" or (private.uses_lay and color != "white"):
                return False
        return super().has_power(name)


class Canada1822(Family1822):
    ledger_type = CanadaLedger
    steps_type = CanadaSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.quebec_home: int | None = 1
        """This city of Quebec is kept for QMOO's home token. With none, QMOO will choose."""

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if entry.actor == "company" and entry.entity != state.to_move:
            if entry.type != "discard_train" and not entry.is_remark and self._may_have_extra_round():
                state.set_length += 1
        elif entry.type == "lay_tile" and state.turn.further_lay:
            state.stage = LAY  # or else the lay would begin a new turn
        return super().before(entry)

    def at_end(self, company: str | None) -> None:
        super().at_end(company)
        if self._may_have_extra_round() and self.steps.is_over():
            self.ledger.lose_prices("the bank may have broken, which adds an operating round")
            for id, each in self.state.companies.items():
                if any(map(self.ledger.income, each.privates)):
                    self.ledger.pay(id, None)

    def _may_have_extra_round(self) -> bool:
        state = self.state
        phase = state.rules.extra_round_from
        return bool(phase and state.has_reached(phase) and state.is_operating and rounds.is_set_over(state))

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if is_destination_token(entry):
            self._place_destination(entry.entity, state.city_named(entry))
        elif entry.type == "place_token" and entry.entity == QMOO and not state.has_home(QMOO):
            companies.place_home(state, QMOO, state.city_named(entry))
        elif entry.type == "choose" and entry.record.get("choice") in ("open", "closed"):
            self._finish_sawmill(entry.entity, entry.text("choice") == "closed")
        else:
            return super().follow(entry)
        return True

    def after(self, moment: Moment) -> None:
        if moment.on == "first turn" and moment.company == QMOO:
            self._place_quebec_home()
        elif moment.on == "first turn" and moment.company == GNWR:
            for token in self.state.tokens_of(GNWR):  # it never takes a slot that is kept for a minor
                companies.remove_tokens(self.state, [token])
                companies.add_token(self.state, GNWR, self.state.board.city(token.hex, token.city))
        super().after(moment)

    def _lay_tile(self, entry: Entry) -> None:
        """Lay a tile. Quebec's first lifts QMOO's home token, for it to choose again."""
        state = self.state
        is_quebec = entry.text("hex") == QUEBEC
        lifts = is_quebec and state.has_home(QMOO) and state.board.tiles[QUEBEC].tile.color == "white"
        if lifts:
            companies.remove_tokens(state, [Token(QUEBEC, 1, QMOO)])
            state.companies[QMOO].has_home = False
        super()._lay_tile(entry)
        if is_quebec:  # the site has the destination token off the map during a lay
            arrived = ICR in state.companies and DESTINATION in state.companies[ICR].flags
            self._keep_quebec_home(state.board.without_tokens(state.tokens_of(ICR) if arrived else ()))
        if lifts:
            self._place_quebec_home()

    def _place_token(self, entry: Entry) -> None:
        city = self.state.city_named(entry)
        super()._place_token(entry)
        if city.hex == QUEBEC:
            self._keep_quebec_home(self.state.board)

    def _keep_quebec_home(self, board: Board) -> None:
        """Keep QMOO the one city with a free slot, if there is just one."""
        state = self.state
        kept = [slot.city for slot in tokens.kept_slots(state.title, board, state.phase, state.removed)]
        cities = board.tiles[QUEBEC].cities
        free = [city for city in cities if board.slots_of(city) > len(board.holders(city)) + kept.count(city)]
        self.quebec_home = free[0].city if len(free) == 1 else None

    def _place_quebec_home(self) -> None:
        if self.quebec_home is not None:
            companies.place_home(self.state, QMOO, self.state.board.city(QUEBEC, self.quebec_home))

    def _finish_sawmill(self, id: str, is_closed: bool) -> None:
        state = self.state
        if is_closed:
            state.markers = tuple(
                Marker(marker.hex, CLOSED_SAWMILL, id) if marker.marker == SAWMILL else marker
                for marker in state.markers
            )

    def _acquire(self, major: str, minor: str, choice: str) -> None:
        super()._acquire(major, minor, choice)
        self.state.turn = self.state.turn._replace(laid=(), further_lay=True)


def is_destination_token(entry: Entry) -> bool:
    return entry.type == "place_token" and entry.record.get("token_type") == "destination"
