import csv

import pytest
from django.core.management import CommandError, call_command

from annotation.crowd.simulation import Scenario


@pytest.fixture
def run(tmp_path):
    def run(text, *options):
        (tmp_path / "in.csv").write_text(text)
        call_command("agreement", tmp_path / "in.csv", "--out", tmp_path / "out", *options)
        names = ("annotators.csv", "labels.csv")
        return [
            list(csv.reader((tmp_path / "out" / n).read_text().splitlines()))[1:] for n in names
        ]

    return run


def test_majority_leaves_out_a_low_annotator_and_dawid_skene_weighs_everyone(run):
    rows = Scenario(annotators=7, judgments=7, clickers=1, items=200).rows(0)
    text = "item,annotator,answer\n" + "".join(f"{i},{a},{x}\n" for i, a, x in rows)
    annotators, labels = run(text, "--min-kappa", "0.2")
    assert [(row[0], row[1]) for row in annotators if row[3] == "true"] == [("0", "200")]
    assert {round(float(row[2]) * 6, 3) % 1 for row in labels} == {0}
    annotators, labels = run(text, "--method", "dawid-skene", "--min-kappa", "0.2")
    assert ({row[3] for row in annotators}, len(labels)) == ({"false"}, 200)


def test_an_untidy_file_is_read_and_what_was_skipped_is_said(run, capsys):
    text = "Answer;Item;Annotator\nYes;1;a\n yes ;1.0;b\nno;1;a\n;2;a\n-1;=2;b\nYes;=2;a\n"
    annotators, labels = run(text)
    assert annotators == [["a", "2", "", "false"], ["b", "2", "", "false"]]
    assert labels == [["1", "Yes", "1.0"], ["'=2", "-1", "0.5"]]
    said = capsys.readouterr().out
    assert all(part in said for part in ("no answer: 1", "second answer to an item: 1", "Ties"))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("item,worker,answer\n1,a,x\n", (), "no column named annotator"),
        ("item,annotator,answer\n", (), "no answers"),
        ("item,annotator,answer\n1,,x\n", (), "Row 1 of in.csv has no annotator"),
        ("item,annotator,answer\n" + "".join(f"{n},a,{n}\n" for n in range(101)), (), "fixed list"),
        ("item,annotator,answer\n1,a,x\n", ("--min-kappa", "nan"), "between -1 and 1"),
    ],
)
def test_bad_input_gets_one_clear_message(run, text, options, message):
    with pytest.raises(CommandError, match=message):
        run(text, *options)
