"""How a campaign stands, for its page and its API."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Avg, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.crowd.consistency import Consistency
from annotation.crowd.tasks import Question
from annotation.models import Batch, Campaign, Flag, Item, Judgment, Kappa, Lease, Participant
from annotation.services import budgets, control, labels

PACE_WINDOW = timedelta(minutes=15)
PACE_JUDGMENTS = 500
MIN_PACE_JUDGMENTS = 10


@dataclass(frozen=True)
class QuestionKappa:
    question: str
    title: str
    mean: float | None
    """The task-average κ of the included annotators."""
    annotators: int
    minimum: float | None


@dataclass(frozen=True)
class Dashboard:
    items: int
    finished_items: int
    judgments_needed: int
    judgments_kept: int
    budget_left: int | None
    """Judgments of a budget that are neither given nor asked for yet."""
    seconds_left: float | None
    nobody_left: bool
    halted: str
    kappa: list[QuestionKappa]
    labels: dict[str, int]
    consistency: Consistency | None


def listing(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    totals = Item.objects.filter(campaign=OuterRef("pk")).values("campaign")
    sums = {
        f"judgments_{name}": Coalesce(Subquery(totals.annotate(n=Sum(name)).values("n")), 0)
        for name in ("kept", "needed")
    }
    return campaigns.annotate(**sums).prefetch_related("domains")


def of(campaign: Campaign) -> Dashboard:
    items, finished, needed, kept = (
        campaign.items.filter(role__in=Item.LABELLED)
        .aggregate(
            a=Count("pk"),
            b=Count("pk", filter=Q(kept__gte=F("needed"))),
            c=Sum("needed", default=0),
            d=Sum("kept", default=0),
        )
        .values()
    )
    busy = campaign.state == Campaign.State.RUNNING and finished < items
    stuck = busy and _nobody_left(campaign)
    return Dashboard(
        items,
        finished,
        needed,
        kept,
        budgets.left(campaign) if campaign.budget else None,
        _seconds_left(campaign, max(needed, campaign.budget) - kept)
        if busy and not stuck
        else None,
        stuck,
        campaign.halted,
        _kappas(campaign),
        labels.balance(campaign),
        labels.consistency(campaign),
    )


def annotators(campaign: Campaign) -> QuerySet[Participant]:
    """With their counts, κ and flags. Those who wait for an analyst's look come first."""
    given = Judgment.objects.filter(participant=OuterRef("pk"), superseded=False)

    def count(rows: QuerySet[Judgment]) -> Coalesce:
        return Coalesce(Subquery(rows.values("participant").annotate(n=Count("pk")).values("n")), 0)

    flagged = Exists(Flag.objects.filter(participant=OuterRef("pk")))
    return (
        campaign.participants.annotate(
            answered=count(given),
            checks=count(given.exclude(correct=None)),
            checks_right=count(given.filter(correct=True)),
        )
        .alias(flagged=flagged)
        .select_related("user")
        .prefetch_related("kappas", "flags")
        .order_by("overridden", "-flagged", "-status", "pk")
    )


def kappas_of(person: Participant, campaign: Campaign) -> dict[Question, Kappa | None]:
    stored = {kappa.question: kappa for kappa in person.kappas.all()}
    return {question: stored.get(question.name) for question in campaign.definition.questions}


def _kappas(campaign: Campaign) -> list[QuestionKappa]:
    rows = Kappa.objects.filter(
        participant__campaign=campaign, participant__status=Participant.Status.INCLUDED
    )
    means = rows.values_list("question").annotate(Avg("value"), Count("value"))
    found = {name: (mean, count) for name, mean, count in means}
    minimums = control.minimums(campaign)
    return [
        QuestionKappa(q.name, q.title, *found.get(q.name, (None, 0)), minimums.get(q.name))
        for q in campaign.definition.questions
    ]


def _seconds_left(campaign: Campaign, remaining: int) -> float | None:
    """At the pace of the last few minutes, if anyone has worked in them."""
    now = timezone.now()
    latest = campaign.judgments.order_by("-pk").values_list("created", "batch")[:PACE_JUDGMENTS]
    times = [created for created, batch in latest if batch and now - created < PACE_WINDOW]
    if len(times) < MIN_PACE_JUDGMENTS:
        return None
    return round(remaining * (now - min(times)).total_seconds() / len(times))


def _nobody_left(campaign: Campaign) -> bool:
    """Whether people have joined, and each is barred or has met every unfinished item."""
    joined = campaign.participants.exclude(source=Participant.Source.IMPORTED)
    met = {"item": OuterRef("pk")}
    person = OuterRef(OuterRef("pk"))
    skips = Lease.objects.filter(batch__participant=person, state=Lease.State.SKIPPED, **met)
    unmet = campaign.items.filter(
        ~Exists(Judgment.objects.filter(participant=person, **met)),
        ~Exists(skips),
        needed__gt=F("kept"),
    )
    able = joined.filter(status=Participant.Status.INCLUDED).exclude(qualified=False)
    barred = Q(batches__reason__in=(Batch.Reason.DECLINED, Batch.Reason.UNTRUSTED), qualified=None)
    return joined.exists() and not able.exclude(barred).filter(Exists(unmet)).exists()
