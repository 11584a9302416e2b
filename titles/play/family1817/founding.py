"""Plays the founding of a company: its auction, home, size, privates and tokens."""

from collections.abc import Iterable, Iterator

from titles.play.core import market, shares, tokens
from titles.play.core.actions import Bid, ChooseSize, HandIn, LegalAction, Pass, PlaceToken, Priced
from titles.play.core.auction import Auction
from titles.play.core.holders import Company, Player
from titles.play.core.state import Actor, State, Step
from titles.play.core.steps import Automatic, PresidentsStep, first_objection
from titles.play.family1817 import money
from titles.rules import moves
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY, Certificates
from titles.rules.tokens import free_cities


def private_sums(state: State, privates: Iterable[str]) -> set[int]:
    """Return what each choice of these privates is worth."""
    sums = {0}
    for private in privates:
        sums |= {total + state.title.privates[private].value for total in sums}
    return sums


class FoundingAuction(Auction):
    """A bid must come to the face value of some of the bidder's privates, plus cash in hand."""

    @classmethod
    def opened_by(cls, state: State, player: str, company: str) -> "FoundingAuction":
        return cls(company, tuple(state.seats(player)), state.facts.least_bid)

    def max_bid(self, state: State, player: str) -> int:
        if shares.certificates(state, player) >= shares.certificate_limit(state):
            return 0
        bidder = state.players[player]
        return min(bidder.cash + max(private_sums(state, bidder.privates)), state.facts.most_bid)

    def candidates(self, state: State) -> list[LegalAction]:
        player = state.players[self.bidders[0]]
        ranges: list[Priced] = []
        for value in sorted(private_sums(state, player.privates)):
            least = max(value, self.min_bid)
            most = min(value + player.cash, self.max_bid(state, player.id))
            if ranges and least <= ranges[-1].most + self.multiple:
                least = ranges.pop().action.price
            if least <= most:
                ranges.append(Priced(Bid(self.lot, least), most - most % self.multiple, self.multiple))
        return [*ranges]

    def check_bid(self, state: State, action: Bid) -> str | None:
        player = state.players[self.bidders[0]]
        sums = private_sums(state, player.privates)
        unpayable = not any(0 <= action.price - value <= player.cash for value in sums)
        objection = super().check_bid(state, action)
        return first_objection(objection, unpayable and "no choice of privates and cash makes that bid")

    def won(self, state: State, winner: str) -> None:
        company = Company(
            id=self.lot, size=min(state.title.shares), shares=Certificates({PRESIDENTS: winner})
        )
        company.has_home = bool(state.tokens_of(self.lot))
        state.companies[self.lot] = company
        market.put(state, company, market.space_for(state.facts.market, self.high // 2))
        if state.facts.bank_founds_companies:
            state.players[winner].pay(state.bank, self.high)
            state.bank.pay(company, market.price(state, company) * 5 // 2)
        else:
            state.players[winner].pay(company, self.high)
        state.schedule(Sizing(self.lot), HandingIn(self.lot), Automatic(_equip, (self.lot,)))


class FreeToken(Step):
    """A home, or the second token of a company founded in the haven, goes in any free slot on the map."""

    company: str
    player: str

    doing = "place a token in any free city"
    may_pass = False
    interrupts = True

    def actor(self, state: State) -> Actor:
        return Actor("company", self.company, self.player)

    def choices(self, state: State) -> Iterator[LegalAction]:
        return iter(tokens.placings(free_cities(state.board, self.company)))

    def check_place_token(self, state: State, action: PlaceToken) -> str | None:
        return tokens.cannot_place(state.board, self.company, action, free_cities(state.board, self.company))

    def do_place_token(self, state: State, action: PlaceToken) -> None:
        is_home = not state.tokens_of(self.company)
        state.board = state.board.place_token(action.hex, self.company, action.city)
        state.look_at_map_afresh()
        if company := state.companies.get(self.company):
            company.has_home = True
            company.spare_tokens -= not is_home
        self.done = not (is_home and self.is_owed_a_second(state))

    def is_owed_a_second(self, state: State) -> bool:
        """A bid that wins outright can have the tokens bought before the home is placed."""
        company = state.companies.get(self.company)
        equipped = company is not None and company.spare_tokens > 0 and not company.tokens_owed
        return equipped and _is_in_haven(state, self.company)


class Sizing(PresidentsStep):
    doing = "choose the company's size"
    may_pass = False

    def waits(self, state: State) -> bool:
        return len(state.stage.sizes) > 1

    def candidates(self, state: State) -> list[LegalAction]:
        return [ChooseSize(size) for size in state.stage.sizes]

    def check_choose_size(self, state: State, action: ChooseSize) -> str | None:
        if action.shares == 2 and _is_in_haven(state, self.company):
            return "a company founded there must have five or ten shares"
        if action.shares not in state.stage.sizes:
            return f"phase {state.phase} has no companies of that size"
        return None

    def do_choose_size(self, state: State, action: ChooseSize) -> None:
        self.acting(state).size = action.shares
        self.done = True

    def finish(self, state: State) -> None:
        company = self.acting(state)
        if not self.done:
            company.size = state.stage.sizes[0]
        holder = MARKET if state.facts.bank_founds_companies else TREASURY
        company.shares = company.shares.given(range(1, company.size - 1), holder)


class HandingIn(PresidentsStep):
    """The company pays face value for each private. The founder must go on until out of debt."""

    doing = "hand in privates"

    def founder(self, state: State) -> Player:
        return state.players[self.actor(state).id]

    def candidates(self, state: State) -> list[LegalAction]:
        return [HandIn(private) for private in self.founder(state).privates]

    def check_pass(self, state: State, action: Pass) -> str | None:
        return first_objection(self.founder(state).cash < 0 and "privates must be handed in to cover the bid")

    def check_hand_in(self, state: State, action: HandIn) -> str | None:
        player = self.founder(state)
        if action.private not in player.privates:
            return f"{player.name} does not have {action.private}"
        value = state.title.privates[action.private].value
        sums = private_sums(state, set(player.privates) - {action.private})
        if not any(-player.cash <= value + more <= self.acting(state).cash for more in sums):
            return f"{self.company} cannot pay for {action.private} and for privates enough to cover the bid"
        return None

    def do_hand_in(self, state: State, action: HandIn) -> None:
        self.acting(state).pay(self.founder(state), state.title.privates[action.private].value)
        moves.buy_private(state, self.company, action.private)


def _equip(state: State, name: str) -> None:
    company = state.companies[name]
    company.tokens_owed = state.facts.tokens_by_size[str(company.size)] - 1
    company.spare_tokens = sum(state.title.privates[each].power == "station" for each in company.privates)
    close_privates(state, company, "ponzi")
    try_to_buy_tokens(state, company)


def close_privates(state: State, company: Company, power: str) -> None:
    for private in company.privates:
        if state.title.privates[private].power == power:
            state.close_private(private)


def try_to_buy_tokens(state: State, company: Company) -> None:
    if money.buy_tokens(state, company) and _is_in_haven(state, company.id):
        state.schedule(FreeToken(company.id, company.president or ""))


def _is_in_haven(state: State, company: str) -> bool:
    haven = state.facts.haven
    return haven is not None and [token.hex for token in state.tokens_of(company)] == [haven.hex]
