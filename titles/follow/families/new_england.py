"""18NewEngland: minors that are reserved before they are formed, and that close without a train."""

from titles.exports.entries import Entry
from titles.follow import actions
from titles.follow.families.mergers import MergerRound
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies, trains


class NewEngland(Family):
    entry_types = ("convert", "merge")

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.mergers = MergerRound(state)
        self.reserved: set[str] = set()
        self.doubled: list[tuple[str, int]] = []
        """A merger has left two tokens of one company in these cities, of which the board shows one."""

    def before(self, entry: Entry) -> Part | None:
        self.mergers.begin_if_shown(entry)
        return self.mergers.part_of(entry)

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if major := self.mergers.major_named(entry):
            cities = [token[:2] for minor in self.mergers.merging for token in state.tokens_of(minor)]
            self.doubled = [city for city in set(cities) if cities.count(city) > 1]
            self.mergers.merge(major)
        elif entry.type == "remove_token" and (city := actions.token_named(state, entry)[:2]) in self.doubled:
            self.doubled.remove(city)
            return True
        elif (
            entry.type == "par"
            and not state.operating_rounds
            and entry.text("corporation") not in self.reserved
        ):
            self.reserved.add(state.title.company(entry.text("corporation")))
            return True
        return False

    def after(self, moment: Moment) -> None:
        state = self.state
        self.mergers.after(moment)
        company = state.companies.get(moment.company or "")
        if moment.on == "start of round":
            for id in list(state.companies):
                companies.place_home(state, id)
        elif company and moment.on == "start of turn" and state.operating_rounds == 1:
            train = (
                f"{next(iter(state.title.trains))}-{len(state.had_turn) - 1}"  # they go in operating order
            )
            if trains.is_in_depot(state, train):
                trains.give(company, trains.take(state, train))
        elif (
            company
            and moment.on == "end of turn"
            and not company.trains
            and state.kind(company.id) == "minor"
        ):
            companies.close(state, company.id)
