"""The 1822 family: opening trains, destination tokens, acquisitions, and added slots."""

import re

from hexgrid.board import Token
from hexgrid.placed import Place, PlacedTile
from hexgrid.upgrade import follow_cities
from titles.exports.entries import Entry
from titles.follow import actions, rounds
from titles.follow.families.minor_auction import LOCAL, TWO, MinorAuction
from titles.follow.hooks import Family, Part
from titles.follow.state import LAY, FollowedState
from titles.model.state import EarlierLay, Moment
from titles.model.title import DESTINATION
from titles.rules import companies, events, moves, trains
from titles.rules.tokens import with_slots, with_token


class Family1822(Family):
    entry_types = ("acquire_company", "hex_token", "merge")

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.auction = MinorAuction(state)
        self.national = self.auction.national
        self.acquiring: str | None = None
        self.under_way: set[str] = set()
        """These companies are past the start of their first turn."""
        self.sold_token: Token | None = None
        self.widened: list[tuple[PlacedTile, int]] = []
        """A chosen home is in each of these cities, which keeps two slots through any upgrade."""

    def before(self, entry: Entry) -> Part | None:
        if entry.actor == "company" and self.auction.is_on:
            self.auction.end()
        return (
            Part.TURN if entry.actor == "company" and entry.type in ("acquire_company", "hex_token") else None
        )

    def follow(self, entry: Entry) -> bool:
        if rounds.usual_part(self.state, entry) is Part.STOCK_ROUND:
            self.auction.follow(entry)
        handler = {
            "buy_train": self._buy_train,
            "place_token": self._place_token,
            "acquire_company": self._acquire_private,
            "hex_token": lambda entry: self._place_destination(self.state.acting(entry)),
            "remove_token": self._offer_token,
            "merge": self._merge,
            "choose": self._choose,
            "choose_ability": self._move_minor,
        }.get(entry.type)
        if handler:
            handler(entry)
        elif entry.type == "pass" and entry.entity == self.national:
            self._begin_next_lays()
        if entry.actor == "company" and entry.type != "place_token":
            self.under_way.add(entry.entity)
        return handler is not None

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "first turn" and moment.company in state.rules.early_destinations:
            self._place_destination(moment.company)
        elif moment.on == "lay_tile":
            for city in self._widened_cities():
                state.board = with_slots(state.board, city, max(state.board.slots_of(city), 2))
            laid = state.turn.laid
            is_last = len(laid) > 1 or any(lay.upgrade for lay in laid) or state.phase in ("1", TWO)
            if moment.company == self.national and not moment.private and is_last:
                self._begin_next_lays()

    def _begin_next_lays(self) -> None:
        """Begin the national railway's next set of lays. It has one for each of its shareholders."""
        self.state.turn = self.state.turn._replace(laid=())

    def _move_minor(self, entry: Entry) -> None:
        if moved := re.fullmatch(r"M(\d+)_(top|bottom)", str(entry.record.get("choice"))):
            self.auction.move(moved[1], moved[2] == "top")

    def _acquire_private(self, entry: Entry) -> None:
        moves.buy_private(self.state, self.state.acting(entry), self.state.private(entry.text("company")))

    def _buy_train(self, entry: Entry) -> None:
        state = self.state
        train = entry.text("train")
        buyer = companies.start(state, state.acting(entry))
        is_new = state.turn.first and not buyer.trains and buyer.id not in self.under_way
        national = state.companies.get(self.national or "")
        count = len(national.trains) if national else 0
        if (
            is_new and state.kind(buyer.id) == "minor" and train == f"{LOCAL}-0"
        ):  # it comes before the turn's lays
            state.stage = LAY
            state.turn = state.turn._replace(has_run=False)
            moves.export_train(state, card.id if (card := trains.next_train(state)) else train, buyer.id)
        elif entry.given("exchange") == train:
            moves.buy_train(state, buyer.id, train, TWO)
        else:
            actions.buy_train(state, entry)
        if national and len(national.trains) < count:
            self.auction.trim_national()

    # Tokens

    def _place_destination(self, id: str) -> None:
        events.place_destination(self.state, id)
        companies.start(self.state, id).flags |= {DESTINATION}

    def _place_token(self, entry: Entry) -> None:
        """Place a token. A minor with no home chooses a city, even a full one, as does its buyer."""
        state = self.state
        company = companies.start(state, state.acting(entry))
        is_home = entry.actor == "company" and not company.has_home
        if not is_home and not self.acquiring:
            actions.place_token(state, entry)
            return
        city = state.city_named(entry)
        self.widened.append((state.board.tiles[city.hex], city.city or 0))
        self.acquiring = None
        if is_home:
            state.board = with_slots(state.board, city, state.board.slots_of(city) + 1)
            companies.note_home(state, company.id)
            state.turn = state.turn._replace(laid=(EarlierLay(city.hex, upgrade=False),))
        state.board = with_token(state.board, company.id, city)

    def _widened_cities(self) -> list[Place]:
        tiles = self.state.board.tiles
        heirs = [(old.hex, follow_cities(old, tiles[old.hex]), city) for old, city in self.widened]
        return [tiles[hex].cities[followed[city]] for hex, followed, city in heirs if followed]

    # Acquisitions

    def _offer_token(self, entry: Entry) -> None:
        city = self.state.city_named(entry)
        self.sold_token = Token(city.hex, city.city or 0, self.national)

    def _merge(self, entry: Entry) -> None:
        named = self.state.title.company(entry.text("corporation"))
        if entry.entity == self.national and self.sold_token in self.state.board.tokens and self.sold_token:
            companies.replace_token(self.state, self.sold_token, named)
        else:
            self.acquiring = named

    def _choose(self, entry: Entry) -> None:
        choice = entry.record.get("choice")
        if self.acquiring and choice in ("replace", "exchange", "remove"):
            self._acquire(self.state.acting(entry), self.acquiring, str(choice))

    def _acquire(self, major: str, minor: str, choice: str) -> None:
        state = self.state
        was_operating = minor not in self.auction.stack
        self.auction.remove(minor)
        companies.place_home(state, minor)
        tokens = state.tokens_of(minor)
        companies.hand_over(state, minor, major)
        companies.close(state, minor)
        for hex, number, _ in tokens:
            city = state.board.city(hex, number)
            if choice == "replace" and major not in state.board.holders(city):
                state.board = with_token(state.board, major, city)
            elif choice != "remove" and was_operating:  # a slot that was added for its token goes too
                min_slots = 2 if city in self._widened_cities() else 0
                state.board = with_slots(state.board, city, max(state.board.slots_of(city) - 1, min_slots))
        self.acquiring = (
            minor if choice == "replace" and not tokens else None
        )  # the major then chooses a city
