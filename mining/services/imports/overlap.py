"""What the reviews already in a domain reveal about a file that is about to join them."""

import re
from dataclasses import replace
from typing import Any

from django.db.models import Count, QuerySet

from mining.formats.reviews import ID_PREFIX, Reading
from mining.models import Domain, Review
from mining.models.reviews import SOURCE_KEY

SAMPLE_ROWS = 3000
TELLING_CHARACTERS = 20
# Such as 17 or REV-0017. A site's own numbers are longer than any count of rows.
_COUNTER = re.compile(rf"{ID_PREFIX}\D*\d{{1,6}}")


def align(domain: Domain, reading: Reading) -> None:
    if not domain.businesses.exists():
        return
    layout = reading.layout
    if not (layout.business or layout.business_column or layout.business_id_column):
        reading.layout = replace(layout, business=_same_business(domain, reading))
    elif _gained_business_ids(domain, reading):
        reading.layout = replace(layout, business_id_column="")
    if layout.id_column and not reading.given.id_column and _renumbered(domain, reading):
        reading.layout = replace(reading.layout, id_column="")


def _stored(domain: Domain) -> QuerySet[Any]:
    return Review.objects.live().filter(business__domain=domain).annotate(source_key=SOURCE_KEY)


def _same_business(domain: Domain, reading: Reading) -> str:
    """`reviews (1).csv` is a later export of `reviews.csv` if it repeats much of it."""
    sample = list(reading.reviews(limit=SAMPLE_ROWS))
    live = _stored(domain)
    if not sample or live.filter(source_key=sample[0].business_key).exists():
        return ""
    texts = {review.text for review in sample if len(review.text) >= TELLING_CHARACTERS}
    shared = live.filter(text__in=texts).values_list("source_key")
    for key, count in shared.annotate(n=Count("text", distinct=True)).order_by("-n")[:1]:
        smaller = min(len(texts), live.filter(source_key=key).count())
        business = domain.businesses.get(key=key)
        name = key if business.renamed else business.name
        if key == name.casefold() and count * 2 >= smaller and count >= min(2, len(texts)):
            return str(name)
    return ""


def _gained_business_ids(domain: Domain, reading: Reading) -> bool:
    """Whether it repeats reviews that are stored under their business's name, from before ids."""
    name, key = reading.layout.business_column, reading.layout.business_id_column
    if reading.given.business_id_column or not (
        name and key and reading.profile.follows(key, name)
    ):
        return False
    sample = {
        (review.business.casefold(), review.text)
        for review in reading.reviews(limit=SAMPLE_ROWS)
        if len(review.text) >= TELLING_CHARACTERS
    }
    stored = _stored(domain).filter(
        source_key__in={business for business, _ in sample},
        text__in={text for _, text in sample},
    )
    return len(sample.intersection(stored.values_list("source_key", "text"))) > 1


def _renumbered(domain: Domain, reading: Reading) -> bool:
    """Whether its `review_id` only counts rows: most known numbers now stand for other reviews."""
    sample = {
        (review.business_key, review.key): review
        for review in reading.reviews(limit=SAMPLE_ROWS)
        if _COUNTER.fullmatch(review.key)
    }
    stored = _stored(domain).filter(key__in={k for _, k in sample})
    pairs = [
        (sample[business, key], text, date)
        for business, key, text, date in stored.values_list("source_key", "key", "text", "date")
        if (business, key) in sample
    ]
    texts = {review.text for review in sample.values()}
    changed = [(new, text, date) for new, text, date in pairs if new.text != text]
    moved = sum(
        text in texts or not ((date and date == new.date) or alike(text, new.text))
        for new, text, date in changed
    )
    # A prefix makes it likelier to be an id, so one or two rewritten reviews prove nothing.
    bare = all(new.key.removeprefix(ID_PREFIX).isdecimal() for new, _, _ in pairs)
    return moved * 2 > len(pairs) and (bare or moved > 2)


def alike(one: str, other: str) -> bool:
    first, second = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return len(first & second) > 0.8 * min(len(first), len(second))
