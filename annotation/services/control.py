"""Quality control: κ, flags, exclusions and labels, all computed away from the annotators' path."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.crowd import exclusion, flags, rules
from annotation.crowd.kappa import Agreement, Overlap, encode
from annotation.models import Campaign, Flag, Judgment, Kappa, Participant
from annotation.services import assignment, budgets, labels, standing
from annotation.services.columns import Columns, columns_of

Status = Participant.Status
Verdict = exclusion.Verdict[int]

# While this lock is held, no other worker reviews a campaign.
LOCK = "review"


def due() -> QuerySet[Campaign]:
    """The campaigns in which something has happened since their last review."""
    newer = Judgment.objects.filter(campaign=OuterRef("pk"), pk__gt=OuterRef("reviewed_to"))
    return Campaign.objects.filter(Q(stale=True) | Exists(newer))


def minimums(campaign: Campaign) -> dict[str, float]:
    return {**rules.MIN_KAPPA[campaign.task], **campaign.min_kappa}


def review(campaign: Campaign) -> None:
    """Recompute everything that follows from the judgments. Running it twice does no harm."""
    row = Campaign.objects.filter(pk=campaign.pk)
    # Cleared first, so that a change made while this runs brings another review. Until this one
    # ends no judgment counts as covered, so that it is made again if it is cut short.
    stale = row.filter(stale=True).update(stale=False, reviewed_to=0)
    campaign.refresh_from_db()
    latest = campaign.judgments.aggregate(pk=Max("pk", default=0))["pk"]
    given = columns_of(campaign)
    people = campaign.participants.in_bulk()

    verdict = _verdict(campaign, given, people)
    _store(campaign, verdict, list(_flags(campaign, verdict, given)))
    changed = list(_changes(campaign, verdict, people))
    for change in changed:
        standing.decide_automatically(*change)
    touched = campaign.judgments.filter(pk__gt=campaign.reviewed_to).values_list("item", flat=True)
    settled = budgets.settle(campaign)
    whole = stale or changed or not campaign.reviewed_to
    labels.refresh(campaign, None if whole else [*touched, *settled])
    budgets.advance(campaign)
    alone = row.filter(reviewed=campaign.reviewed)
    if not alone.update(reviewed=timezone.now(), reviewed_to=latest, halted=verdict.halted):
        # Another review ended meanwhile, and this one may have stored older results over its.
        row.update(stale=True)
    campaign.refresh_from_db()


def _verdict(campaign: Campaign, given: Columns, people: dict[int, Participant]) -> Verdict:
    drawn = given.labelled & given.random
    names, annotators = encode(given.participant[drawn].tolist())
    items = np.unique(given.item[drawn], return_inverse=True)[1]
    overlap = Overlap(names, items, annotators, campaign.min_shared)

    def agreement(name: str) -> Agreement[int]:
        options = [answers[name] for answers in given.patterns]
        if campaign.preset != Campaign.Preset.PAPER:
            options = [rules.folded(name, option) for option in options]
        answers = encode(options)[1][given.pattern[drawn]]
        return Agreement(overlap, answers, campaign.min_partners)

    questions = {q.name: agreement(q.name) for q in campaign.definition.questions}
    if campaign.exclusion == Campaign.Exclusion.SAFE:
        gone = {pk for pk, person in people.items() if person.status == Status.EXCLUDED}
        spared = {pk for pk, person in people.items() if person.overridden} - gone
        closed = campaign.state == Campaign.State.CLOSED
        return exclusion.safe(
            questions, minimums(campaign), campaign.judgments_per_item, spared, gone, closed=closed
        )
    verdict = exclusion.one_pass(questions, minimums(campaign))
    if campaign.exclusion == Campaign.Exclusion.FLAG:
        verdict.excluded, verdict.flagged = {}, verdict.excluded
    return verdict


def _changes(
    campaign: Campaign, verdict: Verdict, people: dict[int, Participant]
) -> Iterator[tuple[Participant, str, str]]:
    """An exclusion stands until the campaign closes, so that nobody flickers in and out."""
    closed = campaign.state == Campaign.State.CLOSED
    for pk in verdict.estimates:
        person = people[pk]
        if person.overridden:
            continue
        if pk in verdict.excluded:
            if person.status == Status.INCLUDED:
                yield person, Status.EXCLUDED, _why(campaign, verdict, pk)
        elif closed and person.status == Status.EXCLUDED and pk not in verdict.flagged:
            yield person, Status.INCLUDED, "Recomputed at close, κ meets every minimum."


def _why(campaign: Campaign, verdict: Verdict, pk: int) -> str:
    name = verdict.excluded.get(pk) or verdict.flagged[pk]
    estimate, minimum = verdict.estimates[pk][name], minimums(campaign)[name]
    title = next(q.title for q in campaign.definition.questions if q.name == name)
    fault = f"below the minimum of {minimum:g}" if estimate.kappa < minimum else "close to chance"
    return (
        f"Agreement on “{title}” is {fault}: κ is {estimate.kappa:.2f} "
        f"(upper 95% bound {estimate.upper:.2f}, partners: {estimate.partners})."
    )


def _flags(campaign: Campaign, verdict: Verdict, given: Columns) -> Iterator[Flag]:
    everyone = Counter(given.pattern[given.labelled].tolist())
    for pk, own in given.by_participant():
        low = pk in verdict.flagged or pk in verdict.excluded
        checks, seconds = (a[~np.isnan(a)] for a in (given.correct[own], given.seconds[own]))
        patterns = Counter(given.pattern[own][given.labelled[own]].tolist())
        seen = {
            Flag.Kind.LOW_KAPPA: _why(campaign, verdict, pk) if low else "",
            Flag.Kind.FAILED_CHECKS: flags.failed_checks(checks.astype(bool).tolist()),
            Flag.Kind.TOO_FAST: flags.too_fast(seconds.tolist(), campaign.seconds_per_item),
            Flag.Kind.CONSTANT: flags.constant(patterns, everyone),
        }
        yield from (
            Flag(participant_id=pk, kind=k, detail=text) for k, text in seen.items() if text
        )


def _store(campaign: Campaign, verdict: Verdict, raised: list[Flag]) -> None:
    kappas = [
        Kappa(participant_id=pk, question=name, value=e.kappa, upper=e.upper, partners=e.partners)
        for pk, estimates in verdict.estimates.items()
        for name, e in estimates.items()
    ]
    with assignment.locked(campaign.pk):
        Kappa.objects.filter(participant__campaign=campaign).delete()
        Flag.objects.filter(participant__campaign=campaign).delete()
        Kappa.objects.bulk_create(kappas)
        Flag.objects.bulk_create(raised)
