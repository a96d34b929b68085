"""Both tasks in a real browser, on invented items, beside simulated annotators."""

import json
import random
import re

from playwright.sync_api import expect

from annotation.crowd.tasks import QUALITY
from tests.annotators import HttpAnnotator
from tests.processes import kpa, wait_for


def evaluate(server, expression):
    imports = "import json; from annotation.models import *; from tests.annotators import *"
    code = f"{imports}; print(json.dumps({expression}))"
    ran = kpa(server.data_dir, "shell", "--no-imports", "--command", code)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def launch(server, **settings):
    return evaluate(server, f"running_campaign(**{settings!r}).key")


def stored(server):
    current = "Judgment.objects.filter(superseded=False).order_by('item')"
    return evaluate(server, f"[' '.join(j.answers.values()) for j in {current}]")


def press(page, name):
    """Reach a button or link with Tab, and press Enter."""
    target = page.locator("button, a", has_text=name).filter(visible=True).first
    target.wait_for()
    wait_for(lambda: target.evaluate("it => it.matches(':focus')") or page.keyboard.press("Tab"))
    page.keyboard.press("Enter")


def keys(page, at, *pressed):
    expect(page.locator("#item")).to_be_visible()
    expect(page.locator("#count")).to_have_text(at)
    for key in pressed:
        page.keyboard.press(key)


def test_a_prolific_worker_qualifies_and_matches_by_keyboard_through_a_dropped_connection(
    server, page
):
    key = launch(server, batch_size=4, pass_mark=0.8, hourly_rate=18, code_completed="ALLDONE")
    link = f"/join/{key}/?PROLIFIC_PID=p1&STUDY_ID=study&SESSION_ID=s1"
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
    assert stored(server) == ["yes", "no", "faulty", "yes"]


def test_a_colleague_judges_quality_by_keyboard_and_changes_an_answer(server, admin_page):
    page = admin_page
    launch(server, items=2, task="quality", preset="team")
    page.goto("/work/")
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
    assert stored(server) == ["yes mixed yes no", "no neutral no_aspect yes"]


def honest(item):
    rng = random.Random(item["text"])
    return {q.name: rng.choice(q.values[:2]) for q in QUALITY.questions}


def work_through(annotator, choose):
    while annotator.standing["items"]:
        annotator.answer(choose)
    return annotator.standing["done"]


def test_a_planted_spammer_is_excluded_and_their_items_are_refilled(server, admin_page):
    key = launch(server, items=101, task="quality", judgments_per_item=6, sandbox=True)
    rng = random.Random(0)

    def clicker(item):
        return {q.name: rng.choice(q.values) for q in QUALITY.questions}

    for choose in [honest] * 5 + [clicker]:
        work_through(HttpAnnotator(server.url, key), choose)
    latecomer = HttpAnnotator(server.url, key)
    latecomer.answer(honest)

    admin_page.goto("/campaigns/1/")
    expect(admin_page.get_by_role("row").filter(has_text="Excluded")).to_have_count(1)
    work_through(latecomer, honest)
    latecomer.begin()
    work_through(latecomer, honest)
    work = "[p.status, p.judgments.count(), p.judgments.filter(kept=True).count()]"
    people = evaluate(server, f"[{work} for p in Participant.objects.order_by('pk')]")
    assert people == [["included", 100, 100]] * 5 + [["excluded", 100, 0], ["included", 101, 101]]
