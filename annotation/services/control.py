"""Quality control: κ, flags, exclusions and labels, all computed away from the annotators' path."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.crowd import exclusion, flags, rules
from annotation.crowd.kappa import Agreement
from annotation.crowd.tasks import Answers
from annotation.models import Campaign, Flag, Item, Judgment, Kappa, Participant
from annotation.services import assignment, labels, standing

Status = Participant.Status
Verdict = exclusion.Verdict[int]


class _Row(NamedTuple):
    answers: Answers
    item: int
    participant: int
    seconds: float | None
    correct: bool | None
    role: str
    random: bool


def due() -> QuerySet[Campaign]:
    """The campaigns in which something has happened since their last review."""
    newer = Judgment.objects.filter(campaign=OuterRef("pk"), pk__gt=OuterRef("reviewed_to"))
    return Campaign.objects.filter(Q(stale=True) | Exists(newer))


def minimums(campaign: Campaign) -> dict[str, float]:
    return {**rules.MIN_KAPPA[campaign.task], **campaign.min_kappa}


def review(campaign: Campaign) -> None:
    """Recompute everything that follows from the judgments. Running it twice does no harm."""
    row = Campaign.objects.filter(pk=campaign.pk)
    # Cleared first, so that a change made while this runs brings another review.
    stale = row.filter(stale=True).update(stale=False)
    campaign.refresh_from_db()
    latest = campaign.judgments.aggregate(pk=Max("pk", default=0))["pk"]
    rows = _rows(campaign)
    people = campaign.participants.in_bulk()

    verdict = _verdict(campaign, rows, people)
    _store(campaign, verdict, list(_flags(campaign, verdict, rows)))
    changed = list(_changes(campaign, verdict, people))
    for change in changed:
        standing.decide_automatically(*change)
    touched = campaign.judgments.filter(pk__gt=campaign.reviewed_to).values_list("item", flat=True)
    labels.refresh(campaign, None if stale or changed else touched)
    row.update(reviewed=timezone.now(), reviewed_to=latest, halted=verdict.halted)
    campaign.refresh_from_db()


def _rows(campaign: Campaign) -> list[_Row]:
    given = campaign.judgments.filter(superseded=False).exclude(
        participant__status=Status.WITHDRAWN
    )
    columns = given.values_list(
        Cast("answers", TextField()),
        "item",
        "participant",
        "seconds",
        "correct",
        "item__role",
        "item__random",
    )
    # There are only a few different sets of answers, so a million rows can share them.
    parse = cache(json.loads)
    return [_Row(parse(answers), *rest) for answers, *rest in columns.iterator()]


def _verdict(campaign: Campaign, rows: list[_Row], people: dict[int, Participant]) -> Verdict:
    drawn = [row for row in rows if row.random and row.role in Item.LABELLED]

    def agreement(name: str) -> Agreement[int]:
        votes = ((row.item, row.participant, row.answers[name]) for row in drawn)
        if campaign.preset != Campaign.Preset.PAPER:
            votes = ((item, who, rules.folded(name, option)) for item, who, option in votes)
        return Agreement(votes, campaign.min_shared, campaign.min_partners)

    questions = {q.name: agreement(q.name) for q in campaign.definition.questions}
    if campaign.exclusion == Campaign.Exclusion.SAFE:
        gone = {pk for pk, person in people.items() if person.status == Status.EXCLUDED}
        spared = {pk for pk, person in people.items() if person.overridden} - gone
        return exclusion.safe(
            questions, minimums(campaign), campaign.judgments_per_item, spared, gone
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


def _flags(campaign: Campaign, verdict: Verdict, rows: list[_Row]) -> Iterator[Flag]:
    def patterns(some: list[_Row]) -> Counter[Hashable]:
        return Counter(frozenset(row.answers.items()) for row in some if row.role in Item.LABELLED)

    everyone = patterns(rows)
    work = defaultdict(list)
    for row in rows:
        work[row.participant].append(row)
    for pk, own in work.items():
        low = pk in verdict.flagged or pk in verdict.excluded
        checks = [row.correct for row in own if row.correct is not None]
        seconds = [row.seconds for row in own if row.seconds is not None]
        seen = {
            Flag.Kind.LOW_KAPPA: _why(campaign, verdict, pk) if low else "",
            Flag.Kind.FAILED_CHECKS: flags.failed_checks(checks),
            Flag.Kind.TOO_FAST: flags.too_fast(seconds, campaign.seconds_per_item),
            Flag.Kind.CONSTANT: flags.constant(patterns(own), everyone),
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
