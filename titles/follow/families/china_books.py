"""1880 has half capitalisation, an operating order by par price, and investors who hold a share."""

from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.rules import tokens
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

INVESTOR = "investor"
LEASE = "lease"
OPEN_PHASE = "B1"
"""From this phase all ten shares are on sale."""
FLOAT_PERCENTS = {"A1": 20, "B1": 30, "B3": 40, "C2": 60}
HALF = 50
ENDLESS = 1_000_000
"""No set of operating rounds ever ends."""


class ChinaLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.slots: dict[str, int] = {}
        """This is each company's place among those of its par price."""
        self.funded: set[str] = set()
        """These companies have had the second half of their capital."""
        self.stakes: dict[str, str] = {}
        """Each of these investors holds a share of that company."""

    def rounds_in_set(self) -> int:
        return ENDLESS

    def rank(self, id: str) -> tuple[int, ...]:
        if id not in self.slots:
            return super().rank(id)
        return 1, -(self.account(id).par or 0), self.slots[id]

    def par(self, id: str, entry: Entry) -> None:
        self.slots[id] = entry.number("slot")
        super().par(id, entry)
        self.give_stakes()

    def enlarge_presidency(self, id: str, percent: int) -> None:
        """Make the president's certificate that large, out of the last shares that are on sale."""
        account = self.account(id)
        on_sale = account.holders.of(TREASURY)[: None if self.state.has_reached(OPEN_PHASE) else -5]
        count = max(percent - account.percents[PRESIDENTS], 0) // account.share
        account.holders = account.holders.without(on_sale[::-1][:count])
        account.percents = (percent, *account.percents[1:])

    def give_stakes(self) -> None:
        """Give each investor that has none a share of its owner's first company."""
        presidents = {id: self.account(id).president for id in self.state.companies}
        for investor in presidents.keys() - self.slots.keys() - self.stakes.keys():
            own = [id for id in self.slots if presidents.get(id) == presidents[investor]]
            for id in own[:1]:
                self.stakes[investor] = id
                self.account(id).hand_over(TREASURY, f"({investor})", self.account(id).share)

    def update(self, id: str) -> None:
        """Change the president if need be, and with that the flags that the president's privates give."""
        super().update(id)
        company = self.state.companies[id]
        gifts = {name: each.gives for name, each in self.state.title.privates.items() if each.gives}
        held = [flag for name, flag in gifts.items() if self.owner(name) == self.account(id).president]
        company.flags = company.flags.difference(gifts.values()).union(held)

    def floats_at(self, id: str) -> int:
        return ENDLESS  # it floats only as a stock round ends

    def buy(self, id: str, entry: Entry) -> None:
        super().buy(id, entry)
        self.fund(id)

    def fund(self, id: str) -> None:
        account = self.account(id)
        is_due = self.state.has_reached(OPEN_PHASE) and account.held(TREASURY) <= HALF
        if is_due and id in self.slots.keys() - self.funded:
            self.funded.add(id)
            self._pay_for(id, HALF, account.par)

    def to_pool(self, id: str, seller: str, numbers: list[int], percent: int) -> None:
        """A share that is sold goes back among the unsold ones."""
        super().to_pool(id, seller, numbers, percent)
        account = self.account(id)
        account.give(account.holders.of(MARKET), TREASURY)

    def is_sold_out(self, id: str) -> bool:
        reserved = 0 if self.state.has_reached(OPEN_PHASE) else HALF
        return id in self.slots and self.account(id).held(TREASURY) <= reserved

    def end_stock_round(self) -> None:
        needed = max(percent for phase, percent in FLOAT_PERCENTS.items() if self.state.has_reached(phase))
        for id in self.slots:
            account = self.account(id)
            if not account.floated and (
                account.held(account.president or "") >= needed or self.is_sold_out(id)
            ):
                account.floated = True
                self._pay_for(id, HALF, account.par)
        super().end_stock_round()


class ChinaSteps(Steps):
    order = ("track", "token", "run", "dividend", "trains", "connection")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"destination_connection": "connection"}

    def begin(self) -> None:
        super().begin()
        self.has_declined = False

    def note(self, entry: Entry) -> None:
        if entry.type == "pass" and entry.actor == "company" and self._is_offered_permit():
            self.has_declined = True
        else:
            super().note(entry)

    def held_at(self, id: str) -> int | None:
        return self.reached if self._is_offered_permit() else super().held_at(id)

    def _is_offered_permit(self) -> bool:
        """Say whether the turn waits for its president to give the company a permit, or decline to."""
        state = self.state
        id = state.to_move or ""
        if self.has_declined or id not in state.companies:
            return False
        lifted = {state.title.privates[name].lifts for name in self.ledger.privates_at_hand(id) or ()}
        flags = [state.title.flags[name] for name in state.companies[id].flags if name in lifted]
        return any(state.phase in (flag.bars_in or ()) for flag in flags)

    def is_silent(self, id: str) -> bool:
        return self.state.kind(id) == INVESTOR and LEASE not in self.state.companies[id].flags

    def token(self, id: str) -> bool | None:
        price = tokens.token_price(self.state, id, self.ledger.token_cost(id), "")
        return super().token(id) and self.affords(id, price)

    def run(self, id: str) -> bool | None:
        if self.state.lease(id):
            return not self.state.turn.has_run and self.has_route(id)
        return super().run(id)

    def trains(self, id: str) -> bool | None:
        return self.state.kind(id) != INVESTOR and super().trains(id)

    def must_buy_train(self, id: str) -> bool:
        kinds = self.state.title.trains
        return all(kinds[card.type].one_each for card in self.state.companies[id].trains)

    def sellers(self, id: str) -> list[str]:
        president = self.ledger.account(id).president
        return [other for other in super().sellers(id) if self.ledger.account(other).president == president]

    def connection(self, id: str) -> bool | None:
        return self.state.kind(id) == INVESTOR
