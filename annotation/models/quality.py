from django.conf import settings
from django.db import models


class Kappa(models.Model):
    """A participant's current Annotator-κ on one question."""

    participant = models.ForeignKey("Participant", models.CASCADE, related_name="kappas")
    question = models.CharField(max_length=20)
    value = models.FloatField(null=True, blank=True, help_text="Empty while undefined.")
    upper = models.FloatField(null=True, blank=True, help_text="Its upper 95% bound.")
    partners = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("participant", "question"), name="kappa_question"),
        )

    def __str__(self) -> str:
        return f"{self.participant}, {self.question}"


class Flag(models.Model):
    """A current reason to look at a participant's work."""

    class Kind(models.TextChoices):
        LOW_KAPPA = "low_kappa", "Low agreement"
        FAILED_CHECKS = "failed_checks", "Failed checks"
        TOO_FAST = "too_fast", "Too fast"
        CONSTANT = "constant", "Constant answers"

    participant = models.ForeignKey("Participant", models.CASCADE, related_name="flags")
    kind = models.CharField(max_length=20, choices=Kind)
    detail = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("participant", "kind"), name="flag_kind"),)

    def __str__(self) -> str:
        return self.get_kind_display()


class StatusChange(models.Model):
    """The audit trail of exclusions, reinstatements and withdrawals."""

    participant = models.ForeignKey("Participant", models.CASCADE, related_name="changes")
    status = models.CharField(max_length=10, help_text="The participant's status from then on.")
    reason = models.TextField()
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    automatic = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return f"{self.participant}: {self.status}"
