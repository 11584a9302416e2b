"""1860's companies may lose their president, lease a train, go bankrupt and restart, or be nationalised."""

from hexgrid.board import Token
from hexgrid.placed import Lay
from hexgrid.tracing.network import network
from hexgrid.upgrade import follow_cities
from titles.exports.entries import Entry
from titles.follow.hooks import Family, Part
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import companies, trains
from titles.rules.market import Space
from titles.rules.shares import MARKET, PRESIDENTS

INSOLVENT = "insolvent"
RECOVERING = "recovering"
RECEIVERSHIP = "receivership"
SOUTHERN = "southern"
NATIONALISATION = "nationalisation"
NATIONALISED = "nationalised"
FREE_SALE_ZONE = "i"
STEADY_PHASE = "8"
SOUTHERN_PHASE = "9"
LEAST_TRAIN_PRICE = 10


class WightLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.insolvent: set[str] = set()
        self.nationalised: set[str] = set()
        self.dividends: dict[str, int] = {}
        """This is what each company paid out in its latest turn."""
        self.turned_over: dict[str, list[tuple[Lay, int]]] = {}
        """A bankrupt company's tokens are neutral. Each lay in that city of a tile that was then so."""

    def is_in_receivership(self, id: str) -> bool:
        return self.knows_holders and self.has_floated(id) and not self.account(id).president

    def cheapest_train(self) -> int:
        return min([self.state.title.trains[card.type].price or 0 for card in trains.on_sale(self.state)])

    def can_afford_train(self, id: str) -> bool:
        return (self.cash(id) or 0) >= self.cheapest_train()

    # Shares

    def update(self, id: str) -> None:
        account = self.account(id)
        if account.holders[PRESIDENTS] == MARKET and (heir := self.heir(id, MARKET)):
            self.take_presidency(id, heir, MARKET)
        super().update(id)

    def floats_at(self, id: str) -> int:
        """Shares in the pool do not count."""
        return super().floats_at(id) + self.account(id).held(MARKET)

    def float(self, id: str) -> None:
        self.arrivals += 1
        self.account(id).arrival = self.arrivals
        self._turn_tokens_back(id)
        if SOUTHERN in self.state.flags:  # it gets no home token
            companies.note_home(self.state, id)
        super().float(id)

    # Prices

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        account = self.account(id)
        if account.space and self.state.companies[id].operated and not self.state.has_reached(STEADY_PHASE):
            self.move(id, "down", percent // account.share - self.grid.is_in(account.space, FREE_SALE_ZONE))

    def put(self, id: str, space: Space) -> None:
        if self.knows_prices and self.grid.closes(space):
            self.go_bankrupt(id)
        else:
            super().put(id, space)

    def go_bankrupt(self, id: str) -> None:
        """Take back all the company's shares, and turn its tokens over. It keeps its trains and its cash."""
        state = self.state
        del self.accounts[id]
        for token in state.tokens_of(id):
            self.turned_over.setdefault(id, []).append((state.board.tiles[token.hex].lay, token.city))
            companies.replace_token(state, token, None)

    def _turn_tokens_back(self, id: str) -> None:
        state = self.state
        for lay, city in self.turned_over.pop(id, ()):
            heirs = follow_cities(state.title.map.placed_tile(*lay), state.board.tiles[lay.hex]) or [0]
            companies.replace_token(state, Token(lay.hex, heirs[city], None), id)

    def spare_tokens(self, id: str) -> int:
        return super().spare_tokens(id) - len(self.turned_over.get(id, ()))

    # Dividends and rounds

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        """Nobody is asked under Nationalisation: all is paid out that may be."""
        if NATIONALISATION in self.state.flags and not (self.is_in_receivership(id) or id in self.insolvent):
            how = "payout"
        self.dividends[id] = super().pay_out(id, revenue, how)
        return self.dividends[id]

    def operating_order(self) -> list[str]:
        return [id for id in super().operating_order() if id not in self.nationalised]

    def end_stock_round(self) -> None:
        self._check_nationalisation()

    def end_operating_round(self) -> None:
        state = self.state
        if NATIONALISATION in state.flags:
            self._nationalise_poorest()
        self._check_nationalisation()
        if NATIONALISATION in state.flags:  # no stock round ever comes
            state.set_length = state.rounds_in_set + 1

    def _check_nationalisation(self) -> None:
        state = self.state
        led = [id for id in state.companies if self.is_parred(id) and not self.is_in_receivership(id)]
        if state.has_reached(SOUTHERN_PHASE) and all(state.companies[id].trains for id in led):
            state.flags |= {NATIONALISATION}

    def _nationalise_poorest(self) -> None:
        """Stop the two companies that have paid out least, and any that are level with them."""
        paid = {id: self.dividends.get(id, 0) for id in self.operating_order()}
        most = max(sorted(paid.values())[:2], default=0)
        self.nationalised.update([id for id, amount in paid.items() if amount <= most])


class WightSteps(Steps):
    ledger: WightLedger
    order = ("track", "token", "run", "dividend", "trains")

    def is_silent(self, id: str) -> bool:
        state = self.state
        company = state.companies[id]
        may_build = SOUTHERN not in state.flags and not self.ledger.is_in_receivership(id)
        runs = (company.trains or self.leases(id)) and self.has_route(id)
        return not (may_build or runs or trains.room(state, company) < 0 or self.trains(id) is not False)

    def is_insolvent(self, id: str) -> bool:
        """A company with no president is so at once, and any other once it has ended a turn with no train."""
        ledger = self.ledger
        if self.state.companies[id].trains or not ledger.has_floated(id):
            return False
        return id in ledger.insolvent or (ledger.is_in_receivership(id) and self.has_route(id))

    def leases(self, id: str) -> bool:
        return self.is_insolvent(id) and not self.ledger.can_afford_train(id)

    def run(self, id: str) -> bool | None:
        if self.state.lease(id):
            return not self.state.turn.has_run and self.has_route(id)
        return super().run(id)

    def has_route(self, id: str) -> bool:
        """Halts do not make a route."""
        board = self.state.board
        stops = [stop for stop in network(board, id).stops if stop.kind != "halt"]
        return len(stops) > 1 and super().has_route(id)

    def dividend(self, id: str) -> bool | None:
        state = self.state
        is_asked = {INSOLVENT, RECEIVERSHIP, NATIONALISATION}.isdisjoint(
            state.companies[id].flags | state.flags
        )
        return is_asked and super().dividend(id)

    def trains(self, id: str) -> bool | None:
        ledger = self.ledger
        if not ledger.has_floated(id) or (ledger.is_in_receivership(id) and self.state.companies[id].trains):
            return False
        prices = [max(price, LEAST_TRAIN_PRICE) for price in self.train_prices(id)]
        return self.affords(id, min(prices, default=None))

    def sellers(self, id: str) -> list[str]:
        """Both need a president, and a last train goes only to a company that has none."""
        ledger = self.ledger
        state = self.state
        if NATIONALISATION in state.flags or ledger.is_in_receivership(id):
            return []
        kept = min(len(state.companies[id].trains), 1)
        led = [other for other in super().sellers(id) if ledger.account(other).president]
        return [other for other in led if len(state.companies[other].trains) > kept]


class Wight(Family):
    entry_types = ("sell_company",)
    ledger_type = WightLedger
    steps_type = WightSteps
    ledger: WightLedger
    steps: WightSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.just_floated: str | None = None

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if entry.private or (entry.actor == "player" and entry.type in ("sell_shares", "sell_company")):
            return Part.STOCK_ROUND
        if entry.entity == self.just_floated:
            home = state.title.company_facts(entry.entity).home or ""
            if state.board.tiles[home].tile.color == "white":  # its first tile comes at once
                return Part.ASIDE
        return Part.TURN if entry.type == "discard_train" else None

    def follow(self, entry: Entry) -> bool:
        if not entry.is_remark:
            self.just_floated = None
        if entry.type == "par" and self.ledger.is_parred(id := entry.text("corporation")):
            self.ledger.lose_prices(f"{id} starts again, though the books do not have it bankrupt")
            self.ledger.go_bankrupt(id)
        return False

    def after(self, moment: Moment) -> None:
        state = self.state
        id = moment.company or ""
        if moment.on == "float":
            self.just_floated = id
        elif moment.on == "stock round" and state.has_reached(SOUTHERN_PHASE):
            state.flags |= {SOUTHERN}
        elif moment.on == "end of round":
            self.ledger.end_operating_round()
        elif moment.on == "start of turn":
            self._set_flags(id)
        elif moment.on == "run":
            self._note_run(id, moment.words)
        elif moment.on in ("dividend", "end of turn") and id in state.companies:
            self._note_insolvency(id, is_over=moment.on == "end of turn")

    def _note_insolvency(self, id: str, is_over: bool) -> None:
        """A company is insolvent after its run if it had a lease, and after its turn if it lacks a train."""
        company = self.state.companies[id]
        lacks_train = is_over and not company.trains and self.steps.has_route(id)
        if INSOLVENT in company.flags or lacks_train:
            self.ledger.insolvent.add(id)
        else:
            self.ledger.insolvent.discard(id)

    def at_end(self, company: str | None) -> None:
        for id in self.state.companies.keys() - {self.state.to_move}:
            self._set_flags(id)

    def _set_flags(self, id: str) -> None:
        """Give the company the flags that its coming turn will have."""
        flags = {
            RECEIVERSHIP: self.ledger.is_in_receivership(id),
            NATIONALISED: id in self.ledger.nationalised,
            INSOLVENT: self.steps.leases(id),
            RECOVERING: self.steps.is_insolvent(id) and not self.steps.leases(id),
        }
        self.state.companies[id].flags = frozenset([flag for flag, is_so in flags.items() if is_so])

    def _note_run(self, id: str, ids: tuple[object, ...]) -> None:
        """A run by a company with no train shows a lease, whatever the books have."""
        company = self.state.companies.get(id)
        if company and ids and not company.trains and INSOLVENT not in company.flags:
            self.ledger.lose_cash(id, f"{id} leases a train that the books say it could buy")
            self.ledger.insolvent.add(id)
            self._set_flags(id)
