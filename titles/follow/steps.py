"""Tells how far an operating turn has come. A step in which nothing is possible leaves no entry."""

from typing import ClassVar, final

from hexgrid.tracing.network import joins_another_stop, network
from titles.exports.entries import Entry
from titles.follow.ledger import Ledger
from titles.model.position import Position
from titles.rules import rights, tokens, trains
from titles.rules.track import TrackRules


class Steps:
    """A step's method says whether it waits for an entry, or returns None if that is not known.

    Passes are only counted, and are set against the steps when somebody asks, which is seldom.
    """

    order: ClassVar[tuple[str, ...]] = ("track", "token", "run", "dividend", "trains", "privates")
    """These name the methods for the steps of a turn."""
    of_entry: ClassVar[dict[str, str]] = {
        "lay_tile": "track",
        "place_token": "token",
        "run_routes": "run",
        "dividend": "dividend",
        "buy_train": "trains",
    }
    never_passed: ClassVar[tuple[str, ...]] = ("run", "dividend")
    taken_once: ClassVar[tuple[str, ...]] = ()
    """These steps end with their first entry, though they can be passed."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.state = ledger.state
        self.begin()

    def begin(self) -> None:
        self.reached = 0
        """This is the place in `order` of the earliest step that may not be over."""
        self.passes = 0
        self.new_trains: tuple[str, ...] = ()
        """The company has bought trains of these types from the bank in this turn."""
        self.has_teleported = False

    def note(self, entry: Entry) -> None:
        """Record an entry of the turn, before it is followed."""
        state = self.state
        is_own = entry.actor == "company" and entry.entity == state.to_move
        step = self.of_entry.get(entry.type)
        is_free_token = entry.type == "place_token" and (state.lifted or not state.has_home(entry.entity))
        if is_own and entry.type == "pass":
            self.passes += 1
        elif is_own and step and not is_free_token:
            self.reached = self.order.index(step) + (step in self.never_passed or step in self.taken_once)
            self.passes = 0
        elif self.passes and (span := self.span())[0] == span[1]:  # the entry may change what was possible
            self.reached = span[0]
            self.passes = 0
        if entry.type == "buy_train" and not trains.holder(state, entry.text("train")):
            self.new_trains += (entry.text("train").rpartition("-")[0],)
        if entry.type == "place_token" and entry.private and state.title.privates[entry.private].uses_lay:
            self.has_teleported = True

    def held_at(self, id: str) -> int | None:
        """Return the step that the turn is at whatever has been passed, if there is one."""
        if id not in self.state.companies:
            return len(self.order)
        return self.reached if self.state.lifted else None  # nothing goes on until the tokens are back

    @final
    def span(self) -> tuple[int, int]:
        """Return the earliest and the latest step that the turn may be at. Past the last, it is over."""
        id = self.state.to_move or ""
        if (held := self.held_at(id)) is not None:
            return held, held
        possible = []
        certain = 0
        for latest, step in enumerate(self.order[self.reached :], self.reached):
            waits = self.waits(id, step)
            if waits is not False:
                possible.append(latest)
            certain += bool(waits)
            if waits and (certain > self.passes or step in self.never_passed):
                break
        else:
            latest = len(self.order)
        return min([*possible[self.passes :], latest]), latest

    def waits(self, id: str, step: str) -> bool | None:
        answer: bool | None = self.has_power_in(id, step) or getattr(self, step)(id)
        return answer

    def has_power_in(self, id: str, step: str) -> bool:
        """Say whether the step waits for one of the company's privates."""
        privates = self.state.title.privates
        owned = self.state.companies[id].privates
        return any(step in privates[name].waits_in and self.has_power(name) for name in owned)

    def has_power(self, name: str) -> bool:
        """Say whether the private can still be used."""
        return self.state.uses.count(name) < self.state.title.privates[name].uses

    def is_over(self) -> bool | None:
        earliest, latest = self.span()
        if not self.state.rules.books:  # its steps may be others, but any turn has its run
            return False if set(self.order[latest : latest + 1]) & set(self.never_passed) else None
        if latest < len(self.order):
            return False
        return True if earliest == latest else None

    def is_past(self, step: str) -> bool:
        """Say whether all of the span is past the step. Asking a step is costly, so few are asked."""
        if not self.state.rules.books:
            return False
        id = self.state.to_move or ""
        if (held := self.held_at(id)) is not None:
            return held > self.order.index(step)
        steps = self.order[self.reached : self.order.index(step) + 1]
        passes = self.passes
        for asked, each in enumerate(steps):
            if passes >= len(steps) - asked and each not in self.never_passed:
                passes -= 1  # there are enough for every step that is left
            elif (waits := self.waits(id, each)) is not False:
                passes -= 1
                if passes < 0 or (waits and each in self.never_passed):
                    return False
        return True

    def come_to(self, step: str) -> bool:
        """Set the passes against the steps before this one, and say whether the turn has come to it."""
        id = self.state.to_move or ""
        while id in self.state.companies and self.reached < self.order.index(step):
            waits = self.waits(id, self.order[self.reached])
            if waits is None or (
                waits and (not self.passes or self.order[self.reached] in self.never_passed)
            ):
                return False
            self.passes -= waits
            self.reached += 1
        return True

    def moves_over(self) -> list[str]:
        """Return the kinds of move that the company has passed by, each with a pass of its own."""
        types = list({"tile": "lay_tile", "token": "place_token"}.items())[: self.passes]
        return [kind for kind, type in types if self.is_past(self.of_entry[type])]

    def is_silent(self, id: str) -> bool:
        """Say whether the company's coming turn will have no entry at all."""
        return False

    def affords(self, id: str, price: int | None) -> bool | None:
        """Say whether the company can pay the price. None stands for there being nothing to buy."""
        if not price:
            return price is not None
        cash = self.ledger.cash(id)
        return None if cash is None else cash >= price

    # The steps

    def redeem(self, id: str) -> bool | None:
        ledger = self.ledger
        if not ledger.knows_prices:
            return None
        return ledger.may_be_in_pool(id) and self.affords(id, ledger.price(id))

    def track(self, id: str) -> bool | None:
        answers = (self.can_lay(id), self.can_buy_lay(id))
        return any(answers) or (None if None in answers else False)

    def can_lay(self, id: str) -> bool | None:
        rules = TrackRules(Position.of(self.state, id), self.state.turn.laid)
        return rules.has_ordinary_lay() and self.affords(id, rules.fee())

    def token(self, id: str) -> bool | None:
        state = self.state
        if state.turn.token_placed or self.has_teleported or not self.ledger.spare_tokens(id):
            return False
        if Position.of(state, id).is_barred_from("token"):
            return False
        return self.has_slot(id) and self.affords(id, self.ledger.token_cost(id))

    def has_slot(self, id: str) -> bool:
        state = self.state
        return bool(
            tokens.open_cities(state.title, rights.board_for(state, id), state.phase, id, state.removed)
        )

    def run(self, id: str) -> bool | None:
        cards = self.state.companies[id].trains
        return not self.state.turn.has_run and any(not card.resting for card in cards) and self.has_route(id)

    def has_route(self, id: str) -> bool:
        """Say whether track joins a token to another stop. An off-board that pays nothing does not count."""
        board = rights.board_for(self.state, id)
        stops = [
            each for each in network(board, id).stops if each.stop.revenue or each.stop.kind != "offboard"
        ]
        return len(stops) > 1 and any(joins_another_stop(board, home) for home in board.homes(id))

    def dividend(self, id: str) -> bool | None:
        state = self.state
        has_earnings = state.revenue > 0 or (state.paid_out is None and state.earnings(id) > 0)
        return has_earnings and self.state.title.company_facts(id).payout == 100

    def trains(self, id: str) -> bool | None:
        return self.must_buy_train(id) or self.affords(id, min(self.train_prices(id), default=None))

    def must_buy_train(self, id: str) -> bool:
        state = self.state
        is_exempt = state.kind(id) in state.rules.treasury.never_forced
        return not (is_exempt or state.companies[id].trains) and self.has_route(id)

    def train_prices(self, id: str) -> list[int]:
        """Return the least that the company could pay for each train that it might buy."""
        state = self.state
        company = state.companies[id]
        barred = []
        if state.rules.treasury.one_of_each_type:
            barred = [type for type in self.new_trains if not state.title.trains[type].any_number]
        kinds = [state.title.trains[card.type] for card in trains.on_sale(state) if card.type not in barred]
        prices = [
            (kind.price or 0) - kind.trade_in[card.name]
            for kind in kinds
            for card in company.trains
            if card.name in kind.trade_in
        ]
        if trains.room(state, company) <= 0:
            return prices
        if not (self.new_trains and state.title.phases[state.phase].one_new_train):
            prices += [trains.price_for(state, id, kind.price) for kind in kinds if kind.price]
        if self.sellers(id):
            prices.append(1)
        return prices

    def sellers(self, id: str) -> list[str]:
        """Return the other companies that have a train to sell."""
        state = self.state
        return [
            other for other, each in state.companies.items() if other != id and trains.counted(state, each)
        ]

    def privates(self, id: str) -> bool | None:
        state = self.state
        return self.affords_private(
            id, [state.title.privates[name].value for name in self.privates_on_offer(id)]
        )

    def can_buy_lay(self, id: str) -> bool | None:
        """Say whether the company could buy a private that lays a tile in the track step alone."""
        offered = [self.state.title.privates[name] for name in Steps.privates_on_offer(self, id)]
        return self.affords_private(id, [each.value for each in offered if each.waits_in == ("track",)])

    def affords_private(self, id: str, values: list[int]) -> bool | None:
        percent = self.state.rules.treasury.least_private_percent
        return bool(values) and self.affords(id, max(-(-min(values) * percent // 100), 1))

    def privates_on_offer(self, id: str) -> list[str]:
        state = self.state
        if not state.title.phases[state.phase].buy_privates:
            return []
        return [name for name in state.unbought or () if state.title.privates[name].for_sale]
