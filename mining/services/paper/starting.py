"""Asking for a training: what can be refused at once is, before anything waits in a queue."""

from typing import Any

from mining.errors import InputError
from mining.formats import training_data
from mining.models import Domain, Job, Review
from mining.models.versions import Part
from mining.services import jobs
from mining.services.paper.options import Options

FILES: dict[str, tuple[str, ...]] = {
    Part.MATCH: training_data.ARGKP_FILES,
    Part.ARGUMENT_QUALITY: training_data.ARGQ_FILES,
}


def check(domain: Domain, options: Options) -> None:
    reviews = Review.objects.live().filter(business__domain=domain)
    if options.part in FILES:
        training_data.require(options.folder, *FILES[options.part])
    elif not reviews.exists():
        raise InputError(f"“{domain}” has no reviews to learn from. Import some first.")
    elif options.part == Part.SENTIMENT and not reviews.exclude(stars=None).exists():
        raise InputError(f"Sentiment is learnt from stars, and no review of “{domain}” has any.")


def start(domain: Domain, options: Options, user: Any) -> Job:
    check(domain, options)
    return jobs.start(Job.Kind.TRAIN, domain, options.params(), user)
