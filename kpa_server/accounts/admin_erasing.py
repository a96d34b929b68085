"""The admin's action that erases a person, from the list of users or of participants."""

from typing import Any, cast

from django import forms
from django.contrib import admin
from django.contrib.admin.models import DELETION, LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from kpa_server.accounts import erasing, mentions
from kpa_server.accounts.models import User
from mining.errors import InputError

MOST_AT_ONCE = 200


class NamesForm(forms.Form):
    names = forms.CharField(
        label="Also take out of notes",
        required=False,
        max_length=50_000,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text="One a line. Add their real name or email address, if anyone may have written "
        "it. Delete a line that is also an everyday word.",
    )

    def clean_names(self) -> list[str]:
        names = [name for line in self.cleaned_data["names"].splitlines() if (name := line.strip())]
        if any(len(name) < mentions.SHORTEST for name in names):
            raise forms.ValidationError(f"Each name needs {mentions.SHORTEST} characters or more.")
        return names


@admin.action(description="Erase identity, and keep the judgments")
def erase(
    page: "admin.ModelAdmin[Any]", request: HttpRequest, chosen: QuerySet[Any]
) -> HttpResponse | None:
    if chosen.count() > MOST_AT_ONCE:
        page.message_user(request, f"Erase at most {MOST_AT_ONCE} people at once.", "error")
        return None
    identity = erasing.find(chosen) if chosen.model is User else erasing.find(participants=chosen)
    sent = request.POST if "confirming" in request.POST else None
    form = NamesForm(sent, initial={"names": "\n".join(identity.names)})
    if form.is_valid():
        user = cast("User", request.user)
        try:
            erasing.erase(identity, form.cleaned_data["names"], user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            LogEntry.objects.create(user=user, action_flag=DELETION, object_repr="An identity")
            page.message_user(request, "Erased. Their judgments stay, under new pseudonyms.")
            return None
    context = {"title": "Erase identity", "form": form, "identity": identity, "chosen": chosen}
    context |= page.admin_site.each_context(request) | {"opts": page.opts}
    return TemplateResponse(request, "admin/accounts/erase.html", context)
