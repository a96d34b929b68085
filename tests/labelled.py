"""Invented sentences and pairs, with labels that follow a simple rule and are nobody's answers."""

from itertools import product

from annotation.models import Campaign, Item, Label
from annotation.services.retraining import plans
from mining.models import Domain, Job
from mining.services import bundles, jobs, versions
from mining.services.retraining import job
from mining.services.retraining.options import Options
from tests.checkpoints import ASPECTS, BLAME, PRAISE, said

QUALITY, MATCH = "key_point_quality", "match"
SENTENCES = said(PRAISE + BLAME)[::3]
# No shipped model would guess it, so only the labels can teach it.
UNWANTED = ("staff", "breakfast", "pool")


def wanted(text):
    return not any(word in text.lower() for word in UNWANTED)


def labelled(domain, labels, task="quality", name="Invented", **fields):
    """A closed campaign. `labels` maps a text, or a pair of texts, to whether it is positive."""
    campaign = Campaign.from_preset(task, name=name, state="closed", sandbox=domain.sandbox)
    campaign.save()
    campaign.domains.add(domain)
    values = ("bad", "good") if task == "quality" else ("incorrect", "correct")
    for texts, positive in labels.items():
        text, key_point = (texts, "") if task == "quality" else texts
        item = campaign.items.create(text=text, key_point=key_point, domain=domain, **fields)
        Label.objects.create(item=item, value=values[positive], rule="majority", count=3)
    return campaign


def with_quality_labels(domain, rule=wanted, texts=SENTENCES, **fields):
    return labelled(domain, {text: rule(text) for text in texts}, **fields)


def with_match_labels(domain):
    """A sample of pairs, scored by the domain's matcher. Those on one aspect are correct."""
    points = [f"The {aspect} was great." for aspect in ASPECTS[:4]]
    pairs = list(product(said(PRAISE)[:64:2], points))
    campaign = labelled(domain, {(a, b): a.split()[1] == b.split()[1] for a, b in pairs}, "match")
    sample = campaign.samples.create(domain=domain, size=len(pairs), bundle=domain.bundle)
    models, items = bundles.load(domain.bundle), list(campaign.items.order_by("pk"))
    scores = models.matcher.paired_scores(*map(models.encode, zip(*pairs, strict=True)))
    for item, score in zip(items, scores.tolist(), strict=True):
        item.draws = [{"key_point_set": 1, "sample": sample.pk, "score": round(score, 4)}]
    Item.objects.bulk_update(items, ["draws"])
    return campaign


def empty_domain(name="Inns", **fields):
    return Domain.objects.create(name=name, slug=name.lower(), **fields)


def retrained(domain, **options):
    """The version that the job makes, here and now. It does not mine unless asked to."""
    usual = {"trainer": "head", "remine": False}
    params = plans.params(plans.plan(domain, Options(**usual | options)))
    result = jobs.run_here(Job.Kind.RETRAIN, domain, params, job.run_job)
    domain.refresh_from_db()
    return versions.get(domain, result["version"])


def work_off(domain):
    """Do what a worker would with the domain's queued job."""
    from mining.services import analysis

    claimed = jobs.claim(domain.jobs.active().get().pk)
    jobs.run(claimed, job.run_job if claimed.kind == Job.Kind.RETRAIN else analysis.run_job)
    domain.refresh_from_db()
