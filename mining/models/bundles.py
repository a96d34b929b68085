from django.db import models


class Bundle(models.Model):
    """An immutable encoder with its heads and the thresholds calibrated for them."""

    digest = models.CharField(max_length=64, unique=True)
    profile = models.CharField(max_length=40)
    manifest = models.JSONField()
    weights = models.FileField(upload_to="bundles")
    base = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The shipped bundle that it was derived from. Empty for a shipped one.",
    )
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.profile} {self.digest[:8]}"


class VectorShard(models.Model):
    """An array file of sentence vectors, with a file of their sentences' digests beside it."""

    encoder = models.CharField(max_length=64, db_index=True)
    digests = models.FileField(upload_to="vectors")
    vectors = models.FileField(upload_to="vectors")

    def __str__(self) -> str:
        return str(self.vectors)
