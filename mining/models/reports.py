import secrets

from django.conf import settings
from django.db import models


def new_key() -> str:
    return secrets.token_urlsafe(24)


class Opposites(models.Model):
    """Which of an analysis's key points say the opposite of each other."""

    analysis = models.OneToOneField("Analysis", models.CASCADE, related_name="+")
    pairs = models.JSONField(default=list, help_text="Ids of a positive and a negative key point.")

    class Meta:
        verbose_name_plural = "opposites"

    def __str__(self) -> str:
        return f"Opposites in {self.analysis}"


class SharedLink(models.Model):
    """Lets anyone who has its key read one report, as it stands when they open it."""

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="shared_links")
    key = models.CharField(max_length=40, unique=True, default=new_key)
    report = models.CharField(max_length=20)
    query = models.TextField(blank=True, help_text="The report's options and filters.")
    title = models.TextField(help_text="As it was when the link was made.")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)
    revoked = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.title
