"""Asking for an analysis: what can be refused at once is, before anything waits in a queue."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File

from mining.errors import InputError
from mining.formats.key_points import checked, read_key_points
from mining.formats.sources import saved
from mining.models import Domain, Job, Review
from mining.services import jobs


def start_analysis(
    domain: Domain,
    user: Any,
    *,
    mine: bool = True,
    preset: str = "default",
    profile: str = "",
    key_points: Sequence[tuple[str, str]] = (),
) -> Job:
    """Queue a matching of the given key points, else of newly mined or the current ones.

    Without a `profile` the domain keeps its own, and a new one gets that of the worker's device.
    """
    importing = domain.jobs.active().filter(kind=Job.Kind.IMPORT)
    if not (importing.exists() or Review.objects.live().filter(business__domain=domain).exists()):
        raise InputError("This domain has no reviews to analyse. Import some first.")
    params: dict[str, Any] = {"mine": mine and not key_points, "preset": preset}
    if profile:
        params["profile"] = profile
    if key_points:
        params["key_points"] = [list(pair) for pair in checked(key_points)]
    elif not mine and domain.analysis is None:
        raise InputError("This domain has no key points yet. Mine some, or give a list.")
    return jobs.start(Job.Kind.ANALYSE, domain, params, user)


def uploaded_key_points(upload: "File[bytes]") -> list[tuple[str, str]]:
    with saved(upload) as path:
        return read_key_points(path)
