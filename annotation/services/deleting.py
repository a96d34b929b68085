"""This app's part in deleting a domain; see `mining.services.deleting`.

A campaign on that domain alone goes whole. One that has other domains loses only its items.
"""

import secrets

from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat

from annotation.models import Batch, Campaign, Item, Judgment, Sample
from mining.models import Domain
from mining.services import cascade
from mining.services.deleting import Plan, line


def obstacle(domain: Domain) -> str:
    if Campaign.objects.filter(domains=domain, state=Campaign.State.RUNNING).exists():
        return f"“{domain}” has a running campaign. Pause or close it, then delete."
    return ""


def describe(domain: Domain) -> Plan:
    own = _own(domain)
    shared = Campaign.objects.filter(domains=domain).exclude(pk__in=own)
    items = Item.objects.filter(Q(domain=domain) | Q(campaign__in=own))
    judgments = Judgment.objects.filter(item__in=items, superseded=False)
    lost = items.filter(campaign__in=shared)
    removes = [
        line("drafts", domain.drafts.count(), "draft", ", with the editor’s history"),
        line("evaluations", domain.evaluations.count(), "evaluation"),
        line("campaigns", own.count(), "campaign", ", with the record of consent and of pay owed"),
        line("shared_items", lost.count(), "item", " in campaigns that have other domains too"),
        line("judgments", judgments.count(), "judgment", ", and the labels made from them"),
    ]
    rest = " with other domains too: their other items, annotators and pay"
    return Plan(removes, [line("shared_campaigns", shared.count(), "campaign", rest)])


def hide(domain: Domain) -> None:
    own = list(_own(domain).values_list("pk", flat=True))
    Campaign.objects.filter(pk__in=own).update(deleted=True)
    # An annotator's link opens a batch without asking for its campaign.
    unknown = Concat(Value(secrets.token_hex(8)), Cast("pk", CharField()))
    Batch.objects.filter(participant__campaign__in=own).update(key=unknown)


def remove(domain: Domain) -> None:
    cascade.delete(Campaign.with_deleted.filter(deleted=True))
    cascade.delete(Item.objects.filter(domain=domain))
    cascade.delete(Sample.objects.filter(domain=domain))
    # Their κ rested on those items too.
    Campaign.objects.filter(domains=domain).update(stale=True)


def _own(domain: Domain) -> QuerySet[Campaign]:
    others = Campaign.objects.filter(domains__in=Domain.objects.exclude(pk=domain.pk))
    return Campaign.objects.filter(domains=domain).exclude(pk__in=others)
