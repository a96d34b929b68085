from django.db import models


class Sample(models.Model):
    """One request to draw items from a domain's reviews, and what came of it."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="samples")
    domain = models.ForeignKey("mining.Domain", models.SET_NULL, null=True, related_name="+")
    key_point_sets = models.ManyToManyField("mining.KeyPointSet", related_name="+", blank=True)
    size = models.PositiveIntegerField(help_text="Sentences, or else draws for each key point set.")
    min_score = models.FloatField(null=True, blank=True, help_text="The paper's t_min.")
    uncertain = models.BooleanField(
        default=False, db_default=False, help_text="A round of what the model is least sure of."
    )
    job = models.ForeignKey("mining.Job", models.SET_NULL, null=True, blank=True, related_name="+")
    bundle = models.ForeignKey(
        "mining.Bundle", models.PROTECT, null=True, blank=True, related_name="+"
    )
    businesses = models.JSONField(default=list, blank=True, help_text="The ids drawn from.")
    added = models.PositiveIntegerField(null=True, blank=True, help_text="New items, once drawn.")
    notes = models.JSONField(default=list, blank=True, help_text="What is missing, and why.")

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"Sample {self.pk}"
