"""A game is a stack of steps. The one on top either waits for a decision, or finishes by itself.

A step deals with an action in two methods named after it. `check_bid` returns why the bid is illegal, or
None; `do_bid` carries it out. The legal actions are the step's `candidates` that pass their check, so
listing and checking cannot disagree.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from titles.play.actions import Action, Option, Pass, Priced
from titles.play.state import Corporation, State


class Actor(NamedTuple):
    kind: Literal["player", "company"]
    id: str
    player: str | None
    """Who decides: the player, or the company's president."""


def player_actor(player: str) -> Actor:
    return Actor("player", player, player)


@dataclass
class Step:
    done: bool = field(default=False, kw_only=True)

    doing: ClassVar[str] = ""
    """Completes "It is X's turn to …"."""
    may_pass: ClassVar[bool] = True
    offers_asides: ClassVar[bool] = False
    """Whether its actions are open while the steps above it wait, as a loan is throughout a turn."""
    interrupts: ClassVar[bool] = False
    """Whether it shuts those out."""

    def actor(self, s: State) -> Actor:
        raise NotImplementedError

    def candidates(self, s: State) -> Iterable[Option]:
        """Every legal action but passing, perhaps among others."""
        return ()

    def waits(self, s: State) -> bool:
        """A step with nothing to decide is skipped."""
        return any(True for _ in self.choices(s))

    def finish(self, s: State) -> None:
        """What happens by itself as the step ends."""

    def check_pass(self, s: State, action: Pass) -> str | None:
        return None if self.may_pass else f"passing is not allowed when it is time to {self.doing}"

    def do_pass(self, s: State, action: Pass) -> None:
        self.done = True

    def handles(self, action: Action) -> bool:
        return hasattr(self, f"do_{action.kind}")

    def objection(self, s: State, action: Action) -> str | None:
        check: Callable[[State, Action], str | None] | None = getattr(self, f"check_{action.kind}", None)
        return check(s, action) if check else None

    def take(self, s: State, action: Action) -> None:
        getattr(self, f"do_{action.kind}")(s, action)

    def choices(self, s: State) -> Iterator[Option]:
        for option in self.candidates(s):
            action = option.action if isinstance(option, Priced) else option
            if (not isinstance(option, Priced) or option.prices) and not self.objection(s, action):
                yield option


@dataclass
class CompanyStep(Step):
    company: str

    def actor(self, s: State) -> Actor:
        return Actor("company", self.company, s.companies[self.company].president)

    def it(self, s: State) -> Corporation:
        return s.companies[self.company]

    def wrong_company(self, company: str) -> str | None:
        return None if company == self.company else f"it is {self.company} that acts, not {company}"


@dataclass(init=False)
class Then(Step):
    """Something that happens with no decision."""

    event: Callable[..., None]
    arguments: tuple[Any, ...]

    def __init__(self, event: Callable[..., None], *arguments: Any) -> None:
        self.event, self.arguments, self.done = event, arguments, True

    def finish(self, s: State) -> None:
        self.event(s, *self.arguments)


def advance(s: State, keep: int = 0) -> None:
    """Play on to the next decision, or until only `keep` steps are left. With none left, the game is over."""
    while len(s.steps) > keep and (s.steps[-1].done or not s.steps[-1].waits(s)):
        s.steps.pop().finish(s)


def open_steps(s: State) -> list[Step]:
    """The waiting step, and any below it whose actions are open too."""
    waiting = s.steps[-1]
    return [waiting] if waiting.interrupts else [waiting, *(it for it in s.steps[:-1] if it.offers_asides)]


def first(*objections: str | bool | None) -> str | None:
    """The first objection that holds, of several written as `condition and "reason"`."""
    return next((objection for objection in objections if isinstance(objection, str) and objection), None)
