"""Founding a company: its auction, home, size, privates and tokens."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import market, shares, tokens
from titles.play.actions import Bid, ChooseSize, HandIn, Option, Pass, PlaceToken, Priced
from titles.play.auction import Auction
from titles.play.family1817 import money
from titles.play.state import MARKET, TREASURY, Corporation, State
from titles.play.steps import Actor, CompanyStep, Step, Then, player_actor


def private_sums(s: State, privates: tuple[str, ...]) -> set[int]:
    """What each choice of these privates is worth."""
    sums = {0}
    for private in privates:
        sums |= {total + s.title.privates[private].value for total in sums}
    return sums


@dataclass
class FoundingAuction(Auction):
    """A bid must come to the face value of some of the bidder's privates, plus cash in hand."""

    @classmethod
    def opened_by(cls, s: State, player: str, company: str) -> "FoundingAuction":
        return cls(company, tuple(s.seats(player)), s.facts.least_bid)

    def most(self, s: State, player: str) -> int:
        if shares.certificates(s, player) >= shares.certificate_limit(s):
            return 0
        return min(
            s.players[player].cash + max(private_sums(s, s.players[player].privates)), s.facts.most_bid
        )

    def candidates(self, s: State) -> list[Option]:
        player = s.players[self.bidders[0]]
        ranges: list[Priced] = []
        for value in sorted(private_sums(s, player.privates)):
            least, most = max(value, self.least), min(value + player.cash, self.most(s, player.id))
            if ranges and least <= ranges[-1].most + self.multiple:
                least = ranges.pop().action.price
            if least <= most:
                ranges.append(Priced(Bid(self.lot, least), most - most % self.multiple, self.multiple))
        return [*ranges]

    def check_bid(self, s: State, action: Bid) -> str | None:
        player = s.players[self.bidders[0]]
        payable = any(0 <= action.price - value <= player.cash for value in private_sums(s, player.privates))
        return super().check_bid(s, action) or (
            None if payable else "no choice of privates and cash makes that bid"
        )

    def won(self, s: State, winner: str) -> None:
        company = s.companies[self.lot] = Corporation(id=self.lot, size=2, shares={shares.PRESIDENTS: winner})
        market.put(s, company, market.space_for(s.facts.market, self.high // 2))
        if s.facts.bank_founds_companies:
            s.players[winner].pay(s.bank, self.high)
            s.bank.pay(company, market.price(s, company) * 5 // 2)
        else:
            s.players[winner].pay(company, self.high)
        s.schedule(Sizing(self.lot), HandingIn(self.lot), Then(_equip, self.lot))


@dataclass
class FreeToken(Step):
    """A token in any free slot on the map: a home, or the second token of a company founded in the haven."""

    company: str
    player: str

    doing = "place a token in any free city"
    may_pass = False
    interrupts = True

    def actor(self, s: State) -> Actor:
        return Actor("company", self.company, self.player)

    def candidates(self, s: State) -> list[Option]:
        return [*tokens.placings(tokens.free_cities(s.board, self.company))]

    def waits(self, s: State) -> bool:
        return bool(self.candidates(s))

    def choices(self, s: State) -> Iterator[Option]:
        return iter(self.candidates(s))

    def check_place_token(self, s: State, action: PlaceToken) -> str | None:
        return tokens.cannot_place(s.board, self.company, action, tokens.free_cities(s.board, self.company))

    def do_place_token(self, s: State, action: PlaceToken) -> None:
        if s.tokens_of(self.company):
            s.companies[self.company].spare_tokens -= 1
        s.board = s.board.place_token(action.hex, self.company, action.city)
        self.done = True


@dataclass
class FoundersStep(CompanyStep):
    def actor(self, s: State) -> Actor:
        return player_actor(self.it(s).president or "")


@dataclass
class Sizing(FoundersStep):
    size: int = 0

    doing = "choose the company's size"
    may_pass = False

    def waits(self, s: State) -> bool:
        return len(s.stage.sizes) > 1

    def candidates(self, s: State) -> list[Option]:
        return [ChooseSize(size) for size in s.stage.sizes]

    def check_choose_size(self, s: State, action: ChooseSize) -> str | None:
        if action.shares == 2 and _is_in_haven(s, self.company):
            return "a company founded there must have five or ten shares"
        return None if action.shares in s.stage.sizes else f"phase {s.phase} has no companies of that size"

    def do_choose_size(self, s: State, action: ChooseSize) -> None:
        self.size, self.done = action.shares, True

    def finish(self, s: State) -> None:
        company = self.it(s)
        company.size = self.size or s.stage.sizes[0]
        company.shares |= dict.fromkeys(
            range(1, company.size - 1), MARKET if s.facts.bank_founds_companies else TREASURY
        )


@dataclass
class HandingIn(FoundersStep):
    """The company pays face value for each private. The founder must go on until out of debt."""

    doing = "hand in privates"

    def candidates(self, s: State) -> list[Option]:
        return [HandIn(private) for private in s.players[self.actor(s).id].privates]

    def check_pass(self, s: State, action: Pass) -> str | None:
        return "privates must be handed in to cover the bid" if s.players[self.actor(s).id].cash < 0 else None

    def check_hand_in(self, s: State, action: HandIn) -> str | None:
        player = s.players[self.actor(s).id]
        if action.private not in player.privates:
            return f"{player.name} does not have {action.private}"
        value, others = s.title.privates[action.private].value, tuple(set(player.privates) - {action.private})
        if not any(-player.cash <= value + more <= self.it(s).cash for more in private_sums(s, others)):
            return f"{self.company} cannot pay for {action.private} and for privates enough to cover the bid"
        return None

    def do_hand_in(self, s: State, action: HandIn) -> None:
        self.it(s).pay(s.players[self.actor(s).id], s.title.privates[action.private].value)
        s.give_private(action.private, self.it(s))


def _equip(s: State, name: str) -> None:
    company = s.companies[name]
    company.tokens_owed = s.facts.tokens_by_size[str(company.size)] - 1
    company.spare_tokens = sum(s.title.privates[private].power == "station" for private in company.privates)
    try_to_buy_tokens(s, company)


def try_to_buy_tokens(s: State, company: Corporation) -> None:
    if money.buy_tokens(s, company) and _is_in_haven(s, company.id):
        s.schedule(FreeToken(company.id, company.president or ""))


def _is_in_haven(s: State, company: str) -> bool:
    return s.facts.haven is not None and [token.hex for token in s.tokens_of(company)] == [s.facts.haven.hex]
