"""The four trainings as jobs, on a tiny checkpoint and invented data."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from mining.models import Job
from mining.progress import silent
from mining.services import bundles, checkpoints, deleting, files, jobs, versions
from mining.services.paper import running, texts
from tests.checkpoints import BLAME, PRAISE, public_data, reviewed_domain, said, write


@pytest.fixture
def domain(db):
    return reviewed_domain()


@pytest.fixture
def train(domain, checkpoint):
    def run(part, *options, start=("--checkpoint", checkpoint)):
        arguments = "--domain", "inns", "--learning-rate", "0.02", *start, *options
        call_command("train", part, *arguments, stdout=StringIO(), verbosity=0)
        return domain.model_versions.first()

    return run


def in_use(domain):
    return bundles.load(bundles.of_domain(domain, None, mining=False))


def test_later_trainings_start_from_the_adapted_model(domain, train):
    adapted = train("language_model")
    assert adapted.metrics["Masked-token loss"] < adapted.metrics["Masked-token loss, before"]
    assert (adapted.active, adapted.bundle, adapted.settings["epochs"]) == (True, None, 2)
    assert len(adapted.job.losses) == 2 * -(-adapted.settings["examples"] // 32)
    sentiment = train("sentiment", "--max-steps", "1", start=())
    assert sentiment.settings["checkpoint"] == adapted.checkpoint
    assert not sentiment.active
    assert "no labelled sentences" in sentiment.evaluation["notes"][0]


def test_sentiment_is_learnt_from_stars_and_can_be_rolled_back(domain, train, tmp_path):
    # Upside down, so that the shipped model cannot pass for the new one.
    for words, stars in ((PRAISE, 1), (BLAME, 5)):
        domain.businesses.get().reviews.filter(text__in=said(words)).update(stars=stars)
    rows = [(it, "negative") for it in said(PRAISE)] + [(it, "positive") for it in said(BLAME)]
    write(tmp_path / "sentences.csv", "sentence,label", rows)
    version = train("sentiment", "--data", tmp_path, "--epochs", "8", "--activate")
    figures = version.metrics
    assert version.settings["examples"] + figures["Held-out reviews"] == 256
    assert figures["Reviews, negative recall"] > 0.9 < figures["Sentences, positive precision"]
    assert figures["Sentences, positive precision, before"] < 0.1
    models = in_use(domain)
    encoded = models.encode(["The bed was awful.", "The view was lovely."])
    assert models.polarity(encoded).tolist() == [1, -1]
    assert models.thresholds.sentiment == figures["Threshold"]
    versions.roll_back(version)
    assert in_use(domain).polarity(encoded).tolist() == [-1, 1]


def test_the_matchers_own_threshold_decides_what_matches(domain, train, tmp_path):
    version = train("match", "--data", public_data(tmp_path), "--threshold", "0.1", "--activate")
    assert 0 <= version.metrics["ArgKP strict mAP"] <= version.metrics["ArgKP relaxed mAP"]
    models = in_use(domain)
    encoded = models.encode(said(PRAISE)[::16])
    odds = models.matcher.scorer.logits(encoded.texts, encoded.texts)
    matched = models.matcher.paired_scores(encoded, encoded) >= models.matcher.threshold
    assert matched.any()
    assert matched.tolist() == (odds >= -2.19722).tolist()


def test_argument_quality_is_measured_on_the_test_split(domain, train, tmp_path):
    data = "--data", public_data(tmp_path)
    version = train(
        "argument_quality", *data, "--epochs", "20", "--learning-rate", "0.005", "--activate"
    )
    assert version.metrics["ArgQ Pearson"] > 0.8
    models = in_use(domain)
    poor, good = models.argument_quality(models.encode(["The bed was so dirty.", said(PRAISE)[0]]))
    assert poor < 0.5 < good


def test_an_attempt_after_the_version_was_recorded_does_not_train_again(domain, checkpoint):
    def twice(*arguments):
        return {"same": running.run_job(*arguments) == running.run_job(*arguments)}

    params = {"part": "language_model", "checkpoint": checkpoint, "max_steps": 1}
    assert jobs.run_here(Job.Kind.TRAIN, domain, params, twice) == {"same": True}
    assert domain.model_versions.count() == 1


def test_deleting_a_domain_deletes_its_checkpoints(domain, train):
    folder = checkpoints.path(train("language_model", "--max-steps", "2").checkpoint)
    assert folder.exists()
    assert not files.working(f"tuning/{domain.pk}/language_model").exists()
    deleting.delete(domain)
    assert not folder.exists()


def test_too_few_negative_reviews_are_counted_for_the_user(domain, train):
    domain.businesses.get().reviews.update(stars=5)
    with pytest.raises(CommandError, match="and 0 negative reviews"):
        train("sentiment")


def test_short_reviews_have_up_to_three_sentences_and_64_tokens(db):
    domain = reviewed_domain(businesses=())
    own = domain.businesses.create(key="Inn", name="Inn").reviews
    given = ["It was good. " * 3, "It was good. " * 4, "word " * 64, "word " * 65]
    for number, text in enumerate(given):
        own.create(key=str(number), stars=3, text=text)
    own.create(key="unrated", text="It was fine.")
    found = texts.short_reviews(texts.reviews_of(domain, False, silent), silent)
    assert [(it.text, it.polarity) for it in found] == [(it.strip(), 0) for it in given[::2]]
