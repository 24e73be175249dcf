import os
import shutil

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

BROWSER_NAMES = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

expect.set_options(timeout=20_000)


def launch(chromium, **options):
    executable = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if not executable:
        pytest.skip("Browser tests need Chromium: install it, or set CHROMIUM to its path.")
    return chromium.launch(executable_path=executable, args=[LOOPBACK_ONLY], **options)


@pytest.fixture(scope="package")
def browser():
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django would take for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield launch(playwright.chromium)


@pytest.fixture
def page(browser):
    """A desktop window. The test fails if a script throws or the content security policy blocks anything."""
    context = browser.new_context(viewport={"width": 1440, "height": 880})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def sign_in(page, live_server):
    """Signs the page in as a user, and returns the site's address."""

    def sign_in(user):
        client = Client()
        client.force_login(user)
        session = client.cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        return live_server.url

    return sign_in
