from django.conf import settings
from django.db import models


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(status__in=(Job.Status.QUEUED, Job.Status.RUNNING))


class Job(models.Model):
    """Long work on a domain. This row, not the broker, says what is to be done."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        ANALYSE = "analyse", "Analysis"
        SAMPLE = "sample", "Sampling"
        EVALUATE = "evaluate", "Evaluation"
        RETRAIN = "retrain", "Retraining"
        TRAIN = "train", "Training"
        ADAPT = "adapt", "Adaptation"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=20, choices=Kind)
    domain = models.ForeignKey("Domain", models.CASCADE, related_name="jobs")
    params = models.JSONField(default=dict, blank=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    in_command = models.BooleanField(
        default=False, help_text="A command runs it in its own process, so no worker can."
    )

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    cancel_requested = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.TextField(blank=True)
    done = models.FloatField(default=0)
    total = models.FloatField(default=0, help_text="Of this stage; 0 where unknown.")
    seconds_left = models.PositiveIntegerField(null=True, blank=True, help_text="Of this stage.")
    result = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    log = models.JSONField(default=list, blank=True, help_text="Its latest lines, of all attempts.")
    losses = models.JSONField(default=list, blank=True, help_text="In order; thinned when long.")

    created = models.DateTimeField(auto_now_add=True)
    sent = models.DateTimeField(null=True, blank=True, help_text="When the broker last got it.")
    started = models.DateTimeField(null=True, blank=True, help_text="Of the latest attempt.")
    heartbeat = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(
                fields=("domain",), condition=models.Q(status="running"), name="one_running_job"
            ),
        )

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.domain}"

    @property
    def active(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)

    @property
    def percent(self) -> int | None:
        """How far the current stage is, where that is known."""
        return min(100, int(100 * self.done / self.total)) if self.total else None

    def attempt(self) -> JobQuerySet:
        """Its row while this attempt owns it, so that one given up for dead can change nothing."""
        return Job.objects.filter(pk=self.pk, status=self.Status.RUNNING, started=self.started)
