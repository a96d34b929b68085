from typing import Any

from rest_framework import serializers

from annotation.models import Campaign, Flag, Item, Kappa, Label, Participant, Sample, StatusChange
from annotation.services import campaigns, known_items, links, materials, pay, sources
from mining.api.fields import DomainField, KeyPointSetField
from mining.api.serializers import JobSerializer
from mining.models import Domain


class SourceSerializer(serializers.Serializer[Any]):
    domains = DomainField(many=True, required=False)
    key_point_sets = KeyPointSetField(
        many=True,
        required=False,
        help_text="For matching. By default each domain's current set.",
    )
    size = serializers.IntegerField(
        min_value=1,
        max_value=sources.MAX_SIZE,
        required=False,
        help_text="Sentences in all, or else draws for each key point set.",
    )
    min_score = serializers.FloatField(min_value=0, max_value=1, required=False)
    file = serializers.FileField(required=False, help_text="Items to use instead of a sample.")


class CampaignSettingsSerializer(serializers.ModelSerializer[Campaign]):
    consent = serializers.CharField(required=False, write_only=True)

    class Meta:
        model = Campaign
        fields: tuple[str, ...] = (*campaigns.SETTINGS, "consent")

    def get_fields(self) -> dict[str, Any]:
        """What is left out comes from the preset, also in a form, where it would read as false."""
        fields = super().get_fields()
        for name in campaigns.SETTINGS[1:]:
            fields[name].required = False
            fields[name].default_empty_html = serializers.empty
        return fields


class NewCampaignSerializer(SourceSerializer, CampaignSettingsSerializer):
    class Meta(CampaignSettingsSerializer.Meta):
        fields = (
            "task",
            "preset",
            *SourceSerializer().fields,
            *CampaignSettingsSerializer.Meta.fields,
        )


class SampleSerializer(serializers.ModelSerializer[Sample]):
    domain = serializers.SlugRelatedField[Domain]("slug", read_only=True)
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Sample
        fields = (
            "id",
            "domain",
            "key_point_sets",
            "size",
            "uncertain",
            "min_score",
            "added",
            "notes",
            "job",
        )


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    domains = serializers.SlugRelatedField[Domain]("slug", many=True, read_only=True)

    class Meta:
        model = Campaign
        fields: tuple[str, ...] = (
            *(
                "id",
                "task",
                "preset",
                "state",
                "domains",
                "sandbox",
                "created",
                "launched",
                "closed",
            ),
            *campaigns.SETTINGS,
        )


class CampaignDetailSerializer(CampaignSerializer):
    samples = SampleSerializer(many=True)
    consent = serializers.SerializerMethodField()
    estimate = serializers.SerializerMethodField(help_text="Places, minutes a batch, and cost.")
    links = serializers.SerializerMethodField()

    class Meta(CampaignSerializer.Meta):
        fields = (*CampaignSerializer.Meta.fields, "consent", "samples", "estimate", "links")

    def get_consent(self, campaign: Campaign) -> str:
        return materials.current_consent(campaign).text

    def get_estimate(self, campaign: Campaign) -> dict[str, float]:
        return pay.estimate(campaign)._asdict()

    def get_links(self, campaign: Campaign) -> dict[str, str]:
        return links.of(campaign, self.context["request"])


class QuestionKappaSerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    mean = serializers.FloatField(allow_null=True)
    annotators = serializers.IntegerField()
    minimum = serializers.FloatField(allow_null=True)


class ConsistencySerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    agreement = serializers.FloatField()
    kappa = serializers.FloatField(allow_null=True)


class DashboardSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    finished_items = serializers.IntegerField()
    judgments_needed = serializers.IntegerField()
    judgments_kept = serializers.IntegerField()
    budget_left = serializers.IntegerField(allow_null=True)
    seconds_left = serializers.FloatField(allow_null=True)
    nobody_left = serializers.BooleanField()
    halted = serializers.CharField(help_text="Why exclusions wait for an analyst, if they do.")
    kappa = QuestionKappaSerializer(many=True)
    labels = serializers.DictField(child=serializers.IntegerField())
    consistency = ConsistencySerializer(allow_null=True)


class KappaSerializer(serializers.ModelSerializer[Kappa]):
    class Meta:
        model = Kappa
        fields = ("question", "value", "upper", "partners")


class FlagSerializer(serializers.ModelSerializer[Flag]):
    class Meta:
        model = Flag
        fields = ("kind", "detail")


class StatusChangeSerializer(serializers.ModelSerializer[StatusChange]):
    status = serializers.ChoiceField(Participant.Status.choices)
    by = serializers.StringRelatedField[Any](allow_null=True)

    class Meta:
        model = StatusChange
        fields = ("status", "reason", "by", "automatic", "created")
        read_only_fields = ("automatic",)


class AnnotatorSerializer(serializers.ModelSerializer[Participant]):
    answered = serializers.IntegerField()
    checks = serializers.IntegerField()
    checks_right = serializers.IntegerField()
    kappas = KappaSerializer(many=True)
    flags = FlagSerializer(many=True)
    changes = StatusChangeSerializer(many=True)

    class Meta:
        model = Participant
        fields = (
            *("id", "pseudonym", "source", "status", "overridden", "qualified"),
            *("answered", "checks", "checks_right", "kappas", "flags", "changes"),
        )


class LabelSerializer(serializers.ModelSerializer[Label]):
    class Meta:
        model = Label
        fields = ("value", "rule", "count", "confidence", "votes")


class CampaignItemSerializer(serializers.ModelSerializer[Item]):
    label = LabelSerializer(allow_null=True)  # type: ignore[assignment]

    class Meta:
        model = Item
        fields = (
            *("id", "external_id", "category", "text", "key_point"),
            *("needed", "kept", "score", "draws", "random", "adaptive", "label"),
        )


class RulingSerializer(serializers.Serializer[Any]):
    value = serializers.ChoiceField(Label.Value.choices)
    note = serializers.CharField(max_length=2000, default="", allow_blank=True)


class KnownItemSerializer(serializers.ModelSerializer[Item]):
    role = serializers.ChoiceField(known_items.ROLES)
    text = serializers.CharField(max_length=2000)

    class Meta:
        model = Item
        fields = ("id", *known_items.FIELDS, "model_written")
        read_only_fields = ("model_written",)


class JudgmentFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(write_only=True)
    judgments = serializers.IntegerField(read_only=True)
    items = serializers.IntegerField(read_only=True)
    repeated = serializers.IntegerField(read_only=True)
