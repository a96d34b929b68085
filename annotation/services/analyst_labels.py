"""The labels that analysts give by curating, kept apart by source and from the crowd's."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from annotation.models import Verdict
from mining.models import Domain


class Source(StrEnum):
    OVERRIDE = "override"
    DROP = "drop"
    APPROVAL = "approval"


class AnalystLabel(NamedTuple):
    """A match label if it has a `sentence`, else a quality label. The texts are those judged."""

    source: Source
    key_point: str
    sentence: str
    positive: bool
    sandbox: bool


@transaction.atomic
def record_approval(
    domain: Domain, origin: str, kept: Iterable[str], dropped: Iterable[tuple[str, str]], user: Any
) -> None:
    """Store what an approved draft says of quality, in place of what it said before.

    `origin` names the draft, such as "draft 12". `kept` are its texts, and `dropped` the (text,
    `Verdict.Reason`) of those that are dropped now, so that an undone drop is no label. A drop for
    redundancy says nothing of quality and is left out.
    """
    withdraw(domain, origin)
    faults = [(text, why) for text, why in dropped if why and why != Verdict.Reason.REDUNDANT]
    shared = {"domain": domain, "origin": origin, "sandbox": domain.sandbox, "user": user}
    Verdict.objects.bulk_create(
        Verdict(text=text, reason=reason, **shared)
        for text, reason in (dict(faults) | dict.fromkeys(kept, "")).items()
    )


def withdraw(domain: Domain, origin: str) -> None:
    """Take back the labels of an approval that has become void."""
    domain.verdicts.filter(origin=origin, withdrawn=None).update(withdrawn=timezone.now())


def labels(domain: Domain) -> list[AnalystLabel]:
    """The latest word on each text or pair."""
    latest: dict[tuple[str, str], AnalystLabel] = {}
    for it in domain.verdicts.filter(withdrawn=None).order_by("pk"):
        source = Source.DROP if it.reason else Source.APPROVAL
        latest[it.text, ""] = AnalystLabel(source, it.text, "", not it.reason, it.sandbox)
    for mark in domain.overrides.filter(undone=None).order_by("pk"):
        texts = mark.key_point_text, mark.sentence_text
        latest[texts] = AnalystLabel(Source.OVERRIDE, *texts, mark.correct, domain.sandbox)
    return list(latest.values())
