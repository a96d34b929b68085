"""Two analysts, from a mined set to changed summaries and back, with real workers and models."""

import re
from importlib.resources import files

from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.flows.conftest import PATIENCE_MS
from tests.processes import kpa

REVIEWS = files("mining") / "sample" / "invented_hotels.csv"
HOTELS = "/domains/hotels/"
ANALYSTS = f"""
from kpa_server.accounts.models import User
for name in ("ana", "ben"):
    User.objects.create_user(name, {PASSWORD!r}, "analyst")
"""
HERS, HIS, ADDED = "Ana’s own wording.", "Ben’s own wording.", "The trams kept us awake."


def sign_in(page, name):
    page.set_default_timeout(PATIENCE_MS)
    page.goto(HOTELS)
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Hotels")
    return page


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def write(page, key, text):
    page.keyboard.press(key)
    page.keyboard.type(text)


def submit(page):
    press(page, "s")
    click(page, "Submit for review")
    expect(page.locator("main")).to_contain_text("Nobody approves their own work")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)


def summarised(page):
    return set(page.locator(".shares [dir]").all_text_contents())


def test_two_analysts_curate_review_publish_and_roll_back(page, browser, server, tmp_path):
    for command in (
        ("analyze", REVIEWS, "--domain", "Hotels", "--out", tmp_path / "out"),
        ("shell", "-c", ANALYSTS),
    ):
        done = kpa(server.data_dir, *command)
        assert done.returncode == 0, done.stderr
    ana, ben = sign_in(page, "ana"), sign_in(browser.new_page(base_url=server.url), "ben")
    mined = summarised(ana)
    click(ana, "Curate the key points")
    click(ana, "Start editing")
    first, second = (ana.locator(".positive .row").nth(place) for place in (0, 1))
    expect(first).to_contain_text(re.compile(r"\d+ reviews · \d+ business"))
    original, dropped = (row.locator(".text").text_content() for row in (first, second))

    # A drop shows where its sentences go. Its undo and redo survive a reload.
    press(ana, "j", "d", "3")
    expect(ana.locator("#last")).to_contain_text(f"from “{dropped}” to")
    ana.reload()
    press(ana, "z")
    expect(second).to_have_attribute("data-dropped", "")
    expect(ana.locator("#saved")).to_have_text("Saved.")
    ana.reload()
    press(ana, "Shift+Z")
    expect(second).to_contain_text("Dropped: too general")

    # Both rephrase one key point. The second to save is told, and keeps what he typed.
    ben.goto(ana.url)
    write(ben, "r", HIS)
    write(ana, "r", HERS)
    expect(ana.locator("#preview")).to_contain_text(f"“{HERS}” gains")
    press(ana, "Enter")
    expect(ana.locator("#last")).to_contain_text(HERS)
    press(ben, "Enter")
    expect(ben.get_by_role("alert")).to_contain_text("ana got there first")
    expect(ben.get_by_role("textbox", name="Key point")).to_have_value(HIS)
    press(ben, "Escape")
    expect(ben.get_by_role("alert")).to_be_hidden()
    expect(ben.locator(".row .text").first).to_have_text(HERS)

    # The review is a rejection, with a comment that leads her to the key point.
    submit(ana)
    ben.goto(HOTELS)
    click(ben, "Review the draft")
    line = ben.locator(".diff li", has_text=HERS)
    expect(line.locator("del")).to_have_text(original)
    line.get_by_text("Comment").click()
    line.get_by_role("textbox").fill("No guest says this.")
    click(ben, "Post")
    expect(line).to_contain_text("No guest says this.")
    click(ben, "Ask for changes")
    expect(ben.locator("main")).to_contain_text("Changes requested")
    click(ana, "Open in the editor")
    expect(first).to_contain_text("No guest says this.")
    # The text is there before the script that takes the keys.
    ana.wait_for_load_state()
    press(ana, "z")
    expect(first.locator(".text")).to_have_text(original)

    # She marks a match wrong, and adds a key point.
    expect(ana.locator("#evidence h2")).to_have_text(original)
    press(ana, "e", "w")
    expect(ana.locator("#evidence")).to_contain_text("Marked wrong")
    press(ana, "Escape", "l")
    write(ana, "a", f"{ADDED}\n")
    expect(ana.locator(".negative .row").last).to_contain_text(ADDED)
    submit(ana)

    ben.reload()
    click(ben, "Approve")
    click(ben, "Publish")
    expect(ben.locator(".stats")).to_contain_text("curated and approved")
    assert summarised(ben) == mined - {dropped} | {ADDED}

    click(ben, "History")
    click(ben, "Compare")
    expect(ben.locator("ins")).to_have_text([ADDED])
    click(ben, "History")
    click(ben, "Roll back to 1")
    expect(ben.locator(".stats")).to_contain_text("mined, not approved")
    assert summarised(ben) == mined
