"""In the 1858 family, private railways lay track, and are then exchanged for shares of public companies."""

from typing import ClassVar

from hexgrid.support.errors import BadInput
from routes.model.rules import ScaleRevenue
from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.converting import ConvertingLedger
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.formats import values
from titles.model.board_facts import line_cities
from titles.model.draws import SiteRandom
from titles.model.position import Position
from titles.model.state import GameState, Moment, TrainCard
from titles.rules import companies, moves, tokens
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

PUBLIC_PHASE = "5"
"""From this phase every company has ten shares, and one can be started with no private railway."""
POOL_LIMIT = 50


def _is_wounded(state: GameState, company: str, card: TrainCard) -> bool:
    (train,) = Position.of(state, company).with_trains([card.name]).problem().trains
    return any(isinstance(rule, ScaleRevenue) for rule in train.rules)


class IberiaLedger(ConvertingLedger):
    def after(self, moment: Moment) -> None:
        super().after(moment)
        state = self.state
        id = moment.company or ""
        if moment.on == "starting" and id not in state.title.lines:
            state.companies[id].books = state.companies[id].books._replace(shares=5)
        if moment.on in ("starting", "train") and state.has_reached(PUBLIC_PHASE):
            for each in state.companies.keys() - state.title.lines.keys():
                if self.is_small(each):
                    self.grow(each)

    def end_stock_round(self) -> None:
        """Have each private railway that a player has won start to build."""
        state = self.state
        for id in state.title.lines:
            if id in (state.unbought or ()) and id not in state.companies and self.owner(id):
                self.start_minor(id, self.owner(id))

    def buy_token(self, id: str, entry: Entry) -> None:
        """A token that a private railway brings is free. A home without one costs twice its city's value."""
        state = self.state
        if id == state.to_move and state.is_operating:
            super().buy_token(id, entry)
        elif not (state.has_home(id) or state.companies[id].privates):
            self.charge(id, 2 * state.city_named(entry).stop.value(state.title.phases[state.phase].columns))

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        """The company's private railways close with its dividend, and the bank pays it their value."""
        state = self.state
        for name in state.companies[id].privates:
            self.pay(id, state.title.privates[name].value)
            state.close_private(name)
        return super().pay_out(id, revenue, how)

    def move_on_dividend(self, id: str, revenue: int, paid: int) -> None:
        account = self.account(id)
        if not paid:
            self.move(id, "left")
        elif account.space and paid * account.share >= 10 * self.grid.prices[account.space]:
            self.move(id, "right")


class IberiaSteps(Steps):
    order = ("track", "token", "run", "dividend", "trains", "own_shares")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"scrap_train": "trains"}

    def note(self, entry: Entry) -> None:
        """An issue that comes before the trains are done pays for one, and any other ends the turn."""
        if entry.type not in ("sell_shares", "buy_shares") or entry.entity != self.state.to_move:
            super().note(entry)
        elif entry.type == "buy_shares" or self.is_past("trains"):
            self.reached = len(self.order)
            self.passes = 0
        else:
            self.reached = self.order.index("trains")
            self.passes = 0

    def waits(self, id: str, step: str) -> bool | None:
        return (step == "track" or id not in self.state.title.lines) and super().waits(id, step)

    def track(self, id: str) -> bool | None:
        return len(self.state.turn.laid) < 2

    def token(self, id: str) -> bool | None:
        state = self.state
        if state.turn.token_placed or not self.ledger.spare_tokens(id):
            return False
        usual = self.ledger.token_cost(id)
        prices = [tokens.token_price(state, id, usual, city.hex) for city in tokens.cities_for(state, id)]
        return self.affords(id, min(prices, default=None))

    def trains(self, id: str) -> bool | None:
        cards = self.state.companies[id].trains
        return not cards or any(_is_wounded(self.state, id, card) for card in cards) or super().trains(id)

    def own_shares(self, id: str) -> bool | None:
        account = self.ledger.account(id)
        has_room = account.held(MARKET) + account.share <= POOL_LIMIT
        may_issue = has_room and account.held(TREASURY) and not self.state.turn.first
        return bool(may_issue) or self.redeem(id)


