"""A real server on loopback, and Chromium to drive it."""

import os

import pytest
from driver import Driver, find_chromium, serving
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if (chromium := find_chromium()) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "no Chromium on PATH, so the page is not tested"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The address of the dashboard, started by the `sixfit` command outside the checkout."""
    if address := os.environ.get("SIXFIT_ADDRESS"):  # one that is running already, as under Wine
        yield address
        return
    with serving(tmp_path_factory.mktemp("server")) as (address, _):
        yield address


@pytest.fixture
def visit(browser, server):
    """Opens the page in a new session. Takes Playwright's context options, such as locale="ja-JP"."""
    drivers = []

    def open_page(**options):
        drivers.append(Driver(browser, server, **options))
        return drivers[-1]

    yield open_page
    for driver in drivers:
        crashes = driver.page.get_by_test_id("stException").all_inner_texts()
        driver.page.context.close()
        assert not crashes
        assert not driver.foreign_requests
