"""The ways into a campaign."""

import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.models import Campaign, Participant
from annotation.services import joining
from mining.access import Role, public, requires
from mining.errors import InputError


@requires(Role.ANNOTATOR)
def work(request: HttpRequest) -> HttpResponse:
    campaigns = joining.offered_to(request.user)
    return render(request, "annotation/work/list.html", {"campaigns": campaigns})


@public
@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, key=key)
    context = {"campaign": campaign, "batch_pay": campaign.pay_for(campaign.batch_size)}
    if not (identity := _identify(request)):
        return render(request, "annotation/work/invitation.html", context)
    try:
        batch = joining.join(campaign, *identity)
    except InputError as error:
        context["error"] = error
        return render(request, "annotation/work/invitation.html", context, status=400)
    return redirect("batch", batch.key)


def _identify(request: HttpRequest) -> tuple[str, ...] | None:
    """Source, person, session and study. Mail scanners open invitations, so those need a click."""
    query, source = request.GET, Participant.Source
    if "PROLIFIC_PID" in query:
        ids = (query.get(name, "") for name in ("PROLIFIC_PID", "SESSION_ID", "STUDY_ID"))
        return source.PROLIFIC, *ids
    if "participant" in query:
        return source.PLATFORM, query["participant"], query.get("session") or _browser(request)
    if request.method != "POST":
        return None
    if request.user.is_authenticated:
        return source.COLLEAGUE, str(request.user.pk)
    return source.INVITED, _browser(request)


def _browser(request: HttpRequest) -> str:
    return str(request.session.setdefault("annotator", secrets.token_hex(16)))
