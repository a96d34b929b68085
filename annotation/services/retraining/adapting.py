"""Starting an adaptation. It trains on no labels, but the domain's own judge it where they can."""

from dataclasses import asdict
from typing import Any

from annotation.services.retraining import gathering
from mining.errors import InputError
from mining.models import Domain, Job
from mining.services import jobs
from mining.services.adapting.options import PART, Options, obstacle
from mining.services.retraining import frozen
from mining.services.retraining.frozen import Labels


def judging_labels(domain: Domain) -> Labels | None:
    """Its match labels, if enough of them were drawn at random."""
    labels = gathering.gather(domain, PART)
    return labels if labels.enough(labels.draws > 0) else None


def params(domain: Domain, options: Options) -> dict[str, Any]:
    if reason := obstacle(domain):
        raise InputError(reason)
    labels = judging_labels(domain)
    stored = frozen.freeze(domain, labels, domain.sandbox).pk if labels else None
    return {"labels": stored, "options": asdict(options)}


def start(domain: Domain, options: Options, user: Any) -> Job:
    return jobs.start(Job.Kind.ADAPT, domain, params(domain, options), user)
