"""Runs bestrun from a clone, with nothing installed but Python.

    python3 run.py solve examples/18ESP.toml    any bestrun command
    python3 run.py test [pytest options]        the tests
    python3 run.py bench [pytest options]       the benchmarks
    python3 run.py compare [COMMIT]             speed, against that commit or the last release
    python3 run.py lint                         ruff, mypy and import-linter

The first use makes a virtual environment in .venv (or in $BESTRUN_VENV) and installs what is needed.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = Path(os.environ.get("BESTRUN_VENV", ROOT / ".venv")).resolve()
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# For each task: the extra that it needs, and the programs that it runs.
TASKS = {
    "test": (
        "test",
        [["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", "-pno:benchmark"]],
    ),
    "bench": ("bench", [["pytest", "benchmarks", "--benchmark-quiet"]]),
    "compare": ("bench", [["python", "-m", "benchmarks.compare"]]),
    "lint": (
        "lint",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports", "--no-cache"]],
    ),
}


def install(extra: str) -> None:
    """Install once for each extra and each version of pyproject.toml."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    stamp = HOME / f"installed-{extra}-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if stamp.exists():
        return
    print(f"Installing into {HOME}. This happens once.", file=sys.stderr)
    if not any(HOME.glob("installed-*")):
        venv.create(HOME, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[build,{extra}]"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's reasons are above.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("bestrun needs Python 3.11 or later.")
    if not arguments or arguments[0] not in TASKS:
        install("png,table" if arguments[:1] == ["table"] else "png")
        return subprocess.call([PYTHON, "-m", "bestrun", *arguments])
    extra, programs = TASKS[arguments[0]]
    install(extra)
    return max(
        subprocess.call([PYTHON.with_name(program), *given, *arguments[1:]], cwd=ROOT)
        for program, *given in programs
    )


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
