from django.db import models


class Import(models.Model):
    """One reading of review files into a domain."""

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="imports")
    created = models.DateTimeField(auto_now_add=True)
