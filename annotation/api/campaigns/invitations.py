from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.campaigns.views import CampaignView
from annotation.models import Campaign
from annotation.services import invitations, links
from mining.api.base import StrictSerializer


class RenewalSerializer(StrictSerializer):
    days = serializers.IntegerField(
        default=invitations.DAYS, min_value=1, max_value=invitations.MOST_DAYS
    )


class InvitationSerializer(serializers.Serializer[Any]):
    expires = serializers.DateTimeField(
        source="key_expires", allow_null=True, help_text="Null until the launch."
    )
    revoked = serializers.BooleanField(source="key_revoked")
    links = serializers.SerializerMethodField(help_text="Empty while it is revoked.")

    def get_links(self, campaign: Campaign) -> dict[str, str]:
        return links.of(campaign, self.context["request"])


class Invitation(CampaignView):
    serializer_class = InvitationSerializer

    @extend_schema(summary="Read the invitation's links and expiry")
    def get(self, request: Request, campaign: int) -> Response:
        return self.answer(self.campaign)

    @extend_schema(summary="Renew the invitation", request=RenewalSerializer)
    def post(self, request: Request, campaign: int) -> Response:
        """It lasts `days` from now. The link stays the same, unless it was revoked."""
        invitations.renew(self.campaign, **self.sent(RenewalSerializer))
        return self.answer(self.campaign)

    @extend_schema(summary="Revoke the invitation")
    def delete(self, request: Request, campaign: int) -> Response:
        """Batches that have begun can go on."""
        invitations.revoke(self.campaign)
        return Response(status=204)
