"""Both tasks in a real browser, on invented items, beside simulated annotators."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from annotation.crowd.tasks import QUALITY
from tests import servers
from tests.annotators import HttpAnnotator
from tests.conftest import PASSWORD
from tests.processes import kpa, serving

# Starting a server takes longer than a flow, so they share one and have a campaign each.
INSTALL = f"""
from kpa_server.accounts.models import User
from tests.annotators import running_campaign as new
User.objects.create_user("analyst", {PASSWORD!r}, "analyst")
new(key="spammed", items=101, task="quality", judgments_per_item=6, sandbox=True)
new(key="paid", batch_size=4, pass_mark=0.8, hourly_rate=18, code_completed="ALLDONE")
new(key="team", items=2, task="quality", preset="team")
new(key="pausing", hourly_rate=18)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelling")
    ran = kpa(folder, "shell", "--no-imports", "--command", INSTALL)
    assert ran.returncode == 0, ran.stderr
    with serving(folder) as server:
        yield server


def sign_in(page, path):
    page.goto(path)
    page.locator("[name=username]").fill("analyst")
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def judgments(server, key, columns, rest):
    """Read directly: while Playwright's event loop runs, Django refuses to query."""
    query = f"""SELECT {columns} FROM annotation_judgment j
        JOIN annotation_participant p ON p.id = j.participant_id
        JOIN annotation_campaign c ON c.id = j.campaign_id WHERE c.key = '{key}' {rest}"""
    with servers.cursor(server.data_dir) as cursor:
        cursor.execute(query)
        return cursor.fetchall()


def stored(server, key):
    rows = judgments(server, key, "CAST(answers AS text)", "AND NOT superseded ORDER BY item_id")
    return [" ".join(json.loads(answers).values()) for (answers,) in rows]


def press(page, name):
    """Reach a button or link with Tab, and press Enter."""
    target = page.locator("button, a", has_text=name).filter(visible=True).first
    target.wait_for()
    for _ in range(100):
        if target.evaluate("it => it.matches(':focus')"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    return pytest.fail(f"Tab does not reach “{name}”")


def keys(page, at, *pressed):
    expect(page.locator("#item")).to_be_visible()
    expect(page.locator("#count")).to_have_text(at)
    for key in pressed:
        page.keyboard.press(key)


def test_a_prolific_worker_qualifies_and_matches_by_keyboard_through_a_dropped_connection(
    server, page
):
    link = "/join/paid/?PROLIFIC_PID=p1&STUDY_ID=study&SESSION_ID=s1"
    page.goto(link)
    press(page, "I agree")
    press(page, "Start the practice")
    keys(page, "1 of 5", *"12")
    page.reload()
    keys(page, "3 of 5", *"123", "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("You passed")
    press(page, "Start")

    keys(page, "1 of 4", "?", "1", "Escape", "1")
    expect(page.locator("#earned")).to_have_text("0.04")
    page.route("**/answers/", lambda route: route.abort())
    keys(page, "2 of 4", "2", "s")
    expect(page.locator("#text")).to_have_text("The room 3 was very clean.")
    expect(page.get_by_role("alert")).to_contain_text("no connection")
    page.on("dialog", lambda dialog: dialog.accept())
    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("no connection")
    page.unroute("**/answers/")

    keys(page, "3 of 4", *"31")
    press(page, "Finish")
    expect(page.get_by_text("You answered 4 items and earned 0.16 USD")).to_be_visible()
    back = page.get_by_role("link", name="Return to Prolific")
    expect(back).to_have_attribute("href", re.compile(r"\?cc=ALLDONE$"))
    assert stored(server, "paid") == ["yes", "no", "faulty", "yes"]


def test_a_colleague_judges_quality_by_keyboard_and_changes_an_answer(server, page):
    sign_in(page, "/work/")
    press(page, "Start")
    press(page, "I agree")
    expect(page.get_by_role("heading", level=1)).to_have_text("How to judge")
    press(page, "Start")
    keys(page, "1 of 2", *"1112")
    keys(page, "2 of 2", "2", "ArrowLeft")
    expect(page.get_by_role("button", name="Positive")).to_have_attribute("aria-pressed", "true")
    keys(page, "1 of 2", "ArrowDown", "3", "ArrowRight")
    keys(page, "2 of 2", *"431")
    press(page, "Finish")
    expect(page.get_by_text("There are no more items for you")).to_be_visible()
    assert stored(server, "team") == ["yes mixed yes no", "no neutral no_aspect yes"]


def test_someone_whose_campaign_pauses_before_their_first_item_leaves_paid(server, page):
    page.goto("/join/pausing/?PROLIFIC_PID=p1&STUDY_ID=study&SESSION_ID=s1")
    press(page, "I agree")
    # Their batch's page is served while it runs, and its first request comes after the pause.
    with servers.cursor(server.data_dir) as rows:

        def pause(route):
            rows.execute("UPDATE annotation_campaign SET state = 'paused' WHERE key = 'pausing'")
            route.continue_()

        page.route("**/api/v1/work/*/", pause)
        press(page, "Start")
        expect(page.get_by_text("You earned 0.60 USD for the time you spent")).to_be_visible()


def honest(item):
    rng = random.Random(item["text"])
    return {q.name: rng.choice(q.values[:2]) for q in QUALITY.questions}


def work_through(annotator, choose):
    while annotator.standing["items"]:
        annotator.answer(choose)
    return annotator.standing["done"]


def test_a_planted_spammer_is_excluded_and_their_items_are_refilled(server, page):
    key, rng = "spammed", random.Random(0)

    def clicker(item):
        return {q.name: rng.choice(q.values) for q in QUALITY.questions}

    for choose in [honest] * 5 + [clicker]:
        work_through(HttpAnnotator(server.url, key), choose)
    latecomer = HttpAnnotator(server.url, key)
    latecomer.answer(honest)

    sign_in(page, "/campaigns/1/")
    expect(page.get_by_role("row").filter(has_text="Excluded")).to_have_count(1)
    work_through(latecomer, honest)
    latecomer.begin()
    work_through(latecomer, honest)
    people = judgments(
        server, key, "status, COUNT(*), SUM(CAST(kept AS int))", "GROUP BY p.id ORDER BY p.id"
    )
    assert people == [("included", 100, 100)] * 5 + [("excluded", 100, 0), ("included", 101, 101)]
