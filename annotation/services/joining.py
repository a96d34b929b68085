"""From a link to the first item: a batch, consent and the guidelines."""

import re
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from annotation.models import Batch, Campaign, Participant
from annotation.services import campaigns, crowding, leasing, qualification
from annotation.services.assignment import locked
from annotation.services.batches import Stage, halt, obstacle, stage
from annotation.services.materials import current_consent
from annotation.services.trust import is_trusted
from mining.access import Role, allows, is_limited
from mining.errors import InputError

ID = re.compile(r"[\w.@:+=-]{1,200}")
# Under this name, a guest's session holds who they are.
BROWSER = "annotator"


class ExpiredError(InputError):
    pass


def join(
    campaign: Campaign,
    source: str,
    external_id: str,
    session_id: str = "",
    study_id: str = "",
    *,
    address: str | None = None,
    expired: bool = False,
) -> Batch:
    """Resume this person's batch, or start one, unless the link that they came by has `expired`.

    A platform's participant id is no secret, so there only the session id finds a batch again.
    """
    if not all(map(ID.fullmatch, [external_id, *filter(None, (session_id, study_id))])):
        raise InputError("The ids in this link are not filled in. Open it from your platform.")
    on_platform = source in Participant.PLATFORMS
    if on_platform and not session_id:
        raise InputError("This link lacks its session id. Open it from your platform.")
    with locked(campaign.pk) as campaign:
        colleague = source == Participant.Source.COLLEAGUE
        participant, _ = campaign.participants.get_or_create(
            source=source,
            external_id=external_id,
            defaults={"user_id": int(external_id) if colleague else None},
        )
        batches = participant.batches.order_by("pk")
        resumable = (
            batches.filter(session_id=session_id) if on_platform else batches.filter(exit="")
        )
        if batch := resumable.last():
            return batch
        if expired:
            raise ExpiredError("This invitation has expired. Ask whoever sent it to renew it.")
        crowding.admit(participant, address)
        return _start(participant, session_id, study_id)


def _start(participant: Participant, session_id: str, study_id: str) -> Batch:
    campaign = participant.campaign
    batch = Batch(
        participant=participant, session_id=session_id, study_id=study_id, size=campaign.batch_size
    )
    if participant.source not in Participant.PLATFORMS and (last := participant.batches.last()):
        batch.briefed = last.briefed
        if last.consent == current_consent(campaign):
            batch.consent, batch.consented = last.consent, last.consented
    batch.save()
    if campaign.trusted_only and not is_trusted(participant):
        halt(batch, Batch.Reason.UNTRUSTED)
    elif reason := obstacle(batch) or leasing.shortage(batch):
        halt(batch, reason)
    return batch


def consent(batch: Batch, version: str, *, agreed: bool) -> None:
    """Record the version that they read, which an edit may since have superseded."""
    if stage(batch) != Stage.CONSENT:
        return
    if not agreed:
        halt(batch, Batch.Reason.DECLINED)
        return
    batch.consent = next(
        (c for c in batch.campaign.consents.all() if str(c.version) == version), None
    )
    batch.consented = timezone.now() if batch.consent else None
    batch.save(update_fields=("consent", "consented"))


def read_guidelines(batch: Batch) -> None:
    if stage(batch) == Stage.GUIDELINES:
        batch.briefed = True
        batch.save(update_fields=("briefed",))


def settle(batch: Batch) -> Stage:
    """The stage to show. Nobody is led through the preliminaries of work that they cannot have."""
    if stage(batch) == Stage.QUALIFICATION:
        qualification.waive_if_empty(batch.participant)
    if stage(batch) not in {Stage.WORKING, Stage.ENDED} and (reason := obstacle(batch)):
        halt(batch, reason)
    # Once they have read the guidelines their time is paid, and items may yet come back.
    if stage(batch) in {Stage.CONSENT, Stage.GUIDELINES} and (reason := leasing.shortage(batch)):
        halt(batch, reason)
    return stage(batch)


def offered_to(user: Any) -> QuerySet[Campaign]:
    """The campaigns that a colleague may work in, each with their `answered` count."""
    own = Q(participants__user=user)
    joined = Participant.objects.filter(user=user).values("campaign")
    offered = Q(open_to_colleagues=True)
    if allows(Role.ANALYST, user) and is_limited(user):
        offered &= Q(pk__in=campaigns.of(user))
    return (
        Campaign.objects.filter(offered | Q(pk__in=joined))
        .filter(state__in=(Campaign.State.RUNNING, Campaign.State.PAUSED))
        .annotate(answered=Sum("participants__batches__done", filter=own, default=0))
        .order_by("-pk")
    )
