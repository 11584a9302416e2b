"""1882: a home that displaces a neutral token, and a private that moves a token."""

from hexgrid.coordinates import opposite
from titles.exports.entries import Entry
from titles.follow import actions
from titles.follow.hooks import Family
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import companies, trains

SET_ASIDE = ("3-4", "4-3", "5-2", "6-2")
LATE_COMPANY = "SC"
"""When it is parred, the train that is set aside of the bank's next type goes on sale."""
BRIDGE = "TB"
TOLL = 10
"""The bridge's owner earns this for each river that anyone crosses."""
WITHOUT_NEUTRAL_TOKEN = ("CN", "CPR")


class PrairieLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.neutral_tokens = set(state.title.companies).difference(WITHOUT_NEUTRAL_TOKEN)
        """These companies have yet to place their neutral token."""

    def before(self, entry: Entry) -> None:
        state = self.state
        if entry.type == "lay_tile" and (owner := state.private_owner(BRIDGE)):
            self.pay(owner, TOLL * self._rivers_crossed(entry))
        if entry.record.get("token_type") == "neutral":
            self.neutral_tokens.discard(entry.entity)
        super().before(entry)

    def _rivers_crossed(self, entry: Entry) -> int:
        board = self.state.board
        lay = self.lay_in(entry)
        links = board.map.links(lay.hex)
        new = lay.exits - board.tiles[lay.hex].exits
        borders = board.map.hexes[lay.hex].printed.borders
        rivers = [each.edge for each in borders if each.kind == "water" and each.edge in new]
        return sum(opposite(edge) in board.tiles[links[edge]].exits for edge in rivers)

    def buy_token(self, id: str, entry: Entry) -> None:
        if not entry.private:  # a private only moves a token
            super().buy_token(id, entry)


class PrairieSteps(Steps):
    ledger: PrairieLedger

    def track(self, id: str) -> bool | None:
        return not self._is_off_the_map(id) and super().track(id)

    def is_silent(self, id: str) -> bool:
        return self._is_off_the_map(id) and self.trains(id) is False and self.privates(id) is False

    def _is_off_the_map(self, id: str) -> bool:
        """CN can do nothing on the map until a neutral token is there."""
        return self.state.title.company_facts(id).neutral_tokens and not self.state.board.homes(id)

    def token(self, id: str) -> bool | None:
        if id in self.ledger.neutral_tokens and not self.state.turn.token_placed:
            return self.has_slot(id)
        return super().token(id)


class Prairie1882(Family):
    ledger_type = PrairieLedger
    steps_type = PrairieSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.chosen_homes: dict[str | None, str] = {}
        self.set_aside = {card.type: card for card in state.depot or () if card.id in SET_ASIDE}
        state.depot = tuple(card for card in state.depot or () if card.id not in SET_ASIDE)

    def after(self, moment: Moment) -> None:
        state = self.state
        card = trains.next_train(state)
        if moment.on == "par" and moment.company == LATE_COMPANY and card and card.type in self.set_aside:
            state.depot = (self.set_aside.pop(card.type), *(state.depot or ()))

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "remove_token":
            token = actions.token_named(state, entry)
            if token.hex == self._home_hex(token.company):
                companies.replace_token(state, token, None)
                return True
        elif entry.type == "place_token" and entry.actor == "company" and entry.given("slot"):
            city = state.city_named(entry)
            token_there = state.follow_slots().token_in((city.hex, city.city or 0), entry.number("slot"))
            is_home = not companies.start(state, entry.entity).has_home
            if is_home:
                self.chosen_homes[entry.entity] = city.hex
            if is_home and token_there and token_there.company is None:
                companies.replace_token(state, token_there, entry.entity)
                companies.note_home(state, entry.entity)
                return True
        return False

    def _home_hex(self, company: str | None) -> str | None:
        return self.chosen_homes.get(company) or self.state.title.company_facts(company or "").home
