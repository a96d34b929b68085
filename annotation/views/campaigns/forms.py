from typing import Any, ClassVar, cast

from django import forms
from django.http import Http404

from annotation.crowd import rounds
from annotation.crowd.rules import MIN_KAPPA
from annotation.crowd.tasks import MATCH, QUALITY
from annotation.models import Campaign, Item, Participant
from annotation.services import campaigns, control, known_items, materials, sources
from mining.services import overview

TASKS = {
    QUALITY.name: "Key point quality: is this sentence a good key point?",
    MATCH.name: "Matching: does this key point match this sentence?",
}
PRESETS = {
    Campaign.Preset.CROWD: "A crowd: 10 or 8 judgments an item, and careful exclusion",
    Campaign.Preset.TEAM: "One to five colleagues: 3 judgments, majority labels, nobody excluded",
    Campaign.Preset.PAPER: "A crowd, exactly as in the paper",
}


class OwnChoices(forms.ModelMultipleChoiceField[Any]):
    """An id that was not offered is answered as it would be in an address."""

    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except forms.ValidationError as error:
            raise Http404 from error


class SourceForm(forms.Form):
    domains = OwnChoices(None, required=False)
    key_point_sets = OwnChoices(
        None,
        required=False,
        help_text="Tick several to compare them blind. If none, each domain's current set.",
    )
    size = forms.IntegerField(
        label="How many",
        required=False,
        min_value=1,
        max_value=sources.MAX_SIZE,
        help_text=f"If empty, the paper's {sources.QUALITY_SENTENCES:,} sentences for quality, "
        f"or {sources.MATCH_DRAWS} pairs for each key point set. With a budget, only a few.",
    )
    min_score = forms.FloatField(
        label="Minimum match score",
        required=False,
        min_value=0,
        max_value=1,
        help_text="The paper's t_min. If empty, half the score that counts as a match.",
    )
    file = forms.FileField(
        label="Your own items, instead of a sample",
        required=False,
        help_text="CSV, XLSX or JSON Lines with the column sentence, and key_point for matching. "
        "The columns category and item (your id) are optional.",
    )

    def __init__(self, *args: Any, user: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        sets = overview.key_point_sets_of(user).order_by("domain__name", "-version")
        for name, offered in (("domains", overview.domains_of(user)), ("key_point_sets", sets)):
            cast("OwnChoices", self.fields[name]).queryset = offered

    def source(self) -> sources.Source | None:
        given = {name: self.cleaned_data[name] for name in SourceForm.base_fields}
        chosen = given["file"] or given["domains"] or given["key_point_sets"]
        return sources.Source(**given) if chosen else None


class NewCampaignForm(SourceForm):
    name = Campaign._meta.get_field("name").formfield()
    task = forms.ChoiceField(choices=TASKS, widget=forms.RadioSelect, initial=QUALITY.name)
    preset = forms.ChoiceField(
        label="Who will judge",
        choices=PRESETS,
        widget=forms.RadioSelect,
        initial=Campaign.Preset.CROWD,
    )
    hourly_rate = forms.DecimalField(
        required=False,
        min_value=0,
        max_digits=8,
        decimal_places=2,
        help_text="In US dollars, unless you change that in the settings. Leave empty if unpaid.",
    )
    budget = forms.IntegerField(
        label="Budget of judgments",
        required=False,
        min_value=rounds.MIN_BUDGET,
        help_text=f"Leave empty for a random sample. {rounds.PAPER_QUARTER:,} is a quarter of what "
        "the paper spent on key point quality.",
    )


class SettingsForm(forms.ModelForm[Campaign]):
    SECTIONS: ClassVar = {
        "Work": "name judgments_per_item budget batch_size open_to_colleagues trusted_only "
        "lease_minutes",
        "Pay": "hourly_rate currency seconds_per_item",
        "What annotators read": "consent guidelines",
        "Quality control": "aggregation exclusion informative multiple_aspects match min_shared "
        "min_partners check_share pass_mark consistency_items",
        "Completion codes": "code_completed code_no_consent code_failed_qualification code_no_work",
    }

    consent = forms.CharField(
        label="Consent page",
        widget=forms.Textarea,
        help_text="Each edit is a new version, and each batch records the one agreed to.",
    )

    class Meta:
        model = Campaign
        fields = tuple(name for name in campaigns.SETTINGS if name != "min_kappa")
        labels: ClassVar = {
            "aggregation": "Labels by",
            "budget": "Budget of judgments",
            "min_shared": "Shared items",
            "min_partners": "Partners",
            "seconds_per_item": "Expected seconds an item",
            "lease_minutes": "Idle minutes",
            "code_completed": "Completed",
            "code_no_consent": "No consent",
            "code_failed_qualification": "Failed qualification",
            "code_no_work": "No work left",
        }

    def __init__(self, data: Any = None, files: Any = None, *, instance: Campaign) -> None:
        texts = {
            "consent": materials.current_consent(instance).text,
            "guidelines": instance.guidelines or instance.definition.guidelines,
        }
        super().__init__(data, files, instance=instance, initial=texts)
        if not instance.budget:
            del self.fields["budget"]
        minimums = control.minimums(instance)
        for question in instance.definition.questions:
            if question.name in minimums:
                self.fields[question.name] = forms.FloatField(
                    label=f"Minimum κ for “{question.title}”",
                    initial=minimums[question.name],
                    min_value=-1,
                    max_value=1,
                )

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {
            title: [self[name] for name in names.split() if name in self.fields]
            for title, names in self.SECTIONS.items()
        }

    def changes(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        minimums = {name: values.pop(name) for name in MIN_KAPPA[self.instance.task]}
        return values | {"min_kappa": minimums}


class KnownItemForm(forms.Form):
    role = forms.ChoiceField(
        label="Used as",
        choices={
            Item.Role.CHECK: "A hidden check, mixed in with the real items",
            Item.Role.QUALIFICATION: "A qualification item, with feedback",
        },
        widget=forms.RadioSelect,
        initial=Item.Role.CHECK,
    )
    category = forms.CharField(
        max_length=100, required=False, help_text="If empty, the campaign's."
    )
    text = forms.CharField(label="Sentence", max_length=2000)
    key_point = forms.CharField(max_length=300)

    def __init__(
        self, data: Any = None, files: Any = None, *, campaign: Campaign, item: Item | None
    ) -> None:
        initial = {name: getattr(item, name) for name in known_items.FIELDS} if item else {}
        super().__init__(data, files, initial=initial | initial.get("expected", {}))
        self.questions = campaign.definition.questions
        if campaign.task != MATCH.name:
            del self.fields["key_point"]
        for question in self.questions:
            options = {"": "Any answer"} | {o.value: o.label for o in question.options}
            self.fields[question.name] = forms.ChoiceField(
                label=question.text, choices=options, required=False
            )
        self.fields["explanation"] = forms.CharField(
            max_length=2000, required=False, help_text="Shown after a qualification try."
        )

    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        answers = {question.name: values.pop(question.name) for question in self.questions}
        return values | {"expected": {name: value for name, value in answers.items() if value}}


class StatusForm(forms.Form):
    status = forms.ChoiceField(
        label="Decision",
        choices={
            Participant.Status.INCLUDED: "Include: their judgments count, whatever their κ",
            Participant.Status.EXCLUDED: "Exclude: others judge their items again",
            Participant.Status.WITHDRAWN: "They withdrew: leave them out of labels, κ and exports",
        },
        widget=forms.RadioSelect,
    )
    reason = forms.CharField(max_length=1000, help_text="Kept in the audit trail.")


class InvitationForm(forms.Form):
    days = forms.IntegerField()


class JudgmentsForm(forms.Form):
    file = forms.FileField(label="File of judgments")
