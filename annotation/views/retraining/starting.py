"""Confirming and starting a retraining, or a re-mine alone."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.forms import RetrainForm, part_of
from annotation.services.retraining import plans
from mining.access import Role, requires
from mining.errors import InputError
from mining.services import overview
from mining.services.retraining import switching


@requires(Role.ADMIN)
def retrain(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    form = RetrainForm(request.POST or None, part_of(request.GET.get("part")))
    others = overview.domains_of(request.user).filter(sandbox=False).exclude(pk=domain.pk)
    if others:
        form.fields["borrowed"] = forms.ModelMultipleChoiceField(
            others,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            label="Also use the labels of",
            help_text="Sandboxes are not offered: their labels stay where they are.",
        )
    valid = form.is_valid()
    borrowed = list(form.cleaned_data.get("borrowed", ())) if form.is_bound else []
    plan = plans.settled(domain, form.options, borrowed)
    if valid and "start" in request.POST and not plan.missing:
        plans.start(plan, request.user)
        return redirect("domain-detail", slug)
    context = {"domain": domain, "form": form, "plan": plan}
    return render(request, "retraining/retrain.html", context)


@requires(Role.ANALYST)
@require_POST
def remine(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        switching.remine(
            overview.get_domain(request.user, slug), request.user, part_of(request.POST.get("part"))
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect("domain-detail", slug)
