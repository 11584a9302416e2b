"""The product of a build is one file: a checksum, and then the kernels as an object file.

It is named by a digest of all that went into it. A wheel has it in this folder. Otherwise it is built on
first use, and kept in the user's cache folder.
"""

import hashlib
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
PLATFORM = f"{sys.platform}-{platform.machine()}"
NOTICE = "bestrun: compiling the search. This happens once, and takes some seconds."

KERNELS = ("hexgrid/graph/*.py", "routes/compile/fares/*.py", "routes/search/kernels/*.py")
_COMPILER = [
    f"hexgrid/support/jit/{name}.py" for name in ("build", "compilers", "dispatchers", "language", "wrappers")
]
_CONSTANTS = (
    *("hexgrid/placed.py", "hexgrid/support/limits.py", "hexgrid/table.py", "hexgrid/tile.py"),
    *("routes/compile/primitives.py", "routes/compile/scores.py"),
)
_CHECKSUM_SIZE = 32


class BuildFailed(Exception):
    """The kernels cannot be built here, as with a numba that the build does not suit."""


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "") not in ("", "0")


def files(*patterns: str) -> list[Path]:
    return sorted(file for pattern in patterns for file in ROOT.glob(pattern))


def file_name() -> str:
    digest = hashlib.sha256(f"{PLATFORM} {is_set('NUMBA_BOUNDSCHECK')}".encode())
    for file in files(*KERNELS, *_COMPILER, *_CONSTANTS):
        digest.update(file.read_bytes())
    return f"kernels-{digest.hexdigest()[:24]}.bin"


def machine_code() -> bytes:
    """Return the object file, which is built if it is missing or damaged."""
    name = file_name()
    return _read(HERE / name) or _cached(name)


def write(file: Path, code: bytes) -> None:
    file.write_bytes(hashlib.sha256(code).digest() + code)


def _read(file: Path) -> bytes | None:
    with suppress(OSError):
        content = file.read_bytes()
        if hashlib.sha256(content[_CHECKSUM_SIZE:]).digest() == content[:_CHECKSUM_SIZE]:
            return content[_CHECKSUM_SIZE:]
    return None


def _cached(name: str) -> bytes:
    import platformdirs

    file = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("bestrun"), name)
    if code := _read(file):
        return code
    with _one_at_a_time(file.with_suffix(".lock")):
        if code := _read(file):
            return code
        code = _build()
        if file_name() == name:  # or a source was edited meanwhile
            with suppress(OSError):
                write(file, code)
        return code


@contextmanager
def _one_at_a_time(lock: Path) -> Iterator[None]:
    """Wait for any other process that is building, if the folder can be written."""
    import locket

    with ExitStack() as stack:
        with suppress(OSError):
            lock.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locket.lock_file(lock))
        yield


def _build() -> bytes:
    """Build in another process, since the build changes numba."""
    import subprocess

    if hasattr(sys, "frozen"):  # then `sys.executable` is the host's own program
        raise BuildFailed("this program has no Python to build with")
    if sys.stderr and sys.stderr.isatty():
        print(NOTICE, file=sys.stderr, flush=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["NUMBA_BOUNDSCHECK"] = str(int(is_set("NUMBA_BOUNDSCHECK")))
    environment["NUMBA_CPU_NAME"] = "generic"
    environment["PYTHONPATH"] = os.pathsep.join(map(str, [ROOT, *sys.path]))
    command = [sys.executable, "-P", "-m", f"{__package__}.build"]
    outcome = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if outcome.returncode:
        reason = outcome.stderr.decode(errors="replace")[-2000:]
        raise BuildFailed(f"the build ended with status {outcome.returncode}\n{reason}")
    return outcome.stdout
