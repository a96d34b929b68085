import secrets
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from annotation.crowd.tasks import TASKS, Task


def new_key() -> str:
    return secrets.token_urlsafe(18)


def new_code() -> str:
    return secrets.token_hex(4).upper()


def between(low: float, high: float) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class CampaignManager(models.Manager["Campaign"]):
    def get_queryset(self) -> models.QuerySet["Campaign"]:
        return super().get_queryset().filter(deleted=False)


class Campaign(models.Model):
    """One task, a set of items, and the rules by which people judge them."""

    class Preset(models.TextChoices):
        CROWD = "crowd"
        PAPER = "paper"
        TEAM = "team"

    class State(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        PAUSED = "paused"
        CLOSED = "closed"

    class Exclusion(models.TextChoices):
        SAFE = "safe", "Lowest first, and only when sure"
        ONE_PASS = "one_pass", "In one pass, as in the paper"
        FLAG = "flag", "Only flag"

    class Aggregation(models.TextChoices):
        PAPER = "paper", "The paper's rules"
        MAJORITY = "majority"
        DAWID_SKENE = "dawid-skene", "Dawid-Skene"

    name = models.CharField(max_length=200)
    task = models.CharField(max_length=10, choices=[(t.name, t.title) for t in TASKS.values()])
    preset = models.CharField(max_length=10, choices=Preset, default=Preset.CROWD)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    domains = models.ManyToManyField("mining.Domain", related_name="campaigns", blank=True)
    sandbox = models.BooleanField(
        default=False, help_text="Accepts simulated annotators; its labels stay in sandbox domains."
    )
    seed = models.PositiveIntegerField(default=0)

    judgments_per_item = models.PositiveSmallIntegerField(validators=between(1, 50))
    budget = models.PositiveIntegerField(
        default=0,
        db_default=0,
        validators=between(0, 200_000),
        help_text="Judgments to spend on the items that the model is least sure of. "
        "At 0, items are drawn at random.",
    )
    batch_size = models.PositiveIntegerField(default=100, validators=between(1, 1000))
    lease_minutes = models.PositiveIntegerField(
        default=15,
        validators=between(1, 1440),
        help_text="How long someone may be idle before their items go back to the pool.",
    )
    check_share = models.FloatField(
        default=0.08, validators=between(0, 0.5), help_text="Hidden checks, as a share of a batch."
    )
    pass_mark = models.FloatField(
        default=0.8,
        validators=between(0, 1),
        help_text="Share of qualification items to get right. At 0 there is no qualification.",
    )
    trusted_only = models.BooleanField(
        default=False, help_text="Admit only those who did well in an earlier campaign."
    )
    open_to_colleagues = models.BooleanField(
        default=False, help_text="Offer it to everyone who can sign in."
    )
    guidelines = models.TextField(blank=True, help_text="Leave empty for the task's own.")

    exclusion = models.CharField(max_length=10, choices=Exclusion, default=Exclusion.SAFE)
    aggregation = models.CharField(max_length=12, choices=Aggregation, default=Aggregation.PAPER)
    min_kappa = models.JSONField(
        default=dict, blank=True, help_text="By question, where it differs from the paper's."
    )
    min_shared = models.PositiveIntegerField(
        default=50, validators=between(2, 500), help_text="Items that make two people partners."
    )
    min_partners = models.PositiveIntegerField(
        default=5, validators=between(1, 50), help_text="Partners needed for an Annotator-κ."
    )

    hourly_rate = models.DecimalField(
        max_digits=8, decimal_places=2, default=Decimal(0), validators=[MinValueValidator(0)]
    )
    currency = models.CharField(max_length=3, default="USD")
    seconds_per_item = models.PositiveIntegerField(validators=between(1, 600))

    key = models.CharField(
        max_length=32, unique=True, default=new_key, help_text="The secret in its joining links."
    )
    key_expires = models.DateTimeField(null=True, blank=True, help_text="Empty until the launch.")
    key_replaced = models.DateTimeField(
        null=True, blank=True, help_text="When the key before this one was revoked."
    )
    key_revoked = models.BooleanField(
        default=False, db_default=False, help_text="There is no link until one is asked for."
    )
    code_completed = models.CharField(max_length=40, default=new_code)
    code_no_consent = models.CharField(max_length=40, default=new_code)
    code_failed_qualification = models.CharField(max_length=40, default=new_code)
    code_no_work = models.CharField(max_length=40, default=new_code)

    consistency_items = models.PositiveIntegerField(
        default=0, help_text="Items judged twice over, for the split-half check. The paper had 250."
    )

    reviewed = models.DateTimeField(null=True, blank=True, help_text="When κ was last computed.")
    reviewed_to = models.BigIntegerField(default=0, help_text="The last judgment that it covered.")
    stale = models.BooleanField(default=False, help_text="An analyst changed something since.")
    halted = models.TextField(blank=True, help_text="Why exclusions wait for an analyst.")

    creator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)
    launched = models.DateTimeField(null=True, blank=True)
    closed = models.DateTimeField(null=True, blank=True)
    deleted = models.BooleanField(
        default=False, db_default=False, editable=False, help_text="It is going with its domain."
    )

    objects = CampaignManager()
    with_deleted = models.Manager["Campaign"]()

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_preset(cls, task: str, preset: str = Preset.CROWD, **fields: Any) -> "Campaign":
        """An unsaved campaign with the defaults of a task and a preset, under `fields`."""
        usual = {
            "judgments_per_item": TASKS[task].judgments,
            "seconds_per_item": TASKS[task].seconds,
        }
        return cls(task=task, preset=preset, **usual | PRESETS[preset] | fields)

    @property
    def definition(self) -> Task:
        return TASKS[self.task]

    @property
    def key_expired(self) -> bool:
        return self.key_expires is not None and self.key_expires <= timezone.now()

    def pay_for(self, items: int) -> Decimal:
        """By expected time, so that a careful worker and a hasty one earn the same."""
        return round(Decimal(self.hourly_rate) * items * self.seconds_per_item / 3600, 2)


PRESETS: dict[str, dict[str, Any]] = {
    Campaign.Preset.CROWD: {},
    Campaign.Preset.PAPER: {"exclusion": Campaign.Exclusion.ONE_PASS},
    Campaign.Preset.TEAM: {
        "judgments_per_item": 3,
        "aggregation": Campaign.Aggregation.MAJORITY,
        "exclusion": Campaign.Exclusion.FLAG,
        "min_shared": 20,
        "min_partners": 1,
        "check_share": 0,
        "pass_mark": 0,
        "open_to_colleagues": True,
    },
}


class Consent(models.Model):
    """One immutable version of a campaign's consent page. The highest is shown."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="consents")
    version = models.PositiveIntegerField()
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("version",)
        constraints = (
            models.UniqueConstraint(fields=("campaign", "version"), name="consent_version"),
        )

    def __str__(self) -> str:
        return f"{self.campaign}, consent v{self.version}"
