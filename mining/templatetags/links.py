"""Links that keep the reader's place: their business, or their search and order."""

from typing import Any

from django import template
from django.urls import reverse

from mining.services import addresses
from mining.services.figures import joined
from mining.services.summaries import Summary

register = template.Library()
register.simple_tag(addresses.absolute)


@register.simple_tag(takes_context=True)
def summary_url(
    context: template.Context, name: str, summary: Summary, query: str = "", **kwargs: int
) -> str:
    """The page `name` for the summary's business, or else for its domain, with the same filters."""
    business = {"business": summary.business.pk} if summary.business else {}
    path = reverse(name, kwargs={"slug": context["domain"].slug, **business, **kwargs})
    return f"{path}?{query}" if (query := joined(query, summary.query)) else path


@register.inclusion_tag("partials/sort_heading.html", takes_context=True)
def sort_heading(
    context: template.Context, label: str, first: str, classes: str = ""
) -> dict[str, Any]:
    """A column heading that sorts by `first`, or reverses the page's `sort` if that is its own."""
    column, sort = first.removeprefix("-"), context["sort"]
    states = {column: ("ascending", f"-{column}"), f"-{column}": ("descending", column)}
    direction, target = states.get(sort, ("", first))
    return {"label": label, "classes": classes, "direction": direction, "target": target}
