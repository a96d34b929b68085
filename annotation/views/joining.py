"""The ways into a campaign."""

import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Participant
from annotation.services import joining
from annotation.services.crowding import CrowdedError
from mining.access import Role, address_of, public, requires
from mining.errors import InputError

Source = Participant.Source


@requires(Role.ANNOTATOR)
def work(request: HttpRequest) -> HttpResponse:
    campaigns = joining.offered_to(request.user)
    return render(request, "annotation/work/list.html", {"campaigns": campaigns})


@requires(Role.ANNOTATOR)
@require_POST
def begin(request: HttpRequest, pk: int) -> HttpResponse:
    """A colleague's way in, which neither needs the link nor gives it away."""
    campaign = get_object_or_404(joining.offered_to(request.user), pk=pk)
    return _enter(request, campaign, (Source.COLLEAGUE, str(request.user.pk)), expired=False)


@public
@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    campaign = Campaign.objects.filter(key=key, key_revoked=False).first()
    if campaign is None:
        return render(request, "annotation/work/revoked.html", status=404)
    expired = campaign.key_expired
    # Mail scanners open invitations, so those need a click. An expired one can only resume.
    if identity := _identify(request, clicked=request.method == "POST" or expired):
        return _enter(request, campaign, identity, expired)
    return _invitation(request, campaign)


def _enter(
    request: HttpRequest, campaign: Campaign, identity: tuple[str, ...], expired: bool
) -> HttpResponse:
    try:
        batch = joining.join(campaign, *identity, address=address_of(request), expired=expired)
    except InputError as error:
        # Or each refused stranger would still cost a stored session.
        request.session.modified = False
        response = _invitation(request, campaign, error=error)
        response.status_code = 410 if isinstance(error, joining.ExpiredError) else 400
        if isinstance(error, CrowdedError):
            response.status_code, response["Retry-After"] = 429, error.seconds
        return response
    return redirect("batch", batch.key)


def _invitation(request: HttpRequest, campaign: Campaign, **context: Any) -> HttpResponse:
    context |= {"campaign": campaign, "batch_pay": campaign.pay_for(campaign.batch_size)}
    return render(request, "annotation/work/invitation.html", context)


def _identify(request: HttpRequest, clicked: bool) -> tuple[str, ...] | None:
    """Source, person, session and study."""
    query = request.GET
    if "PROLIFIC_PID" in query:
        ids = (query.get(name, "") for name in ("PROLIFIC_PID", "SESSION_ID", "STUDY_ID"))
        return Source.PROLIFIC, *ids
    if "participant" in query:
        return Source.PLATFORM, query["participant"], query.get("session") or _browser(request)
    if not clicked:
        return None
    if request.user.is_authenticated:
        return Source.COLLEAGUE, str(request.user.pk)
    return Source.INVITED, _browser(request)


def _browser(request: HttpRequest) -> str:
    return str(request.session.setdefault(joining.BROWSER, secrets.token_hex(16)))
