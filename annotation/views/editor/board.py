"""The editor's page, and the parts of it that its script fetches. Edits go through the API."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.models import Draft, EditorEvent, Verdict
from annotation.services.editor import commands, diffs, editing, effects, review
from annotation.services.editor.entries import kept, load
from annotation.views.editor.base import of_draft
from mining.errors import InputError
from mining.kpa.polarity import OPINIONS
from mining.kpa.wording import normalised
from mining.models.key_points import POLARITY_CHOICES

LOGGED_EDITS = 30


class CommandForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in commands.ACTIONS])
    ids = forms.RegexField(r"^\d{1,18}(,\d{1,18})*$", required=False)
    text = forms.CharField(required=False)
    polarity = forms.ChoiceField(choices=POLARITY_CHOICES, required=False)
    reason = forms.CharField(required=False)

    def clean_ids(self) -> list[int]:
        return [int(pk) for pk in self.cleaned_data["ids"].split(",") if pk]


@of_draft
def page(request: HttpRequest, draft: Draft) -> HttpResponse:
    if draft.closed:
        return redirect("draft-review", draft.domain.slug, draft.pk)
    context = _board(draft, request.user) | {"reasons": Verdict.Reason.choices}
    return render(request, "annotation/editor/page.html", context)


@of_draft
def numbers(request: HttpRequest, draft: Draft) -> HttpResponse:
    """Every key point's evidence at once, so that moving between them asks for nothing."""
    try:
        report = effects.of_last_edit(draft)
        evidence = report.effect.after if report else effects.support(draft)
    except InputError as error:
        return _refusal(request, str(error))
    entries, rows = load(draft.entries), []
    for pk, support in evidence.key_points.items():
        # A mined key point's best match is its own sentence, which would tell nobody anything.
        own = normalised(entries[pk].text)
        best = next((it for it in support.best if normalised(it.text) != own), None)
        rows.append({"entry": entries[pk], "support": support, "best": best})
    most = max((it.reviews for it in evidence.key_points.values()), default=0)
    context = {"draft": draft, "evidence": evidence, "report": report, "rows": rows, "most": most}
    return render(request, "annotation/editor/numbers.html", context)


@of_draft
def effect(request: HttpRequest, draft: Draft) -> HttpResponse:
    """Of the edit in the query string, or else of all edits together."""
    form = CommandForm(request.GET)
    try:
        if not request.GET:
            report = effects.of_all_edits(draft)
        elif form.is_valid():
            report = effects.preview(draft, commands.Command(**form.cleaned_data))
        else:
            return _refusal(request, "That is not an edit.")
    except InputError as error:
        return _refusal(request, str(error))
    return render(request, "annotation/editor/effect.html", {"report": report})


def _refusal(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "annotation/editor/refusal.html", {"reason": reason})


def _board(draft: Draft, user: Any) -> dict[str, Any]:
    entries, comments = load(draft.entries), review.comments(draft)
    changes = {line.id: line for line in diffs.of(draft) if line.kind != "unchanged"}
    sides: dict[str, list[dict[str, Any]]] = {polarity.word: [] for polarity in OPINIONS}
    merged = {point.id: [text for _, text in point.merged] for point in kept(entries)}
    for pk, it in entries.items():
        into = entries.get(it.into or 0)
        row = {"entry": it, "into": into, "change": changes.get(pk), "comments": comments.get(pk)}
        sides[it.polarity].append(row | {"merged": merged.get(pk)})
    return {
        "domain": draft.domain,
        "draft": draft,
        "sides": [
            (polarity, rows, sum(not row["entry"].dropped for row in rows))
            for polarity, rows in sides.items()
        ],
        "changes": len(changes),
        "commented": [entry for pk, entry in entries.items() if pk in comments],
        "returned": draft.events.filter(kind=EditorEvent.Kind.RETURNED).first(),
        "undo": editing.undoable(draft, user),
        "redo": editing.redoable(draft, user),
        "edits": draft.edits.select_related("user")[:LOGGED_EDITS],
    }
