from typing import Any

from rest_framework import serializers as s

from mining.api.base import StrictSerializer
from mining.formats.dates import ORDERS
from mining.formats.options import NO_COLUMN
from mining.models import Import


def _column(holds: str) -> s.CharField:
    help_text = f"The column of {holds}, or `{NO_COLUMN}`."
    return s.CharField(required=False, allow_blank=True, help_text=help_text)


class ReadingSerializer(StrictSerializer):
    """How a file is read. What is left out or empty is recognised."""

    text_columns = s.ListField(child=s.CharField(), required=False, help_text="They are joined.")
    business_column = _column("the business's name")
    business_id_column = _column("the business's id")
    stars_column = _column("the rating")
    date_column = _column("the date")
    id_column = _column("the review's id")
    scale = s.IntegerField(
        required=False, min_value=0, max_value=100, help_text="The highest possible rating, or 0."
    )
    date_order = s.ChoiceField(list(ORDERS), required=False, allow_blank=True)
    encoding = s.CharField(required=False, allow_blank=True, max_length=40)
    business = s.CharField(
        required=False, allow_blank=True, max_length=300, help_text="One business for every review."
    )
    export_date = s.DateField(
        required=False, allow_null=True, help_text="Resolves dates such as “3 months ago”."
    )
    categories = s.ListField(
        child=s.CharField(), required=False, help_text="Of Yelp's business file."
    )
    kept_columns = s.ListField(
        child=s.CharField(), required=False, help_text=f"To filter by, or `{NO_COLUMN}` alone."
    )


class ConfirmSerializer(StrictSerializer):
    # Null, because a form that leaves a box out would otherwise mean false.
    analyse = s.BooleanField(
        required=False, allow_null=True, help_text="Unless false, an analysis follows the import."
    )


class UploadSerializer(ReadingSerializer, ConfirmSerializer):
    files = s.ListField(child=s.FileField(max_length=255), allow_empty=False)
    confirm = s.BooleanField(
        default=False, help_text="Import at once. An open question is then answered with 400."
    )


class CorrectionSerializer(ReadingSerializer):
    file = s.IntegerField(
        required=False, min_value=1, max_value=2**62, help_text="The id of one file, else all."
    )


class RowCountSerializer(s.Serializer[Any]):
    reason = s.CharField()
    rows = s.IntegerField()
    first_rows = s.ListField(child=s.IntegerField(), help_text="Counted from 1, below the header.")


class FileReportSerializer(s.Serializer[Any]):
    name = s.CharField()
    reading = ReadingSerializer()
    rows = s.IntegerField()
    reviews = s.IntegerField()
    skipped = RowCountSerializer(many=True)
    remarks = RowCountSerializer(many=True, help_text="Reviews that were kept despite a flaw.")
    unread_sheets = s.ListField(child=s.CharField())


class QuestionSerializer(s.Serializer[Any]):
    option = s.CharField(help_text="Answer by setting this option.")
    text = s.CharField()
    choices = s.DictField(child=s.CharField(), help_text="Each value, with its label.")


class NameCountSerializer(s.Serializer[Any]):
    name = s.CharField()
    count = s.IntegerField(source="number")


class SampleReviewSerializer(s.Serializer[Any]):
    business = s.CharField()
    stars = s.FloatField(allow_null=True)
    date = s.DateField(allow_null=True)
    text = s.CharField()


class FilePreviewSerializer(s.Serializer[Any]):
    id = s.IntegerField(source="upload.pk")
    name = s.CharField(source="upload.name")
    ready = s.BooleanField(help_text="It has no error and no open question.")
    error = s.CharField()
    questions = QuestionSerializer(many=True)
    columns = s.ListField(child=s.CharField())
    spare_columns = s.ListField(child=s.CharField(), help_text="Those that could be kept.")
    lists_businesses = s.BooleanField(help_text="It names the businesses of another file.")
    categories = NameCountSerializer(many=True)
    report = FileReportSerializer(allow_null=True)
    shortened = s.BooleanField(help_text="Only the file's first rows are previewed.")
    business_count = s.IntegerField()
    businesses = NameCountSerializer(many=True, help_text="The largest, with their reviews.")
    samples = SampleReviewSerializer(many=True)
    damaged = s.ListField(child=s.CharField(), help_text="Excerpts with damaged characters.")


class ImportSerializer(s.ModelSerializer[Import]):
    names = s.ListField(child=s.CharField(), help_text="Of its files.")
    skipped = s.IntegerField()
    reports = FileReportSerializer(many=True)

    class Meta:
        model = Import
        fields = (
            "id",
            "status",
            "names",
            "job",
            "created",
            "added",
            "updated",
            "unchanged",
            "skipped",
            "reports",
        )
