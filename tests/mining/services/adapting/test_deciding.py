import pytest

from mining.models import ModelVersion
from mining.services.adapting.deciding import objection

BETTER = {
    "verdict": "better",
    "precision_before": 0.8,
    "precision_after": 0.8,
    "decided_by": "teacher",
}
FROM_LABELS = ModelVersion(number=3, labels_id=1)


@pytest.mark.parametrize(
    ("changes", "rival", "reason"),
    [
        ({"verdict": "unclear"}, None, "did not measure better"),
        ({"verdict": "worse", "decided_by": "labels"}, None, "did not measure better"),
        ({"precision_after": 0.79}, None, "less precise"),
        ({}, FROM_LABELS, "Version 3 was made from your match labels"),
    ],
)
def test_the_matcher_in_use_stays_unless_the_new_one_has_earned_its_place(changes, rival, reason):
    assert reason in objection(BETTER | changes, rival)


def test_only_labels_can_overrule_labels():
    assert not objection(BETTER, ModelVersion(number=1))
    assert not objection(BETTER | {"decided_by": "labels"}, FROM_LABELS)
