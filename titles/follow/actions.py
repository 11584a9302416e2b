"""What each type of entry does in any title. `HANDLERS` has the function for each."""

from collections.abc import Callable

from hexgrid.board import Token
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from titles.exports.entries import Entry
from titles.exports.ids import split_id
from titles.follow import rounds
from titles.follow.hypotheses import Closure, catch_up_with
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies, moves, trains
from titles.rules.tokens import with_token

# Track and tokens


def lay_tile(state: FollowedState, entry: Entry) -> None:
    hex = state.title.hex(entry.text("hex"))
    tile = split_id(entry.text("tile"), "tile")[0]
    if tile not in state.rules.ignored_tiles:
        state.copies.lay(hex, entry.text("tile"))
    lifted = moves.lay_tile(state, state.behind(entry), hex, tile, entry.number("rotation"), entry.private)
    state.lifted += lifted
    companies.remove_tokens(state, lifted)


def place_token(state: FollowedState, entry: Entry) -> None:
    city = state.city_named(entry)
    if not (entry.private and state.title.privates[state.private(entry.private)].adds_slot):
        _make_room(state, city)
    if state.lifted:
        state.board = with_token(state.board, state.lifted.pop(0).company, city)
    elif entry.record.get("token_type") == "neutral":
        state.board = with_token(state.board, None, city)
        state.turn = state.turn._replace(token_placed=True)
    else:
        moves.place_token(state, state.acting(entry), city, entry.private)


def _make_room(state: FollowedState, city: Place) -> None:
    """Account for a token that goes into a city that seemed full: a company with a token there has closed."""
    if state.board.has_room(city):
        return
    closures = [Closure(id) for id in state.board.holders(city) if id in state.companies and id]
    silent = [each for each in closures if not state.foresight.lives_on(each.company, state.ordinal)]
    if state.ledger.may_miss_closures and not any(each.key in state.hypotheses for each in closures):
        state.hypotheses |= {each.key: each for each in silent}
    suspected = [each.key for each in silent if each.key in state.hypotheses]
    if len(suspected) == 1:  # of several, each stays a doubt, and the city has a slot too many meanwhile
        state.confirm(suspected[0])
    elif not any(each.key in state.hypotheses for each in closures):
        raise BadInput(f"city {city.city} of {city.hex} has no free slot on the board as followed")


def token_named(state: FollowedState, entry: Entry) -> Token:
    """Return the token that an entry takes off the map: the acting company's, or else the one in its slot."""
    city = state.city_named(entry)
    own = Token(city.hex, city.city or 0, state.behind(entry))
    if own.company and own in state.board.tokens:
        return own
    if len(holders := state.board.holders(city)) == 1:
        return own._replace(company=holders[0])
    if token := state.follow_slots().token_in(own[:2], entry.number("slot")):
        return token
    raise BadInput(f"slot {entry.number('slot')} of city {city.city} of {city.hex} has no token")


def remove_token(state: FollowedState, entry: Entry) -> None:
    companies.remove_tokens(state, [token_named(state, entry)])


def buy_token(state: FollowedState, entry: Entry) -> None:
    companies.replace_token(state, token_named(state, entry), state.acting(entry))


# Trains


def run_routes(state: FollowedState, entry: Entry) -> None:
    if rounds.has_extra_run(state, entry.entity) or entry.entity != state.to_move:
        trains.finish_run(state, companies.start(state, entry.entity))
    else:
        rounds.finish_run(state)


def dividend(state: FollowedState, entry: Entry) -> None:
    if entry.entity == state.to_move:
        rounds.share_out(state, entry.given("kind") or "withhold")


def buy_train(state: FollowedState, entry: Entry) -> None:
    if any(event.export_train for event in state.rules.events):
        catch_up_with(state, entry.text("train"), lambda train: moves.export_train(state, train))
    if traded := entry.given("exchange"):
        _discard(state, traded)
    moves.buy_train(state, state.acting(entry), entry.text("train"), entry.given("variant"), entry.private)


def _discard(state: FollowedState, train: str) -> None:
    card = trains.take(state, train)
    state.discards += (card,)


# Privates


def buy_company(state: FollowedState, entry: Entry) -> None:
    if entry.actor == "company":
        moves.buy_private(state, entry.entity, state.private(entry.text("company")))


