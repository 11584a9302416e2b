"""The public names again, as plain imports for type checkers. A test keeps the two lists equal."""

from bestrun import actions
from bestrun.advice import Advice, Move, advise
from bestrun.batch import solve_batch
from bestrun.doubts import warnings
from bestrun.drawing.board import draw
from bestrun.drawing.svg import to_png
from bestrun.files import load_title
from bestrun.game import Game, position_at
from bestrun.position import Position
from bestrun.result import CheckedRun, Mispricing, Result
from bestrun.reviewing import Review, ReviewedRun, review
from bestrun.rules import dividend, dividend_move, interest_rate, legal_lays, price_after_dividend
from bestrun.solving import Unreachable, check, solve
from hexgrid.board import Board
from hexgrid.errors import BadInput
from hexgrid.graph import UNLIMITED
from hexgrid.language import parse_tile
from hexgrid.network import Reach, reach, to_networkx
from hexgrid.tile import Tile
from routes.rules import (
    AtMostOne,
    CrossingBonus,
    Forbid,
    NeedsToken,
    OnePerHex,
    Require,
    RouteBonus,
    StopBonus,
    Stops,
    Subsidy,
)
from routes.run import Call, Extra, IllegalRun, PricedRoute
from routes.train import Improvement, Train
from titles.catalogue import title, title_names
from titles.export.replay import ReplayError
from titles.play.actions import IllegalAction
from titles.play.track import TileLay
from titles.title import Title

__all__ = [
    "UNLIMITED",
    "Advice",
    "AtMostOne",
    "BadInput",
    "Board",
    "Call",
    "CheckedRun",
    "CrossingBonus",
    "Extra",
    "Forbid",
    "Game",
    "IllegalAction",
    "IllegalRun",
    "Improvement",
    "Mispricing",
    "Move",
    "NeedsToken",
    "OnePerHex",
    "Position",
    "PricedRoute",
    "Reach",
    "ReplayError",
    "Require",
    "Result",
    "Review",
    "ReviewedRun",
    "RouteBonus",
    "StopBonus",
    "Stops",
    "Subsidy",
    "Tile",
    "TileLay",
    "Title",
    "Train",
    "Unreachable",
    "actions",
    "advise",
    "check",
    "dividend",
    "dividend_move",
    "draw",
    "interest_rate",
    "legal_lays",
    "load_title",
    "parse_tile",
    "position_at",
    "price_after_dividend",
    "reach",
    "review",
    "solve",
    "solve_batch",
    "title",
    "title_names",
    "to_networkx",
    "to_png",
    "warnings",
]
