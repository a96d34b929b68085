"""Confirming and starting an adaptation."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.services.retraining import adapting
from mining.access import Role, requires
from mining.services import overview, versions
from mining.services.adapting.options import PAIR_LIMITS, PAIRS, PART, Options, obstacle


class AdaptForm(forms.Form):
    pairs = forms.IntegerField(
        label="Most pairs for the teacher to read",
        initial=PAIRS,
        min_value=PAIR_LIMITS[0],
        max_value=PAIR_LIMITS[1],
        help_text="Each is a sentence and a key point. Twice as many take twice as long.",
    )
    rematch = forms.BooleanField(
        label="If it is better, match the reviews again", initial=True, required=False
    )


@requires(Role.ADMIN)
def page(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    form, missing = AdaptForm(request.POST or None), obstacle(domain)
    if form.is_valid() and not missing:
        adapting.start(domain, Options(**form.cleaned_data), request.user)
        return redirect("model-list", slug)
    context = {
        "domain": domain,
        "form": form,
        "missing": missing,
        "labels": adapting.judging_labels(domain),
        "in_use": versions.active(domain, PART),
    }
    return render(request, "retraining/adapt.html", context)
