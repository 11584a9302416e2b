"""Follows the 1822 family's auctions of minors, and the trains that leave as minors go unsold."""

from titles.exports.entries import Entry
from titles.follow.hypotheses import LaterPhase, catch_up_with
from titles.follow.ledger import Ledger
from titles.model.state import TrainCard
from titles.rules import companies, moves, trains
from titles.rules.shares import MARKET, Certificates

BOX = 4
LOCAL = "L"
TWO = "2"
PAR_ZONE = "p"
LEAST_BID = 100
WHOLE_BID = "3"
"""From this phase a minor gets the whole bid as its cash."""
NATIONAL_PRICE = 100
NATIONAL_MINORS = ("14", "15", "17")
"""The highest of these in the stack gives its home to 1822MX's national railway."""


class MinorAuction:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.state = state = ledger.state
        self.national = next((id for id in state.title.companies if state.kind(id) == "national"), None)
        self.stack = self.shuffled_stack()
        self.box: list[str] = []
        """These are on offer in the next stock round."""
        self.sold: list[str] = []
        """These were sold in the last stock round."""
        self.bids: set[str] = set()
        self.players: list[str] = []
        """These have acted in this stock round, in this order."""
        self.last_actor: str | None = None
        """This player was the last to do more than pass."""
        self.is_in_turn = False
        self.passes = 0
        self.all_passed = False
        self.knows_order = True
        """It is false once the bids show that the stack is not as the seed gives it, as in old games."""
        self.retired_unseen = 0
        """This many minors of the stack have left the game, though it is not known which."""
        self.may_have_left = 0
        """Up to this many of the bank's next trains may have left unseen."""
        if self.national:
            ledger.start_minor(self.national, None, 0, ledger.grid.highest(NATIONAL_PRICE, PAR_ZONE))
            account = ledger.account(self.national)
            account.holders = Certificates(dict.fromkeys(account.holders, MARKET))
            self._nationalise(next(id for id in self.stack if id in NATIONAL_MINORS), self.national)
        self.box = self.stack[:BOX]

    def shuffled_stack(self) -> list[str]:
        rules = self.state.rules
        ends = {rules.first_minor: -1, rules.last_minor: 1}
        return sorted(self.shuffled(self.of_kind("minor")), key=lambda id: ends.get(id, 0))

    def of_kind(self, kind: str) -> list[str]:
        """Return those companies in the order of their numbers."""
        ids = [id for id in self.state.title.companies if self.state.kind(id) == kind]
        return sorted(ids, key=lambda id: (len(id), id))

    def shuffled(self, cards: list[str]) -> list[str]:
        return self.state.random.shuffled(cards) if self.state.random else cards

    @property
    def is_on(self) -> bool:
        return bool(self.players)

    def follow(self, entry: Entry) -> None:
        """Follow a player's entry. If all pass before any minor is sold, no operating round follows."""
        state = self.state
        if entry.entity not in self.players:
            self.players.append(entry.entity)
        if entry.type == "bid":
            self.bids.add(entry.given("company") or "")
        if entry.type != "pass":
            self.last_actor = entry.entity
            self.passes = 0
            self.all_passed = False
        elif not (self.is_in_turn and entry.entity == self.last_actor):  # else it only ends the player's turn
            self.passes += 1
            self.all_passed |= entry.entity == self.last_actor or self.passes == state.player_count
        self.is_in_turn = entry.type != "pass"
        is_any_afloat = state.operating_rounds or any(f"M{minor}" in self.bids for minor in self.stack)
        if self.all_passed and not is_any_afloat and not state.foresight.company_is_next(state.ordinal):
            self.end()

    def player_order(self) -> list[str]:
        """Return the players in order, as far as this stock round or the next shows them."""
        later = [
            str(record.get("entity"))
            for each in self.state.records
            if each["id"] > self.state.action
            for record in (each, *(each.get("auto_actions") or ()))
            if isinstance(record, dict)
            and record.get("entity_type") == "player"
            and record.get("type") in ("bid", "pass", "par", "buy_shares")
        ]
        return list(dict.fromkeys((*self.players, *later)))

    def sell(self) -> None:
        """Float each minor that has a bid, the dearest first."""
        bids = self.ledger.bids
        minors = dict.fromkeys((*self.stack, *self.state.title.companies))
        self.sold = [id for id in minors if f"M{id}" in self.bids]
        self.knows_order &= set(self.sold) <= set(self.stack[:BOX])
        prices = {bids.get(f"M{id}", (0,))[0] for id in self.sold}
        if not self.knows_order and len(prices) < len(self.sold):
            self.ledger.lose_prices("minors with equal bids are offered in an order that is not known")
        lots = {id: f"M{id}" for id in sorted(self.sold, key=lambda id: -bids.get(f"M{id}", (0,))[0])}
        if self.state.rules.last_minor and "C1" in self.bids:
            self._float(self.state.rules.last_minor, "C1", LEAST_BID)
            self.sold.append(self.state.rules.last_minor)
        for minor, lot in lots.items():
            self._float(minor, lot, bids.get(lot, (LEAST_BID,))[0])

    def _float(self, minor: str, lot: str, bid: int) -> None:
        ledger = self.ledger
        if lot not in ledger.bids:
            ledger.lose_all(f"the bid for minor {minor} has no price")
        if not self.state.has_reached(TWO):
            bid = LEAST_BID
        space = ledger.grid.highest(bid // 2, PAR_ZONE)
        cash = 2 * ledger.grid.prices[space]
        if self.state.has_reached(WHOLE_BID):
            cash = bid
        self.remove(minor)
        ledger.start_minor(minor, ledger.owner(lot), cash, space)

    def end(self) -> None:
        self._settle_box()
        self.bids = set()
        self.players = []
        self.last_actor = None
        self.passes = 0
        self.all_passed = False

    def _settle_box(self) -> None:
        state = self.state
        offered = self.stack[: min(BOX, max(len(self.stack) - self.retired_unseen, 0))]
        self.sell()
        sold = [minor for minor in self.sold if f"M{minor}" in self.bids]
        for _ in range(len(offered) - len(sold)):
            if (card := trains.next_train(state)) and card.type == LOCAL:
                self._export(card)
        if self.knows_order and offered and offered[0] not in sold:
            self._retire(offered[0])
        elif not self.knows_order and len(sold) < len(offered):
            self._retire_unseen(is_certain=not sold)
        self.box = self.stack[:BOX]

    def remove(self, minor: str) -> None:
        self.stack = [each for each in self.stack if each != minor]
        self.box = [each for each in self.box if each != minor]

    def move(self, minor: str, to_the_top: bool) -> None:
        if minor in self.stack:
            self.remove(minor)
            self.stack.insert(len(self.box) if to_the_top else len(self.stack), minor)

    def trim_national(self) -> None:
        limit = self.state.title.phases[self.state.phase].train_limit_for("major")
        if limit and (railway := self.state.companies.get(self.national or "")):
            railway.trains = railway.trains[-limit:]

    def _retire(self, minor: str) -> None:
        is_late = self.national and self.state.phase == list(self.state.title.phases)[-1]
        if self.national and not is_late:
            self._nationalise(minor, self.national)
        self.remove(minor)
        companies.close(self.state, minor)
        if not is_late and (card := trains.next_train(self.state)):
            self._export(card)

    def _retire_unseen(self, is_certain: bool) -> None:
        """Account for a minor that is unsold, and takes a train with it if it was the first on offer."""
        state = self.state
        if not is_certain:
            self.may_have_left += 1
        elif card := trains.next_train(state):
            self.retired_unseen += 1
            self._export(card)
        if self.national:
            self.ledger.lose_all("the minors on offer are not those that the game's seed gives")
        for card in (state.depot or ())[: self.may_have_left]:
            if (phase := trains.first_phase(state.title, card.type)) and not state.has_reached(phase):
                state.hypotheses[LaterPhase(phase).key] = LaterPhase(phase)
                self.ledger.lose_all(f"phase {phase} may have begun")

    def catch_up(self, entry: Entry) -> None:
        """Take from the bank what has left it unseen, as a train that is bought or run shows."""
        state = self.state
        named = entry.trains_run() if entry.type == "run_routes" else [entry.given("train") or ""]
        for train in [train for train in named if trains.is_in_depot(state, train)]:
            catch_up_with(state, train, lambda gone: moves.export_train(state, gone))
            self.may_have_left = 0
            if entry.type == "run_routes":  # its opening train was a later one than it seemed
                runner = companies.start(state, entry.entity)
                runner.trains = tuple(card for card in runner.trains if card.type != LOCAL)
                moves.export_train(state, train, runner.id)

    def _export(self, card: TrainCard) -> None:
        is_turned = self.national and card.type == LOCAL and self.state.phase == TWO
        moves.export_train(self.state, card.id, self.national, TWO if is_turned else None)
        self.trim_national()

    def _nationalise(self, minor: str, national: str) -> None:
        state = self.state
        city = companies.home_of(state, minor)
        self.remove(minor)
        companies.close(state, minor)
        companies.note_home(state, national)
        account = self.ledger.account(national)
        account.give([len(account.percents)], MARKET)
        account.percents += (account.share,)
        if city and national not in state.board.holders(city):
            companies.add_token(state, national, city)
