"""Takes an action: from one state to the next."""

from titles.play.core.actions import Action, EndGame, IllegalAction
from titles.play.core.state import State
from titles.play.core.steps import advance, open_steps


def after(before: State, action: Action, replaying: bool = False) -> State:
    """The state at the next decision. Raises `IllegalAction` if the rules do not allow the action."""
    state = before.copy()
    state.replaying = replaying
    take(state, action)
    state.replaying = False
    return state


def take(state: State, action: Action) -> None:
    """As `after`, in a copy that nothing else holds."""
    if not state.steps:
        raise IllegalAction("the game is over")
    if isinstance(action, EndGame):
        state.steps.clear()
    else:
        _dispatch(state, action)
        advance(state)


def _dispatch(state: State, action: Action) -> None:
    waiting = state.steps[-1]
    step = (
        waiting
        if waiting.handles(action)
        else next((step for step in open_steps(state) if step.handles(action)), None)
    )
    if step is None:
        raise IllegalAction(f"{action.kind.replace('_', ' ')} is out of place: {state.what_is_due()}")
    if objection := step.objection(state, action):
        raise IllegalAction(objection)
    step.take(state, action)


def automatic(state: State) -> Action | None:
    """The next action, if it is one that exports record but that is no decision."""
    if not state.steps:
        return None
    return state.rules.automatic(state) or state.steps[-1].formality(state)
