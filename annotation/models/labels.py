from django.conf import settings
from django.db import models


class Label(models.Model):
    """An item's agreed answer, as its kept judgments and adjudications stand now."""

    class Value(models.TextChoices):
        GOOD = "good"
        BAD = "bad"
        CORRECT = "correct"
        INCORRECT = "incorrect"
        UNDECIDED = "undecided"

    class Rule(models.TextChoices):
        PAPER = "paper"
        MAJORITY = "majority"
        DAWID_SKENE = "dawid-skene", "Dawid-Skene"
        ADJUDICATED = "adjudicated"

    item = models.OneToOneField("Item", models.CASCADE, related_name="label")
    value = models.CharField(max_length=10, choices=Value)
    rule = models.CharField(max_length=12, choices=Rule)
    count = models.PositiveSmallIntegerField(help_text="The judgments that it rests on.")
    confidence = models.FloatField(null=True, blank=True)
    votes = models.JSONField(default=dict, blank=True, help_text="Counts by question and option.")

    def __str__(self) -> str:
        return self.value


class Adjudication(models.Model):
    """An analyst's ruling on an item. The latest stands."""

    item = models.ForeignKey("Item", models.CASCADE, related_name="adjudications")
    value = models.CharField(max_length=10, choices=Label.Value)
    note = models.TextField(blank=True)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.value
