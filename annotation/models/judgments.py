from django.db import models
from django.utils import timezone


class Lease(models.Model):
    """An item offered to a person. They know it by this id, which says nothing about the item."""

    class State(models.TextChoices):
        HELD = "held"
        LAPSED = "lapsed"
        ANSWERED = "answered"
        SKIPPED = "skipped"

    batch = models.ForeignKey("Batch", models.CASCADE, related_name="leases", db_index=False)
    item = models.ForeignKey("Item", models.CASCADE, related_name="leases")
    state = models.CharField(max_length=8, choices=State, default=State.HELD)

    class Meta:
        indexes = (models.Index(fields=("batch", "state", "id"), name="lease_batch"),)

    def __str__(self) -> str:
        return f"Lease {self.pk}"


class Judgment(models.Model):
    """One person's answers on one item. A change adds a row and supersedes this one.

    A judgment that is neither superseded nor kept is a spare, is on a check item, or is from
    someone who was excluded or withdrew.
    """

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="judgments")
    item = models.ForeignKey("Item", models.CASCADE, related_name="judgments", db_index=False)
    participant = models.ForeignKey("Participant", models.CASCADE, related_name="judgments")
    batch = models.ForeignKey(
        "Batch", models.SET_NULL, null=True, blank=True, related_name="judgments", db_index=False
    )
    answers = models.JSONField(help_text="The option chosen, by question.")
    seconds = models.FloatField(null=True, blank=True, help_text="Time spent on the item.")
    correct = models.BooleanField(null=True, blank=True, help_text="For check items only.")
    kept = models.BooleanField(default=False, help_text="It counts towards the item's label.")
    superseded = models.BooleanField(default=False)
    answered = models.DateTimeField(
        default=timezone.now, help_text="Of the first version, so a change keeps its place in line."
    )
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=("item", "participant"), name="judgment_item"),)
        constraints = (
            models.UniqueConstraint(
                fields=("participant", "item"),
                condition=models.Q(superseded=False),
                name="judgment_once",
            ),
        )

    def __str__(self) -> str:
        return f"Judgment {self.pk}"
