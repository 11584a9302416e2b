"""Writes a game as an export."""

from functools import singledispatchmethod
from itertools import count
from typing import Any

from titles.export.log import Record
from titles.play import actions as act
from titles.play import depot, market, shares
from titles.play.actions import Action
from titles.play.game import Game
from titles.play.running import runnable
from titles.play.state import MARKET, State
from titles.site_routes import part_of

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


def write_export(game: Game) -> dict[str, Any]:
    """The history is played again, since a record names things, such as certificates, as they then stood."""
    setup = game.setup
    again, writer = Game(setup.title, dict(setup.players), setup.seed, setup.options), _Writer()
    records = []
    for number, action in enumerate(game.history, 1):
        writer.s = again.state
        actor = again.state.steps[-1].actor(again.state)
        entity = _player(actor.id) if actor.kind == "player" else _company(actor.id)
        records.append({"id": number, **entity, **writer.write(action)})
        again.take(action, replaying=True)
    return {
        "title": game.title.full_name if ":" in game.title.full_name else game.title.name,
        "players": [{"id": _player(key)["entity"], "name": name} for key, name in setup.players],
        "settings": {"seed": setup.seed, "optional_rules": list(setup.options)},
        "status": "finished" if game.finished else "active",
        "result": game.scores if game.finished else {},
        "actions": records,
    }


def _player(key: str) -> Record:
    is_number = key.isascii() and key.isdigit() and len(key) < 10 and str(int(key)) == key
    return {"entity": int(key) if is_number else key, "entity_type": "player"}


def _company(name: str) -> Record:
    return {"entity": name, "entity_type": "corporation"}


def _private(name: str | None) -> Record:
    return {"entity": name, "entity_type": "company"} if name else {}


class _Writer:
    s: State

    def __init__(self) -> None:
        self.tile_ids: dict[str, str] = {}

    @singledispatchmethod
    def write(self, action: Action) -> Record:
        kind, fields = _SIMPLE[type(action)]
        return {"type": kind, **{key: getattr(action, name) for key, name in fields.items()}}

    @write.register
    def _bid(self, action: act.Bid) -> Record:
        lot = "company" if self.s.round == "Auction" else "corporation"
        return {"type": "bid", lot: action.lot, "price": action.price}

    @write.register
    def _par(self, action: act.Par) -> Record:
        space = market.space_for(self.s.facts.market, action.price)
        return {"type": "par", "corporation": action.company, "share_price": f"{action.price},0,{space}"}

    @write.register
    def _buy_share(self, action: act.BuyShare) -> Record:
        return {
            "type": "buy_shares",
            **self._shares(action.company, shares.SOURCES[action.source], 1, action.numbers),
        }

    @write.register
    def _buy_back(self, action: act.BuyBack) -> Record:
        bought = self._shares(action.company, MARKET, action.count, action.numbers)
        return {"type": "buy_shares", **_company(action.company), **bought}

    @write.register
    def _sell(self, action: act.SellShares) -> Record:
        seller = self.s.steps[-1].actor(self.s).player or ""
        sold = self._shares(action.company, seller, action.count, action.numbers)
        return {"type": "sell_shares", **_player(seller), **sold}

    @write.register
    def _hand_in(self, action: act.HandIn) -> Record:
        return {"type": "assign", "target": action.private, "target_type": "company"}

    @write.register
    def _offer(self, action: act.OfferCompany) -> Record:
        return {"type": "assign", "target": action.company, "target_type": "corporation"}

    @write.register
    def _bridge(self, action: act.PlaceBridge) -> Record:
        return {"type": "assign", **_private(action.private), "target": action.hex, "target_type": "hex"}

    @write.register
    def _lay(self, action: act.LayTile) -> Record:
        copies = (f"{self.s.title.tile(action.tile).name}-{copy}" for copy in count())
        tile = self.tile_ids[action.hex] = next(it for it in copies if it not in self.tile_ids.values())
        lay = {"hex": action.hex, "tile": tile, "rotation": action.rotation}
        return {"type": "lay_tile", **_private(action.private), **lay}

    @write.register
    def _token(self, action: act.PlaceToken | act.RemoveToken) -> Record:
        part = part_of(self.s.board, self.s.board.city(action.hex, action.city).key)
        city = f"{self.tile_ids.get(action.hex, f'{action.hex}-0')}-{part}"
        return {"type": action.kind, "city": city, "slot": 0}

    @write.register
    def _buy_train(self, action: act.BuyTrain) -> Record:
        bought = {"train": action.train, "price": action.price} | (
            {"variant": action.version} if action.version else {}
        )
        return {"type": "buy_train", **_company(action.company), **bought}

    @write.register
    def _discard(self, action: act.DiscardTrain) -> Record:
        owner, _ = depot.locate(self.s, action.train)
        return {"type": "discard_train", **_company(owner.id if owner else ""), "train": action.train}

    @write.register
    def _loan(self, action: act.TakeLoan | act.RepayLoan) -> Record:
        kind = "take_loan" if isinstance(action, act.TakeLoan) else "payoff_loan"
        return {"type": kind, **_company(action.company), "loan": 0}

    @write.register
    def _tender(self, action: act.BuyTender) -> Record:
        seller = "bank" if action.from_bank else "a player"
        return {
            "type": "special_buy",
            "description": f"Tender from {seller}",
            "cost": self.s.facts.tender_cost,
        }

    @write.register
    def _attach(self, action: act.AttachTender) -> Record:
        owner, card = depot.locate(self.s, action.train)
        assert owner is not None
        return {"type": "choose", "choice": str(runnable(self.s, owner).index(card))}

    @write.register
    def _open(self, action: act.OpenPass) -> Record:
        return {"type": "choose", **_private(action.private), "choice": action.hex}

    @write.register
    def _keep(self, action: act.KeepToken) -> Record:
        return {"type": "choose", "choice": "map" if action.replace else "charter"}

    @write.register
    def _combine(self, action: act.CombineTrains) -> Record:
        card = self.s.title.trains[action.rusted].version_of or action.rusted
        added = {"additional_train": f"{card}-0", "additional_train_variant": action.rusted}
        return {"type": "combined_trains", "base": action.train, **added}

    @write.register
    def _destination(self, action: act.ReachDestination) -> Record:
        return {"type": "destination_connection", "corporations": [self.s.steps[-1].actor(self.s).id]}

    def _shares(self, name: str, holder: str, count: int, named: tuple[int, ...]) -> Record:
        company = self.s.companies[name]
        numbers = shares.pick(company, holder, count, named)
        numbers += [shares.PRESIDENTS] * (len(numbers) < count)
        return {"shares": [f"{name}_{number}" for number in numbers], "percent": count * 100 // company.size}
