import logging
from contextlib import ExitStack

import pytest
from werkzeug.serving import make_server

import bestrun
from tests.support.browser import SIZES, Table, launched
from tests.support.table import serving, table_app


@pytest.fixture(scope="module")
def browser(request):
    bestrun.warm_up()  # so that no page waits for the search to compile
    with launched(request.config.getoption("--browser")) as one:
        yield one


@pytest.fixture
def size():
    return "phone"


@pytest.fixture
def page(size, browser, request):
    """It fails the test if a script does, or if anything is asked of another machine."""
    keys = SIZES[size]
    if request.config.getoption("--browser") == "firefox":  # it cannot be made to act as a phone
        keys = {"viewport": keys["viewport"]}
    with browser.new_context(**keys) as context:
        context.set_default_timeout(20_000)
        faults = []
        local = ("http://127.0.0.1:", "file:", "data:")
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
        yield context.new_page()
        assert faults == []


@pytest.fixture
def start(page, tmp_path, monkeypatch):
    """Starts a table in this process, in place of any earlier one, and opens its page."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    monkeypatch.chdir(tmp_path)
    with ExitStack() as running:

        def started(name, **keys):
            running.close()
            app = running.enter_context(table_app(tmp_path / "journal.sqlite", name, **keys))
            server = running.enter_context(serving(make_server("127.0.0.1", 0, app, threaded=True)))
            return Table(page, f"http://127.0.0.1:{server.port}/secret/")

        yield started
