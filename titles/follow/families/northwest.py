"""1822PNW: minors that merge into majors, regional railways, and the coal mine."""

from itertools import chain

from hexgrid.support.errors import BadInput, quote
from hexgrid.tracing.network import network
from titles.exports.entries import Entry
from titles.exports.route_reading import read_site_routes
from titles.follow import rounds
from titles.follow.families.family1822 import Family1822
from titles.follow.families.family1822_auction import BOX, LEAST_BID, TWO, MinorAuction
from titles.follow.families.family1822_books import Ledger1822
from titles.follow.families.family1822_steps import Steps1822
from titles.follow.hooks import Part
from titles.follow.ledger import Ledger
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.model.title import DESTINATION, Marker
from titles.rules import companies
from titles.rules.shares import PRESIDENTS, TREASURY

BACKROOM = "P20"
PORTAGE = "P16"
PORTAGE_FEE = 10
FERRY = ("D9", "E8")
"""Two companies count as joined if each has track to one of these."""
MAJORS_PAR_ZONE = "x"
MOST_IN_SHARES = 600
"""A major pays in cash for whatever its minors are worth beyond this."""
STARTING_PACKETS = (("18", "21"), ("7", "9"), ("1", "2"), ("6", "8"), ("10", "20"))


class NorthwestAuction(MinorAuction):
    def __init__(self, ledger: Ledger) -> None:
        facts = ledger.state.title.companies
        self.majors = {id: each.forms for id, each in facts.items() if each.forms}
        """Each associated minor has this major."""
        self.pair: list[str] = []
        self.withdrawn: list[str] = []
        """These have left the game, and their places in the box stay empty for this stock round."""
        super().__init__(ledger)

    def shuffled_stack(self) -> list[str]:
        rules = self.state.rules
        cards = self.shuffled([*self.of_kind("minor"), *self.of_kind("regional")])
        if "starting_packet" in self.state.options:
            return cards
        if rules.pairs:
            self.pair = self.shuffled([" ".join(pair) for pair in rules.pairs])[0].split()
        stack = self.pair[:1] or [id for id in cards if id == rules.first_minor]
        cards = [id for id in cards if id not in (*stack, *self.pair)]
        associated = [id for id in cards if id in self.majors]
        others = [id for id in cards if id not in self.majors]
        for count, other_count in rules.packets:
            stack += self.shuffled([*associated[:count], *others[:other_count]])
            del associated[:count], others[:other_count]
        return [*stack, *associated, *others, *self.pair[1:]]

    def _float(self, minor: str, lot: str, bid: int) -> None:
        if self.state.kind(minor) == "regional":
            self.remove(minor)
            companies.place_home(self.state, minor)
            return
        super()._float(minor, lot, bid)
        if minor in self.pair[:1]:
            for other in self.pair[1:]:
                super()._float(other, lot, LEAST_BID)
                self.sold.append(other)

    def withdraw(self, minor: str) -> None:
        """Take a minor that has not started out of the game."""
        companies.close(self.state, minor)
        if minor in self.stack[:BOX] and self.is_on:
            self.withdrawn.append(minor)
        else:
            self.remove(minor)

    def _retire(self, minor: str) -> None:
        if minor not in self.withdrawn:
            super()._retire(minor)

    def _settle_box(self) -> None:
        super()._settle_box()
        while self.withdrawn:
            self.remove(self.withdrawn.pop())
        self.box = self.stack[:BOX]


