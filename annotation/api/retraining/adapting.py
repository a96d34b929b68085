from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.retraining.views import ModelView
from annotation.services.retraining import adapting
from mining.access import Role
from mining.api.base import StrictSerializer
from mining.api.serializers import JobSerializer
from mining.services.adapting.options import PAIRS, Options


class AdaptSerializer(StrictSerializer):
    pairs = serializers.IntegerField(default=PAIRS, help_text="The most that the teacher reads.")
    seed = serializers.IntegerField(default=0)
    rematch = serializers.BooleanField(default=True, help_text="Bring the summaries up to date.")


class Adapt(ModelView):
    role = Role.ADMIN

    @extend_schema(
        summary="Adapt the matcher to the domain's reviews, with no labels",
        request=AdaptSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """The version's `evaluation.decided_by` is `labels` or `teacher`."""
        job = adapting.start(self.domain, Options(**self.sent(AdaptSerializer)), request.user)
        return Response(JobSerializer(job).data, status=202)
