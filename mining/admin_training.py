"""The admin's action that starts one of the paper's trainings."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from mining.errors import InputError
from mining.models import Domain, Job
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
) -> HttpResponse | None:
    form = TrainingForm(request.POST if "part" in request.POST else None)
    if form.is_valid():
        try:
            # All start or none does, so that sending the form again repeats nothing.
            with transaction.atomic():
                options = Options.of(form.cleaned_data)
                started = [starting.start(domain, options, request.user) for domain in domains]
        except InputError as error:
            form.add_error(None, str(error))
        else:
            for job in started:
                announce(model_admin, request, job)
            return None
    context = {"title": "Fine-tune one of the paper's models", "form": form, "domains": domains}
    context |= model_admin.admin_site.each_context(request)
    return TemplateResponse(request, "admin/mining/train.html", context)


def announce(page: "admin.ModelAdmin[Domain]", request: HttpRequest, job: Job) -> None:
    address = reverse("domain-detail", args=[job.domain.slug])
    link = format_html('{} has started. <a href="{}">Follow its progress</a>.', job, address)
    page.message_user(request, link)
