"""What the controls for correcting matches need on any page of quotes."""

from typing import Any

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator

register = template.Library()

LAST_CORRECTION = "last_correction"


@register.simple_tag(takes_context=True)
def key_point_options(context: template.Context, polarity: str) -> SafeString:
    """Made once for a page, which may repeat them under a hundred sentences."""
    topics = context["summary"].selection.source.key_points
    own = sorted(
        (
            (pk, Truncator(it.text).chars(70))
            for pk, it in topics.items()
            if it.polarity == polarity
        ),
        key=lambda option: option[1].casefold(),
    )
    return format_html_join("", '<option value="{}">{}</option>', own)


@register.inclusion_tag("mining/partials/last_correction.html", takes_context=True)
def last_correction(context: template.Context) -> dict[str, Any]:
    """Shown once. A corrected sentence usually leaves its page, so its undo has to be here."""
    request = context["request"]
    shown = request.session.pop(LAST_CORRECTION, {})
    return {"domain": context["domain"], "next": request.get_full_path(), **shown}
