"""Browsers, driven by Playwright, and the table's page as a player works it."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

SIZES = {
    "desktop": {"viewport": {"width": 1300, "height": 850}},
    "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True},
}

WAIT = """selector => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`no ${selector}`)), 20000);
    const look = () => (document.querySelector(selector) ? resolve() : setTimeout(look, 2));
    look();
})"""
IS_IN_VIEW = """selector => {
    const target = document.querySelector(selector), box = target.getBoundingClientRect();
    return target.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""
CENTRES = """selectors => selectors.map(selector => {
    const box = document.querySelector(selector).getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
})"""


@contextmanager
def launched(name="chromium"):
    programs = {
        "chromium": ("chromium", "chromium-browser", "google-chrome"),
        "firefox": ("firefox", "firefox-esr"),
    }
    program = next(filter(None, map(shutil.which, programs[name])), None)
    if not program:
        assert name != "chromium" or not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip(f"{name} is not installed")
    with sync_playwright() as playwright:
        if name == "firefox":
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield playwright.chromium.launch(
                executable_path=program, args=["--disable-background-networking"]
            )


def button(key):
    return f'[data-key="{key}"]'


def hex_at(hex):
    return f'#targets [data-hex="{hex}"]'


class Table:
    """`touches` counts every tap and drag, and a swipe for each thing that had to be scrolled into view."""

    def __init__(self, page, address):
        self.page = page
        self.touches = 0
        self.is_phone = page.viewport_size["width"] < 600
        self.has_touch = page.evaluate("navigator.maxTouchPoints > 0")
        page.goto(address)
        self.wait_for("#summary[data-revision], #question:not([hidden])")

    def tap(self, key):
        self._tap(button(key))

    def tab(self, name):
        if not (self.page.is_hidden("#hex") and self.page.is_visible(f"#{name}")):
            self.page.keyboard.press("Escape")
            self.tap(f"tab {name}")

    def choose(self, company):
        self.tab("companies")
        self.tap(f"company {company}")
        self.wait_for(f'#summary[data-company="{company}"]:not(.stale)')

    @contextmanager
    def changing(self):
        before = self.page.get_attribute("#summary", "data-revision")
        yield
        self.wait_for(f'#summary[data-revision]:not([data-revision="{before}"])')

    def change(self, *keys):
        for key in keys:
            with self.changing():
                self.tap(key)

    def open(self, hex):
        if not self.is_in_view(hex_at(hex)):
            self._tap("#zoom-all")
        self._tap(hex_at(hex))
        self.wait_for(f'#hex[data-hex="{hex}"]:not([hidden])')

    def lay(self, hex, tile, rotation):
        self.open(hex)
        key = f"lay {tile.name} {rotation}"
        if not self.page.is_visible(button(key)):
            self.tap(f"group {tile.color}")
        while not self.page.is_visible(button(key)):
            self.tap("more")
        self.change(key)

    def drag(self, *selectors):
        """Drag through these, each of which must be in view."""
        for selector in selectors:
            self._bring_into_view(selector)
        self.drag_through(self.centres(*selectors))

    def drag_through(self, points):
        self.touches += 1
        if self.has_touch:
            screen = self.page.context.new_cdp_session(self.page)
            for number, (x, y) in enumerate(points):
                kind = "touchMove" if number else "touchStart"
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            screen.detach()
        else:
            self.page.mouse.move(*points[0])
            self.page.mouse.down()
            for point in points[1:]:
                self.page.mouse.move(*point)
            self.page.mouse.up()

    def centres(self, *selectors):
        return self.page.evaluate(CENTRES, selectors)

    def is_in_view(self, selector):
        return self.page.evaluate(IS_IN_VIEW, selector)

    def shows(self, total):
        self.wait_for(f'#summary[data-total="{total}"]:not(.stale)')
        return self.page.inner_text("#summary")

    def says(self, selector, words):
        self.page.locator(selector, has_text=words).wait_for()

    def position(self):
        return self.page.evaluate(
            "fetch(document.querySelector('a[download$=toml]').href).then(got => got.text())"
        )

    def wait_for(self, selector):
        """Playwright's own waiting looks too seldom for a hundred taps."""
        self.page.evaluate(WAIT, selector)

    def _bring_into_view(self, selector):
        self.wait_for(selector)
        if not self.is_in_view(selector):
            self.touches += 1
            self.page.locator(selector).scroll_into_view_if_needed()
            assert self.is_in_view(selector), selector

    def _tap(self, selector):
        self._bring_into_view(selector)
        self.touches += 1
        (point,) = self.centres(selector)
        if self.has_touch:
            self.page.locator(selector).tap()
        else:
            self.page.mouse.click(*point)
