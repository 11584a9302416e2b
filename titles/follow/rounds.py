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
    if state.ledger.knows_prices and (part := _part_by_the_books(state, entry)):
        return part
    if entry.actor != "company" or entry.type not in _OF_A_TURN or has_extra_run(state, entry.entity):
        return Part.ASIDE
    if entry.type == "dividend" and entry.entity != state.to_move:
        return Part.ASIDE
    company = state.companies.get(entry.entity)
    chooses_home = entry.type == "place_token" and not (company and company.has_home) and not state.lifted
    lays_home = entry.type == "lay_tile" and state.just_parred == entry.entity and state.rules.homes == "par"
    return Part.ASIDE if (chooses_home or lays_home) and not state.is_operating else Part.TURN


def _part_by_the_books(state: FollowedState, entry: Entry) -> Part | None:
    """Return the part of a sale, an issue or a private's entry, which may begin a round or a turn."""
    if entry.actor == "player":
        is_due = entry.type == "sell_shares" and state.is_operating and is_set_over(state)
        return Part.STOCK_ROUND if is_due and state.steps.is_over() else None
    if entry.private:
        owner = state.private_owner(state.private(entry.private))
        return Part.TURN if owner and (owner != state.to_move or _goes_again(state)) else None
    if entry.type in ("buy_shares", "sell_shares") and state.rules.treasury.issues_in == "operating round":
        return Part.TURN
    return Part.TURN if entry.type in ("take_loan", "special_buy") and entry.actor == "company" else None


def is_set_over(state: FollowedState) -> bool:
    """Say whether a stock round comes after this turn."""
    return not state.yet_to_operate() and state.rounds_in_set >= state.set_length


def _goes_again(state: FollowedState) -> bool:
    """Say whether the turn is over, and only silent turns come before its company's next."""
    if not state.ledger.knows_prices or not all(map(state.steps.is_silent, state.yet_to_operate())):
        return False
    for id in state.ledger.operating_order():
        if id == state.to_move:
            return bool(state.steps.is_over())
        if not state.steps.is_silent(id):
            break
    return False


def move_on(state: FollowedState, entry: Entry, part: Part) -> None:
    """Move on to the round, the turn and the stage that the entry belongs to."""
    if part is Part.STOCK_ROUND:
        _begin_stock_round(state)
    elif part is Part.TURN:
        id = state.acting(entry)
        stage = None if entry.private else _STAGES.get(entry.type)
        goes_back = stage is not None and (stage < state.stage or stage == state.stage == RUN)
        if id != state.to_move or goes_back or _goes_again(state):
            _check_turn(state, id)
            begin_turn(state, id)
        if stage is not None:
            state.stage = stage
        if state.stage > RUN:
            finish_run(state)
        if state.stage > DIVIDEND:
            share_out(state)


def _check_turn(state: FollowedState, id: str) -> None:
    ledger = state.ledger
    if ledger.knows_prices and (ledger.has_floated(id) or not state.is_operating):
        expected = come_to_next_turn(state, id)
        if expected != id and ledger.has_floated(id):
            ledger.lose_prices(f"{id} operates where the books have {expected or 'no company'}")
    if not ledger.has_floated(id):
        ledger.lose_all(f"{id} operates though the books do not have it floated")


def come_to_next_turn(state: FollowedState, acting: str | None = None) -> str | None:
    """End the turn, pass any rounds' ends and silent turns, and return whose turn then begins, by the books.

    `acting` is the company that the log shows to act next, if it shows one.
    """
    for _ in range(2 * len(state.companies) + 1):
        end_turn(state)
        if acting in state.yet_to_operate()[:1] and state.is_operating:
            return acting
        if state.is_operating and not state.yet_to_operate():
            end_round(state)
        if not state.is_operating:
            _begin_round(state)
        id = next(iter(state.yet_to_operate()), None)
        if id is None or id == acting or not state.steps.is_silent(id):
            return id
        begin_turn(state, id)
    return None


def has_extra_run(state: FollowedState, id: str) -> bool:
    flags = state.companies[id].flags if id in state.companies else ()
    return any(state.title.flags[flag].lasts == "for an extra run" for flag in flags)


def _begin_stock_round(state: FollowedState) -> None:
    if state.rounds_in_set:
        if state.is_operating:
            _check_set_is_over(state)
        end_round(state)
        announce(state, Moment("end of set"))
        state.stock_rounds += 1
        state.rounds_in_set = 0
        state.round = f"SR {state.stock_rounds}"
        announce(state, Moment("stock round", number=state.stock_rounds))


def _check_set_is_over(state: FollowedState) -> None:
    """Play the silent turns that end the set, and check that no other turn was still to come."""
    while state.ledger.knows_prices and (waiting := state.yet_to_operate()):
        if state.steps.is_silent(waiting[0]):
            begin_turn(state, waiting[0])
        else:
            state.ledger.lose_prices(f"a stock round begins where the books have {waiting[0]} operate")


def _begin_round(state: FollowedState) -> None:
    if state.rules.books and state.rounds_in_set >= state.set_length:
        _begin_stock_round(state)  # if nobody can act in it, it has no entry
    if not state.rounds_in_set:
        state.ledger.end_stock_round()
        state.set_length = state.ledger.rounds_in_set()
    state.is_operating = True
    state.order = state.had_turn
    state.had_turn = ()
    state.rounds_in_set += 1
    state.operating_rounds += 1
    state.round = f"OR {state.stock_rounds}.{state.rounds_in_set}"
    for company in list(state.companies.values()):
        trains.end_rest(company)
        if state.rules.homes == "start of round" and state.ledger.has_floated(company.id):
            companies.place_home(state, company.id)
    state.ledger.pay_privates()
    announce(state, Moment("start of round", number=state.operating_rounds))
    if state.ledger.knows_prices:
        state.order = tuple(state.ledger.operating_order())


def end_round(state: FollowedState) -> None:
    if not state.is_operating:
        return
    state.notice(Moment("last turn over"))
    end_turn(state)
    state.is_operating = False
    state.round = f"SR {state.stock_rounds}"
    for company in list(state.companies.values()):
        if company.has_home and company.id not in state.had_turn and company.id in state.companies:
            _miss_turn(state, company.id)
    announce(state, Moment("end of round", number=state.operating_rounds))


def _miss_turn(state: FollowedState, id: str) -> None:
    """Account for a company that has had no entry in a whole operating round."""
    if state.ledger.knows_prices:
        return
    if not state.rules.acts_every_round:
        trains.finish_run(state, state.companies[id])
        state.ledger.move_on_dividend(id, 0, 0)
        state.ledger.watch(id)
    elif Closure(id).key in state.hypotheses:
        state.confirm(Closure(id).key)
    elif state.ledger.may_miss_closures and state.companies[id].operated:
        state.note_possible_closure(Closure(id))


def begin_turn(state: FollowedState, id: str) -> None:
    end_turn(state)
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
    state.revenue = 0
    state.paid_out = None
    state.steps.begin()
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


def share_out(state: FollowedState, how: str = "withhold") -> None:
    """Share out the turn's revenue and move the price, unless that is done."""
    finish_run(state)
    if state.to_move in state.companies and state.to_move and state.paid_out is None:
        state.paid_out = state.ledger.pay_out(state.to_move, state.earnings(state.to_move), how)


def end_turn(state: FollowedState) -> None:
    if id := state.to_move:
        share_out(state)
        state.to_move = None
        state.ledger.watch(id)
        state.notice(Moment("end of turn", id))
