from uuid import uuid4

from django.conf import settings
from django.db import models


class Import(models.Model):
    """One reading of review files into a domain. One that fails is deleted, with all it wrote."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        STARTED = "started"
        DONE = "done"
        UNDONE = "undone"

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="imports")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    job = models.ForeignKey("Job", models.SET_NULL, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT, db_index=True)
    names = models.JSONField(default=list, help_text="Of its files.")
    added = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    reports = models.JSONField(default=list, blank=True, help_text="How each file was read.")
    mapping = models.JSONField(default=dict, blank=True, help_text="What the domain learned.")
    created = models.DateTimeField(auto_now_add=True)
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return ", ".join(self.names)

    @property
    def skipped(self) -> int:
        return sum(count["rows"] for report in self.reports for count in report["skipped"])


def upload_path(upload: "Upload", name: str) -> str:
    return f"uploads/{uuid4().hex}"


class Upload(models.Model):
    """A file that waits to be imported. It names reviewers, so it is kept no longer than that."""

    record = models.ForeignKey(Import, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path)
    options = models.JSONField(default=dict, blank=True, help_text="The user's corrections.")

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name


class Holding(models.Model):
    """An import also brought this review, which so outlives the undoing of its origin."""

    record = models.ForeignKey(Import, models.CASCADE, related_name="holdings")
    review = models.ForeignKey("Review", models.CASCADE, related_name="holdings")

    def __str__(self) -> str:
        return f"{self.record}: {self.review}"
