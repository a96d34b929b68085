from django.db import models


class DomainManager(models.Manager["Domain"]):
    def get_queryset(self) -> models.QuerySet["Domain"]:
        return super().get_queryset().filter(deleted=None)


class Domain(models.Model):
    """A kind of business whose reviews share one set of key points."""

    name = models.CharField(max_length=100, unique=True)
    slug = models.SlugField(max_length=120, unique=True, allow_unicode=True)
    sandbox = models.BooleanField(
        default=False, help_text="Holds invented or trial data that must not reach other domains."
    )
    import_mapping = models.JSONField(default=dict, blank=True)
    kept_columns = models.JSONField(
        default=list, blank=True, help_text="The names under which its reviews hold `extras`."
    )
    bundle = models.ForeignKey("Bundle", models.PROTECT, null=True, blank=True, related_name="+")
    analysis = models.OneToOneField(
        "Analysis",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The analysis that readers see. It is switched only when a new one is whole.",
    )
    reviews_changed = models.DateTimeField(null=True, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    deleted = models.DateTimeField(
        null=True,
        blank=True,
        editable=False,
        help_text="Nobody sees it from then on, while its rows and files are removed.",
    )

    objects = DomainManager()
    with_deleted = models.Manager["Domain"]()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Business(models.Model):
    domain = models.ForeignKey(Domain, models.CASCADE, related_name="businesses")
    key = models.CharField(max_length=300, help_text="Its id in the source, else its name.")
    name = models.CharField(max_length=300)
    region = models.CharField(max_length=100, blank=True)
    renamed = models.BooleanField(default=False, help_text="An analyst named it, so no file may.")
    merged_into = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="merged",
        help_text="Its reviews count there. It stays only so that imports know its key.",
    )

    class Meta:
        verbose_name_plural = "businesses"
        constraints = (models.UniqueConstraint(fields=("domain", "key"), name="business_key"),)

    def __str__(self) -> str:
        return self.name
