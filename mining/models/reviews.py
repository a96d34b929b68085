from django.db import models
from django.db.models.functions import Coalesce, Substr

from mining.models.analyses import AnalysedReview
from mining.models.imports import Import

# A review's business as its file knows it, whatever has been merged since. Keys are unique in it.
SOURCE = Coalesce("filed_under", "business")
SOURCE_KEY = Coalesce("filed_under__key", "business__key")


class ReviewQuerySet(models.QuerySet["Review"]):
    def live(self) -> "ReviewQuerySet":
        # An import's status decides for all its rows, so one small write shows or hides millions.
        hidden = Import.objects.exclude(status=Import.Status.DONE)
        return self.filter(live=True).exclude(origin__in=hidden)


class Review(models.Model):
    """One version of a review. An edit adds a row and retires this one, so results keep theirs."""

    class Precision(models.TextChoices):
        DAY = "day"
        MONTH = "month"
        YEAR = "year"

    business = models.ForeignKey("Business", models.CASCADE, related_name="reviews", db_index=False)
    filed_under = models.ForeignKey(
        "Business",
        models.DO_NOTHING,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
        help_text="The business that its file names, if that has been merged into `business`.",
    )
    origin = models.ForeignKey(
        Import,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="reviews",
        help_text="The earliest import that brought this version and has not been undone.",
    )
    key = models.CharField(
        max_length=200,
        help_text="Its id in the source, else a content hash. All its versions share it.",
    )
    digest = models.BigIntegerField(
        default=0, help_text="Hash by which an import knows it when it comes under another key."
    )
    stars = models.FloatField(null=True, blank=True)
    date = models.DateField(null=True, blank=True)
    date_precision = models.CharField(max_length=5, choices=Precision, blank=True)
    live = models.BooleanField(default=True, help_text="False once superseded or undone.")
    extras = models.JSONField(
        default=dict,
        db_default={},
        blank=True,
        help_text="Its text in each of the domain's kept columns. Empty cells are left out.",
    )
    kind = models.PositiveSmallIntegerField(
        choices=AnalysedReview.Kind, null=True, blank=True, help_text="Empty until it is analysed."
    )
    # Last, so that SQLite reads the other columns without stepping over a long text.
    text = models.TextField()

    objects = ReviewQuerySet.as_manager()

    class Meta:
        indexes = (
            # Covers the counting of live reviews, which then reads no row.
            models.Index(fields=("business", "live", "origin"), name="review_business"),
            models.Index(fields=("key",), name="review_key"),
            models.Index(fields=("digest",), name="review_digest"),
        )

    def __str__(self) -> str:
        return self.key


class Sentence(models.Model):
    """A span of a review, in Unicode code points."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="sentences", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField(help_text="Words, without punctuation.")
    digest = models.BigIntegerField(help_text="Hash of the text: its key in the vector cache.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("review", "start"), name="sentence_span"),)

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return self.review.text[self.start : self.end]

    @staticmethod
    def text_in_sql(relation: str) -> Substr:
        """The text of a related sentence, without fetching its whole review."""
        start, end = models.F(f"{relation}__start"), models.F(f"{relation}__end")
        return Substr(f"{relation}__review__text", start + 1, end - start)
