"""Plays the merger round: each company of two or five shares may convert, or merge with its equal."""

from collections.abc import Iterator

from titles.play.core import depot, market, shares
from titles.play.core.actions import BuyShare, Convert, LegalAction, Merge, Pass, SellShares
from titles.play.core.holders import Company
from titles.play.core.state import Actor, State, Step, player_actor
from titles.play.core.steps import CompanyStep, first_objection
from titles.play.family1817 import money, trading
from titles.play.family1817.takeover import LiftingTokens, close, take_over
from titles.rules.shares import PRESIDENTS, TREASURY
from titles.rules.tokens import token_rules

GROWN = {2: 5, 5: 10}
NEW_TOKENS = {5: 1, 10: 2}


def begin(state: State) -> None:
    state.round = f"MR {state.set_number}.{state.operating_round}"
    if "five_share_only" not in state.options:
        state.schedule(*(Growing(company.id) for company in market.operating_order(state)), MergerRound())


class MergerRound(Step):
    """This stays beneath the companies' turns, to record which have grown."""

    grown: frozenset[str] = frozenset()


class Growing(CompanyStep):
    doing = "convert, merge or pass"

    def cannot_grow(self, state: State, name: str) -> str | None:
        return trading.cannot_trade(state, name) or first_objection(
            state.companies[name].size not in GROWN and f"{name} already has ten shares",
            name in state.enclosing(MergerRound).grown
            and f"{name} has already converted or merged in this round",
        )

    def candidates(self, state: State) -> list[LegalAction]:
        return [Convert(), *(Merge(name) for name in state.companies)]

    def check_convert(self, state: State, action: Convert) -> str | None:
        return self.cannot_grow(state, self.company)

    def do_convert(self, state: State, action: Convert) -> None:
        company = self.acting(state)
        _issue(company)
        owned = company.spare_tokens + len(state.tokens_of(self.company))
        company.tokens_owed = min(NEW_TOKENS[company.size], token_rules(state.title).most - owned)
        self._follow_up(state)

    def check_merge(self, state: State, action: Merge) -> str | None:
        if objection := self.cannot_grow(state, self.company) or self.cannot_grow(state, action.company):
            return objection
        company = self.acting(state)
        target = state.companies[action.company]
        if target is company or target.size != company.size:
            return "a company merges only with another of the same size"
        if company.size == 5:
            largest = max(shares.held(company, seat) + shares.held(target, seat) for seat in state.players)
            return first_objection(largest < 2 and "no player would hold two shares")
        price = state.facts.market[_merged_space(state, company, target)]
        president = state.players[company.president or ""]
        poor = company.president != target.president and president.cash < price
        return first_objection(poor and f"{president.name} cannot pay {price} for the second share")

    def do_merge(self, state: State, action: Merge) -> None:
        company = self.acting(state)
        target = state.companies[action.company]
        market.put(state, company, _merged_space(state, company, target))
        if company.size == 2:
            _merge_twos(state, company, target)
        else:
            _merge_fives(state, company, target)
            self.cancel_shorts(company)
        take_over(state, company, target)
        close(state, target)
        self._follow_up(state, LiftingTokens(self.company), depot.Discarding())

    def cancel_shorts(self, company: Company) -> None:
        for holder in dict.fromkeys(company.shorts.values()):
            shares.cancel_shorts(company, holder)

    def _follow_up(self, state: State, *steps: Step) -> None:
        state.enclosing(MergerRound).grown |= {self.company}
        self.done = True
        dealing = Dealing(self.company, tuple(state.seats(self.acting(state).president)))
        state.schedule(*steps, dealing, Financing(self.company))


def _issue(company: Company) -> None:
    numbers = range(company.size - 1, GROWN[company.size] - 1)
    company.shares = company.shares.given(numbers, TREASURY)
    company.size = GROWN[company.size]


def _merged_space(state: State, company: Company, target: Company) -> int:
    total = market.price(state, company) + market.price(state, target)
    return market.space_for(state.facts.market, total if company.size == 2 else total // 2)


def _merge_twos(state: State, company: Company, target: Company) -> None:
    _issue(company)
    if company.president and target.president and company.president != target.president:
        state.players[company.president].pay(company, market.price(state, company))
        shares.hand_over(company, TREASURY, target.president)


def _merge_fives(state: State, company: Company, target: Company) -> None:
    """Shares and shorts convert one for one, wherever they are held."""
    company.size = 10
    spare = iter(range(4, 9))
    # A short counts as older than the share that came with it, which has the number before.
    certificates = target.shares | target.shorts
    oldest_first = sorted(certificates, key=lambda each: each - 1.5 * (each in target.shorts))
    for number in (PRESIDENTS, *oldest_first):
        if number in target.shorts:
            company.shorts = company.shorts.given([trading.next_number(company)], target.shorts[number])
        else:
            shares.give(company, next(spare, None) or trading.next_number(company), target.shares[number])
    shares.update_presidency(state, company)


class Dealing(CompanyStep):
    """Players act once round from the president, who may buy any number. Others buy one, or sell once."""

    players: tuple[str, ...]
    """These players have not finished."""

    doing = "buy or sell shares of the new company"

    def options(self, state: State, player: str) -> Iterator[LegalAction]:
        if not trading.cannot_buy(state, player, BuyShare(self.company)):
            yield BuyShare(self.company)
        if player != self.acting(state).president:
            yield from shares.sales(self.acting(state), player)

    def able(self, state: State) -> list[str]:
        return [player for player in self.order(state) if any(True for _ in self.options(state, player))]

    def order(self, state: State) -> list[str]:
        return [player for player in state.seats(self.acting(state).president) if player in self.players]

    def actor(self, state: State) -> Actor:
        return player_actor(self.able(state)[0])

    def choices(self, state: State) -> Iterator[LegalAction]:
        return (option for player in self.able(state)[:1] for option in self.options(state, player))

    def check_buy_share(self, state: State, action: BuyShare) -> str | None:
        if action != BuyShare(self.company):
            return f"only treasury shares of {self.company} are for sale"
        return trading.cannot_buy(state, self.able(state)[0], action)

    def do_buy_share(self, state: State, action: BuyShare) -> None:
        player = self.able(state)[0]
        trading.buy(state, player, action)
        if player != self.acting(state).president:
            self._leave(player)

    def check_sell_shares(self, state: State, action: SellShares) -> str | None:
        if action in self.choices(state):
            return None
        return f"only shares of {self.company} may be sold, and not by its president"

    def do_sell_shares(self, state: State, action: SellShares) -> None:
        player = self.able(state)[0]
        shares.sell(state, player, action)
        self._leave(player)

    def do_pass(self, state: State, action: Pass) -> None:
        self._leave(self.able(state)[0])

    def _leave(self, player: str) -> None:
        self.players = tuple(each for each in self.players if each != player)


class Financing(money.Borrowing):
    """A converted company then pays for its new tokens, or is liquidated."""

    def finish(self, state: State) -> None:
        company = self.acting(state)
        if company.tokens_owed and not money.buy_tokens(state, company, state.amount_of("subsidy", company)):
            money.liquidate(state, company)
            company.tokens_owed = 0  # they are never bought later
