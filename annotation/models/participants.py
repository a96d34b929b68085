import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.models.campaigns import Campaign, new_key


def new_pseudonym() -> str:
    return f"a-{secrets.token_hex(5)}"


class Participant(models.Model):
    """One person in one campaign."""

    class Source(models.TextChoices):
        COLLEAGUE = "colleague"
        INVITED = "invited"
        PROLIFIC = "prolific"
        PLATFORM = "platform"
        IMPORTED = "imported"
        SIMULATED = "simulated"

    class Status(models.TextChoices):
        INCLUDED = "included"
        EXCLUDED = "excluded"
        WITHDRAWN = "withdrawn"

    PLATFORMS = (Source.PROLIFIC, Source.PLATFORM)

    campaign = models.ForeignKey(
        "Campaign", models.CASCADE, related_name="participants", db_index=False
    )
    source = models.CharField(max_length=10, choices=Source)
    external_id = models.CharField(
        max_length=200, help_text="Who they are in their source: for a colleague, the user's id."
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    pseudonym = models.CharField(max_length=20, default=new_pseudonym)
    status = models.CharField(max_length=10, choices=Status, default=Status.INCLUDED)
    overridden = models.BooleanField(
        default=False, help_text="An analyst set the status, so quality control leaves it alone."
    )
    qualified = models.BooleanField(null=True, blank=True, help_text="Unknown until decided.")
    qualification_tries = models.JSONField(
        default=list, blank=True, help_text="For each try: its batch, and answers by item id."
    )
    joined = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("campaign", "source", "external_id"), name="participant_identity"
            ),
        )
        indexes = (models.Index(fields=("external_id",), name="participant_person"),)

    def __str__(self) -> str:
        return self.pseudonym


class Batch(models.Model):
    """One sitting: a fixed number of items, and how it ended."""

    class Exit(models.TextChoices):
        """Each has its completion code in the campaign's `code_<exit>`."""

        COMPLETED = "completed"
        NO_CONSENT = "no_consent"
        FAILED_QUALIFICATION = "failed_qualification"
        NO_WORK = "no_work"

    class Reason(models.TextChoices):
        """Why there is no next item, in the words that the annotator reads."""

        DONE = "done", "You have finished this batch."
        FINISHED = "finished", "There are no more items for you to judge."
        TAKEN = "taken", "All remaining items are taken by other people just now."
        PAUSED = "paused", "This task is not running at the moment."
        STOPPED = "stopped", "We have no further items for you in this task."
        UNTRUSTED = "untrusted", "This task is only for people who did well in an earlier one."
        DECLINED = "declined", "You chose not to take part."
        FAILED = "failed", "Your practice answers were too far from the guidelines for this task."

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="batches")
    key = models.CharField(
        max_length=32, unique=True, default=new_key, help_text="The secret that opens it."
    )
    session_id = models.CharField(max_length=200, blank=True)
    study_id = models.CharField(max_length=200, blank=True)
    consent = models.ForeignKey("Consent", models.RESTRICT, null=True, blank=True, related_name="+")
    consented = models.DateTimeField(null=True, blank=True)
    briefed = models.BooleanField(default=False, help_text="They have read the guidelines.")
    size = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0, help_text="Items answered, checks included.")
    expires = models.DateTimeField(
        null=True, blank=True, db_index=True, help_text="When its leases lapse, if it holds any."
    )
    exit = models.CharField(max_length=20, choices=Exit, blank=True)
    reason = models.CharField(max_length=10, choices=Reason, blank=True)
    started = models.DateTimeField(default=timezone.now, db_index=True)
    ended = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    @property
    def campaign(self) -> Campaign:
        return self.participant.campaign

    @property
    def paid(self) -> bool:
        """Whether they are on the clock: never kept waiting, and sent off with a code."""
        source = self.participant.source
        if source == Participant.Source.INVITED:
            return self.campaign.hourly_rate > 0
        return source in Participant.PLATFORMS


class Entrance(models.Model):
    """Somebody joined from this address. It does not say who, and counts for ten minutes."""

    place = models.CharField(max_length=64, db_index=True, help_text="A keyed hash of the address.")
    started = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Entrance {self.pk}"
