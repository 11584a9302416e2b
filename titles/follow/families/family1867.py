"""1867 and 1861: who is nationalised and when, and the trains that 1861's state railway buys."""

from dataclasses import dataclass

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.family1867_books import MINOR_PARS, Ledger1867, Steps1867
from titles.follow.families.mergers import MergerRound
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Closure, Hypothesis, Purchase, Wording, catch_up_with
from titles.follow.state import RUN, FollowedState
from titles.model.state import GameState, Moment
from titles.rules import companies, moves, trains
from titles.rules.state_railway import REVIEWS, nationalise, runs_trains, state_railway
from titles.rules.tokens import with_token

STATE_PHASES = ("4", "5", "6", "7")
TRADES = ("bid", "par", "buy_shares", "sell_shares")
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


class Family1867(Family):
    """Where the books are lost, unpaid interest and the state railway's purchases become hypotheses."""

    entry_types = ("convert", "merge")
    ledger_type = Ledger1867
    steps_type = Steps1867
    ledger: Ledger1867

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.railway = state_railway(state)
        self.mergers = MergerRound(state)
        self.has_ended_turn = False
        self.may_have_bought = False

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if entry.is_remark:
            return None
        if (
            entry.entity != state.to_move
            or entry.type not in ("lay_tile", "run_routes")
            or state.stage >= RUN
        ):
            self._catch_up()
        if entry.type == "buy_train" and entry.entity == state.to_move:
            self._pay_interest(entry.entity)
        if not self._is_answer(entry):
            self.mergers.begin_if_shown(entry)
        if self._is_answer(entry):  # the end of the round may have raised the question
            state.undecided = tuple([id for id in state.undecided if id != entry.entity])
            if entry.type == "choose":
                nationalise(state, entry.entity)
            return Part.ASIDE
        if entry.actor == "company" and entry.type in ("lay_tile", "run_routes"):
            state.undecided = ()
        part = self.mergers.part_of(entry)
        if entry.actor == "player" and entry.type in TRADES:
            part = part or Part.STOCK_ROUND
            self._move_priority(entry.entity, part)
        return part

    def _is_answer(self, entry: Entry) -> bool:
        is_asked = entry.actor == "company" and entry.entity in self.state.undecided
        return is_asked and entry.type in ("choose", "pass")

    def _move_priority(self, player: str, part: Part) -> None:
        seats = self.ledger.seats
        if part is Part.STOCK_ROUND and player in seats:
            self.ledger.priority = seats[(seats.index(player) + 1) % len(seats)]
        elif self.mergers.may_be_over():  # the purchase may belong to either round
            self.ledger.priority = None

    def _catch_up(self) -> None:
        """Take the dividend and the interest if the turn has come to them, since later steps turn on cash."""
        state = self.state
        id = state.to_move
        if not id or self.ledger.interest_due is None or not self.ledger.knows_prices:
            return
        if state.steps.come_to("privates_before_interest"):
            rounds.share_out(state)
            if state.steps.come_to("trains"):
                self._pay_interest(id)

    def _pay_interest(self, id: str) -> None:
        rounds.share_out(self.state)
        self.ledger.pay_interest(id)

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.actor == "company" and entry.entity == state.to_move:
            self.has_ended_turn = entry.type in ("pass", "buy_train") and state.stage >= RUN
            state.hypotheses.pop(Closure(entry.entity).key, None)
        if major := self.mergers.major_named(entry):
            nationalise(state, major)  # if it is in play, it has failed
            self.ledger.merge(self.mergers.merging, major)
            self.mergers.merge(major)
        elif entry.type == "bid" and entry.actor == "player" and (minor := entry.given("corporation")):
            self.ledger.start_by_bid(minor, minor, MINOR_PARS)
        elif entry.type == "par":
            nationalise(state, state.title.company(entry.text("corporation")))
        elif entry.type == "buy_train":
            self.may_have_bought &= not trains.is_in_depot(state, entry.text("train"))
            catch_up_with(state, entry.text("train"), self._left_the_bank)
        return False

    def after(self, moment: Moment) -> None:
        state = self.state
        self.mergers.after(moment, may_be_held=state.phase != REVIEWS[-1])
        if moment.first_of_type in REVIEWS:
            self._after_review()
        elif moment.on == "start of round" and moment.number == 1 and state.player_count == 2:
            state.unbought = frozenset(state.unbought or ()).intersection(
                self.ledger.bids
            )  # two are left out
        elif moment.on == "start of turn" and moment.company:
            self._begin_turn(moment.company)
        elif moment.on == "end of turn" and moment.company:
            self._end_turn(moment.company)
        elif moment.on == "last turn over":
            self._begin_state_turn()
        elif moment.on == "run" and moment.company == self.railway:
            self.may_have_bought = False

    def _after_review(self) -> None:
        state = self.state
        majors = [company for id, company in state.companies.items() if state.kind(id) == "major"]
        state.undecided = tuple([major.id for major in majors if major.operated and not major.trains])
        if not runs_trains(state):
            return
        companies.start(state, self.railway)
        operates = self.ledger.account(self.railway).floated = state.phase in STATE_PHASES
        if self.railway not in state.had_turn and self.ledger.knows_prices:
            state.order = tuple(id for id in state.order if id != self.railway)
            if operates:
                state.order += (self.railway,)
        if not operates and state.rounds_in_set == 1:  # this set becomes the last
            state.set_length = self.ledger.rounds_in_set()

    def _begin_turn(self, id: str) -> None:
        state = self.state
        self.has_ended_turn = False
        self.ledger.begin_turn(id)
        if id == self.railway and (home := state.title.company_facts(id).home):
            companies.note_home(state, id)
            if not state.has_token_on(id, home):
                state.board = with_token(state.board, id, state.board.tiles[home].cities[-1])

    def _end_turn(self, id: str) -> None:
        state = self.state
        self.ledger.pay_interest(id)
        if id not in state.companies:
            return
        if id == self.railway and self.ledger.cash(id) is not None:
            self.ledger.buy_for_the_state()
        elif id == self.railway:
            self._infer_purchases()
        elif not state.companies[id].trains:
            nationalise(state, id)
        elif self.ledger.cash(id) is None and not self.has_ended_turn:  # it stopped where interest falls due
            rules = state.rules.treasury
            if state.revenue - (state.paid_out or 0) < rules.interest * rules.most_loans.get(
                state.kind(id), 0
            ):
                state.note_possible_closure(Default(id))

    def at_end(self, company: str | None) -> None:
        self._catch_up()
        if company == self.railway and not self.ledger.knows_prices:
            self._begin_state_turn()

    def _begin_state_turn(self) -> None:
        """Begin the state railway's turn, which comes last and may have no entry."""
        state = self.state
        is_due = state.is_operating and state.phase in STATE_PHASES and self.railway not in state.had_turn
        if is_due and runs_trains(state):
            rounds.begin_turn(state, self.railway)

    def _infer_purchases(self) -> None:
        """Buy for the state railway, whose cash is not known, as far as the next trains to be named show."""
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
        self.ledger.lose_all(f"train {train} has left the bank where the books do not have it leave")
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
