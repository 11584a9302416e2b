"""A standard stream that is full or closed gets one line and status 2."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.corpus import ROOT

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a POSIX shell and /dev/full")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve examples/at_the_table.toml >/dev/full", "standard output cannot be written: No space"),
        ("--help >/dev/full", "standard output cannot be written: No space"),
        ("titles >&-", "standard output is closed"),
        ("solve - <&-", "standard input: cannot be read: it is closed"),
        ("batch <&-", "standard input: cannot be read: it is closed"),
        ("solve missing.toml 2>/dev/full", ""),
    ],
)
def test_a_stream_that_fails(arguments, cause):
    command = f"'{sys.executable}' -m bestrun {arguments}"
    outcome = subprocess.run(command, shell=True, cwd=ROOT, capture_output=True, text=True)
    assert outcome.returncode == 2
    assert [cause in line for line in outcome.stderr.splitlines()] == ([True] if cause else [])
