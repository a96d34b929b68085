"""The shapes of domains, jobs, analyses and summaries in the API."""

from typing import Any

from rest_framework import serializers

from mining.api.base import StrictSerializer
from mining.formats.key_points import MAX_CHARACTERS, MAX_KEY_POINTS
from mining.kpa.presets import PRESETS
from mining.models import Analysis, Job, KeyPointSet, Match, Review
from mining.models.key_points import POLARITY_CHOICES
from mining.neural.profiles import PROFILES
from mining.services import overview, quotes, summaries


class DomainSerializer(serializers.Serializer[overview.Standing]):
    name = serializers.CharField(source="domain.name", max_length=100)
    slug = serializers.CharField(source="domain.slug", read_only=True)
    sandbox = serializers.BooleanField(source="domain.sandbox", default=False)
    reviews = serializers.IntegerField(read_only=True, help_text="Held now, analysed or not.")
    businesses = serializers.IntegerField(read_only=True)
    kept_columns = serializers.ListField(
        source="domain.kept_columns", child=serializers.CharField(), read_only=True
    )
    busy = serializers.BooleanField(read_only=True, help_text="A job is queued or running.")
    analysis = serializers.IntegerField(
        source="domain.analysis_id",
        read_only=True,
        allow_null=True,
        help_text="The analysis that summaries come from.",
    )
    next_step = serializers.ChoiceField(
        [step.value for step in overview.Step],
        read_only=True,
        help_text="`update` means that the reviews have changed since the analysis.",
    )


class JobSerializer(serializers.ModelSerializer[Job]):
    percent = serializers.IntegerField(allow_null=True, help_text="Of this stage.")
    log = serializers.ListField(child=serializers.CharField(), help_text="Its latest lines.")
    losses = serializers.ListField(child=serializers.FloatField(), help_text="Of a training.")

    class Meta:
        model = Job
        fields = read_only_fields = (
            "id", "kind", "status", "cancel_requested", "stage", "percent", "seconds_left",
            "result", "error", "log", "losses", "created", "started", "finished",
        )  # fmt: skip


class KeyPointSetSerializer(serializers.ModelSerializer[KeyPointSet]):
    approved = serializers.BooleanField(help_text="It passed review in the editor.")
    settings = serializers.DictField(help_text="What it was mined with.")
    notes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = KeyPointSet
        fields = read_only_fields = (
            "version",
            "source",
            "approved",
            "settings",
            "notes",
            "created",
        )


class AnalysisSerializer(serializers.ModelSerializer[Analysis]):
    key_point_set = KeyPointSetSerializer()
    profile = serializers.CharField(source="bundle.profile")
    bundle = serializers.CharField(source="bundle.digest", help_text="The digest of its models.")
    notes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Analysis
        fields = read_only_fields = (
            "id", "key_point_set", "profile", "bundle", "threshold", "reviews", "sentences",
            "coverage", "matches_per_review", "notes", "started", "finished",
            "revision", "bare_reviews", "foreign_reviews", "drift",
        )  # fmt: skip


class GivenKeyPointSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=MAX_CHARACTERS)
    polarity = serializers.ChoiceField(POLARITY_CHOICES)


class NewAnalysisSerializer(StrictSerializer):
    mine = serializers.BooleanField(
        default=True, help_text="False matches the reviews to the current key points again."
    )
    preset = serializers.ChoiceField(list(PRESETS), default="default")
    profile = serializers.ChoiceField(
        PROFILES,
        required=False,
        help_text="`thorough` checks doubtful matches with a second, slower model. By default the "
        "domain's own, or for a new domain `fast` on a CPU and `thorough` on a GPU.",
    )
    key_points = serializers.ListField(
        child=GivenKeyPointSerializer(),
        required=False,
        allow_empty=False,
        max_length=MAX_KEY_POINTS,
        help_text="Match these, and mine nothing.",
    )


class BusinessSerializer(serializers.Serializer[summaries.BusinessRow]):
    id = serializers.IntegerField(source="business.pk")
    key = serializers.CharField(source="business.key", help_text="Its source's id, else its name.")
    name = serializers.CharField(source="business.name")
    region = serializers.CharField(source="business.region")
    reviews = serializers.IntegerField(help_text="The base.")
    matched_reviews = serializers.IntegerField()
    bare_reviews = serializers.IntegerField()
    foreign_reviews = serializers.IntegerField(help_text="Not in English, and not in the base.")
    mean_stars = serializers.FloatField(allow_null=True)


class KeyPointSerializer(serializers.Serializer[summaries.Share]):
    id = serializers.IntegerField(source="wording.key_point_id")
    text = serializers.CharField(source="wording.text")
    polarity = serializers.ChoiceField(POLARITY_CHOICES, source="wording.polarity")
    reviews = serializers.IntegerField(help_text="Reviews with a sentence that matches it.")
    total_reviews = serializers.IntegerField()
    percent = serializers.FloatField()
    low = serializers.FloatField(help_text="The 95% interval of `percent`.")
    high = serializers.FloatField()


class BusinessNameSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class SummarySerializer(serializers.Serializer[summaries.Summary]):
    analysis = serializers.IntegerField(source="analysis.pk")
    approved = serializers.BooleanField(
        source="analysis.key_point_set.approved", help_text="False if only mined, or given."
    )
    business = BusinessNameSerializer(allow_null=True, help_text="Null for the whole domain.")
    reviews = serializers.IntegerField()
    matched_reviews = serializers.IntegerField()
    bare_reviews = serializers.IntegerField(source="base.bare")
    foreign_reviews = serializers.IntegerField(source="base.foreign", help_text="Not in English.")
    mean_stars = serializers.FloatField(allow_null=True, help_text="Of a business only.")
    notes = serializers.ListField(child=serializers.CharField())
    positive = KeyPointSerializer(many=True)
    negative = KeyPointSerializer(many=True)


class ReviewSerializer(serializers.ModelSerializer[Review]):
    business = BusinessNameSerializer()

    class Meta:
        model = Review
        fields = read_only_fields = ("id", "business", "text", "stars", "date", "date_precision")


class SentenceSerializer(serializers.ModelSerializer[Match]):
    id = serializers.IntegerField(source="sentence_id")
    outdated = serializers.BooleanField(help_text="Its override was made for another wording.")
    text = serializers.CharField(source="sentence.text")
    start = serializers.IntegerField(
        source="sentence.start", help_text="In the review's text, in Unicode code points."
    )
    end = serializers.IntegerField(source="sentence.end", help_text="Exclusive.")

    class Meta:
        model = Match
        fields = read_only_fields = (
            "id", "text", "start", "end", "polarity", "score", "override", "outdated",
        )  # fmt: skip


class QuoteSerializer(serializers.Serializer[quotes.Quote]):
    review = ReviewSerializer()
    sentences = SentenceSerializer(source="matches", many=True)
