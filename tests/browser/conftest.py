"""Real Chromium against a real `parlour serve`. Each visitor is a browser profile of their own."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import needs
from tests.support.servers import Server

#: The headless shell is preferred: it draws no windows or toolbars, and takes half the processor time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = "gpu quic background-networking component-update sync"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
#: A script that disables push, since a real subscription would contact the service of the browser's maker.
NO_PUSH_SERVICE = """
    if (window.PushManager && !PushManager.prototype.subscribe.isStandIn) {
        PushManager.prototype.subscribe = () => Promise.reject(new Error("No push service"));
    }
"""
expect.set_options(timeout=20_000)


def launch(playwright):
    chromium = os.environ.get("CHROMIUM") or needs.program(*BROWSERS)
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET.split())]
    return playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        launched = launch(playwright)
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def visitor(browser, site):
    """Yield a function that opens a page for a new person. A script error on any page fails the test."""
    profiles, errors = [], []

    def arrive(path="/", *, phone=False, at=site, **options):
        profile = browser.new_context(base_url=at.url, **(PHONE if phone else DESKTOP) | options)
        profile.set_default_timeout(20_000)
        profile.add_init_script(NO_PUSH_SERVICE)
        profile.on("weberror", lambda event: errors.append(event.error))
        profile.on(
            "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
        )
        profiles.append(profile)
        page = profile.new_page()
        page.goto(path)
        return page

    yield arrive
    for profile in profiles:
        profile.close()
    assert errors == []