def assign(state: FollowedState, entry: Entry) -> None:
    if entry.private and (marker := state.title.marker_of(state.private(entry.private))):
        if entry.text("target_type") == "hex":
            moves.set_marker(state, marker, hex=state.title.hex(entry.text("target")))
        else:
            moves.set_marker(state, marker, company=state.title.company(entry.text("target")))
    choose(state, entry)


def choose(state: FollowedState, entry: Entry) -> None:
    words = (entry.record.get("choice"), entry.record.get("description"))
    moves.use(state, Moment(entry.type, state.behind(entry), entry.private, words=words))


# Shares


def bid(state: FollowedState, entry: Entry) -> None:
    if state.rules.homes == "bid" and entry.actor == "player" and (id := entry.given("corporation")):
        companies.place_home(state, id)


def par(state: FollowedState, entry: Entry) -> None:
    id = entry.text("corporation")
    if state.ledger.is_parred(id):  # so it has closed
        companies.close(state, id)
    companies.start(state, id)
    state.ledger.par(id, entry)
    state.just_parred = id
    state.hypotheses.pop(Closure(id).key, None)
    if state.rules.homes in ("par", "bid"):
        companies.place_home(state, id)
    _float(state, id)


def buy_shares(state: FollowedState, entry: Entry) -> None:
    if entry.private:  # it is given up for the share
        state.close_private(entry.private)
    for id in dict(entry.shares()):
        if entry.private or id in state.companies:
            companies.start(state, id)
            state.ledger.buy(id, entry)
            _float(state, id)


def _float(state: FollowedState, id: str) -> None:
    if state.rules.homes == "float" and state.ledger.has_floated(id):
        companies.place_home(state, id)


def sell_shares(state: FollowedState, entry: Entry) -> None:
    for id, _ in entry.shares()[:1]:
        if id in state.companies:
            is_forced = entry.actor == "player" and state.is_operating and state.ledger.knows_prices
            if is_forced and state.steps.is_past("dividend"):
                rounds.share_out(state)
            state.ledger.sell(id, entry)
            if is_forced:
                state.ledger.sort_again()
            state.ordinal += 1  # this sale is no sign that the company outlives it
            state.ledger.watch(id)


def bankrupt(state: FollowedState, entry: Entry) -> None:
    """Follow a bankruptcy. Which other companies the player presides over is known only as the log shows."""
    effect = state.rules.bankruptcy
    state.ordinal += 1
    if effect == "ends the game":
        return
    state.ledger.bankrupt(entry)
    if effect != "closes the player's minors":
        companies.close(state, state.acting(entry))
    if state.ledger.knows_holders and state.ledger.knows_prices:  # so the ledger has done the rest
        return
    for id in list(state.companies):
        is_minor = state.title.company_facts(id).shares == 1
        if effect == "closes the player's companies" or (effect == "closes the player's minors" and is_minor):
            state.note_possible_closure(Closure(id))
            if Closure(id).key in state.hypotheses and state.foresight.vanishes(id, state.ordinal):
                state.confirm(Closure(id).key)
        elif not state.ledger.knows_prices:  # the player's shares are sold with no entry
            state.ledger.fall_on_sale(id, "president", 100)
            state.ledger.watch(id)


def _nothing(state: FollowedState, entry: Entry) -> None:
    """Pass over an entry that changes nothing that is followed."""


HANDLERS: dict[str, Callable[[FollowedState, Entry], object]] = {
    **{handler.__name__: handler for handler in (lay_tile, place_token, remove_token, buy_token)},
    **{handler.__name__: handler for handler in (run_routes, dividend, buy_train, buy_company, assign)},
    **{handler.__name__: handler for handler in (bid, par, buy_shares, sell_shares, bankrupt)},
    "discard_train": lambda state, entry: _discard(state, entry.text("train")),
    "scrap_train": lambda state, entry: trains.take(state, entry.text("train")),
    **dict.fromkeys(("choose", "choose_ability", "special_buy"), choose),
    **dict.fromkeys(("pass", "end_game", "destination_connection", "take_loan", "payoff_loan"), _nothing),
    **dict.fromkeys(("payoff_debt", "payoff_player_debt", "payoff_player_debt_partial"), _nothing),
}
