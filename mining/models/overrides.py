from django.conf import settings
from django.db import models


class Override(models.Model):
    """An analyst's word on whether a sentence makes a key point. A later one prevails."""

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="overrides")
    sentence = models.ForeignKey("Sentence", models.CASCADE, related_name="overrides")
    key_point = models.ForeignKey("KeyPoint", models.CASCADE, related_name="overrides")
    sentence_text = models.TextField()
    key_point_text = models.CharField(max_length=300, help_text="As worded when it was judged.")
    correct = models.BooleanField()
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)
    undone = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.sentence_text} {'is' if self.correct else 'is not'} {self.key_point_text}"
