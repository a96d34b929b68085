"""The form with which a user corrects the reading of one file."""

from typing import Any

from django import forms

from mining.formats.dates import ORDERS
from mining.formats.layouts import KEPT, ROLES
from mining.formats.options import NO_COLUMN, Options
from mining.formats.sources import ENCODINGS
from mining.formats.stars import SCALES
from mining.services.imports.drafts import FilePreview


class Several(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        # The choices come from the file, and the reader checks them against it.
        return "\0" not in value


class ReadingForm(forms.Form):
    categories = Several(help_text="Only these are imported. Choose none to import all.")
    kept_columns = Several(
        label="Keep to filter by",
        help_text="Such as a city or a type of trip. Other columns are not stored.",
    )
    text_columns = Several(label="Text", help_text="Several are joined.")
    business_column = forms.CharField(label="Business", widget=forms.Select)
    business = forms.CharField(
        label="Or one business for the whole file", max_length=300, help_text="Type its name."
    )
    stars_column = forms.CharField(label="Rating", widget=forms.Select)
    scale = forms.IntegerField(
        label="Rating scale", widget=forms.Select, min_value=1, max_value=100
    )
    date_column = forms.CharField(label="Date", widget=forms.Select)
    date_order = forms.CharField(label="Order of day and month", widget=forms.Select)
    export_date = forms.DateField(
        label="Date of the export",
        widget=forms.DateInput({"type": "date"}),
        help_text="Turns “3 months ago” into a date.",
    )
    business_id_column = forms.CharField(label="Business id", widget=forms.Select)
    id_column = forms.CharField(
        label="Review id", widget=forms.Select, help_text="Lets a later export update edits."
    )
    encoding = forms.CharField(widget=forms.Select)

    def __init__(self, upload_id: int, data: Any = None, shown: FilePreview | None = None) -> None:
        super().__init__(data, prefix=str(upload_id))
        for field in self.fields.values():
            # Only what the user changes is a correction; the rest stays open to recognition.
            field.required, field.show_hidden_initial = False, True
        self.asked: list[str] = []
        if shown:
            self._offer(shown)

    def corrections(self) -> dict[str, Any]:
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        # Left empty, it would mean those that the domain usually keeps.
        return changed | ({KEPT: [NO_COLUMN]} if changed.get(KEPT) == [] else {})

    def questions(self) -> list[forms.BoundField]:
        return [self[name] for name in self.asked]

    def settings(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in (*self.asked, KEPT)]

    def _offer(self, shown: FilePreview) -> None:
        given = Options().updated(shown.upload.options)
        self.initial = (shown.layout if shown.columns else given).as_json()
        self.initial |= {role: self.initial.get(role, NO_COLUMN) for role in ROLES}
        columns = [(column, column) for column in shown.columns]
        automatic = [("", "Automatic")]
        choices = {
            **{role: [(NO_COLUMN, "No column"), *columns] for role in ROLES},
            "text_columns": columns,
            KEPT: [(column, column) for column in shown.spare_columns],
            "scale": [*automatic, *SCALES.items()],
            "date_order": [*automatic, *ORDERS.items()],
            "encoding": [*automatic, *ENCODINGS.items()],
            "categories": [(name, f"{name} ({count:,})") for name, count in shown.categories],
        }
        for question in shown.questions:
            field = self.fields[question.option]
            field.label, field.help_text = question.text, ""
            if question.option != "text_columns":
                field.widget = forms.RadioSelect()
            choices[question.option] = list(question.choices.items())
            self.asked.append(question.option)
        for name, offered in choices.items():
            self.fields[name].widget.choices = offered
        if not shown.categories:
            del self.fields["categories"]
        if not shown.spare_columns:
            del self.fields[KEPT]
        if not shown.columns:
            self.fields = {"encoding": self.fields["encoding"]}
