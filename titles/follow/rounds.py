"""Tells rounds and turns apart, which no entry marks, and makes the changes that come with them."""

from titles.exports.entries import Entry
from titles.follow.hooks import Part
from titles.follow.hypotheses import Closure
from titles.follow.state import DIVIDEND, LAY, PURCHASE, RUN, FollowedState
from titles.model.state import Moment, Turn
from titles.rules import companies, trains
from titles.rules.events import announce

_STAGES = {"lay_tile": LAY, "run_routes": RUN, "dividend": DIVIDEND, "buy_train": PURCHASE}
_OF_A_TURN = {*_STAGES, "place_token", "buy_company", "pass"}
_OF_A_STOCK_ROUND = {"pass", "par", "bid", "buy_shares", "buy_company"}


def usual_part(state: FollowedState, entry: Entry) -> Part:
    if entry.actor == "player" and entry.type in _OF_A_STOCK_ROUND:
        return Part.STOCK_ROUND
    if entry.actor != "company" or entry.type not in _OF_A_TURN or has_extra_run(state, entry.entity):
        return Part.ASIDE
    if entry.type == "dividend" and entry.entity != state.to_move:
        return Part.ASIDE
    company = state.companies.get(entry.entity)
    chooses_home = entry.type == "place_token" and not (company and company.has_home) and not state.lifted
    lays_home = entry.type == "lay_tile" and state.just_parred == entry.entity and state.rules.homes == "par"
    return Part.ASIDE if (chooses_home or lays_home) and not state.is_operating else Part.TURN


def move_on(state: FollowedState, entry: Entry, part: Part) -> None:
    """Move on to the round, the turn and the stage that the entry belongs to."""
    if part is Part.STOCK_ROUND:
        _begin_stock_round(state)
    elif part is Part.TURN:
        stage = _STAGES.get(entry.type)
        goes_back = stage is not None and (stage < state.stage or stage == state.stage == RUN)
        if entry.entity != state.to_move or goes_back:
            begin_turn(state, entry.entity)
        if stage is not None:
            state.stage = stage
        if state.stage > RUN:
            finish_run(state)


def has_extra_run(state: FollowedState, id: str) -> bool:
    flags = state.companies[id].flags if id in state.companies else ()
    return any(state.title.flags[flag].lasts == "for an extra run" for flag in flags)


def _begin_stock_round(state: FollowedState) -> None:
    if state.rounds_in_set:
        end_round(state)
        announce(state, Moment("end of set"))
        state.stock_rounds += 1
        state.rounds_in_set = 0
        state.round = f"SR {state.stock_rounds}"
        announce(state, Moment("stock round", number=state.stock_rounds))


def _begin_round(state: FollowedState) -> None:
    if not state.rounds_in_set:
        for id in state.prices.end_stock_round():
            state.watch_price(id)
    state.is_operating = True
    state.order = state.had_turn
    state.had_turn = ()
    state.rounds_in_set += 1
    state.operating_rounds += 1
    state.round = f"OR {state.stock_rounds}.{state.rounds_in_set}"
    for company in list(state.companies.values()):
        trains.end_rest(company)
        if state.rules.homes == "start of round" and state.prices.has_floated(company.id):
            companies.place_home(state, company.id)
    announce(state, Moment("start of round", number=state.operating_rounds))


def end_round(state: FollowedState) -> None:
    if not state.is_operating:
        return
    state.notice(Moment("last turn over"))
    _end_turn(state)
    state.is_operating = False
    state.round = f"SR {state.stock_rounds}"
    for company in list(state.companies.values()):
        if company.has_home and company.id not in state.had_turn and company.id in state.companies:
            _miss_turn(state, company.id)
    announce(state, Moment("end of round", number=state.operating_rounds))


def _miss_turn(state: FollowedState, id: str) -> None:
    """Account for a company that has had no entry in a whole operating round."""
    if not state.rules.acts_every_round:
        trains.finish_run(state, state.companies[id])
        _move_price(state, id, 0)
    elif Closure(id).key in state.hypotheses:
        state.confirm(Closure(id).key)
    elif state.rules.market and state.companies[id].operated:
        state.note_possible_closure(Closure(id))


def begin_turn(state: FollowedState, id: str) -> None:
    _end_turn(state)
    if id in state.had_turn:
        end_round(state)
    if not state.is_operating:
        _begin_round(state)
    companies.place_home(state, id)
    company = state.companies[id]
    state.had_turn += (id,)
    state.to_move = id
    state.turn = Turn(first=not company.operated)
    state.stage = LAY
    state.revenue = state.paid_out = 0
    company.operated = True
    if state.turn.first:
        announce(state, Moment("first turn", id))
    state.notice(Moment("start of turn", id))


def finish_run(state: FollowedState) -> None:
    """Pass the run and the dividend, which come in every turn, with an entry or without."""
    if state.to_move and not state.turn.has_run:
        state.turn = state.turn._replace(has_run=True)
        if company := state.companies.get(state.to_move):
            trains.finish_run(state, company)
        state.notice(Moment("dividend", state.to_move))


def _end_turn(state: FollowedState) -> None:
    if id := state.to_move:
        finish_run(state)
        state.to_move = None
        _move_price(state, id, state.paid_out)
        state.notice(Moment("end of turn", id))


def _move_price(state: FollowedState, id: str, paid: int) -> None:
    state.prices.pay(id, paid, in_full=paid == state.revenue)
    state.watch_price(id)
