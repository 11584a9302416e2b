"""Follows the 1817 family's foundings, mergers and acquisitions, and the companies that the bank winds up."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.foresight import Foresight
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Closure, catch_up_with
from titles.follow.state import FollowedState
from titles.model.doubts import unbounded_doubt
from titles.model.state import Moment
from titles.model.title import Marker
from titles.rules import companies, draws, moves

_OF_A_BUYER = ("pass", "take_loan", "payoff_loan", "remove_token", "discard_train")


@dataclass
class Standing:
    """This is what the log shows of a company's owners and health."""

    is_small: bool = False
    """It is true if the company has two shares."""
    shares: Counter[str] = field(default_factory=Counter)
    president: str = ""
    is_liquidated: bool = False
    has_paid: bool = True
    """It is true if the company is known to have paid its latest interest."""


class Ruin(Closure):
    """A company may not have paid its interest, and its president has gone bankrupt as if for its debts."""

    def is_likely(self, foresight: Foresight, ordinal: int) -> bool:
        return True


class Family1817(Family):
    """Shares are counted, since the log names the player who wins a company, and not always the buyer."""

    entry_types = ("convert", "merge", "short")

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        state.mines = draws.mines(state)
        self.standings: dict[str, Standing] = defaultdict(Standing)
        self.bid: Entry | None = None
        self.founded: str | None = None
        self.dealing: str | None = None
        """This company has just grown or bought another, and may yet borrow and pass."""
        self.heard: set[str] = set()
        """These companies have passed, converted or merged since the operating round ended."""
        self.doomed: set[str] = set()
        """These were in liquidation as it ended, so they go unless they are bought."""
        self.has_bought_trains = False
        self.is_last_set = False

    # Rounds

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if self._founds(entry):
            self._begin_stock_round(entry)
        if entry.is_remark or self._founds(entry):
            return Part.ASIDE
        self._end_auction(entry)
        if entry.type in ("end_game", "bankrupt", "sell_shares"):
            return Part.ASIDE
        is_back = entry.type == "pass" and entry.entity != state.to_move and entry.entity in state.had_turn
        if entry.actor == "player" or entry.type in ("convert", "merge") or is_back:
            rounds.end_round(state)
        if entry.type == "short" or (entry.type == "buy_shares" and entry.shares()[0][0] != self.dealing):
            self._begin_stock_round(entry)
        if state.is_operating:
            return None
        if not self._opens_round(entry):
            return Part.ASIDE
        if state.rounds_in_set >= 2 and not self.is_last_set:
            self._begin_stock_round(entry)
        return None

    def _founds(self, entry: Entry) -> bool:
        lot = self.bid.given("corporation") if self.bid else None
        return entry.type == "place_token" and entry.entity == lot != self.founded

    def _opens_round(self, entry: Entry) -> bool:
        """Tell whether the entry can only be of an operating round, as a loan, token or train need not be."""
        if entry.type == "pass" and entry.actor == "company":
            return not self.state.rounds_in_set or (entry.entity in self.heard - {self.dealing})
        return entry.type in ("lay_tile", "run_routes")

    def _begin_stock_round(self, entry: Entry) -> None:
        state = self.state
        self._wind_up()
        if state.rounds_in_set == 1:  # the second operating round had no entry that shows it
            moves.export_after_round(state)
        rounds.move_on(state, entry, Part.STOCK_ROUND)
        self.is_last_set = state.phase == list(state.title.phases)[-1]

    def after(self, moment: Moment) -> None:
        state = self.state
        id = moment.company or ""
        if moment.on == "closing":
            self.standings.pop(id, None)
            self.doomed.discard(id)
            state.hypotheses.pop(Closure(id).key, None)
        elif moment.on == "start of round":
            self._wind_up()
        elif moment.on == "start of turn":
            self.standings[id].has_paid = self.has_bought_trains = False
        elif moment.on == "end of turn" and id in state.companies:
            self.standings[id].is_liquidated |= not state.companies[id].trains
        elif moment.on == "end of round":
            self.doomed = {id for id in state.companies if self.standings[id].is_liquidated}
            self.doomed |= state.companies.keys() - set(state.had_turn)
            self.heard = set()
            self.founded = self.dealing = None
            moves.export_after_round(state)

    # Entries

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.actor == "player":
            self._follow_player(entry)
        elif self._founds(entry):
            companies.close(state, entry.entity, discarding=False)
            self.founded = entry.entity
            self.standings[entry.entity] = Standing(is_small=state.title.phases[state.phase].sizes == (2,))
        elif entry.type == "assign":
            marker = state.title.privates[state.private(entry.entity)].power or "bridge"
            state.markers += (Marker(state.title.hex(entry.text("target")), marker),)
        elif entry.type == "buy_train":
            catch_up_with(state, entry.text("train"), lambda train: moves.export_train(state, train))
        elif entry.entity == state.to_move:  # it is asked about loans once it has paid its interest
            self.standings[entry.entity].has_paid |= self.has_bought_trains or entry.type == "payoff_loan"
            self.has_bought_trains |= entry.type == "pass" and state.turn.has_run
        elif entry.type in ("pass", "convert", "merge"):
            self._follow_merger_round(entry)
        return False

    def _follow_player(self, entry: Entry) -> None:
        state = self.state
        if entry.type == "bid" and entry.given("corporation"):
            self.bid = entry
        elif entry.type == "choose" and self.founded:
            self.standings[self.founded].is_small = entry.number("choice") == 2
        elif entry.type == "assign" and entry.given("target_type") == "company" and self.founded:
            moves.buy_private(state, self.founded, state.private(entry.text("target")))
        elif entry.type == "short":
            self._add_shares(entry.text("corporation"), {entry.entity: -1})
        elif entry.type in ("buy_shares", "sell_shares"):
            count = sum(1 + (number == "0") for _, number in entry.shares())
            for id, _ in entry.shares()[:1]:
                self._add_shares(id, {entry.entity: count if entry.type == "buy_shares" else -count})
        elif entry.type == "bankrupt":
            self._go_bankrupt(entry.entity)

    def _go_bankrupt(self, player: str) -> None:
        for id, standing in self.standings.items():
            del standing.shares[player]
            if standing.president == player:
                standing.is_liquidated = True
                if not (self.state.is_operating or standing.has_paid):
                    self.state.note_possible_closure(Ruin(id))

    def _add_shares(self, id: str, counts: dict[str, int]) -> None:
        standing = self.standings[id]
        standing.shares.update(counts)
        standing.president = max([standing.president, *standing.shares], key=standing.shares.__getitem__)

    def _follow_merger_round(self, entry: Entry) -> None:
        id = entry.entity
        self.heard.add(id)
        standing = self.standings[id]
        standing.has_paid = True
        if entry.type == "merge":
            target = self.state.title.company(entry.text("corporation"))
            other = self.standings[target]
            self._add_shares(id, {other.president: 1} if standing.is_small else other.shares)
            if standing.is_small and other.president == standing.president:
                standing.shares[other.president] -= 1
            companies.take_over(self.state, target, id)
        if entry.type != "pass":
            standing.is_small = False
            self.dealing = id

    def _end_auction(self, entry: Entry) -> None:
        """Give the lot to the last bidder, unless the entry is part of the auction."""
        if not self.bid or (entry.type == "pass" and entry.actor == "player"):
            return
        lot = self.state.title.company(self.bid.text("corporation"))
        is_raised = entry.type == "bid" and entry.given("corporation") == lot
        if is_raised and self.state.foresight.lives_on(lot, entry.ordinal - 1):  # or else it is founded anew
            return
        winner = self.bid.entity
        self.bid = None
        if lot == self.founded:
            self._add_shares(lot, {winner: 2})
        else:
            self.dealing = self._buyer(lot, winner, entry)
            companies.take_over(self.state, lot, self.dealing)

    def _buyer(self, lot: str, winner: str, entry: Entry) -> str:
        """Return the winner's company that buys. The entry after the auction names it, given a choice."""
        state = self.state
        if entry.type == "merge":
            return state.title.company(entry.text("corporation"))
        others = [id for id in state.companies if id != lot and not self.standings[id].is_liquidated]
        able = [id for id in others if self.standings[id].president == winner] or others or [lot]
        if entry.type in _OF_A_BUYER and entry.entity in able:
            return entry.entity
        foresight = state.foresight
        now = state.ordinal - 1
        runners = [foresight.next_runner(card.id, now) for card in companies.start(state, lot).trains]
        able = [id for id in able if id in runners] or able
        # A company in the zones cannot buy, and a trade in its shares shows that it is not there.
        traded = [id for id in able if foresight.is_traded_next(id, now)]
        able = traded + [id for id in able if foresight.acts_again(id, now)] or able
        if len(able) > 1:
            state.doubts += (
                unbounded_doubt(f"The export does not show that it is {able[0]} that bought {lot}."),
            )
        return able[0]

    def _wind_up(self) -> None:
        """End the acquisition round. A company that could not pay its interest shows that only by silence."""
        state = self.state
        for id in list(state.companies):
            if id in self.doomed and not state.foresight.lives_on(id, state.ordinal - 1):
                companies.close(state, id, discarding=False)
            elif state.rounds_in_set and not self.standings[id].has_paid:
                state.note_possible_closure(Closure(id))
        self.doomed = set()
