"""Turns an export's records into actions, given the state that each one meets."""

from collections.abc import Callable

from hexgrid.support.errors import BadInput, quote, unknown
from titles.exports.route_reading import price, read_site_routes
from titles.formats.export_file import Record
from titles.formats.values import Reader, T, list_of, number, text
from titles.play.core import actions as act
from titles.play.core import shares
from titles.play.core.actions import Action, IllegalAction
from titles.play.core.holders import TREASURY, Corporation
from titles.play.core.running import Running, position_of, runnable
from titles.play.core.state import State

# The site lets these come from someone whose turn it is not.
_ANY_TURN = ("end_game", "discard_train", "place_token", "destination_connection")
_FIELDLESS: dict[str, Action] = {
    "pass": act.Pass(),
    "convert": act.Convert(),
    "bankrupt": act.GoBankrupt(),
    "end_game": act.EndGame(),
    "destination_connection": act.ReachDestination(),
    "payoff_player_debt": act.RepayDebt(),
}


class RecordReader:
    """One for each replay, since it must remember where each copy of a tile lies."""

    def __init__(self) -> None:
        self.hex_of_tile: dict[str, str] = {}

    def read(self, state: State, record: Record) -> Action | None:
        """None for a record that changes nothing."""
        kind = field(record, "type", text)
        if kind.startswith("program_") or kind in ("message", "log"):
            return None
        read: Callable[[State, Record], Action | None] | None = getattr(self, f"_read_{kind}", None)
        if not read and kind not in _FIELDLESS:
            kinds = [name.removeprefix("_read_") for name in dir(self) if name.startswith("_read_")]
            raise unknown("kind of action", kind, [*kinds, *_FIELDLESS])
        if kind not in _ANY_TURN:
            _check_turn(state, record)
        return read(state, record) if read else _FIELDLESS[kind]

    def _read_bid(self, state: State, record: Record) -> Action:
        lot = field(record, "company" if record.get("company") else "corporation", text)
        return act.Bid(lot, field(record, "price", number))

    def _read_par(self, state: State, record: Record) -> Action:
        par = field(record, "share_price", lambda space: number(text(space).partition(",")[0]))
        return act.Par(field(record, "corporation", text), par)

    def _read_buy_shares(self, state: State, record: Record) -> Action:
        name, numbers = field(record, "shares", _certificates)
        if not _by_player(record):
            return act.BuyBack(name, len(numbers), numbers)
        if len(numbers) > 1:
            raise IllegalAction("a player buys one share at a time")
        unissued = name in state.companies and state.companies[name].shares.get(numbers[0]) == TREASURY
        return act.BuyShare(name, "treasury" if unissued else "market", numbers)

    def _read_sell_shares(self, state: State, record: Record) -> Action:
        name, numbers = field(record, "shares", _certificates)
        count = len(numbers) + (shares.PRESIDENTS in numbers)
        if record.get("percent") is not None and name in state.companies:
            count = field(record, "percent", number) * state.companies[name].size // 100
        return act.SellShares(name, count, numbers)

    def _read_short(self, state: State, record: Record) -> Action:
        return act.Short(field(record, "corporation", text))

    def _read_assign(self, state: State, record: Record) -> Action:
        target = field(record, "target", text)
        if not _by_player(record):
            return act.PlaceBridge(_entity(record), target)
        return act.HandIn(target) if record.get("target_type") == "company" else act.OfferCompany(target)

    def _read_choose(self, state: State, record: Record) -> Action:
        choice, step = field(record, "choice", text), state.steps[-1]
        if _by_player(record):
            return act.ChooseSize(number(choice))
        if choice in state.facts.pass_costs:
            return act.OpenPass(choice, _private(record))
        if choice in ("map", "charter"):
            return act.KeepToken(choice == "map")
        if isinstance(step, Running) and number(choice) < len(
            trains := runnable(state, step.corporation(state))
        ):
            return act.AttachImprovement(trains[number(choice)].id)
        return act.ChooseTrain(choice)

    _read_choose_ability = _read_choose

    def _read_lay_tile(self, state: State, record: Record) -> Action:
        hex, tile = field(record, "hex", state.title.hex), field(record, "tile", text)
        self.hex_of_tile[tile] = hex
        return act.LayTile(hex, tile.rpartition("-")[0], field(record, "rotation", number), _private(record))

    def _read_place_token(self, state: State, record: Record) -> Action:
        return act.PlaceToken(*self._city(state, record))

    def _read_remove_token(self, state: State, record: Record) -> Action:
        return act.RemoveToken(*self._city(state, record))

    def _read_run_routes(self, state: State, record: Record) -> Action | None:
        step = state.steps[-1]
        if not isinstance(step, Running):
            raise IllegalAction(f"no run is due: it is time to {step.doing}")
        return field(record, "routes", lambda routes: _recorded_run(state, step.corporation(state), routes))

    def _read_dividend(self, state: State, record: Record) -> Action:
        return act.Dividend(field(record, "kind", text))

    def _read_buy_train(self, state: State, record: Record) -> Action:
        version = field(record, "variant", text) if record.get("variant") else None
        return act.BuyTrain(
            _entity(record), field(record, "train", text), field(record, "price", number), version
        )

    def _read_discard_train(self, state: State, record: Record) -> Action:
        return act.DiscardTrain(field(record, "train", text))

    def _read_take_loan(self, state: State, record: Record) -> Action:
        return act.TakeLoan(_entity(record))

    def _read_payoff_loan(self, state: State, record: Record) -> Action:
        return act.RepayLoan(_entity(record))

    def _read_merge(self, state: State, record: Record) -> Action:
        other = field(record, "corporation", text)
        return act.NameBuyer(other) if _by_player(record) else act.Merge(other)

    def _read_buy_company(self, state: State, record: Record) -> Action:
        return act.BuyPrivate(field(record, "company", text), field(record, "price", number))

    def _read_combined_trains(self, state: State, record: Record) -> Action:
        return act.CombineTrains(field(record, "base", text), field(record, "additional_train_variant", text))

    def _city(self, state: State, record: Record) -> tuple[str, int]:
        """A city is named by a copy of a tile (or the hex it is printed on) and its part of that tile."""
        name = field(record, "city", text)
        tile_id, _, part = name.rpartition("-")
        hex = self.hex_of_tile.get(tile_id) or tile_id.rpartition("-")[0]
        cities = state.board.tiles[hex].cities if hex in state.board.tiles else ()
        for city in cities:
            if str(state.board.tiles[hex].tile.stop_parts[city.index]) == part:
                return hex, city.city or 0
        raise BadInput(f"city {quote(name)} is not on the map")


