from django.db import models


class ReviewQuerySet(models.QuerySet["Review"]):
    def live(self) -> "ReviewQuerySet":
        return self.filter(live=True)


class Review(models.Model):
    """One version of a review. An edit adds a row and retires this one, so results keep theirs."""

    class Precision(models.TextChoices):
        DAY = "day"
        MONTH = "month"
        YEAR = "year"

    business = models.ForeignKey("Business", models.CASCADE, related_name="reviews")
    key = models.CharField(max_length=200, help_text="Its id in the source, else a content hash.")
    text = models.TextField()
    stars = models.FloatField(null=True, blank=True)
    date = models.DateField(null=True, blank=True)
    date_precision = models.CharField(max_length=5, choices=Precision, blank=True)
    live = models.BooleanField(default=True, help_text="False once superseded or undone.")

    objects = ReviewQuerySet.as_manager()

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
