"""The controls that choose what a view is about."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from html import escape
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from mining.services import filters
from mining.services.figures import joined
from mining.services.reports import catalogue, files
from mining.services.reports.base import Report
from mining.services.selections import Selection, Source

register = template.Library()

# A kept column with more values than this is typed, not picked from a list.
MOST_LISTED = 1000


@register.inclusion_tag("reports/partials/filters.html", takes_context=True)
def filter_form(
    context: template.Context, selection: Selection, own_business: object = None
) -> dict[str, Any]:
    """`own_business` is one that the page's address names, and that no filter can change."""
    source, request, report = selection.source, context["request"], context.get("report")
    asked = report.asked if report else selection.filters
    pickers = []
    if own_business:
        asked = replace(asked, businesses=())
    else:
        names = {pk: it.name for pk, it in source.places.items()}
        pickers.append(_picker("business", "Business", names, asked.businesses))
        if source.regions or asked.regions:
            regions = {it: it for it in source.regions}
            pickers.append(_picker("region", "Region", regions, asked.regions))
    for name, extra in source.ledger.extras.items():
        values = {it: it for it in extra.values} if len(extra.values) <= MOST_LISTED else None
        chosen = dict(asked.columns).get(name, ())
        pickers.append(_picker(filters.COLUMN + name, name, values, chosen))
    others = request.GET.copy()
    for name in request.GET:
        if name in (*filters.NAMES, "page") or name.startswith(filters.COLUMN):
            del others[name]
    return {
        "asked": asked,
        "described": selection.under(asked).described,
        "pickers": pickers,
        "stars": filters.STARS,
        "left_out": [
            *(("not_business", pk, source.name(pk)) for pk in asked.not_businesses),
            *(("not_region", name, name) for name in asked.not_regions),
        ],
        "bare_is_optional": not report,
        "others": _hidden(others.lists()),
        "cleared": f"{request.path}?{others.urlencode()}",
    }


@register.simple_tag(takes_context=True)
def other_fields(context: template.Context, *own: str) -> SafeString:
    """Hidden fields that carry the rest of the query string through a form with these fields."""
    return _hidden(it for it in context["request"].GET.lists() if it[0] not in (*own, "page"))


@register.simple_tag
def side_options(source: Source) -> SafeString:
    regions = {f"region:{name}": f"{name} (region)" for name in source.regions}
    return _options(regions | {f"business:{pk}": it.name for pk, it in source.places.items()})


@register.simple_tag
def topic_options(report: Report, selected: str = "") -> SafeString:
    topics = {it.key: it for it in (*filter(None, [report.topic]), *report.source.topics)}
    groups: dict[str, dict[str, str]] = {}
    for key, it in sorted(topics.items(), key=lambda item: item[1].text.casefold()):
        group = "Themes" if it.theme else "Together" if "," in key else it.polarity.capitalize()
        groups.setdefault(group, {})[key] = it.text
    listed = ((group, _options(texts, selected)) for group, texts in sorted(groups.items()))
    return format_html_join("", '<optgroup label="{}">{}</optgroup>', listed)


@register.inclusion_tag("reports/partials/choices.html", takes_context=True)
def report_choices(context: template.Context, selection: Selection) -> dict[str, Any]:
    """Links to the other reports about the same reviews."""
    report = context.get("report")
    asked = report.asked if report else selection.filters
    queries = {name: asked.query for name in catalogue.REPORTS if name != "summary"}
    if len(asked.businesses) == 1:
        # One business is ranked among the others, and compared with them.
        queries["ranking"] = wider = replace(asked, businesses=()).query
        queries["compare"] = joined(f"side=business:{asked.businesses[0]}", wider)
    slug = context["domain"].slug
    choices = [
        (catalogue.REPORTS[name], f"{reverse('report', args=[slug, name])}?{query}")
        for name, query in queries.items()
    ]
    current = report.name if report else ""
    return {"choices": [(it.label, url, it.name == current) for it, url in choices]}


@register.inclusion_tag("reports/partials/sharing.html", takes_context=True)
def sharing(context: template.Context, name: str, query: str) -> dict[str, Any]:
    return {"domain": context["domain"], "name": name, "query": query, "formats": files.FORMATS}


def _picker(
    name: str, label: str, texts: Mapping[Any, str] | None, chosen: Collection[Any]
) -> dict[str, Any]:
    ticked = [(it, (texts or {}).get(it, it)) for it in chosen]
    options = None if texts is None else _options(texts)
    return {"name": name, "label": label, "chosen": ticked, "options": options}


def _options(texts: Mapping[Any, str], selected: str = "") -> SafeString:
    """Joined by hand, since a template takes 30 times as long over thousands of businesses."""
    return SafeString(
        "".join(
            f'<option value="{escape(str(value))}"{" selected" * (value == selected)}>'
            f"{escape(text)}</option>"
            for value, text in texts.items()
        )
    )


def _hidden(lists: Iterable[tuple[str, list[str]]]) -> SafeString:
    pairs = ((name, value) for name, values in lists for value in values if value)
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', pairs)
