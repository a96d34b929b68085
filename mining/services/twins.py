"""Reviews that two merged businesses both hold. They are counted once."""

from mining.formats.reviews import LONG_TEXT
from mining.models import Domain, Review
from mining.models.reviews import SOURCE


def of(domain: Domain) -> set[int]:
    """The later of each pair. Nothing is stored, so imports, undoing and parting need not know."""
    homes = domain.businesses.exclude(merged_into=None).values("merged_into")
    rows = Review.objects.live().filter(business__in=homes).order_by("pk")
    first: dict[int, int] = {}
    later = set()
    for pk, home, source, text, stars, day, precision in rows.values_list(
        "pk", "business", SOURCE, "text", "stars", "date", "date_precision"
    ).iterator():
        # Two people may both write a short text, but hardly with the same stars on the same day.
        told_by = () if len(text) >= LONG_TEXT else (stars, day)
        if not told_by or precision == Review.Precision.DAY:
            same = hash((home, "".join(text.split()), *told_by))
            if first.setdefault(same, source) != source:
                later.add(pk)
    return later
