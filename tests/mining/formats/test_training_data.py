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


def argkp(folder, topic="Cafés", stance="-1", labelled="7"):
    arguments = [(7, "It costs", topic, stance)]
    write(folder / "argkp/arguments_dev.csv", "arg_id,argument,topic,stance", arguments)
    points = [(1, "Dear", "Cafés", -1), (2, "Slow", "Cafés", -1)]
    write(folder / "argkp/key_points_dev.csv", "key_point_id,key_point,topic,stance", points)
    labels = [(labelled, 1, 1), (labelled, 2, 0)]
    write(folder / "argkp/labels_dev.csv", "arg_id,key_point_id,label", labels)
    return [(pair.key_point, pair.label) for pair in training_data.read_argkp(folder, "dev")]


@pytest.mark.parametrize(
    "saved", [{"topic": " Cafe\u0301s"}, {"stance": "-1.0"}, {"stance": "−1"}, {"labelled": "7.0"}]
)
def test_files_that_different_programs_saved_still_join(tmp_path, saved):
    assert argkp(tmp_path, **saved) == [("Dear", True), ("Slow", False)]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ({"topic": "Bars"}, "pairs “7” with “1”"),
        ({"labelled": "8"}, "pairs “8” with “1”"),
        ({"stance": "n/a"}, "stance must be 1 or -1"),
        ({"topic": ""}, "has no topic"),
    ],
)
def test_a_label_is_never_dropped_in_silence(tmp_path, saved, cause):
    with pytest.raises(InputError, match=cause):
        argkp(tmp_path, **saved)


def test_a_quality_may_have_a_decimal_comma(tmp_path):
    write(tmp_path / "argq/train.csv", "argument,WA", [("A", "0,846"), ("B", 1)])
    assert training_data.read_argq(tmp_path, "train") == [("A", 0.846), ("B", 1)]
