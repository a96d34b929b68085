from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Campaign, Configuration, Evaluation
from annotation.services.evaluation import exports, results, starting
from mining.api.base import DomainView, StrictSerializer
from mining.api.serializers import JobSerializer


class NewEvaluationSerializer(StrictSerializer):
    configurations = serializers.ListField(
        child=serializers.ChoiceField(Configuration.Name.values),
        required=False,
        help_text="By default, all that the domain can run.",
    )
    size = serializers.IntegerField(required=False, help_text="Draws for each configuration.")
    preset = serializers.ChoiceField(starting.PRESETS, required=False, help_text="How to mine.")
    judges = serializers.ChoiceField(
        Campaign.Preset.choices, required=False, help_text="The campaigns' preset."
    )
    min_score = serializers.FloatField(required=False, help_text="The paper's t_min.")


class RuleSerializer(serializers.Serializer[Any]):
    rule = serializers.ChoiceField(list(results.RULE_NAMES), required=False)


class EvaluationSerializer(serializers.ModelSerializer[Evaluation]):
    configurations = serializers.StringRelatedField[Configuration](many=True)

    class Meta:
        model = Evaluation
        fields = (
            *("id", "configurations", "campaign", "quality_campaign"),
            *("preset", "businesses", "reviews", "notes", "created"),
        )


class EstimatedShareSerializer(serializers.Serializer[Any]):
    hits = serializers.IntegerField()
    total = serializers.IntegerField()
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True, help_text="Of the 95% interval.")
    high = serializers.FloatField(allow_null=True)


class CurvePointSerializer(serializers.Serializer[Any]):
    threshold = serializers.FloatField(source="reach.threshold")
    review_coverage = serializers.FloatField(source="reach.review_coverage")
    matches_per_review = serializers.FloatField(source="reach.matches_per_review")
    precision = EstimatedShareSerializer()


class TopKeyPointSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    matches = serializers.IntegerField()


class WrongMatchSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    sentence = serializers.CharField()
    score = serializers.FloatField()


class KeyPointErrorsSerializer(serializers.Serializer[Any]):
    key_point = serializers.CharField()
    judged = serializers.IntegerField()
    faulty = serializers.IntegerField(help_text="Votes that the key point itself is faulty.")
    wrong = WrongMatchSerializer(many=True)


class OutcomeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    bundle = serializers.CharField(source="configuration.bundle.digest")
    min_score = serializers.FloatField(source="configuration.min_score")
    drawn = serializers.IntegerField()
    labelled = serializers.IntegerField()
    undecided = serializers.IntegerField()
    in_use = CurvePointSerializer(help_text="At the threshold that summaries use.")
    compared = CurvePointSerializer(help_text="At review coverage 0.75, or as near as it gets.")
    precision_per_key_point = serializers.FloatField(allow_null=True)
    curve = CurvePointSerializer(many=True)
    top = TopKeyPointSerializer(many=True)
    guidelines = EstimatedShareSerializer()
    guidelines_undecided = serializers.IntegerField()
    wrong_matches = KeyPointErrorsSerializer(many=True)


class EvaluationResultsSerializer(serializers.Serializer[Any]):
    evaluation = EvaluationSerializer()
    rule = serializers.CharField(help_text="Of every match label here.")
    rules = serializers.ListField(child=serializers.CharField(), help_text="Those with labels.")
    quality_rule = serializers.CharField()
    outcomes = OutcomeSerializer(many=True)


@extend_schema(tags=["evaluations"], summary="List the evaluations, newest first")
class EvaluationList(DomainView, generics.ListAPIView[Evaluation]):
    serializer_class = EvaluationSerializer

    def get_queryset(self) -> QuerySet[Evaluation]:
        return starting.of_domain(self.domain)

    @extend_schema(
        summary="Run the configurations, and sample them into blind campaigns",
        request=NewEvaluationSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """The finished job's result names the evaluation and its two draft campaigns."""
        asked = starting.Request(**self.sent(NewEvaluationSerializer))
        return Response(JobSerializer(starting.start(self.domain, asked, request.user)).data, 202)


@extend_schema(tags=["evaluations"], parameters=[RuleSerializer])
class ResultsView(DomainView):
    serializer_class = EvaluationResultsSerializer

    def results(self, pk: int) -> results.Results:
        return results.of(starting.get(self.domain, pk), **self.query(RuleSerializer))


class EvaluationDetail(ResultsView):
    @extend_schema(summary="Read the curves, top key points, guideline shares and wrong matches")
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return Response(self.get_serializer(self.results(pk)).data)


class EvaluationExport(ResultsView):
    @extend_schema(
        summary=f"Download one of {', '.join(exports.FILES)}", responses={200: OpenApiTypes.BINARY}
    )
    def get(self, request: Request, slug: str, pk: int, name: str) -> HttpResponse:
        return exports.attachment(self.results(pk), name)


urlpatterns = [
    path("", EvaluationList.as_view()),
    path("<int:pk>/", EvaluationDetail.as_view()),
    path("<int:pk>/exports/<str:name>", EvaluationExport.as_view()),
]
