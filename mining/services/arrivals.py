"""Bringing a finished analysis up to date with its domain's reviews, at the cost of the changes.

All the slow work is done aside. One transaction then shows it to readers.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import F

from mining.errors import ConflictError
from mining.models import AnalysedReview, Analysis, Domain, Match, Sentence
from mining.progress import Progress
from mining.services import bundles, drift, match, opinions, overrides, recount, sentences
from mining.services.bulk import batched
from mining.services.vectors import VectorCache

# More would keep SQLite's one write lock for too long. All reviews are then matched anew.
MOST_REVIEWS = 5000
_REVIEWS_AT_ONCE = 500


def catch_up(domain: Domain, started: datetime, progress: Progress) -> Analysis | None:
    """The domain's analysis with today's reviews, or None if that takes a new analysis."""
    analysis = Domain.objects.get(pk=domain.pk).analysis
    if analysis is None or not opinions.present(analysis):
        return None
    wanted = set(sentences.countable(domain))
    held = set(AnalysedReview.objects.filter(analysis=analysis).values_list("review", flat=True))
    added, removed = sorted(wanted - held), sorted(held - wanted)
    if not (added or removed):
        Analysis.objects.filter(pk=analysis.pk).update(started=started)
        return analysis
    if len(added) + len(removed) > MOST_REVIEWS or not _fits(analysis, added):
        return None
    intake, rows = sentences.Intake([], set(), []), []
    with opinions.forking(analysis, without=removed) as writer:
        if added:
            cache = VectorCache(bundles.load(analysis.bundle))
            intake = sentences.take_in(added, progress, cache)
            rows = list(match.rows_of(analysis, intake, cache, writer, progress))
    progress("Saving the summaries")
    with transaction.atomic():
        if recount.locked(domain) != analysis:
            raise ConflictError("The domain's reviews were removed while new ones were matched.")
        changes, businesses = _remove(analysis, removed)
        changes.update(match.store(rows))
        businesses.update(it.business_id for it in (*intake.english, *intake.foreign))
        recount.shift(analysis, changes)
        recount.bases(analysis, businesses)
        overrides.lay_all(analysis, set(added))
        recount.revise(analysis)
        drift.update(analysis)
        analysis.sentences += sum(review.sentences for review in intake.english)
        analysis.started = started
        analysis.save()
        analysis.arrivals.create(revision=analysis.revision, added=added, removed=removed)
        if not analysis.reviews:
            Domain.objects.filter(pk=domain.pk).update(analysis=None)
    return analysis


def _fits(analysis: Analysis, added: Sequence[int]) -> bool:
    """Whether these reviews can join it, and it would then be what a new analysis would be."""
    # Readers keep a review's matches by their ids, so a review cannot leave and come back.
    gone = {pk for ids in analysis.arrivals.values_list("removed", flat=True) for pk in ids}
    # An analysis from before reviews had kinds has counted the foreign ones.
    agreed = AnalysedReview.objects.filter(analysis=analysis, kind=F("review__kind")).count()
    sorted_out = agreed == analysis.reviews + analysis.foreign_reviews
    same_models = bundles.of_domain(analysis.domain, None, mining=False) == analysis.bundle
    return same_models and sorted_out and gone.isdisjoint(added)


def _remove(analysis: Analysis, reviews: Sequence[int]) -> tuple[recount.Counts, set[int]]:
    """Delete their rows. Return how that changes the counts, and of which businesses."""
    changes: recount.Counts = Counter()
    businesses: set[int] = set()
    for part in batched(reviews, _REVIEWS_AT_ONCE):
        seen = recount.own(analysis, AnalysedReview).filter(review__in=part)
        english = seen.exclude(kind=AnalysedReview.Kind.FOREIGN).values("review")
        analysis.sentences -= Sentence.objects.filter(review__in=english).count()
        businesses.update(seen.values_list("business", flat=True))
        spans = Sentence.objects.filter(review__in=part)
        matches = recount.own(analysis, Match).filter(sentence__in=spans)
        changes.subtract(recount.counted(matches))
        matches.delete()
        seen.delete()
    return changes, businesses
