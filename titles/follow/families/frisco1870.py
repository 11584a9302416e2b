"""1870: price protection, redeemed shares, the bridge company and connection runs."""

from typing import ClassVar, NamedTuple

from titles.exports.entries import Entry
from titles.follow import actions, rounds
from titles.follow.hooks import Family, Part
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.model.title import DESTINATION
from titles.rules.shares import MARKET, TREASURY

BRIDGE = "MRBC"
RIVER_COMPANIES = ("MP", "SSW")
"""They may buy the bridge company at once, and in their first turn it lays their home tile as a gift."""
CONNECTION_RUN = "connection_run"
DESTINATION_TOKEN_PRICE = 100


class Sale(NamedTuple):
    """The price falls for this sale unless the president buys the same certificates."""

    company: str
    certificates: frozenset[tuple[str, str]]
    percent: int
    president: str | None


class FriscoLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.sales: list[Sale] = []
        """These wait for their presidents, who answer in this order."""
        self.seller: str | None = None
        """This player has sold, in a turn that is not known to be over."""
        self.redeemed: dict[str, int] = {}
        """Each company holds this percentage that it has redeemed and not reissued."""

    def after(self, moment: Moment) -> None:
        super().after(moment)
        if moment.on == "end of turn":
            self.let_fall(len(self.sales))

    def before(self, entry: Entry) -> None:
        if self.sales and not entry.is_remark:
            self._settle_sales(entry)
        super().before(entry)

    # Price protection

    def sell(self, id: str, entry: Entry) -> None:
        if entry.actor == "player":
            account = self.account(id)
            numbers = self.numbers(id, entry)
            percent = entry.number("percent") if entry.given("percent") else account.worth(numbers)
            self.sales.append(Sale(id, frozenset(entry.shares()), percent, account.president))
            self.seller = entry.entity
        super().sell(id, entry)

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        """Leave the price as it is until the president has answered."""

    def sale_answered(self, entry: Entry) -> int | None:
        """Return the place of the sale that the entry protects or declines to, if it does either."""
        for place, sale in enumerate(self.sales):
            if entry.actor != "player" or entry.entity != sale.president:
                continue
            if entry.type == "pass" and (entry.entity != self.seller or self.state.is_operating):
                return place
            if entry.type == "buy_shares" and set(entry.shares()) == sale.certificates:
                return place
        return None

    def _settle_sales(self, entry: Entry) -> None:
        """A president who cannot protect a price is not asked, so an answer settles the earlier sales too."""
        place = self.sale_answered(entry)
        if place is not None:
            self.seller = None
            self.let_fall(place + (entry.type == "pass"))
            if entry.type != "pass":
                del self.sales[0]
        elif self.state.is_operating:  # the sales wait for the end of the company's turn
            return
        elif entry.entity != self.seller:
            self.let_fall(len(self.sales))
        elif entry.type == "pass":
            self.seller = None

    def let_fall(self, count: int) -> None:
        """Move the prices for that many of the waiting sales."""
        for _ in range(count):
            sale = self.sales.pop(0)
            if sale.company in self.state.companies:
                super().fall_on_sale(sale.company, "other", sale.percent)
                self.watch(sale.company)
            if self.state.is_operating:
                self.sort_again()

    def end_stock_round(self) -> None:
        self.let_fall(len(self.sales))
        super().end_stock_round()

    # A company's own shares

    def redeem(self, id: str, percent: int, entry: Entry) -> None:
        super().redeem(id, percent, entry)
        self.redeemed[id] = self.redeemed.get(id, 0) + percent

    def issue(self, id: str, numbers: list[int], percent: int, entry: Entry) -> None:
        """Put the redeemed shares on sale again, at a new par that their buyers pay to the company."""
        account = self.account(id)
        account.capitalisation = "incremental"
        self.redeemed.pop(id, None)
        if entry.given("share_price"):
            account.par = max(entry.number("share_price"), account.par or 0)
        else:
            self.lose_cash(id, f"{id} reissues shares at a price that the log does not show")

    def is_sold_out(self, id: str) -> bool:
        account = self.account(id)
        return not account.held(MARKET) and account.held(TREASURY) == self.redeemed.get(id, 0)

    # The bridge company

    def lay_cost(self, id: str, entry: Entry) -> int:
        if self.is_gift(id, entry.private, entry.text("hex")):
            return 0
        return super().lay_cost(id, entry)

    def is_gift(self, id: str | None, private: str | None, hex: str | None) -> bool:
        if private != BRIDGE or id not in RIVER_COMPANIES:
            return False
        return self.state.turn.first and hex == self.state.title.company_facts(id).home


