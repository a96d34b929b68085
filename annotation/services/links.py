from django.http import HttpRequest
from django.urls import reverse

from annotation.models import Campaign
from mining.services import addresses

PROLIFIC = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"


def of(campaign: Campaign, request: HttpRequest) -> dict[str, str]:
    """The ways in, with the placeholders that each platform fills. None while it is revoked."""
    if campaign.key_revoked:
        return {}
    link = addresses.absolute(request, reverse("join", args=[campaign.key]))
    return {
        "invitation": link,
        "prolific": f"{link}?{PROLIFIC}",
        "platform": f"{link}?participant=WORKER_ID&session=ASSIGNMENT_ID",
    }
