"""A campaign's settings, its invitation, its check and qualification items, and adding to it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import date
from django.utils.timezone import localtime
from django.views.decorators.http import require_POST

from annotation.services import campaigns, invitations, known_items, sources, uploads
from annotation.views.campaigns import base, forms
from mining.access import Role, requires


@requires(Role.ANALYST)
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    # A copy, since a form writes what was typed onto its instance even when it is refused.
    form = forms.SettingsForm(*base.sent(request), instance=campaigns.get(request.user, pk))
    if form.is_valid():
        with base.errors_on(form):
            campaigns.update(campaign, **form.changes())
            messages.success(request, "The settings are saved.")
            return redirect("campaign-detail", pk)
    return base.show(request, "settings", campaign, form=form)


@requires(Role.ANALYST)
@require_POST
def invitation(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, form = campaigns.get(request.user, pk), forms.InvitationForm(request.POST)
    with base.errors_as_messages(request):
        if "revoke" in request.POST:
            invitations.revoke(campaign)
            messages.success(request, "The link is revoked. Batches that have begun can go on.")
        else:
            invitations.renew(campaign, form.cleaned_data["days"] if form.is_valid() else 0)
            messages.success(
                request, f"The link works until {date(localtime(campaign.key_expires), 'j M Y')}."
            )
    return redirect("campaign-detail", pk)


@requires(Role.ANALYST)
def extend(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    form = forms.SourceForm(
        *base.sent(request), user=request.user, initial={"domains": campaign.domains.all()}
    )
    if form.is_valid():
        with base.errors_on(form):
            added = sources.extend(campaign, form.source() or sources.Source(), request.user)
            if added is not None:
                messages.success(request, f"New items added: {added:,}.")
            return redirect("campaign-detail", pk)
    return base.show(request, "extend", campaign, form=form)


@requires(Role.ANALYST)
def import_judgments(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    form = forms.JudgmentsForm(*base.sent(request))
    if form.is_valid():
        with base.errors_on(form):
            done = uploads.import_judgments(campaign, form.cleaned_data["file"])
            messages.success(
                request,
                f"Judgments imported: {done.judgments:,}. New items: {done.items:,}. "
                f"Rows that were already here: {done.repeated:,}.",
            )
            return redirect("campaign-detail", pk)
    return base.show(request, "import", campaign, form=form)


@requires(Role.ANALYST)
def known_item_list(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    questions = campaign.definition.questions
    rows = [
        (
            item,
            {q.title: q.label(item.expected[q.name]) for q in questions if q.name in item.expected},
        )
        for item in known_items.of(campaign)
    ]
    return base.show(request, "checks", campaign, rows=rows)


@requires(Role.ANALYST)
def known_item(request: HttpRequest, pk: int, item: int | None = None) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    old = None if item is None else get_object_or_404(known_items.of(campaign), pk=item)
    if old and "remove" in request.POST:
        known_items.retire(old)
        return redirect("campaign-checks", pk)
    form = forms.KnownItemForm(*base.sent(request), campaign=campaign, item=old)
    if form.is_valid():
        with base.errors_on(form):
            known_items.save(campaign, old, **form.values())
            return redirect("campaign-checks", pk)
    return base.show(request, "check", campaign, form=form, item=old)