class NorthwestLedger(Ledger1822):
    auction_type = NorthwestAuction
    auction: NorthwestAuction

    def worth(self, minors: list[str]) -> int | None:
        prices = [self.price(id) for id in minors]
        return None if None in prices else 2 * sum(filter(None, prices))

    def note_run(self, entry: Entry) -> None:
        """Pay the portage company's owner what the routes lose by crossing its tiles."""
        super().note_run(entry)
        state = self.state
        owner = state.private_owner(PORTAGE)
        if owner and owner != entry.entity:
            lays = state.title.privates[PORTAGE].lays
            hexes = {lay.hex for lay in state.board.lays if lays and lay.tile.name in lays.tiles}
            for route in read_site_routes(state.title, entry.record.get("routes") or []):
                self.pay(owner, PORTAGE_FEE * len(hexes.intersection(chain(*route.connections))))

    def form(self, major: str, minors: list[str], price: int, shares: int) -> None:
        """Start a major with the minors' cash. Their owner gets that many shares, and settles the rest."""
        owner = self.account(minors[0]).president or ""
        worth = self.worth(minors)
        account = self.account(major)
        self.set_par(major, self.grid.highest(price, MAJORS_PAR_ZONE))
        account.floated = True
        account.give([PRESIDENTS], owner)
        account.hand_over(TREASURY, owner, (shares - 2) * account.share)
        for minor in minors:
            self.pay(major, self.cash(minor))
        self.pay(major, None if worth is None else shares * price - worth)


class NorthwestSteps(Steps1822):
    ledger: NorthwestLedger

    def has_power_in(self, id: str, step: str) -> bool:
        return super().has_power_in(id, step) and (step != "shares" or self.state.kind(id) == "major")

    def is_for_sale(self, id: str) -> bool:
        return self.state.kind(id) != "major" and id not in self.ledger.auction.majors

    def reaches(self, id: str, minor: str) -> bool:
        return super().reaches(id, minor) or (self._is_at_ferry(id) and self._is_at_ferry(minor))

    def _is_at_ferry(self, id: str) -> bool:
        return any(hex in network(self.state.board, id).edges for hex in FERRY)

    def can_merge(self, id: str) -> bool:
        """Say whether the merger round waits for the minor."""
        ledger = self.ledger
        majors = ledger.auction.majors
        for other in ledger.operating_order():
            is_match = self.state.kind(other) == "minor" and (other in majors) != (id in majors)
            if is_match and ledger.account(other).president == ledger.account(id).president:
                cash = (ledger.cash(id) or 0) + (ledger.cash(other) or 0)
                is_payable = (ledger.worth([id, other]) or 0) <= MOST_IN_SHARES + cash
                if is_payable and (self.reaches(id, other) or self.reaches(other, id)):
                    return True
        return False


