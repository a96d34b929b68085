"""Analysed domains written out row by row, so that reading them can be tested without models."""

from collections import Counter
from statistics import mean

from django.utils import timezone
from django.utils.text import slugify

from mining.models import AnalysedReview, Bundle, Domain, Match, Wording

FRIENDLY = "Friendly staff."
VIEW = "Great view."
NOISY = "Noisy rooms."
DIRTY = "Dirty rooms."
KEY_POINTS = {FRIENDLY: "positive", VIEW: "positive", NOISY: "negative", DIRTY: "negative"}

# A review is its stars, then its sentences. A sentence is a neutral text, or else a text with its
# key point (or only its polarity, if it matched none) and its score.
HOTELS = {
    "Harbour Inn": [
        (5, ("Kind people.", FRIENDLY, 0.7), "We came in May.", ("So helpful!", FRIENDLY, 0.8)),
        (4, "Café 🙂 nearby.", ("Lovely staff.", FRIENDLY, 0.9), ("Loud at night.", NOISY, 0.9)),
        (2, ("The lift was slow.", "negative", 0.2)),
        (3, "We stayed two nights."),
    ],
    "alpine Lodge": [
        (5, ("What a view.", VIEW, 0.9), ("Warm welcome.", FRIENDLY, 0.95)),
        (5, ("Fine peaks.", VIEW, 0.8), ("Good sauna.", "positive", 0.4)),
    ],
    "Motel Zero": [(None, "No comment.")],
}


def analysed_domain(name="Hotels", businesses=HOTELS, key_points=KEY_POINTS):
    domain = Domain.objects.create(name=name, slug=slugify(name, allow_unicode=True))
    key_point_set = domain.key_point_sets.create(version=1, source="mined", settings={"kept": 30})
    wordings = {}
    for position, (text, polarity) in enumerate(key_points.items()):
        wordings[text] = domain.key_points.create().wordings.create(text=text, polarity=polarity)
        key_point_set.entries.create(wording=wordings[text], position=position)
    analysis = domain.analyses.create(
        key_point_set=key_point_set,
        bundle=Bundle.objects.get_or_create(digest="b" * 64, profile="test", manifest={})[0],
        threshold=0.625,
        reviews=sum(map(len, businesses.values())),
        coverage=0.5,
        started=timezone.now(),
        finished=timezone.now(),
    )
    totals = Counter()
    for business_name, reviews in businesses.items():
        business = domain.businesses.create(key=business_name, name=business_name)
        made = [_review(analysis, business, wordings, *review) for review in reviews]
        stars = [review[0] for review in reviews if review[0]]
        analysis.summaries.create(
            business=business,
            reviews=len(reviews),
            matched_reviews=sum(map(bool, made)),
            mean_stars=mean(stars) if stars else None,
        )
        for wording, count in Counter(wording for found in made for wording in found).items():
            analysis.saliences.create(business=business, wording=wording, reviews=count)
            totals[wording] += count
    for wording in wordings.values():
        analysis.saliences.create(wording=wording, reviews=totals[wording])
    domain.analysis = analysis
    domain.save()
    return domain


def _review(analysis, business, wordings, stars, *sentences):
    sentences = [(it, None, None) if isinstance(it, str) else it for it in sentences]
    review = business.reviews.create(
        key=str(business.reviews.count()),
        text=" ".join(text for text, *_ in sentences),
        stars=stars,
        date="2024-05-01",
        date_precision="month",
    )
    start, made = 0, set()
    for text, target, score in sentences:
        sentence = review.sentences.create(start=start, end=start + len(text), tokens=3, digest=0)
        start = sentence.end + 1
        wording = wordings.get(target)
        if wording:
            made.add(wording)
        if target:
            Match.objects.create(
                analysis=analysis,
                business=business,
                sentence=sentence,
                polarity=wording.polarity if wording else target,
                wording=wording,
                score=score,
            )
    AnalysedReview.objects.create(
        analysis=analysis, business=business, review=review, key_points=len(made)
    )
    return made


def business_id(domain, name="Harbour Inn"):
    return domain.businesses.get(name=name).pk


def key_point_id(domain, text=FRIENDLY):
    return Wording.objects.get(key_point__domain=domain, text=text).key_point_id


def unanalysed_domain(*texts):
    domain = Domain.objects.create(name="Cafés", slug="cafés")
    for text in texts:
        business, _ = domain.businesses.get_or_create(key="Corner", name="Corner")
        business.reviews.create(key=text, text=text)
    return domain
