"""Every call that release 1 documented is still accepted."""

import inspect
from functools import reduce

import pytest

import bestrun


def solve(
    position, *, time_limit=None, objective="total", engine="auto", fixed=..., reaching=None, workers=...
): ...


def solve_batch(
    positions,
    executor=None,
    *,
    title=None,
    time_limit=None,
    objective="total",
    engine="auto",
    chunk_size=...,
    window=...,
): ...


def train(
    name,
    stops=bestrun.UNLIMITED,
    small_stops=0,
    pays=None,
    small_pays=0,
    must_pay=...,
    small=...,
    gauge="any",
    multiplier=1,
    column=None,
    rules=...,
): ...


# Each function has release 1's parameters. A default of ... is one whose value is free, or is tested by use.
PROMISED = {
    "solve": solve,
    "check": lambda position, routes: 0,
    "solve_batch": solve_batch,
    "Result.to_action": lambda self, train_ids=None: 0,
    "CheckedRun.to_action": lambda self, train_ids=None: 0,
    "Mispricing": lambda train, figure, stated, actual: 0,
    "Position.load": lambda path, title=None: 0,
    "Position.from_dict": lambda data, title=None: 0,
    "Position.from_board": lambda board, company, trains, *, colors=..., improvement=None: 0,
    "Position.lay": lambda self, hex, tile, rotation=0: 0,
    "Position.place_token": lambda self, hex, company=None, city=None: 0,
    "Position.with_trains": lambda self, trains: 0,
    "Position.with_company": lambda self, company: 0,
    "Position.with_phase": lambda self, phase: 0,
    "Position.with_board": lambda self, board: 0,
    "Position.save": lambda self, path: 0,
    "warnings": lambda position: 0,
    "title": lambda name: 0,
    "title_names": lambda: 0,
    "load_title": lambda path: 0,
    "Title.tile": lambda self, name: 0,
    "Title.train": lambda self, name: 0,
    "Board.from_hexes": lambda layout, hexes, names=None: 0,
    "Board.lay": lambda self, hex, tile, rotation=0: 0,
    "Board.place_token": lambda self, hex, company, city=None: 0,
    "Board.without_tokens": lambda self, tokens: 0,
    "parse_tile": lambda code, name=..., color="yellow": 0,
    "reach": lambda board, company, *, blocking=True: 0,
    "to_networkx": lambda board, company, *, blocking=True: 0,
    "Train": train,
    "Stops": lambda hexes=None, kinds=None, tokened=False: 0,
    "StopBonus": lambda name, stops, amount, visited=False, subsidy=False: 0,
    "CrossingBonus": lambda name, hexes, amount: 0,
    "RouteBonus": lambda name, first, second=None, amount=0, extras=...: 0,
    **dict.fromkeys(["Subsidy", "Forbid", "AtMostOne", "Require", "NeedsToken"], lambda name, stops: 0),
    "OnePerHex": lambda name=..., exempt=...: 0,
    "Improvement": lambda name, small_stops=0, rules=...: 0,
    "draw": lambda position_or_run, /, *, crop=False: 0,
    "to_png": lambda svg: 0,
    "advise": lambda position, *, pair=False: 0,
    "Game": lambda title, players, seed=0, options=...: 0,
    "Game.load": lambda export, before=None: 0,
    "Game.apply": lambda self, action: 0,
    "Game.position": lambda self, company=None: 0,
    "Game.save": lambda self, path: 0,
    "position_at": lambda export, action=None, company=None: 0,
    "review": lambda export, *, time_limit=None, progress=None: 0,
    "dividend": lambda title, revenue, how="payout", shares=10: 0,
    "dividend_move": lambda title, price, paid, *, doubled=False: 0,
    "price_after_dividend": lambda title, price, paid, *, doubled=False: 0,
    "interest_rate": lambda title, loans: 0,
    "legal_lays": lambda position, after=...: 0,
    "TileLay": lambda hex, tile, rotation, cost: 0,
}
ACTIONS = {
    **dict.fromkeys(["Pass", "EndGame", "GoBankrupt", "Convert", "RepayDebt"], lambda: 0),
    **dict.fromkeys(
        ["Short", "TakeLoan", "RepayLoan", "Merge", "OfferCompany", "NameBuyer"], lambda company: 0
    ),
    **dict.fromkeys(["SellShares", "BuyBack"], lambda company, count=1: 0),
    **dict.fromkeys(["PlaceToken", "RemoveToken"], lambda hex, city=0: 0),
    "Bid": lambda lot, price: 0,
    "BuyShare": lambda company, source="treasury": 0,
    "LayTile": lambda hex, tile, rotation, private=None: 0,
    "RunTrains": lambda routes=None: 0,
    "Dividend": lambda how: 0,
    "BuyTrain": lambda company, train, price, version=None: 0,
    "DiscardTrain": lambda train: 0,
    "ChooseSize": lambda shares: 0,
    "HandIn": lambda private: 0,
    "PlaceBridge": lambda private, hex: 0,
    "Par": lambda company, price: 0,
    "BuyPrivate": lambda private, price: 0,
    "BuyTender": lambda from_bank: 0,
    "ChooseTrain": lambda version: 0,
    "OpenPass": lambda hex, private=None: 0,
    "CombineTrains": lambda train, rusted: 0,
    "KeepToken": lambda replace: 0,
}
PROMISED |= {f"actions.{name}": parameters for name, parameters in ACTIONS.items()}
CLASSES = (
    "Result CheckedRun PricedRoute Call Extra Position Board Title Tile Reach Advice Move Review ReviewedRun"
)


@pytest.mark.parametrize("name", PROMISED)
def test_parameters_keep_their_names_order_and_defaults(name):
    now = inspect.signature(reduce(getattr, name.split("."), bestrun))
    then = inspect.signature(PROMISED[name]).parameters.values()
    for place, old in enumerate(then):
        if old.kind == old.POSITIONAL_ONLY:
            continue
        new = now.parameters[old.name]
        assert new.kind in (old.kind, new.POSITIONAL_OR_KEYWORD)
        assert old.kind == old.KEYWORD_ONLY or list(now.parameters).index(old.name) == place
        if old.default is not old.empty:
            assert new.default is not new.empty
            assert old.default in (..., new.default)
    now.bind(*(old.name for old in then if old.default is old.empty))  # so any new parameter is optional


@pytest.mark.parametrize("name", CLASSES.split())
def test_classes_are_exported(name):
    assert inspect.isclass(getattr(bestrun, name))


@pytest.mark.parametrize("name", [name for name in ACTIONS if inspect.signature(ACTIONS[name]).parameters])
def test_an_action_shows_its_fields_and_compares_by_them(name):
    samples = {"price": 100, "count": 2, "city": 1, "rotation": 3, "shares": 5, "from_bank": True}
    samples |= {"replace": True, "routes": (), "how": "half", "source": "market", "hex": "F1"}
    given = {key: samples.get(key, key.upper()) for key in inspect.signature(ACTIONS[name]).parameters}
    kind = getattr(bestrun.actions, name)
    assert {key: getattr(kind(**given), key) for key in given} == given
    assert kind(*given.values()) == kind(**given) != bestrun.actions.Pass()


def test_errors_keep_their_families():
    assert issubclass(bestrun.ReplayError, bestrun.BadInput)
    assert issubclass(bestrun.Unreachable, bestrun.IllegalRun)
    assert not issubclass(bestrun.IllegalRun, bestrun.BadInput)
    for error in (bestrun.BadInput, bestrun.IllegalRun, bestrun.IllegalAction):
        assert issubclass(error, ValueError)
