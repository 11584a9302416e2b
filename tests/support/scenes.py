"""Sets a game up in the middle, for rules that are hard to reach by play."""

from dataclasses import replace

import bestrun
from titles.model.state import TrainCard
from titles.play.core import market
from titles.play.core.holders import Company
from titles.play.core.steps import Automatic, advance
from titles.rules import trains
from titles.rules.shares import MARKET, TREASURY, Certificates

HOLDERS = {"T": TREASURY, "M": MARKET}


def scene(title, phase, players="ABC", options=(), tiles=(), seed=0):
    game = bestrun.Game(title, list(players), seed, options)
    state = game.state
    state.steps, state.phase, state.round, state.operating_round = [], phase, "OR 1.1", 1
    for name, kind in state.title.trains.items():
        if name == phase:
            sell(game, name, 2 if (title, name) == ("18ESP", "2") else 1)
            break
        sell(game, name, kind.count or 0)
    for lay in tiles:
        hex, tile, rotation = lay.split()
        state.board = state.board.lay(hex, state.title.tile(tile), int(rotation))
    return game


def sell(game, type, count):
    """Take the first trains of that type out of the bank, with no effect."""
    for copy in range(count):
        if trains.is_in_depot(game.state, f"{type}-{copy}"):
            trains.take(game.state, f"{type}-{copy}")


def company(game, name, holders, price, cash=0, trains=(), tokens=(), shorts="", **more):
    """`holders` has a letter for each certificate, the president's first; T is the treasury, M the market."""
    state = game.state
    started = state.companies[name] = Company(
        id=name, size=len(holders) + 1 - len(shorts), cash=cash, operated=True, has_home=bool(tokens)
    )
    started.shares = Certificates(
        {number: HOLDERS.get(holder, holder) for number, holder in enumerate(holders)}
    )
    started.shorts = Certificates(dict(enumerate(shorts, 20)))
    started.trains = tuple(
        TrainCard(train, train.rpartition("-")[0], train.rpartition("-")[0]) for train in trains
    )
    market.put(state, started, market.space_for(state.facts.market, price))
    vars(started).update(more)
    for token in tokens:
        hex, _, city = token.partition(".")
        state.board = replace(state.board, closed=state.board.closed - {hex}).place_token(
            hex, name, int(city or 0)
        )
    return started


def start(game, event, *arguments):
    game.state.schedule(Automatic(event, arguments))
    advance(game.state)
    return game


def apply(game, *actions):
    for action in actions:
        game.apply(action)
    return game
