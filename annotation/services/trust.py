from annotation.models import Flag, Participant

MIN_JUDGMENTS = 50
MIN_CHECKS = 5


def is_trusted(participant: Participant) -> bool:
    """Whether they did well in another real campaign, and stand excluded from none.

    Doing well is enough work with no flag, where agreement or checks could have raised one.
    """
    elsewhere = Participant.objects.filter(
        source=participant.source, external_id=participant.external_id, campaign__sandbox=False
    ).exclude(pk=participant.pk)
    if elsewhere.filter(status=Participant.Status.EXCLUDED).exists():
        return False
    unflagged = elsewhere.exclude(pk__in=Flag.objects.values("participant"))
    return any(map(_proven, unflagged.filter(status=Participant.Status.INCLUDED)))


def _proven(participant: Participant) -> bool:
    judgments = participant.judgments.filter(superseded=False)
    return judgments.count() >= MIN_JUDGMENTS and (
        participant.kappas.filter(value__isnull=False).exists()
        or judgments.filter(correct=True).count() >= MIN_CHECKS
    )
