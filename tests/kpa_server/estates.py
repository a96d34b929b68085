"""A domain with one of everything that has an id, all invented, and all bearing its name."""

from dataclasses import dataclass

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Campaign
from annotation.services import answering, sources
from annotation.services.editor import drafts
from kpa_server.accounts.models import User
from kpa_server.accounts.services import create_token
from mining.access import Role
from mining.kpa.folds import Labelled
from mining.models import Domain, Match
from mining.services import overrides
from mining.services.imports import drafts as uploads
from mining.services.reports import links
from mining.services.retraining import frozen
from tests.analysed import analysed_domain
from tests.annotation.evaluated import evaluation_of
from tests.annotators import at_work


@dataclass
class Estate:
    owner: User
    """An analyst who is limited to it."""
    domain: Domain
    campaign: Campaign
    ids: dict
    """By the kinds of `walking.KINDS`, and a few that only bodies carry."""


def estate(name, version=1):
    owner = User.objects.create(username=f"{name}-analyst", role=Role.ANALYST, limited=True)
    point, sentence = f"{name} staff are kind.", f"Kind people at {name}."
    places = {f"{name} {it}": [(5, (sentence, point, 0.9))] for it in ("Inn", "Lodge")}
    domain = analysed_domain(name, places, {point: "positive"})
    domain.key_point_sets.update(version=version)
    domain.analysis.key_point_set.refresh_from_db()
    owner.domains.add(domain)
    create_token(owner, f"{name} script")

    evaluation = evaluation_of(domain, 3, name=f"{name} trial", preset="team")
    campaign = evaluation.campaign
    for each in (campaign, evaluation.quality_campaign):
        sources.join_domains(each, [domain])
    batch = at_work(campaign, str(owner.pk), "colleague")
    match = Match.objects.filter(analysis=domain.analysis).first()
    key_point = match.wording.key_point_id
    file = SimpleUploadedFile(f"{name}.csv", f"text\n{sentence}".encode())
    upload = uploads.create(domain, [file], owner, {})
    link = links.create(domain, "summary", "", owner)
    ids = {
        "domain": domain.slug,
        "domain_id": domain.pk,
        "analysis": domain.analysis_id,
        "business": match.business_id,
        "other_business": domain.businesses.exclude(pk=match.business_id).get().pk,
        "sentence": match.sentence_id,
        "key_point": key_point,
        "key_point_set": domain.analysis.key_point_set_id,
        "version": version,
        "import": upload.pk,
        "upload": upload.uploads.get().pk,
        "job": domain.jobs.create(kind="analyse", status="done").pk,
        "override": overrides.mark(domain, match.sentence_id, key_point, True, owner).pk,
        "link": link.pk,
        "draft": drafts.start(domain, owner, domain.analysis.key_point_set).pk,
        "model": model_version(domain, 1, {sentence: f"Campaign “{campaign}”"}).pk,
        "evaluation": evaluation.pk,
        "campaign": campaign.pk,
        "participant": campaign.participants.get().pk,
        "item": campaign.items.filter(role="regular").first().pk,
        "known_item": campaign.items.filter(role="check").first().pk,
        "lease": answering.resume(batch)["items"][0]["id"],
        "token": owner.tokens.get().pk,
        "batch": batch,
        "invitation": campaign.key,
        "shared": link.key,
    }
    return Estate(owner, domain, campaign, ids)


def model_version(domain, number, sources):
    """Trained on these sentences, each from its source."""
    rows = [Labelled(text, "", True, source) for text, source in sources.items()]
    labels = frozen.freeze(domain, frozen.Labels(rows), sandbox=False)
    return domain.model_versions.create(
        part="key_point_quality", number=number, trainer="head", labels=labels
    )
