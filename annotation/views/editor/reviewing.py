"""A draft's changes, the comments on them, and each step from submitting to publishing."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Draft, EditorEvent
from annotation.services.editor import diffs, review, versions
from annotation.views.editor.base import button, of_draft
from mining.errors import InputError
from mining.services import overview

STEPS = {"submit": review.submit, "approve": review.approve, "return": review.ask_for_changes}


class StepForm(forms.Form):
    step = forms.ChoiceField(choices=[(name, name) for name in (*STEPS, "publish", "comment")])
    revision = forms.IntegerField()
    key_point = forms.IntegerField(required=False)
    note = forms.CharField(required=False, max_length=review.NOTE_CHARACTERS)


@of_draft
def page(request: HttpRequest, draft: Draft) -> HttpResponse:
    form = StepForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _take(request, draft, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
    comments = review.comments(draft)
    context = {
        "domain": draft.domain,
        "draft": draft,
        "form": form,
        "lines": [(line, comments.get(line.id)) for line in diffs.of(draft)],
        "standing": review.standing(draft, request.user),
        "may_allow_solo": review.may_allow_solo(draft.domain, request.user),
        "events": draft.events.exclude(kind=EditorEvent.Kind.COMMENTED).select_related(
            "key_point_set"
        ),
    }
    return render(request, "annotation/editor/review.html", context)


@button(back="versions")
def policy(request: HttpRequest, slug: str) -> HttpResponse:
    allowed = "allow" in request.POST
    review.allow_solo(overview.get_domain(request.user, slug), request.user, allowed)
    return redirect("editor" if request.POST.get("allow") == "draft" else "versions", slug)


def _take(
    request: HttpRequest, draft: Draft, step: str, revision: int, key_point: int, note: str
) -> HttpResponse:
    if step == "publish":
        versions.publish(draft, request.user, revision, note)
        messages.success(request, "Published. The summaries change once all reviews are matched.")
        return redirect("domain-detail", draft.domain.slug)
    if step == "comment":
        review.comment(draft, request.user, key_point, note)
        return redirect(f"{request.path}#key-point-{key_point}")
    STEPS[step](draft, request.user, revision, note)
    return redirect(request.path)
