"""A domain's versions, the differences between two, rollback, and what a re-mine found."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Verdict
from annotation.services.editor import remine, review, versions
from annotation.views.editor.base import button
from mining.access import Role, requires
from mining.errors import InputError
from mining.services import overview

EVENTS_PER_PAGE = 25


@requires(Role.ANALYST)
def version_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    context = {
        "domain": domain,
        "versions": list(versions.history(domain)),
        "page": Paginator(versions.events(domain), EVENTS_PER_PAGE).get_page(
            request.GET.get("page")
        ),
        "solo_allowed": review.solo_allowed(domain),
        "may_allow_solo": review.may_allow_solo(domain, request.user),
    }
    return render(request, "annotation/editor/versions.html", context)


@requires(Role.ANALYST)
def comparison(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    known = {str(it.version): it for it in versions.history(domain)}
    old, new = (known.get(request.GET.get(name, "")) for name in ("old", "new"))
    if old is None or new is None:
        raise Http404("Choose two versions of this domain's key points.")
    lines = [(line, None) for line in versions.compare(old, new)]
    context = {"domain": domain, "versions": known.values(), "old": old, "new": new, "lines": lines}
    return render(request, "annotation/editor/comparison.html", context)


@button(back="versions")
def roll_back(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    versions.roll_back(versions.get(overview.get_domain(request.user, slug), number), request.user)
    messages.success(request, f"Readers will see version {number} once all reviews are matched.")
    return redirect("domain-detail", slug)


@requires(Role.ANALYST)
def differences(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    mined = versions.get(domain, number)
    context = {"domain": domain, "mined": mined, "reasons": Verdict.Reason.choices}
    try:
        found = remine.differences(domain, mined)
        new = [it for it in found if it.status == "new"]
        support = remine.support(domain, new)
        rows = [(it, support[it.id], request.POST.get(f"decision-{it.id}")) for it in new]
        context |= {"new": rows, "known": [it for it in found if it.status != "new"]}
        if request.method == "POST":
            decisions = {it.id: decision for it, _, decision in rows if decision}
            draft = remine.decide(domain, mined, request.user, decisions)
            return redirect("draft", slug, draft.pk) if draft else redirect("domain-detail", slug)
    except InputError as error:
        context["refusal"] = str(error)
    return render(request, "annotation/editor/differences.html", context)
