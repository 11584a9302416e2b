"""18MEX: the one company that merges into the national railway."""

from dataclasses import dataclass

from titles.exports.entries import Entry
from titles.follow.families.state_railway import state_railway
from titles.follow.follower import Follower
from titles.follow.layout import HOME, City, Piece
from titles.follow.ledger import Happening, Ledger
from titles.follow.suspicions import Closure, Suspicion

MERGER = "5-0"
CANDIDATES = ("CHI", "MC", "MEX", "SPM", "UdY")
"""In the order in which they are offered."""
EXCHANGE_TOKENS = 2


def merge(ledger: Ledger, company: str, has_run: bool = False) -> list[City]:
    """Returns the cities among which the national railway must choose one for its last token."""
    state, layout = state_railway(ledger), ledger.layout
    ledger.place_home(company)
    ledger.hand_over(company, state, resting=has_run)
    tokens = sorted(
        layout.tokens_of(company), key=lambda token: token[0].slots[token[1]] != Piece(company, HOME)
    )
    wanted = [(city, slot) for city, slot in tokens if city.slot_of(state) is None]
    has_home = bool(wanted) and wanted[0] == tokens[0]
    taken = wanted if len(wanted) <= EXCHANGE_TOKENS else wanted[:1] if has_home else []
    ledger.close(company)
    for city, slot in taken:
        layout.put(city, slot, Piece(state))
    return [city for city, _ in wanted[len(taken) :]]


@dataclass(frozen=True)
class Merger(Closure):
    """Every candidate has been parred, and the log does not show which of them had not floated."""

    @property
    def supposition(self) -> str:
        return f"{self.company} has merged into the national railway"

    @property
    def evidence(self) -> str:
        return f"whose token is on {self.company}'s home"

    def come_true(self, ledger: Ledger) -> None:
        merge(ledger, self.company)


class Mexico(Follower):
    def set_up(self) -> None:
        self.state = state_railway(self.ledger)
        self.answered: set[str] | None = None
        """The companies that have declined to merge, while the question is open."""
        self.to_choose_from: list[City] = []
        super().set_up()

    def happen(self, happening: Happening) -> None:
        super().happen(happening)
        if happening.on == "train" and happening.train == MERGER and self._has_floated(self.state):
            self.answered = set()

    def _has_floated(self, company: str) -> bool:
        return company in self.ledger.firms and (
            self.ledger.firms[company].turns > 0 or self.is_afloat(company)
        )

    def notice(self, action: Entry) -> None:
        if self.answered is not None and action.actor == "company":
            may_answer = action.entity not in self.answered and action.entity in (*CANDIDATES, self.state)
            if action.type == "merge" or (action.type == "pass" and may_answer):
                self.answered |= {action.entity} - {self.state}
                return
        if action.type not in ("discard_train", "message", "log") and not action.type.startswith("program_"):
            self.wind_up(None)
        super().notice(action)

    def on_merge(self, action: Entry) -> None:
        company = self.title.company(action.text("corporation"))
        self.answered, self.to_choose_from = None, merge(self.ledger, company, company in self.had_turn)

    def wind_up(self, company: str | None) -> None:
        """If all decline, the last company that is offered merges with no action."""
        if self.answered is None:
            return
        self.answered = None
        unfloated = [id for id in CANDIDATES if not self._has_floated(id)]
        if unparred := [
            id for id in unfloated if id not in self.ledger.firms or not self.ledger.firms[id].percent_sold
        ]:
            merge(self.ledger, unparred[-1])
            return
        for id in unfloated:
            self.suspect(Merger(id))

    def is_likely(self, suspicion: Suspicion) -> bool:
        return suspicion is [None, *self.suspicions.values()][-1]

    def on_assign(self, action: Entry) -> None:
        for city in self.to_choose_from:
            if city.hex == action.text("target"):
                self.ledger.layout.place(city, Piece(self.state))
