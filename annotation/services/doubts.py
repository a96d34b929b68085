"""What a campaign's model is least sure of, in the light of the labels so far."""

from collections.abc import Sequence

import numpy as np

from annotation.crowd import picking
from annotation.crowd.tasks import MATCH
from annotation.models import Campaign, Item, Label
from mining.kpa import sentences
from mining.models import Bundle, ModelVersion
from mining.neural import refit
from mining.neural.bundle import Models
from mining.services import bundles
from mining.services.vectors import VectorCache


def pick(
    campaign: Campaign, pool: Sequence[Item], count: int, bundle: Bundle, models: Models
) -> list[Item]:
    """`count` of the pool, marked so that no estimate of precision or κ ever uses them."""
    if not pool:
        return []
    cache = VectorCache(models)

    def vectors_of(texts: list[str]) -> np.ndarray:
        digests = np.array([sentences.digest(text) for text in texts], np.int64)
        cache.add(texts, digests)
        return cache.get(texts, digests).vectors

    vectors = vectors_of([item.text for item in pool])
    if campaign.task == MATCH.name:
        distances = np.abs(np.array([item.score for item in pool]) - models.matcher.threshold)
    else:
        # A throwaway head. The domain's own models change only when someone retrains them.
        head = bundles.weights_of(bundle, ModelVersion.Part.KEY_POINT_QUALITY)
        decided = campaign.items.filter(label__value__in=(Label.Value.GOOD, Label.Value.BAD))
        if rows := list(decided.order_by("pk").values_list("text", "label__value")):
            good = np.array([value == Label.Value.GOOD for _, value in rows])
            head = refit.fit_quality(head, vectors_of([text for text, _ in rows]), good)
        distances = np.abs(refit.quality(head, vectors) - 0.5)
    picked = [pool[row] for row in picking.least_sure(distances, vectors, count)]
    for item in picked:
        item.adaptive, item.random, item.draws = True, False, []
    return picked
