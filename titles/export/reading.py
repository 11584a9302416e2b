"""Turns an export's records into actions, given the state that each one meets."""

from collections.abc import Callable

from hexgrid.errors import BadInput, quote, unknown
from titles.export.log import Record
from titles.export.routes import recorded_run
from titles.play import actions as act
from titles.play import shares
from titles.play.actions import Action, IllegalAction
from titles.play.running import Running, runnable
from titles.play.state import TREASURY, State
from titles.values import Reader, T, list_of, number, text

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

    def read(self, s: State, record: Record) -> Action | None:
        """None for a record that changes nothing."""
        kind = _field(record, "type", text)
        if kind.startswith("program_") or kind in ("message", "log"):
            return None
        readers = {name[6:]: getattr(self, name) for name in dir(type(self)) if name.startswith("_read_")}
        if kind not in readers and kind not in _FIELDLESS:
            raise unknown("kind of action", kind, [*readers, *_FIELDLESS])
        if kind not in _ANY_TURN:
            _check_turn(s, record)
        read: Callable[[State, Record], Action | None] | None = readers.get(kind)
        return read(s, record) if read else _FIELDLESS[kind]

    def _read_bid(self, s: State, record: Record) -> Action:
        lot = _field(record, "company" if record.get("company") else "corporation", text)
        return act.Bid(lot, _field(record, "price", number))

    def _read_par(self, s: State, record: Record) -> Action:
        price = _field(record, "share_price", lambda it: number(text(it).partition(",")[0]))
        return act.Par(_field(record, "corporation", text), price)

    def _read_buy_shares(self, s: State, record: Record) -> Action:
        name, numbers = _field(record, "shares", _certificates)
        if not _by_player(record):
            return act.BuyBack(name, len(numbers), numbers)
        if len(numbers) > 1:
            raise IllegalAction("a player buys one share at a time")
        unissued = name in s.companies and s.companies[name].shares.get(numbers[0]) == TREASURY
        return act.BuyShare(name, "treasury" if unissued else "market", numbers)

    def _read_sell_shares(self, s: State, record: Record) -> Action:
        name, numbers = _field(record, "shares", _certificates)
        count = len(numbers) + (shares.PRESIDENTS in numbers)
        if record.get("percent") is not None and name in s.companies:
            count = _field(record, "percent", number) * s.companies[name].size // 100
        return act.SellShares(name, count, numbers)

    def _read_short(self, s: State, record: Record) -> Action:
        return act.Short(_field(record, "corporation", text))

    def _read_assign(self, s: State, record: Record) -> Action:
        target = _field(record, "target", text)
        if not _by_player(record):
            return act.PlaceBridge(_entity(record), target)
        return act.HandIn(target) if record.get("target_type") == "company" else act.OfferCompany(target)

    def _read_choose(self, s: State, record: Record) -> Action | None:
        choice, step = _field(record, "choice", text), s.steps[-1]
        if _by_player(record):
            return act.ChooseSize(number(choice))
        if choice in s.facts.pass_costs:
            return act.OpenPass(choice, _private(record))
        if choice in ("map", "charter"):
            return act.KeepToken(choice == "map")
        if isinstance(step, Running) and number(choice) < len(trains := runnable(s, step.it(s))):
            return act.AttachTender(trains[number(choice)].id)
        # A minor has no choice of free train, but may be recorded as making it.
        return act.ChooseTrain(choice) if step.handles(act.ChooseTrain(choice)) or choice != "2" else None

    _read_choose_ability = _read_choose

    def _read_lay_tile(self, s: State, record: Record) -> Action:
        hex, tile = _field(record, "hex", s.title.hex), _field(record, "tile", text)
        self.hex_of_tile[tile] = hex
        return act.LayTile(hex, tile.rpartition("-")[0], _field(record, "rotation", number), _private(record))

    def _read_place_token(self, s: State, record: Record) -> Action | None:
        hex, city = self._city(s, record)
        homes = s.tokens_of(_entity(record))
        placed_already = record.get("tokener") is None and [token[:2] for token in homes] == [(hex, city)]
        if placed_already and s.title.companies[_entity(record)].home:
            return None
        return act.PlaceToken(hex, city)

    def _read_remove_token(self, s: State, record: Record) -> Action:
        return act.RemoveToken(*self._city(s, record))

    def _read_run_routes(self, s: State, record: Record) -> Action:
        step = s.steps[-1]
        if not isinstance(step, Running):
            raise IllegalAction(f"no run is due: it is time to {step.doing}")
        return _field(record, "routes", lambda routes: recorded_run(s, step.it(s), routes))

    def _read_dividend(self, s: State, record: Record) -> Action:
        return act.Dividend(_field(record, "kind", text))

    def _read_buy_train(self, s: State, record: Record) -> Action:
        version = _field(record, "variant", text) if record.get("variant") else None
        return act.BuyTrain(
            _entity(record), _field(record, "train", text), _field(record, "price", number), version
        )

    def _read_discard_train(self, s: State, record: Record) -> Action:
        return act.DiscardTrain(_field(record, "train", text))

    def _read_take_loan(self, s: State, record: Record) -> Action:
        return act.TakeLoan(_entity(record))

    def _read_payoff_loan(self, s: State, record: Record) -> Action:
        return act.RepayLoan(_entity(record))

    def _read_merge(self, s: State, record: Record) -> Action:
        other = _field(record, "corporation", text)
        return act.NameBuyer(other) if _by_player(record) else act.Merge(other)

    def _read_buy_company(self, s: State, record: Record) -> Action:
        return act.BuyPrivate(_field(record, "company", text), _field(record, "price", number))

    def _read_special_buy(self, s: State, record: Record) -> Action:
        return act.BuyTender(from_bank="bank" in _field(record, "description", text))

    def _read_combined_trains(self, s: State, record: Record) -> Action:
        return act.CombineTrains(
            _field(record, "base", text), _field(record, "additional_train_variant", text)
        )

    def _city(self, s: State, record: Record) -> tuple[str, int]:
        """A city is named by a copy of a tile (or the hex it is printed on) and its part of that tile."""
        name = _field(record, "city", text)
        tile_id, _, part = name.rpartition("-")
        hex = self.hex_of_tile.get(tile_id) or tile_id.rpartition("-")[0]
        cities = s.board.tiles[hex].cities if hex in s.board.tiles else ()
        for city in cities:
            if str(s.board.tiles[hex].tile.stop_parts[city.index]) == part:
                return hex, city.city or 0
        raise BadInput(f"city {quote(name)} is not on the map")


def _field(record: Record, key: str, read: Reader[T]) -> T:
    if record.get(key) is None:
        raise BadInput(f"key {quote(key)} is missing")
    try:
        return read(record[key])
    except BadInput as error:
        raise BadInput(f"{key}: {error.mistakes[0]}") from None


def _entity(record: Record) -> str:
    return _field(record, "entity", text)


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


def _check_turn(s: State, record: Record) -> None:
    """A president may act for the company, and the reverse; the step then judges the action itself."""
    actor, entity = s.steps[-1].actor(s), _entity(record)
    if _by_player(record):
        fits = (
            entity == actor.id
            if actor.kind == "player"
            else entity == actor.player and record["type"] == "sell_shares"
        )
    elif _private(record):
        fits = actor.kind == "company"
    else:
        president = s.companies[entity].president if entity in s.companies else None
        fits = entity == actor.id if actor.kind == "company" else president == actor.id
    if not fits:
        name = s.players[actor.id].name if actor.kind == "player" else actor.id
        raise IllegalAction(f"{quote(entity)} acts, but it is for {name} to {s.steps[-1].doing}")
