"""Follows 18USA's rounds and turns, as its books decide them."""

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.actions import HANDLERS
from titles.follow.families import usa_setup
from titles.follow.families.usa_books import LIQUIDATION, PULLMAN, UsaLedger, UsaSteps
from titles.follow.families.usa_deals import Deals
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import Moment, TrainCard
from titles.model.title import Marker
from titles.rules import companies, moves, trains, treasury
from titles.rules.shares import MARKET

_OF_A_TURN = ("lay_tile", "run_routes", "dividend", "buy_train", "place_token", "choose", "assign")
SCRAP_VALUE = 50
EXPORTS = {1: "2", 2: "2+", 3: None, 4: "3"}
"""After these operating rounds, all trains of that type are exported."""


class Usa(Family):
    entry_types = ("convert", "merge", "short")
    ledger_type = UsaLedger
    steps_type = UsaSteps
    ledger: UsaLedger
    steps: UsaSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.deals = Deals(state, self.ledger)
        self.to_grow: list[str] = []
        """These companies have yet to convert, merge or pass in the merger round."""
        self.doomed: list[str] = []
        """These were in liquidation as the operating round ended, so they go unless they are bought."""
        self.rusted: TrainCard | None = None
        """The Boneyard's owner is being asked whether to keep this train."""
        self.last_set_length = 0

    # Rounds

    def before(self, entry: Entry) -> Part:
        state = self.state
        if entry.is_remark or entry.type in ("end_game", "discard_train") or self._answers_boneyard(entry):
            return Part.ASIDE
        self.deals.end_auction(entry)
        if entry.actor != "player" or entry.type not in ("pass", "assign", "choose"):
            if self._is_founding(entry):
                return Part.ASIDE
            self.deals.end_founding()
        if self.deals.is_of_deal(entry):
            return Part.ASIDE
        self.deals.end_deal()
        if self._is_of_a_turn(entry):
            self._come_to(state.acting(entry))
        elif entry.type not in ("sell_shares", "bankrupt", "remove_token"):
            if state.is_operating:
                self.ledger.lose_all("an operating round ends before the books have it end")
                rounds.end_round(state)
            is_trade = entry.type in ("short", "buy_shares", "take_loan", "scrap_train")
            if is_trade or self.deals.opens_founding(entry):
                self._wind_up()
                rounds.move_on(state, entry, Part.STOCK_ROUND)
        return Part.ASIDE

    def _is_founding(self, entry: Entry) -> bool:
        """Say whether the entry is of a new company's auction, or turns Denver for it."""
        if self.deals.bid:
            return self.deals.founding is not None
        return entry.entity == self.deals.founding and entry.type == "lay_tile" and _turns_denver(entry)

    def _is_of_a_turn(self, entry: Entry) -> bool:
        state = self.state
        if entry.actor == "player" or entry.type in ("convert", "merge", "buy_shares", "remove_token"):
            return False
        if entry.type == "choose" and entry.given("choice") == "Remove":
            return False
        if entry.type in _OF_A_TURN or entry.entity == state.to_move:
            return True
        if not self.ledger.knows_holders:
            return False
        if state.is_operating or entry.type == "pass":
            return state.is_operating or entry.entity not in self.to_grow
        # A loan may be taken in a stock round too, where the president's pass or a share bought back follows.
        following = state.foresight.next_entry(entry.ordinal, ("take_loan", "scrap_train"))
        if following:
            return following.actor != "player" and following.type != "buy_shares"
        return 0 < state.rounds_in_set < state.set_length

    def _come_to(self, id: str) -> None:
        state = self.state
        if id == state.to_move:
            return
        if not state.is_operating:
            self._wind_up()
        if self.ledger.knows_holders and (state.to_move or rounds.come_to_next_turn(state, id) != id):
            self.ledger.lose_all(f"{id} operates where the books have another company")
        rounds.begin_turn(state, id)

    def after(self, moment: Moment) -> None:
        state = self.state
        ledger = self.ledger
        if moment.on == "stock round":
            ledger.close_market_shorts()
        elif moment.on == "start of round":
            self.deals.subsidies = {}
            self.to_grow = []
            ledger.set_rate()
            if state.rounds_in_set == 1 and self.last_set_length:
                state.set_length = self.last_set_length
        elif moment.on == "train" and moment.first_of_type == "8":
            self.last_set_length = state.rounds_in_set + 1
        elif moment.on == "dividend" and state.private_owner("S8") == moment.company:
            state.close_private("S8")
        elif moment.on == "end of round":
            self.doomed = list(filter(ledger.is_liquidated, state.companies))
            self.to_grow = [id for id in state.companies if ledger.price(id) and ledger.stock(id).size < 10]
            owned = self._boneyard_trains()
            self._export()
            self._note_rust(owned)

    def _export(self) -> None:
        state = self.state
        if "seventeen_trains" in state.options or state.operating_rounds not in EXPORTS:
            moves.export_after_round(state)
            return
        for card in state.depot or ():
            if card.type == EXPORTS[state.operating_rounds]:
                moves.export_train(state, card.id)
        if state.operating_rounds == 2:
            trains.start_phase(state, "3")

    def _wind_up(self) -> None:
        for id in self.doomed:
            if id in self.state.companies and self.ledger.knows_holders:
                companies.close(self.state, id, discarding=False)
        self.doomed = []
        self.to_grow = []

    def at_end(self, company: str | None) -> None:
        self.deals.end_auction(None)
        self.deals.end_founding()
        self.deals.end_deal()
        if not self.state.is_operating:
            self._wind_up()

    # Entries

    def follow(self, entry: Entry) -> bool:
        if entry.is_remark:
            return True
        if self._answers_boneyard(entry):
            self._keep_train(entry)
        elif entry.actor == "player":
            self._follow_player(entry)
        elif self.state.to_move and self.state.behind(entry) == self.state.to_move:
            self._follow_turn(self.state.to_move, entry)
        else:
            self._follow_company(entry)
        if self.state.to_move and not self.rusted:
            self._go_on(self.state.to_move)
        return True

    def _follow_player(self, entry: Entry) -> None:
        state = self.state
        ledger = self.ledger
        if entry.type == "bid" and entry.given("corporation"):
            self.deals.take_bid(entry)
        elif entry.type == "choose" and self.deals.founding:
            ledger.grow(self.deals.founding, entry.number("choice"))
        elif entry.type == "assign" and entry.given("target_type") == "company" and self.deals.founding:
            self.deals.hand_in(self.deals.founding, state.private(entry.text("target")))
        elif entry.type == "short":
            ledger.hand_over(state.title.company(entry.text("corporation")), entry.entity, MARKET)
        elif entry.type == "bankrupt":
            ledger.bankrupt(entry)
            if state.to_move and ledger.is_liquidated(state.to_move):
                self._end_turn()
        elif entry.type in ("buy_shares", "sell_shares"):
            self._trade(entry)

    def _trade(self, entry: Entry) -> None:
        for id, _ in entry.shares()[:1]:
            if id not in self.state.companies:
                self.ledger.lose_all(f"a share of {id} is traded, though the books have it closed")
            elif entry.type == "sell_shares":
                self.ledger.sell(id, entry)
            else:
                self.ledger.buy(id, entry)
                if not self.deals.deal:
                    self.ledger.buy_tokens(id)

    def _follow_company(self, entry: Entry) -> None:
        """Follow what a company does outside its turn."""
        state = self.state
        ledger = self.ledger
        id = entry.entity
        deal = self.deals.deal
        if entry.actor == "company":
            companies.start(state, id)
        if entry.type == "buy_shares":
            self._trade(entry)
        elif entry.type == "take_loan":
            ledger.borrow(id, 1)
            if not deal:
                ledger.buy_tokens(id)
        elif entry.type == "payoff_loan" and deal:
            treasury.borrow(state, id, -1)
            deal.inherited -= 1
        elif entry.type == "pass" and deal:
            if not (deal.may_borrow and ledger.loans_open(id)):
                self.deals.end_deal()
            deal.may_borrow = False
        elif entry.type in ("pass", "convert", "merge"):
            self.to_grow = [each for each in self.to_grow if each != id]
            self.deals.grow(id, entry)
        elif entry.type == "choose":
            state.close_private("P8")
        else:
            self._follow_as_usual(entry)

    def _follow_as_usual(self, entry: Entry) -> None:
        state = self.state
        laid = state.turn.laid
        owned = self._boneyard_trains()
        if entry.type == "assign" and entry.private:
            self._assign(state.private(entry.private), state.title.hex(entry.text("target")))
        elif entry.type == "scrap_train":
            self.ledger.pay(entry.entity, SCRAP_VALUE)
            HANDLERS["discard_train"](state, entry)
        elif entry.type in HANDLERS:
            HANDLERS[entry.type](state, entry)
        if entry.type == "buy_train":
            self._note_rust(owned)
        if entry.private in ("P27", "S9"):
            self.ledger.stock(state.acting(entry)).tokens += 1
        if entry.private in ("P6", "P25"):
            state.close_private(entry.entity)
        if entry.type == "lay_tile" and _turns_denver(entry):
            state.turn = state.turn._replace(laid=laid)

    def _assign(self, private: str, hex: str) -> None:
        state = self.state
        if private == "P6":
            usa_setup.mark_area(state, hex, "30/40/50/80")
        elif private == "P8":
            usa_setup.mark_area(state, hex, "P8", state.private_owner(private))
        else:
            state.markers += (Marker(hex, "bridge"),)
        state.uses += (private,)

    # A turn

    def _follow_turn(self, id: str, entry: Entry) -> None:
        steps = self.steps
        step = steps.of_entry.get(entry.type)
        if entry.type == "buy_train" and not self.state.turn.has_run:
            step = "pullman" if entry.text("train").startswith(PULLMAN) else None
        if entry.type == "payoff_loan":
            step = "loans"
        if step and not entry.private:
            while steps.reached < steps.order.index(step):
                self._end_step(id)
        if entry.type in ("take_loan", "payoff_loan"):
            self.ledger.borrow(id, 1 if entry.type == "take_loan" else -1)
        elif entry.type == "pass":
            self._end_step(id)
        else:
            self._follow_as_usual(entry)

    def _go_on(self, id: str) -> None:
        """End each step that has nothing to wait for, and then the turn."""
        steps = self.steps
        while steps.reached < len(steps.order) and not steps.waits(id, steps.order[steps.reached]):
            self._end_step(id)
        if steps.reached >= len(steps.order):
            if not steps.has_train(id):
                self.ledger.put(id, LIQUIDATION)
            self._end_turn()

    def _end_step(self, id: str) -> None:
        steps = self.steps
        if steps.order[steps.reached : steps.reached + 1] == ("dividend",):
            rounds.share_out(self.state)
        elif steps.order[steps.reached : steps.reached + 1] == ("trains",):
            self.ledger.pay_interest(id)
        steps.reached += 1

    def _end_turn(self) -> None:
        state = self.state
        rounds.end_turn(state)
        if self.ledger.knows_holders and not state.yet_to_operate():
            rounds.end_round(state)

    # The Boneyard

    def _boneyard_trains(self) -> tuple[TrainCard, ...]:
        owner = self.state.private_owner("P13")
        return self.state.companies[owner].trains if owner else ()

    def _note_rust(self, owned: tuple[TrainCard, ...]) -> None:
        self.rusted = next((card for card in owned if not trains.holder(self.state, card.id)), None)

    def _answers_boneyard(self, entry: Entry) -> bool:
        return bool(self.rusted) and entry.type in ("choose", "pass")

    def _keep_train(self, entry: Entry) -> None:
        state = self.state
        if entry.type == "choose" and self.rusted and (owner := state.private_owner("P13")):
            trains.give(state.companies[owner], self.rusted._replace(obsolete=True))
            state.close_private("P13")
        self.rusted = None


def _turns_denver(entry: Entry) -> bool:
    return entry.text("tile").startswith("X04-")
