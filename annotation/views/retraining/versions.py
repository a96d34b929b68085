"""The versions of a domain's models, and choosing among them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.services.retraining import borrowed
from annotation.services.retraining.plans import ANSWERS
from mining.access import Role, requires
from mining.errors import InputError
from mining.formats.charts import Axis, LineChart, Series
from mining.models import Job, ModelVersion
from mining.services import overview, versions
from mining.services.retraining import standing, switching

PAGE_SIZE = 30


@requires(Role.ANALYST)
def model_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    page = Paginator(versions.of_domain(domain), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "domain": domain,
        "parts": standing.parts(domain),
        "page": page,
        "jobs": overview.jobs_to_show(domain),
    }
    return render(request, "retraining/list.html", context)


@requires(Role.ANALYST)
def model_detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    version = versions.get(domain, pk)
    context = {
        "domain": domain,
        "version": version,
        "curves": _chart(version),
        "answers": ANSWERS.get(version.part),
        "sources": version.labels
        and borrowed.sources(version.labels, borrowed.readable(request.user)),
    }
    return render(request, "retraining/detail.html", context)


@requires(Role.ANALYST)
def labels(request: HttpRequest, slug: str, pk: int) -> StreamingHttpResponse:
    version = versions.get(overview.get_domain(request.user, slug), pk)
    return standing.labels_file(version, borrowed.readable(request.user))


@requires(Role.ADMIN)
@require_POST
def activate(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    version = versions.get(overview.get_domain(request.user, slug), pk)
    try:
        job = switching.activate(version, request.user)
        _tell(request, f"{version} is now in use.", job)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("model-list", slug)


@requires(Role.ADMIN)
@require_POST
def roll_back(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    version = versions.get(overview.get_domain(request.user, slug), pk)
    try:
        job = switching.roll_back(version, request.user, to_shipped="shipped" in request.POST)
        now = versions.active(version.domain, version.part)
        name = f"version {now.number}" if now else "the shipped model"
        _tell(request, f"Rolled back to {name}.", job)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("model-list", slug)


def _tell(request: HttpRequest, done: str, job: Job | None) -> None:
    messages.success(request, f"{done} The summaries will follow." if job else done)


def _chart(version: ModelVersion) -> LineChart | None:
    series = [
        Series(curve["name"], *zip(*curve["points"], strict=True))
        for curve in version.evaluation.get("curves", ())
    ]
    x, y = (Axis(name, 0, 1, percent=True) for name in ("Recall", "Precision"))
    return LineChart("Precision against recall", series, x, y, height=260) if series else None
