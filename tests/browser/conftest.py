"""Real Chromium, against the pages as a live server sends them."""

import shutil
import subprocess
import sys

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.cast import url

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    installed = shutil.which("chromium") or shutil.which("chromium-browser")
    if not installed:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def new_page(browser):
    """Any script error, breach of the content policy or request to another origin fails the test."""
    contexts, faults = [], []

    def open_page(origin, meets_notices=False, **options):
        context = browser.new_context(
            base_url=origin, **{"viewport": {"width": 1440, "height": 900}} | options
        )
        contexts.append(context)
        if not meets_notices:  # As if the rater had ticked "Do not ask again".
            context.add_init_script("if (location.host) sessionStorage['opens-flagged'] = 'yes'")
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console",
            lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        )
        context.on(
            "request", lambda request: request.url.startswith(origin) or faults.append(request.url)
        )
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def sign_in(page, person, origin):
    person.client.force_login(person.user)
    session = person.client.cookies[settings.SESSION_COOKIE_NAME].value
    page.context.add_cookies(
        [{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": origin}]
    )


@pytest.fixture
def opens(live_server, transactional_db, new_page):
    def open_as(person, name, study, *arguments, **options):
        page = new_page(live_server.url, **options)
        sign_in(page, person, live_server.url)
        page.goto(url(name, study, *arguments))
        return page

    open_as.sign_in = lambda page, person, origin=live_server.url: sign_in(page, person, origin)
    return open_as
