"""bestrun finds the provably best train run for 18xx board games.

Everything public is listed in `__init__.pyi`, and keeps working in every later release. Each name is imported
on first use, so that solving a position does not wait for the rules layer or the pictures.
"""

from functools import cache
from importlib import import_module

from bestrun.clash import refuse_if_hidden
from bestrun.version import __version__ as __version__

refuse_if_hidden()

from titles import notebook  # noqa: E402


@cache
def _homes() -> dict[str, str]:
    """Return each public name's module. lazy-loader would too, but not for names of other packages."""
    import ast
    from pathlib import Path

    stub = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
    imports = [line for line in stub.body if isinstance(line, ast.ImportFrom)]
    return {alias.name: line.module or "" for line in imports for alias in line.names}


def __getattr__(name: str) -> object:
    if name == "__all__":
        return [public for public in _homes() if public != "__version__"]
    if name not in _homes():
        raise AttributeError(f"module 'bestrun' has no attribute {name!r}")
    if _homes()[name] == __name__:
        return import_module(f"{__name__}.{name}")
    return globals().setdefault(name, getattr(import_module(_homes()[name]), name))


def __dir__() -> list[str]:
    return list(_homes())


def _draw_position(position: object) -> str:
    from bestrun.pictures import draw

    return draw(position)


notebook.draw_position = _draw_position
