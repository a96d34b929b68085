"""The job that draws a campaign's items from a domain's reviews, with the domain's models."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from django.db import transaction

from annotation.crowd import draws
from annotation.crowd.tasks import MATCH
from annotation.models import Campaign, Item, Sample
from annotation.services import doubts, items
from mining.errors import InputError
from mining.kpa import sampling
from mining.kpa.matching import Encoded
from mining.kpa.polarity import OPINIONS
from mining.kpa.presets import PRESETS
from mining.kpa.sampling import ReviewFacts
from mining.models import Domain, KeyPointSet, Sentence, Wording
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import bundles, key_points, sentences
from mining.services.bulk import batched
from mining.services.vectors import VectorCache

QUALITY_TOKENS = (3, 8)
SENTENCES_AT_ONCE = 400
# A set that matches under one sentence in this many is given up on.
TRIES_PER_DRAW = 50
# What a round picks from: sentences, and draws for each item of the round.
POOL_SENTENCES = 9000
POOL_DRAWS = 20


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Only the sentences that are drawn are encoded, so a domain need not have been analysed."""
    sample = Sample.objects.filter(pk=params["sample"], added=None).first()
    if sample is None:
        return {}
    campaign = sample.campaign
    matching = campaign.task == MATCH.name
    reviews = sentences.split_reviews(domain, progress)
    if campaign.preset == Campaign.Preset.PAPER:
        split = (
            draws.paper_test_reviews(reviews)
            if matching
            else sampling.eligible(reviews, PRESETS["paper"])
        )
        if not split:
            sample.notes.append(
                f"“{domain}” is too small for the paper's split, so all its businesses were used."
            )
        reviews = split or reviews
    sample.bundle = bundles.of_domain(domain, None, mining=False)
    sample.businesses = sorted({review.business_id for review in reviews})
    models = bundles.load(sample.bundle)
    # Each further sample of a domain continues with other draws.
    earlier = campaign.samples.filter(domain=domain, pk__lt=sample.pk).count()
    # A quality campaign's rounds share one order, so that only the first has much to encode.
    turn = "pool" if sample.uncertain and not matching else earlier
    random = Random(f"{campaign.seed} {domain.slug} {turn}")
    drawing = _Drawing(sample, domain, models, VectorCache(models), random, progress)
    if sample.uncertain:
        pool = drawing.pool(reviews, matching)
        progress("Picking what the model is least sure of")
        found = doubts.pick(campaign, pool, sample.size, sample.bundle, models)
    else:
        found = (drawing.pairs if matching else drawing.candidates)(reviews, sample.size)
    if not found:
        raise InputError(f"Nothing could be drawn. {' '.join(sample.notes)}")
    progress("Saving the items")
    with transaction.atomic():
        sample.added = items.add(campaign, found)
        sample.save()
        if campaign.budget:
            # The review that this brings decides on the next round.
            Campaign.objects.filter(pk=campaign.pk).update(stale=True)
    return {"campaign": campaign.pk, "items": sample.added}


