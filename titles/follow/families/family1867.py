"""1867 and 1861: who is nationalised and when, and the trains that 1861's state railway buys."""

from dataclasses import dataclass

from hexgrid.board import Token
from hexgrid.placed import Place
from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.mergers import MergerRound
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Closure, Hypothesis, Purchase, Wording, catch_up_with
from titles.follow.state import RUN, FollowedState
from titles.model.state import GameState, Moment
from titles.rules import companies, moves, trains
from titles.rules.state_railway import REVIEWS, nationalise, runs_trains, state_railway
from titles.rules.tokens import with_token

STATE_PHASES = ("4", "5", "6", "7")
MAX_INTEREST = {"minor": 10, "major": 25}
MAX_PURCHASES = 3  # by the state railway in one turn, that are looked into


@dataclass(frozen=True)
class Default(Closure):
    """A company could not pay its interest."""

    @property
    def wording(self) -> Wording:
        return super().wording._replace(
            supposition=f"{self.company} has been nationalised for unpaid interest"
        )

    def come_true(self, state: GameState) -> None:
        nationalise(state, self.company)


@dataclass(frozen=True)
class OtherOrder(Hypothesis):
    """Companies were nationalised in another order, so the state's last token went to another city."""

    taken: str
    passed_over: Token

    @property
    def wording(self) -> Wording:
        hex, _, railway = self.passed_over
        return Wording(
            f"token:{hex}:{self.taken}",
            f"{railway} has a token on {hex}, and none on {self.taken}",
            f"{railway} has a token on {self.taken}",
            f"where {railway}'s tokens are",
        )

    def _city(self, state: GameState) -> Place:
        cities = state.board.tiles[self.passed_over.hex].cities
        return cities[min(self.passed_over.city, len(cities) - 1)]

    def is_open(self, state: GameState) -> bool:
        hexes = [token.hex for token in state.tokens_of(self.passed_over.company)]
        return (
            state.board.has_room(self._city(state))
            and self.taken in hexes
            and self.passed_over.hex not in hexes
        )

    def come_true(self, state: GameState) -> None:
        if self.is_open(state):
            railway = self.passed_over.company
            companies.remove_tokens(
                state, [each for each in state.tokens_of(railway) if each.hex == self.taken]
            )
            state.board = with_token(state.board, railway, self._city(state))


