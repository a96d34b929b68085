from collections.abc import Callable
from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.services.retraining import borrowed
from mining.api.base import StrictSerializer
from mining.api.fields import DomainField
from mining.api.serializers import JobSerializer
from mining.models import LabelSet, ModelVersion
from mining.services.retraining.options import PRECISIONS, TRAINERS

Shape = serializers.Serializer[Any]


class LabelSourceSerializer(Shape):
    name = serializers.CharField()
    positive = serializers.IntegerField(help_text="Good sentences, or correct matches.")
    negative = serializers.IntegerField()
    random = serializers.IntegerField(help_text="How many of them were drawn at random.")


class LabelSetSerializer(serializers.ModelSerializer[LabelSet]):
    sources = serializers.SerializerMethodField()

    class Meta:
        model = LabelSet
        fields = read_only_fields = ("digest", "size", "sources", "sandbox")

    @extend_schema_field(LabelSourceSerializer(many=True))
    def get_sources(self, labels: LabelSet) -> list[dict[str, Any]]:
        return borrowed.sources(labels, self._readable)

    @cached_property
    def _readable(self) -> Callable[[str], bool]:
        return borrowed.readable(self.context["request"].user)


class ModelVersionSerializer(serializers.ModelSerializer[ModelVersion]):
    labels = LabelSetSerializer(allow_null=True)
    settings = serializers.DictField()
    metrics = serializers.DictField(child=serializers.FloatField(), help_text="Held out.")
    evaluation = serializers.DictField(
        help_text="`curves` of recall and precision, and against the model then in use the "
        "`difference` in average precision and a `verdict`: better, unclear, worse or unknown."
    )

    class Meta:
        model = ModelVersion
        fields = read_only_fields = (
            "id", "part", "number", "trainer", "active", "replaced", "sandbox", "settings", "seed",
            "labels", "metrics", "evaluation", "job", "created", "activated",
        )  # fmt: skip


class LabelChoiceSerializer(StrictSerializer):
    part = serializers.CharField(required=False, help_text=f"One of: {', '.join(TRAINERS)}.")
    borrow = DomainField(
        many=True,
        required=False,
        help_text="Other domains whose labels to use too. A sandbox's are left out.",
    )


class LabelPlanSerializer(Shape):
    sources = LabelSourceSerializer(many=True)
    missing = serializers.CharField(help_text="What to do before retraining, or empty.")
    notes = serializers.ListField(child=serializers.CharField())


class RetrainSerializer(LabelChoiceSerializer):
    trainer = serializers.CharField(
        required=False, help_text="auto, head, full (quality) or threshold (the matcher)."
    )
    checkpoint = serializers.CharField(required=False, help_text="For the full trainer.")
    epochs = serializers.IntegerField(required=False)
    learning_rate = serializers.FloatField(required=False)
    seed = serializers.IntegerField(required=False)
    precision = serializers.FloatField(required=False, help_text="For the matcher, such as 0.9.")
    remine = serializers.BooleanField(default=True)


class SwitchSerializer(StrictSerializer):
    remine = serializers.BooleanField(default=True, help_text="Bring the summaries up to date.")


class ModelRollbackSerializer(SwitchSerializer):
    to_shipped = serializers.BooleanField(default=False, help_text="Not to the version before.")


class SwitchedSerializer(Shape):
    active = ModelVersionSerializer(allow_null=True, help_text="Null for the shipped model.")
    job = JobSerializer(allow_null=True)


class PrecisionQuestionSerializer(StrictSerializer):
    precision = serializers.FloatField(min_value=PRECISIONS[0], max_value=PRECISIONS[1])


class ThresholdSettingSerializer(Shape):
    threshold = serializers.FloatField(source="cut.threshold")
    precision = serializers.FloatField(source="cut.precision")
    low = serializers.FloatField(source="cut.low", help_text="Of the precision's 95% interval.")
    high = serializers.FloatField(source="cut.high")
    labels = serializers.IntegerField(source="cut.labels", help_text="Those that reach it.")
    coverage = serializers.FloatField()


class PrecisionAnswerSerializer(Shape):
    asked = serializers.FloatField()
    now = ThresholdSettingSerializer()
    then = ThresholdSettingSerializer(allow_null=True, help_text="Null if out of reach.")
    cost = serializers.FloatField(allow_null=True, help_text="The review coverage that is lost.")
