"""The job that runs the configurations, and samples them into blind campaigns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from django.db import transaction

from annotation.crowd import draws
from annotation.crowd.tasks import MATCH, QUALITY
from annotation.models import Campaign, Configuration, Evaluation, Item
from annotation.services import campaigns, items, sources
from annotation.services.evaluation import matching
from annotation.services.evaluation.matching import Matched, Name
from annotation.services.evaluation.results import COMPARED_COVERAGE
from annotation.services.evaluation.starting import Request
from annotation.services.sampling import TRIES_PER_DRAW
from mining.errors import InputError
from mining.kpa import wording
from mining.kpa.evaluation import Coverage
from mining.kpa.matching import NO_MATCH
from mining.kpa.presets import PRESETS
from mining.kpa.sampling import ReviewFacts
from mining.models import Domain, LabelSet, ModelVersion
from mining.progress import Progress
from mining.services import jobs, sentences, versions
from mining.services.retraining.frozen import Labels

# As many as the paper's table 7 judges of each configuration.
ASSESSED_KEY_POINTS = 60


@dataclass
class _Drawn:
    configuration: Configuration
    pairs: list[Item]
    key_points: list[Item]


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """`params` are those of `starting.params`. Nothing is stored until all is drawn."""
    request = Request(**params)
    evaluated, minable, notes = _split(sentences.split_reviews(domain, progress))
    trained_on = _trained_on(domain)
    # The same for every configuration, so that they meet the same sentences and share pairs.
    seed = f"evaluation {domain.slug} {domain.evaluations.count()}"
    drawn = []
    for name in request.configurations:
        report = partial(_named, progress, name)
        matched = matching.run(name, domain, evaluated, minable, PRESETS[request.preset], report)
        stored = _measured(matched, evaluated, request.min_score)
        rows = _sample(matched, evaluated, stored.min_score, trained_on, request.size, Random(seed))
        if len(rows) < request.size:
            notes.append(
                f"{name} scored {stored.min_score:.2f} or more in only {len(rows):,} draws of the "
                f"{request.size:,} asked for. Its key points number {len(matched.key_points):,}."
            )
        pairs = [_pair(domain, matched, row) for row in rows]
        drawn.append(_Drawn(stored, pairs, _assessed(domain, matched, Random(seed))))
    if not any(each.pairs for each in drawn):
        raise InputError(f"Nothing could be drawn. {' '.join(notes)}")
    if trained_on:
        notes.append("Sentences that the matcher was trained or calibrated on were not drawn.")
    if Name.FT in request.configurations and not versions.active(
        domain, ModelVersion.Part.KEY_POINT_QUALITY
    ):
        notes.append(f"{Name.FT} used the shipped quality classifier: no retrained one was in use.")
    progress("Saving the campaigns")
    evaluation = _store(domain, request, evaluated, drawn, notes)
    return {
        "evaluation": evaluation.pk,
        "campaign": evaluation.campaign_id,
        "quality_campaign": evaluation.quality_campaign_id,
    }


def _named(progress: Progress, name: str, stage: str, done: float = 0, total: float = 0) -> None:
    progress(f"{name}: {stage}", done, total)


def _split(reviews: list[ReviewFacts]) -> tuple[list[ReviewFacts], list[ReviewFacts], list[str]]:
    """The reviews to evaluate on, those to mine from, and what readers should know of that."""
    if held_out := draws.paper_test_reviews(reviews):
        businesses = {review.business_id for review in held_out}
        others = [review for review in reviews if review.business_id not in businesses]
        if len(others) >= len(held_out) / 2:
            return held_out, others, []
    note = (
        "There are too few businesses of 100 to 5,000 reviews to hold some out, so key points were "
        "mined from the evaluated businesses too."
    )
    return draws.last_businesses(reviews), reviews, [note]


def _trained_on(domain: Domain) -> set[str]:
    """The sentences of every match label that a model of this domain has seen."""
    if not versions.active(domain, ModelVersion.Part.MATCH):
        return set()
    # Of earlier versions too, since one may have started from another.
    sets = LabelSet.objects.filter(versions__domain=domain, versions__part=ModelVersion.Part.MATCH)
    return {sentence for it in sets for sentence, _ in Labels.of(it).keys}


def _measured(
    matched: Matched, reviews: Sequence[ReviewFacts], min_score: float | None
) -> Configuration:
    places = {review.id: place for place, review in enumerate(reviews)}
    best, scores = np.array(matched.best, np.int64), np.array(matched.scores)
    coverage = Coverage(
        [review.business_id for review in reviews],
        np.array([places[review] for review in matched.reviews], np.int64),
        best,
        scores,
    )
    lowest = matched.threshold / 2 if min_score is None else min_score
    compared = max(coverage.threshold_for(COMPARED_COVERAGE) or 0, lowest)
    counts = Counter(dict.fromkeys(map(_shown, matched.key_points), 0))
    made = best[(best != NO_MATCH) & (scores >= compared)]
    counts.update(_shown(matched.key_points[place]) for place in made.tolist())
    return Configuration(
        name=matched.name,
        bundle=matched.bundle,
        key_point_set=matched.key_point_set,
        min_score=lowest,
        steps=coverage.steps(lowest),
        in_use=coverage.at(matched.threshold),
        compared=coverage.at(compared),
        key_points=counts.most_common(),
    )


def _sample(
    matched: Matched,
    reviews: Sequence[ReviewFacts],
    min_score: float,
    trained_on: set[str],
    size: int,
    random: Random,
) -> list[int]:
    """The rows of the sentences drawn, with replacement (section 8.1)."""
    ids, starts = np.unique(matched.reviews, return_index=True)
    first = dict(zip(ids.tolist(), starts.tolist(), strict=True))
    stream = islice(draws.draws(reviews, random), TRIES_PER_DRAW * size)
    rows = (
        row
        for row in (first[review] + place for review, place in stream)
        if matched.best[row] != NO_MATCH
        and matched.scores[row] >= min_score
        and wording.normalised(matched.texts[row]) not in trained_on
    )
    return list(islice(rows, size))


def _shown(key_point: str) -> str:
    """One style for all, or a capital or a full stop would tell who wrote it."""
    return wording.heading(key_point)[:300].rstrip(".! ")


def _pair(domain: Domain, matched: Matched, row: int) -> Item:
    place, score = matched.best[row], matched.scores[row]
    return Item(
        text=" ".join(matched.texts[row].split()),
        key_point=_shown(matched.key_points[place]),
        category=domain.name,
        domain=domain,
        sentence_id=matched.ids[row],
        wording=matched.wordings[place] if matched.wordings else None,
        score=score,
        draws=[{"configuration": matched.name, "sentence": matched.ids[row], "score": score}],
    )


def _assessed(domain: Domain, matched: Matched, random: Random) -> list[Item]:
    """Its key points as quality items: all of them, or a random sample where they are many."""
    texts = random.sample(matched.key_points, min(len(matched.key_points), ASSESSED_KEY_POINTS))
    return [Item(text=f"{_shown(text)}.", category=domain.name, domain=domain) for text in texts]


@transaction.atomic
def _store(
    domain: Domain,
    request: Request,
    reviews: Sequence[ReviewFacts],
    drawn: list[_Drawn],
    notes: list[str],
) -> Evaluation:
    job = jobs.running(domain)
    user = job.user if job else None

    def campaign(task: str, what: str, found: list[Item]) -> Campaign:
        # Annotators see the name, so it says nothing of what is compared.
        name = f"{domain}: {what} {domain.evaluations.count() + 1}"
        made = campaigns.create(user, task, request.judges, name=name)
        sources.join_domains(made, [domain])
        items.add(made, found)
        return made

    matches = campaign(MATCH.name, "matches", [it for each in drawn for it in each.pairs])
    quality = campaign(QUALITY.name, "key points", [it for each in drawn for it in each.key_points])
    evaluation = domain.evaluations.create(
        campaign=matches,
        quality_campaign=quality,
        preset=request.preset,
        businesses=sorted({review.business_id for review in reviews}),
        reviews=len(reviews),
        notes=notes,
        creator=user,
    )
    ids = items.known(matches) | items.known(quality)
    for each in drawn:
        stored = each.configuration
        stored.evaluation = evaluation
        stored.pairs = [(ids[items.identity_of(it)], it.score) for it in each.pairs]
        stored.assessed = [ids[items.identity_of(it)] for it in each.key_points]
        stored.save()
    return evaluation
