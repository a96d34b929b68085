from typing import Any

from django.db import models

from mining.models.key_points import POLARITY_CHOICES

# Unconstrained, so that a column which is nearly always empty needs no index.
_SPARSE: dict[str, Any] = {
    "blank": True,
    "related_name": "+",
    "db_index": False,
    "db_constraint": False,
}


class Analysis(models.Model):
    """A domain's reviews matched to one key point set.

    Once it is finished, overrides and newly arrived reviews change it, each in one transaction
    that also raises `revision`. Whatever is computed from it holds for one (pk, revision).
    """

    domain = models.ForeignKey("Domain", models.CASCADE, related_name="analyses")
    key_point_set = models.ForeignKey("KeyPointSet", models.CASCADE, related_name="analyses")
    bundle = models.ForeignKey("Bundle", models.PROTECT, related_name="+")
    threshold = models.FloatField(help_text="The lowest score that counts as a match.")
    revision = models.PositiveIntegerField(
        default=0, help_text="Raised whenever its counts, or its reviews' kept columns, change."
    )
    reviews = models.PositiveIntegerField(default=0, help_text="The base: those in English.")
    bare_reviews = models.PositiveIntegerField(default=0, help_text="Bare verdicts in the base.")
    foreign_reviews = models.PositiveIntegerField(default=0, help_text="Not in English.")
    sentences = models.PositiveIntegerField(default=0)
    coverage = models.FloatField(
        default=0, help_text="Share of reviews with a match, averaged over businesses."
    )
    matches_per_review = models.FloatField(
        default=0, help_text="Key points matched per review, averaged over businesses."
    )
    notes = models.JSONField(default=list, blank=True, help_text="What is missing, and why.")
    drift = models.JSONField(
        default=dict, blank=True, help_text="The coverage of the reviews that came after mining."
    )
    opinions = models.CharField(
        max_length=100, blank=True, help_text="The folder of arrays that previews are made from."
    )
    started = models.DateTimeField(help_text="Reviews that changed after this are not in it.")
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Analysis {self.pk}"


class Arrival(models.Model):
    """A change in the reviews of a finished analysis, so that each revision can name its own."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="arrivals")
    revision = models.PositiveIntegerField(help_text="The first that holds this change.")
    added = models.JSONField(help_text="Ids of reviews.")
    removed = models.JSONField(help_text="Ids of reviews that were edited, undone or merged away.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.analysis}, revision {self.revision}"


class BusinessSummary(models.Model):
    """The base of one business's shares in one analysis."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="summaries", db_index=False)
    business = models.ForeignKey("Business", models.CASCADE, related_name="summaries")
    reviews = models.PositiveIntegerField(help_text="Those in English, which may be none.")
    bare_reviews = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Bare verdicts among `reviews`."
    )
    foreign_reviews = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Not in English, and not among `reviews`."
    )
    matched_reviews = models.PositiveIntegerField()
    mean_stars = models.FloatField(null=True, blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("analysis", "business"), name="summary_business"),
        )

    def __str__(self) -> str:
        return str(self.business)


class Salience(models.Model):
    """How many reviews make a key point.

    A business has a row only where the count is above zero. Each key point of the set has one row
    with no business, for the whole domain, even at zero.
    """

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="saliences", db_index=False)
    business = models.ForeignKey("Business", models.CASCADE, null=True, related_name="+")
    wording = models.ForeignKey("Wording", models.CASCADE, related_name="+")
    reviews = models.PositiveIntegerField()

    class Meta:
        indexes = (models.Index(fields=("analysis", "business"), name="salience_business"),)

    def __str__(self) -> str:
        return f"{self.wording}: {self.reviews}"


class AnalysedReview(models.Model):
    """A review that an analysis saw, and how many key points it makes.

    One that is not in English has no matches and belongs in no base. A bare verdict is matched
    and is in a summary's base, but comparisons leave it out.
    """

    class Kind(models.IntegerChoices):
        ORDINARY = 0
        BARE = 1, "Bare verdict"
        FOREIGN = 2, "Not in English"

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="+", db_index=False)
    business = models.ForeignKey("Business", models.CASCADE, related_name="+")
    review = models.ForeignKey("Review", models.CASCADE, related_name="analysed")
    key_points = models.PositiveIntegerField()
    kind = models.PositiveSmallIntegerField(choices=Kind, default=0, db_default=0)

    class Meta:
        indexes = (
            models.Index(fields=("analysis", "business", "key_points"), name="analysed_business"),
        )

    def __str__(self) -> str:
        return str(self.review)


class Match(models.Model):
    """A sentence with an opinion, and its best key point, or none if none reached the threshold.

    Neutral sentences have no row.
    """

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="matches", db_index=False)
    business = models.ForeignKey("Business", models.CASCADE, related_name="+")
    sentence = models.ForeignKey("Sentence", models.CASCADE, related_name="matches")
    polarity = models.CharField(max_length=8, choices=POLARITY_CHOICES)
    wording = models.ForeignKey("Wording", models.CASCADE, null=True, related_name="+")
    score = models.FloatField(help_text="Of the best key point, matched or not.")
    override = models.ForeignKey(
        "Override", models.DO_NOTHING, null=True, help_text="It decided `wording`.", **_SPARSE
    )
    model_wording = models.ForeignKey(
        "Wording", models.DO_NOTHING, null=True, help_text="Under an override.", **_SPARSE
    )

    class Meta:
        verbose_name_plural = "matches"
        indexes = (
            # The last two columns let a domain's matches be counted and ranked from the index.
            models.Index(
                fields=("analysis", "wording", "-score", "polarity", "sentence"),
                name="match_domain",
            ),
            models.Index(
                fields=("analysis", "business", "wording", "-score"), name="match_business"
            ),
        )

    def __str__(self) -> str:
        return f"{self.sentence} -> {self.wording}"

    @property
    def outdated(self) -> bool:
        """Its override was made for another wording, so it deserves a second look."""
        judged = self.override and (self.wording or self.model_wording)
        return bool(self.override and judged and self.override.key_point_text != judged.text)
