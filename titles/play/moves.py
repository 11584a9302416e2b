"""This module turns a `Move` into the action that makes it in a whole game."""

from hexgrid.support.errors import BadInput
from titles.model.move import Move, MoveLike
from titles.play.core import actions as act
from titles.play.core import depot
from titles.play.core.actions import Action, IllegalAction
from titles.play.core.state import State
from titles.play.core.steps import open_steps


def action_for(state: State, move: Move) -> Action:
    try:
        move.check()
        return _action_for(state, move)
    except BadInput as error:
        raise IllegalAction(str(error)) from None


def _action_for(state: State, move: Move) -> Action:
    hex = state.title.hex(move.hex) if move.hex else ""
    match move.kind:
        case "tile":
            return act.LayTile(hex, state.title.tile(move.tile).name, move.rotation or 0, move.private)
        case "token":
            return act.PlaceToken(hex, state.board.only_city(hex) if move.city is None else move.city)
        case "pass":
            return act.OpenPass(hex, move.private)
        case "marker":
            return act.PlaceBridge(move.private or "", hex)
        case "private":
            return act.BuyPrivate(move.private or "", move.cost)
        case "loan":
            return act.TakeLoan(state.steps[-1].actor(state).id)
        case "train":
            return _purchase(state, move)
    return _listed(state, move)


def _listed(state: State, move: Move) -> Action:
    """Return the legal action that makes the move, for a kind of move that only one title has."""
    for step in open_steps(state):
        for action in step.choices(state):
            if (
                isinstance(action, Action)
                and isinstance(action, MoveLike)
                and action.as_move().deed == move.deed
            ):
                return action
    raise IllegalAction(f"no {move.kind} move is open: {state.what_is_due()}")


def _purchase(state: State, move: Move) -> act.BuyTrain:
    """Return the purchase of the train that the move names, or else of the bank's next of that name."""
    if state.to_move is None:
        raise IllegalAction(f"a train is out of place: {state.what_is_due()}")
    name = state.title.train(move.train).name
    offers = list(depot.bank_offers(state, state.companies[state.to_move]))
    discards = {card.id for card in state.discards}
    for offer in sorted(offers, key=lambda offer: offer.train in discards):
        if offer.as_move().train == name and move.train_id in (None, offer.train):
            return offer
    if move.train_id is None:
        raise IllegalAction(f"the bank has no {name}-train on sale")
    return act.BuyTrain(state.to_move, move.train_id, move.cost)


def comes_later(state: State, action: Action) -> bool:
    """Tell whether a company is in its turn, and must pass the present step before it can take the action."""
    if not state.steps or any(step.handles(action) for step in open_steps(state)):
        return False
    step = state.steps[-1]
    return step.actor(state).id == state.to_move and not step.objection(state, act.Pass())
