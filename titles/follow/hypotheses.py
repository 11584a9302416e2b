"""What may have happened with no entry to show it, and the doubts that come of it."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from hexgrid.support.limits import Limit
from titles.follow.foresight import Foresight
from titles.model.doubts import Doubt, opposite, unbounded_doubt
from titles.model.state import GameState
from titles.rules import companies, moves, trains

SKIPPED = Limit("trains that leave the bank unseen at once", 100)
MAX_COMBINED = 6


class Wording(NamedTuple):
    key: str
    """A user says with this that it is so."""
    supposition: str
    denial: str
    evidence: str
    """This is what to look at on the site."""


class Hypothesis(ABC):
    @property
    @abstractmethod
    def wording(self) -> Wording: ...

    @property
    def key(self) -> str:
        return self.wording.key

    @abstractmethod
    def is_open(self, state: GameState) -> bool:
        """Tell whether it could still make a difference."""

    @abstractmethod
    def come_true(self, state: GameState) -> None: ...

    def is_likely(self, foresight: Foresight, ordinal: int) -> bool:
        """Tell whether the log after that entry suggests that it is so."""
        return False


@dataclass(frozen=True)
class Closure(Hypothesis):
    company: str

    @property
    def wording(self) -> Wording:
        id = self.company
        evidence = f"whether {id}'s tokens are on the map"
        return Wording(f"closed:{id}", f"{id} has closed", f"{id} is still open", evidence)

    def is_open(self, state: GameState) -> bool:
        return self.company in state.companies

    def come_true(self, state: GameState) -> None:
        companies.close(state, self.company)

    def is_likely(self, foresight: Foresight, ordinal: int) -> bool:
        return foresight.vanishes(self.company, ordinal)


@dataclass(frozen=True)
class Purchase(Hypothesis):
    """A company with no player to act for it has bought the bank's trains, up to this one."""

    company: str
    train: str
    version: str | None = None
    """It has bought the train as this, and by default as the cheapest."""

    @property
    def wording(self) -> Wording:
        return Wording(
            f"bought:{self.company}:{self.train}",
            f"{self.company} has bought the bank's trains up to {self.train}",
            f"train {self.train} is still in the bank",
            f"the phase and {self.company}'s trains",
        )

    def is_open(self, state: GameState) -> bool:
        return trains.is_in_depot(state, self.train)

    def come_true(self, state: GameState) -> None:
        catch_up_with(state, self.train, lambda train: moves.export_train(state, train, self.company))
        if self.is_open(state):
            versions = state.title.train_versions[self.train.rpartition("-")[0]]
            cheapest = min(versions, key=lambda name: state.title.trains[name].price or 0)
            moves.export_train(state, self.train, self.company, self.version or cheapest)


@dataclass(frozen=True)
class LaterPhase(Hypothesis):
    """A tile has been laid whose colour comes only with this phase."""

    phase: str

    @property
    def wording(self) -> Wording:
        name = f"phase {self.phase}"
        return Wording(f"phase:{self.phase}", f"{name} has begun", f"{name} has not begun", "the phase")

    def is_open(self, state: GameState) -> bool:
        return not state.has_reached(self.phase)

    def come_true(self, state: GameState) -> None:
        trains.start_phase(state, self.phase)

    def is_likely(self, foresight: Foresight, ordinal: int) -> bool:
        return True


def catch_up_with(state: GameState, train: str, taker: Callable[[str], object]) -> None:
    """Have `taker` take each train that must have left the bank before this one can."""
    count = 0
    while trains.is_in_depot(state, train) and (first := trains.next_train(state)) and first.id != train:
        opening = state.title.trains[train.rpartition("-")[0]].available_on
        if opening and state.has_reached(opening):
            break
        SKIPPED.check(count := count + 1)
        taker(first.id)


def supposing(state: GameState, hypotheses: Iterable[Hypothesis]) -> GameState:
    """Return a copy of the state in which these are so."""
    state = state.plain_copy()
    for hypothesis in hypotheses:
        hypothesis.come_true(state)
    return state


def with_doubts(state: GameState, questions: Sequence[Hypothesis], likely: Sequence[Hypothesis]) -> GameState:
    """Return a copy of the state in which the likely are so, with a doubt for each other combination."""
    taken = supposing(state, likely)
    is_too_many = len(questions) > MAX_COMBINED
    for size in range(1, 2 if is_too_many else len(questions) + 1):
        for otherwise in combinations(questions, size):
            other = supposing(state, [each for each in questions if (each in likely) != (each in otherwise)])
            taken.doubts += (_doubt(otherwise, likely, other),)
    if is_too_many:
        taken.doubts += (unbounded_doubt("The export leaves too much open to try every combination."),)
    return taken


def _doubt(
    otherwise: Sequence[Hypothesis], likely: Sequence[Hypothesis], state: GameState
) -> Doubt[GameState]:
    keys = tuple(opposite(each.key) if each in likely else each.key for each in otherwise)
    claims = [each.wording.denial if each in likely else each.wording.supposition for each in otherwise]
    evidence = " and ".join(dict.fromkeys(each.wording.evidence for each in otherwise))
    if_so = shlex.quote(",".join(keys))
    if_not = shlex.quote(",".join(map(opposite, keys)))
    return Doubt(
        keys,
        f"The export does not show whether {' and '.join(claims)}.",
        f"To settle it, look on the site at {evidence}; if it is so, solve with --assume {if_so}, "
        f"and if not, with --assume {if_not}.",
        state,
    )
