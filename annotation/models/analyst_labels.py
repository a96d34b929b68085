from django.conf import settings
from django.db import models


class Verdict(models.Model):
    """A quality label from the editor: a key point was approved, or dropped for a fault."""

    class Reason(models.TextChoices):
        """Why a key point is dropped: the paper's four criteria, or redundancy."""

        INVALID = "invalid", "Makes no sense on its own"
        NO_SENTIMENT = "no_sentiment", "Neither clearly praise nor complaint"
        UNINFORMATIVE = "uninformative", "Too general or too specific"
        MULTIPLE_ASPECTS = "multiple_aspects", "Covers several aspects"
        REDUNDANT = "redundant", "Repeats another key point"

    domain = models.ForeignKey("mining.Domain", models.CASCADE, related_name="verdicts")
    origin = models.CharField(max_length=40, help_text="The draft whose approval gave it.")
    text = models.CharField(max_length=300)
    reason = models.CharField(max_length=20, choices=Reason, blank=True, help_text="Of a drop.")
    sandbox = models.BooleanField()
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)
    withdrawn = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.text}: {self.reason or 'approved'}"