def field(record: Record, key: str, read: Reader[T]) -> T:
    if record.get(key) is None:
        raise BadInput(f"key {quote(key)} is missing")
    try:
        return read(record[key])
    except BadInput as error:
        raise BadInput(f"{key}: {error.mistakes[0]}") from None


def _entity(record: Record) -> str:
    return field(record, "entity", text)


def _by_player(record: Record) -> bool:
    return record.get("entity_type") == "player"


def _private(record: Record) -> str | None:
    """The private that acts, if one does. The site calls privates companies, and companies corporations."""
    return _entity(record) if record.get("entity_type") == "company" else None


def _certificates(value: object) -> tuple[str, tuple[int, ...]]:
    ids = [each.rpartition("_") for each in list_of(text)(value)]
    if len({company for company, _, _ in ids}) != 1:
        raise BadInput("expected certificates of one company")
    return ids[0][0], tuple(number(digits) for _, _, digits in ids)


def _check_turn(state: State, record: Record) -> None:
    """A president may act for the company, and the reverse; the step then judges the action itself."""
    actor, entity = state.steps[-1].actor(state), _entity(record)
    if _by_player(record):
        fits = (
            entity == actor.id
            if actor.kind == "player"
            else entity == actor.player and record["type"] == "sell_shares"
        )
    elif _private(record):
        fits = actor.kind == "company"
    else:
        president = state.companies[entity].president if entity in state.companies else None
        fits = entity == actor.id if actor.kind == "company" else president == actor.id
    if not fits:
        name = state.players[actor.id].name if actor.kind == "player" else actor.id
        raise IllegalAction(f"{quote(entity)} acts, but it is for {name} to {state.steps[-1].doing}")


def _recorded_run(state: State, company: Corporation, record: object) -> act.RecordedRun:
    """Stored figures stand. Where an old export has none, the routes are priced."""
    routes = read_site_routes(state.title, record)
    if any(route.revenue is None for route in routes):
        run = price(position_of(state, company), routes)
        revenue, subsidy = run.revenue, run.subsidy
    else:
        revenue, subsidy = (
            sum(route.revenue or 0 for route in routes),
            sum(route.subsidy or 0 for route in routes),
        )
    ends = (hex for route in routes for leg in route.connections for hex in (leg[0], leg[-1]))
    hexes = (*ends, *(hex for route in routes for hex in route.hexes))
    return act.RecordedRun(revenue, subsidy, tuple(route.train for route in routes), hexes, record)
