import pytest

import bestrun
from tests.support.browser import SIZES, chromium


@pytest.fixture(scope="module")
def browser():
    bestrun.warm_up()  # so that no page waits for the search to compile
    with chromium() as launched:
        yield launched


@pytest.fixture(params=SIZES)
def page(request, browser):
    """It fails the test if a script does, or if anything is asked of another machine."""
    with browser.new_context(**SIZES[request.param]) as context:
        context.set_default_timeout(20_000)
        faults, local = [], ("http://127.0.0.1:", "file:", "data:")
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
        yield context.new_page()
        assert faults == []
