"""The 1822 family: the auction of minors and the trains that it removes, acquisitions, and added slots."""

import re

from titles.exports.entries import Entry
from titles.follow.families.minor_stack import BOX, MinorStack
from titles.follow.follower import Follower
from titles.follow.layout import DESTINATION, HOME, City, Piece
from titles.model.position import EarlierLay

LOCAL, TWO = "L", "2"
NATIONAL_MINORS = ("14", "15", "17")
"""The highest of these in the stack gives its home to 1822MX's national railway."""


class Family1822(Follower):
    def set_up(self) -> None:
        super().set_up()
        ledger = self.ledger
        self.stack = MinorStack(ledger, self.rules.first_minor, self.rules.last_minor)
        self.national = next((id for id in self.title.companies if ledger.kind(id) == "national"), None)
        self.bids: set[str] = set()
        self.passes, self.auction_is_on = 0, False
        self.acquiring: str | None = None
        self.under_way: set[str] = set()
        """The companies that are past the start of their first turn."""
        self.sold_token: tuple[City, int] | None = None
        if self.national:
            minor = next(id for id in self.stack.minors if id in NATIONAL_MINORS)
            self.stack.remove(minor)
            self._nationalise(minor)
        self.stack.fill_box()

    # The auction

    def notice(self, action: Entry) -> None:
        if action.actor == "company" and self.auction_is_on:
            self._end_auction()
        super().notice(action)
        if action.actor == "player" and self.is_in_stock_round(action):
            self.auction_is_on, self.passes = True, self.passes + 1 if action.type == "pass" else 0
            none_afloat = not self.operating_rounds and not any(
                f"M{minor}" in self.bids for minor in self.stack.minors
            )
            if (
                none_afloat
                and self.passes == self.ledger.players
                and not self.foresight.company_is_next(self.index)
            ):
                self._end_auction()

    def on_bid(self, action: Entry) -> None:
        self.bids.add(action.given("company") or "")

    def _end_auction(self) -> None:
        ledger, offered = self.ledger, self.stack.minors[:BOX]
        last = self.rules.last_minor
        for minor in [id for id in offered if f"M{id}" in self.bids] + (
            [last] if last and "C1" in self.bids else []
        ):
            self.stack.remove(minor)
            ledger.firm(minor)
        unsold = [minor for minor in offered if minor in self.stack.minors]
        for _ in unsold:
            if (upcoming := ledger.bank.next_train()) and upcoming.startswith(f"{LOCAL}-"):
                self._export(upcoming)
        if offered and offered[0] in unsold:
            self._retire(offered[0])
        self.stack.fill_box()
        self.bids, self.passes, self.auction_is_on = set(), 0, False

    def _retire(self, minor: str) -> None:
        ledger = self.ledger
        self.stack.remove(minor)
        is_late = self.national and ledger.phase == list(self.title.phases)[-1]
        if self.national and not is_late:
            self._nationalise(minor)
        ledger.close(minor)
        if not is_late and (upcoming := ledger.bank.next_train()):
            self._export(upcoming)

    def _export(self, train: str) -> None:
        ledger = self.ledger
        turned = self.national and train.startswith(f"{LOCAL}-") and ledger.phase == TWO
        ledger.gain_train(self.national, train, TWO if turned else None)
        self._trim_national()

    def _trim_national(self) -> None:
        limit = self.title.phases[self.ledger.phase].train_limit_for("major")
        if self.national and limit:
            del self.ledger.firm(self.national).trains[:-limit]

    def _nationalise(self, minor: str) -> None:
        city, national = self.ledger.home(minor), self.national or ""
        self.ledger.close(minor)
        self.ledger.firm(national).has_home = True
        if city and city.slot_of(national) is None:
            self.ledger.layout.place(city, Piece(national), adding=True)

    def on_choose_ability(self, action: Entry) -> None:
        if moved := re.fullmatch(r"M(\d+)_(top|bottom)", str(action.record.get("choice"))):
            self.stack.move(moved[1], moved[2] == "top")

    # Trains

    def is_in_turn(self, action: Entry) -> bool:
        return action.type in ("acquire_company", "hex_token") or super().is_in_turn(action)

    def _is_opening_train(self, action: Entry) -> bool:
        firm = self.ledger.firms.get(action.entity)
        is_new = (
            firm is not None and firm.turns <= 1 and not firm.trains and action.entity not in self.under_way
        )
        return (
            is_new
            and self.ledger.kind(action.entity) == "minor"
            and action.record.get("train") == f"{LOCAL}-0"
        )

    def apply(self, action: Entry) -> None:
        super().apply(action)
        if action.actor == "company" and action.type != "place_token":
            self.under_way.add(action.entity)

    def on_buy_train(self, action: Entry) -> None:
        ledger, train = self.ledger, action.text("train")
        national_trains = len(ledger.firm(self.national).trains) if self.national else 0
        if self._is_opening_train(action):
            self.stage, self._past_dividend = 0, False
            ledger.gain_train(action.entity, ledger.bank.next_train() or train)
        elif action.given("exchange") == train:
            for card in ledger.firm(self.acting(action)).trains:
                card.name = TWO if card.id == train else card.name
        else:
            super().on_buy_train(action)
        if TWO in [card.name for card in ledger.firm(self.acting(action)).trains]:
            ledger.start_phase(TWO)
        if self.national and len(ledger.firm(self.national).trains) < national_trains:
            self._trim_national()

    def on_acquire_company(self, action: Entry) -> None:
        self.ledger.gain_private(self.acting(action), self.private(action.text("company")))

    # Tokens

    def begin_turn(self, company: str) -> None:
        super().begin_turn(company)
        if self.turn.first and company in self.rules.early_destinations:
            self._place_destination(company)

    def on_hex_token(self, action: Entry) -> None:
        self._place_destination(self.acting(action))

    def _place_destination(self, company: str) -> None:
        city = self.ledger.layout.city(self.title.charter(company).destination or "", 0)
        self.ledger.layout.place(city, Piece(company, DESTINATION), adding=True)
        self.ledger.firm(company).flags.add(DESTINATION)
        self._remove_doubles(city)

    def on_lay_tile(self, action: Entry) -> None:
        super().on_lay_tile(action)
        laid = self.turn.laid
        if (
            action.entity == self.national
            and laid
            and (len(laid) > 1 or laid[0].upgrade or self.ledger.phase in ("1", TWO))
        ):
            self.on_pass(action)
        for city in self.ledger.layout.cities.get(self.title.hex(action.text("hex")), ()):
            self._remove_doubles(city)

    def on_pass(self, action: Entry) -> None:
        """The national railway has a set of lays for each of its shareholders."""
        if action.entity == self.national:
            self.turn = self.turn._replace(laid=())

    def _remove_doubles(self, city: City) -> None:
        for slot, piece in reversed(list(enumerate(city.slots))):
            owners = [each.company for each in city.slots if each]
            if piece and owners.count(piece.company) > 1 and piece.origin not in (HOME, DESTINATION):
                self.ledger.layout.take(city, slot)
                self.ledger.layout.drop_added_slot(city)
                return self._remove_doubles(city)
        return None

    def on_place_token(self, action: Entry) -> None:
        """A minor with no home of its own chooses one in a city that may be full, as does a major that takes
        it.
        """
        layout, company = self.ledger.layout, self.acting(action)
        is_home = action.actor == "company" and not self.ledger.firm(company).has_home
        if not is_home and not self.acquiring:
            super().on_place_token(action)
            return
        city = layout.city_called(action.text("city"))
        city.least_slots, self.acquiring = 2, None
        if is_home:
            layout.put(city, len(city.slots), self.new_token(action))
            self.turn = self.turn._replace(laid=(EarlierLay(city.hex, upgrade=False),))
        else:
            layout.place(city, Piece(company), adding=True)

    # Acquisitions

    def on_remove_token(self, action: Entry) -> None:
        city = self.ledger.layout.city_called(action.text("city"))
        self.sold_token = city, city.slot_of(self.national) or 0

    def on_merge(self, action: Entry) -> None:
        named = self.title.company(action.text("corporation"))
        if action.entity == self.national and self.sold_token:
            self.ledger.layout.put(*self.sold_token, Piece(named))
        else:
            self.acquiring = named

    def on_choose(self, action: Entry) -> None:
        choice, minor = action.record.get("choice"), self.acquiring
        if minor and choice in ("replace", "exchange", "remove"):
            self.acquiring = None
            self._acquire(self.acting(action), minor, str(choice))

    def _acquire(self, major: str, minor: str, choice: str) -> None:
        ledger, layout = self.ledger, self.ledger.layout
        was_operating = minor not in self.stack.minors
        self.stack.remove(minor)
        ledger.place_home(minor)
        tokens = layout.tokens_of(minor)
        ledger.hand_over(minor, major)
        ledger.close(minor)
        for city, slot in tokens:
            if choice == "replace" and city.slot_of(major) is None:
                layout.put(city, slot, Piece(major))
            elif choice != "remove" and was_operating:
                layout.drop_added_slot(city)
        if not tokens and choice == "replace":
            self.acquiring = minor  # the major now chooses the city
