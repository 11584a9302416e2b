"""The opening of a game of 18España: Player 1 starts the FdSB in Santander and operates it twice."""

from bestrun import Game
from bestrun.actions import Bid, BuyShare, BuyTrain, Dividend, LayTile, Par, Pass, RunTrains

BUYERS = {"P1": "PL3", "P2": "PL3", "P3": "PL3", "P4": "PL1", "P5": "PL4", "P6": "PL4", "P7": "PL3"}


def auction(game):
    """Each private goes to its buyer at face value."""
    for private, buyer in BUYERS.items():
        while private not in game.players[buyer].privates:
            game.apply(Bid(private, game.title.privates[private].value) if game.actor.id == buyer else Pass())
    game.apply(game.legal_actions()[0])  # the par that comes with P7


def take_turns(game, *turns):
    """Everyone else passes."""
    for player, action in turns:
        while game.actor.id != player:
            game.apply(Pass())
        game.apply(action)


def pass_until(game, round):
    while game.round != round:
        game.apply(Pass())


def play():
    """Yields a caption and the game after each group of moves."""
    game = Game("18ESP", ["PL1", "PL2", "PL3", "PL4"], seed=277341054)
    auction(game)
    yield "PL1 wins P4", game.copy()
    take_turns(game, ("PL1", Par("FdSB", 90)))
    yield "PL1 starts the FdSB at 90", game.copy()
    take_turns(game, ("PL1", BuyShare("FdSB")), ("PL2", BuyShare("FdSB")))
    yield "It floats at 40%", game.copy()
    pass_until(game, "OR 1.1")
    yield "P4 pays its income", game.copy()
    take_turns(game, ("FdSB", LayTile("J4", "73", 5)))
    yield "Laredo links Santander to Bilbao, its destination", game.copy()
    take_turns(game, ("FdSB", Pass()))
    yield "With no train, it withholds", game.copy()
    take_turns(game, ("FdSB", BuyTrain("FdSB", "2-1", 100, "1+2")))
    yield "It buys a 1+2", game.copy()
    pass_until(game, "SR 2")
    take_turns(game, ("PL1", BuyShare("FdSB")))
    yield "PL1 buys another share, at par", game.copy()
    pass_until(game, "OR 2.1")
    take_turns(game, ("FdSB", Pass()), ("FdSB", RunTrains()), ("FdSB", Dividend("payout")))
    yield "It runs to Laredo and pays out", game.copy()
    take_turns(game, ("FdSB", BuyTrain("FdSB", "2-3", 100, "1+2")))
    yield "It buys a second 1+2", game.copy()


if __name__ == "__main__":
    for caption, game in play():
        company = game.companies.get("FdSB")
        sheet = f"treasury {company.cash:3}  price {company.price}" if company else ""
        print(f"{caption:50} PL1 {game.players['PL1'].cash:3}  {sheet}")
