import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# Chromium's own calls home are none of the page's doing.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


# Playwright keeps an event loop running in this thread, which other modules' tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (executable := next(found, None)):
        pytest.skip("there is no chromium on PATH")
    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=QUIET) as browser,
    ):
        yield browser


@pytest.fixture
def complaints():
    """Console messages, uncaught errors and dialogs. A test that expects some takes them out."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def requests():
    return []


@pytest.fixture
def page(browser, complaints, requests):
    with browser.new_context(viewport={"width": 1280, "height": 800}, color_scheme="light") as context:
        page = context.new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: requests.append(request.url))
        yield page


@pytest.fixture
def visit(page, index, requests):
    """Opens an address of the module's `index`, or of the page `at`."""
    sites = []

    def visit(address="", at=None):
        at = at or index.as_uri()
        sites.append(at.removesuffix("index.html"))
        page.goto(at + address)

    yield visit
    assert [url for url in requests if not url.startswith(tuple(sites))] == []
