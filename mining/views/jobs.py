"""Watching and cancelling a job, both of which happen on its domain's overview."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from mining.access import Role, requires
from mining.services import jobs, overview, versions


@requires(Role.ANALYST)
def job_detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    job = overview.get_job(overview.get_domain(request.user, slug), pk)
    if "HX-Request" not in request.headers:
        return redirect("domain-detail", slug)
    if not job.active:
        return HttpResponseClientRefresh()
    return render(request, "mining/partials/progress.html", {"job": job})


@requires(Role.ANALYST)
def job_log(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    job = overview.get_job(domain, pk)
    context = {
        "domain": domain,
        "job": job,
        "version": versions.of_domain(domain).filter(job=job).first(),
    }
    return render(request, "mining/job_log.html", context)


@requires(Role.ANALYST)
@require_POST
def job_cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    job = overview.get_job(overview.get_domain(request.user, slug), pk)
    jobs.cancel(job)
    if job.status == job.Status.CANCELLED:
        messages.info(request, f"The {job.get_kind_display().lower()} was cancelled.")
    return redirect("domain-detail", slug)
