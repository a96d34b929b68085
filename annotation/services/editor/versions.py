"""Publishing, a domain's history, and rollback."""

from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.models import Draft, EditorEvent
from annotation.services.editor import diffs, drafts, review
from annotation.services.editor.entries import kept, load
from mining.errors import InputError
from mining.models import Analysis, Domain, Job, KeyPointSet
from mining.services import key_points


def history(domain: Domain) -> QuerySet[KeyPointSet]:
    """Newest first, each with its `size` and whether it was ever `shown` to readers."""
    shown = Analysis.objects.filter(key_point_set=OuterRef("pk"), finished__isnull=False)
    sets = key_points.lasting(domain).select_related("draft__source").order_by("-version")
    return sets.annotate(size=Count("entries"), shown=Exists(shown))


def get(domain: Domain, version: int) -> KeyPointSet:
    return get_object_or_404(history(domain), version=version)


def events(domain: Domain) -> QuerySet[EditorEvent]:
    return domain.editor_events.select_related("key_point_set")


def compare(old: KeyPointSet, new: KeyPointSet) -> list[diffs.Line]:
    return diffs.between(drafts.entries_of(old), drafts.entries_of(new))


def publish(draft: Draft, user: Any, revision: int, note: str = "") -> Job:
    """Freeze an approved draft as the next version, and match the reviews to it."""
    with drafts.changing(draft, revision):
        review.expect(draft, Draft.Status.APPROVED)
        draft.result = key_points.freeze(draft.domain, kept(load(draft.entries)))
        draft.status, draft.closed = Draft.Status.PUBLISHED, timezone.now()
        drafts.record(
            draft, EditorEvent.Kind.PUBLISHED, user, key_point_set=draft.result, note=note
        )
        return key_points.publish(draft.result, user)


@transaction.atomic
def roll_back(version: KeyPointSet, user: Any) -> Job:
    """Show readers a version again. It is matched anew, to today's reviews and marks."""
    domain = version.domain
    if not (version.approved or version.analyses.exclude(finished=None).exists()):
        raise InputError(
            f"Version {version.version} was never approved or published. Start a draft from it."
        )
    current = domain.analysis.key_point_set if domain.analysis else None
    if version == current and not domain.jobs.active().exists():
        raise InputError(f"Readers already see version {version.version}.")
    drafts.record(domain, EditorEvent.Kind.ROLLED_BACK, user, key_point_set=version)
    return key_points.publish(version, user)
