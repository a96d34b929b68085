from kpa_server.accounts.models import User
from tests.conftest import PASSWORD, signed_in


def test_an_admin_adds_a_person_with_a_role(admin):
    fields = {"username": "ana", "role": "analyst", "password1": PASSWORD, "password2": PASSWORD}
    signed_in(admin).post("/admin/accounts/user/add/", fields)
    added = User.objects.get(username="ana", role="analyst")
    assert added.check_password(PASSWORD)


def test_an_admin_changes_someone_elses_role_and_password(admin, annotator):
    client, url = signed_in(admin), f"/admin/accounts/user/{annotator.pk}"
    new = "another long password"
    client.post(f"{url}/change/", {"username": "annotator", "role": "analyst", "is_active": "on"})
    client.post(f"{url}/password/", {"password1": new, "password2": new})
    annotator.refresh_from_db()
    assert annotator.role == "analyst"
    assert annotator.check_password(new)


def test_admins_cannot_demote_deactivate_or_delete_themselves(admin):
    client, url = signed_in(admin), "/admin/accounts/user/"
    client.post(f"{url}{admin.pk}/change/", {"username": "renamed", "role": "annotator"})
    client.post(f"{url}{admin.pk}/delete/", {"post": "yes"})
    client.post(url, {"action": "delete_selected", "_selected_action": admin.pk, "post": "yes"})
    assert User.objects.get(username="renamed").is_staff
