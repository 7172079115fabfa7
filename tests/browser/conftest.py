import os

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.driving import Server, launch_browser
from benchmarks.tab import open_tab

# Generous, since the first fit of each model compiles it, perhaps while other tests use the cores.
PATIENCE = int(os.environ.get("SKEWLENS_PATIENCE", "180"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One dashboard for all tests, at `server.url`."""
    with Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_browser(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens tabs that share nothing. An uncaught script error in any of them fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        page = open_tab(browser, PATIENCE, **options)
        contexts.append(page.context)
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
