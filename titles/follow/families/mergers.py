"""Titles in which a merger round follows each operating round, and minors turn into majors there."""

from titles.exports.entries import Entry
from titles.follow.follower import Follower


class WithMergers(Follower):
    doubles = False
    """Whether two tokens in one city both stay, until an action removes one."""

    def set_up(self) -> None:
        self.passed: set[str] | None = None
        """The minors that have had their say in this merger round; None outside one."""
        self.merging: list[str] = []
        self.just_merged = False
        super().set_up()

    def has_mergers(self) -> bool:
        return "green" in self.title.phases[self.ledger.phase].colors

    def end_round(self) -> None:
        if self.operating:
            super().end_round()
            self.passed = set() if self.has_mergers() else None

    def is_in_stock_round(self, action: Entry) -> bool:
        """Players also buy shares and pass after a merger."""
        if action.type in ("bid", "par"):
            self.passed = None
        return super().is_in_stock_round(action) and not (self.passed and self.just_merged)

    def is_in_turn(self, action: Entry) -> bool:
        company, is_pass = action.entity, action.type == "pass"
        if action.type in ("convert", "merge") or (
            is_pass and company != self.current and company in self.had_turn
        ):
            self.end_round()
        if self.is_aside(action):
            return False
        if is_pass and self.passed is not None and self.merging:
            return False
        if (
            is_pass
            and self.passed is not None
            and self.ledger.kind(company) == "minor"
            and company not in self.passed
        ):
            self.passed.add(company)
            self.just_merged = False
            return False
        return super().is_in_turn(action)

    def is_aside(self, action: Entry) -> bool:
        """Whether the action answers a question that is put between turns."""
        return False

    def begin_round(self) -> None:
        self.passed, self.just_merged = None, False
        super().begin_round()

    def on_convert(self, action: Entry) -> None:
        self.merging = [self.acting(action)]

    def on_merge(self, action: Entry) -> None:
        named = self.title.company(action.text("corporation"))
        self.merging = self.merging or [self.acting(action)]
        if self.ledger.kind(named) == "minor":
            self.merging.append(named)
            return
        self.found(named)
        for minor in self.merging:
            self.ledger.take_over(minor, named, doubles=self.doubles)
        self.passed, self.merging, self.just_merged = {*(self.passed or ()), *self.merging}, [], True

    def found(self, major: str) -> None:
        self.ledger.firm(major)
