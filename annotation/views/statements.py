"""Asking about anything, a business's local key points, and promoting either into a draft."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.services import evidence, statements
from annotation.views.editor.base import button
from mining.access import Role, requires
from mining.errors import InputError
from mining.kpa.polarity import OPINIONS
from mining.services import filters, findings, overview, selections, summaries
from mining.services.findings import Finding
from mining.views.summaries import page_of

POLARITIES = [it.word for it in OPINIONS]


@requires(Role.ANALYST)
def ask(request: HttpRequest, slug: str) -> HttpResponse:
    context = _context(request, slug)
    context["statement"] = text = request.GET.get("statement", "").strip()
    try:
        context["polarity"] = polarity = filters.option(request.GET, "polarity", POLARITIES, "")
        if text:
            context |= _shown(request, statements.ask(context["selection"], text, polarity))
        else:
            evidence.prepare(context["domain"])
    except InputError as error:
        context["problem"] = error
    return render(request, "annotation/statements/ask.html", context)


@requires(Role.ANALYST)
def local_list(request: HttpRequest, slug: str, business: int) -> HttpResponse:
    """A part of the business's page, fetched by itself since it waits for the worker."""
    context = _context(request, slug, business)
    try:
        found = [it for it in statements.local(context["selection"]) if it.reviews]
        context["sides"] = [
            (word, [it for it in found if it.polarity == word]) for word in POLARITIES
        ]
        # On the scale of the domain's key points above them, so that their bars compare.
        context["summary"] = summaries.Summary(context["selection"])
    except InputError as error:
        context["problem"] = error
    return render(request, "annotation/statements/local_list.html", context)


@requires(Role.ANALYST)
def local_detail(request: HttpRequest, slug: str, business: int) -> HttpResponse:
    context = _context(request, slug, business)
    context["statement"] = text = request.GET.get("statement", "")
    try:
        context |= _shown(request, findings.one_local(context["selection"], text))
    except InputError as error:
        context["problem"] = error
    return render(request, "annotation/statements/local.html", context)


@button("editor")
def promote(request: HttpRequest, slug: str) -> HttpResponse:
    text, polarity = (request.POST.get(name, "") for name in ("text", "polarity"))
    draft = statements.promote(
        overview.get_domain(request.user, slug), request.user, text, polarity
    )
    messages.success(
        request, f"Added “{text}” to the draft. Readers see it once that is published."
    )
    return redirect("draft", slug, draft.pk)


def _context(request: HttpRequest, slug: str, business: int | None = None) -> dict[str, Any]:
    domain = overview.get_domain(request.user, slug)
    selection = selections.select(domain, request.GET)
    if business is None:
        return {"domain": domain, "selection": selection}
    selection = statements.of_business(selection, business)
    return {"domain": domain, "selection": selection, "business": selection.source.places[business]}


def _shown(request: HttpRequest, finding: Finding) -> dict[str, Any]:
    return {"finding": finding, "page": page_of(request, finding.quotes)}


urlpatterns = [
    path("ask/", ask, name="ask"),
    path("businesses/<int:business>/local/", local_list, name="local-list"),
    path("businesses/<int:business>/local/sentences/", local_detail, name="local-detail"),
    path("promotions/", promote, name="promote"),
]
