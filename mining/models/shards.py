from django.db import models


class Call(models.Model):
    """A running job's call for idle workers. It lasts as long as one stage of one attempt."""

    job = models.ForeignKey("Job", models.CASCADE, related_name="calls")
    attempt = models.DateTimeField(help_text="The job's `started` when it called.")
    host = models.CharField(max_length=255)
    task = models.CharField(max_length=20)
    params = models.JSONField(default=dict, blank=True)
    bundle = models.ForeignKey("Bundle", models.CASCADE, related_name="+")
    encoder = models.CharField(max_length=64, help_text="The job's key in the vector cache.")

    def __str__(self) -> str:
        return f"{self.task} for job {self.job_id}"

    @property
    def prefix(self) -> str:
        return f"shards/{self.pk}"


class Shard(models.Model):
    """One batch for one helper: the helper asks, the job gives, and the helper does it."""

    class Status(models.TextChoices):
        WANTED = "wanted"
        GIVEN = "given"
        DONE = "done"

    # Unconstrained, so that a helper which asks too late cannot make the job's deletion fail.
    call = models.ForeignKey(Call, models.CASCADE, related_name="shards", db_constraint=False)
    helper = models.CharField(max_length=300, help_text="Its host and process.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WANTED)

    def __str__(self) -> str:
        return f"Shard {self.pk}"

    @property
    def prefix(self) -> str:
        return f"shards/{self.call_id}/{self.pk}"