@dataclass
class _Drawing:
    sample: Sample
    domain: Domain
    models: Models
    cache: VectorCache
    random: Random
    progress: Progress

    def pool(self, reviews: Sequence[ReviewFacts], matching: bool) -> list[Item]:
        """Distinct items that the campaign does not have yet, for a round to pick from."""
        sample, notes = self.sample, list(self.sample.notes)
        if matching:
            drawn = self.pairs(reviews, POOL_DRAWS * sample.size)
        else:
            drawn = self.candidates(reviews, POOL_SENTENCES)
        known = items.known(sample.campaign)
        new = {key: it for it in drawn if (key := items.identity_of(it)) not in known}
        # A pool may fall short without harm.
        sample.notes = notes
        if len(new) < sample.size:
            notes.append(f"“{self.domain}” has no more items to pick. Import reviews for more.")
        return list(new.values())

    def candidates(self, reviews: Sequence[ReviewFacts], size: int) -> list[Item]:
        """Distinct short sentences above the argument quality threshold (section 7)."""
        short = Sentence.objects.filter(
            review__business__domain=self.domain, tokens__range=QUALITY_TOKENS
        )
        allowed = {review.id for review in reviews}
        ids = [
            pk
            for pk, review in short.order_by("pk").values_list("pk", "review")
            if review in allowed
        ]
        self.random.shuffle(ids)
        seen = set(items.known(self.sample.campaign))
        found: list[Item] = []
        for part in batched(ids, SENTENCES_AT_ONCE):
            self.progress("Drawing sentences", len(found), size)
            encoded = self._encoded(part)
            for pk, text, score in zip(
                part, encoded.texts, self.models.argument_quality(encoded), strict=True
            ):
                item = self._item(pk, text, score)
                if (
                    score >= self.models.thresholds.argument_quality
                    and items.identity_of(item) not in seen
                ):
                    seen.add(items.identity_of(item))
                    found.append(item)
            if len(found) >= size:
                return found[:size]
        self.sample.notes.append(
            f"“{self.domain}” had only {len(found):,} new short sentences of enough quality, "
            f"of the {size:,} asked for. Import more reviews for more."
        )
        return found

    def pairs(self, reviews: Sequence[ReviewFacts], size: int) -> list[Item]:
        """Each set's best matches above t_min, one item a draw (section 8.1).

        All sets meet the same sentences, so that they are compared on equal terms and share pairs.
        """
        sample = self.sample
        if sample.min_score is None:
            sample.min_score = self.models.matcher.threshold / 2
        found: dict[KeyPointSet, list[Item]] = {s: [] for s in sample.key_point_sets.order_by("pk")}
        stream = islice(draws.draws(reviews, self.random), TRIES_PER_DRAW * size)
        for part in batched(stream, SENTENCES_AT_ONCE):
            self.progress("Drawing pairs", sum(map(len, found.values())), size * len(found))
            ids = _sentence_ids(part)
            encoded = self._encoded(ids)
            for chosen, drawn in found.items():
                drawn.extend(islice(self._matches(ids, encoded, chosen), size - len(drawn)))
            if all(len(drawn) == size for drawn in found.values()):
                break
        sample.notes += [
            f"{chosen} scored above {sample.min_score:.2f} in only {len(drawn):,} draws, of the "
            f"{size:,} asked for. Lower the minimum score for more."
            for chosen, drawn in found.items()
            if len(drawn) < size
        ]
        return [item for drawn in found.values() for item in drawn]

    def _matches(self, ids: list[int], encoded: Encoded, chosen: KeyPointSet) -> Iterator[Item]:
        """In the order drawn, whether or not the score would count as a match in a summary."""
        polarities, wordings = self.models.polarity(encoded), key_points.wordings(chosen)
        phrasings = key_points.phrasings(key_points.points(chosen))
        best: dict[int, tuple[Wording, float]] = {}
        for polarity in OPINIONS:
            rows = np.flatnonzero(polarities == polarity)
            side = [it for it in phrasings if it.polarity == polarity.word]
            if len(rows) and side:
                points = self.models.encode([it.text for it in side])
                places, scores = self.models.matcher.best(encoded.take(rows), points)
                best |= {
                    int(row): (wordings[side[p].place], s)
                    for row, p, s in zip(rows, places, scores, strict=True)
                }
        for row, (wording, score) in sorted(best.items()):
            if score > (self.sample.min_score or 0):
                item = self._item(
                    ids[row], encoded.texts[row], score, key_point=wording.text, wording=wording
                )
                item.draws = [
                    {
                        "configuration": str(chosen),
                        "key_point_set": chosen.pk,
                        "sample": self.sample.pk,
                        "sentence": ids[row],
                        "score": item.score,
                    }
                ]
                yield item

    def _encoded(self, ids: list[int]) -> Encoded:
        stored = Sentence.objects.select_related("review").in_bulk(ids)
        texts = [stored[pk].text for pk in ids]
        digests = np.array([stored[pk].digest for pk in ids], np.int64)
        self.cache.add(texts, digests)
        return self.cache.get(texts, digests)

    def _item(self, sentence: int, text: str, score: float, **fields: Any) -> Item:
        return Item(
            text=" ".join(text.split()),
            category=self.domain.name,
            domain=self.domain,
            sentence_id=sentence,
            score=round(float(score), 4),
            **fields,
        )


def _sentence_ids(drawn: list[tuple[int, int]]) -> list[int]:
    of_review = defaultdict(list)
    stored = Sentence.objects.filter(review__in={review for review, _ in drawn})
    for review, pk in stored.order_by("start").values_list("review", "pk"):
        of_review[review].append(pk)
    return [of_review[review][place] for review, place in drawn]
