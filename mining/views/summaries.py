"""Businesses, their summaries and the sentences behind them."""

from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from mining.access import Role, requires
from mining.models import Domain
from mining.models.key_points import POLARITY_CHOICES
from mining.services import filters, overview, quotes, summaries
from mining.services.drilldown import Evidence
from mining.services.summaries import Summary

PAGE_SIZE = 25


class Options(forms.Form):
    search = forms.CharField(required=False, max_length=300)
    sort = forms.ChoiceField(choices=[(sort, sort) for sort in summaries.BUSINESS_SORTS])
    polarity = forms.ChoiceField(choices=POLARITY_CHOICES)


def _options(request: HttpRequest) -> dict[str, str]:
    """The valid part of the query string: a mangled link still opens its page."""
    form = Options(request.GET)
    form.is_valid()
    return {"search": "", "sort": summaries.DEFAULT_SORT, "polarity": ""} | form.cleaned_data


def page_of(request: HttpRequest, rows: Any) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def summary_for(request: HttpRequest, domain: Domain, business: int | None = None) -> Summary:
    return summaries.summary(domain, business, filters.parse(request.GET, domain.kept_columns))


def evidence_page(
    request: HttpRequest, domain: Domain, summary: Summary, evidence: Evidence
) -> HttpResponse:
    context = {"domain": domain, "summary": summary, "topic": evidence.topic, "show": evidence.show}
    context["page"] = page_of(request, evidence.quotes)
    return render(request, "mining/key_point.html", context)


@requires(Role.ANALYST)
def business_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain, options = overview.get_domain(request.user, slug), _options(request)
    if domain.analysis is None:
        return redirect("domain-detail", slug)
    summary = summary_for(request, domain)
    page = page_of(request, summaries.listed(summary, options["search"], options["sort"]))
    context = {"domain": domain, "summary": summary, "page": page, **options}
    return render(request, "mining/business_list.html", context)


@requires(Role.ANALYST)
def business_detail(request: HttpRequest, slug: str, business: int) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    context = {
        "domain": domain,
        "summary": summary_for(request, domain, business),
        "reviews_changed": overview.reviews_changed(domain),
    }
    return render(request, "mining/business_detail.html", context)


@requires(Role.ANALYST)
def key_point(
    request: HttpRequest, slug: str, key_point: int, business: int | None = None
) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    summary = summary_for(request, domain, business)
    topic = summary.selection.source.topic([key_point])
    evidence = Evidence(topic, None, quotes.making(summary.selection, topic.ids))
    return evidence_page(request, domain, summary, evidence)


@requires(Role.ANALYST)
def unmatched_sentences(
    request: HttpRequest, slug: str, business: int | None = None
) -> HttpResponse:
    domain, polarity = overview.get_domain(request.user, slug), _options(request)["polarity"]
    summary = summary_for(request, domain, business)
    context = {
        "domain": domain,
        "summary": summary,
        "page": page_of(request, summaries.unmatched_sentences(summary, polarity)),
        "polarity": polarity,
        "of_sentences": True,
    }
    return render(request, "mining/unmatched.html", context)


@requires(Role.ANALYST)
def unmatched_reviews(request: HttpRequest, slug: str, business: int | None = None) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    summary = summary_for(request, domain, business)
    page = page_of(request, summaries.unmatched_reviews(summary))
    context = {"domain": domain, "summary": summary, "page": page}
    return render(request, "mining/unmatched.html", context)
