import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    if not (chromium := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        pytest.skip("no browser: install Chromium, or name it in CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, address):
    """It fails the test on a script's error, a dialog, or anything that the page's policy blocks."""
    context = browser.new_context(base_url=address, timezone_id="Asia/Tokyo")
    page, troubles = context.new_page(), []
    for name in ("pageerror", "dialog"):
        page.on(name, lambda trouble: troubles.append(trouble))
    page.on("console", lambda message: "Content Security" in message.text and troubles.append(message.text))
    yield page
    context.close()
    assert troubles == []
