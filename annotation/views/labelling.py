"""A batch's one address, which shows whichever stage it has reached, and the analyst's preview."""

import json
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from annotation.models import Batch, Campaign, Item
from annotation.services import (
    answering,
    batches,
    campaigns,
    invitations,
    joining,
    materials,
    pay,
    qualification,
)
from annotation.services.batches import Stage
from mining.access import Role, public, requires
from mining.errors import InputError

PREVIEW_ITEMS = 10


# The key in the address is a secret that another site cannot know, and unlike a cookie it lasts.
@public
@csrf_exempt
@never_cache
def batch_page(request: HttpRequest, key: str) -> HttpResponse:
    form, user = request.POST, request.user.pk
    with batches.opened(key) as batch:
        if batch.participant.user_id not in {None, user}:
            if user is None:
                return redirect_to_login(request.path)
            raise Http404
        if request.method == "POST":
            try:
                return redirect(request.path + _act(batch, form))
            except InputError as error:
                messages.error(request, str(error))
                return redirect(request.path)
        template, context = _page(batch, with_feedback="feedback" in request.GET)
    return _render(request, template, batch.campaign, context | {"batch": batch})


def _act(batch: Batch, form: QueryDict) -> str:
    """Take a step, and return the query string of the page that follows."""
    if "agree" in form:
        joining.consent(batch, form.get("version", ""), agreed=form["agree"] == "yes")
    elif "try" in form:
        answers = None
        with suppress(ValueError, RecursionError):
            answers = json.loads(form.get("answers", ""))
        qualification.attempt(batch, form.get("try", ""), answers)
        return "?feedback"
    else:
        joining.read_guidelines(batch)
    return ""


def _page(batch: Batch, *, with_feedback: bool) -> tuple[str, dict[str, Any]]:
    if with_feedback and (feedback := qualification.feedback(batch)):
        return "feedback", {"feedback": feedback}
    tries = len(batch.participant.qualification_tries)
    match joining.settle(batch):
        case Stage.CONSENT:
            return "consent", {"consent": materials.current_consent(batch.campaign)}
        case Stage.GUIDELINES:
            qualified = batch.participant.qualified
            return "guidelines", {
                "practice": not qualified and qualification.items_for(batch.campaign, tries)
            }
        case Stage.QUALIFICATION:
            items = map(answering.shown, qualification.items_for(batch.campaign, tries))
            screen = {"items": list(items), "draft": f"kpa-practice:{batch.key}:{tries}"}
            return "qualification", {"screen": screen, "tries": tries}
        case Stage.ENDED:
            code = batches.completion_code(batch)
            return "exit", {"code": code, "earned": pay.earned(batch), "again": _again(batch)}
    api = reverse("batch-api", args=[batch.key])
    return "batch", {"screen": {"api": api, "reasons": dict(Batch.Reason.choices)}}


def _again(batch: Batch) -> str | None:
    """Where they can start another batch, if they can."""
    person, campaign = batch.participant, batch.campaign
    finished = batch.reason == Batch.Reason.DONE and campaign.state != Campaign.State.CLOSED
    if not finished or person.source in person.PLATFORMS:
        return None
    if person.user_id:
        return reverse("work-begin", args=[campaign.pk])
    return reverse("join", args=[campaign.key]) if invitations.is_held_by(batch) else None


@requires(Role.ANALYST)
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    consent = campaign.consents.last() or {"text": materials.DEFAULT_CONSENT}
    items = campaign.items.filter(role__in=Item.LABELLED).order_by("position")[:PREVIEW_ITEMS]
    screen = {"items": list(map(answering.shown, items))}
    return _render(request, "preview", campaign, {"consent": consent, "screen": screen})


def _render(
    request: HttpRequest, page: str, campaign: Campaign, context: dict[str, Any]
) -> HttpResponse:
    common = {
        "campaign": campaign,
        "task": campaign.definition,
        "guidelines": campaign.guidelines or campaign.definition.guidelines,
        "batch_pay": campaign.pay_for(campaign.batch_size),
    }
    return render(request, f"annotation/work/{page}.html", common | context)
