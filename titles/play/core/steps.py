"""The common kinds of step, and how the stack of them is played."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from titles.play.core.holders import Company
from titles.play.core.state import Actor, State, Step


@dataclass
class CompanyStep(Step):
    company: str

    def actor(self, state: State) -> Actor:
        return Actor("company", self.company, state.companies[self.company].president)

    def acting(self, state: State) -> Company:
        return state.companies[self.company]

    def wrong_company(self, company: str) -> str | None:
        return None if company == self.company else f"it is {self.company} that acts, not {company}"


@dataclass(init=False)
class Event(Step):
    """Something that happens with no decision."""

    event: Callable[..., None]
    arguments: tuple[Any, ...]

    def __init__(self, event: Callable[..., None], *arguments: Any) -> None:
        self.event, self.arguments, self.done = event, arguments, True

    def finish(self, state: State) -> None:
        self.event(state, *self.arguments)


class NewRound(Event):
    """An event that begins a round."""


def advance(state: State, keep: int = 0) -> None:
    """Play on to the next decision, or until only `keep` steps are left. With none left, the game is over."""
    while len(state.steps) > keep and (state.steps[-1].done or not state.steps[-1].waits(state)):
        state.steps.pop().finish(state)


def open_steps(state: State) -> list[Step]:
    """The waiting step, and any below it whose actions are open too."""
    waiting = state.steps[-1]
    return (
        [waiting]
        if waiting.interrupts
        else [waiting, *(step for step in state.steps[:-1] if step.offers_asides)]
    )


def first_objection(*objections: str | bool | None) -> str | None:
    """The first objection that holds, of several written as `condition and "reason"`."""
    for objection in objections:
        if objection:
            return str(objection)
    return None
