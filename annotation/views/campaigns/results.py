"""What a campaign has produced: annotators' standing, labels, pay and files."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.crowd.rules import VALUES
from annotation.models import Campaign, Item
from annotation.services import campaigns, dashboard, exports, labels, pay, standing
from annotation.views.campaigns import base
from annotation.views.campaigns.forms import StatusForm
from mining.access import Role, requires
from mining.services import filters

LATEST_ANSWERS = 20
FAULTY_SHOWN = 20


@requires(Role.ANALYST)
def annotator(request: HttpRequest, pk: int, participant: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    person = get_object_or_404(dashboard.annotators(campaign), pk=participant)
    form = StatusForm(*base.sent(request))
    if form.is_valid():
        standing.decide(person, user=request.user, **form.cleaned_data)
        messages.success(request, f"{person} is now {person.status}.")
        return redirect(request.path)
    given = person.judgments.filter(superseded=False).select_related("item").order_by("-pk")
    questions = campaign.definition.questions
    return base.show(
        request,
        "annotator",
        campaign,
        person=person,
        kappas=dashboard.kappas_of(person, campaign),
        changes=person.changes.select_related("by"),
        latest=[
            (j, [q.label(j.answers[q.name]) for q in questions]) for j in given[:LATEST_ANSWERS]
        ],
        form=form,
    )


@requires(Role.ANALYST)
def label_list(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    balance = labels.balance(campaign)
    value = request.GET.get("label", "")
    items = labels.items_of(campaign, value if value in balance else "")
    page = base.page_of(request, items)
    if request.method == "POST":
        sent = request.POST.get("item", "")
        chosen = filters.identifier(sent[:20]) if sent.isdecimal() else 0
        item = get_object_or_404(labels.items_of(campaign), pk=chosen)
        with base.errors_as_messages(request):
            labels.adjudicate(item, request.POST.get("value", ""), request.user)
        return redirect(f"{request.get_full_path()}#item-{item.pk}")
    return base.show(
        request,
        "labels",
        campaign,
        page=page,
        rows=[(item, _votes(campaign, item)) for item in page],
        balance=balance,
        value=value,
        values=VALUES[campaign.task],
        faulty=labels.faulty_key_points(campaign)[:FAULTY_SHOWN],
    )


@requires(Role.ANALYST)
def pay_report(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = campaigns.get(request.user, pk)
    payments = pay.report(campaign)
    return base.show(
        request,
        "pay",
        campaign,
        page=base.page_of(request, payments),
        total=sum(payment.amount for payment in payments),
        estimate=pay.estimate(campaign),
    )


@requires(Role.ANALYST)
def download(request: HttpRequest, pk: int, name: str) -> StreamingHttpResponse:
    return exports.attachment(campaigns.get(request.user, pk), name)


def _votes(campaign: Campaign, item: Item) -> dict[str, str]:
    votes = item.label.votes if hasattr(item, "label") else {}
    return {
        q.title: ", ".join(f"{counts[v]} {v.replace('_', ' ')}" for v in q.values if v in counts)
        for q in campaign.definition.questions
        if (counts := votes.get(q.name))
    }
