"""Asking for a match precision."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.services.retraining import plans
from annotation.services.retraining.precision import PART, Setting, Tradeoff
from mining.access import Role, allows, requires
from mining.errors import InputError
from mining.formats.charts import Axis, LineChart, Series
from mining.models import ModelVersion
from mining.services import overview
from mining.services.retraining.options import PRECISIONS, Options

USUAL = {"percent": 90}


class PrecisionForm(forms.Form):
    percent = forms.FloatField(
        label="Precision (%)",
        min_value=round(100 * PRECISIONS[0]),
        max_value=round(100 * PRECISIONS[1]),
        help_text="Of every 100 matches, how many should be right?",
    )


@requires(Role.ANALYST)
def page(request: HttpRequest, slug: str) -> HttpResponse:
    domain, applying = overview.get_domain(request.user, slug), request.method == "POST"
    if applying and not allows(Role.ADMIN, request.user):
        raise PermissionDenied
    form = PrecisionForm(request.POST if applying else request.GET or USUAL)
    asked = form.cleaned_data["percent"] / 100 if form.is_valid() else None
    context: dict[str, Any] = {"domain": domain, "form": form}
    try:
        if applying and asked:
            options = Options(PART, ModelVersion.Trainer.THRESHOLD, precision=asked)
            plans.start(plans.plan(domain, options), request.user)
            messages.success(request, "The new threshold is being applied.")
            return redirect("domain-detail", slug)
        tradeoff = Tradeoff(domain)
        context |= {"tradeoff": tradeoff, "curve": _chart(tradeoff.curve())}
        context["answer"] = asked and tradeoff.ask(asked)
    except InputError as error:
        context["missing"] = str(error)
    return render(request, "retraining/precision.html", context)


def _chart(curve: list[Setting]) -> LineChart:
    points = ((it.coverage, it.cut.precision, it.cut.low, it.cut.high) for it in curve)
    return LineChart(
        "Precision against review coverage, with its 95% interval",
        [Series("Precision", *zip(*points, strict=True))],
        Axis("Review coverage", percent=True),
        Axis("Precision", high=1, percent=True),
        legend=False,
    )
