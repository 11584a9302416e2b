"""Defines the common kinds of step, and plays the stack of them from one decision to the next."""

from collections.abc import Callable
from typing import Any

from titles.play.core.actions import Action, EndGame, IllegalAction
from titles.play.core.holders import Company
from titles.play.core.state import Actor, State, Step, player_actor


class PlayerStep(Step):
    player: str

    def actor(self, state: State) -> Actor:
        return player_actor(self.player)


class CompanyStep(Step):
    company: str

    def actor(self, state: State) -> Actor:
        return Actor("company", self.company, state.companies[self.company].president)

    def acting(self, state: State) -> Company:
        return state.companies[self.company]

    def wrong_company(self, company: str) -> str | None:
        if company != self.company:
            return f"it is {self.company} that acts, not {company}"
        return None


class PresidentsStep(CompanyStep):
    """In this step the company's president acts as a player."""

    def actor(self, state: State) -> Actor:
        return player_actor(self.acting(state).president or "")


class Automatic(Step):
    """This step happens with no decision: it calls its function."""

    function: Callable[..., None]
    arguments: tuple[Any, ...] = ()

    def waits(self, state: State) -> bool:
        return False

    def finish(self, state: State) -> None:
        self.function(state, *self.arguments)


class NewRound(Automatic):
    """This step begins a round."""


def after(before: State, action: Action, replaying: bool = False) -> State:
    """Return the state at the next decision. Raise `IllegalAction` if the rules do not allow the action."""
    state = before.copy()
    state.replaying = replaying
    take(state, action)
    state.replaying = False
    return state


def take(state: State, action: Action) -> None:
    """Take the action in a copy of the state that nothing else holds."""
    if not state.steps:
        raise IllegalAction("the game is over")
    if isinstance(action, EndGame):
        state.steps.clear()
        return
    step: Step | None = state.steps[-1]
    if not state.steps[-1].handles(action):
        step = next((step for step in open_steps(state) if step.handles(action)), None)
    if step is None:
        raise IllegalAction(f"{action.kind.replace('_', ' ')} is out of place: {state.what_is_due()}")
    if objection := step.objection(state, action):
        raise IllegalAction(objection)
    getattr(step, action.done_by)(state, action)
    advance(state)


def advance(state: State, keep: int = 0) -> None:
    """Play on to the next decision, or until only `keep` steps are left. With none left, the game is over."""
    while len(state.steps) > keep and (state.steps[-1].done or not state.steps[-1].waits(state)):
        state.steps.pop().finish(state)


def open_steps(state: State) -> list[Step]:
    """Return the waiting step, and any below it whose actions are open too."""
    waiting = state.steps[-1]
    if waiting.interrupts:
        return [waiting]
    return [waiting, *(step for step in state.steps[:-1] if step.offers_asides)]


def formality(state: State) -> Action | None:
    """Return the action that the site expects of a waiting step that has nothing to decide."""
    return state.steps[-1].formality(state) if state.steps else None


def automatic(state: State) -> Action | None:
    """Return the next action, if it is one that exports record but that is no decision."""
    return state.rules.automatic(state) if state.steps else None


def first_objection(*objections: str | bool | None) -> str | None:
    """Return the first objection that holds, of several written as `condition and "reason"`."""
    return next(map(str, filter(None, objections)), None)
