"""Turns actions into an export's records."""

from titles.exports.route_writing import part_of
from titles.formats.export_file import Record
from titles.play.core import actions as act
from titles.play.core import depot, market, shares
from titles.play.core.actions import Action
from titles.play.core.holders import MARKET
from titles.play.core.running import runnable
from titles.play.core.state import State
from titles.play.core.taking import after
from titles.play.records.pieces import TileCopies, TokenSlots

# The site's name for each action with no field, or with one that it takes as it stands.
_SIMPLE: dict[type[Action], tuple[str, dict[str, str]]] = {
    act.Pass: ("pass", {}),
    act.Convert: ("convert", {}),
    act.GoBankrupt: ("bankrupt", {}),
    act.EndGame: ("end_game", {}),
    act.RepayDebt: ("payoff_player_debt", {}),
    act.Short: ("short", {"corporation": "company"}),
    act.Merge: ("merge", {"corporation": "company"}),
    act.NameBuyer: ("merge", {"corporation": "company"}),
    act.ChooseSize: ("choose", {"choice": "shares"}),
    act.ChooseTrain: ("choose", {"choice": "version"}),
    act.Dividend: ("dividend", {"kind": "how"}),
    act.BuyPrivate: ("buy_company", {"company": "private", "price": "price"}),
    act.RecordedRun: ("run_routes", {"routes": "record"}),
}


def player_entity(key: str) -> Record:
    is_number = key.isascii() and key.isdigit() and len(key) < 10 and str(int(key)) == key
    return {"entity": int(key) if is_number else key, "entity_type": "player"}


def _company(name: str) -> Record:
    return {"entity": name, "entity_type": "corporation"}


def _private(name: str | None) -> Record:
    return {"entity": name, "entity_type": "company"} if name else {}


class RecordWriter:
    """One for each game, since it must follow which copy of a tile, and which slot, each piece is in."""

    def __init__(self, opening: State) -> None:
        self.state = opening
        self.tiles, self.slots = TileCopies(opening.title), TokenSlots(opening.board)

    def write(self, action: Action) -> Record | None:
        """The record of the next action, if the site keeps one. The writer then plays it."""
        record = None if isinstance(action, act.Skip) else self._record(action)
        before, self.state = self.state, after(self.state, action, replaying=True)
        self.slots.follow(before, self.state)
        return record

    def _record(self, action: Action) -> Record:
        actor = self.state.steps[-1].actor(self.state)
        entity = player_entity(actor.id) if actor.kind == "player" else _company(actor.id)
        if type(action) not in _SIMPLE:
            return {"type": None, **entity, **getattr(self, f"_write_{action.kind}")(action)}
        kind, fields = _SIMPLE[type(action)]
        return {"type": kind, **entity, **{key: getattr(action, name) for key, name in fields.items()}}

    def _write_bid(self, action: act.Bid) -> Record:
        lot = "company" if self.state.round == "Auction" else "corporation"
        return {"type": "bid", lot: action.lot, "price": action.price}

    def _write_par(self, action: act.Par) -> Record:
        space = market.space_for(self.state.facts.market, action.price)
        return {"type": "par", "corporation": action.company, "share_price": f"{action.price},0,{space}"}

    def _write_buy_share(self, action: act.BuyShare) -> Record:
        return {
            "type": "buy_shares",
            **self._shares(action.company, shares.SOURCES[action.source], 1, action.numbers),
        }

    def _write_buy_back(self, action: act.BuyBack) -> Record:
        bought = self._shares(action.company, MARKET, action.count, action.numbers)
        return {"type": "buy_shares", **_company(action.company), **bought}

    def _write_sell_shares(self, action: act.SellShares) -> Record:
        seller = self.state.steps[-1].actor(self.state).player or ""
        sold = self._shares(action.company, seller, action.count, action.numbers)
        return {"type": "sell_shares", **player_entity(seller), **sold}

    def _write_hand_in(self, action: act.HandIn) -> Record:
        return {"type": "assign", "target": action.private, "target_type": "company"}

    def _write_offer_company(self, action: act.OfferCompany) -> Record:
        return {"type": "assign", "target": action.company, "target_type": "corporation"}

    def _write_place_bridge(self, action: act.PlaceBridge) -> Record:
        return {"type": "assign", **_private(action.private), "target": action.hex, "target_type": "hex"}

    def _write_lay_tile(self, action: act.LayTile) -> Record:
        tile = self.tiles.lay(action.hex, self.state.title.tile(action.tile).name)
        lay = {"hex": action.hex, "tile": tile, "rotation": action.rotation}
        return {"type": "lay_tile", **_private(action.private), **lay}

    def _write_place_token(self, action: act.PlaceToken) -> Record:
        slot = self.slots.first_free((action.hex, action.city))
        return {"type": "place_token", "city": self._city(action.hex, action.city), "slot": slot}

    def _write_remove_token(self, action: act.RemoveToken) -> Record:
        slot = self.slots.slot_of((action.hex, action.city), self.state.steps[-1].actor(self.state).id)
        return {"type": "remove_token", "city": self._city(action.hex, action.city), "slot": slot}

    def _city(self, hex: str, number: int) -> str:
        board, printed = self.state.board, f"{hex}-{self.state.facts.printed_copies.get(hex, 0)}"
        return f"{self.tiles.on_hex.get(hex, printed)}-{part_of(board, board.city(hex, number).key)}"

    def _write_buy_train(self, action: act.BuyTrain) -> Record:
        seller, card = depot.locate(self.state, action.train)
        bought = {"type": "buy_train", **_company(action.company), "train": card.id, "price": action.price}
        return bought if seller else bought | {"variant": action.version or card.name}

    def _write_discard_train(self, action: act.DiscardTrain) -> Record:
        owner, _ = depot.locate(self.state, action.train)
        return {"type": "discard_train", **_company(owner.id if owner else ""), "train": action.train}

    def _write_take_loan(self, action: act.TakeLoan | act.RepayLoan) -> Record:
        kind = "take_loan" if isinstance(action, act.TakeLoan) else "payoff_loan"
        return {"type": kind, **_company(action.company), "loan": 0}

    _write_repay_loan = _write_take_loan

    def _write_attach_improvement(self, action: act.AttachImprovement) -> Record:
        owner, card = depot.locate(self.state, action.train)
        assert owner is not None
        return {"type": "choose", "choice": str(runnable(self.state, owner).index(card))}

    def _write_open_pass(self, action: act.OpenPass) -> Record:
        return {
            "type": "choose_ability" if action.private else "choose",
            **_private(action.private),
            "choice": action.hex,
        }

    def _write_keep_token(self, action: act.KeepToken) -> Record:
        return {"type": "choose", "choice": "map" if action.replace else "charter"}

    def _write_combine_trains(self, action: act.CombineTrains) -> Record:
        card = self.state.title.trains[action.rusted].version_of or action.rusted
        added = {"additional_train": f"{card}-0", "additional_train_variant": action.rusted}
        return {"type": "combined_trains", "base": action.train, **added}

    def _write_reach_destination(self, action: act.ReachDestination) -> Record:
        return {"type": "destination_connection", "corporations": [self.state.steps[-1].actor(self.state).id]}

    def _shares(self, name: str, holder: str, count: int, named: tuple[int, ...]) -> Record:
        company = self.state.companies[name]
        numbers = shares.pick(company, holder, count, named)
        if len(numbers) < count:
            numbers.append(shares.PRESIDENTS)
        return {"shares": [f"{name}_{number}" for number in numbers], "percent": count * 100 // company.size}
