"""The provably best train run for 18xx board games.

Everything public is named here, and keeps working in every later release. Each name is imported on first use,
so that solving a position does not wait for the rules layer or the pictures.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bestrun.clash import refuse_if_hidden
from bestrun.version import __version__ as __version__

refuse_if_hidden()

_HOMES = {
    "bestrun.advice": "Advice Move advise",
    "bestrun.batch": "solve_batch",
    "bestrun.doubts": "warnings",
    "bestrun.drawing.board": "draw",
    "bestrun.drawing.svg": "to_png",
    "bestrun.files": "load_title",
    "bestrun.game": "Game position_at",
    "bestrun.position": "Position",
    "bestrun.result": "CheckedRun Mispricing Result",
    "bestrun.reviewing": "Review ReviewedRun review",
    "bestrun.rules": "dividend dividend_move interest_rate legal_lays price_after_dividend",
    "bestrun.solving": "Unreachable check solve",
    "hexgrid.board": "Board",
    "hexgrid.errors": "BadInput",
    "hexgrid.graph": "UNLIMITED",
    "hexgrid.language": "parse_tile",
    "hexgrid.network": "Reach reach to_networkx",
    "hexgrid.tile": "Tile",
    "routes.rules": (
        "AtMostOne CrossingBonus Forbid NeedsToken OnePerHex Require RouteBonus StopBonus Stops Subsidy"
    ),
    "routes.run": "Call Extra IllegalRun PricedRoute",
    "routes.train": "Improvement Train",
    "titles.catalogue": "title title_names",
    "titles.export.replay": "ReplayError",
    "titles.play.actions": "IllegalAction",
    "titles.play.track": "TileLay",
    "titles.title": "Title",
}

if TYPE_CHECKING:
    from bestrun.public import *  # noqa: F403
else:
    _HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()} | {"actions": ""}
    __all__ = [*_HOME_OF]

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'bestrun' has no attribute {name!r}")
        if not _HOME_OF[name]:
            return import_module(f"bestrun.{name}")
        return globals().setdefault(name, getattr(import_module(_HOME_OF[name]), name))

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
