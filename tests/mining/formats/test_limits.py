"""Oversized files, read by a process that may not have more than a gigabyte."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from mining.errors import InputError
from mining.formats import json_feed, limits, training_data
from mining.formats.limits import MB
from mining.formats.tables import read_table
from tests.checkpoints import public_data
from tests.review_files import read, texts

SCRIPT = """
import json, os, resource, sys
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

from annotation.crowd.tasks import MATCH
from annotation.formats import answers, uploads
from mining.errors import InputError
from mining.formats import key_points, readings, sources, tables, training_data
from mining.formats.options import Options

def reviews(path):
    return readings.open_files([(sources.Source.at(path), Options())], {})[0].reviews()

READERS = {
    "reviews": reviews,
    "key points": key_points.read_key_points,
    "items": lambda path: uploads.read_items(path, MATCH),
    "judgments": lambda path: uploads.read_judgments(path, MATCH),
    "agreement": lambda path: answers.read_answers(path).rows,
    "score": lambda path: tables.read_table(path, ("sentence",))[1],
    "training": training_data.read_sentences,
}
for line in sys.stdin:
    kind, path = json.loads(line)
    try:
        print(sum(1 for _ in READERS[kind](Path(path))), "rows", flush=True)
    except InputError as error:
        print(error, flush=True)
"""
KINDS = ("reviews", "key points", "items", "judgments", "agreement", "score", "training")
HEADER = b"sentence,key_point,polarity,item,annotator,answer,label,text\n"
ROW = b"Hot soup.,Hot,positive,1,ann,yes,positive,Hot soup.\n"


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits") / "big"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], **pipes) as process:

        def outcome(kind, content):
            path.write_bytes(content)
            print(json.dumps([kind, str(path)]), file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield outcome


def packed(start, repeated, megabytes):
    """Gzip members may follow one another, so a huge file takes no time to make."""
    return gzip.compress(start) + gzip.compress(repeated * (MB // len(repeated))) * megabytes


def xlsx(far_cell):
    book = openpyxl.Workbook()
    for line in (HEADER, ROW):
        book.active.append(line.decode().strip().split(","))
    book.active[far_cell] = " "
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(rows, columns):
    """One cell, with the format's own way to repeat it."""
    spaces = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"'
        for it in ("office", "table", "text")
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A"><table:table-row table:number-rows-repeated="{rows}">'
            f'<table:table-cell office:value-type="string" table:number-columns-repeated='
            f'"{columns}"><text:p>The soup was hot.</text:p></table:table-cell></table:table-row>'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return data.getvalue()


def swollen_zip():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = limits.WORKBOOK_BYTES + 1
    return data.getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_every_reader_refuses_a_far_away_cell_and_deep_or_wide_json(capped, kind):
    assert "far from the table" in capped(kind, xlsx("XFD1048576"))
    assert "unpacks to more than" in capped(kind, swollen_zip())
    assert "nested more than 20" in capped(kind, b"[" * 100_000)
    wide = json.dumps({"text": "Hot"} | dict.fromkeys(range(3000), 1))
    assert "2,000 columns" in capped(kind, f"{wide}\n{wide}".encode())


OVERSIZED = {
    "a gzip of 16 GB": ("reviews", lambda: packed(HEADER, b"\n", 16_000), "200 times its size"),
    "a gzip of items": ("items", lambda: packed(HEADER, b"\n", 200), "more than 100 MB"),
    "one line": ("score", lambda: packed(HEADER, b"a", 40), "Line 2 of big"),
    "many columns": ("reviews", lambda: packed(b"text", b",", 4), "2,000 columns"),
    "an endless row": (
        "score",
        lambda: packed(HEADER + b'"', b"a" * 1000 + b'\n","', 20),
        "does not end",
    ),
    "marks that never pair": (
        "reviews",
        lambda: HEADER + ROW * 1000 + b'a","b\n' * 50_000,
        "quotation marks",
    ),
    "deep streamed JSON": ("reviews", lambda: packed(b"[", b"[", 40), "nested more than 20"),
    "one JSON record": ("reviews", lambda: packed(b'[{"text": "', b"a", 60), "One record"),
    "large JSON with no list": ("reviews", lambda: packed(b'{"a": "', b"a", 40), "JSON Lines"),
    "a cell just within calamine's reach": ("score", lambda: xlsx("CL1000000"), "far from"),
    "a repeated cell": ("reviews", lambda: ods(1_000_000, 90), "far from the table"),
    "key points": ("key points", lambda: HEADER + ROW * 10_001, "more than 10,000 rows"),
    "items": ("items", lambda: HEADER + ROW * 50_001, "more than 50,000 rows"),
    **{
        f"a long text for {kind}": (
            kind,
            lambda: (
                HEADER + ROW.replace(b"Hot soup.", b"a" * 50_001).replace(b"ann", b"a" * 50_001)
            ),
            "over 50,000 characters",
        )
        for kind in ("score", "agreement", "training")
    },
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_an_oversized_file_is_refused_with_its_cause(capped, name):
    kind, content, cause = OVERSIZED[name]
    assert cause in capped(kind, content())


def test_a_cell_that_is_not_too_far_away_does_no_harm(capped):
    assert capped("score", xlsx("H100000")) == "1 rows"
    assert capped("reviews", ods(1, 1)) == "1 rows"


def test_long_rows_are_held_a_few_at_a_time():
    rows = ({"text": "a" * MB} for _ in range(30))
    assert [len(batch) for batch in limits.batches(rows, 1000)] == [9, 9, 9, 3]


@pytest.mark.parametrize("piece", [1, 2, 3, 7])
def test_brackets_in_a_streamed_text_are_not_nesting(monkeypatch, piece):
    monkeypatch.setattr(json_feed, "_PIECE", piece)
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 50)
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    written = ['Hot " ' + "[" * 30, "Cold \\", "{" * 30 + ' \\" warm', "Fine"]
    assert texts(json.dumps({"reviews": [{"text": it} for it in written]})) == written


def test_the_limits_on_size_and_rows_are_exact(tmp_path):
    (path := tmp_path / "table").write_bytes(gzip.compress(content := HEADER + ROW * 3))
    assert len(list(read_table(path, ["item"], most=limits.Size(len(content), 3))[1])) == 3
    for most in (limits.Size(len(content) - 1, 3), limits.Size(len(content), 2)):
        with pytest.raises(InputError, match="Split it"):
            read_table(path, ["item"], most=most)


def test_reviews_have_a_limit_on_rows(monkeypatch):
    monkeypatch.setattr(limits, "STREAMED", limits.Size(MB, 1))
    with pytest.raises(InputError, match="more than 1 rows"):
        read("text\nHot\nCold")


def test_training_pairs_are_counted_before_they_are_made(tmp_path, monkeypatch):
    public_data(tmp_path)
    monkeypatch.setattr(limits, "TRAINING_PAIRS", 1)
    with pytest.raises(InputError, match="more than 1 pairs"):
        training_data.read_argkp(tmp_path, "dev")
