import pytest

from tests.browser.chromium import CHROMIUM, Devices, launched
from tests.browser.party import Party
from tests.servers import QuickServer


# Not for the whole session: while Playwright's event loop runs, Django refuses to query.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed, so the browser tests cannot run")
    with launched() as running:
        yield running


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with QuickServer(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def devices(browser, server):
    # A test that failed with the server stopped must not fail the rest of its file.
    if server.process.poll() is not None:
        server.start()
    with Devices(browser, server.url) as opened:
        yield opened


@pytest.fixture
def party(devices):
    return Party(devices)
