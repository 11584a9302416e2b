"""The merger round that follows each operating round in some titles, where minors turn into majors."""

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.hooks import Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies


class MergerRound:
    def __init__(self, state: FollowedState) -> None:
        self.state = state
        self.passed: set[str] | None = None
        """These minors have had their say in this merger round. It is None outside one."""
        self.merging: list[str] = []
        self.just_merged: str | None = None
        """Players may now buy this major's shares."""

    def begin_if_shown(self, entry: Entry) -> None:
        """End the operating round, if the entry can only belong to a merger round."""
        state = self.state
        if entry.actor != "company" or not state.is_operating:
            return
        if entry.type in ("convert", "merge") or (
            entry.type in ("pass", "choose") and self._is_after_turn(entry)
        ):
            rounds.end_round(state)

    def _is_after_turn(self, entry: Entry) -> bool:
        state = self.state
        if entry.entity != state.to_move:
            return entry.entity in state.had_turn
        is_last = state.ledger.knows_prices and all(map(state.steps.is_silent, state.yet_to_operate()))
        return is_last and bool(state.steps.is_over())

    def part_of(self, entry: Entry) -> Part | None:
        if entry.actor == "player":  # players also buy shares and pass after a merger
            if entry.type in ("bid", "par") or (self.may_be_over() and self._trades_another(entry)):
                self.passed = None
            return Part.ASIDE if self.passed and self.just_merged else None
        if entry.actor != "company" or entry.type != "pass" or self.passed is None:
            return None
        if self.merging:
            return Part.ASIDE
        if self.state.kind(entry.entity) == "minor" and entry.entity not in self.passed:
            self.passed.add(entry.entity)
            self.just_merged = None
            return Part.ASIDE
        return None

    def may_be_over(self) -> bool:
        """Say whether each minor has had its say, and a stock round comes next."""
        state = self.state
        minors = {id for id in state.companies if state.kind(id) == "minor"}
        return state.rounds_in_set >= state.set_length and minors <= (self.passed or set())

    def _trades_another(self, entry: Entry) -> bool:
        is_trade = entry.type in ("buy_shares", "sell_shares")
        return is_trade and any(id != self.just_merged for id, _ in entry.shares())

    def major_named(self, entry: Entry) -> str | None:
        """Note the minors that the entry names. Return the major, if it names the one that they become."""
        if entry.type == "convert" or (entry.type == "merge" and not self.merging):
            self.merging = [self.state.acting(entry)]
        if entry.type != "merge":
            return None
        id = self.state.title.company(entry.text("corporation"))
        if self.state.kind(id) != "minor":
            return id
        self.merging.append(id)
        return None

    def merge(self, major: str) -> None:
        for minor in self.merging:
            companies.take_over(self.state, minor, major)
        self.passed = {*(self.passed or ()), *self.merging}
        self.merging = []
        self.just_merged = major

    def after(self, moment: Moment, may_be_held: bool = True) -> None:
        if moment.on == "start of round":
            self.passed = None
            self.just_merged = None
        elif moment.on == "end of round":
            is_held = may_be_held and "green" in self.state.title.phases[self.state.phase].colors
            self.passed = set() if is_held else None
