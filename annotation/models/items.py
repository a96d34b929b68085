from django.db import models

HAS_ROOM = models.Q(needed__gt=models.F("kept") + models.F("leased"))


class Item(models.Model):
    """What is judged. It holds the exact texts, which outlive their sources."""

    class Role(models.TextChoices):
        REGULAR = "regular"
        CONSISTENCY = "consistency"
        CHECK = "check"
        QUALIFICATION = "qualification"

    LABELLED = (Role.REGULAR, Role.CONSISTENCY)

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="items", db_index=False)
    role = models.CharField(max_length=13, choices=Role, default=Role.REGULAR)
    position = models.PositiveIntegerField(
        default=0, help_text="Its place in the shuffled order in which items are handed out."
    )
    needed = models.PositiveSmallIntegerField(
        default=0, help_text="Judgments to keep. 0 for check and qualification items."
    )
    # Counters, so that handing out work reads one index. They are written only under the
    # campaign's lock.
    kept = models.PositiveSmallIntegerField(default=0)
    leased = models.PositiveIntegerField(default=0)

    text = models.TextField()
    key_point = models.CharField(max_length=300, blank=True)
    category = models.CharField(max_length=100, blank=True)
    external_id = models.CharField(max_length=200, blank=True, help_text="Its id in an upload.")
    domain = models.ForeignKey(
        "mining.Domain", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    sentence = models.ForeignKey(
        "mining.Sentence", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    wording = models.ForeignKey(
        "mining.Wording", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    score = models.FloatField(null=True, blank=True, help_text="The model's, when it was drawn.")
    draws = models.JSONField(
        default=list,
        blank=True,
        help_text="Each time a sample drew it: the configuration, key point set and score.",
    )
    random = models.BooleanField(
        default=True, help_text="Drawn at random, so fit for estimating precision and κ."
    )
    adaptive = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Picked by the model's doubt, and judged only until its label is clear.",
    )

    expected = models.JSONField(
        default=dict, blank=True, help_text="Known answers, to the questions that are beyond doubt."
    )
    explanation = models.TextField(blank=True, help_text="Feedback in the qualification.")
    model_written = models.BooleanField(default=False)
    retired = models.BooleanField(
        default=False, help_text="A check or qualification item that is no longer shown."
    )

    class Meta:
        indexes = (
            models.Index(fields=("campaign", "role", "position"), name="item_role"),
            models.Index(fields=("campaign", "position"), condition=HAS_ROOM, name="item_has_room"),
        )

    def __str__(self) -> str:
        return self.text
