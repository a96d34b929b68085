from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.retraining import shapes
from annotation.services.retraining import borrowed, plans
from annotation.services.retraining.precision import Tradeoff
from mining.access import Role
from mining.api.base import DomainView
from mining.api.serializers import JobSerializer
from mining.models import Job, ModelVersion
from mining.services import versions
from mining.services.retraining import standing, switching
from mining.services.retraining.options import Options


@extend_schema(tags=["models"])
class ModelView(DomainView):
    serializer_class = shapes.ModelVersionSerializer

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return versions.of_domain(self.domain)

    def plan(self, asked: dict[str, Any]) -> plans.Plan:
        lenders = asked.pop("borrow", ())
        return plans.settled(self.domain, Options(**asked), lenders)

    def switched(self, version: ModelVersion, job: Job | None) -> Response:
        state = {"active": versions.active(self.domain, version.part), "job": job}
        return Response(
            shapes.SwitchedSerializer(state, context=self.get_serializer_context()).data
        )


@extend_schema_view(get=extend_schema(summary="List the trained versions, newest first"))
class ModelList(ModelView, ListAPIView[ModelVersion]):
    pass


@extend_schema_view(get=extend_schema(summary="Read a version and how it compared"))
class ModelDetail(ModelView, RetrieveAPIView[ModelVersion]):
    pass


class FrozenLabels(ModelView):
    @extend_schema(summary="Download a version's labels", responses={(200, "text/csv"): str})
    def get(self, request: Request, slug: str, pk: int) -> StreamingHttpResponse:
        return standing.labels_file(self.get_object(), borrowed.readable(request.user))


class LabelPlan(ModelView):
    @extend_schema(
        summary="See which labels a retraining would use",
        parameters=[shapes.LabelChoiceSerializer],
        responses=shapes.LabelPlanSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        plan = self.plan(self.query(shapes.LabelChoiceSerializer))
        return Response(shapes.LabelPlanSerializer(plan).data)


class Retrain(ModelView):
    role = Role.ADMIN

    @extend_schema(
        summary="Retrain, and then mine again",
        request=shapes.RetrainSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """The job's result names the `version`, and says whether it became `active`."""
        job = plans.start(self.plan(self.sent(shapes.RetrainSerializer)), request.user)
        return Response(JobSerializer(job).data, status=202)


class Remine(ModelView):
    @extend_schema(
        summary="Mine again with the models in use", request=None, responses={202: JobSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        return Response(JobSerializer(switching.remine(self.domain, request.user)).data, status=202)


class Activate(ModelView):
    role = Role.ADMIN

    @extend_schema(
        summary="Use a version",
        request=shapes.SwitchSerializer,
        responses=shapes.SwitchedSerializer,
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        version, asked = self.get_object(), self.sent(shapes.SwitchSerializer)
        return self.switched(version, switching.activate(version, request.user, **asked))


class RollBack(ModelView):
    role = Role.ADMIN

    @extend_schema(
        summary="Go back to what a version replaced",
        request=shapes.ModelRollbackSerializer,
        responses=shapes.SwitchedSerializer,
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """409 if it is not the one in use, so a repeated call goes back only once."""
        version, asked = self.get_object(), self.sent(shapes.ModelRollbackSerializer)
        return self.switched(version, switching.roll_back(version, request.user, **asked))


class Precision(ModelView):
    @extend_schema(
        summary="Ask for a match precision",
        parameters=[shapes.PrecisionQuestionSerializer],
        responses=shapes.PrecisionAnswerSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        """Changes nothing. To apply it, retrain the matcher with the trainer `threshold`."""
        asked = self.query(shapes.PrecisionQuestionSerializer)
        return Response(shapes.PrecisionAnswerSerializer(Tradeoff(self.domain).ask(**asked)).data)
