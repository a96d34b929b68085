"""Making and revoking read-only links, and what they open."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from mining.access import Role, public, requires
from mining.errors import InputError
from mining.models import SharedLink
from mining.services import downloads, overview
from mining.services.reports import files, links
from mining.views.reports import View, explaining
from mining.views.summaries import page_of


@requires(Role.ANALYST)
@explaining
def link_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    if request.method == "POST":
        name, query = (request.POST.get(it, "") for it in ("report", "query"))
        links.create(domain, name, query, request.user)
        messages.success(request, "The link is ready. It is the first in this list.")
        return redirect("link-list", slug)
    context = {"domain": domain, "page": page_of(request, links.listed(domain))}
    return render(request, "reports/links.html", context)


@requires(Role.ANALYST)
@require_POST
def link_revoke(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    links.revoke(overview.get_domain(request.user, slug), pk)
    messages.success(request, "The link is revoked. It no longer opens for anyone.")
    return redirect("link-list", slug)


def by_key(view: Callable[..., HttpResponseBase]) -> View:
    """Open to whoever has a live link, and kept out of caches and search engines."""

    @public
    @never_cache
    @wraps(view)
    def opened(request: HttpRequest, link_key: str, **kwargs: Any) -> HttpResponseBase:
        try:
            response = view(request, links.find(link_key), **kwargs)
        except (Http404, InputError):
            response = render(request, "reports/gone.html", status=404)
        response["X-Robots-Tag"] = "noindex"
        return response

    return opened


@by_key
def shared(request: HttpRequest, link: SharedLink) -> HttpResponse:
    report = links.report(link)
    context = {
        "shared": link,
        "report": report,
        "page": page_of(request, report.listed),
        "link": partial(_sentences_url, link, reverse("shared-sentences", args=[link.key])),
        "formats": files.FORMATS,
    }
    return render(request, "reports/shared.html", context)


@by_key
def shared_file(request: HttpRequest, link: SharedLink, extension: str) -> HttpResponseBase:
    # The archive would give a file on each business to the reader of one page.
    if extension not in files.FORMATS:
        raise Http404
    return downloads.sent(files.file(links.report(link), extension))


@by_key
def shared_sentences(request: HttpRequest, link: SharedLink) -> HttpResponse:
    selection, evidence = links.evidence(link, request.GET)
    context = {
        "shared": link,
        "selection": selection,
        "topic": evidence.topic,
        "page": page_of(request, evidence.quotes),
    }
    return render(request, "reports/shared_sentences.html", context)


def _sentences_url(link: SharedLink, path: str, query: str) -> str | None:
    signed = links.signed(link, query)
    return signed and f"{path}?{signed}"
