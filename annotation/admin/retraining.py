"""The admin's actions on domains: retraining, re-mining and adapting."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotation.forms import RetrainForm
from annotation.services.retraining import adapting, plans
from mining.admin_training import announce
from mining.errors import InputError
from mining.models import Domain, Job, ModelVersion
from mining.services.adapting.options import Options
from mining.services.retraining import switching

if TYPE_CHECKING:
    Admin = admin.ModelAdmin[Domain]

Part = ModelVersion.Part


@admin.action(description="Retrain key point quality and re-mine")
def retrain(page: "Admin", request: HttpRequest, domains: QuerySet[Domain]) -> HttpResponse | None:
    title = "Retrain key point quality and re-mine"
    return _confirm(page, request, list(domains), Part.KEY_POINT_QUALITY, title)


@admin.action(description="Retrain the matcher and match again")
def retrain_matcher(
    page: "Admin", request: HttpRequest, domains: QuerySet[Domain]
) -> HttpResponse | None:
    return _confirm(page, request, list(domains), Part.MATCH, "Retrain the matcher and match again")


@admin.action(description="Re-mine with the models in use")
def remine(page: "Admin", request: HttpRequest, domains: QuerySet[Domain]) -> None:
    _start_each(page, request, domains, lambda it: switching.remine(it, request.user))


@admin.action(description="Adapt the matcher to the domain's reviews")
def adapt(page: "Admin", request: HttpRequest, domains: QuerySet[Domain]) -> None:
    _start_each(page, request, domains, lambda it: adapting.start(it, Options(), request.user))


def _start_each(
    page: "Admin", request: HttpRequest, domains: QuerySet[Domain], start: Callable[[Domain], Job]
) -> None:
    for domain in domains:
        try:
            announce(page, request, start(domain))
        except InputError as error:
            page.message_user(request, f"{domain}: {error}", messages.WARNING)


def _confirm(
    page: "Admin", request: HttpRequest, domains: list[Domain], part: str, title: str
) -> HttpResponse | None:
    """The confirmation page, or None once the jobs are queued."""
    form = RetrainForm(request.POST if "confirming" in request.POST else None, part)
    if len(domains) > 1:
        form.fields["pooled"] = forms.BooleanField(
            required=False,
            label="Share labels among these domains",
            help_text="As the paper did for hotels and restaurants. A sandbox's are never shared.",
        )
    valid = form.is_valid()
    borrowed = domains if form.is_bound and form.cleaned_data.get("pooled") else []
    planned = [plans.settled(domain, form.options, borrowed) for domain in domains]
    ready = [plan for plan in planned if not plan.missing]
    if valid and ready and "start" in request.POST:
        for plan in planned:
            if plan.missing:
                page.message_user(request, f"{plan.domain}: {plan.missing}", messages.WARNING)
            else:
                announce(page, request, plans.start(plan, request.user))
        return None
    context = {"title": title, "form": form, "plans": planned, "ready": ready}
    context |= page.admin_site.each_context(request)
    return TemplateResponse(request, "admin/mining/retrain.html", context)


ACTIONS = (retrain, remine, retrain_matcher, adapt)
