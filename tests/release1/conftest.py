import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import bestrun


@pytest.fixture
def command(tmp_path):
    """Runs the command of the bestrun under test in an empty folder, and checks its exit status."""
    folders = [str(Path(bestrun.__file__).parents[1]), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders)), "PYTHONUTF8": "1"}

    def run(*arguments, stdin="", status=0):
        done = subprocess.run(
            [sys.executable, "-m", "bestrun", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=environment,
            timeout=300,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def answer(command):
    """What a command prints with --json."""
    return lambda *arguments, **how: json.loads(command(*arguments, "--json", **how).stdout)
