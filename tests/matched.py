"""A small domain of invented reviews, analysed by the real models."""

from mining.models import Domain, Sentence
from mining.progress import silent
from mining.services import analysis, key_points

FRIENDLY = "The staff were friendly."
LOCATION = "The location is great."
NOISY = "The room was noisy."
DIRTY = "The bathroom was dirty."
KEY_POINTS = {FRIENDLY: "positive", LOCATION: "positive", NOISY: "negative", DIRTY: "negative"}

# No key point is about breakfast.
BREAKFAST = "The breakfast was delicious."
REVIEWS = {
    "Harbour Inn": [
        (5, f"{FRIENDLY} The staff were very friendly. {LOCATION}"),
        (5, "Very friendly staff. We came in May."),
        (5, BREAKFAST),
        (4, "The breakfast was really delicious."),
        (2, f"{NOISY} {DIRTY}"),
        (1, "The room was very noisy."),
    ],
    "Alpine Lodge": [
        (5, f"The location is really great. {BREAKFAST}"),
        (5, "The staff were so friendly."),
        (1, "The bathroom was very dirty."),
        (3, "We stayed two nights."),
    ],
}


def matched_domain(name="Inns"):
    domain = Domain.objects.create(name=name, slug=name.lower())
    for business_name, reviews in REVIEWS.items():
        business = domain.businesses.create(key=business_name, name=business_name)
        for number, (stars, text) in enumerate(reviews):
            business.reviews.create(key=str(number), stars=stars, text=text)
    return run(domain, key_points=list(KEY_POINTS.items()))


def run(domain, **params):
    """The analysis job, here and now."""
    analysis.run_job(domain, params, silent)
    domain.refresh_from_db()
    return domain


def publish(domain, points):
    return run(domain, key_point_set=key_points.freeze(domain, points).pk)


def published(domain):
    """The key points that readers see, by text."""
    return {it.text: it for it in key_points.points(domain.analysis.key_point_set)}


def sentence_id(domain, text):
    sentences = Sentence.objects.filter(review__business__domain=domain).order_by("pk")
    return next(it.pk for it in sentences.select_related("review") if it.text == text)


def counts(domain):
    """The reviews of each key point that readers see, by id."""
    rows = domain.analysis.saliences.filter(business=None)
    return dict(rows.values_list("wording__key_point", "reviews"))


def new_point(domain, text, polarity="positive"):
    return key_points.Point(domain.key_points.create().pk, text, polarity)
