from django.conf import settings
from django.db import models

# A version has a field called `settings`.
AUTH_USER_MODEL = settings.AUTH_USER_MODEL

# Among a version's metrics, names the same figure for the model that was in use before it.
BEFORE = "{}, before"


class Part(models.TextChoices):
    """What can be trained. All but the language model are a bundle's heads, by their names."""

    KEY_POINT_QUALITY = "key_point_quality", "Key point quality"
    MATCH = "match", "Matcher"
    SENTIMENT = "sentiment"
    ARGUMENT_QUALITY = "argument_quality", "Argument quality"
    LANGUAGE_MODEL = "language_model", "Language model"


class LabelSet(models.Model):
    """The labels that a version was trained on, as they stood then. Immutable."""

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="label_sets")
    digest = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    sources = models.JSONField(default=list, help_text="Each source's name and counts.")
    sandbox = models.BooleanField(help_text="Some come from a sandbox.")
    created = models.DateTimeField(auto_now_add=True)
    rows = models.JSONField(help_text="Each label, as the fields of `mining.kpa.folds.Labelled`.")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("domain", "digest"), name="label_set"),)

    def __str__(self) -> str:
        return f"{self.size:,} labels ({self.digest[:8]})"


class ModelVersion(models.Model):
    """One training of one part for one domain. Only whether it is in use ever changes."""

    Part = Part

    class Trainer(models.TextChoices):
        HEAD = "head", "Head on cached vectors"
        FULL = "full", "Full fine-tuning"
        THRESHOLD = "threshold", "New threshold"
        TEACHER = "teacher", "Adapted to a teacher's scores"

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="model_versions")
    part = models.CharField(max_length=20, choices=Part)
    number = models.PositiveIntegerField(help_text="Counted within the domain and part.")
    trainer = models.CharField(max_length=10, choices=Trainer)
    settings = models.JSONField(default=dict, blank=True)
    seed = models.PositiveIntegerField(default=0)
    labels = models.ForeignKey(
        LabelSet, models.RESTRICT, null=True, blank=True, related_name="versions"
    )
    sandbox = models.BooleanField(default=False, help_text="Made in a sandbox, where it stays.")

    start = models.ForeignKey(
        "Bundle",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The models that training started from.",
    )
    bundle = models.ForeignKey(
        "Bundle",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Holds the trained part. A language model is in none.",
    )
    checkpoint = models.CharField(
        max_length=200, blank=True, help_text="The stored folder of a fine-tuned checkpoint."
    )
    metrics = models.JSONField(default=dict, blank=True, help_text="Held-out figures, by name.")
    evaluation = models.JSONField(
        default=dict, blank=True, help_text="Curves, and the comparison with the model then in use."
    )
    held_out = models.JSONField(
        default=list, blank=True, help_text="The out-of-fold score of each of its labels."
    )

    active = models.BooleanField(default=False)
    replaced = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="What a rollback returns to. Empty for the shipped model.",
    )
    activated = models.DateTimeField(null=True, blank=True, help_text="When it last came into use.")

    job = models.ForeignKey("Job", models.SET_NULL, null=True, blank=True, related_name="versions")
    user = models.ForeignKey(
        AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)
        constraints = (
            models.UniqueConstraint(fields=("domain", "part", "number"), name="version_number"),
            models.UniqueConstraint(
                fields=("domain", "part"),
                condition=models.Q(active=True),
                name="one_active_version",
            ),
        )

    def __str__(self) -> str:
        return f"{self.get_part_display()}, version {self.number}"
