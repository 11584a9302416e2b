"""Sets each lay, token and purchase from the bank in a real game beside the moves offered just before it."""

import gzip
import json
from typing import NamedTuple

from bestrun import Move, Snapshot
from tests.support.books import books_path, site_books
from tests.support.followed import lines
from titles.exports.loading import load_export
from titles.exports.stream import title_of
from titles.follow.follower import FollowedGame
from titles.play import sheets
from titles.play.core import actions, depot
from titles.play.espana.building import PlacingHome
from titles.play.espana.privates import BuyTender
from titles.play.family1817.operating import PuttingBack
from titles.play.replay import Replay
from titles.rules import trains

BEFORE_THE_RUN = ("track", "track and token", "token", "run")


class Made(NamedTuple):
    action: int
    snapshot: Snapshot
    move: Move
    """Its cost is the site's, or None where the site's books show only a sum with other payments."""
    cash: int | None = None
    """The site's treasury after a lay, if nothing else was paid in that action."""


def offered_as(made):
    """Return the offered move that is the one made, whatever its cost."""
    wanted = made.move._replace(cost=0, train_id=None)
    return next(
        (each for each in made.snapshot.moves() if each._replace(cost=0, train_id=None) == wanted), None
    )


def fault(made):
    """Say what is wrong with the offer of a move that was made, if anything is."""
    offer = offered_as(made)
    if offer is None:
        return "not offered"
    if made.move.cost not in (None, offer.cost):
        return f"offered at {offer.cost}"
    if made.cash is not None:
        ours = made.snapshot.after(offer).companies[made.snapshot.to_move].cash
        if ours not in (None, made.cash):
            return f"offered at {offer.cost}, which leaves {ours} for {made.cash}"
    return None


class Watched(FollowedGame):
    """It keeps the snapshot that an export gives as each lay, token and purchase is taken."""

    def __init__(self, game):
        export = load_export(game).export
        super().__init__(title_of(export, None), export)
        self.made, self.site, changes, paid = [], {}, site_books(game), payments(game)
        for record in (None, *export.actions):
            self.id = record["id"] if record else 0
            self.site |= changes.get(self.id, {})
            self.paid = paid.get(self.id, [])
            if record:
                list(self.play(record))

    def _follow(self, entry, part):
        if move := self.move_in(entry):
            self._approached = entry
            snapshot = Snapshot(self.state())
            self._approached = None
            mover, coming = self._state.behind(entry), self.site.get("next") or {}
            goes_on = (
                coming.get("company", "").upper() == (mover or "").upper()
                and coming["step"] in BEFORE_THE_RUN
            )
            goes_on &= not any(each.get("corporations") for each in entry.record.get("auto_actions") or ())
            cash = self.site.get(f"cash {coming['company']}") if goes_on and move.kind == "tile" else None
            self.made.append(Made(self.id, snapshot, move, cash))
        super()._follow(entry, part)

    def move_in(self, entry):
        """Return the move, unless it is no part of a turn: a home or lifted token, or a player's own lay."""
        state, record = self._state, entry.record
        mover = state.behind(entry) if entry.actor != "player" else None
        if entry.type == "lay_tile" and state.is_operating and mover == state.to_move:
            tile = record["tile"].rpartition("-")[0]
            rotation = 0 if tile in state.rules.ignored_tiles else record["rotation"]
            return Move.lay(record["hex"], tile, rotation, cost=None, private=entry.private)
        if entry.type == "place_token":
            cost = self.paid.pop(0)["cost"] if self.paid else None
            if record.get("token_type") == "destination":  # a snapshot has placed it already
                return None
            if state.lifted or not state.has_home(mover) or mover != state.to_move:
                return None
            city = state.city_named(entry)
            return Move.token(city.hex, city.city, cost=cost, private=entry.private)
        if entry.type == "buy_train":
            seller = trains.holder(state, record["train"])
            is_opening = record["train"] == "L-0" and state.turn.first and "exchange" not in record
            if seller and seller.id != mover and not is_opening:
                return None
            cards = {card.id: card.name for card in state.companies[mover].trains}
            discarded = {card.id: card.name for card in state.discards}
            name = (
                record.get("variant") or discarded.get(record["train"]) or record["train"].rpartition("-")[0]
            )
            if record.get("exchange") == record["train"]:
                name = "2"
            name = name.rstrip("*")  # the site's mark of a warranty
            move = Move.buy_train(name, cost=record["price"], trade_in=cards.get(record.get("exchange")))
            return move._replace(private=entry.private)
        return None


