"""Spending a campaign's budget: second opinions where a label is unclear, then further rounds."""

from collections import defaultdict
from typing import Any

from django.db.models import F, Q, Sum

from annotation.crowd import rounds, stopping
from annotation.crowd.tasks import Answers
from annotation.models import Campaign, Item, Sample
from annotation.services import assignment
from mining.models import Domain, Job
from mining.services import jobs
from mining.services.bulk import batched

# The next round is drawn while this many items are still untouched, so that nobody waits for it.
LOW_STOCK = rounds.ROUND_ITEMS // 2


def left(campaign: Campaign) -> int:
    """The budget, less all judgments of real items that were given or are still asked for."""
    given = campaign.judgments.filter(superseded=False, item__role__in=Item.LABELLED).count()
    owed = campaign.items.filter(needed__gt=F("kept")).aggregate(
        n=Sum(F("needed") - F("kept"), default=0)
    )
    return max(campaign.budget - given - int(owed["n"]), 0)


def settle(campaign: Campaign) -> list[int]:
    """Ask once more where a label is unclear, and no more where it is clear.

    Return the items whose targets changed.
    """
    if not campaign.budget or campaign.state == Campaign.State.CLOSED:
        return []
    given: dict[int, list[tuple[int, Answers]]] = defaultdict(list)
    kept = campaign.judgments.filter(kept=True).order_by("answered", "pk")
    for item, participant, answers in kept.values_list("item", "participant", "answers"):
        given[item].append((participant, answers))
    most = min(stopping.MOST_JUDGMENTS, campaign.judgments_per_item)
    unclear = set(stopping.unclear(campaign.task, given, most))
    with assignment.locked(campaign.pk):
        rows = campaign.items.filter(adaptive=True, kept__gt=0).order_by("position")
        more, fewer = [], []
        for pk, needed, count, held in rows.values_list("pk", "needed", "kept", "leased"):
            # One that was answered meanwhile is left to the next review.
            if count != len(given.get(pk, ())):
                continue
            if pk in unclear and needed == count:
                more.append(pk)
            elif needed > count + max(held, pk in unclear):
                fewer.append(pk)
        _ask([pk for pk in fewer if pk not in unclear], F("kept") + F("leased"))
        _ask([pk for pk in fewer if pk in unclear], F("kept") + 1)
        more = more[: left(campaign)]
        _ask(more, F("kept") + 1)
        # A spare judgment may be waiting for the place that has opened.
        spares = campaign.judgments.filter(kept=False, superseded=False, item__adaptive=True)
        filled = set(more) & set(spares.values_list("item", flat=True))
        assignment.recount(campaign, filled)
        if filled:
            Campaign.objects.filter(pk=campaign.pk).update(stale=True)
    return more + fewer


def advance(campaign: Campaign) -> None:
    """Start the next round, if the last is nearly handed out and the budget allows."""
    if not campaign.budget or campaign.state != Campaign.State.RUNNING:
        return
    with assignment.locked(campaign.pk):
        unjudged = campaign.items.filter(adaptive=True, kept=0)
        untouched = unjudged.filter(leased=0).count()
        samples = list(campaign.samples.select_related("job", "domain"))
        if untouched > LOW_STOCK or any(it.job and it.job.active for it in samples):
            return
        # A domain whose last round failed, was cancelled or ran dry waits for the analyst.
        latest = {it.domain: it for it in samples if it.domain}
        going = [(domain, it) for domain, it in latest.items() if _went_well(it)]
        # Each item that has no judgment yet may still need a second opinion.
        size = rounds.round_size(left(campaign) - unjudged.count())
        for number, (domain, last) in enumerate(going):
            if share := len(range(number, size, len(going))):
                sample = campaign.samples.create(
                    domain=domain, size=share, min_score=last.min_score, uncertain=True
                )
                sample.key_point_sets.set(last.key_point_sets.all())
                start_drawing(sample, domain, campaign.creator)


def start_drawing(sample: Sample, domain: Domain, user: Any) -> None:
    sample.job = jobs.start(Job.Kind.SAMPLE, domain, {"sample": sample.pk}, user)
    sample.save()


def more_to_come(campaign: Campaign) -> bool:
    """Whether a round or a review is under way, either of which may bring more work."""
    if not campaign.budget:
        return False
    active = Job.objects.active().filter(pk__in=campaign.samples.values("job"))
    unreviewed = Q(stale=True) | Q(judgments__pk__gt=F("reviewed_to"))
    return active.exists() or Campaign.objects.filter(unreviewed, pk=campaign.pk).exists()


def _ask(ids: list[int], needed: Any) -> None:
    for part in batched(ids, assignment.ITEMS_AT_ONCE):
        Item.objects.filter(pk__in=part).update(needed=needed)


def _went_well(sample: Sample) -> bool:
    return sample.added == sample.size if sample.uncertain else sample.added is not None
