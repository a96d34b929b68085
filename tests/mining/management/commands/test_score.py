import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def score(tmp_path):
    def run(task, content):
        (tmp_path / "rows.csv").write_text(content)
        printed = StringIO()
        call_command("score", task, tmp_path / "rows.csv", stdout=printed, verbosity=0)
        return list(csv.DictReader(StringIO(printed.getvalue())))

    return run


def test_match_keeps_the_rows_and_adds_a_score(score):
    rude, empty, view = score(
        "match",
        'id,sentence,key_point\n-1,"Rude, rude\nwaiters",Staff are rude\n2,,Staff are rude\n'
        "3,Lovely view,Staff are rude\n",
    )
    assert list(rude.items())[:2] == [("id", "-1"), ("sentence", "Rude, rude\nwaiters")]
    assert float(rude["score"]) > 0.5 > float(view["score"])
    assert empty["score"] == ""


def test_sentiment_keeps_the_users_own_column_of_the_same_name(score):
    (row,) = score("sentiment", "Sentence;Note;polarity\nThe soup was awful.;x;mine\n")
    assert list(row) == ["sentence", "Note", "input_polarity", "positive", "negative", "polarity"]
    assert (row["input_polarity"], row["polarity"]) == ("mine", "negative")
    assert float(row["negative"]) > float(row["positive"])


def test_quality_prefers_an_aspect_to_a_bare_verdict(score):
    aspect, verdict = score("quality", "sentence\nThe beds are comfortable.\nLove this place!\n")
    assert float(aspect["score"]) > float(verdict["score"])


@pytest.mark.parametrize(
    ("content", "message"), [("sentence\nGood\n", "key_point"), ("sentence,key_point\n", "no rows")]
)
def test_a_file_that_cannot_be_scored_is_refused(score, content, message):
    with pytest.raises(CommandError, match=message):
        score("match", content)
