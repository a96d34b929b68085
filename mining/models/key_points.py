from django.db import models

from mining.kpa.polarity import OPINIONS

POLARITY_CHOICES = [(polarity.word, polarity.word) for polarity in OPINIONS]


class KeyPoint(models.Model):
    """The identity that a key point keeps across versions of a domain's set."""

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="key_points")

    def __str__(self) -> str:
        return f"Key point {self.pk}"


class Wording(models.Model):
    """What a key point says. Immutable: a rephrasing is a new wording."""

    key_point = models.ForeignKey(KeyPoint, models.CASCADE, related_name="wordings")
    text = models.CharField(max_length=300)
    polarity = models.CharField(max_length=8, choices=POLARITY_CHOICES)

    def __str__(self) -> str:
        return self.text


class KeyPointSet(models.Model):
    """One immutable version of a domain's key points."""

    class Source(models.TextChoices):
        MINED = "mined"
        GIVEN = "given"
        CURATED = "curated"

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="key_point_sets")
    version = models.PositiveIntegerField()
    source = models.CharField(max_length=10, choices=Source)
    bundle = models.ForeignKey("Bundle", models.PROTECT, null=True, blank=True, related_name="+")
    settings = models.JSONField(default=dict, blank=True, help_text="What it was mined with.")
    notes = models.JSONField(default=list, blank=True, help_text="What is missing, and why.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("domain", "version"), name="set_version"),)

    def __str__(self) -> str:
        return f"{self.domain} v{self.version}"

    @property
    def approved(self) -> bool:
        """The editor freezes a draft only once it has passed review."""
        return self.source == self.Source.CURATED


class SetEntry(models.Model):
    key_point_set = models.ForeignKey(KeyPointSet, models.CASCADE, related_name="entries")
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="entries")
    position = models.PositiveIntegerField()
    merged = models.JSONField(
        default=list, blank=True, help_text="The id and text of each that was merged into it."
    )
    theme = models.CharField(
        max_length=300, blank=True, help_text="Entries of one polarity that share it are a theme."
    )

    class Meta:
        ordering = ("position",)

    def __str__(self) -> str:
        return str(self.wording)
