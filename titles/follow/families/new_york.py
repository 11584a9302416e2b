"""Follows 18NY's takeovers, the forming of NYC, and the markers that a company collects."""

from hexgrid.support.errors import BadInput
from hexgrid.tracing.network import network
from routes.model.run import IllegalRun
from routes.model.run_rules import OnceBonus
from titles.exports import route_reading
from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.new_york_books import LAST_12H, NYC, NewYorkLedger, NewYorkSteps
from titles.follow.hooks import Family, Part
from titles.follow.state import PURCHASE, FollowedState
from titles.model.position import Position
from titles.model.state import Moment, Turn
from titles.model.title import Marker
from titles.rules import companies, trains, treasury
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

ALBANY = "F20"
NEW_YORK_FEE = 40
BETWEEN_SETS = ("pass", "sell_shares", "buy_shares")


class NewYork(Family):
    entry_types = ("merge", "view_merge_options", "claim_hex_token")
    ledger_type = NewYorkLedger
    steps_type = NewYorkSteps
    ledger: NewYorkLedger
    steps: NewYorkSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.target: str | None = None
        """This company has been taken over, and its tokens may yet be replaced."""
        self.is_viewing = False
        """It is true while a company looks at whom it might take over."""
        self.formations: int | None = None
        """This many of NYC's two rounds are over. It is None until they are called."""
        self.is_forming = False
        self.is_capital_due = False
        self.issued: set[str] = set()
        """These companies have had their say in the round for issuing shares."""

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if entry.is_remark:
            return None
        backs_out = self.is_viewing and entry.type == "pass"
        self.is_viewing = entry.type == "view_merge_options"
        if entry.type not in ("pass", "remove_token"):
            self.end_takeover()
        if backs_out or self.target or (entry.type == "choose" and entry.actor == "company"):
            return Part.ASIDE
        if entry.actor == "player" and entry.type != "sell_shares":
            self.is_forming = self.ledger.is_capitalising = False
        elif entry.type == "merge" and entry.given("corporation") == entry.entity:
            rounds.end_round(state)
            self.is_forming = True
        elif entry.actor == "company" and entry.type in BETWEEN_SETS and self.is_set_over():
            return self.part_after_set(entry)
        if self.is_forming or self.ledger.is_capitalising:
            return Part.ASIDE
        if entry.type in ("take_loan", "scrap_train", "sell_shares") and entry.entity == state.to_move:
            rounds.share_out(state)
        return Part.TURN if entry.type in self.entry_types else None

    def is_set_over(self) -> bool:
        state = self.state
        is_last_turn = state.rounds_in_set > 0 and rounds.is_set_over(state)
        return is_last_turn and self.ledger.knows_prices and bool(state.steps.is_over())

    def part_after_set(self, entry: Entry) -> Part | None:
        """Return the part of a company's entry that follows the last turn of a set."""
        state = self.state
        if state.kind(entry.entity) == "minor" and self.formations in (0, 1):
            self.is_forming = True
        elif self.is_capital_due or self.ledger.is_capitalising:
            self.is_capital_due = False
            self.ledger.is_capitalising = True
        else:
            return None if entry.type == "pass" else Part.STOCK_ROUND
        rounds.end_round(state)
        return Part.ASIDE

    def follow(self, entry: Entry) -> bool:
        state = self.state
        id = entry.entity
        if self.ledger.is_capitalising:
            self.issued.add(id)
        if entry.type == "bid" and (minor := entry.given("corporation")):
            self.ledger.start_by_bid(minor, minor, "x")
        elif entry.type == "merge" and self.is_forming:
            self.join_nyc(id)
        elif entry.type == "merge":
            self.take_over(id, state.title.company(entry.text("corporation")))
        elif entry.type == "pass" and self.target:
            self.end_takeover()
        elif entry.type == "destination_connection":
            self.call_formation()
        else:
            return self.follow_in_turn(id, entry)
        return False

    def follow_in_turn(self, id: str, entry: Entry) -> bool:
        """Follow an entry about tokens, markers or trains. Return True if that is all that it does."""
        state = self.state
        if entry.type == "remove_token":
            self.replace_token(id, state.city_named(entry).hex)
        elif entry.type == "choose" and entry.actor == "company":
            self.end_stagecoach(is_kept=entry.given("choice") == "Replace")
        elif entry.type == "claim_hex_token":
            state.markers += (Marker(state.title.hex(entry.text("hex")), "coal", id),)
        elif entry.type == "run_routes":
            self.collect(id, entry)
        elif entry.type == "scrap_train":
            card = trains.take(state, entry.text("train"))
            self.ledger.salvage(id, card.name)
            state.discards += (card,)
        return entry.type in ("remove_token", "scrap_train")

    def replace_token(self, id: str, hex: str) -> None:
        """Put the company's token in place of the one that it has taken over, or else of the stagecoach."""
        state = self.state
        if not self.target:
            self.end_stagecoach(is_kept=True)
            return
        for token in state.tokens_of(self.target):
            if token.hex == hex:
                companies.replace_token(state, token, id)
        self.end_takeover_if_done(id)

    def end_stagecoach(self, *, is_kept: bool) -> None:
        state = self.state
        for _, token in state.private_tokens:
            if token in state.board.tokens and token.company:
                self.ledger.account(token.company).extra_tokens -= 1
                if not is_kept:
                    companies.remove_tokens(state, [token])
        state.private_tokens = ()

    def end_takeover_if_done(self, id: str) -> None:
        if not self.ledger.spare_tokens(id):
            self.end_takeover()

    def end_takeover(self) -> None:
        if self.target:
            companies.close(self.state, self.target)
        self.target = None

    def call_formation(self) -> None:
        state = self.state
        if self.formations is None:
            self.formations = 0
            state.removed |= {
                id for id in state.title.companies.keys() - state.companies if state.kind(id) == "minor"
            }

    def end_formation(self) -> None:
        """Cover NYC's debt with loans, and after its second round close the minors that are left."""
        state = self.state
        self.is_forming = self.ledger.is_capitalising = False
        if self.formations not in (0, 1):
            return
        self.formations = (self.formations or 0) + 1
        if NYC in state.companies and (debt := -(self.ledger.cash(NYC) or 0)) > 0:
            self.ledger.borrow(NYC, -(-debt // state.rules.treasury.loan))
        for id in list(state.companies):
            if self.formations == 2 and state.kind(id) == "minor":
                companies.close(state, id)

    def reprices(self, entry: Entry) -> bool:
        return True

    def collect(self, id: str, entry: Entry) -> None:
        """Give the company the marker of each place that its run is the first to be paid for."""
        state = self.state
        position = Position.of(state, id)
        try:
            routes = route_reading.read_site_routes(state.title, entry.record.get("routes") or [])
            run = route_reading.price(position, routes)
        except (BadInput, IllegalRun):
            return  # such a run is a doubt already
        calls = [call for route in run.routes for call in route.calls if call.paid]
        paid = [state.board.tiles[call.hex].places[call.stop] for call in calls]
        for rule in position.problem().run_rules:
            if isinstance(rule, OnceBonus) and any(stops.among(paid, []) for stops in rule.sets):
                state.markers += (Marker(min(rule.sets[0].hexes or ()), "connection", id),)

    def hand_over(self, id: str, heir: str, *, resting: bool) -> None:
        companies.disown_markers(self.state, id)
        treasury.pay(self.state, heir, self.ledger.cash(id))
        companies.hand_over(self.state, id, heir, resting=resting)

    def take_over(self, id: str, target: str) -> None:
        ledger = self.ledger
        account = ledger.account(target)
        is_friendly = account.president == ledger.account(id).president
        times = 2 if is_friendly else 5
        price = ledger.price(target)
        ledger.charge(id, price and price * times)
        if ledger.loans(target) or self.state.kind(target) != "minor":
            ledger.lose_all(f"{id} takes over {target} on terms that the books do not follow")
        self.hand_over(target, id, resting=True)
        self.target = target
        self.end_takeover_if_done(id)

    def join_nyc(self, id: str) -> None:
        state = self.state
        ledger = self.ledger
        if not ledger.is_parred(NYC):
            self.form_nyc()
        account = ledger.account(NYC)
        owner = ledger.account(id).president or MARKET
        if not account.held(TREASURY):
            account.hand_over(MARKET, owner, 10)
        else:
            treasury.pay(state, NYC, (ledger.price(NYC) or 0) - 2 * (ledger.price(id) or 0))
            account.hand_over(TREASURY, owner, 10)
            if not account.president and account.held(owner) >= account.percents[PRESIDENTS]:
                ledger.take_presidency(NYC, owner, TREASURY)
            ledger.update(NYC)
            self.hand_over(id, NYC, resting=False)
            account.extra_tokens += 1
            for token in state.tokens_of(id)[:1]:
                companies.replace_token(state, token, NYC)
        companies.close(state, id)

    def form_nyc(self) -> None:
        """Start NYC at the price nearest to twice the mean of the minors that have track to Albany."""
        state = self.state
        ledger = self.ledger
        minors = [id for id in state.companies if state.kind(id) == "minor"]
        prices = []
        for id in minors:
            board = state.board.without_tokens([each for each in state.board.tokens if each.company != id])
            if id in ("1", "2") or any(stop.hex == ALBANY for stop in network(board, id).stops):
                prices.append(ledger.price(id) or 0)
        wanted = 2 * sum(prices) / max(len(prices), 1)
        grid = ledger.grid
        spaces = [space for space in grid.prices if grid.is_in(space, "z")]
        companies.note_home(state, NYC)
        ledger.set_par(NYC, min(spaces, key=lambda each: (abs(grid.prices[each] - wanted), grid.rank(each))))
        ledger.account(NYC).floated = True

    def at_end(self, company: str | None) -> None:
        """In the round for issuing shares, give the move to the next company that may."""
        state = self.state
        ledger = self.ledger
        if not ((ledger.is_capitalising or self.is_capital_due) and self.is_set_over()):
            return
        rounds.end_round(state)
        order = [id for id in ledger.operating_order() if state.kind(id) != "minor"]
        if waiting := [id for id in order if id not in self.issued and ledger.may_issue(id)]:
            self.steps.is_issuing = True
            state.order = state.had_turn = tuple(order)
            state.to_move = waiting[0]
            state.turn = Turn(has_run=True, token_placed=True, over=("tile", "token", "train", "private"))
            state.stage = PURCHASE
            state.paid_out = 0

    def after(self, moment: Moment) -> None:
        if moment.first_of_type == "12H":
            self.call_formation()
        elif moment.on == "end of turn" and self.state.has_reached("12H"):
            self.end_stagecoach(is_kept=False)
        elif moment.on == "end of set":
            self.end_formation()
        elif moment.on == "train" and moment.train == LAST_12H:
            self.is_capital_due = True
        elif moment.on == "closing" and moment.company:
            companies.disown_markers(self.state, moment.company)
        elif moment.on == "first turn" and moment.company == "NY&H":
            self.ledger.charge("NY&H", NEW_YORK_FEE)