def payments(game):
    """By action, what each token cost."""
    with gzip.open(books_path(game), "rt", encoding="utf-8") as file:
        return {line["action"]: line["paid"] for line in map(json.loads, file) if "paid" in line}


def made_in_followed(game):
    return Watched(game).made


def made_in_played(game):
    """The replay is held to the site's traces elsewhere, so what it charges is what the site charged."""
    export = load_export(game).export
    replay = Replay(export)
    for record in export.actions:
        for id, action, state in replay.play(record):
            if move := played_move(action, state, replay.state):
                yield Made(id, Snapshot(sheets.shared_state(state)), move)


def played_move(action, state, after):
    step = state.steps[-1]
    match action:
        case actions.LayTile(hex, tile, rotation, private):
            return Move.lay(hex, tile, rotation, cost=step.cost_of(state, action), private=private)
        case actions.PlaceToken(hex, city) if state.to_move and not isinstance(
            step, PlacingHome | PuttingBack
        ):
            paid = state.companies[state.to_move].cash - after.companies[state.to_move].cash
            goes_on = after.to_move == state.to_move and not after.turn.has_run
            return Move.token(hex, city, cost=paid if goes_on else None)
        case actions.OpenPass(hex, private):
            paid = state.companies[state.to_move].cash - after.companies[state.to_move].cash
            return Move.open_pass(hex, cost=paid, private=private)
        case actions.BuyTrain() if not depot.locate(state, action.train)[0]:
            return Move.buy_train(
                action.version or depot.locate(state, action.train)[1].type, cost=action.price
            )
    return None


def as_action(move, state):
    """Return the action of a whole game that makes the move."""
    id = state.to_move
    match move.kind:
        case "tile":
            return actions.LayTile(move.hex, move.tile, move.rotation, move.private)
        case "token":
            return actions.PlaceToken(move.hex, move.city)
        case "pass":
            return actions.OpenPass(move.hex, move.private)
        case "marker":
            return actions.PlaceBridge(move.private, move.hex)
        case "private":
            return actions.BuyPrivate(move.private, move.cost)
        case "loan":
            return actions.TakeLoan(id)
        case "improvement":
            return BuyTender(from_bank=bool(state.for_sale["bank"]))
    versions = state.title.train_versions
    card = next(card for card in trains.on_sale(state) if move.train in versions[card.type])
    return actions.BuyTrain(id, card.id, move.cost, move.train if len(versions[card.type]) > 1 else None)


def lays_beyond_the_sites(game, made):
    """Yield each ordinary lay that is offered where the site's list lacks it, or has it at another cost."""
    listed = {line["action"]: line["lays"] for line in lines(game, "lays") if line["lays"]}
    for each in made:
        site = set(map(tuple, listed.pop(each.action, ())))
        ignored = each.snapshot.title.following.ignored_tiles
        for move in each.snapshot.moves() if site else ():
            is_ordinary = move.kind == "tile" and not move.private and move.tile not in ignored
            is_listed = (move.hex, move.tile, move.rotation, move.cost) in site
            if is_ordinary and not is_listed and (*move[3:6], net_cost(each.snapshot, move)) not in site:
                yield each.action, move


def net_cost(snapshot, move):
    """Some lists take off what the bank pays for a lay."""
    before, after = (each.companies[snapshot.to_move].cash for each in (snapshot, snapshot.after(move)))
    return before and before - after
