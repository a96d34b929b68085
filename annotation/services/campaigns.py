"""Creating a campaign, changing it, and taking it from draft to closed."""

from datetime import timedelta
from itertools import cycle
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.crowd.rounds import MIN_BUDGET
from annotation.crowd.rules import MIN_KAPPA
from annotation.models import Campaign, Item, Lease
from annotation.services import assignment, control, invitations, items, materials, sources
from mining.access import Role, allows, is_limited
from mining.errors import InputError
from mining.services import overview

State = Campaign.State

SETTINGS = (
    "name",
    "judgments_per_item",
    "budget",
    "consistency_items",
    "batch_size",
    "lease_minutes",
    "hourly_rate",
    "currency",
    "seconds_per_item",
    "trusted_only",
    "open_to_colleagues",
    "guidelines",
    "check_share",
    "pass_mark",
    "exclusion",
    "aggregation",
    "min_kappa",
    "min_shared",
    "min_partners",
    "code_completed",
    "code_no_consent",
    "code_failed_qualification",
    "code_no_work",
)
# Each action's possible starting states, and where it leads.
MOVES = {
    "launch": ((State.DRAFT,), State.RUNNING),
    "pause": ((State.RUNNING,), State.PAUSED),
    "resume": ((State.PAUSED, State.CLOSED), State.RUNNING),
    "close": ((State.RUNNING, State.PAUSED), State.CLOSED),
}


def of(user: Any) -> QuerySet[Campaign]:
    """Those that they may see: for a limited analyst, all of whose domains are theirs.

    One that names no domain is its creator's.
    """
    if not allows(Role.ANALYST, user):
        return Campaign.objects.none()
    if not is_limited(user):
        return Campaign.objects.all()
    named = Campaign.domains.through.objects.filter(campaign=OuterRef("pk"))
    foreign = named.exclude(domain__in=overview.domains_of(user))
    return Campaign.objects.filter(~Exists(foreign), Exists(named) | Q(creator=user))


def get(user: Any, pk: int) -> Campaign:
    return get_object_or_404(of(user), pk=pk)


def create(
    user: Any,
    task: str,
    preset: str = Campaign.Preset.CROWD,
    *,
    source: sources.Source | None = None,
    consent: str = materials.DEFAULT_CONSENT,
    **settings: Any,
) -> Campaign:
    """A draft. Its items come from `source`, or are added later."""
    campaign = Campaign.from_preset(task, preset, creator=user, **settings)
    _validate(campaign)
    rows = sources.read(campaign, source) if source else []
    with transaction.atomic():
        campaign.save()
        # Or every campaign on a domain would draw the same sentences.
        campaign.seed = campaign.seed or campaign.pk
        campaign.save(update_fields=("seed",))
        materials.set_consent(campaign, consent)
        if source:
            sources.add(campaign, source, rows, user)
        materials.add_default_items(campaign)
    return campaign


def update(campaign: Campaign, consent: str | None = None, **settings: Any) -> None:
    with assignment.locked(campaign.pk) as stored:
        promised = stored.hourly_rate * stored.seconds_per_item, stored.currency
        if "budget" in settings and bool(settings["budget"]) != bool(stored.budget):
            raise InputError(
                "Whether a campaign has a budget is settled when it is created. Start a new one."
            )
        for name, value in settings.items():
            setattr(stored, name, value)
        _validate(stored)
        offered = stored.hourly_rate * stored.seconds_per_item
        broken = promised[0] and (offered < promised[0] or stored.currency != promised[1])
        if broken and stored.judgments.exclude(batch=None).exists():
            raise InputError("People have worked for this pay, so it can only be raised.")
        stored.stale = True
        stored.save()
        if consent is not None:
            materials.set_consent(stored, consent)
        items.set_targets(stored)
    campaign.refresh_from_db()


def move(campaign: Campaign, action: str) -> None:
    """Launch, pause, resume or close. Doing it twice changes nothing."""
    starts, target = MOVES[action]
    with assignment.locked(campaign.pk) as stored:
        if stored.state != target:
            if stored.state not in starts:
                raise InputError(f"You cannot {action} a campaign whose state is “{stored.state}”.")
            if stored.state == State.DRAFT:
                _prepare(stored)
            stored.closed = timezone.now() if target == State.CLOSED else None
            stored.state, stored.stale = target, True
            stored.save()
            if target == State.CLOSED:
                assignment.release(Lease.objects.filter(batch__participant__campaign=stored))
    if target == State.CLOSED:
        control.review(campaign)
    campaign.refresh_from_db()


def delete(campaign: Campaign) -> None:
    with assignment.locked(campaign.pk):
        if campaign.judgments.exists():
            raise InputError(
                "This campaign has judgments, which are kept for good. Close it instead."
            )
        sources.cancel(campaign)
        campaign.delete()


def _prepare(campaign: Campaign) -> None:
    if sources.drawing(campaign).exists():
        raise InputError("Items are still being drawn. Launch once that has finished.")
    own = campaign.items.filter(role__in=Item.LABELLED)
    if not (categories := sorted(own.values_list("category", flat=True).distinct())):
        raise InputError("This campaign has no items. Add some first.")
    # A check without a category would stand out among items that have one.
    blank = list(campaign.items.exclude(role__in=Item.LABELLED).filter(category=""))
    for item, category in zip(blank, cycle(categories)):
        item.category = category
    Item.objects.bulk_update(blank, ["category"])
    if campaign.budget and not campaign.samples.exclude(added=None).exists():
        raise InputError("A campaign with a budget picks from a domain. Add items from one first.")
    campaign.launched = timezone.now()
    if campaign.key_expires is None or campaign.key_expired:
        campaign.key_expires = campaign.launched + timedelta(invitations.DAYS)


def _validate(campaign: Campaign) -> None:
    try:
        campaign.clean_fields()
    except ValidationError as error:
        faults = (f"{name}: {' '.join(texts)}" for name, texts in error.message_dict.items())
        raise InputError(" ".join(faults)) from error
    if 0 < campaign.budget < MIN_BUDGET:
        raise InputError(f"A budget needs {MIN_BUDGET} judgments or more.")
    names, given = MIN_KAPPA[campaign.task], campaign.min_kappa
    if not isinstance(given, dict) or not all(
        name in names and type(value) in (int, float) and -1 <= value <= 1
        for name, value in given.items()
    ):
        raise InputError(f"min_kappa takes a number from -1 to 1 for: {', '.join(names)}.")
