"""Sets a game up in the middle, for rules that are hard to reach by play."""

from dataclasses import replace

import bestrun
from titles.play import market
from titles.play.state import MARKET, TREASURY, Corporation, TrainCard
from titles.play.steps import Then, advance

HOLDERS = {"T": TREASURY, "M": MARKET}


def scene(title, phase, players="ABC", options=(), tiles=(), seed=0):
    game = bestrun.Game(title, list(players), seed, options)
    s = game.state
    s.steps, s.phase, s.round, s.operating_round = [], phase, "OR 1.1", 1
    for name, kind in s.title.trains.items():
        if name == phase:
            s.sold[name] = s.sold.get(name, 0) + 1
            break
        s.sold[name] = kind.copies or 0
    for lay in tiles:
        hex, tile, rotation = lay.split()
        s.board = s.board.lay(hex, s.title.tile(tile), int(rotation))
    return game


def company(game, name, holders, price, cash=0, trains=(), tokens=(), shorts="", **more):
    """`holders` has a letter for each certificate, the president's first; T is the treasury, M the market."""
    s = game.state
    it = s.companies[name] = Corporation(
        id=name, size=len(holders) + 1 - len(shorts), cash=cash, operated=True
    )
    it.shares = {number: HOLDERS.get(holder, holder) for number, holder in enumerate(holders)}
    it.shorts = dict(enumerate(shorts, 20))
    it.trains = tuple(
        TrainCard(train, train.rpartition("-")[0], train.rpartition("-")[0]) for train in trains
    )
    market.put(s, it, market.space_for(s.facts.market, price))
    vars(it).update(more)
    for token in tokens:
        hex, _, city = token.partition(".")
        s.board = replace(s.board, closed=s.board.closed - {hex}).place_token(hex, name, int(city or 0))
    return it


def start(game, event, *arguments):
    game.state.schedule(Then(event, *arguments))
    advance(game.state)
    return game


def apply(game, *actions):
    for action in actions:
        game.apply(action)
    return game
