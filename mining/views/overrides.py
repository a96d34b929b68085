"""Marking matches right or wrong from a page of quotes, and the list of those marks."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from mining.access import Role, requires
from mining.errors import InputError
from mining.services import overrides, overview
from mining.templatetags.overrides import LAST_CORRECTION
from mining.views.summaries import PAGE_SIZE


class Mark(forms.Form):
    sentence = forms.IntegerField()
    key_point = forms.IntegerField()
    correct = forms.BooleanField(required=False)


@requires(Role.ANALYST)
def override_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain, only_outdated = overview.get_domain(request.user, slug), "outdated" in request.GET
    marks = overrides.listed(domain, only_outdated)
    page = Paginator(marks, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "domain": domain,
        "page": page,
        "standings": overrides.standings(domain, page),
        "only_outdated": only_outdated,
    }
    return render(request, "mining/override_list.html", context)


@requires(Role.ANALYST)
@require_POST
def override_new(request: HttpRequest, slug: str) -> HttpResponse:
    domain, form = overview.get_domain(request.user, slug), Mark(request.POST)
    if not form.is_valid():
        return _back(request, slug, "Choose a key point for the sentence.", failed=True)
    sentence, key_point, correct = form.cleaned_data.values()
    try:
        made = overrides.mark(domain, sentence, key_point, correct, request.user)
    except InputError as error:
        return _back(request, slug, str(error), failed=True)
    verb = "counts" if correct else "no longer counts"
    said = f"“{Truncator(made.sentence_text).chars(60)}” {verb} for “{made.key_point_text}”"
    return _back(request, slug, said, undo=made.pk)


@requires(Role.ANALYST)
@require_POST
def override_undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    overrides.undo(overview.get_domain(request.user, slug), pk)
    return _back(request, slug, "The correction is undone.")


def _back(
    request: HttpRequest, slug: str, said: str, undo: int | None = None, failed: bool = False
) -> HttpResponse:
    request.session[LAST_CORRECTION] = {"said": said, "undo": undo, "failed": failed}
    origin = request.POST.get("next", "")
    if origin.startswith("/") and url_has_allowed_host_and_scheme(origin, None):
        return redirect(origin)
    return redirect("override-list", slug)
