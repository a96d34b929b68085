"""The same invented rows, as different programs save them."""

from annotation.crowd.tasks import MATCH
from annotation.formats.answers import read_answers
from annotation.formats.uploads import read_items, read_judgments
from mining.formats.sources import saved
from tests.review_files import upload


def read(reader, content, *arguments, name="table.csv"):
    with saved(upload(content, name)) as path:
        return reader(path, *arguments)


def test_an_item_and_an_annotator_are_the_same_however_they_are_written():
    content = "item,annotator,answer\n1001.0,\x1b[32mJosé\x1b[0m,yes\n１００１,Jose\u0301,no\n"
    content += "".join(f"{number},Somebody else,no\n" for number in range(5))
    judgments = read(read_judgments, content, MATCH)[:2]
    assert [(it.item.item, it.annotator) for it in judgments] == [("1001", "José")] * 2
    answers = read(read_answers, content)
    assert (answers.rows[0], answers.repeated) == (("1001", "José", "yes"), 1)


def test_a_data_frames_nan_is_no_answer():
    content = [{"item": 1, "annotator": it, "answer": float(it)} for it in ("1", "nan")]
    answers = read(read_answers, content)
    assert (answers.rows, answers.blank) == ([("1", "1", "1")], 1)


def test_half_an_emoji_and_a_long_file_name_do_no_harm():
    content = [{"sentence": "Hot \ud83d", "key_point": "Hot"}]
    (item,) = read(read_items, content, MATCH, name="é" * 200 + ".json")
    assert item.sentence == "Hot \ufffd"