class Iberia(Family):
    entry_types = ("convert",)
    ledger_type = IberiaLedger
    steps_type = IberiaSteps
    ledger: IberiaLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.request: tuple[str, str, int] | None = None
        """This private railway waits for the president of that company to let it have that certificate."""
        self.offered: str | None = None
        """This company has just taken a private railway, and is asked to place a token in its city."""
        self.has_fallen = False
        """The price of the company to move has fallen for want of a train."""
        packets = state.rules.deals.get(str(state.player_count), ())
        order = SiteRandom(state.seed or 0).shuffled(map(str, range(len(packets))))
        for seat, number in zip(self.ledger.seats, order, strict=False):
            self.ledger.bids |= dict.fromkeys(packets[int(number)], (0, seat))

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        self._scrap_discards()
        if entry.actor == "company" and entry.entity in self._closing() and entry.entity != state.to_move:
            rounds.end_round(state)
        if not state.is_operating and state.rounds_in_set and self._is_in_closure(entry):
            return Part.ASIDE
        is_railway = entry.private or entry.entity in state.title.lines
        if entry.type == "convert" or (is_railway and entry.type == "buy_shares"):
            return Part.STOCK_ROUND
        if entry.type == "sell_shares" and entry.actor == "player":
            return Part.STOCK_ROUND
        if self._is_offered_a_token(entry):
            return Part.ASIDE
        if entry.type in ("sell_shares", "buy_shares") and entry.entity == state.to_move:
            rounds.share_out(state)
            self._fall_if_due()
        return Part.TURN if entry.type == "scrap_train" else None

    def _is_in_closure(self, entry: Entry) -> bool:
        return entry.type == "choose" or (entry.actor == "company" and entry.entity in self._closing())

    def _is_offered_a_token(self, entry: Entry) -> bool:
        if entry.is_remark:
            return False
        id, self.offered = self.offered, None
        return entry.entity == id and entry.type in ("place_token", "pass")

    def follow(self, entry: Entry) -> bool:
        state = self.state
        is_railway = entry.actor != "player" and entry.entity in state.title.lines
        if entry.type == "convert":
            self.ledger.grow(companies.start(state, entry.entity).id)
        elif is_railway and entry.type == "buy_shares":
            for id, _ in entry.shares()[:1]:
                companies.start(state, id)
                for number in self.ledger.numbers(id, entry)[:1]:
                    self._ask(entry.entity, id, number)
        elif is_railway and entry.type == "choose":
            self._choose_share(entry)
        elif is_railway and entry.type == "pass" and not state.is_operating:
            self._close(entry.entity)
        elif entry.type == "choose" and self.request:
            request, self.request = self.request, None
            if entry.record.get("choice") == "approve":
                self._exchange(*request)
        else:
            return False
        return True

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "start of turn":
            self.has_fallen = False
        elif moment.on == "end of turn" and moment.company:
            self._fall(moment.company)
        elif moment.on == "closing" and moment.company:
            state.companies[moment.company].trains = ()
        elif moment.on in ("start of round", "stock round"):
            for name in self._closing():
                self._close(name)

    def at_end(self, company: str | None) -> None:
        self._scrap_discards()
        self._fall_if_due()
        if not self.state.rounds_in_set:
            self.ledger.end_stock_round()

    # Private railways

    def _closing(self) -> list[str]:
        """Return the privates that close once this operating round is over."""
        state = self.state
        lasts = {name: state.title.privates[name].closes_after for name in sorted(state.unbought or ())}
        return [name for name, phase in lasts.items() if phase and state.has_reached(phase)]

    def _choose_share(self, entry: Entry) -> None:
        choice = entry.field("choice", values.mapping)
        id = companies.start(self.state, values.text(choice.get("corporation"))).id
        numbers = self.ledger.account(id).holders.of(MARKET if choice.get("from") == "market" else TREASURY)
        if not numbers:
            raise BadInput(f"{id} has no such share to give for {entry.entity}")
        self._ask(entry.entity, id, numbers[0])

    def _ask(self, railway: str, id: str, number: int) -> None:
        """Make the exchange, unless it is for a treasury share of another player's company."""
        account = self.ledger.account(id)
        is_anothers = account.president not in (None, self.ledger.owner(railway))
        if is_anothers and account.holders[number] == TREASURY:
            self.request = (railway, id, number)
        else:
            self._exchange(railway, id, number)

    def _exchange(self, railway: str, id: str, number: int) -> None:
        state = self.state
        ledger = self.ledger
        account = ledger.account(id)
        value = state.title.privates[railway].value
        is_closing = railway in self._closing()
        is_unsold = account.holders[number] == TREASURY
        self._close(railway)
        if number == PRESIDENTS:
            ledger.set_par(id, ledger.grid.highest(value, "p"))
            ledger.pay(id, account.par)
        if is_unsold and is_closing:
            ledger.pay(id, value)
        elif is_unsold:
            moves.buy_private(state, id, railway)
        account.give([number], ledger.owner(railway) or railway)
        ledger.update(id)
        if is_unsold and self._has_slot(railway, id):
            self.offered = id

    def _has_slot(self, railway: str, id: str) -> bool:
        state = self.state
        cities = line_cities(state.board, state.title.companies[railway])
        free = [
            city for city in cities if state.board.has_room(city) and not state.has_token_on(id, city.hex)
        ]
        return bool(free and self.ledger.spare_tokens(id))

    def _close(self, railway: str) -> None:
        self.state.close_private(railway)
        if railway in self.state.companies:
            companies.close(self.state, railway)

    # Trains

    def _scrap_discards(self) -> None:
        state = self.state
        if state.discards and (id := next(iter(state.companies), None)):
            state.discards = tuple([card for card in state.discards if not _is_wounded(state, id, card)])

    def _fall_if_due(self) -> None:
        state = self.state
        if state.to_move in state.companies and state.to_move and state.steps.is_past("trains"):
            rounds.share_out(state)
            self._fall(state.to_move)

    def _fall(self, id: str) -> None:
        """Move the price of a company that is done with trains and has none."""
        company = self.state.companies.get(id)
        if company and not (company.trains or self.has_fallen):
            self.has_fallen = True
            self.ledger.move(id, "left")
