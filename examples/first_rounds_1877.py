"""The opening of a game of 1877: Player 1 founds the CLG in Caracas and operates it twice."""

from bestrun import Game
from bestrun.actions import Bid, BuyShare, BuyTrain, Dividend, LayTile, Pass, PlaceToken, RunTrains, TakeLoan

MOVES = {
    "P1 opens the CLG in Caracas and wins it for 120": [
        *(Bid("CLG", 100), PlaceToken("F1", 0), Bid("CLG", 110), Pass(), Pass(), Bid("CLG", 120), Pass())
    ],
    "The CLG takes a loan": [TakeLoan("CLG")],
    "It buys a 2-train": [BuyTrain("CLG", "2-0", 100), Pass()],
    "P3 and P1 buy from the market": [Pass(), BuyShare("CLG", "market"), Pass(), BuyShare("CLG", "market")],
    "All pass, with one share unsold": [Pass()] * 4,
    "The CLG builds Acarigua": [LayTile("E2", "5", 4), Pass(), Pass()],
    "It runs and pays out": [RunTrains(), Dividend("payout")],
    "It pays interest, and does not convert": [Pass(), Pass(), Pass()],
    "It builds San Juan de Los Morros": [LayTile("F3", "5", 2), Pass(), Pass()],
    "It pays out again, and pays interest": [RunTrains(), Dividend("payout"), Pass(), Pass()],
}


def play():
    """Yields a caption and the game after each group of moves."""
    game = Game("1877", ["P1", "P2", "P3", "P4"], seed=830677713)
    for caption, actions in MOVES.items():
        for action in actions:
            game.apply(action)
        yield caption, game.copy()


if __name__ == "__main__":
    for caption, game in play():
        company = game.companies["CLG"]
        print(
            f"{caption:50} P1 {game.players['P1'].cash:3}  treasury {company.cash:3}  price {company.price}"
        )
