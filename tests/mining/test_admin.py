from django.contrib.admin import site
from django.urls import reverse

from mining.models import Job
from mining.services import jobs
from tests.conftest import signed_in


def test_an_admin_can_read_records_but_not_change_or_delete_them(admin, hotels):
    client = signed_in(admin)
    jobs.start(Job.Kind.ANALYSE, hotels, {})
    for model in filter(site.is_registered, Job._meta.app_config.get_models()):
        name = f"admin:mining_{model._meta.model_name}"
        assert client.get(reverse(f"{name}_changelist")).status_code == 200
        for record in model.objects.all()[:1]:
            page, deletion = (
                reverse(f"{name}_{to}", args=[record.pk]) for to in ("change", "delete")
            )
            answers = [client.get(page), client.post(page), client.post(deletion)]
            assert [answer.status_code for answer in answers] == [200, 403, 403]


def test_an_admin_can_cancel_a_job(admin, hotels):
    job = jobs.start(Job.Kind.ANALYSE, hotels, {})
    signed_in(admin).post("/admin/mining/job/", {"action": "cancel", "_selected_action": job.pk})
    assert Job.objects.get().status == "cancelled"
