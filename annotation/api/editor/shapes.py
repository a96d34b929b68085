"""What the editor's endpoints read and write."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from annotation.models import Draft, Edit, EditorEvent, Verdict
from annotation.services.editor import commands, diffs, remine, review, todo
from mining.formats.key_points import MAX_KEY_POINTS
from mining.models import KeyPointSet
from mining.models.key_points import POLARITY_CHOICES

Shape = s.Serializer[Any]


def _number(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=2**63 - 1, **options)


class DraftKeyPointSerializer(Shape):
    text = s.CharField()
    polarity = s.ChoiceField(POLARITY_CHOICES)


class DraftEntrySerializer(DraftKeyPointSerializer):
    id = s.IntegerField(help_text="The same in every version.")
    dropped = s.CharField(help_text="The reason, or empty while it is in the set.")
    into = s.IntegerField(allow_null=True, help_text="The key point that it was merged into.")
    theme = s.CharField(default="", help_text="Empty if it is in none.")


class NewDraftSerializer(Shape):
    """Give one of these, or none for an empty draft."""

    version = _number(required=False)
    key_points = s.ListField(
        child=DraftKeyPointSerializer(), required=False, max_length=MAX_KEY_POINTS
    )
    file = s.FileField(required=False, help_text="A CSV of key_point and polarity.")


class DraftSerializer(s.ModelSerializer[Draft]):
    source = s.IntegerField(source="source.version", allow_null=True)  # type: ignore[assignment]
    result = s.IntegerField(source="result.version", allow_null=True)
    submitter = s.CharField(allow_null=True)
    entries = DraftEntrySerializer(many=True)

    class Meta:
        model = Draft
        exclude = ("domain", "base", "approvers")


class CommandSerializer(Shape):
    action = s.ChoiceField(commands.ACTIONS)
    ids = s.ListField(
        child=_number(),
        default=list,
        max_length=MAX_KEY_POINTS,
        help_text="The key points to act on. A merge keeps the first.",
    )
    text = s.CharField(
        default="", allow_blank=True, help_text="To add or rephrase as, or the name of a `theme`."
    )
    polarity = s.ChoiceField(
        POLARITY_CHOICES, default="", allow_blank=True, help_text="Left out, `polarity` flips it."
    )
    reason = s.CharField(
        default="", allow_blank=True, help_text=f"Of a drop: {', '.join(Verdict.Reason.values)}."
    )


class RevisionSerializer(Shape):
    revision = _number(help_text="Of the draft as you last read it.")


class NewEditSerializer(CommandSerializer, RevisionSerializer):
    pass


class ReviewStepSerializer(RevisionSerializer):
    note = s.CharField(default="", allow_blank=True, max_length=review.NOTE_CHARACTERS)


class DraftCommentSerializer(Shape):
    key_point = _number()
    note = s.CharField(max_length=review.NOTE_CHARACTERS)


class EditSerializer(s.ModelSerializer[Edit]):
    user = s.CharField(allow_null=True)
    state = s.CharField(help_text=", ".join(Edit.State.values))
    before = DraftEntrySerializer(many=True)
    after = DraftEntrySerializer(many=True)

    class Meta:
        model = Edit
        exclude = ("id", "draft")


class EditorEventSerializer(s.ModelSerializer[EditorEvent]):
    version = s.IntegerField(source="key_point_set.version", allow_null=True)

    class Meta:
        model = EditorEvent
        fields = ("kind", "username", "draft", "version", "key_point", "note", "created")


class DiffLineSerializer(DraftKeyPointSerializer):
    id = s.IntegerField()
    kind = s.ChoiceField(diffs.KINDS, help_text="`moved` is a change of polarity.")
    was = s.CharField(help_text="Its earlier text, if that differs.")
    reason = s.CharField()
    into = s.CharField(help_text="The text of the key point that it was merged into.")
    theme = s.CharField()
    was_theme = s.CharField(help_text="Its earlier theme, if that differs.")


class VersionSerializer(s.ModelSerializer[KeyPointSet]):
    source = s.CharField(help_text=", ".join(KeyPointSet.Source.values))  # type: ignore[assignment]
    size = s.IntegerField()
    approved = s.BooleanField()
    shown = s.BooleanField(help_text="Readers see it, or once did.")
    draft = s.IntegerField(source="draft.pk", allow_null=True)
    based_on = s.IntegerField(
        source="draft.source.version", allow_null=True, help_text="The version it was edited from."
    )

    class Meta:
        model = KeyPointSet
        fields = ("version", "source", "size", "approved", "shown", "draft", "based_on", "created")


class ProposalSerializer(Shape):
    key = s.CharField()
    title = s.CharField()
    why = s.CharField()
    edit = CommandSerializer(help_text="Post it to `edits/` to accept the proposal.")


class ReversibleProposalSerializer(ProposalSerializer):
    opposite = ProposalSerializer(allow_null=True, help_text="A merge the other way round.")


class TodoSerializer(Shape):
    revision = s.IntegerField()
    proposals = ReversibleProposalSerializer(many=True)
    wordings = s.DictField(child=s.ListField(child=s.CharField()), help_text="By key point.")


class DismissalSerializer(Shape):
    key = s.CharField(max_length=todo.KEY_CHARACTERS)


@extend_schema_field({"type": "object"})
class _Values(s.ReadOnlyField):
    def to_representation(self, value: Any) -> dict[str, Any]:
        return asdict(value)


class DraftEvidenceSerializer(Shape):
    reviews = s.IntegerField()
    businesses = s.IntegerField()
    coverage = s.FloatField()
    stale = s.BooleanField(help_text="Reviews have changed since the analysis.")
    key_points = s.DictField(
        child=_Values(),
        help_text="By id: `sentences`, `reviews`, `share`, `businesses`, `top_business`, "
        "`top_business_share`, and its `best`, `weakest` and `rejected` sentences.",
    )


class EffectSerializer(Shape):
    summary = s.CharField()
    coverage_before = s.FloatField(source="effect.coverage_before")
    coverage_after = s.FloatField(source="effect.coverage_after")
    changes = s.DictField(
        source="effect.changes",
        child=_Values(),
        help_text="By id: sentences `gained` and `lost`, `reviews_before` and `reviews_after`.",
    )
    moves = s.ListField(
        source="effect.moves",
        child=_Values(),
        help_text="How many `sentences` go from `source` to `target`, with `examples`. Null is no "
        "key point, and 0 is one that is not added yet.",
    )


class DifferenceSerializer(DraftKeyPointSerializer):
    id = s.IntegerField()
    status = s.CharField(help_text="`present`, `dropped`, or `new`, which asks for a decision.")
    like_id = s.IntegerField(allow_null=True)
    like_text = s.CharField()


class RemineDecisionSerializer(Shape):
    id = _number()
    decision = s.ChoiceField(remine.DECISIONS, help_text="`add`, or the reason not to.")


class RemineDecisionsSerializer(Shape):
    decisions = s.ListField(child=RemineDecisionSerializer(), max_length=MAX_KEY_POINTS)


class ReviewPolicySerializer(Shape):
    self_approval = s.BooleanField(help_text="For a domain that has one analyst.")
