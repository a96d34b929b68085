"""Listing, creating, watching and steering campaigns."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.models import Campaign
from annotation.services import budgets, campaigns, control, dashboard, links, pay, sources
from annotation.services.evaluation import starting as evaluations
from annotation.views.campaigns import base
from annotation.views.campaigns.forms import NewCampaignForm
from mining.access import Role, requires


@requires(Role.ANALYST)
def campaign_list(request: HttpRequest) -> HttpResponse:
    page = base.page_of(request, dashboard.listing(campaigns.of(request.user)))
    return render(request, "campaigns/list.html", {"page": page})


@requires(Role.ANALYST)
def campaign_new(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(*base.sent(request), user=request.user)
    if form.is_valid():
        given = form.cleaned_data
        with base.errors_on(form):
            campaign = campaigns.create(
                request.user,
                given["task"],
                given["preset"],
                source=form.source(),
                name=given["name"],
                hourly_rate=given["hourly_rate"] or 0,
                budget=given["budget"] or 0,
            )
            return redirect("campaign-detail", campaign.pk)
    return render(request, "campaigns/new.html", {"form": form})


@requires(Role.ANALYST)
def campaign_detail(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    return base.show(
        request,
        "detail",
        campaign,
        estimate=pay.estimate(campaign),
        evaluation=evaluations.judged_by(campaign),
        links=links.of(campaign, request),
        **_drawing(campaign),
        **_live(request, campaign),
    )


@requires(Role.ANALYST)
def campaign_live(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    return base.show(request, "live", campaign, **_live(request, campaign))


@requires(Role.ANALYST)
def campaign_drawing(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    context = _drawing(campaign)
    if not context["drawing"]:
        return HttpResponseClientRefresh()
    return base.show(request, "drawing", campaign, **context)


@requires(Role.ANALYST)
@require_POST
def campaign_act(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, action = campaigns.get(request.user, pk), request.POST.get("action")
    with base.errors_as_messages(request):
        if action == "delete":
            campaigns.delete(campaign)
            return redirect("campaign-list")
        if action == "cancel":
            sources.cancel(campaign)
        elif action in campaigns.MOVES:
            campaigns.move(campaign, action)
        else:
            raise Http404("There is no such action.")
    return redirect("campaign-detail", pk)


def _drawing(campaign: Campaign) -> dict[str, Any]:
    samples = list(campaign.samples.select_related("job", "domain"))
    return {"samples": samples, "drawing": [s for s in samples if s.job and s.job.active]}


def _live(request: HttpRequest, campaign: Campaign) -> dict[str, Any]:
    board = dashboard.of(campaign)
    page = base.page_of(request, dashboard.annotators(campaign))
    return {
        "board": board,
        "more_to_come": budgets.more_to_come(campaign),
        "labelled": sum(board.labels.values()),
        "page": page,
        "minimums": control.minimums(campaign),
        "rows": [(person, dashboard.kappas_of(person, campaign)) for person in page],
    }
