"""The names that `bestrun` offers. Each is a promise: it keeps working in every later release."""

from bestrun.files import load_title
from bestrun.position import Position
from bestrun.result import CheckedRun, Mispricing, Result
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
from titles.catalogue import built_in as title
from titles.catalogue import names as title_names
from titles.title import Title

__all__ = [
    "UNLIMITED",
    "AtMostOne",
    "BadInput",
    "Board",
    "Call",
    "CheckedRun",
    "CrossingBonus",
    "Extra",
    "Forbid",
    "IllegalRun",
    "Improvement",
    "Mispricing",
    "NeedsToken",
    "OnePerHex",
    "Position",
    "PricedRoute",
    "Reach",
    "Require",
    "Result",
    "RouteBonus",
    "StopBonus",
    "Stops",
    "Subsidy",
    "Tile",
    "Title",
    "Train",
    "Unreachable",
    "check",
    "load_title",
    "parse_tile",
    "reach",
    "solve",
    "title",
    "title_names",
    "to_networkx",
]
