from django.db import models


class Job(models.Model):
    """Long work on a domain. This row, not the broker, says what is to be done."""

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="jobs")
