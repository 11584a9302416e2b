"""18MEX: the one company that merges into the national railway."""

from dataclasses import dataclass

from hexgrid.board import Token
from titles.exports.entries import Entry
from titles.follow.foresight import Foresight
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Closure, Wording
from titles.follow.state import FollowedState
from titles.model.state import GameState, Moment
from titles.rules import companies
from titles.rules.state_railway import state_railway
from titles.rules.tokens import with_token

MERGER = "5"
CANDIDATES = ("CHI", "MC", "MEX", "SPM", "UdY")
"""They are offered the merger in this order."""
EXCHANGE_TOKENS = 2


def merge(state: GameState, id: str) -> list[Token]:
    """Merge the company, and return its tokens among which the national railway must choose one more."""
    railway = state_railway(state)
    companies.place_home(state, id)
    companies.hand_over(state, id, railway, resting=id in state.had_turn)
    home = state.title.company_facts(id).home
    tokens = sorted(state.tokens_of(id), key=lambda token: token.hex != home)
    wanted = [token for token in tokens if token._replace(company=railway) not in state.board.tokens]
    taken = wanted
    if len(wanted) > EXCHANGE_TOKENS:
        taken = [token for token in wanted if token.hex == home]
    for token in taken:
        companies.replace_token(state, token, railway)
    companies.close(state, id)
    return wanted[len(taken) :]


@dataclass(frozen=True)
class Merger(Closure):
    """Every candidate has been parred, and the log does not show which of them had not floated."""

    is_last: bool = False

    @property
    def wording(self) -> Wording:
        return super().wording._replace(
            supposition=f"{self.company} has merged into the national railway",
            evidence=f"whose token is on {self.company}'s home",
        )

    def come_true(self, state: GameState) -> None:
        merge(state, self.company)

    def is_likely(self, foresight: Foresight, ordinal: int) -> bool:
        return self.is_last


class Mexico(Family):
    entry_types = ("merge",)

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.railway = state_railway(state)
        self.declined: set[str] | None = None
        """These companies have declined to merge. It is None unless the question is open."""
        self.to_choose_from: list[Token] = []

    def before(self, entry: Entry) -> Part | None:
        if self.declined is not None and entry.actor == "company":
            may_answer = entry.entity not in self.declined and entry.entity in (*CANDIDATES, self.railway)
            if entry.type == "merge" or (entry.type == "pass" and may_answer):
                self.declined |= {entry.entity} - {self.railway}
                return Part.ASIDE
        if entry.type != "discard_train" and not entry.is_remark:
            self.at_end(None)
        return None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "merge":
            self.declined = None
            self.to_choose_from = merge(state, state.title.company(entry.text("corporation")))
        elif entry.type == "assign":
            for hex, city, _ in self.to_choose_from:
                if hex == entry.text("target"):
                    state.board = with_token(state.board, self.railway, state.board.city(hex, city))
        return entry.type == "assign"

    def after(self, moment: Moment) -> None:
        if moment.first_of_type == MERGER and self._has_floated(self.railway):
            self.declined = set()

    def at_end(self, company: str | None) -> None:
        """Merge the last company that has not floated, as happens with no entry if all decline."""
        state = self.state
        if self.declined is None:
            return
        self.declined = None
        unfloated = [id for id in CANDIDATES if not self._has_floated(id)]
        if unparred := [id for id in unfloated if not state.ledger.is_parred(id)]:
            merge(state, unparred[-1])
            return
        silent = [id for id in unfloated if not state.foresight.lives_on(id, state.ordinal - 1)]
        for id in silent:
            state.note_possible_closure(Merger(id, is_last=id == silent[-1]))

    def _has_floated(self, id: str) -> bool:
        company = self.state.companies.get(id)
        return company is not None and (company.operated or self.state.ledger.has_floated(id))
