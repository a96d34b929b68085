"""How numbers and dates read on a page."""

from django import template
from django.utils.dateformat import format as format_date

from mining.models import Review
from mining.words import counted

register = template.Library()
register.filter(counted)

_DATE_FORMATS = {"day": "j F Y", "month": "F Y", "year": "Y"}


@register.filter
def percent_of(part: float, whole: float) -> str:
    """A share to one decimal place, which never rounds a few to none or most to all."""
    text = f"{part / whole if whole else 0:.1%}"
    if text == "0.0%" and part:
        return "<0.1%"
    return ">99.9%" if text == "100.0%" and part < whole else text


@register.filter
def review_date(review: Review) -> str:
    """A review's date, no finer than its source gave it."""
    if review.date is None:
        return ""
    return format_date(review.date, _DATE_FORMATS[review.date_precision or "day"])


@register.filter
def roughly(seconds: float) -> str:
    """An estimated duration, without a precision that it does not have."""
    minutes = round(seconds / 60)
    if seconds < 50:
        return "less than a minute"
    if minutes < 90:
        return f"about {counted(minutes, 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"
