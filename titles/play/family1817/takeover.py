"""Holds what mergers and acquisitions share: one company takes over all that another has."""

from collections import Counter
from dataclasses import replace

from hexgrid.board import Token
from titles.play.core import depot
from titles.play.core.actions import LegalAction, RemoveToken
from titles.play.core.holders import Company
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep
from titles.rules.tokens import token_rules


def take_over(state: State, buyer: Company, target: Company) -> None:
    """Move cash, trains, loans, privates and tokens. The buyer may then be over its limits."""
    target.pay(buyer, target.cash)
    buyer.takeovers += 1
    buyer.trains += target.trains
    target.trains = ()
    buyer.privates += target.privates
    target.privates = ()
    buyer.loans += target.loans
    target.loans = 0
    theirs = state.tokens_of(target.id)
    ours = state.tokens_of(buyer.id)
    kept = [taken for token in theirs if (taken := token._replace(company=buyer.id)) not in ours]
    others = [token for token in state.board.tokens if token not in theirs]
    state.board = replace(state.board, tokens=(*others, *kept))
    buyer.spare_tokens += target.spare_tokens + len(theirs) - len(kept)
    state.look_at_map_afresh()


def close(state: State, company: Company) -> None:
    """Whatever it still has leaves play, and it may be founded anew."""
    company.pay(state.bank, company.cash)
    depot.lose_trains(state, company)
    state.found_no_slot -= {company.id}
    state.slot_freed = state.slot_freed or bool(state.tokens_of(company.id))
    state.board = state.board.without_tokens(state.tokens_of(company.id))
    del state.companies[company.id]


class LiftingTokens(CompanyStep):
    """No two tokens may be in one hex, and only so many on the map."""

    doing = "lift a token"
    lifts_tokens = True
    may_pass = False

    def excess(self, state: State) -> list[Token]:
        tokens = state.tokens_of(self.company)
        counts = Counter(token.hex for token in tokens)
        doubled = [token for token in tokens if counts[token.hex] > 1]
        return doubled or (tokens if len(tokens) > token_rules(state.title).most else [])

    def candidates(self, state: State) -> list[LegalAction]:
        return [RemoveToken(token.hex, token.city) for token in self.excess(state)]

    def check_remove_token(self, state: State, action: RemoveToken) -> str | None:
        if action not in self.candidates(state):
            return f"{self.company} has no token too many there"
        return None

    def do_remove_token(self, state: State, action: RemoveToken) -> None:
        state.board = state.board.without_tokens([Token(action.hex, action.city, self.company)])
        self.acting(state).spare_tokens += 1

    def finish(self, state: State) -> None:
        room = token_rules(state.title).most - len(state.tokens_of(self.company))
        self.acting(state).spare_tokens = min(self.acting(state).spare_tokens, room)
