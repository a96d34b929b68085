"""A review's text with its matched sentences marked."""

from collections.abc import Iterator

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from mining.services.quotes import Quote

register = template.Library()

CONTEXT = 110
"""Characters that an excerpt keeps on each side of a marked sentence."""


@register.filter
def whole_review(quote: Quote) -> SafeString:
    return _marked(quote, shorten=False)


@register.filter
def excerpt(quote: Quote) -> SafeString:
    """The same, with long stretches away from the marked sentences left out."""
    return _marked(quote, shorten=True)


def _marked(quote: Quote, *, shorten: bool) -> SafeString:
    def parts() -> Iterator[str]:
        text, position = quote.review.text, 0
        for match in quote.matches:
            before = text[position : match.sentence.start]
            yield _shortened(before, CONTEXT if position else 0, CONTEXT) if shorten else before
            position = match.sentence.end
            sentence = text[match.sentence.start : position]
            yield format_html('<mark class="{}">{}</mark>', match.polarity, sentence)
        rest = text[position:]
        yield _shortened(rest, CONTEXT if position else 3 * CONTEXT, 0) if shorten else rest

    return format_html_join("", "{}", ((part,) for part in parts()))


def _shortened(text: str, head: int, tail: int) -> str:
    """At most `head` and `tail` characters of whole words, unless that would save very little."""
    if len(text) <= head + tail + CONTEXT // 2:
        return text
    start = text[:head].rsplit(" ", 1)[0]
    end = text[len(text) - tail :].split(" ", 1)[-1]
    return " ".join(part for part in (start, "…", end) if part)
