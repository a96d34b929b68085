"""A database as the first migrations made it, with invented rows."""

from unittest.mock import patch

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from annotation.models import Campaign
from annotation.services import control
from kpa_server.accounts.models import User
from mining.models import Domain
from tests import analysed
from tests.review_files import bring

FIRST = [(app, "0001_initial") for app in ("accounts", "annotation", "mining")]


def make():
    """Call it on an empty database."""
    executor = MigrationExecutor(connection)
    theirs = [it for it in executor.loader.graph.leaf_nodes() if it[0] not in dict(FIRST)]
    old = executor.migrate([*FIRST, *theirs]).apps.get_model
    names = ("AnalysedReview", "Bundle", "Domain", "Match")
    with patch.multiple(analysed, **{name: old("mining", name) for name in names}):
        domain = analysed.analysed_domain()
    user = old("accounts", "User").objects.create(username="owner", role="admin")
    user.tokens.create(name="Script", digest="d" * 64)

    chosen = domain.analysis.key_point_set
    wordings = [it.wording for it in chosen.entries.all()]
    entries = [{"id": it.key_point_id, "text": it.text, "polarity": it.polarity} for it in wordings]
    domain.drafts.create(source=chosen, base=entries, entries=entries)

    campaign = old("annotation", "Campaign").objects.create(
        name="Old campaign", task="match", state="running", judgments_per_item=3, seconds_per_item=9
    )
    campaign.domains.add(domain)
    campaign.consents.create(version=1, text="Invented terms.")
    item = campaign.items.create(text="Kind people.", key_point=analysed.FRIENDLY, needed=3, kept=3)
    for name in "abc":
        person = campaign.participants.create(source="simulated", external_id=name)
        campaign.judgments.create(
            item=item, participant=person, answers={"match": "yes"}, kept=True
        )


def check():
    """Fail unless all of it is there, on its pages, and ready for more."""
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
    domain, campaign = Domain.objects.get(), Campaign.objects.get()
    control.review(campaign)
    point, draft = analysed.key_point_id(domain), domain.drafts.get()
    pages = {
        "/accounts/tokens/": "Script",
        "/domains/hotels/": analysed.FRIENDLY,
        f"/domains/hotels/key-points/{point}/": "Lovely staff.",
        f"/domains/hotels/drafts/{draft.pk}/": analysed.NOISY,
        f"/campaigns/{campaign.pk}/": "Old campaign",
        f"/campaigns/{campaign.pk}/labels/": "Kind people.",
    }
    for url, text in pages.items():
        assert text in client.get(url).text, url
    assert client.get("/api/v1/domains/hotels/").json()["reviews"] == 7
    assert campaign.items.get().label.count == campaign.judgments.count() == 3
    assert bring(domain, "text\nA new review.").added == 1
