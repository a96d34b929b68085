"""What the controls for correcting matches need on any page of quotes."""

from typing import Any

from django import template

from mining.services import key_points

register = template.Library()

LAST_CORRECTION = "last_correction"


@register.simple_tag(takes_context=True)
def published_key_points(context: template.Context) -> list[key_points.Point]:
    points = key_points.points(context["summary"].analysis.key_point_set)
    return sorted(points, key=lambda point: point.text.casefold())


@register.inclusion_tag("mining/partials/last_correction.html", takes_context=True)
def last_correction(context: template.Context) -> dict[str, Any]:
    """Shown once. A corrected sentence usually leaves its page, so its undo has to be here."""
    request = context["request"]
    shown = request.session.pop(LAST_CORRECTION, {})
    return {"domain": context["domain"], "next": request.get_full_path(), **shown}
