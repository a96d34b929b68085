from django.conf import settings
from django.db import models


class Evaluation(models.Model):
    """Configurations of the method, run on the same businesses and judged blind (section 8)."""

    domain = models.ForeignKey("mining.Domain", models.CASCADE, related_name="evaluations")
    campaign = models.OneToOneField(
        "Campaign", models.CASCADE, related_name="evaluation", help_text="Judges the matches."
    )
    quality_campaign = models.OneToOneField(
        "Campaign",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="quality_evaluation",
        help_text="Judges the key points against the guidelines.",
    )
    preset = models.CharField(
        max_length=20, help_text="What RKPA-Base and RKPA-FT were mined with."
    )
    businesses = models.JSONField(default=list, help_text="The ids of those evaluated.")
    reviews = models.PositiveIntegerField()
    notes = models.JSONField(default=list, blank=True, help_text="What is missing, and why.")
    creator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"Evaluation {self.pk}"


class Configuration(models.Model):
    """What one configuration matched, frozen before anyone judged it.

    So later training on the campaign's labels cannot reach back into its precision.
    """

    class Name(models.TextChoices):
        KPA = "KPA", "Each business's own top 60, without sentiment or this domain's training"
        BASE = "RKPA-Base", "Mined for the whole domain, by argument quality alone"
        FT = "RKPA-FT", "The same, filtered by the key point quality classifier"
        MANUAL = "RKPA-Manual", "The key points last approved in the editor"

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="configurations")
    name = models.CharField(max_length=20, choices=Name)
    bundle = models.ForeignKey("mining.Bundle", models.PROTECT, related_name="+")
    key_point_set = models.ForeignKey(
        "mining.KeyPointSet", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    min_score = models.FloatField(help_text="The paper's t_min.")
    steps = models.JSONField(help_text="Threshold, review coverage and matches per review.")
    in_use = models.JSONField(help_text="The same three, at the threshold that summaries use.")
    compared = models.JSONField(help_text="And at review coverage 0.75, or as near as it gets.")
    key_points = models.JSONField(help_text="Text and matches at `compared`, most matches first.")
    pairs = models.JSONField(help_text="The random sample: each draw's item id and score.")
    assessed = models.JSONField(default=list, help_text="Its key points' ids as quality items.")

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=("evaluation", "name"), name="configuration_name"),
        )

    def __str__(self) -> str:
        return self.name
