"""Invented domains for the reports, written straight into the tables of an analysis."""

from datetime import date
from typing import NamedTuple

from django.http import QueryDict

from mining.models import AnalysedReview, Match, Opposites, Review, Sentence, Wording
from mining.services import recount
from mining.services.reports import catalogue, files
from tests.analysed import DIRTY, FRIENDLY, KEY_POINTS, NOISY, analysed_domain

Kind = AnalysedReview.Kind
RUDE = "Rude staff."
POINTS = KEY_POINTS | {RUDE: "negative"}
THEME = "Bad rooms"


class Said(NamedTuple):
    """A review. Each of `points` is a sentence: a key point's text, or a polarity for no match."""

    business: str
    points: tuple[str, ...] = ()
    stars: float | None = 3
    day: date | None = date(2024, 5, 1)
    precision: str = "day"
    kind: int = Kind.ORDINARY
    trip: str = ""


def reported_domain(reviews, regions=None, name="Hotels"):
    domain = analysed_domain(name, {}, POINTS)
    domain.kept_columns = ["trip"]
    domain.save()
    entries = domain.analysis.key_point_set.entries
    entries.filter(wording__text__in=(NOISY, DIRTY)).update(theme=THEME)
    ids = dict(entries.values_list("wording__text", "wording__key_point"))
    Opposites.objects.create(analysis=domain.analysis, pairs=[(ids[FRIENDLY], ids[RUDE])])
    add(domain, reviews)
    for business, region in (regions or {}).items():
        domain.businesses.filter(name=business).update(region=region)
    return domain


def add(domain, reviews):
    analysis = domain.analysis
    wordings = {it.text: it for it in Wording.objects.filter(key_point__domain=domain)}
    names = dict.fromkeys(it.business for it in reviews)
    owners = {it: domain.businesses.get_or_create(key=it, name=it)[0] for it in names}
    stored = Review.objects.bulk_create(
        Review(
            business=owners[it.business],
            text=" ".join(it.points) or "We came.",
            stars=it.stars,
            date=it.day,
            date_precision=it.precision if it.day else "",
            extras={"trip": it.trip} if it.trip else {},
        )
        for it in reviews
    )
    matches, seen = [], []
    for said, review in zip(reviews, stored, strict=True):
        shared, start = {"analysis": analysis, "business": review.business}, 0
        for text in said.points:
            span = Sentence(review=review, start=start, end=start + len(text), tokens=2, digest=0)
            start, wording = span.end + 1, wordings.get(text)
            polarity, score = POINTS.get(text, text), len(matches) * 0.37 % 1
            matches.append(
                Match(**shared, sentence=span, wording=wording, polarity=polarity, score=score)
            )
        made = len(POINTS.keys() & said.points)
        seen.append(AnalysedReview(**shared, review=review, kind=said.kind, key_points=made))
    Sentence.objects.bulk_create(it.sentence for it in matches)
    Match.objects.bulk_create(matches)
    AnalysedReview.objects.bulk_create(seen)
    recount.shift(analysis, recount.counted(Match.objects.filter(pk__in=[m.pk for m in matches])))
    recount.bases(analysis)


def some(business, count, out_of, point=DIRTY, **facts):
    """`out_of` reviews, of which `count` make the point."""
    return [Said(business, (point,) * (n < count), **facts) for n in range(out_of)]


def built(domain, name, query=""):
    return catalogue.build(domain, name, QueryDict(query))


def tables(domain, name, query=""):
    return files.as_data(built(domain, name, query))["tables"]
