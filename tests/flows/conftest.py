"""A real server, and a real browser to drive it."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import PASSWORD
from tests.processes import serving

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path / "data") as server:
        yield server


@pytest.fixture
def browser():
    # One for each test: while Playwright's event loop runs, Django refuses to query.
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as it,
    ):
        yield it


@pytest.fixture
def page(browser, server):
    """A stranger's page; `goto` takes paths. Script errors and CSP refusals fail the test."""
    page = browser.new_page(base_url=server.url)
    page.set_default_timeout(PATIENCE_MS)
    problems = []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on(
        "console",
        lambda line: "Content Security Policy" in line.text and problems.append(line.text),
    )
    yield page
    assert problems == []


@pytest.fixture
def admin_page(page, server):
    """The page of the first admin, who has just followed the one-time link and is signed in."""
    page.goto(server.setup_url)
    page.locator("[name=username]").fill("admin")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()
    page.wait_for_url(f"{server.url}/")
    return page
