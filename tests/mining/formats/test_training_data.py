import pytest

from mining.errors import InputError
from mining.formats import training_data
from tests.checkpoints import public_data, write


def test_a_pair_without_a_label_is_undecided(tmp_path):
    public_data(tmp_path)
    write(tmp_path / "argkp/labels_dev.csv", "arg_id,key_point_id,label", [(0, 0, 1), (0, 1, 0)])
    pairs = training_data.read_argkp(tmp_path, "dev")
    assert [pair.label for pair in pairs[:3]] == [True, False, None]


@pytest.mark.parametrize("cell", ["high", "nan", "7", ""])
def test_a_bad_quality_is_named_by_its_row(tmp_path, cell):
    write(tmp_path / "argq/train.csv", "argument,WA", [("A", 0.5), ("B", cell)])
    with pytest.raises(InputError, match=r"Row 2 of train\.csv: WA must be a number"):
        training_data.read_argq(tmp_path, "train")


def test_sentences_of_mixed_sentiment_are_left_out(tmp_path):
    rows = [("A", "Positive"), ("B", "mixed"), ("C", "neutral"), ("D", "negative")]
    write(tmp_path / "sentences.csv", "sentence,label", rows)
    found = training_data.read_sentences(tmp_path / "sentences.csv")
    assert found == [("A", 1), ("C", 0), ("D", -1)]
