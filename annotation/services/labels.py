"""Labels: made from the kept judgments, and overruled by adjudication."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.crowd import rules
from annotation.crowd.consistency import Consistency, split_half
from annotation.crowd.dawid_skene import dawid_skene
from annotation.crowd.tasks import MATCH, Answers
from annotation.models import Adjudication, Campaign, Item, Judgment, Label
from annotation.services.assignment import ITEMS_AT_ONCE
from mining.errors import InputError
from mining.models import Domain
from mining.services.bulk import batched

_FIELDS = ("value", "rule", "count", "confidence", "votes")


def refresh(campaign: Campaign, item_ids: Iterable[int] | None = None) -> None:
    """Bring the labels of these items, or of all, up to date.

    An item gets one once it has all its judgments, or the campaign closes. In a team it gets one
    from the first, so that one person's work is usable. An adaptive item has all its judgments
    when no more are asked for.
    """
    fitted = _fitted(campaign) if campaign.aggregation == Campaign.Aggregation.DAWID_SKENE else {}
    if item_ids is None or fitted:
        item_ids = campaign.items.filter(role__in=Item.LABELLED).values_list("pk", flat=True)
    early = campaign.state == Campaign.State.CLOSED or campaign.preset == Campaign.Preset.TEAM
    enough = 1 if early else campaign.judgments_per_item
    for part in batched(sorted(set(item_ids)), ITEMS_AT_ONCE):
        given = _kept(Judgment.objects.filter(item__in=part))
        rulings = Adjudication.objects.filter(item__in=part).order_by("pk")
        ruled = dict(rulings.values_list("item", "value"))
        stored = Label.objects.filter(item__in=part)
        before = {row.pop("item"): row for row in stored.values("item", *_FIELDS)}
        settled = Item.objects.filter(pk__in=part, adaptive=True, kept__gte=F("needed"))
        clear = set(settled.values_list("pk", flat=True)) if campaign.budget else set()
        now = {}
        for item in part:
            # A consistency item's second half stays out, so that its rule is everyone's.
            answers = given[item][: campaign.judgments_per_item]
            ruling = ruled.get(item, rules.UNDECIDED)
            if ruling != rules.UNDECIDED:
                now[item] = _row(Label.Rule.ADJUDICATED, rules.Decision(ruling, None), answers)
            elif len(answers) >= (1 if item in clear else enough):
                now[item] = _row(*_decide(campaign, answers, fitted.get(item)), answers)
        if gone := before.keys() - now.keys():
            stored.filter(item__in=gone).delete()
        Label.objects.bulk_create(
            [Label(item_id=item, **row) for item, row in now.items() if row != before.get(item)],
            update_conflicts=True,
            unique_fields=["item"],
            update_fields=_FIELDS,
        )


def adjudicate(item: Item, value: str, user: Any, note: str = "") -> None:
    """Rule on an item. `undecided` takes a ruling back, and leaves the item to its votes."""
    campaign = item.campaign
    allowed = (*rules.VALUES[campaign.task], rules.UNDECIDED)
    if value not in allowed:
        raise InputError(f"The label must be one of: {', '.join(allowed)}.")
    with transaction.atomic():
        item.adjudications.create(value=value, note=note, by=user)
        # A review that is under way may write the old label again; the next one corrects that.
        Campaign.objects.filter(pk=campaign.pk).update(stale=True)
    refresh(campaign, [item.pk])


def items_of(campaign: Campaign, value: str = "") -> QuerySet[Item]:
    """The items that get labels, or only those that have this one."""
    items = campaign.items.filter(role__in=Item.LABELLED).select_related("label")
    return (items.filter(label__value=value) if value else items).order_by("position", "pk")


def balance(campaign: Campaign) -> dict[str, int]:
    counts = (
        Label.objects.filter(item__campaign=campaign).values_list("value").annotate(Count("pk"))
    )
    return dict.fromkeys((*rules.VALUES[campaign.task], rules.UNDECIDED), 0) | dict(counts)


def consistency(campaign: Campaign) -> Consistency | None:
    """The split-half check, on the consistency items that have all their judgments."""
    given = _kept(campaign.judgments.filter(item__role=Item.Role.CONSISTENCY))
    full = (
        each for _, each in sorted(given.items()) if len(each) == 2 * campaign.judgments_per_item
    )
    return split_half(full, lambda half: _decide(campaign, half)[1].value, campaign.seed)


def faulty_wordings(domain: Domain) -> QuerySet[Item, dict[str, Any]]:
    """Wordings that annotators called faulty, most often first.

    Rows of `wording` (its id), `key_point` (the text judged), `faulty` and `votes`. Only kept
    judgments count.
    """
    return _faulty(Item.objects.filter(wording__key_point__domain=domain), "wording")


def faulty_key_points(campaign: Campaign) -> QuerySet[Item, dict[str, Any]]:
    """The same for one campaign, by text, so that uploaded key points are covered too."""
    return _faulty(campaign.items.all())


def _faulty(items: QuerySet[Item], *groups: str) -> QuerySet[Item, dict[str, Any]]:
    faulty = Count("judgments", filter=Q(judgments__answers__match="faulty"))
    judged = items.filter(campaign__task=MATCH.name, judgments__kept=True)
    counted = judged.values(*groups, "key_point").annotate(faulty=faulty, votes=Count("judgments"))
    rows: QuerySet[Item, dict[str, Any]] = counted.filter(faulty__gt=0).order_by(
        "-faulty", "key_point"
    )
    return rows


def _kept(judgments: QuerySet[Judgment]) -> dict[int, list[Answers]]:
    given = defaultdict(list)
    rows = judgments.filter(kept=True).order_by("answered", "pk")
    # There are only a few different sets of answers, so each is parsed once.
    parse = cache(json.loads)
    for item, answers in rows.values_list("item", Cast("answers", TextField())):
        given[item].append(parse(answers))
    return given


def _fitted(campaign: Campaign) -> dict[int, dict[str, dict[str, float]]]:
    """Dawid-Skene's probabilities, by item, question and option."""
    rows = list(campaign.judgments.filter(kept=True).values_list("item", "participant", "answers"))
    fitted: dict[int, dict[str, dict[str, float]]] = defaultdict(dict)
    for name in (question.name for question in campaign.definition.questions):
        votes = ((item, who, rules.folded(name, answers[name])) for item, who, answers in rows)
        for item, shares in dawid_skene(votes).items():
            fitted[item][name] = {option: round(share, 4) for option, share in shares.items()}
    return fitted


def _decide(
    campaign: Campaign, answers: Sequence[Answers], fitted: rules.Shares | None = None
) -> tuple[str, rules.Decision]:
    if fitted:
        return Label.Rule.DAWID_SKENE, rules.by_majority(campaign.task, fitted)
    shares = rules.shares_of(rules.tally(answers))
    full = len(answers) >= campaign.definition.judgments
    if full and campaign.aggregation == Campaign.Aggregation.PAPER:
        as_printed = campaign.preset == Campaign.Preset.PAPER
        return Label.Rule.PAPER, rules.by_paper(campaign.task, shares, separate_noes=as_printed)
    return Label.Rule.MAJORITY, rules.by_majority(campaign.task, shares)


def _row(rule: str, decision: rules.Decision, answers: Sequence[Answers]) -> dict[str, Any]:
    votes = rules.tally(answers) if answers else {}
    return {"rule": rule, "count": len(answers), "votes": votes, **decision._asdict()}
