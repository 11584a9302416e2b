"""What mergers and acquisitions share: one company takes over all that another has."""

from collections import Counter
from dataclasses import dataclass, replace

from hexgrid.board import Token
from titles.play import depot
from titles.play.actions import Option, RemoveToken
from titles.play.state import Corporation, State
from titles.play.steps import CompanyStep, Step


def take_over(s: State, buyer: Corporation, target: Corporation) -> list[Step]:
    """Move cash, trains, loans, privates and tokens. Returns the steps that bring the buyer within limits."""
    target.pay(buyer, target.cash)
    buyer.trains, target.trains = buyer.trains + target.trains, ()
    buyer.privates, target.privates = buyer.privates + target.privates, ()
    buyer.loans, target.loans = buyer.loans + target.loans, 0
    theirs, ours = s.tokens_of(target.id), s.tokens_of(buyer.id)
    kept = [it for token in theirs if (it := token._replace(company=buyer.id)) not in ours]
    s.board = replace(s.board, tokens=(*(token for token in s.board.tokens if token not in theirs), *kept))
    buyer.spare_tokens += target.spare_tokens + len(theirs) - len(kept)
    return [LiftingTokens(buyer.id), depot.Discarding()]


def close(s: State, company: Corporation) -> None:
    """Whatever it still has leaves play, and it may be founded anew."""
    company.pay(s.bank, company.cash)
    s.board = s.board.without_tokens(s.tokens_of(company.id))
    del s.companies[company.id]


@dataclass
class LiftingTokens(CompanyStep):
    """No two tokens may be in one hex, and only so many on the map."""

    doing = "lift a token"
    may_pass = False

    def excess(self, s: State) -> list[Token]:
        tokens = s.tokens_of(self.company)
        counts = Counter(token.hex for token in tokens)
        doubled = [token for token in tokens if counts[token.hex] > 1]
        return doubled or (tokens if len(tokens) > s.facts.most_tokens else [])

    def candidates(self, s: State) -> list[Option]:
        return [RemoveToken(token.hex, token.city) for token in self.excess(s)]

    def check_remove_token(self, s: State, action: RemoveToken) -> str | None:
        return None if action in self.candidates(s) else f"{self.company} has no token too many there"

    def do_remove_token(self, s: State, action: RemoveToken) -> None:
        s.board = s.board.without_tokens([Token(action.hex, action.city, self.company)])
        self.it(s).spare_tokens += 1

    def finish(self, s: State) -> None:
        company = self.it(s)
        company.spare_tokens = min(company.spare_tokens, s.facts.most_tokens - len(s.tokens_of(self.company)))
