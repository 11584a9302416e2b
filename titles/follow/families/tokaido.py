"""18Tokaido: the seed may take a company out, one private becomes a token, and a diesel ends the set."""

from titles.follow.hooks import Family
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.model.state import Moment

TOKEN_PRIVATE = "SMT"
TOKEN_PRICE = 40
LAST_TRAIN = "D"


class TokaidoLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.placed_before_gift: dict[str, int] = {}
        """The company had placed this many tokens when it bought the private."""

    def give_token(self, id: str) -> None:
        """Give the company one more token, which is the next that it places."""
        self.account(id).extra_tokens += 1
        self.placed_before_gift[id] = len(self.state.tokens_of(id))

    def token_cost(self, id: str) -> int:
        if self.placed_before_gift.get(id) == len(self.state.tokens_of(id)):
            return TOKEN_PRICE
        return super().token_cost(id)


class Tokaido(Family):
    ledger_type = TokaidoLedger
    ledger: TokaidoLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        if state.random and len(self.ledger.seats) < 4 and "no_corporation_discard" not in state.options:
            others = list(state.title.companies)[1:]
            state.removed |= {others[state.random.draw() % len(others)]}

    def after(self, moment: Moment) -> None:
        if moment.on == "private bought" and moment.private == TOKEN_PRIVATE and moment.company:
            self.ledger.give_token(moment.company)
        elif moment.first_of_type == LAST_TRAIN:
            self.state.set_length = self.state.rounds_in_set
