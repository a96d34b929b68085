"""axe-core on every page, in light and dark and at a phone's width, on invented reviews."""

import json
import re
from html import unescape

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.addresses import addresses, query_of, routes
from tests.conftest import PASSWORD
from tests.processes import kpa, serving

INSTALL = f"""
import json
from kpa_server.accounts.models import User
from tests.addresses import furnish
print(json.dumps(furnish(User.objects.create_user("analyst", {PASSWORD!r}, "analyst"))))
"""
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 700}
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
WIDTH_RULES = ["scrollable-region-focusable", "button-name", "link-name"]
# Only the violations, since the rest takes longer to bring back than to find.
RUN = """async options => {
    document.querySelectorAll("main details").forEach(it => it.open = true);
    document.getAnimations().forEach(it => it.cancel());
    return (await axe.run({...options, preload: false, resultTypes: ["violations"]})).violations;
}"""
# The rest of the API, the admin's redirects, and its stock pages for single sign-in records.
NO_PAGE = re.compile(r"/api/v1/(?!docs/)|/admin/(r/|<url>|axes/.*<)")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accessibility")
    ran = kpa(folder, "shell", "--no-imports", "--command", INSTALL)
    assert ran.returncode == 0, ran.stderr
    return folder, json.loads(ran.stdout)


@pytest.fixture
def server(installed):
    with serving(installed[0]) as server:
        yield server


class Audit:
    def __init__(self, page):
        self.page, self.problems, self.known = page, {}, set()
        page.add_init_script(Axe().axe_script)

    def visit(self, address):
        self.page.goto(address)
        expect(self.page.locator(".htmx-request")).to_have_count(0)
        self.check()

    def check(self):
        self._run("light", {})
        self.page.emulate_media(color_scheme="dark")
        self._run("dark", {"runOnly": COLOUR_RULES})
        self.page.set_viewport_size(PHONE)
        self._run("phone", {"runOnly": WIDTH_RULES})
        self.page.emulate_media(color_scheme="light")
        self.page.set_viewport_size(DESKTOP)

    def is_new(self, html):
        """Many addresses share a template. One is enough, unless another has more on it."""
        kinds = set(re.findall(r'<\w+|(?:class|role|type)="[^"]*"|<h2.*?</h2>', html))
        kinds = {it for it in kinds if not re.search(r"\b(field|column|model|app)-", it)}
        new, self.known = kinds - self.known, kinds | self.known
        return bool(new)

    def _run(self, how, options):
        for found in self.page.evaluate(RUN, options):
            for node in found["nodes"]:
                if node["impact"] in {"serious", "critical"}:
                    where = f"{self.page.url}, {how}: {node['html'][:150]} {node['failureSummary']}"
                    self.problems.setdefault((found["id"], how, node["target"][0]), where)


def sign_in(page, name, password):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_load_state()


def as_a_stranger(audit, page, server):
    page.goto("/accounts/login/")
    for attempt in range(5):
        sign_in(page, "nobody", "wrong")
        if attempt in {0, 4}:
            audit.check()
    for address in ("/nowhere/", "/?page=%00", server.setup_url):
        audit.visit(address)
    page.locator("[name=username]").fill("admin")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Create admin").click()
    page.wait_for_url(f"{server.url}/")


def visit_route(audit, page, route, parts):
    """Whether the route was reached: it showed a page, or answered with something else."""
    reached = False
    if not route.startswith("/admin/"):
        audit.known.clear()
    for address in addresses(route, parts):
        query = query_of(address)
        if route == "/shared/<link_key>/sentences/":
            report = page.request.get(address.removesuffix("sentences/")).text()
            query = unescape(re.search(r'sentences/\?([^"]+)', report)[1])
        answer = page.request.get(f"{address}?{query}", max_redirects=0)
        # The admin refuses to add or delete most records.
        reached |= answer.status not in {400, 404, 500}
        assert answer.status != 500, address
        html = answer.text() if "html" in answer.headers.get("content-type", "") else ""
        if "</html>" not in html or not audit.is_new(html):
            continue
        if "attachment" in answer.headers.get("content-disposition", ""):
            page.goto("about:blank")
            page.set_content(html)
            audit.check()
        else:
            audit.visit(f"{address}?{query}")
    return reached


def in_the_editor(audit, page):
    page.goto("/domains/inns/editor/")
    expect(page.locator("#proposal")).to_be_visible()
    audit.check()
    page.keyboard.press("e")
    expect(page.locator("#evidence h2")).to_be_visible()
    audit.check()
    page.keyboard.press("Escape")
    for key, opened in (("d", "#reasons"), ("g", "#theming"), ("?", "#help"), ("r", "#writing")):
        page.keyboard.press(key)
        expect(page.locator(opened)).to_be_visible()
        audit.check()
        page.keyboard.press("Escape")
    page.keyboard.press("s")
    page.get_by_role("button", name="Submit for review").click()
    expect(page.get_by_role("button", name="Submit for review")).to_have_count(0)
    audit.check()


def at_work(audit, page, keys):
    for key in keys[:2]:
        page.goto(f"/work/{key}/")
        expect(page.locator("#item")).to_be_visible()
        page.keyboard.press("1")
        audit.check()
    page.keyboard.press("?")
    expect(page.locator("dialog[open]")).to_be_visible()
    audit.check()
    audit.visit(f"/work/{keys[-2]}/?feedback")


def in_the_api_docs(audit, page):
    page.goto("/api/v1/docs/")
    for name in ("domains-domains_create", "summaries-domains_businesses_list"):
        page.locator(f"#operations-{name} button").first.click()
        page.get_by_role("button", name="Try it out").click()
    expect(page.get_by_role("button", name="Execute")).to_have_count(2)
    audit.check()


def test_no_page_has_a_serious_problem(page, server, installed):
    audit, parts = Audit(page), installed[1]
    page.set_viewport_size(DESKTOP)
    as_a_stranger(audit, page, server)
    pages = [it for it in routes() if not NO_PAGE.match(it)]
    missed = [it for it in pages if not visit_route(audit, page, it, parts)]
    in_the_editor(audit, page)
    at_work(audit, page, parts["work/key"])
    in_the_api_docs(audit, page)
    # A domain with nothing in it, and the refusal of a form.
    for address in ("/domains/bars/", "/domains/bars/editor/", "/campaigns/new/"):
        audit.visit(address)
    page.locator("main form").evaluate("form => form.submit()")
    expect(page.locator(".errorlist").first).to_be_visible()
    audit.check()

    assert missed == [], "Furnish these routes in tests/addresses.py, or give them a query."
    assert not audit.problems, "\n".join(audit.problems.values())
