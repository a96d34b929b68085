from playwright.sync_api import expect

from tests.conftest import PASSWORD


def test_the_first_admin_uses_the_api_and_adds_an_annotator(admin_page, server):
    page = admin_page
    page.goto("/accounts/tokens/")
    page.get_by_label("Name", exact=True).fill("Weekly report")
    page.get_by_role("button", name="Create token").click()
    headers = {"Authorization": f"Bearer {page.locator('#secret').inner_text()}"}
    assert page.request.get("/api/v1/domains/", headers=headers).status == 200
    page.get_by_role("button", name="Revoke Weekly report").click()
    expect(page.get_by_text("You have no tokens")).to_be_visible()
    assert page.request.get("/api/v1/domains/", headers=headers).status == 401

    page.get_by_role("navigation", name="Main").get_by_role("link", name="API").click()
    page.get_by_text("List the domains").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/api/v1/domains/") as tried:
        page.get_by_role("button", name="Execute").click()
    assert tried.value.json()["results"] == []

    page.goto("/admin/accounts/user/add/")
    page.locator("[name=username]").fill("noor")
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Log out").click()

    page.get_by_label("Username").fill("noor")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading")).to_have_text("There is no work for you yet")
    assert page.goto("/accounts/tokens/").status == 403