class FriscoSteps(Steps):
    def privates_on_offer(self, id: str) -> list[str]:
        """In the first phase the site offers the bridge company even if it has been bought."""
        if id in RIVER_COMPANIES and not self.state.title.phase_numbers[self.state.phase]:
            return [BRIDGE]
        return super().privates_on_offer(id)


class Frisco1870(Family):
    """The site looks for connections as each turn begins and ends, and logs that it has."""

    ledger_type = FriscoLedger
    steps_type: ClassVar[type[Steps]] = FriscoSteps
    ledger: FriscoLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.connected: list[str] = []
        """These companies are to make their connection runs, in this order."""
        self.runner: str | None = None
        """This company has made its connection run, and has yet to share out the revenue."""

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if entry.type == "destination_connection":
            if entry.entity != state.to_move:
                return Part.TURN
            rounds.end_turn(state)
        if entry.type == "dividend" and entry.entity == self.runner:
            return Part.ASIDE
        if state.is_operating and self.ledger.sale_answered(entry) is not None:
            return Part.ASIDE
        if entry.actor == "company" and entry.type in ("buy_shares", "sell_shares"):
            return Part.STOCK_ROUND
        return None

    def follow(self, entry: Entry) -> bool:
        id = entry.entity
        if entry.type == "destination_connection":
            self.connected = entry.companies()
        elif entry.type == "choose" and entry.actor == "company":
            self._take_token(id, entry)
            return True
        elif entry.type == "run_routes" and rounds.has_extra_run(self.state, id):
            self.connected = [each for each in self.connected if each != id]
            self.runner = id
        elif entry.type == "dividend" and id == self.runner:
            self._share_out(id, entry.given("kind") or "withhold")
            return True
        return False

    def _take_token(self, id: str, entry: Entry) -> None:
        """Give the company its destination token, on the map or as a spare."""
        state = self.state
        if id not in self.connected:  # the log has not marked the end of the turn
            rounds.end_turn(state)
        placed = len(state.tokens_of(id))
        actions.choose(state, entry)
        state.companies[id].goals_met |= {DESTINATION}
        account = self.ledger.account(id)
        account.extra_tokens += len(state.tokens_of(id)) - placed
        if entry.given("choice") != "Map":
            account.later_tokens += (DESTINATION_TOKEN_PRICE,)

    def _share_out(self, id: str, how: str) -> None:
        """Share out a connection run's revenue. To withhold it does not move the price."""
        self.runner = None
        if how == "withhold":
            self.ledger.pay(id, self.state.extra_run_revenue)
        else:
            self.ledger.pay_out(id, self.state.extra_run_revenue, how)
            self.ledger.sort_again()

    def after(self, moment: Moment) -> None:
        turn = self.state.turn
        if moment.on == "lay_tile" and self.ledger.is_gift(moment.company, moment.private, moment.hex):
            self.state.turn = turn._replace(laid=turn.laid[:-1])

    def reprices(self, entry: Entry) -> bool:
        return False

    def at_end(self, company: str | None) -> None:
        if self.connected and self.connected[0] in self.state.companies:
            self.state.companies[self.connected[0]].flags |= {CONNECTION_RUN}
