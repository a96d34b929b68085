from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.labelled import with_match_labels, with_quality_labels


def printed(*arguments):
    call_command(*arguments, "--domain", "inns", "-v0", stdout=(output := StringIO()))
    return output.getvalue()


def test_the_commands_show_the_labels_retrain_mine_and_roll_back(matched):
    with pytest.raises(CommandError, match="Still missing"):
        printed("retrain")
    with_quality_labels(matched)
    assert "Campaign “Invented”: 53 good, 33 bad" in printed("retrain", "--dry-run")
    assert not matched.model_versions.exists()
    assert "version 1 is in use" in printed("retrain", "--trainer", "head", "--no-remine")
    assert "review coverage" in printed("remine")
    matched.refresh_from_db()
    assert matched.bundle == matched.model_versions.get().bundle
    assert printed("model_versions", "--rollback") == "key_point_quality 1: head, better\n"
    assert "in use" in printed("model_versions", "--activate", "1")
    with pytest.raises(CommandError, match="no version 2"):
        printed("model_versions", "--activate", "2")


def test_the_precision_command_prints_the_threshold_and_coverage_now_and_then(matched):
    with_match_labels(matched)
    now, then = printed("precision", "0.9").splitlines()
    assert now.startswith(f"Now: threshold {matched.analysis.threshold:.4f}")
    assert "review coverage" in then
