import pytest

from mining.errors import InputError
from mining.formats.exports import csv_lines
from mining.formats.key_points import read_key_points

EXPECTED = [("Café is good.", "positive"), ("=Too dear", "negative")]


def read(tmp_path, content, encoding="utf-8"):
    path = tmp_path / "points.csv"
    path.write_text(content, encoding)
    return read_key_points(path)


def test_an_exported_list_reads_back_as_it_was(tmp_path):
    exported = "".join(csv_lines(("key_point", "polarity"), EXPECTED))
    assert "'=Too dear" in exported
    assert read(tmp_path, exported) == EXPECTED


def test_a_list_saved_by_a_spreadsheet_reads_like_a_clean_one(tmp_path):
    saved = (
        "My list;\n;\nPolarity;Key Point\n"
        "Positive; Café is  good.\n;\nNEG;=Too dear\n+;café is good\n"
    )
    assert read(tmp_path, saved, "cp1252") == EXPECTED


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "no key points"),
        ("Fine,neutral", "positive or negative"),
        (",positive", "has no key point"),
        ("Big,positive\nbig!,negative", "both positive and negative"),
        ("a" * 301 + ",positive", "longer than 300"),
        ("\n".join(f"Point {n},positive" for n in range(1001)), "more than 1,000"),
    ],
    ids=lambda value: value[:12],
)
def test_a_faulty_list_is_refused_with_its_cause(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"key_point,polarity\n{rows}\n")


def test_control_characters_and_a_full_stop_after_the_polarity_are_dropped(tmp_path):
    path = tmp_path / "key_points.csv"
    path.write_text("key_point,polarity\n\x1b[32mThe staff were kind.\0,Positive.\n")
    assert read_key_points(path) == [("The staff were kind.", "positive")]
