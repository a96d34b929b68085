"""The way into the editor: to the open draft, or else to starting one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Draft
from annotation.services import evidence
from annotation.services.editor import drafts, versions
from annotation.views.editor.base import button, of_draft
from mining.access import Role, requires
from mining.errors import InputError
from mining.models import Domain
from mining.services import overview, starting


class StartForm(forms.Form):
    source = forms.ChoiceField(label="Start from", widget=forms.RadioSelect)
    file = forms.FileField(
        required=False,
        label="Your list",
        help_text="A CSV file with the columns key_point and polarity (positive or negative).",
        widget=forms.FileInput(attrs={"accept": ".csv"}),
    )

    def __init__(self, *args: Any, domain: Domain) -> None:
        shown = domain.analysis.key_point_set if domain.analysis else None
        super().__init__(*args)
        self.initial["source"] = shown.version if shown else "file"
        self.versions = {str(it.version): it for it in versions.history(domain)}
        choices = {
            key: f"Version {key}, {it.source}{', which readers see' if it == shown else ''}"
            for key, it in self.versions.items()
        }
        others = {"file": "My own list", "empty": "Nothing: an empty draft"}
        self.fields["source"].choices = choices | others  # type: ignore[attr-defined]

    def start(self, domain: Domain, user: Any) -> Draft:
        source, file = self.cleaned_data["source"], self.cleaned_data["file"]
        if source == "file" and file is None:
            raise InputError("Choose the file that lists your key points.")
        given = starting.uploaded_key_points(file) if source == "file" else ()
        return drafts.start(domain, user, self.versions.get(source), given)


@requires(Role.ANALYST)
def editor(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    evidence.prepare(domain)
    if draft := drafts.current(domain):
        if request.method == "POST":
            messages.info(request, "This domain already has a draft. Work on it, or discard it.")
        reviewing = draft.status in {Draft.Status.SUBMITTED, Draft.Status.APPROVED}
        return redirect("draft-review" if reviewing else "draft", slug, draft.pk)
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = StartForm(*sent, domain=domain)
    if form.is_valid():
        try:
            return redirect("draft", slug, form.start(domain, request.user).pk)
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "annotation/editor/start.html", {"domain": domain, "form": form})


@button(back="editor")
@of_draft
def discard(request: HttpRequest, draft: Draft) -> HttpResponse:
    drafts.discard(draft, request.user)
    messages.success(request, "The draft is discarded. The history still shows what it held.")
    return redirect("editor", draft.domain.slug)
