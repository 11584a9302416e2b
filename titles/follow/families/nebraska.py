"""In 18Neb locals lay their own homes and run rusted trains, and late companies get all their capital."""

from titles.exports.entries import Entry
from titles.follow import actions
from titles.follow.families.incremental import IncrementalLedger
from titles.follow.hooks import Family, Part
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import companies, trains
from titles.rules.shares import MARKET, TREASURY

BRIDGES = "P2"
CATTLE = "P3"
LATE_PHASE = "5"


class NebraskaLedger(IncrementalLedger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.late: set[str] = set()
        """These get the rest of their capital once half their shares are sold."""

    def par(self, id: str, entry: Entry) -> None:
        super().par(id, entry)
        if self.state.has_reached(LATE_PHASE) and self.state.kind(id) != "local":
            self.late.add(id)

    def buy(self, id: str, entry: Entry) -> None:
        account = self.account(id)
        unsold = account.held(TREASURY)
        super().buy(id, entry)
        if entry.private and account.held(TREASURY) < unsold:  # the bank pays for an exchanged share
            self.pay_for_unsold(id, account.share)
        if id in self.late and account.held(TREASURY) == 50:
            self.late.remove(id)
            self.pay_for_unsold(id, 50)
            account.give(account.holders.of(TREASURY), MARKET)

    def before(self, entry: Entry) -> None:
        """A private that earns on its owner's lays earns on those of the others too."""
        super().before(entry)
        state = self.state
        if entry.type == "lay_tile" and state.title.track:
            for income in state.title.track.income:
                for owner in {state.private_owner(name) for name in income.private or ()}:
                    if owner != state.behind(entry):
                        self.pay(owner, income.amount)

    def income(self, private: str) -> int:
        return 0 if self.state.has_reached(LATE_PHASE) else super().income(private)

    def bankrupt(self, entry: Entry) -> None:
        """The player's sales move no price. Each company of which a share is left unsold closes."""
        state = self.state
        player = self.account(state.acting(entry)).president
        if not (self.knows_holders and player):
            super().bankrupt(entry)
            return
        companies.close(state, state.acting(entry))
        for id in list(state.companies):
            self.sell_most(id, player)
            if self.account(id).held(player):
                companies.close(state, id)
        for name in state.unbought or ():
            if self.owner(name) == player:
                state.close_private(name)


class NebraskaSteps(Steps):
    def token(self, id: str) -> bool | None:
        state = self.state
        return (CATTLE in state.companies[id].privates and not state.turn.token_placed) or super().token(id)

    def trains(self, id: str) -> bool | None:
        """Rusted trains stay on sale, for locals. A local may scrap its own for a larger one."""
        state = self.state
        company = state.companies[id]
        prices = {type: state.title.trains[type].price or 0 for type in trains.rusted_types(state)}
        if state.kind(id) == "local" and company.trains:
            own = prices.get(company.trains[0].type, 0)
            larger = [price for price in prices.values() if price > own]
            return bool(larger) and (self.affords(id, min(larger)) or None)
        if prices and trains.room(state, company) > 0 and self.affords(id, min(prices.values())):
            return True  # the site waits for a major too, though it cannot buy one
        return super().trains(id)

    def sellers(self, id: str) -> list[str]:
        """A company buys only from its president's others."""
        president = self.ledger.account(id).president
        return [other for other in super().sellers(id) if self.ledger.account(other).president == president]

    def privates(self, id: str) -> bool | None:
        """In the first phase the bridge company alone is for sale, at its value."""
        state = self.state
        if state.has_reached("3") or BRIDGES not in (state.unbought or ()):
            return super().privates(id)
        return self.affords(id, state.title.privates[BRIDGES].value)


class Nebraska(Family):
    ledger_type = NebraskaLedger
    steps_type = NebraskaSteps

    def before(self, entry: Entry) -> Part | None:
        if entry.type in ("buy_shares", "sell_shares") and entry.actor != "player":
            return Part.STOCK_ROUND
        if entry.type == "lay_tile" and entry.actor == "company" and self._lacks_home_tile(entry.entity):
            return Part.ASIDE
        return None

    def follow(self, entry: Entry) -> bool:
        """A local's token comes with its home's brown tile, which it lays itself if need be."""
        state = self.state
        if entry.type == "par" and self._lacks_home_tile(id := entry.text("corporation")):
            companies.start(state, id)
            state.ledger.par(id, entry)
            return True
        if entry.type == "lay_tile" and entry.actor == "company" and self._lacks_home_tile(entry.entity):
            actions.lay_tile(state, entry)
            companies.place_home(state, entry.entity)
            return True
        return False

    def _lacks_home_tile(self, id: str) -> bool:
        charter = self.state.title.company_facts(id)
        if charter.kind != "local" or not charter.home:
            return False
        return self.state.board.tiles[charter.home].tile.color not in ("brown", "gray")

    def after(self, moment: Moment) -> None:
        if moment.on == "closing":  # it can start again, so its home is kept
            self.state.removed -= {moment.company}
