import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from heartline.settings import save_settings
from tests.fakes import fake_companion
from tests.server.running import running

expect.set_options(timeout=15_000)


@pytest.fixture
def her(home):
    save_settings(home)  # Past the first run.
    with fake_companion("wren") as companion:
        companion.model.answer = lambda messages: "Mm, I see."
        yield companion


@pytest.fixture
def url(her):
    with running(her) as address:
        yield address


@pytest.fixture
def api(url):
    with httpx.Client(base_url=f"{url}/api", timeout=30) as client:
        yield client


# Not for the whole session: while Playwright is open, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def new_page(browser):
    """Any page fails its test by a script error, a breach of the policy, or a request to another host."""
    contexts, faults = [], []

    def open_page(**options):
        options = {"locale": "en-GB", "timezone_id": "America/Lima", "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
