"""An installation with one of everything, on invented reviews, and an address for each route."""

import re
from itertools import product

from django.contrib import admin

from annotation.models import Batch
from annotation.services import (
    answering,
    batches,
    campaigns,
    control,
    joining,
    labels,
    qualification,
    standing,
)
from annotation.services.editor import review
from annotation.services.evaluation.exports import FILES as EVALUATION_FILES
from kpa_server.accounts.services import create_token
from mining.models import Domain, Job
from mining.services import jobs, key_points, overrides
from mining.services.exports import FILES
from mining.services.imports import drafts
from mining.services.reports import catalogue, files, links
from tests import editing, labelled, matched
from tests.annotation.evaluated import evaluation_of, judge_first
from tests.annotation.judged import own_items
from tests.annotators import answer, at_work, running_campaign
from tests.kpa_server import walking
from tests.review_files import bring, table, upload

REVIEWS = table(
    ("business", "review_id", "stars", "date", "trip", "text"),
    *(
        (name, f"{name[0]}{year}-{place}-{month}", stars, f"{year}-{month:02}-15", "Work", text)
        for name, reviews in matched.REVIEWS.items()
        for place, (stars, text) in enumerate(reviews)
        for year, month in product((2023, 2024), range(1, 12, 2 if stars > 2 else 1))
    ),
)
# What these routes show, or show more of, only with a query string.
QUERIES = {
    "/ask/": "statement=The breakfast was delicious.",
    "/local/sentences/": "statement=The breakfast was delicious.",
    "/reports/compare/": "side=business:1&side=business:2",
    "/reports/compare.html": "side=business:1&side=business:2",
    "/versions/compare/": "old=1&new=2",
    "/precision/": "precision=0.9",
    "/sentences/": "key_point=1",
}


def furnish(user):
    """The values of each part of an address: by its name, or by the word before it and its name."""
    domain = Domain.objects.create(name="Inns", slug="inns")
    bring(domain, REVIEWS, kept_columns=("trip",))
    matched.run(domain, key_points=list(matched.KEY_POINTS.items()))
    business = domain.businesses.order_by("pk").first()
    domain.businesses.filter(pk=business.pk).update(region="Coast")
    point = matched.published(domain)[matched.FRIENDLY].id
    sentence = matched.sentence_id(domain, matched.FRIENDLY)
    labelled.with_quality_labels(domain)
    labelled.with_match_labels(domain)
    model = labelled.retrained(domain)
    draft = editing.started(domain, user)
    editing.edit(draft, user, "rephrase", matched.NOISY, text="The room was loud.")
    editing.edit(draft, user, "drop", matched.LOCATION, reason="uninformative")
    review.comment(draft, user, point, "Clear enough.")
    found = [*matched.KEY_POINTS.items(), (matched.BREAKFAST, "positive")]
    key_points.create_set(domain, found, "mined")
    evaluation = evaluation_of(domain)
    campaign = evaluation.campaign
    campaign.domains.add(domain)
    judge_first(campaign, 25, 30, "abcdefgh")
    control.review(campaign)
    link = links.create(domain, "summary", "", user)
    create_token(user, "Invented")
    pending = drafts.create(domain, [upload(REVIEWS)], user, {})
    queued = jobs.start(Job.Kind.ANALYSE, Domain.objects.create(name="Bars", slug="bars"), {}, user)
    jobs.cancel(queued)
    person = campaign.participants.first()
    standing.decide(person, "included", "Careful work", user)
    labels.adjudicate(own_items(campaign)[0], "correct", user)
    return {
        "slug": [domain.slug],
        "business": [business.pk],
        "directory/pk": [business.pk],
        "key_point": [point],
        "sentence": [sentence],
        "imports/pk": [pending.pk, domain.imports.exclude(pk=pending.pk).get().pk],
        "analyses/pk": [domain.analysis_id],
        "jobs/pk": [model.job_id],
        "models/pk": [model.pk],
        "drafts/pk": [draft.pk],
        "statement": [matched.BREAKFAST],
        "revision": [draft.revision],
        "number": [2],
        "other": [1],
        "evaluations/pk": [evaluation.pk],
        "links/pk": [link.pk],
        "link_key": [link.key],
        "tokens/pk": [user.tokens.latest("pk").pk],
        "reports/name": list(catalogue.REPORTS),
        "extension": list(files.FORMATS),
        "exports/name": list(FILES),
        "evaluations/exports/name": list(EVALUATION_FILES),
        "campaigns/exports/name": ["judgments.csv", "labels.jsonl", "pay.csv"],
        "campaign": [campaign.pk],
        "campaigns/pk": [campaign.pk, campaigns.create(user, "quality", "team", name="Draft").pk],
        "items/pk": [own_items(campaign)[0].pk],
        "join/key": [campaign.key],
        "work/key": (keys := _batches()),
        "offered": [answering.resume(keys[0])["items"][0]["id"]],
        "setup/key": ["used"],
        "app_label": ["mining"],
        **dict.fromkeys(("annotators/pk", "participant"), (person.pk,)),
        **dict.fromkeys(
            ("known-items/pk", "item"), (campaign.items.filter(role="check").first().pk,)
        ),
        **dict.fromkeys(
            ("overrides/pk", "corrections/pk"),
            (overrides.mark(domain, sentence, point, True, user).pk,),
        ),
        **{
            f"{it._meta.model_name}/{name}": list(
                it._default_manager.values_list("pk", flat=True)[:1]
            )
            for it in admin.site._registry
            for name in ("object_id", "id")
        },
    }


def _batches():
    """The keys of one at each stage, from the two tasks' screens to the exit."""
    match, quality = running_campaign(hourly_rate=18), running_campaign(task="quality")
    strict, short = running_campaign(pass_mark=0.8), running_campaign(items=1, hourly_rate=18)
    keys = [at_work(match, "a"), at_work(quality, "a"), at_work(strict, "a")]
    keys += [joining.join(match, "invited", name).key for name in "bc"]
    with batches.opened(keys[-1]) as batch:
        joining.consent(batch, "1", agreed=True)
    with batches.opened(tried := at_work(strict, "b")) as batch:
        said = {str(it.pk): {"match": "yes"} for it in qualification.items_for(strict, 0)}
        qualification.attempt(batch, "0", said)
    answer(ended := at_work(short, "a", "prolific", "session"))
    assert Batch.objects.get(key=ended).exit
    return [*keys, tried, ended]


def routes():
    """Each as "/domains/<slug>/", with its view."""
    return {re.sub(r"<\w+:", "<", it.pattern): it.view for it in walking.routes()}


def choices(route, parts):
    """The values of each of a route's parts. There are none for a part that nothing furnishes."""
    found = {}
    for part in re.finditer(r"<(\w+)>", route):
        words = re.findall(r"/([\w-]+)", route[: part.start()])
        keys = ["/".join([*words[start:], part[1]]) for start in range(len(words) + 1)]
        found[part[1]] = next((parts[key] for key in keys if key in parts), [])
    return found


def addresses(route, parts):
    options = choices(route, parts)
    template = route.replace("<", "{").replace(">", "}")
    return [
        template.format(**dict(zip(options, values, strict=True)))
        for values in product(*options.values())
    ]


def query_of(address):
    return next((it for end, it in QUERIES.items() if address.endswith(end)), "")
