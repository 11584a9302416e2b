"""18Ireland: its opening auction, minors that are bid for, mergers by vote, and bankruptcies."""

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.hooks import Family, Part
from titles.follow.ledger import Ledger
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import companies, moves, trains
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY
from titles.rules.succession import has_begun

PARS = "p"
POOL_LIMIT = 50
FIRST_PRIVATE = "DAR"
FIRST_MINOR = "DKR"
FIRST_MINORS_PRIVATE = "DK"


class IrishLedger(Ledger):
    def merge(self, minors: list[str], major: str, proposer: str) -> None:
        """Give the major the minors' highest row, leftmost column and cash, and share for share."""
        accounts = [self.account(minor) for minor in minors]
        spaces = [each.space for each in accounts if each.space]
        space = min([row for row, _ in spaces], default=-1), min([column for _, column in spaces], default=-1)
        if len(spaces) < len(minors) or space not in self.grid.prices or proposer not in self.seats:
            self.lose_all(f"{major} is formed of minors that the books do not have")
            return
        companies.start(self.state, major)
        self.set_par(major, space)
        for minor in minors:
            self.pay(major, self.cash(minor))
        account = self.account(major)
        account.floated = True
        first = self.seats.index(proposer)
        for holder in (*self.seats[first:], *self.seats[:first], MARKET):
            percent = sum(each.held(holder) // each.share for each in accounts) * account.share
            if not account.president and percent >= account.percents[PRESIDENTS]:
                account.give([PRESIDENTS], holder)
                percent -= account.percents[PRESIDENTS]
            account.hand_over(TREASURY, holder, percent)
            self.update(major)

    def sell_up(self, bankrupt: str) -> None:
        """Sell all that the company's president may sell, and close what that player still presides over."""
        player = self.account(bankrupt).president or ""
        companies.close(self.state, bankrupt)
        for id in self.operating_order():
            account = self.account(id)
            percent = account.held(player)
            if account.president == player and not self.heir(id, player):
                percent -= account.percents[PRESIDENTS]
            room = (POOL_LIMIT - account.held(MARKET)) // account.share * account.share
            if (percent := min(percent, room)) > 0:
                self._sell_percent(id, player, percent)
            if account.president == player:
                companies.close(self.state, id)
        waiting = self.state.yet_to_operate()  # the next turn has begun before the rest are sorted again
        self.state.order = (*self.state.had_turn, *waiting[:1], *sorted(waiting[1:], key=self.rank))

    def _sell_percent(self, id: str, player: str, percent: int) -> None:
        account = self.account(id)
        ordinary = [number for number in account.holders.of(player) if number != PRESIDENTS]
        numbers = ordinary[: percent // account.share]
        if account.worth(numbers) < percent:
            numbers.append(PRESIDENTS)
        self.to_pool(id, player, numbers, percent)
        self.fall_on_sale(id, "president", percent)


class IrishSteps(Steps):
    order = ("own_shares", *Steps.order)
    of_entry = Steps.of_entry | dict.fromkeys(("buy_shares", "sell_shares"), "own_shares")
    taken_once = ("own_shares",)

    def own_shares(self, id: str) -> bool | None:
        account = self.ledger.account(id)
        can_issue = account.held(TREASURY) and account.held(MARKET) + account.share <= POOL_LIMIT
        return True if can_issue and self.ledger.knows_holders else self.redeem(id)

    def begin(self) -> None:
        super().begin()
        self.has_traded_in = False

    def note(self, entry: Entry) -> None:
        super().note(entry)
        self.has_traded_in |= entry.type == "buy_train" and bool(entry.given("exchange"))

    def must_buy_train(self, id: str) -> bool:
        return not self.state.companies[id].trains

    def train_prices(self, id: str) -> list[int]:
        """Allow one trade-in a turn, in the last two phases."""
        state = self.state
        may_trade_in = (
            has_begun(state.title, state.rules.treasury.trade_in_from, state.phase) and not self.has_traded_in
        )
        if not may_trade_in and trains.room(state, state.companies[id]) <= 0:
            return []
        return super().train_prices(id)


class Ireland(Family):
    entry_types = ("merge",)
    ledger_type = IrishLedger
    steps_type = IrishSteps
    ledger: IrishLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.proposal: list[str] = []
        self.is_naming = False
        self.lots: set[str] = set()
        """These privates have a bid."""
        self.auction_passes: int | None = 0
        """So many players have passed in a row in the opening auction. It is None once that is over."""
        self.stack = self._draw_minors()
        """These minors have yet to start, and are offered in this order."""
        self.has_started_minor = False
        self._drop_minor()

    def _draw_minors(self) -> list[str]:
        """Shuffle the privates and then the minors, as the site does, and return the minors."""
        state = self.state
        if not state.random:
            return []
        state.random.shuffled(set(state.title.privates) - {FIRST_PRIVATE, FIRST_MINORS_PRIVATE})
        minors = [id for id in state.title.companies if state.kind(id) == "minor" and id != FIRST_MINOR]
        return state.random.shuffled(minors)

    def _drop_minor(self) -> None:
        """Take the next minor out of the game, which frees the slot that is kept for it."""
        if self.stack:
            companies.close(self.state, self.stack.pop(0))

    def before(self, entry: Entry) -> Part | None:
        if self.auction_passes is None or entry.is_remark:
            return None
        if entry.actor == "player" and entry.type == "pass":
            self.auction_passes += 1
            if self.auction_passes % len(self.ledger.seats) == 0 and FIRST_PRIVATE not in self.lots:
                self.lots.clear()
                self.ledger.bids.clear()  # with nothing sold, the auction starts again
        elif entry.type == "bid" and entry.given("company"):
            self.auction_passes = 0
            self.lots.add(entry.text("company"))
        else:
            self._end_auction()
        return None

    def at_end(self, company: str | None) -> None:
        if self.auction_passes is not None:
            self._end_auction()

    def _end_auction(self) -> None:
        """Remove the privates that have no bid, and start the first minor with a train if its own has one."""
        state = self.state
        self.auction_passes = None
        state.unbought = frozenset(state.unbought or ()).intersection([FIRST_PRIVATE, *self.lots])
        if FIRST_MINORS_PRIVATE not in self.lots:
            companies.close(state, FIRST_MINOR)
        elif card := trains.next_train(state):
            self.ledger.start_by_bid(FIRST_MINOR, FIRST_MINORS_PRIVATE, PARS)
            companies.place_home(state, FIRST_MINOR)
            self.ledger.charge(FIRST_MINOR, state.title.trains[card.type].price)
            moves.export_train(state, card.id, FIRST_MINOR)

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "merge":
            rounds.end_round(state)
            self._name(state.title.company(entry.text("corporation")), entry.entity)
        elif not entry.is_remark:
            self.is_naming = False
        if entry.type == "bid" and entry.actor == "player" and (minor := entry.given("corporation")):
            self.ledger.start_by_bid(minor, minor, PARS)
            self.stack = [id for id in self.stack if id != minor]
            self.has_started_minor = True
        elif entry.type == "bankrupt" and self.ledger.knows_prices:
            self.ledger.sell_up(state.acting(entry))
            return True
        return False

    def _name(self, id: str, player: str) -> None:
        """Add a minor to the proposal, or carry it out by naming the major."""
        if self.state.kind(id) != "minor":
            self.ledger.merge(self.proposal, id, player)
            for minor in self.proposal:
                companies.take_over(self.state, minor, id)
            self.proposal = []
            self.is_naming = False
            return
        if not self.is_naming or len(self.proposal) > 2 or id in self.proposal:
            self.proposal = []
        self.proposal.append(id)
        self.is_naming = True

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "start of round" and state.rounds_in_set == 1:
            if not self.has_started_minor:
                self._drop_minor()
            self.has_started_minor = False
        company = state.companies.get(moment.company or "")
        is_trainless = moment.on == "end of turn" and company and not company.trains
        if company and is_trainless and not state.foresight.lives_on(company.id, state.ordinal - 1):
            companies.close(state, company.id)  # only a fall to the closing space spares it a train
