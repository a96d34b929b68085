"""A domain's evaluations: starting one, and reading its results."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.models import Configuration
from annotation.services.evaluation import exports, results, starting
from annotation.views.campaigns import base
from annotation.views.campaigns.forms import PRESETS, SourceForm
from mining.access import Role, requires
from mining.services import overview

DEFAULTS = starting.Request()


class EvaluationForm(forms.Form):
    configurations = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    judges = forms.ChoiceField(
        label="Who will judge", choices=PRESETS, widget=forms.RadioSelect, initial=DEFAULTS.judges
    )
    size = forms.IntegerField(
        label="Pairs for each configuration",
        min_value=1,
        max_value=starting.MAX_SIZE,
        initial=DEFAULTS.size,
        help_text="The paper's 400 give precision to about five points either way.",
    )
    preset = forms.ChoiceField(
        label="How to mine",
        choices=dict(zip(starting.PRESETS, ("As usual", "With the paper's limits"), strict=True)),
    )
    min_score = SourceForm.base_fields["min_score"]

    def __init__(self, data: Any, files: Any, *, names: list[str]) -> None:
        super().__init__(data, files, initial={"configurations": names})
        self.fields["configurations"].choices = [  # type: ignore[attr-defined]
            (name, f"{name}: {Configuration.Name(name).label}") for name in names
        ]


@requires(Role.ANALYST)
def evaluation_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    names = starting.available(domain)
    form = EvaluationForm(*base.sent(request), names=names)
    if form.is_valid():
        with base.errors_on(form):
            starting.start(domain, starting.Request(**form.cleaned_data), request.user)
            return redirect("evaluation-list", slug)
    context = {
        "domain": domain,
        "form": form,
        "has_manual": Configuration.Name.MANUAL in names,
        "job": starting.last_job(domain),
        "page": base.page_of(request, starting.of_domain(domain)),
    }
    return render(request, "evaluations/list.html", context)


@requires(Role.ANALYST)
def evaluation_detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = _results(request, slug, pk)
    context = {
        "domain": found.evaluation.domain,
        "evaluation": found.evaluation,
        "results": found,
        "rules": {rule: results.RULE_NAMES[rule] for rule in sorted(found.rules, reverse=True)},
        "judged": any(it.labelled for it in found.outcomes),
        "drawable": any(it.curve for it in found.outcomes),
        "charts": {f"{measure}.svg": exports.chart(found, measure) for measure in exports.AXES},
        "files": exports.FILES,
    }
    return render(request, "evaluations/detail.html", context)


@requires(Role.ANALYST)
def download(request: HttpRequest, slug: str, pk: int, name: str) -> HttpResponse:
    return exports.attachment(_results(request, slug, pk), name)


def _results(request: HttpRequest, slug: str, pk: int) -> results.Results:
    rule = request.GET.get("rule")
    if rule and rule not in results.RULE_NAMES:
        raise Http404("There is no such rule.")
    return results.of(starting.get(overview.get_domain(request.user, slug), pk), rule)


urlpatterns = [
    path("", evaluation_list, name="evaluation-list"),
    path("<int:pk>/", evaluation_detail, name="evaluation-detail"),
    path("<int:pk>/exports/<str:name>", download, name="evaluation-download"),
]
