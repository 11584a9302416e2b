"""In 1880 the last train of a type interrupts the operating round with a stock round.

Companies operate in the order of their par prices, behind foreign investors who lease the bank's train.
"""

from hexgrid.support.errors import BadInput
from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.china_books import LEASE, OPEN_PHASE, ChinaLedger, ChinaSteps
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies, moves, trains
from titles.rules.shares import TREASURY

ROCKET = "P7"
ROCKET_TRAIN = "4"
"""The first of these forces the Rocket to be used."""
LAST_TRAIN = "8"
"""No stock round follows any later type, and once these are gone the marker stays where it is."""


class China(Family):
    entry_types = ("purchase_train",)
    ledger_type = ChinaLedger
    steps_type = ChinaSteps
    ledger: ChinaLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.marker: str | None = None
        """This company was the last to buy one of the trains that are sold in order."""
        self.has_bought = False
        self.is_due = False
        """The last train of a type has gone, and its stock round is yet to begin."""
        self.is_interrupted = False
        self.interrupted_round = 0
        self.unfinished_round = ""
        """The log ends in this stock round."""

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        state.discards = ()
        if entry.is_remark or entry.type == "discard_train":
            return None
        is_players = entry.actor == "player" or entry.private not in (None, *self._powers())
        is_forced = entry.private == ROCKET and entry.type == "assign"
        if not state.rounds_in_set:
            return None if is_players or entry.type != "place_token" else self._begin_operating()
        if self.is_interrupted and is_players:
            return Part.ASIDE
        is_own = entry.actor == "company" and entry.entity == state.to_move
        if not (self.is_interrupted or is_own or is_forced):
            self._interrupt_if_due(is_shown=is_players and entry.type in ("pass", "par", "buy_shares"))
        if is_players:
            return Part.ASIDE
        self._resume()
        if entry.type == "place_token" and (state.lifted or not state.has_home(entry.entity)):
            return Part.ASIDE
        if entry.private and not is_forced and state.steps.is_over():
            self._begin_next_turn()
        return None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "bid" and entry.given("minor"):
            self._start_investor(state.title.company(entry.text("minor")), entry.entity)
        elif entry.type == "choose" and entry.actor == "player":
            self._choose_for_new_company(str(entry.record.get("choice")))
        elif entry.type == "destination_connection":
            self._connect(entry.entity)
        elif entry.type == "choose" and entry.actor == "company":
            self._merge(str(entry.record.get("choice")))
        elif entry.private == ROCKET:
            self._fire_rocket(state.title.company(entry.given("target") or state.acting(entry)))
        elif entry.type == "assign" and entry.private:
            company = companies.start(state, state.title.company(entry.text("target")))
            company.flags -= {state.title.privates[entry.private].lifts}
            state.close_private(entry.private)
        else:
            if entry.type == "buy_train":
                self._note_purchase(entry)
            return False
        return True

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "start of turn":
            self.has_bought = False
            state.waiting_in = self.unfinished_round or state.waiting_in
        if moment.on != "train":
            return
        type = (moment.train or "").rpartition("-")[0]
        order = list(state.title.trains)
        is_last = all(card.type != type for card in state.depot or ())
        self.is_due |= is_last and order.index(type) <= order.index(LAST_TRAIN)
        if moment.first_of_type == state.title.phases[OPEN_PHASE].on:
            for id in self.ledger.slots:
                self.ledger.fund(id)
        presidents = [self.ledger.account(id).president for id in self.ledger.slots]
        if moment.first_of_type == ROCKET_TRAIN and self.ledger.owner(ROCKET) not in presidents:
            self._fire_rocket(None)

    def at_end(self, company: str | None) -> None:
        state = self.state
        state.discards = ()
        if state.is_operating and not self.is_interrupted:
            self._interrupt_if_due(is_shown=False)
        if self.is_interrupted:
            self.unfinished_round = state.waiting_in = state.round
            self._resume()

    # Rounds

    def _powers(self) -> list[str]:
        """Return the privates that act in an operating round."""
        return [ROCKET, *[name for name, each in self.state.title.privates.items() if each.lifts]]

    def _begin_operating(self) -> Part:
        rounds.come_to_next_turn(self.state)
        return Part.ASIDE

    def _begin_next_turn(self) -> None:
        if id := rounds.come_to_next_turn(self.state):
            rounds.begin_turn(self.state, id)

    def _interrupt_if_due(self, is_shown: bool) -> None:
        """Begin a stock round if the last train of a type has gone. `is_shown` says that the log has one."""
        state = self.state
        is_idle = state.to_move == self.marker and not (self.has_bought or self.is_due)
        may_export = is_idle and self.interrupted_round != state.operating_rounds
        if may_export and state.to_move and (is_shown or state.steps.is_over()):
            rounds.share_out(state)
            self._export()
        if self.is_due or is_shown:
            self.is_due = False
            self.is_interrupted = True
            self.interrupted_round = state.operating_rounds
            state.stock_rounds += 1
            state.round = f"SR {state.stock_rounds}"

    def _export(self) -> None:
        """Remove all of the bank's next type, but for the endless one and a lone train before it."""
        state = self.state
        first = trains.next_train(state)
        cards = [card for card in state.depot or () if first and card.type == first.type]
        if len(cards) > 1 or any(card.type == LAST_TRAIN for card in state.depot or ()):
            for card in cards:
                if trains.is_in_depot(state, card.id):
                    moves.export_train(state, card.id)
            state.steps.reached = state.steps.order.index("trains")  # the company is asked again
            state.steps.passes = 0
            self.has_bought = True

    def _resume(self) -> None:
        """End any stock round. A company that floats in it operates now if its place is yet to come."""
        state = self.state
        if not self.is_interrupted:
            return
        self.is_interrupted = False
        self.ledger.end_stock_round()
        order = self.ledger.operating_order()
        for id in order:
            companies.place_home(state, id)
        later = order[order.index(state.to_move) + 1 :] if state.to_move in order and state.to_move else order
        state.order = (*state.had_turn, *[id for id in later if id not in state.had_turn])
        state.round = f"OR {state.stock_rounds}.{state.rounds_in_set}"

    # Trains

    def _note_purchase(self, entry: Entry) -> None:
        state = self.state
        card = trains.next_train(state)
        train = entry.text("train")
        if card and trains.is_in_depot(state, train) and train.startswith(f"{card.type}-"):
            self.has_bought = True
            if any(each.type == LAST_TRAIN for each in state.depot or ()):
                self.marker = entry.entity

    def _fire_rocket(self, company: str | None) -> None:
        state = self.state
        if ROCKET in (state.unbought or ()) and (card := trains.next_train(state)):
            state.close_private(ROCKET)
            moves.export_train(state, card.id, company)

    # Companies and investors

    def _choose_for_new_company(self, choice: str) -> None:
        """Follow the size of the president's certificate, or the letters of the permit."""
        state = self.state
        for id in list(self.ledger.slots)[-1:]:
            if choice in ("20", "30", "40"):
                self.ledger.enlarge_presidency(id, int(choice))
                continue
            for name, flag in state.title.flags.items():
                phases = flag.bars_in or ()
                is_ahead = any(phase == state.phase or not state.has_reached(phase) for phase in phases)
                if is_ahead and phases[0][0] not in choice:
                    state.companies[id].flags |= {name}

    def _start_investor(self, id: str, owner: str) -> None:
        self.ledger.start_minor(id, owner)
        companies.place_home(self.state, id)
        self.state.companies[id].flags |= {LEASE}
        self.ledger.update(id)
        self.ledger.give_stakes()

    def _connect(self, investor: str) -> None:
        """Give the investor's share to its owner. With no cash, the investor is not asked where that goes."""
        ledger = self.ledger
        if not (id := ledger.stakes.get(investor)):
            raise BadInput(f"{investor} holds no share, and so cannot merge")
        rounds.share_out(self.state)
        account = ledger.account(id)
        account.hand_over(f"({investor})", ledger.account(investor).president or TREASURY, account.share)
        ledger.update(id)
        if ledger.cash(investor) == 0:
            self._merge("")

    def _merge(self, choice: str) -> None:
        """Follow a choice of where the cash of the investor in turn goes, or of whether its token stays."""
        state = self.state
        ledger = self.ledger
        investor = state.to_move or ""
        if investor not in state.companies or not (id := ledger.stakes.get(investor)):
            raise BadInput("no investor is merging")
        if "treasury" in choice:
            ledger.pay(id, ledger.cash(investor))
        ledger.charge(investor, ledger.cash(investor) or 0)
        if choice == "Replace":
            for token in state.tokens_of(investor):
                companies.replace_token(state, token, id)
        if choice in ("Replace", "Discard") or not ledger.spare_tokens(id):
            companies.close(state, investor)
