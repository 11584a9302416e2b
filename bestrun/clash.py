"""bestrun installs three more top-level packages, and a host program's own module can hide one."""

import sys
from importlib.util import find_spec
from pathlib import Path

SIBLINGS = ("hexgrid", "routes", "titles")


def refuse_if_hidden() -> None:
    home = Path(__file__).resolve().parent.parent
    for name in SIBLINGS:
        if name in sys.modules:
            found = getattr(sys.modules[name], "__file__", None)
        else:
            found = getattr(find_spec(name), "origin", None)
        if found is None or Path(found).resolve().parent.parent != home or Path(found).parent.name != name:
            raise ImportError(
                f"bestrun needs its own package {name!r}, but that name finds {found or 'another'}. "
                "Rename that module, or move it into a package of your own."
            )
