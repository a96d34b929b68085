"""A share on a page: its number, its interval, its bar and the link to its sentences.

A page whose context has `link`, a function of a query string, decides where numbers lead.
"""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from mining.kpa.ratings import Gap
from mining.services.figures import Figure, joined
from mining.services.selections import Base
from mining.templatetags.figures import percent_of
from mining.words import counted

register = template.Library()


@register.simple_tag(takes_context=True)
def sentences_url(context: template.Context, *queries: str) -> str:
    """Empty where the reader may not go."""
    query = joined(*queries)
    if "link" in context:
        return context["link"](query) or ""
    root = context.render_context.dicts[0]
    if __name__ not in root:
        root[__name__] = reverse("sentences", args=[context["domain"].slug])
    return f"{root[__name__]}?{query}"


@register.simple_tag(takes_context=True)
def linked(context: template.Context, text: object, *queries: str) -> SafeString:
    url = sentences_url(context, *queries)
    return format_html('<a href="{}">{}</a>', url, text) if url else format_html("{}", text)


@register.filter
def interval(figure: Figure) -> str:
    return f"{100 * figure.low:.1f}–{figure.high:.1%}" if figure.base else ""


@register.simple_tag
def bar(figure: Figure, scale: float) -> SafeString:
    """The share as a bar, with a whisker over its interval."""
    return _mark(0, *(min(it / (scale or 1), 1) for it in (figure.share, figure.low, figure.high)))


@register.simple_tag
def gap_bar(gap: Gap, scale: float) -> SafeString:
    """The same for a difference, which runs either way from the middle."""
    return _mark(0.5, *(0.5 + it / scale / 2 for it in (gap.difference, gap.low, gap.high)))


@register.simple_tag(takes_context=True)
def share_line(context: template.Context, figure: Figure, scale: float, label: str = "") -> str:
    if not figure.base:
        return format_html(
            '<span class="share"><span>{}</span><small>No reviews</small></span>', label
        )
    inside = format_html(
        '<span dir="auto">{}</span> <span class="number"><b>{}</b> <small>({})</small></span> {} '
        '<small class="number">{} of {}</small>',
        label,
        percent_of(figure.reviews, figure.base),
        interval(figure),
        bar(figure, scale),
        f"{figure.reviews:,}",
        f"{figure.base:,}",
    )
    if url := sentences_url(context, figure.query):
        return format_html('<a class="share" href="{}">{}</a>', url, inside)
    return format_html('<span class="share">{}</span>', inside)


@register.simple_tag(takes_context=True)
def base_line(context: template.Context, base: Base) -> SafeString:
    """What the shares are out of, and what they leave out."""
    query = base.filters.query
    line = linked(context, counted(base.reviews, "review"), query)
    if base.bare:
        bare = linked(context, counted(base.bare, "bare verdict"), query, "show=bare")
        word = "without" if base.filters.without_bare else "including"
        line = format_html("{}, {} {}", line, word, bare)
    if base.foreign:
        foreign = linked(context, f"{base.foreign:,} not in English", query, "show=foreign")
        line = format_html("{}; {}, not analysed", line, foreign)
    return line


@register.filter
def signed(number: float) -> str:
    return f"{number:+.2f}".replace("-", "−")


@register.filter
def direction(cell: Any, words: str) -> str:
    """`cell|direction:"Rising,Falling"`."""
    up, down = words.split(",")
    return f"▲ {up}" if cell.difference > 0 else f"▼ {down}"


def _mark(origin: float, value: float, low: float, high: float) -> SafeString:
    start, width, left, right = (
        f"{it:.1%}" for it in (min(origin, value), abs(value - origin), low, high)
    )
    # Only numbers go in.
    return SafeString(
        f'<svg class="bar" aria-hidden="true"><rect x="{start}" y="2" width="{width}" height="8"/>'
        f'<line x1="{left}" x2="{right}" y1="6" y2="6"/>'
        f'<line x1="{left}" x2="{left}" y1="3" y2="9"/>'
        f'<line x1="{right}" x2="{right}" y1="3" y2="9"/></svg>'
    )
