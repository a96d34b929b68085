"""The form that the domain's page and the admin action share."""

from typing import Any

from django import forms

from mining.errors import InputError
from mining.models import ModelVersion
from mining.neural.tuning.settings import PAPER_CHECKPOINT
from mining.services.retraining.options import AUTO, TRAINERS, Options

Part, Trainer = ModelVersion.Part, ModelVersion.Trainer


class RetrainForm(forms.Form):
    trainer = forms.ChoiceField(required=False, initial=AUTO)
    checkpoint = forms.CharField(
        required=False,
        help_text="For full fine-tuning: a name on the Hugging Face hub, or a folder. By default "
        f"the domain's adapted language model, else {PAPER_CHECKPOINT}.",
    )
    epochs = forms.IntegerField(required=False, help_text="4 by default.")
    learning_rate = forms.FloatField(
        required=False, help_text="By default 0.00001 for full fine-tuning, 0.0003 for the matcher."
    )
    seed = forms.IntegerField(required=False, initial=0)
    precision = forms.FloatField(
        required=False,
        label="Precision (%)",
        help_text="What the new threshold aims for. By default the last one asked for, else 85.",
    )
    remine = forms.BooleanField(required=False, initial=True, label="Then mine again")

    def __init__(self, data: Any, part: str) -> None:
        super().__init__(data)
        self.part, self.options = part, Options(part)
        names = {AUTO: "Automatic", **dict(Trainer.choices)}
        self.fields["trainer"].choices = [(it, names[it]) for it in TRAINERS[part]]  # type: ignore[attr-defined]
        if part == Part.MATCH:
            del self.fields["checkpoint"]
            self.fields["remine"].label = "Then match the reviews again"
            help_text = "Automatic fine-tunes the matcher's head, and then sets its threshold."
        else:
            del self.fields["precision"]
            help_text = "Automatic is full fine-tuning on a GPU, and otherwise the head."
        self.fields["trainer"].help_text = help_text

    @property
    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("remine", "borrowed", "pooled")]

    def clean(self) -> None:
        cleaned = self.cleaned_data.items()
        given = {name: it for name, it in cleaned if name in vars(self.options)}
        given = {name: it for name, it in given.items() if it not in (None, "")}
        if "precision" in given:
            given["precision"] /= 100
        try:
            self.options = Options(self.part, **given)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


def part_of(asked: str | None) -> str:
    return asked if asked and asked in TRAINERS else Part.KEY_POINT_QUALITY
