"""Chromium, driven by Playwright, and tables for it to open."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.support.corpus import ROOT

SIZES = {
    "desktop": {"viewport": {"width": 1300, "height": 850}},
    "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True},
}
WAIT = """selector => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`no ${selector}`)), 20000);
    const look = () => (document.querySelector(selector) ? resolve() : setTimeout(look, 2));
    look();
})"""


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def table_process(home, *arguments, port=0):
    """Gives the address and the process. What the table keeps goes under `home`."""
    command = [
        sys.executable,
        "-m",
        "bestrun",
        "table",
        *map(str, arguments),
        "--no-browser",
        f"--port={port}",
    ]
    environment = os.environ | {"XDG_STATE_HOME": str(home), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://"), process.stderr.read()
            yield address, process
        finally:
            process.send_signal(signal.SIGTERM)


class Table:
    """The page, as a player works it."""

    def __init__(self, page, address):
        self.page, self.taps = page, 0
        self.has_touch = page.viewport_size["width"] < 600
        page.goto(address)

    def tap(self, key):
        self._tap(self.page.locator(f'[data-key="{key}"]'))

    def change(self, key):
        before = self.page.get_attribute("#summary", "data-revision")
        self._tap(self.page.locator(key if key[0] == "#" else f'[data-key="{key}"]'))
        self.wait_for(f'#summary[data-revision]:not([data-revision="{before}"])')

    def open(self, hex):
        """Panning is no tap, so the whole map is brought into view for nothing."""
        self.page.evaluate("document.getElementById('zoom-all').click()")
        self._tap(self.page.locator(f'#targets [data-hex="{hex}"]'))
        self.wait_for(f'#hex[data-hex="{hex}"]:not([hidden])')

    def shows(self, total):
        self.page.locator(f'#summary[data-total="{total}"]:not(.stale)').wait_for()
        return self.page.inner_text("#summary")

    def wait_for(self, selector):
        """Playwright's own waiting looks too seldom for a hundred taps."""
        self.page.evaluate(WAIT, selector)

    def _tap(self, target):
        self.taps += 1
        target.tap() if self.has_touch else target.click()
