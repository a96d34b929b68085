"""The reports, their files, and the sentences behind their numbers."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from mining.access import Role, requires
from mining.errors import InputError
from mining.services import downloads, drilldown, overview, selections
from mining.services.reports import catalogue, files
from mining.services.summaries import Summary
from mining.views.summaries import evidence_page, page_of

View = Callable[..., HttpResponseBase]


def explaining(view: View) -> View:
    """Answer an address that cannot be used with a page that says why."""

    @wraps(view)
    def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except InputError as error:
            return render(request, "reports/refused.html", {"reason": error}, status=400)

    return explained


@requires(Role.ANALYST)
@explaining
def report(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    domain, kind = overview.get_domain(request.user, slug), catalogue.kind(name)
    if domain.analysis is None:
        return redirect("domain-detail", slug)
    built = kind(selections.select(domain, request.GET), request.GET)
    context = {
        "domain": domain,
        "report": built,
        "page": page_of(request, built.listed),
        "address": catalogue.address(built),
        "explorable": True,
    }
    return render(request, [f"reports/{name}.html", "reports/base.html"], context)


@requires(Role.ANALYST)
@explaining
def report_file(request: HttpRequest, slug: str, name: str, extension: str) -> HttpResponseBase:
    built = catalogue.build(overview.get_domain(request.user, slug), name, request.GET)
    return downloads.sent(files.file(built, extension))


@requires(Role.ANALYST)
@explaining
def sentences(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    selection = selections.select(domain, request.GET)
    if request.GET.get("statement") and len(own := selection.filters.businesses) == 1:
        return redirect(reverse("local-detail", args=[slug, *own], query=request.GET))
    evidence = drilldown.asked(selection, request.GET)
    return evidence_page(request, domain, Summary(selection), evidence)
