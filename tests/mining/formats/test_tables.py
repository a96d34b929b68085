import datetime
import gzip
import io
import json

import openpyxl
import pytest

from mining.errors import InputError
from mining.formats import limits
from mining.formats.options import Question
from mining.formats.tables import read_table
from tests.review_files import read, reading, source, table, texts

PLAIN = 'business,stars,text\nCafé,5,"Hot, fresh soup."\nCafé,1,Cold\n'
EXPECTED = [("Café", 5, None, "Hot, fresh soup."), ("Café", 1, None, "Cold")]
RECORDS = [{"business": b, "stars": stars, "text": text} for b, stars, _, text in EXPECTED]
LINES = "\n".join(map(json.dumps, RECORDS))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


FORMS = {
    "UTF-8 with a mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "gzip": gzip.compress(PLAIN.encode()),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "tabs": "business\tstars\ttext\nCafé\t5\tHot, fresh soup.\nCafé\t1\tCold",
    "a declared separator": "sep=|\nbusiness|stars|text\nCafé|5|Hot, fresh soup.\nCafé|1|Cold",
    "spaces after commas": 'business, stars, text\nCafé, 5, "Hot, fresh soup."\nCafé, 1, Cold',
    "titles": f"Reviews\nExported by,Ann\nDate,2026-01-01\n\n{PLAIN},,\n",
    "totals": f"{PLAIN}Total,6,\n",
    "a repeated header": PLAIN.replace("Café,1", "business,stars,text\nCafé,1"),
    "an unquoted last column": PLAIN.replace('"', ""),
    "a chat's block of code": f"```csv\n{PLAIN}```\n",
    "a JSON array": json.dumps(RECORDS, indent=1),
    "JSON Lines": LINES,
    "gzipped JSON Lines": gzip.compress(LINES.encode()),
    "wrapped JSON": {"meta": {"page": 1}, "data": {"items": RECORDS}},
    "pages of JSON": "\n".join(json.dumps({"reviews": [r]}, indent=1) for r in RECORDS),
    "JSON keyed by id": dict(zip(("a7", "b9"), RECORDS, strict=True)),
    "a workbook": workbook(
        Data=[["Spring"], [], list(RECORDS[0]), *[list(r.values()) for r in RECORDS]]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_table_reads_the_same_in_any_form(form):
    assert read(FORMS[form]) == EXPECTED


def test_a_workbook_gives_whole_ids_real_dates_and_all_sheets_of_reviews():
    header = ["hotel_id", "date", "text"]
    content = workbook(
        Notes=[["Made by the front desk"]],
        May=[header, [1001, datetime.date(2026, 5, 3), "Hot"]],
        June=[header[::-1], ["Cold", datetime.date(2026, 6, 4), 1002]],
    )
    assert read(content) == [
        ("1001", None, "2026-05-03", "Hot"),
        ("1002", None, "2026-06-04", "Cold"),
    ]
    assert reading(content).table.unread_sheets == ["Notes"]


def test_a_name_merged_down_several_rows_holds_for_each():
    book = openpyxl.Workbook()
    cells = {"B3": "hotel", "C3": "text", "B4": "Inn", "C4": "Hot", "C5": "Warm", "C6": "Cold"}
    for place, value in cells.items():
        book.active[place] = value
    book.active.merge_cells("B4:B5")
    book.save(data := io.BytesIO())
    assert [business for business, *_ in read(data.getvalue())] == ["Inn", "Inn", "reviews"]


def test_a_large_json_document_is_streamed(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 50)
    assert read(json.dumps({"total": 2, "reviews": RECORDS}, indent=1)) == EXPECTED


def test_json_keyed_by_business_names_them():
    content = {"Inn": [{"text": "Hot"}], "Bar": [{"text": "Cold"}]}
    assert read(content) == [("Inn", None, None, "Hot"), ("Bar", None, None, "Cold")]


def test_json_from_python_may_hold_nan_and_half_an_emoji():
    assert texts('{"text": "Hot \\ud83d", "stars": NaN}\n{"text": "Cold"}') == [
        "Hot \ufffd",
        "Cold",
    ]


def test_a_stray_quotation_mark_swallows_no_rows():
    assert texts('stars,text\n5,"Hot\n4,Warm\n1,"Best" ever') == ['"Hot', "Warm", '"Best" ever']
    assert texts('stars\ttext\n5\t"Hot\n4\tWarm\n1\tOnly 9"') == ['"Hot', "Warm", 'Only 9"']


@pytest.mark.parametrize("header", ["", "review\n"])
def test_a_list_of_sentences_keeps_its_commas_and_its_first_line(header):
    lines = ["Hot, fresh soup.", "Cold, and late.", "Comment"]
    assert texts(header + "\n".join(lines)) == lines


def test_a_table_without_a_header_keeps_its_first_row():
    content = "5,The soup was hot.\n1,The soup was cold."
    assert [stars for _, stars, *_ in read(content, stars_column="Column 1")] == [5, 1]


def test_a_stray_nul_does_not_change_the_encoding():
    content = "item,annotator,answer\n1001,José\0,1\n1002,José,0\n1001,bob,1\n1002,bob,2\n"
    assert source(content).encoding() == "utf-8"


def test_the_encoding_is_found_when_the_first_megabyte_is_ascii():
    rows = "".join(f"Visit {n} {'was fine ' * 40}\n" for n in range(4000))
    assert (
        texts(f"text\n{rows}The café didn’t open.\n".encode("cp1252"))[-1]
        == "The café didn’t open."
    )


@pytest.mark.parametrize(
    "text", ["ï¿½ï¿½ï¿½ good", "👍👍👍👍", "Розе Димуро ★★★ 肋盔", "CafÃ© ok", "Cafés,−1"]
)
def test_odd_but_valid_utf8_is_read_as_utf8(text):
    assert texts(table(("text",), (text,))) == [text]


def test_an_unreadable_encoding_is_a_question_that_the_user_can_answer():
    text = "スープが冷たかったです。店員は親切でした。"
    content = f"text\n{text}".encode("cp932")
    with pytest.raises(Question, match="--encoding"):
        read(content)
    assert texts(content, encoding="cp932") == [text]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        ("stars,text\n", "no rows"),
        ('[{"text": "Hot"},', "not valid JSON"),
        ('```json\n{\n"text": "Hot"\n}\n```', "not valid JSON"),
        ('{"a":' * 50 + "1" + "}" * 50, "nested"),
        ("[" * 5000 + "]" * 5000, "nested"),
        (gzip.compress(PLAIN.encode())[:-12], "cannot be read"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"%PDF-1.7\n", "not CSV"),
        ("text," * 3000, "columns"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("WORKBOOK_BYTES", FORMS["a workbook"], "Save it as CSV"),
        ("LINE_CHARACTERS", PLAIN, "Line 1"),
        ("WORKBOOK_CELLS", FORMS["a workbook"], "far from the table"),
        ("BUSINESSES", "hotel,text\nInn,Hot\nBar,Cold", "more than 1 businesses"),
    ],
    ids=range(4),
)
def test_a_file_over_a_limit_is_refused(monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=cause):
        read(content)


def known(tmp_path, content, *required):
    (path := tmp_path / "table.csv").write_text(content, "utf-8")
    header, rows = read_table(path, required)
    return header, list(rows)


def test_known_columns_are_keyed_as_required_and_the_rest_is_preserved(tmp_path):
    content = "My pairs;;\nNote;Key Point ;SENTENCE\n a <br> b ;Hot;Hot, fresh\n"
    assert known(tmp_path, content, "sentence", "key_point") == (
        ["Note", "key_point", "sentence"],
        [{"Note": " a <br> b ", "key_point": "Hot", "sentence": "Hot, fresh"}],
    )


def test_one_known_column_may_hold_commas_quoted_or_not(tmp_path):
    _, rows = known(tmp_path, 'sentence\nHot, fresh; good\n"Cold, late"\n', "sentence")
    assert [row["sentence"] for row in rows] == ["Hot, fresh; good", "Cold, late"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("sentence\nHot", "no column named key_point"), ("sentence,key_point\na,b,c", "Row 1")],
)
def test_a_table_that_does_not_fit_its_known_columns_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        known(tmp_path, content, "sentence", "key_point")


@pytest.mark.parametrize(
    "content",
    [
        "<!DOCTYPE html>\n<html><body>\nPlease sign in to go on.\n</body></html>",
        '<?xml version="1.0"?>\n<reviews>\n<review>The soup was cold.</review></reviews>',
        {"error": {"code": 403, "message": "The caller does not have permission"}},
    ],
)
def test_a_download_that_went_wrong_is_not_read_as_reviews(content):
    with pytest.raises(InputError):
        read(content)


def test_a_plain_list_keeps_its_first_review_but_not_a_surveys_question():
    lines = ["The pool was closed all week", "Lovely breakfast with fresh bread"]
    assert texts("\n".join(lines)) == lines
    assert texts("\n".join(["Please tell us about your stay", *lines])) == lines


def test_what_is_not_a_file_is_named_for_what_it_is(tmp_path):
    for path, cause in ((tmp_path, "is a folder"), (tmp_path / ("x" * 300), "cannot be read")):
        with pytest.raises(InputError, match=cause):
            read_table(path, ("text",))
