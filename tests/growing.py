"""A domain of invented reviews that is imported, analysed by the real models, and then changed."""

from dataclasses import asdict

from annotation.services.evidence import corpus, trial
from mining.models import AnalysedReview, Job
from mining.services import domains, imports, key_points
from mining.services.imports import running
from tests.matched import KEY_POINTS, REVIEWS, run
from tests.review_files import bring, table

FOREIGN = "La habitación estaba muy sucia y el personal fue muy antipático con nosotros."
ROWS = [
    (f"{name[0]}{number}", name, stars, text)
    for name, reviews in REVIEWS.items()
    for number, (stars, text) in enumerate(reviews)
]


def file_of(rows):
    return table(("review_id", "business", "stars", "text"), *rows)


def analysed(rows=ROWS):
    domain = domains.create("Inns")
    bring(domain, file_of(rows))
    return run(domain, key_points=list(KEY_POINTS.items()))


def arrive(domain, *rows):
    record = bring(domain, file_of(rows))
    follow(domain)
    return record


def undo(record, domain):
    imports.undo(record)
    follow(domain)


def follow(domain):
    """Do what a queued job would."""
    domain.jobs.filter(status=Job.Status.QUEUED).delete()
    domain.refresh_from_db()
    return run(domain, **running.following(domain))


def everything(domain):
    """All that the current analysis says, and all that the editor would."""
    domain.refresh_from_db()
    it = domain.analysis
    figures = "reviews", "bare_reviews", "foreign_reviews"
    held = corpus.of(it.opinions)
    held.regroup(it)
    shown = asdict(trial.Trial(held, domain, key_points.points(it.key_point_set)).evidence())
    seen = AnalysedReview.objects.filter(analysis=it)
    return {
        "figures": [getattr(it, name) for name in (*figures, "sentences", "notes")],
        "means": [round(mean, 9) for mean in (it.coverage, it.matches_per_review)],
        "bases": set(
            it.summaries.values_list("business", *figures, "matched_reviews", "mean_stars")
        ),
        "saliences": sorted(it.saliences.values_list("business", "wording", "reviews"), key=str),
        "reviews": sorted(seen.values_list("review", "business", "key_points", "kind")),
        "matches": sorted(it.matches.values_list("sentence", "business", "wording", "override")),
        "editor": {
            pk: (row["reviews"], row["sentences"], row["businesses"], row["top_business"])
            for pk, row in shown["key_points"].items()
        },
        "previewed": (shown["reviews"], round(shown["coverage"], 9)),
    }


def is_as_if_matched_anew(domain):
    before, pk = everything(domain), domain.analysis_id
    assert everything(run(domain)) == before
    return domain.analysis_id != pk
