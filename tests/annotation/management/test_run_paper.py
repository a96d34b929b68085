"""The paper's whole system, on a tiny checkpoint and invented data."""

import re
from io import StringIO
from itertools import count

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Campaign
from mining.errors import InputError
from mining.kpa.splits import position
from mining.services.paper import running
from tests.checkpoints import public_data, reviewed_domain

TRAIN = next(name for number in count() if position(name := f"Inn {number}") < 0.25)
TEST = next(name for number in count() if position(name := f"Inn {number}") > 0.5)


@pytest.fixture
def run(db, checkpoint):
    def run_paper(*options):
        printed = StringIO()
        own = "--domain", "Inns", "--checkpoint", checkpoint, "--learning-rate", "0.005"
        call_command("run_paper", *own, *options, stdout=printed, verbosity=0)
        return printed.getvalue()

    return run_paper


def test_it_first_says_where_the_data_falls_short(run):
    domain = reviewed_domain((TRAIN, TEST), each=64)
    printed = run("--check")
    assert re.search(r"Reviews to mine negative key points +32 +12,000  short: 0.3%", printed)
    assert re.search(r"ArgKP pairs +0 +24,000  short", printed)
    with pytest.raises(CommandError, match="lacks argkp"):
        run()
    assert not domain.jobs.exists()


def test_it_resumes_where_it_stopped_and_ends_with_two_draft_campaigns(run, tmp_path, monkeypatch):
    domain = reviewed_domain((TRAIN, TEST))
    options = "--data", public_data(tmp_path), "--epochs", "8"

    def stop(_):
        raise InputError("Stopped")

    with monkeypatch.context() as patch, pytest.raises(CommandError, match="Stopped"):  # noqa: PT012
        patch.setitem(running.TRAINERS, "match", stop)
        run(*options)
    assert run(*options).count("(from an earlier run)") == 2
    assert run(*options).count("(from an earlier run)") == 7

    adapted, *heads = domain.model_versions.order_by("pk")
    assert [(it.active, it.settings["checkpoint"]) for it in heads] == [
        (True, adapted.checkpoint)
    ] * 3
    analysis = domain.analyses.get()
    used = {name for name, it in analysis.bundle.manifest["heads"].items() if "checkpoint" in it}
    assert used == {"sentiment", "match", "argument_quality"}
    assert analysis.key_point_set.settings["key_point_filter"] is False
    assert analysis.coverage > 0
    drafts = Campaign.objects.filter(state="draft", preset="paper", samples__added__gt=0)
    assert len({campaign.task for campaign in drafts}) == Campaign.objects.count() == 2
