"""What the reviews already in a domain reveal about a file that is about to join them."""

from dataclasses import replace

from django.db.models import Count

from mining.formats.reviews import ID_PREFIX, Reading
from mining.models import Domain, Review

SAMPLE_ROWS = 3000
TELLING_CHARACTERS = 20


def align(domain: Domain, reading: Reading) -> None:
    if not domain.businesses.exists():
        return
    layout = reading.layout
    if not (layout.business or layout.business_column or layout.business_id_column):
        reading.layout = replace(layout, business=_same_business(domain, reading))
    if layout.id_column and not reading.given.id_column and _renumbered(domain, reading):
        reading.layout = replace(reading.layout, id_column="")


def _same_business(domain: Domain, reading: Reading) -> str:
    """`reviews (1).csv` is a later export of `reviews.csv` if it repeats much of it."""
    sample = list(reading.reviews(limit=SAMPLE_ROWS))
    live = Review.objects.live().filter(business__domain=domain)
    if not sample or live.filter(business__key=sample[0].business_key).exists():
        return ""
    texts = {review.text for review in sample if len(review.text) >= TELLING_CHARACTERS}
    shared = live.filter(text__in=texts).values_list("business__key", "business__name")
    for key, name, count in shared.annotate(n=Count("text", distinct=True)).order_by("-n")[:1]:
        smaller = min(len(texts), live.filter(business__key=key).count())
        if key == name.casefold() and count * 2 >= smaller and count >= min(2, len(texts)):
            return str(name)
    return ""


def _renumbered(domain: Domain, reading: Reading) -> bool:
    """Whether its `review_id` only counts rows: most known numbers now stand for other reviews."""
    sample = {
        (review.business_key, review.key): review
        for review in reading.reviews(limit=SAMPLE_ROWS)
        if review.key.removeprefix(ID_PREFIX).isdecimal()
    }
    stored = Review.objects.live().filter(business__domain=domain, key__in={k for _, k in sample})
    pairs = [
        (sample[business, key], text, date)
        for business, key, text, date in stored.values_list("business__key", "key", "text", "date")
        if (business, key) in sample
    ]
    texts = {review.text for review in sample.values()}
    changed = [(new, text, date) for new, text, date in pairs if new.text != text]
    moved = sum(
        text in texts or not ((date and date == new.date) or _alike(text, new.text))
        for new, text, date in changed
    )
    return moved * 2 > len(pairs)


def _alike(one: str, other: str) -> bool:
    first, second = set(one.casefold().split()), set(other.casefold().split())
    return len(first & second) > 0.8 * min(len(first), len(second))
