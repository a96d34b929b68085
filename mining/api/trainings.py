from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from mining.access import Role
from mining.api.base import DomainView, StrictSerializer
from mining.api.serializers import JobSerializer
from mining.services.paper import starting
from mining.services.paper.options import PARTS, Options, offered

_FIELDS: dict[type, Any] = {
    str: serializers.CharField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    bool: serializers.BooleanField,
}


class NewTrainingSerializer(StrictSerializer):
    part = serializers.ChoiceField(PARTS)

    def get_fields(self) -> dict[str, Any]:
        options = {it.name: _FIELDS[it.kind](required=False, help_text=it.help) for it in offered()}
        return super().get_fields() | options


@extend_schema(tags=["models"])
class TrainingList(DomainView):
    # It names a folder of the server, or has it download gigabytes.
    role = Role.ADMIN

    @extend_schema(
        summary="Fine-tune one of the paper's models",
        request=NewTrainingSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """The job's result names the new version, and holds its held-out figures."""
        options = Options.of(self.sent(NewTrainingSerializer))
        job = starting.start(self.domain, options, request.user)
        return Response(JobSerializer(job).data, status=202)
