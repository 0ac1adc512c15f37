"""Fixtures for a real browser with no network, which fails a test on any error or request."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )


@pytest.fixture
def page(browser):
    page, faults = browser.new_context(offline=True).new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: faults.append(what))
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request),
    )
    yield page
    page.context.close()
    assert faults == []
