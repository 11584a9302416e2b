"""18MT: companies trade in each other's shares, and take over any that they come to preside over."""

from typing import ClassVar

from hexgrid.board import Token
from hexgrid.support.errors import BadInput
from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.incremental import Incremental, IncrementalLedger
from titles.follow.hooks import Part
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.rules import companies, shares
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

BUYING = "corporate_buy_shares"
SELLING = "corporate_sell_shares"


class MontanaLedger(IncrementalLedger):
    """A company holds another's certificates under its own id."""

    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.replacements: list[str] = []
        """A company stands here for each token that it has placed in a takeover, which was its dearest."""

    def token_cost(self, id: str) -> int:
        costs = self.state.title.company_facts(id).token_costs
        bought = len(self.state.tokens_of(id)) - self.replacements.count(id)
        return next(iter(costs[bought:]), 0)

    def heir(self, id: str, president: str) -> str | None:
        """A tie goes to a player, and then to the company with the higher price."""
        account = self.account(id)
        holders = [*filter(None, [super().heir(id, president)]), *self.operating_order()]
        others = [each for each in holders if each != president]
        return shares.heir(others, account.held, account.percents[PRESIDENTS])

    def worth_of(self, id: str, percent: int) -> int | None:
        price = self.price(id)
        return price and price * percent // 10

    def buy(self, id: str, entry: Entry) -> None:
        """A certificate that a company holds is bought from it."""
        account = self.account(id)
        for number in self.numbers(id, entry):
            if (holder := account.holders[number]) in self.state.companies:
                self.pay(holder, self.worth_of(id, account.percents[number]))
                account.give([number], MARKET)
        super().buy(id, entry)

    def buy_stake(self, id: str, entry: Entry) -> None:
        account = self.account(id)
        numbers = self.numbers(id, entry)
        self.charge(entry.entity, self.worth_of(id, account.worth(numbers)))
        account.give(numbers, entry.entity)
        self.update(id)

    def sell_stake(self, id: str, entry: Entry) -> None:
        account = self.account(id)
        numbers = self.numbers(id, entry)
        self.pay(entry.entity, self.worth_of(id, account.worth(numbers)))
        account.give(numbers, MARKET)
        self.fall_on_sale(id, "other", account.worth(numbers))
        self.sort_again()

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        if seller != "other" or percent > 10:
            super().fall_on_sale(id, seller, percent)

    def issue(self, id: str, numbers: list[int], percent: int, entry: Entry) -> None:
        """Each share brings the price to which those before it have brought the company."""
        total = 0
        for _ in numbers:
            total += self.price(id) or 0
            self.move(id, "down")
        self.account(id).give(numbers, MARKET)
        self.pay(id, total if self.knows_prices else None)

    def is_sold_out(self, id: str) -> bool:
        return super().is_sold_out(id) and self.account(id).holders.counts.keys().isdisjoint(self.accounts)

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        paid = super().pay_out(id, revenue, how)
        for holder in self.state.companies:
            self.pay(holder, paid * self.account(id).held(holder) // 100)
        return paid

    def move_on_dividend(self, id: str, revenue: int, paid: int) -> None:
        price = self.price(id)
        super().move_on_dividend(id, revenue, paid)
        if price and paid >= 2 * price:
            self.move(id, "up")

    def stakes(self, holder: str) -> list[str]:
        """Return the companies of which the holder has an ordinary certificate."""
        return [id for id, each in self.accounts.items() if set(each.holders.of(holder)) - {PRESIDENTS}]

    def wind_up(self, id: str, heir: str) -> None:
        """Sell the company's stakes and share out its cash. The heir gets what the holders do not."""
        for other in self.stakes(id):
            account = self.account(other)
            self.pay(id, self.worth_of(other, account.held(id)))
            account.give(account.holders.of(id), MARKET)
        account = self.account(id)
        cash = self.cash(id)
        for holder in self.state.companies:
            if percent := account.held(holder):
                self.pay(holder, cash and cash // 10 * percent // 10)
        self.pay(heir, cash and cash - cash // 10 * (100 - account.held(TREASURY)) // 10)
        self.charge(id, cash)
        account.give([PRESIDENTS], MARKET)


class MontanaSteps(Steps):
    ledger: MontanaLedger
    order = (
        "redeem",
        "buy_stake",
        "track",
        "token",
        "run",
        "dividend",
        "trains",
        "sell_stake",
        "issue",
        "privates",
    )
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {
        "buy_shares": "redeem",
        BUYING: "buy_stake",
        SELLING: "sell_stake",
        "sell_shares": "issue",
    }
    taken_once = ("redeem",)

    def begin(self) -> None:
        super().begin()
        self.bought: str | None = None
        """The company has bought shares of this one in this turn."""

    def note(self, entry: Entry) -> None:
        state = self.state
        is_forced = (
            entry.type == "sell_shares"
            and entry.entity == state.to_move
            and self.must_buy_train(entry.entity)
        )
        if is_forced:
            self.reached = self.order.index("trains")
            self.passes = 0
        else:
            super().note(entry)
        if entry.type == BUYING:
            self.bought = next(iter(dict(entry.shares())), None)

    def buy_stake(self, id: str) -> bool | None:
        """The company may buy shares of one other, from the pool or from its president."""
        ledger = self.ledger
        if self.state.turn.first:
            return False
        if not ledger.knows_prices:
            return None
        offered = [*ledger.stakes(MARKET), *ledger.stakes(ledger.account(id).president or "")]
        prices = [ledger.price(each) for each in offered if each != id and self.bought in (None, each)]
        return self.affords(id, min(filter(None, prices), default=None))

    def must_buy_train(self, id: str) -> bool:
        return not self.state.companies[id].trains

    def sell_stake(self, id: str) -> bool | None:
        return any(each != self.bought for each in self.ledger.stakes(id))

    def issue(self, id: str) -> bool | None:
        return self.ledger.may_issue(id)


class Montana(Incremental):
    entry_types = (BUYING, SELLING)
    ledger_type = MontanaLedger
    steps_type = MontanaSteps
    ledger: MontanaLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.target: str | None = None
        """This company is being taken over. Its tokens are `lifted` until they are replaced or given up."""

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if self.target and entry.type in ("pass", "place_token"):
            return Part.ASIDE
        if entry.type == SELLING and entry.entity == state.to_move:
            rounds.share_out(state)
        return Part.TURN if entry.type in self.entry_types else super().before(entry)

    def follow(self, entry: Entry) -> bool:
        if self.target and entry.type == "pass":
            self._close(self.target)
        elif self.target and entry.type == "place_token":
            self._replace_token(self.target, entry)
            return True
        elif entry.type in self.entry_types:
            trade = self.ledger.buy_stake if entry.type == BUYING else self.ledger.sell_stake
            for id in dict(entry.shares()):
                trade(self.state.title.company(id), entry)
                self._take_over_if_due(id)
        return False

    def _take_over_if_due(self, id: str) -> None:
        state = self.state
        heir = self.ledger.account(id).president
        if not heir or heir not in state.companies:
            return
        self.ledger.wind_up(id, heir)
        companies.hand_over(state, id, heir, resting=id in state.had_turn)
        state.companies[heir].extra_trains += 1
        state.lifted = [token for token in state.tokens_of(id) if not state.has_token_on(heir, token.hex)]
        self.target = id
        self._close_if_done(id, heir)

    def _replace_token(self, id: str, entry: Entry) -> None:
        state = self.state
        heir = state.acting(entry)
        city = state.city_named(entry)
        token = Token(city.hex, city.city or 0, id)
        if token not in state.lifted:
            raise BadInput(f"{id} has no token for {heir} to replace in {city.hex}")
        state.lifted.remove(token)
        companies.replace_token(state, token, heir)
        self.ledger.replacements.append(heir)
        self._close_if_done(id, heir)

    def _close_if_done(self, id: str, heir: str) -> None:
        if not (self.state.lifted and self.ledger.spare_tokens(heir)):
            self._close(id)

    def _close(self, id: str) -> None:
        self.target = None
        self.state.lifted = []
        companies.close(self.state, id)
