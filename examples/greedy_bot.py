"""A bot that plays 1877 for every player, and builds whatever raises its next run most."""

import bestrun
from bestrun import Game, Move, Position
from bestrun.actions import Action, Bid, BuyTrain, Dividend, LegalAction, Pass, Priced

ROUNDS = 12


def best_building(game: Game) -> Move | None:
    """Return the lay or token that gains most, and of those the cheapest."""
    position: Position = game.position()
    trial = bestrun.prepare(position.with_trains(position.train_names or ["2"]))
    moves = [move for move in game.snapshot().moves() if move.kind in ("tile", "token")]
    return max(moves, key=lambda move: (trial.total_after(move), -move.cost), default=None)


def liking(game: Game, action: Action) -> int:
    if isinstance(action, Bid):
        has_company = any(sheet.president == game.actor.player for sheet in game.companies.values())
        return 0 if has_company or game.founding else 2
    if isinstance(action, BuyTrain):
        sheet: bestrun.CompanySheet = game.companies[action.company]
        return 0 if sheet.trains or game.seller(action.train) else 2
    if isinstance(action, Dividend):
        return 2 if action.how == "payout" else 0
    return 1 if isinstance(action, Pass) else 0


def at_full_price(option: LegalAction) -> Action:
    return option.at(option.prices[-1]) if isinstance(option, Priced) else option


def decide(game: Game) -> Action | Move:
    if game.actor.id == game.due_to_run and (move := best_building(game)):
        return move
    return max(map(at_full_price, game.legal_actions()), key=lambda action: liking(game, action))


def main() -> None:
    game = Game("1877", ["Ana", "Ben", "Cai"], seed=7)
    rounds = {game.round}
    while not game.finished and len(rounds) <= ROUNDS:
        game.apply(decide(game))
        rounds.add(game.round)
    print(f"{game.round}: {len(game.board.lays)} tiles laid, {game.loans_left} loans left.")
    for line in bestrun.forecast(game.snapshot()).companies:
        result: bestrun.Result = line.run
        stops = [call.hex for route in result.routes for call in route.calls]
        print(f"{line.company} at {line.price} runs for {result.total}: {' '.join(stops)}")
    for run in bestrun.review(game.to_export()).runs:
        if run.better:
            print(f"Action {run.action} could have been {run.better.to_action()}")


if __name__ == "__main__":
    main()
