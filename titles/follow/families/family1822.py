"""The 1822 family: opening trains, destination tokens, acquisitions, and added slots."""

import re

from hexgrid.board import Token
from hexgrid.placed import Place, PlacedTile
from hexgrid.upgrade import follow_cities
from titles.exports.entries import Entry
from titles.follow import actions, rounds
from titles.follow.families.family1822_auction import LOCAL, TWO
from titles.follow.families.family1822_books import Ledger1822, privates_used
from titles.follow.families.family1822_steps import Steps1822
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import EarlierLay, Moment
from titles.rules import companies, destinations, moves, trains
from titles.rules.tokens import with_slots, with_token

SHARES_PAID = {"money": 0, "one_share": 1, "two_shares": 2}
TOKENS_GAINED = {"exchange": 1, "available": -1}
"""A private with one of these choices moves a token between the exchange tokens and the spare ones."""


class Family1822(Family):
    entry_types = ("acquire_company", "hex_token", "merge")
    ledger_type = Ledger1822
    steps_type = Steps1822
    ledger: Ledger1822
    steps: Steps1822

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.auction = self.ledger.auction
        self.national = self.auction.national
        self.under_way: set[str] = set()
        """These companies are past the start of their first turn."""
        self.shares_paid = 0
        """The major pays this many shares for the minor that it is acquiring."""
        self.sold_token: Token | None = None
        """This token of the national railway is up for auction."""
        self.token_bid: int | None = None
        self.token_passes = 0
        """This many players in a row have put no token up for auction."""
        self.widened: list[tuple[PlacedTile, int]] = []
        """A chosen home is in each of these cities, which keeps two slots through any upgrade."""
        self.discounting: set[str] = set()
        """These privates give a lasting discount in place of a free lay."""
        self.is_at_end = False

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if entry.is_remark or entry.actor == "player":
            return None
        if entry.private and not state.private_owner(entry.private):
            return Part.STOCK_ROUND if entry.type == "choose_ability" else None
        if self.auction.is_on:
            self.auction.end()
        if not self.auction.knows_order:
            self.auction.catch_up(entry)
        if self._is_opening_train(entry):  # it opens the turn, and comes before the lays
            rounds.move_on(state, entry._replace(type="pass"), Part.TURN)
            return Part.ASIDE
        return Part.TURN if entry.type in ("acquire_company", "hex_token") else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if (
            entry.actor == "player"
            and not state.is_operating
            and entry.type != "choose"
            and not entry.is_remark
        ):
            self.auction.follow(entry)
        if entry.entity == state.to_move and entry.type in ("merge", "sell_shares", "buy_shares"):
            rounds.share_out(state)
        if entry.type == "run_routes":
            self.ledger.note_run(entry)
        elif entry.entity == self.national and entry.type == "bid":
            self.token_bid = entry.number("price")
        elif entry.entity == self.national and entry.type == "pass":
            self._pass_for_national(entry.entity)
        handler = {
            "lay_tile": self._lay_tile,
            "buy_train": self._buy_train,
            "place_token": self._place_token,
            "acquire_company": self._acquire_private,
            "hex_token": lambda entry: self._place_destination(state.acting(entry)),
            "remove_token": self._offer_token,
            "merge": self._merge,
            "choose": self._choose,
            "choose_ability": self._use_private,
        }.get(entry.type)
        if handler:
            handler(entry)
        if entry.actor == "company" and entry.type != "place_token" and not entry.is_remark:
            self.under_way.add(entry.entity)
        return handler is not None

    def after(self, moment: Moment) -> None:
        state = self.state
        id = moment.company or ""
        if moment.on == "first turn" and id in state.rules.early_destinations:
            self._place_destination(id)
        elif moment.on == "start of turn" and self.is_at_end:
            self._reach_destination(id)
        elif moment.on == "dividend" and id in state.companies:
            self._close_used(state.companies[id].privates)
            if state.kind(id) != "major" or not state.revenue:  # there is nothing to decide
                rounds.share_out(state)

    def reprices(self, entry: Entry) -> bool:
        company = self.state.companies.get(entry.entity)
        if not company or entry.subsidy():
            return False
        return any(self.state.title.privates[name].mail for name in company.privates)

    def at_end(self, company: str | None) -> None:
        """Sell the minors as the bids stand. Trains leave only if the stock round is over."""
        state = self.state
        self.is_at_end = True
        if self.auction.all_passed:
            self.auction.end()
        elif self.auction.is_on:
            self.auction.sell()
        if state.to_move and not (state.turn.has_run or self.steps.is_past("destination")):
            self._reach_destination(state.to_move)

    # Track and privates

    def _lay_tile(self, entry: Entry) -> None:
        state = self.state
        actions.lay_tile(state, entry)
        for city in self._widened_cities():
            state.board = with_slots(state.board, city, max(state.board.slots_of(city), 2))
        state.uses += tuple(name for name in privates_used(state, entry) if name != entry.private)
        laid = state.turn.laid
        is_last = len(laid) > 1 or any(lay.upgrade for lay in laid) or state.phase in ("1", TWO)
        if entry.entity == self.national and is_last:
            self._begin_next_lays()

    def _close_used(self, privates: tuple[str, ...]) -> None:
        """Close those whose lays are used up. One that has given up its lay for a discount stays."""
        state = self.state
        for name in privates:
            private = state.title.privates[name]
            uses = 1 if private.lays and private.lays.together else private.uses
            is_used_up = "track" in private.waits_in and state.uses.count(name) >= uses
            stays = name in self.discounting or (private.lays and not private.lays.closes)
            if is_used_up and not stays:
                state.close_private(name)

    def _use_private(self, entry: Entry) -> None:
        state = self.state
        name = state.private(entry.entity)
        choice = str(entry.record.get("choice"))
        owner = state.private_owner(name)
        if share := re.fullmatch(r"(.+)_(ipo|market)", choice):
            self.ledger.buy_for_tax_haven(state.title.company(share[1]), share[2] == "ipo")
        elif moved := re.fullmatch(r"M(\d+)_(top|bottom)", choice):
            self.auction.move(moved[1], moved[2] == "top")
        if owner and state.title.privates[name].upkeep:
            self.ledger.give_up(owner, name)
        elif owner:
            self.ledger.account(owner).extra_tokens += TOKENS_GAINED.get(choice, 0)
            state.close_private(name)

    def _acquire_private(self, entry: Entry) -> None:
        moves.buy_private(self.state, self.state.acting(entry), self.state.private(entry.text("company")))

    # Trains

    def _is_opening_train(self, entry: Entry) -> bool:
        """Say whether a new minor buys its first L-train, which the log names as L-0 whichever it is."""
        if entry.type != "buy_train" or entry.entity in self.under_way or entry.actor != "company":
            return False
        return self.state.kind(entry.entity) == "minor" and entry.text("train") == f"{LOCAL}-0"

    def _buy_train(self, entry: Entry) -> None:
        state = self.state
        train = entry.text("train")
        buyer = companies.start(state, state.acting(entry))
        national = state.companies.get(self.national or "")
        count = len(national.trains) if national else 0
        if self._is_opening_train(entry):
            moves.export_train(state, card.id if (card := trains.next_train(state)) else train, buyer.id)
            self.steps.end("opening_train")
        elif entry.given("exchange") == train:
            moves.buy_train(state, buyer.id, train, TWO)
        else:
            actions.buy_train(state, entry)
        if national and len(national.trains) < count:
            self.auction.trim_national()

    # Tokens

    def _reach_destination(self, id: str) -> None:
        """Place the destination token if track leads there, since that must be done before the next run."""
        state = self.state
        if state.has_home(id) and destinations.is_due(state, id):
            self._place_destination(id)
            if id == state.to_move:
                state.turn = state.turn._replace(over=(*state.turn.over, "destination"))

    def _place_destination(self, id: str, city: Place | None = None) -> None:
        state = self.state
        count = len(state.tokens_of(id))
        destinations.place_token(state, id, city)
        self.ledger.account(id).extra_tokens += len(state.tokens_of(id)) - count

    def _place_token(self, entry: Entry) -> None:
        """Place a token. A minor with no home chooses a city, even a full one, as does its buyer."""
        state = self.state
        company = companies.start(state, state.acting(entry))
        is_home = entry.actor == "company" and not company.has_home
        if not is_home and not self.ledger.acquiring:
            actions.place_token(state, entry)
            return
        city = state.city_named(entry)
        self.widened.append((state.board.tiles[city.hex], city.city or 0))
        self.ledger.acquiring = None
        if is_home:
            state.board = with_slots(state.board, city, state.board.slots_of(city) + 1)
            companies.note_home(state, company.id)
            state.turn = state.turn._replace(laid=(EarlierLay(city.hex, upgrade=False),))
        state.board = with_token(state.board, company.id, city)

    def _widened_cities(self) -> list[Place]:
        tiles = self.state.board.tiles
        heirs = [(old.hex, follow_cities(old, tiles[old.hex]), city) for old, city in self.widened]
        return [tiles[hex].cities[followed[city]] for hex, followed, city in heirs if followed]

    # The national railway

    def _begin_next_lays(self) -> None:
        self.steps.sets_of_lays += 1
        self.state.turn = self.state.turn._replace(laid=())

    def _pass_for_national(self, id: str) -> None:
        """Follow a pass. Once every player has declined to auction a token, one more closes the railway."""
        state = self.state
        if self.steps.national_has_lays(id) or self.steps.run(id) or not self.ledger.is_last_phase:
            self._begin_next_lays()
        elif not self.sold_token:
            self.token_passes += 1
            if self.token_passes > len(self.ledger.seats):
                del state.companies[id]  # its tokens stay on the map

    def _offer_token(self, entry: Entry) -> None:
        city = self.state.city_named(entry)
        self.sold_token = Token(city.hex, city.city or 0, self.national)

    def _sell_token(self, token: Token, buyer: str) -> None:
        companies.replace_token(self.state, token, buyer)
        self.ledger.charge(buyer, self.token_bid)
        self.ledger.account(buyer).extra_tokens += 1
        self.sold_token = None
        self.token_passes = 0

    # Acquisitions

    def _merge(self, entry: Entry) -> None:
        named = self.state.title.company(entry.text("corporation"))
        if entry.entity == self.national and self.sold_token in self.state.board.tokens and self.sold_token:
            self._sell_token(self.sold_token, named)
        else:
            self.ledger.acquiring = named

    def _choose(self, entry: Entry) -> None:
        state = self.state
        choice = str(entry.record.get("choice"))
        if self.ledger.acquiring and choice in SHARES_PAID:
            self.shares_paid = SHARES_PAID[choice]
        elif self.ledger.acquiring and choice in ("replace", "exchange", "remove"):
            self._acquire(state.acting(entry), self.ledger.acquiring, choice)
        elif choice in ("payout", "half", "withhold"):
            self.ledger.permanent_dividend = choice
        elif choice == "discount":
            newest = companies.start(state, state.acting(entry)).privates[-1:]
            self.discounting.update(newest)
            state.uses += newest

    def _acquire(self, major: str, minor: str, choice: str) -> None:
        state = self.state
        was_operating = minor not in self.auction.stack
        self.ledger.acquire(major, minor, self.shares_paid)
        self.auction.remove(minor)
        companies.place_home(state, minor)
        tokens = state.tokens_of(minor)
        self.ledger.account(major).extra_tokens += choice != "remove"
        companies.hand_over(state, minor, major)
        companies.close(state, minor)
        for hex, number, _ in tokens:
            city = state.board.city(hex, number)
            if choice == "replace" and major not in state.board.holders(city):
                state.board = with_token(state.board, major, city)
            elif choice != "remove" and was_operating:  # a slot that was added for its token goes too
                min_slots = 2 if city in self._widened_cities() else 0
                state.board = with_slots(state.board, city, max(state.board.slots_of(city) - 1, min_slots))
        if choice != "replace" or tokens:  # else the major has yet to choose a city
            self.ledger.acquiring = None
