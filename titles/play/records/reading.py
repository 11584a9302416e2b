"""Turns an export's entries into actions, given the state that each one meets."""

from typing import cast

from hexgrid.support.errors import BadInput, at, quote
from titles.exports.entries import Entry
from titles.exports.ids import TileCopies, split_id
from titles.exports.route_reading import price, read_site_routes
from titles.formats.values import number, text
from titles.play.core import actions as act
from titles.play.core.actions import Action, IllegalAction
from titles.play.core.running import Running, position_of, runnable
from titles.play.core.state import State
from titles.play.espana.operating import Absorbing
from titles.play.espana.privates import read_special_buy
from titles.rules.shares import PRESIDENTS, TREASURY

# The site lets these come from someone whose turn it is not.
_ANY_TURN = ("end_game", "discard_train", "place_token", "destination_connection")

FIELDLESS: dict[str, Action] = {
    "pass": act.Pass(),
    "convert": act.Convert(),
    "bankrupt": act.GoBankrupt(),
    "end_game": act.EndGame(),
    "destination_connection": act.ReachDestination(),
    "payoff_player_debt": act.RepayDebt(),
}


def read_action(state: State, entry: Entry, copies: TileCopies) -> Action | None:
    """Return the entry's action, or None if it changes nothing."""
    if entry.is_remark:
        return None
    if entry.type not in _ANY_TURN:
        _check_turn(state, entry)
    return FIELDLESS.get(entry.type) or _with_fields(state, entry, copies)


def _with_fields(state: State, entry: Entry, copies: TileCopies) -> Action | None:  # noqa: C901 (a table)
    by_player = entry.actor == "player"
    match entry.type:
        case "bid":
            return act.Bid(entry.given("company") or entry.text("corporation"), entry.number("price"))
        case "par":
            par = entry.field("share_price", lambda space: number(text(space).partition(",")[0]))
            return act.Par(entry.text("corporation"), par)
        case "buy_shares":
            return _purchase(state, entry)
        case "sell_shares":
            return _sale(state, entry)
        case "short":
            return act.Short(entry.text("corporation"))
        case "assign" if not by_player:
            return act.PlaceBridge(entry.entity, entry.text("target"))
        case "assign" if entry.given("target_type") == "company":
            return act.HandIn(entry.text("target"))
        case "assign":
            return act.OfferCompany(entry.text("target"))
        case "choose" | "choose_ability":
            return _choice(state, entry)
        case "lay_tile":
            hex = entry.field("hex", state.title.hex)
            copies.lay(hex, entry.text("tile"))
            tile, _ = split_id(entry.text("tile"), "tile")
            return act.LayTile(hex, tile, entry.number("rotation"), entry.private)
        case "place_token":
            return act.PlaceToken(*copies.find_city(state.board, entry.text("city")))
        case "remove_token":
            return act.RemoveToken(*copies.find_city(state.board, entry.text("city")))
        case "run_routes":
            return _recorded_run(state, entry)
        case "dividend":
            return act.Dividend(cast(act.DividendKind, entry.text("kind")))  # the step checks it
        case "buy_train":
            version = entry.given("variant") or None
            return act.BuyTrain(entry.entity, entry.text("train"), entry.number("price"), version)
        case "discard_train":
            return act.DiscardTrain(entry.text("train"))
        case "take_loan":
            return act.TakeLoan(entry.entity)
        case "payoff_loan":
            return act.RepayLoan(entry.entity)
        case "merge" if by_player:
            return act.NameBuyer(entry.text("corporation"))
        case "merge":
            return act.Merge(entry.text("corporation"))
        case "buy_company":
            return act.BuyPrivate(entry.text("company"), entry.number("price"))
        case "special_buy":
            return read_special_buy(entry.text("description"))
        case "combined_trains":
            return act.CombineTrains(entry.text("base"), entry.text("additional_train_variant"))
    raise BadInput(f"no action of the type {quote(entry.type)} is known in {state.title.name}")


def _check_turn(state: State, entry: Entry) -> None:
    """Refuse an entry out of turn. A president may act for the company, and the reverse."""
    actor = state.steps[-1].actor(state)
    if entry.actor == "player":
        fits = entry.entity == actor.player and (actor.kind == "player" or entry.type == "sell_shares")
    elif actor.kind == "company":
        fits = entry.actor == "private" or entry.entity == actor.id
    else:
        fits = entry.entity in state.companies and state.companies[entry.entity].president == actor.id
    if not fits:
        raise IllegalAction(f"{quote(entry.entity)} acts, but {state.what_is_due()}")


def _certificates(entry: Entry) -> tuple[str, tuple[int, ...]]:
    named = entry.shares()
    with at("shares"):
        if len({company for company, _ in named}) != 1:
            raise BadInput("expected certificates of one company")
        return named[0][0], tuple(number(digits) for _, digits in named)


def _purchase(state: State, entry: Entry) -> Action:
    name, numbers = _certificates(entry)
    if entry.actor != "player":
        return act.BuyBack(name, len(numbers), numbers)
    if len(numbers) > 1:
        raise IllegalAction("a player buys one share at a time")
    unissued = name in state.companies and state.companies[name].shares.get(numbers[0]) == TREASURY
    return act.BuyShare(name, "treasury" if unissued else "market", numbers)


def _sale(state: State, entry: Entry) -> Action:
    name, numbers = _certificates(entry)
    count = len(numbers) + (PRESIDENTS in numbers)
    if entry.given("percent") and name in state.companies:
        count = entry.number("percent") * state.companies[name].size // 100
    return act.SellShares(name, count, numbers)


def _choice(state: State, entry: Entry) -> Action:
    choice = entry.text("choice")
    step = state.steps[-1]
    if entry.actor == "player":
        return act.ChooseSize(number(choice))
    if choice in state.facts.pass_costs:
        return act.OpenPass(choice, entry.private)
    if choice in ("map", "charter"):
        return act.KeepToken(choice == "map")
    if isinstance(step, Running):
        trains = runnable(state, step.acting(state))
        if number(choice) < len(trains):
            return act.AttachImprovement(trains[number(choice)].id)
    return act.ChooseTrain(choice)


def _recorded_run(state: State, entry: Entry) -> Action | None:
    """Return the run with its stored figures. Where an old export has none, the routes are priced."""
    step = state.steps[-1]
    if isinstance(step, Absorbing) and entry.record.get("routes") == []:
        return None  # the site may ask for a run where no track is left, and the company has since withheld
    if not isinstance(step, Running):
        raise IllegalAction(f"no run is due: it is time to {step.doing}")
    routes = entry.field("routes", lambda listed: read_site_routes(state.title, listed))
    revenue = sum(route.revenue or 0 for route in routes)
    subsidy = sum(route.subsidy or 0 for route in routes)
    if any(route.revenue is None for route in routes):
        run = price(position_of(state, step.acting(state)), routes)
        revenue = run.revenue
        subsidy = run.subsidy
    ends = (hex for route in routes for leg in route.connections for hex in (leg[0], leg[-1]))
    hexes = (*ends, *(hex for route in routes for hex in route.hexes))
    trains = tuple(route.train for route in routes)
    return act.RecordedRun(revenue, subsidy, trains, hexes, entry.record["routes"])
