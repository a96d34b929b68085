"""Businesses, their summaries and the sentences behind them."""

from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from mining.access import Role, requires
from mining.models.key_points import POLARITY_CHOICES
from mining.services import overview, summaries

PAGE_SIZE = 25


class Filters(forms.Form):
    search = forms.CharField(required=False, max_length=300)
    sort = forms.ChoiceField(choices=[(sort, sort) for sort in summaries.BUSINESS_SORTS])
    polarity = forms.ChoiceField(choices=POLARITY_CHOICES)


def _filters(request: HttpRequest) -> dict[str, str]:
    """The valid part of the query string: a mangled link still opens its page."""
    form = Filters(request.GET)
    form.is_valid()
    return {"search": "", "sort": summaries.DEFAULT_SORT, "polarity": ""} | form.cleaned_data


def _page(request: HttpRequest, rows: Any) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


@requires(Role.ANALYST)
def business_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain, filters = overview.get_domain(slug), _filters(request)
    if domain.analysis is None:
        return redirect("domain-detail", slug)
    page = _page(request, summaries.businesses(domain, filters["search"], filters["sort"]))
    return render(request, "mining/business_list.html", {"domain": domain, "page": page, **filters})


@requires(Role.ANALYST)
def business_detail(request: HttpRequest, slug: str, business: int) -> HttpResponse:
    domain = overview.get_domain(slug)
    context = {
        "domain": domain,
        "summary": summaries.summary(domain, business),
        "reviews_changed": overview.reviews_changed(domain),
    }
    return render(request, "mining/business_detail.html", context)


@requires(Role.ANALYST)
def key_point(
    request: HttpRequest, slug: str, key_point: int, business: int | None = None
) -> HttpResponse:
    domain = overview.get_domain(slug)
    summary = summaries.summary(domain, business)
    share = summaries.share(summary, key_point)
    page = _page(request, summaries.matched_reviews(summary, share.wording))
    context = {"domain": domain, "summary": summary, "share": share, "page": page}
    return render(request, "mining/key_point.html", context)


@requires(Role.ANALYST)
def unmatched_sentences(
    request: HttpRequest, slug: str, business: int | None = None
) -> HttpResponse:
    domain, polarity = overview.get_domain(slug), _filters(request)["polarity"]
    summary = summaries.summary(domain, business)
    context = {
        "domain": domain,
        "summary": summary,
        "page": _page(request, summaries.unmatched_sentences(summary, polarity)),
        "polarity": polarity,
        "of_sentences": True,
    }
    return render(request, "mining/unmatched.html", context)


@requires(Role.ANALYST)
def unmatched_reviews(request: HttpRequest, slug: str, business: int | None = None) -> HttpResponse:
    domain = overview.get_domain(slug)
    summary = summaries.summary(domain, business)
    page = _page(request, summaries.unmatched_reviews(summary))
    context = {"domain": domain, "summary": summary, "page": page}
    return render(request, "mining/unmatched.html", context)
