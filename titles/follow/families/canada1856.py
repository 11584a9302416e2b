"""1856: the forming of the government railway, and the train that it borrows."""

from hexgrid.board import Token
from titles.exports.entries import Entry
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import GameState, Moment
from titles.rules import companies, trains
from titles.rules.state_railway import state_railway
from titles.rules.tokens import with_token

RECKONING = "6"
"""The first train of this type calls in the loans."""


class Canada1856(Family):
    entry_types = ("merge", "borrow_train")

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.railway = state_railway(state)
        self.debtors: set[str] = set()
        self.is_asking = False
        self.merged_tokens: list[Token] = []
        self.borrowed: tuple[str, GameState] | None = None
        """This is the borrowed train, and the state in which the bank still had it."""

    def before(self, entry: Entry) -> Part | None:
        is_answer = entry.type == "merge" or (entry.type == "pass" and entry.entity in self.debtors)
        if self.is_asking and is_answer:
            self.debtors.discard(entry.entity)
            return Part.ASIDE
        if entry.type != "discard_train" and not entry.is_remark:
            self.at_end(None)
        return Part.TURN if entry.type == "borrow_train" else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "take_loan":
            self.debtors.add(entry.entity)
        elif entry.type == "borrow_train":
            self.borrowed = entry.text("train"), state.plain_copy()
            trains.give(companies.start(state, state.acting(entry)), trains.take(state, entry.text("train")))
        elif entry.type == "merge":
            id = state.title.company(entry.text("corporation"))
            companies.place_home(state, id)
            self.merged_tokens += state.tokens_of(id)
            companies.start(state, self.railway).flags |= state.companies[id].flags
            companies.hand_over(state, id, self.railway, resting=id in state.had_turn)
            companies.close(state, id)
        return False

    def after(self, moment: Moment) -> None:
        self.is_asking |= moment.first_of_type == RECKONING
        if moment.on == "dividend" and self.borrowed:
            train, before = self.borrowed
            trains.take(self.state, train)
            self.state.depot = before.depot
            self.state.discards = before.discards
            self.borrowed = None

    def at_end(self, company: str | None) -> None:
        """Give the government railway its tokens, now that all have answered. In a hex, homes come first."""
        state = self.state
        homes = [
            token
            for token in self.merged_tokens
            if state.title.company_facts(token.company or "").home == token.hex
        ]
        home_hexes = {token.hex for token in homes}
        for hex, city, _ in homes + [token for token in self.merged_tokens if token.hex not in home_hexes]:
            if Token(hex, city, self.railway) not in state.board.tokens:
                state.board = with_token(state.board, self.railway, state.board.city(hex, city))
                companies.note_home(state, self.railway)
        self.is_asking = False
        self.merged_tokens = []
