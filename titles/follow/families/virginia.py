"""18VA: companies grow from five shares to ten, and play goes on after a bankruptcy."""

from titles.exports.entries import Entry
from titles.follow.families.converting import LAST_CONVERSION, ConvertingLedger, ConvertingSteps
from titles.follow.families.incremental import IncrementalLedger
from titles.follow.hooks import Family, Part
from titles.model.state import Moment
from titles.rules import companies
from titles.rules.shares import MARKET, TREASURY

GAINED_TOKENS = (100, 100)
SIXTH_SHARE = 4
"""This certificate is the sixth share. Once it is bought, the pool buys the rest."""
YARDS = "P3"


class VirginiaLedger(ConvertingLedger, IncrementalLedger):
    def convert(self, id: str) -> None:
        if self.is_small(id):
            self.grow(id)
            self.account(id).later_tokens = GAINED_TOKENS

    def par(self, id: str, entry: Entry) -> None:
        if self.state.has_reached(LAST_CONVERSION):
            self.convert(id)
        super().par(id, entry)

    def floats_at(self, id: str) -> int:
        return self.account(id).percents[0]

    def buy(self, id: str, entry: Entry) -> None:
        account = self.account(id)
        was_unsold = account.holders.get(SIXTH_SHARE) == TREASURY
        super().buy(id, entry)
        if was_unsold and account.holders[SIXTH_SHARE] != TREASURY:
            self.pay_for_unsold(id, account.held(TREASURY))
            account.give(account.holders.of(TREASURY), MARKET)

    def is_sold_out(self, id: str) -> bool:
        return not self.is_small(id) and super().is_sold_out(id)

    def sell_up(self, debtor: str, player: str) -> None:
        """Put all of a bankrupt's shares in the pool, and close each company that has no heir."""
        state = self.state
        for id in list(state.companies):
            if percent := self.sell_most(id, player):
                self.fall_on_sale(id, "president", percent)
            account = self.account(id)
            if account.president == player and not self.heir(id, player):
                companies.close(state, id)
                state.removed -= {id}  # it can start again, so its home is kept
            else:
                self.to_pool(id, player, account.holders.of(player), account.held(player))
        for name in state.unbought or ():
            if self.owner(name) == player:
                state.close_private(name)
        self.lose_cash(debtor, "a bankrupt's cash goes to the company")
        self.sort_again()


class VirginiaSteps(ConvertingSteps):
    """The train step waits while the company could give up the yards for room."""

    def trains(self, id: str) -> bool | None:
        return YARDS in self.state.companies[id].privates or super().trains(id)

    def must_buy_train(self, id: str) -> bool:
        return not self.state.companies[id].trains


class Virginia(Family):
    entry_types = ("convert",)
    ledger_type = VirginiaLedger
    steps_type = VirginiaSteps
    ledger: VirginiaLedger

    def before(self, entry: Entry) -> Part | None:
        return Part.TURN if entry.type in self.entry_types else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "convert":
            self.ledger.convert(state.acting(entry))
        elif entry.type == "choose_ability" and entry.private == YARDS:
            companies.start(state, state.acting(entry)).extra_trains += 1
        elif entry.type == "bankrupt" and self.ledger.knows_holders:
            id = state.acting(entry)
            if player := self.ledger.account(id).president:
                self.ledger.sell_up(id, player)
                return True
        return False

    def after(self, moment: Moment) -> None:
        if moment.first_of_type == LAST_CONVERSION:
            for id in list(self.state.companies):
                self.ledger.convert(id)
        elif moment.on == "closing":  # the site takes the marker off whichever company closes
            self.state.markers = tuple(each for each in self.state.markers if not each.hex)
