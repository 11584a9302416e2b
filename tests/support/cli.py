import json
import subprocess
import sys

from click.testing import CliRunner

from bestrun.cli.main import cli
from tests.support.corpus import ROOT


def run(*arguments, stdin=None):
    """The command, in this process. An exception that would show as a traceback fails the test."""
    return CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def run_json(*arguments, **options):
    outcome = run(*arguments, "--json", **options)
    assert outcome.exit_code == 0, outcome.stderr
    return json.loads(outcome.stdout)


def spawn(*arguments):
    """The command, in a process of its own."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        [sys.executable, "-m", "bestrun", *map(str, arguments)], cwd=ROOT, text=True, **pipes
    )
