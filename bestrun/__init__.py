"""The provably best train run for 18xx board games.

Everything public is named here. Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bestrun.clash import refuse_if_hidden
from bestrun.version import __version__ as __version__

refuse_if_hidden()

if TYPE_CHECKING:
    from bestrun.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):
            public = import_module("bestrun.public")
            if name == "__all__" or name in public.__all__:
                return globals().setdefault(name, getattr(public, name))
        raise AttributeError(f"module 'bestrun' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
