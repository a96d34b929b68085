"""An evaluation of invented pairs, written out so that reading it needs no models."""

from annotation.services import items
from tests.annotation.judged import judge, own_items, running


def evaluation_of(domain, count=40, **settings):
    """Two configurations that drew the same pairs, whose scores fall from 1 in the order asked."""
    matches, quality = running("match", count, **settings), running("quality", 4, **settings)
    evaluation = domain.evaluations.create(
        campaign=matches, quality_campaign=quality, preset="default", businesses=[1], reviews=9
    )
    pairs = [(item.pk, 1 - number / 100) for number, item in enumerate(own_items(matches))]
    for name, threshold in (("RKPA-Base", 0.705), ("RKPA-FT", 0.805)):
        evaluation.configurations.create(
            name=name,
            bundle=domain.analysis.bundle,
            min_score=0.5,
            steps=[(0.95, 0.1, 0.1), (0.805, 0.4, 0.5), (0.6, 0.8, 1.2)],
            in_use=(threshold, 0.6, 0.7),
            compared=(0.6, 0.8, 1.2),
            key_points=[("=Friendly <b>staff</b>", 7), ("Never made", 0)],
            pairs=pairs,
            assessed=sorted(items.known(quality).values()),
        )
    return evaluation


def judge_first(campaign, right, total, people):
    """Simulated annotators say yes to the first `right` pairs, and no to the rest of `total`."""
    for name in people:
        judge(campaign, name, [{"match": "yes" if n < right else "no"} for n in range(total)])
