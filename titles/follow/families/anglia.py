"""1862: permits dealt by lot, warranties, mergers in a company's turn, receivership and bankruptcy."""

from typing import ClassVar

from hexgrid.support.errors import BadInput
from hexgrid.support.limits import Limit
from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.anglia_books import LNER, OFFERING, RECEIVERSHIP, AngliaLedger
from titles.follow.families.anglia_mergers import Merger
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Closure, Purchase
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.position import Position
from titles.model.state import Moment
from titles.rules import companies, fitting, moves, tokens, trains
from titles.rules.shares import MARKET, TREASURY

PERMITS = ("freight", "express", "local")
"""The site piles the permits up in this order before it shuffles them."""
WARRANTY_PRICE = 50
WARRANTIES = Limit("warranties bought for a train", 3)


class AngliaSteps(Steps):
    order = ("merger", "track", "token", "run", "dividend", "trains", "redeem", "acquisition")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"buy_shares": "redeem"}
    taken_once = ("redeem",)

    def note(self, entry: Entry) -> None:
        state = self.state
        if entry.type == "merge":
            is_late = self.reached or self.passes
            self.reached = self.order.index("acquisition" if is_late else "merger")
            self.passes = 0
        elif not (entry.type == "lay_tile" and tokens.overfull_home(state.title, state.board, entry.entity)):
            super().note(entry)

    def waits(self, id: str, step: str) -> bool | None:
        return (step == "run" or not self.is_in_receivership(id)) and super().waits(id, step)

    def is_over(self) -> bool | None:
        has_too_many = (
            len(self.state.tokens_of(self.state.to_move)) > tokens.token_rules(self.state.title).most
        )
        return not has_too_many and super().is_over()

    def is_in_receivership(self, id: str) -> bool:
        return RECEIVERSHIP in self.state.companies[id].flags

    def is_silent(self, id: str) -> bool:
        steps = ("merger", "trains", "redeem")
        return all(self.waits(id, step) is False for step in steps) and not self.can_run(id)

    def can_run(self, id: str) -> bool:
        company = self.state.companies[id]
        barred = self.state.title.barred_trains(company.flags)
        return any(card.name not in barred for card in company.trains) and self.has_route(id)

    def merger(self, id: str) -> bool:
        return LNER not in self.state.flags

    acquisition = merger

    def has_slot(self, id: str) -> bool:
        return bool(tokens.cities_for(self.state, id))

    def run(self, id: str) -> bool:
        return not self.state.turn.has_run and self.can_run(id)

    def must_buy_train(self, id: str) -> bool:
        return False  # one that must, and cannot pay, raises the money with no entry

    def train_prices(self, id: str) -> list[int]:
        """Another company's train costs its price while it is the newest type, and then half of that."""
        state = self.state
        kinds = state.title.trains
        buyer = state.companies[id]
        prices = [kinds[card.type].price or 0 for card in trains.on_sale(state) if self.versions_for(id)]
        for seller in self.sellers(id) if LNER not in state.flags else ():
            for card in state.companies[seller].trains:
                if trains.has_room_for(state, buyer, card.name):
                    is_newest = card.type == state.phase
                    prices.append((kinds[card.type].price or 0) // (1 if is_newest else 2))
        return prices

    def versions_for(self, id: str) -> list[str]:
        """Return the versions of the bank's next train that the company has room for."""
        state = self.state
        card = trains.next_train(state)
        names = state.title.train_versions[card.type][1:] if card else ()
        return [name for name in names if trains.has_room_for(state, state.companies[id], name)]


class Anglia(Family):
    entry_types = ("merge", "convert")
    ledger_type = AngliaLedger
    steps_type = AngliaSteps
    ledger: AngliaLedger
    steps: AngliaSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        assert state.random
        ids = [id for id in state.title.companies if id not in state.left_out]
        pile = (PERMITS * len(ids))[: len(ids) + len(ids) % 2]  # seventeen companies draw from eighteen
        self.permits = dict(zip(ids, state.random.shuffled(pile), strict=False))
        self.merger: Merger | None = None
        self.is_turn_cut_short = False

    def before(self, entry: Entry) -> Part | None:
        if entry.is_remark:
            return None
        if entry.type != "convert" and self._raise_money(is_pass=entry.type == "pass"):
            return Part.ASIDE
        if entry.type != "choose":
            self._settle()
        self._check_receivership(entry)
        return Part.TURN if entry.type in self.entry_types else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "buy_train":
            self._buy_train(entry)
        elif entry.type == "merge":
            ids = (state.acting(entry), state.title.company(entry.text("corporation")))
            if len(state.companies.keys() & ids) < len(ids):
                raise BadInput("a merger takes two companies that are in play")
            self.merger = Merger(self.ledger, ids)
        elif entry.type == "convert":
            rounds.share_out(state)
            self._refinance(state.acting(entry))
        elif entry.type == "choose":
            self._choose(entry)
        return entry.type == "buy_train"

    def at_end(self, company: str | None) -> None:
        self._raise_money(is_pass=False)
        id = self.merger and self.merger.survivor
        if self._settle() and id:
            reason = f"the log does not show what becomes of an odd share of {id}"
            if self.steps.is_in_receivership(id):
                self.ledger.lose_all(reason)
            self.ledger.lose_cash(id, reason)

    def after(self, moment: Moment) -> None:
        state = self.state
        id = moment.company or ""
        if moment.on == "starting":
            state.companies[id].flags = frozenset([self.permits[id]])
        elif moment.on == "closing":
            state.companies[id].trains = ()
        elif moment.on == "start of turn":
            self.is_turn_cut_short = False
            self._make_room_at_home(id)
        elif moment.on == "end of turn" and id in state.companies and not self.is_turn_cut_short:
            self._end_turn(id)
        elif moment.on == "stock round" and state.phase == list(state.title.phases)[-1]:
            state.flags |= {LNER}
            for account in self.ledger.accounts.values():
                account.give(account.holders.of(OFFERING), MARKET)

    def _check_receivership(self, entry: Entry) -> None:
        id = entry.entity
        is_decision = entry.actor == "company" and entry.type not in ("run_routes", "remove_token")
        if is_decision and id in self.state.companies and self.steps.is_in_receivership(id):
            self.ledger.lose_all(f"{id} acts though the books give it no president")
            self.state.companies[id].flags -= {RECEIVERSHIP}

    def _choose(self, entry: Entry) -> None:
        choice = entry.text("choice")
        if self.merger and choice in ("first", "last"):
            self.merger.survivor = self.merger.ids[0 if choice == "first" else -1]
        elif choice in ("redeem", "sell"):
            if self.merger:
                self.merger.answers[entry.entity if entry.actor == "player" else TREASURY] = (
                    choice == "redeem"
                )
        else:
            self.ledger.buy_tokens(entry.number("choice"))

    def _make_room_at_home(self, id: str) -> None:
        """Oust the last token from a full home, unless an upgrade can make room. A receiver places none."""
        state = self.state
        company = state.companies[id]
        if state.turn.first and self.steps.is_in_receivership(id):
            companies.vacate(state, id)
            company.has_home = company.operated = False
        if not (city := tokens.overfull_home(state.title, state.board, id)):
            return
        upgrades = fitting.upgrades(Position.of(state, id), city.hex)
        if any(stop.slots > city.stop.slots for lay in upgrades for stop in lay.tile.stops):
            return
        if ousted := state.follow_slots().token_in((city.hex, 0), city.stop.slots - 1):
            companies.remove_tokens(state, [ousted])
            state.board = tokens.with_slots(state.board, city, city.stop.slots)
            state.follow_slots().move_up(ousted._replace(company=id))
            if ousted.company and state.title.company_facts(ousted.company).home == city.hex:
                state.companies[ousted.company].has_home = False

    # Trains

    def _buy_train(self, entry: Entry) -> None:
        """The site marks the warranty that comes with a train by a star on its name."""
        state = self.state
        id = state.acting(entry)
        train = entry.text("train")
        moves.buy_train(state, id, train, (entry.given("variant") or "").rstrip("*") or None)
        bought = WARRANTIES.check(entry.number("warranties")) if entry.given("warranties") else 0
        self.ledger.charge(id, bought * WARRANTY_PRICE)
        company = state.companies[id]
        cards = [
            card._replace(warranties=card.warranties + bought * (card.id == train)) for card in company.trains
        ]
        company.trains = tuple(cards)

    def _raise_money(self, *, is_pass: bool) -> bool:
        """Have a company that needs a train sell its own shares, or else refinance, or else go bankrupt.

        One that has another way open does so only when it passes. Return True if it has used a pass so.
        """
        id = self.state.to_move or ""
        if self.merger or not self._needs_train(id):
            return False
        short = self._lack(id)
        price = self.ledger.price(id)
        if not (short and price):
            return False
        account = self.ledger.account(id)
        can_sell = account.held(TREASURY) // 10 * price >= short
        can_refinance = 10 * (account.par or 0) >= short
        is_asked = bool(self.steps.trains(id)) or (can_sell and can_refinance)
        if is_asked and not is_pass:
            return False
        if can_sell:
            self.ledger.sell_own_shares(id, -(-short // price))
        elif can_refinance:
            self._refinance(id)
        else:
            companies.close(self.state, id)
        return is_asked

    def _needs_train(self, id: str) -> bool:
        """Say whether the company has come to buying trains with none, once its last warranties have gone."""
        state = self.state
        company = state.companies.get(id)
        if not company or trains.after_run(company.trains) or self.steps.is_in_receivership(id):
            return False
        if self.steps.reached > self.steps.order.index("trains") or not self.steps.come_to("trains"):
            return False
        rounds.share_out(state)
        return id in state.companies and not company.trains

    def _refinance(self, id: str) -> None:
        if id in self.state.companies:
            self.merger = Merger(self.ledger, (id,), id)

    def _lack(self, id: str) -> int | None:
        """Return how much the company is short of the price of the bank's next train, if that is known."""
        card = trains.next_train(self.state)
        cash = self.ledger.cash(id)
        if card is None or cash is None:
            return None
        return max((self.state.title.trains[card.type].price or 0) - cash, 0)

    def _end_turn(self, id: str) -> None:
        """Have a receiver buy a train if it can. A company that is left with none is bankrupt."""
        state = self.state
        company = state.companies[id]
        lack = self._lack(id)
        wanted = set(self.steps.versions_for(id)) - state.title.barred_trains(company.flags)
        card = trains.next_train(state)
        if card and wanted and not lack and self.steps.is_in_receivership(id):
            name = min(wanted, key=lambda name: state.title.trains[name].permit or "")
            purchase = Purchase(id, card.id, name)
            if lack is None and state.foresight.next_runner(card.id, state.ordinal - 1) != id:
                state.hypotheses[purchase.key] = purchase
            else:
                self.ledger.charge(id, state.title.trains[card.type].price)
                purchase.come_true(state)
        if not company.trains and lack is None:
            state.note_possible_closure(Closure(id))
        elif not company.trains and lack:
            companies.close(state, id)

    def _settle(self) -> list[str]:
        """Carry out any merger that is due. The survivor has the turn, unless either company has operated."""
        state = self.state
        merger = self.merger
        if not (merger and merger.survivor):
            return []
        self.merger = None
        silent = merger.carry_out()
        if len(merger.ids) > 1:
            self.is_turn_cut_short = self.steps.reached > 0 or merger.ids[-1] in state.had_turn
            state.companies[merger.survivor].operated = True
            state.had_turn = tuple(dict.fromkeys((*state.had_turn, merger.survivor)))
            state.to_move = merger.survivor
            self.steps.reached = self.steps.order.index("track")
        if self.is_turn_cut_short:
            self.steps.reached = len(self.steps.order)
            state.turn = state.turn._replace(has_run=True, over=("train",))
            state.paid_out = state.paid_out or 0
        return silent
