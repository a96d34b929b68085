from django.conf import settings
from django.db import models


class Draft(models.Model):
    """A key point set being curated. A domain has one open, so none can undo another's work."""

    class Status(models.TextChoices):
        EDITING = "editing", "Draft"
        SUBMITTED = "submitted", "Waiting for review"
        RETURNED = "returned", "Changes requested"
        APPROVED = "approved"
        PUBLISHED = "published"
        DISCARDED = "discarded"

    domain = models.ForeignKey("mining.Domain", models.CASCADE, related_name="drafts")
    source = models.ForeignKey(
        "mining.KeyPointSet", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    result = models.OneToOneField(
        "mining.KeyPointSet", models.SET_NULL, null=True, blank=True, related_name="draft"
    )
    base = models.JSONField(default=list, blank=True, help_text="Its entries when it was started.")
    entries = models.JSONField(default=list, blank=True, help_text="Dropped ones too, in order.")
    revision = models.PositiveIntegerField(default=0, help_text="The number of its last edit.")
    dismissed = models.JSONField(default=list, blank=True, help_text="Keys of skipped proposals.")
    status = models.CharField(max_length=10, choices=Status, default=Status.EDITING)
    submitter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    approvers = models.JSONField(default=list, blank=True, help_text="Ids, since submission.")
    self_approved = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    closed = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(
                fields=("domain",), condition=models.Q(closed=None), name="one_open_draft"
            ),
        )

    def __str__(self) -> str:
        return f"draft {self.pk}"


class Edit(models.Model):
    """One step in a draft's log. An undo or a redo is a step of its own."""

    class State(models.TextChoices):
        DONE = "done"
        OVERTAKEN = "overtaken", "Changed again by someone else, so no longer undoable"
        UNDONE = "undone"
        ABANDONED = "abandoned", "Undone, and no longer redoable"
        REPLAY = "replay", "An undo or a redo"

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="edits", db_index=False)
    revision = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    summary = models.TextField()
    before = models.JSONField(help_text="The entries that it touched, less those that it added.")
    after = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.DONE)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-revision",)
        constraints = (models.UniqueConstraint(fields=("draft", "revision"), name="edit_revision"),)

    def __str__(self) -> str:
        return self.summary


class EditorEvent(models.Model):
    """The record of who said and decided what about a domain's key points."""

    class Kind(models.TextChoices):
        STARTED = "started", "started a draft"
        SUBMITTED = "submitted", "submitted the draft"
        COMMENTED = "commented", "commented"
        RETURNED = "returned", "asked for changes"
        APPROVED = "approved", "approved the draft"
        COSIGNED = "cosigned", "approved the other authors’ edits"
        SELF_APPROVED = "self_approved", "approved their own draft, as the only analyst"
        VOIDED = "voided", "edited the draft, which voided its review"
        DISCARDED = "discarded", "discarded the draft"
        PUBLISHED = "published", "published"
        ROLLED_BACK = "rolled_back", "rolled back to"
        DECIDED = "decided", "decided what is new in"
        SOLO_ON = "solo_on", "allowed self-approval, because the domain has one analyst"
        SOLO_OFF = "solo_off", "required a second analyst again"

    domain = models.ForeignKey("mining.Domain", models.CASCADE, related_name="editor_events")
    draft = models.ForeignKey(Draft, models.CASCADE, null=True, blank=True, related_name="events")
    key_point_set = models.ForeignKey(
        "mining.KeyPointSet", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    kind = models.CharField(max_length=15, choices=Kind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.CharField(max_length=150, help_text="The record outlives the account.")
    note = models.TextField(blank=True)
    key_point = models.BigIntegerField(null=True, blank=True, help_text="That a comment is on.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"{self.username} {self.get_kind_display()}"
