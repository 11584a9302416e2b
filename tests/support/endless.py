"""A process whose solve would never finish, for trying Ctrl-C on."""

import signal
import subprocess
import sys

from tests.support.corpus import ROOT

SCRIPT = """
import signal, threading, bestrun
from tests.support.meshes import mesh
signal.signal(signal.SIGINT, signal.default_int_handler)
bestrun.warm_up()
bestrun.solve(mesh(2, 2, [bestrun.Train("2", 2)]), engine="{engine}")
position = mesh(12, 12, [bestrun.Train("20", 20)] * 3, junctions=0.6)
threading.Timer({seconds}, print, ["solving"], {{"flush": True}}).start()
try:
    bestrun.solve(position, engine="{engine}")
except KeyboardInterrupt:
    print("stopped")
"""


def solving_for(seconds, engine):
    """Returns the process once it has been solving that long."""
    command = [sys.executable, "-c", SCRIPT.format(seconds=seconds, engine=engine)]
    child = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    assert child.stdout.readline() == "solving\n"
    return child


def interrupt(child):
    """Returns what the process prints as it ends."""
    try:
        child.send_signal(signal.SIGINT)
        return child.communicate(timeout=60)[0]
    finally:
        child.kill()