class Northwest(Family1822):
    ledger_type = NorthwestLedger
    steps_type = NorthwestSteps
    ledger: NorthwestLedger
    steps: NorthwestSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.majors = self.ledger.auction.majors
        self.merging: list[str] = []
        """These minors are becoming a major, the associated one first."""
        self.terms: list[int] = []
        """These are the price and the number of shares, as far as they have been chosen."""
        self.declined: set[str] = set()
        """These have passed in this merger round."""
        self.negotiator: str | None = None
        """This minor has just acquired the private that may make it an associated one."""
        if "starting_packet" in state.options:
            self.ledger.lose_all("the players start with packets")
            for seat, minors in zip(self.ledger.seats, STARTING_PACKETS, strict=False):
                for minor in minors:
                    self.auction.remove(minor)
                    self.ledger.start_minor(minor, seat)

    def before(self, entry: Entry) -> Part | None:
        if (
            entry.actor == "company"
            and self.state.kind(entry.entity) == "minor"
            and self._is_of_merger(entry)
        ):
            rounds.end_turn(self.state)
            return Part.ASIDE
        return super().before(entry)

    def _is_of_merger(self, entry: Entry) -> bool:
        """Say whether a minor's entry belongs to the merger round that follows each operating round."""
        state = self.state
        id = entry.entity
        if entry.type != "pass":
            return bool(self.merging) or entry.type == "merge"
        if self.auction.is_on or not state.has_reached(TWO) or id not in state.had_turn:
            return False
        if not self.ledger.knows_prices:
            return id != state.to_move
        if id in self.declined or (id == state.to_move and not self.steps.is_over()):
            return False
        rounds.end_turn(state)
        is_next = not rounds.is_set_over(state) and id == self.ledger.operating_order()[0]
        is_merger = not is_next or self.steps.can_merge(id)
        if is_merger:
            self.declined.add(id)
        return is_merger

    def follow(self, entry: Entry) -> bool:
        negotiator = self.negotiator
        if not entry.is_remark:
            self.negotiator = None
        if entry.type == "choose" and self.merging:
            self._choose_terms(str(entry.record.get("choice")))
        elif entry.type == "choose" and negotiator and entry.given("choice") in self.majors:
            self._associate(negotiator, entry.text("choice"))
        elif entry.type == "par":
            super().follow(entry)
            return self._par(entry)
        else:
            return super().follow(entry)
        return True

    def after(self, moment: Moment) -> None:
        super().after(moment)
        if moment.on == "start of round":
            self.declined = set()
        elif moment.on == "private bought" and moment.private == BACKROOM:
            self.negotiator = moment.company
        elif moment.on == "lay_tile" and moment.company and moment.private:
            lays = self.state.title.privates[moment.private].lays
            self.ledger.account(moment.company).extra_tokens += bool(lays and lays.with_token)

    def _associate(self, minor: str, replaced: str) -> None:
        """Give the minor another's major, whose home moves. If that is its destination, the two swap."""
        state = self.state
        major = self.majors[minor] = self.majors.pop(replaced)
        self.ledger.auction.withdraw(replaced)
        facts = state.title.company_facts(major)
        home = state.title.company_facts(minor).home or ""
        state.markers += (Marker(home, "home", major),)
        if home == facts.destination:
            state.markers += (Marker(facts.home or "", DESTINATION, major),)
        state.title = state.title.with_charters(state.markers)

    # Forming a major

    def _par(self, entry: Entry) -> bool:
        """Begin a conversion and return True, or else take the associated minor out of the game."""
        major = self.state.title.company(entry.text("corporation"))
        for minor in [minor for minor, formed in self.majors.items() if formed == major]:
            if minor in self.state.companies:
                self.merging = [minor]
                self.terms = [_figure(entry.text("share_price").partition(",")[0])]
                return True
            self.ledger.auction.withdraw(minor)
        return False

    def _merge(self, entry: Entry) -> None:
        if self.state.kind(entry.entity) != "minor":
            super()._merge(entry)
            return
        minors = [entry.entity, self.state.title.company(entry.text("corporation"))]
        self.merging = sorted(minors, key=lambda id: id not in self.majors)
        if self.merging[0] not in self.majors:
            raise BadInput(f"neither {' nor '.join(minors)} is associated with a major")

    def _choose_terms(self, choice: str) -> None:
        """Follow a choice of price, of shares, or of what becomes of a second minor's token."""
        state = self.state
        if len(self.terms) < 2:
            self.terms.append(_figure(choice))
            if len(self.terms) < 2 or len(self.merging) > 1:
                return
        major = companies.start(state, self.majors[self.merging[0]]).id
        self.ledger.form(major, self.merging, *self.terms)
        self.ledger.account(major).extra_tokens += len(self.merging) - 1
        for minor in self.merging:
            self._hand_over_mine(minor, major)
            if choice == "exchange" and minor not in self.majors:
                companies.remove_tokens(state, state.tokens_of(minor))
            companies.take_over(state, minor, major)
        self.merging = []
        self.terms = []

    def _acquire(self, major: str, minor: str, choice: str) -> None:
        self._hand_over_mine(minor, major)
        super()._acquire(major, minor, choice)

    def _hand_over_mine(self, minor: str, major: str) -> None:
        for token in self.state.tokens_of(minor):
            if token.hex != self.state.title.company_facts(minor).home:
                companies.replace_token(self.state, token, major)
                self.ledger.account(major).extra_tokens += 1


def _figure(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise BadInput(f"expected a number, not {quote(text)}")
    return int(text)