class Family1867(Family):
    entry_types = ("convert", "merge")

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.railway = state_railway(state)
        self.mergers = MergerRound(state)
        self.asked: list[str] = []
        """These majors have no train, and have yet to say whether they give up."""
        self.vacated: list[Token] = []
        """The state could have had these tokens of the minors that it has just taken."""
        self.has_ended_turn = False
        self.may_have_bought = False

    def before(self, entry: Entry) -> Part | None:
        self.mergers.begin_if_shown(entry)
        if entry.actor == "company" and entry.entity in self.asked and entry.type in ("choose", "pass"):
            self.asked.remove(entry.entity)
            if entry.type == "choose":
                nationalise(self.state, entry.entity)
            return Part.ASIDE
        if entry.actor == "company" and entry.type in ("lay_tile", "run_routes"):
            self.asked = []
        return self.mergers.part_of(entry)

    def follow(self, entry: Entry) -> bool:
        state = self.state
        self.vacated = []
        if entry.actor == "company" and entry.entity == state.to_move:
            self.has_ended_turn = entry.type in ("pass", "buy_train") and state.stage >= RUN
            state.hypotheses.pop(Closure(entry.entity).key, None)
        if major := self.mergers.major_named(entry):
            nationalise(state, major)  # if it is in play, it has failed
            self.mergers.merge(major)
        elif entry.type == "par":
            nationalise(state, state.title.company(entry.text("corporation")))
        elif entry.type == "buy_train":
            self.may_have_bought &= not trains.is_in_depot(state, entry.text("train"))
            catch_up_with(state, entry.text("train"), self._left_the_bank)
        elif entry.type == "place_token" and not state.board.has_room(city := state.city_named(entry)):
            swaps = [each for each in state.hypotheses.values() if isinstance(each, OtherOrder)]
            for swap in [each for each in swaps if each.taken == city.hex][:1]:
                state.confirm(swap.key)
        return False

    def after(self, moment: Moment) -> None:
        self.mergers.after(moment, may_be_held=self.state.phase != REVIEWS[-1])
        if moment.on == "nationalised" and moment.hex and self.state.kind(moment.company or "") == "minor":
            self.vacated.append(Token(moment.hex, moment.number, self.railway))
        elif moment.first_of_type in REVIEWS:
            self._after_review()
        elif moment.on == "start of turn":
            self._begin_turn(moment.company)
        elif moment.on == "end of turn" and moment.company:
            self._end_turn(moment.company)
        elif moment.on == "last turn over":
            self.at_end(self.railway)
        elif moment.on == "run" and moment.company == self.railway:
            self.may_have_bought = False

    def _after_review(self) -> None:
        state = self.state
        taken = [token.hex for token in self.vacated if state.has_token_on(self.railway, token.hex)]
        for token in self.vacated:
            if taken and token.hex not in taken:
                swap = OtherOrder(taken[-1], token)
                state.hypotheses[swap.key] = swap
        self.vacated = []
        majors = [company for id, company in state.companies.items() if state.kind(id) == "major"]
        self.asked = [major.id for major in majors if major.operated and not major.trains]

    def _begin_turn(self, id: str | None) -> None:
        state = self.state
        self.has_ended_turn = False
        if id == self.railway and (home := state.title.company_facts(id).home):
            companies.note_home(state, id)
            if not state.has_token_on(id, home):
                state.board = with_token(state.board, id, state.board.tiles[home].cities[-1])

    def _end_turn(self, id: str) -> None:
        state = self.state
        kept = state.revenue // 2 if state.kind(id) == "minor" else state.revenue - (state.paid_out or 0)
        if id == self.railway:
            self._buy_for_the_state()
        elif id in state.companies and not state.companies[id].trains:
            nationalise(state, id)
        elif not self.has_ended_turn and kept < MAX_INTEREST.get(state.kind(id), 0):
            state.note_possible_closure(Default(id))  # its turn stopped where interest falls due
        self.vacated = []

    def at_end(self, company: str | None) -> None:
        """Begin the state railway's turn, which comes last and may have no entry."""
        state = self.state
        is_due = state.is_operating and state.phase in STATE_PHASES and self.railway not in state.had_turn
        if company == self.railway and is_due and runs_trains(state):
            rounds.begin_turn(state, self.railway)

    def _buy_for_the_state(self) -> None:
        """Buy while its cash lasts. The next trains to be named show how far that was."""
        state = self.state
        if not companies.start(state, self.railway).trains and (cheapest := trains.next_train(state)):
            moves.export_train(state, cheapest.id, self.railway)
        self.may_have_bought = True
        next_run = state.foresight.next_run(self.railway, state.ordinal - 1)
        for ordinal, train, runner in state.foresight.trains_to_come(state.ordinal - 1):
            if next_run is not None and ordinal > next_run:
                break
            catch_up_with(state, train, self._left_the_bank)
            if runner == self.railway and trains.is_in_depot(state, train):
                moves.export_train(state, train, self.railway)
            elif runner is None and trains.is_in_depot(state, train):
                self.may_have_bought = False
                break

    def _left_the_bank(self, train: str) -> None:
        moves.export_train(self.state, train, self.railway if runs_trains(self.state) else None)

    def hypotheses(self, company: str | None) -> list[Hypothesis]:
        state = self.state
        if not self.may_have_bought or state.foresight.next_run(self.railway, state.ordinal) is not None:
            return []
        bank = state.plain_copy()
        purchases: list[Hypothesis] = []
        while len(purchases) < MAX_PURCHASES and (card := trains.next_train(bank)):
            purchases.append(Purchase(self.railway, trains.take(bank, card.id).id))
        return purchases
