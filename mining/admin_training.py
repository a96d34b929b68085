"""The admin's action that starts one of the paper's trainings."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from mining.errors import InputError
from mining.models import Domain
from mining.models.versions import Part
from mining.services.paper import starting
from mining.services.paper.options import PARTS, Options, offered

_FIELDS: dict[type, Any] = {
    str: forms.CharField,
    int: forms.IntegerField,
    float: forms.FloatField,
    bool: forms.BooleanField,
}
_LEARNS_FROM: dict[str, str] = {
    Part.LANGUAGE_MODEL: "the domain's sentences",
    Part.SENTIMENT: "the stars of its short reviews",
    Part.MATCH: "ArgKP",
    Part.ARGUMENT_QUALITY: "ArgQ",
}


class TrainingForm(forms.Form):
    part = forms.ChoiceField(
        label="Model",
        choices=[(part, f"{Part(part).label}, from {_LEARNS_FROM[part]}") for part in PARTS],
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        for name, kind, text in offered():
            self.fields[name] = _FIELDS[kind](required=False, help_text=text)


@admin.action(description="Fine-tune one of the paper's models")
def train(
    model_admin: "admin.ModelAdmin[Domain]", request: HttpRequest, domains: QuerySet[Domain]
) -> HttpResponse:
    form = TrainingForm(request.POST if "part" in request.POST else None)
    if form.is_valid():
        try:
            # All start or none does, so that sending the form again repeats nothing.
            with transaction.atomic():
                for domain in domains:
                    starting.start(domain, Options.of(form.cleaned_data), request.user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            model_admin.message_user(request, "The training is queued. Open its job to follow it.")
            return redirect("admin:mining_job_changelist")
    context = {"title": "Fine-tune one of the paper's models", "form": form, "domains": domains}
    context |= model_admin.admin_site.each_context(request)
    return TemplateResponse(request, "admin/mining/train.html", context)
