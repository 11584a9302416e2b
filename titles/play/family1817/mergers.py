"""The merger round: each company of two or five shares may convert, or merge with its equal."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import market, shares
from titles.play.actions import BuyShare, Convert, Merge, Option, Pass, SellShares
from titles.play.family1817 import money, trading
from titles.play.family1817.takeover import close, take_over
from titles.play.state import TREASURY, Corporation, State
from titles.play.steps import Actor, CompanyStep, Step, first, player_actor

GROWN = {2: 5, 5: 10}
NEW_TOKENS = {5: 1, 10: 2}


def begin(s: State) -> None:
    s.round = f"MR {s.turn}.{s.operating_round}"
    if "five_share_only" not in s.options:
        s.schedule(MergerRound(tuple(company.id for company in market.operating_order(s))))


@dataclass
class MergerRound(Step):
    waiting: tuple[str, ...]
    grown: frozenset[str] = frozenset()

    def finish(self, s: State) -> None:
        if self.waiting:
            name, self.waiting = self.waiting[0], self.waiting[1:]
            s.schedule(*([Growing(name)] if name in s.companies else []), self)


@dataclass
class Growing(CompanyStep):
    doing = "convert, merge or pass"

    def round(self, s: State) -> MergerRound:
        return next(step for step in s.steps if isinstance(step, MergerRound))

    def cannot_grow(self, s: State, name: str) -> str | None:
        return trading.cannot_trade(s, name) or first(
            s.companies[name].size not in GROWN and f"{name} already has ten shares",
            name in self.round(s).grown and f"{name} has already converted or merged in this round",
        )

    def candidates(self, s: State) -> list[Option]:
        return [Convert(), *(Merge(name) for name in s.companies)]

    def check_convert(self, s: State, action: Convert) -> str | None:
        return self.cannot_grow(s, self.company)

    def do_convert(self, s: State, action: Convert) -> None:
        company = self.it(s)
        _issue(company)
        owned = company.spare_tokens + len(s.tokens_of(self.company))
        company.tokens_owed = min(NEW_TOKENS[company.size], s.facts.most_tokens - owned)
        self._follow_up(s, [])

    def check_merge(self, s: State, action: Merge) -> str | None:
        if objection := self.cannot_grow(s, self.company) or self.cannot_grow(s, action.company):
            return objection
        company, target = self.it(s), s.companies[action.company]
        if target is company or target.size != company.size:
            return "a company merges only with another of the same size"
        if company.size == 5:
            largest = max(shares.held(company, player) + shares.held(target, player) for player in s.players)
            return None if largest >= 2 else "no player would hold two shares"
        price = s.facts.market[_merged_space(s, company, target)]
        president = s.players[company.president or ""]
        poor = company.president != target.president and president.cash < price
        return f"{president.name} cannot pay {price} for the second share" if poor else None

    def do_merge(self, s: State, action: Merge) -> None:
        company, target = self.it(s), s.companies[action.company]
        market.put(s, company, _merged_space(s, company, target))
        merge = _merge_twos if company.size == 2 else _merge_fives
        merge(s, company, target)
        steps = take_over(s, company, target)
        close(s, target)
        self._follow_up(s, steps)

    def _follow_up(self, s: State, steps: list[Step]) -> None:
        self.round(s).grown |= {self.company}
        self.done = True
        s.schedule(
            *steps, Dealing(self.company, tuple(s.seats(self.it(s).president))), Financing(self.company)
        )


def _issue(company: Corporation) -> None:
    numbers = range(company.size - 1, GROWN[company.size] - 1)
    company.shares |= dict.fromkeys(numbers, TREASURY)
    company.size = GROWN[company.size]


def _merged_space(s: State, company: Corporation, target: Corporation) -> int:
    total = market.price(s, company) + market.price(s, target)
    return market.space_for(s.facts.market, total if company.size == 2 else total // 2)


def _merge_twos(s: State, company: Corporation, target: Corporation) -> None:
    _issue(company)
    if company.president and target.president and company.president != target.president:
        s.players[company.president].pay(company, market.price(s, company))
        shares.hand_over(company, TREASURY, target.president)


def _merge_fives(s: State, company: Corporation, target: Corporation) -> None:
    """Shares and shorts convert one for one, wherever they are held."""
    company.size, spare = 10, list(range(4, 9))
    # A short counts as older than the share that came with it, which has the number before.
    oldest_first = sorted(target.shares | target.shorts, key=lambda it: 2 * it - 3 * (it in target.shorts))
    for number in (shares.PRESIDENTS, *oldest_first):
        if number in target.shorts:
            company.shorts[trading.next_number(company)] = target.shorts[number]
        else:
            company.shares[spare.pop(0) if spare else trading.next_number(company)] = target.shares[number]
    shares.settle_presidency(s, company)
    for holder in dict.fromkeys(company.shorts.values()):
        shares.cancel_shorts(company, holder)


@dataclass
class Dealing(CompanyStep):
    """Once round from the president, who may buy any number; others buy one share, or make one sale."""

    players: tuple[str, ...]

    doing = "buy or sell shares of the new company"

    def options(self, s: State, player: str) -> Iterator[Option]:
        if not trading.cannot_buy(s, player, BuyShare(self.company)):
            yield BuyShare(self.company)
        if player != self.it(s).president:
            yield from shares.sales(self.it(s), player)

    def able(self, s: State) -> list[str]:
        return [player for player in self.players if any(True for _ in self.options(s, player))]

    def actor(self, s: State) -> Actor:
        return player_actor(self.able(s)[0])

    def choices(self, s: State) -> Iterator[Option]:
        return (option for player in self.able(s)[:1] for option in self.options(s, player))

    def check_buy_share(self, s: State, action: BuyShare) -> str | None:
        if action != BuyShare(self.company):
            return f"only treasury shares of {self.company} are for sale"
        return trading.cannot_buy(s, self.able(s)[0], action)

    def do_buy_share(self, s: State, action: BuyShare) -> None:
        player = self.able(s)[0]
        trading.buy(s, player, action)
        if player != self.it(s).president:
            self._leave(player)

    def check_sell_shares(self, s: State, action: SellShares) -> str | None:
        if action in self.choices(s):
            return None
        return f"only shares of {self.company} may be sold, and not by its president"

    def do_sell_shares(self, s: State, action: SellShares) -> None:
        player = self.able(s)[0]
        shares.sell(s, self.it(s), player, action.count, action.numbers)
        self._leave(player)

    def do_pass(self, s: State, action: Pass) -> None:
        self._leave(self.able(s)[0])

    def _leave(self, player: str) -> None:
        self.players = tuple(each for each in self.players if each != player)


@dataclass
class Financing(money.Borrowing):
    """A converted company then pays for its new tokens, or is liquidated."""

    def finish(self, s: State) -> None:
        company = self.it(s)
        if company.tokens_owed and not money.buy_tokens(s, company):
            money.liquidate(s, company)
