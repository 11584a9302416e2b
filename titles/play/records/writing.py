"""Turns actions into an export's records."""

from hexgrid.board import Board, Token
from titles.exports.ids import TileCopies, entity, share_id
from titles.exports.slots import SlotOrder
from titles.formats.export_file import Record
from titles.play.core import actions as act
from titles.play.core import depot, market, shares
from titles.play.core.actions import Action
from titles.play.core.running import runnable
from titles.play.core.state import Actor, State
from titles.play.core.steps import after
from titles.play.espana.privates import special_buy
from titles.play.records.reading import FIELDLESS
from titles.rules.shares import MARKET, PRESIDENTS

_TYPES = {type(action): name for name, action in FIELDLESS.items()}


class RecordWriter:
    """Writes one game, following which copy of a tile, and which slot, each piece is in."""

    def __init__(self, opening: State) -> None:
        self.state = opening
        self.copies = TileCopies()
        self.slots = SlotOrder(Board(opening.title.map))
        self.slots.follow(opening.board)
        self.taken_over: list[Token] = []

    def write(self, action: Action) -> Record | None:
        """Play the next action, and return its record if the site keeps one."""
        before = self.state
        record = None
        if not isinstance(action, act.Skip):
            actor = before.steps[-1].actor(before)
            kind, fields = self._fields(action, actor)
            record = {"type": kind, **entity(actor.kind, actor.id), **fields}
        self.state = after(before, action, replaying=True)
        self._follow_slots(before)
        return record

    def _follow_slots(self, before: State) -> None:
        """Follow the tokens. Those taken over stay in their slots until the buyer has lifted any excess."""
        state = self.state
        if state.board is not before.board:
            left = {token[:2] for token in before.board.tokens if token not in state.board.tokens}
            for id, company in before.companies.items():
                if state.companies.get(id, company).takeovers > company.takeovers:
                    # Where both companies were in a city, the buyer's own token becomes the spare.
                    own = [token for token in before.tokens_of(id) if token[:2] in left]
                    self.slots.follow(before.board.without_tokens(own))
            self.taken_over += self.slots.follow(state.board)
        if self.taken_over and not any(step.lifts_tokens for step in state.steps):
            for token in self.taken_over:
                self.slots.move_up(token)
            self.taken_over = []

    def _fields(self, action: Action, actor: Actor) -> tuple[str, Record]:  # noqa: C901 (a table)
        """Return the record's type and fields, with its entity if that is not the actor."""
        state = self.state
        match action:
            case act.Bid(lot, price):
                return "bid", {"company" if state.round == "Auction" else "corporation": lot, "price": price}
            case act.Par(company, price):
                space = market.space_for(state.facts.market, price)
                return "par", {"corporation": company, "share_price": f"{price},0,{space}"}
            case act.BuyShare(company, source, numbers):
                return "buy_shares", self._shares(company, shares.SOURCES[source], 1, numbers)
            case act.BuyBack(company, count, numbers):
                bought = self._shares(company, MARKET, count, numbers)
                return "buy_shares", entity("company", company) | bought
            case act.SellShares(company, count, numbers):
                seller = actor.player or ""
                return "sell_shares", entity("player", seller) | self._shares(company, seller, count, numbers)
            case act.Short(company):
                return "short", {"corporation": company}
            case act.Merge(company) | act.NameBuyer(company):
                return "merge", {"corporation": company}
            case act.HandIn(private):
                return "assign", {"target": private, "target_type": "company"}
            case act.OfferCompany(company):
                return "assign", {"target": company, "target_type": "corporation"}
            case act.PlaceBridge(private, hex):
                return "assign", entity("private", private) | {"target": hex, "target_type": "hex"}
            case act.LayTile(hex, tile, rotation, layer):
                copy = self.copies.lay_next(state.title, hex, state.title.tile(tile).name)
                return "lay_tile", _by_private(layer) | {"hex": hex, "tile": copy, "rotation": rotation}
            case act.PlaceToken(hex, city):
                return "place_token", self._slot(hex, city, self.slots.slot_of((hex, city), None))
            case act.RemoveToken(hex, city):
                return "remove_token", self._slot(hex, city, self.slots.slot_of((hex, city), actor.id))
            case act.RecordedRun():
                return "run_routes", {"routes": action.record}
            case act.Dividend(how):
                return "dividend", {"kind": how}
            case act.BuyTrain(company, train, price, version):
                owner, card = depot.locate(state, train)
                bought = entity("company", company) | {"train": train, "price": price}
                return "buy_train", bought if owner else bought | {"variant": version or card.name}
            case act.DiscardTrain(train):
                owner, _ = depot.locate(state, train)
                assert owner is not None
                return "discard_train", entity("company", owner.id) | {"train": train}
            case act.TakeLoan(company):
                return "take_loan", entity("company", company) | {"loan": 0}
            case act.RepayLoan(company):
                return "payoff_loan", entity("company", company) | {"loan": 0}
            case act.BuyPrivate(private, price):
                return "buy_company", {"company": private, "price": price}
            case _ if purchase := special_buy(state, action):
                return "special_buy", purchase
            case act.ChooseSize(choice) | act.ChooseTrain(choice):
                return "choose", {"choice": choice}
            case act.AttachImprovement(train):
                trains = [card.id for card in runnable(state, state.companies[actor.id])]
                return "choose", {"choice": str(trains.index(train))}
            case act.OpenPass(hex, opener):
                return "choose_ability" if opener else "choose", _by_private(opener) | {"choice": hex}
            case act.KeepToken(replace):
                return "choose", {"choice": "map" if replace else "charter"}
            case act.CombineTrains(train, rusted):
                added = f"{state.title.trains[rusted].version_of or rusted}-0"
                fields = {"base": train, "additional_train": added, "additional_train_variant": rusted}
                return "combined_trains", fields
            case act.ReachDestination():
                return "destination_connection", {"corporations": [actor.id]}
        return _TYPES[type(action)], {}

    def _slot(self, hex: str, city: int, slot: int) -> Record:
        printed_copy = self.state.facts.printed_copies.get(hex, 0)
        return {"city": self.copies.city_id(self.state.board, hex, city, printed_copy), "slot": slot}

    def _shares(self, name: str, holder: str, count: int, named: tuple[int, ...]) -> Record:
        company = self.state.companies[name]
        numbers = shares.pick(company, holder, count, named)
        if len(numbers) < count:
            numbers.append(PRESIDENTS)
        return {"shares": [share_id(name, each) for each in numbers], "percent": count * 100 // company.size}


def _by_private(private: str | None) -> Record:
    return entity("private", private) if private else {}
