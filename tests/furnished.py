"""An installation with something in every table and every kind of file, all of it invented."""

import json
from decimal import Decimal
from hashlib import sha256
from itertools import count
from unittest.mock import patch

from django.apps import apps
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import models
from django.test import Client
from django.utils import timezone

from annotation.services import control
from kpa_server.accounts.models import User
from kpa_server.accounts.services import create_token
from mining.models import Domain, Import, Job, Match, Review
from mining.services import bundles, files, overrides
from tests import editing
from tests.annotators import answer, at_work, running_campaign
from tests.matched import BREAKFAST, FRIENDLY, NOISY, matched_domain, published, sentence_id
from tests.review_files import bring, upload

PASSWORD = "a long test password"
AWKWARD = "Tab\t, line\n, quote\" ', \\N, 100%s and 酒店 🙂"
_numbers = count(1)


def owner():
    """With the real hasher, since other processes sign in as them."""
    password = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6, iterations=1)
    return User.objects.create(username="owner", role="admin", password=password)


def furnish():
    """Return what only the original's users know: a token and a session's cookie."""
    user = owner()
    furnish_domain(user)
    # The highest id of this table is then no row's.
    Domain.objects.create(name="Gone", slug="gone").delete()
    client = Client(HTTP_HOST="localhost")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    secrets = [create_token(user, "tests"), client.session.session_key]
    fill(apps.get_models(include_auto_created=True))
    return secrets


def furnish_domain(user):
    domain = matched_domain()
    point = published(domain)[FRIENDLY]
    overrides.mark(domain, sentence_id(domain, BREAKFAST), point.id, True, user)
    bring(domain, [{"text": AWKWARD, "stars": 2, "date": "2024-05-01"}], "more.json")
    editing.edit(editing.started(domain, user), user, "rephrase", NOISY, text="Loud rooms.")
    domain.imports.create(names=["waiting.csv"]).uploads.create(name="w", file=upload("text\nHi"))
    Match.objects.filter(pk=Match.objects.filter(wording=None).last().pk).update(score=-1e999)

    campaign = running_campaign(3, hourly_rate=Decimal("12.35"), judgments_per_item=1)
    campaign.domains.add(domain)
    campaign.items.update(domain=domain)
    answer(at_work(campaign, "simulated"))
    control.review(campaign)
    type(campaign).objects.filter(pk=campaign.pk).update(state="paused")

    checkpoint = f"checkpoints/{domain.pk:024}"
    files.write(f"{checkpoint}/model.safetensors", b"not real weights")
    files.write(f"tuning/{domain.pk}/match/state", b"unfinished")
    head = domain.bundle.manifest["heads"]["match"] | {"threshold": 0.123}
    derived = bundles.derive(domain.bundle, "match", head)
    domain.model_versions.create(part="match", number=1, bundle=derived, checkpoint=checkpoint)
    domain.shared_links.create(report="summary", title="Shared")
    return domain


def fill(wanted, rows=lambda model: model._base_manager.all()):
    """Give each table that has no `rows` one, so that no new table goes untested."""

    def row(model):
        if found := rows(model).order_by("pk").last():
            return found
        bare = (it for it in model._meta.fields if not (it.null or it.has_default()))
        values = {it.name: value(it) for it in bare if it is not model._meta.auto_field}
        return model._base_manager.create(**values)

    def value(field):
        if field.is_relation:
            return row(field.related_model)
        if field.choices:
            return field.choices[0][0]
        if isinstance(field, models.CharField | models.TextField):
            return str(next(_numbers))
        plain = {"JSONField": [], "BooleanField": False, "GenericIPAddressField": "127.0.0.1"}
        plain |= {"DateTimeField": timezone.now(), "DateField": timezone.localdate()}
        return plain.get(field.get_internal_type(), 1)

    for model in wanted:
        row(model)


def rows():
    """Every row as the ORM reads it, by table, in a form that is the same on both databases."""
    return {
        model._meta.db_table: [
            json.dumps(row, default=str, sort_keys=True)
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
    }


def stored():
    found = {}
    for name in files.names():
        with files.opened(name) as file:
            found[name] = sha256(file.read()).hexdigest()
    return found


def lasting(names):
    return {name: it for name, it in names.items() if not ("ledger-" in name or "tuning/" in name)}


def contents():
    return {"rows": rows(), "files": lasting(stored())}


def use(token, session):
    """Do what a furnished installation's users would, and fail if they could not."""
    from annotation.services.evidence import answering, asking, evidence

    client = Client(HTTP_HOST="localhost")
    assert client.get("/api/v1/domains/", HTTP_AUTHORIZATION=f"Bearer {token}").json()["count"] == 1
    client.cookies["kpa_session"] = session
    assert FRIENDLY in client.get("/domains/inns/").text
    client.cookies.clear()
    signed = client.post("/accounts/login/", {"username": "owner", "password": PASSWORD})
    assert signed.status_code == 302
    assert FRIENDLY in client.get("/domains/inns/reports/summary/").text

    domain = Domain.objects.get()
    draft = domain.drafts.get(closed=None)
    assert "Loud rooms." in client.get(f"/domains/inns/drafts/{draft.pk}/").text
    with patch.object(asking, "send", answering.answer):
        point = published(domain)[FRIENDLY]._replace(text="The staff are very friendly.")
        assert evidence(domain, [point]).coverage > 0

    before = [model.objects.count() for model in (Import, Job, Review)]
    bring(domain, "text\nA new review.")
    assert [model.objects.count() - 1 for model in (Import, Job, Review)] == before
    assert Domain.objects.create(name="Next", slug="next").pk == domain.pk + 2


def script(code):
    """Arguments for `kpa` that run code with this module as `f`."""
    return "shell", "-v0", "-c", f"import json; from tests import furnished as f; {code}"
