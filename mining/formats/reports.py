"""How a file was read. It quotes no cell, so it may be stored."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from mining.errors import InputError
from mining.formats.reviews import Reading, Tally


def describe(reading: Reading) -> dict[str, Any]:
    tally = reading.tally
    return {
        "name": reading.name,
        "reading": vars(reading.layout)
        | reading.layout.as_json()
        | {"encoding": reading.table.encoding},
        "rows": tally.rows,
        "reviews": tally.reviews,
        "skipped": _counts(tally, tally.skipped),
        "remarks": _counts(tally, tally.remarks),
        "unread_sheets": reading.table.unread_sheets,
    }


def lines(report: dict[str, Any]) -> list[str]:
    read = report["reading"]
    columns = {
        "text": " + ".join(read["text_columns"]),
        "business": read["business_column"] or read["business_id_column"],
        "stars": read["stars_column"] and f"{read['stars_column']} (out of {read['scale']})",
        "date": read["date_column"],
        "id": read["id_column"],
    }
    return [
        f"{report['name']}: {report['reviews']:,} reviews in {report['rows']:,} rows",
        "  " + "; ".join(f"{role}: {column or 'no column'}" for role, column in columns.items()),
        *(f"  kept for filtering: {column}" for column in read["kept_columns"]),
        *(f"  {count['rows']:,} skipped: {_reason(count)}" for count in report["skipped"]),
        *(f"  {count['rows']:,} kept {_reason(count)}" for count in report["remarks"]),
        *(
            f"  not read: the sheet “{name}”, whose columns differ"
            for name in report["unread_sheets"]
        ),
    ]


def require_reviews(readings: Sequence[Reading]) -> None:
    if not any(reading.tally.reviews for reading in readings):
        skipped = sum((reading.tally.skipped for reading in readings), Counter[str]())
        reasons = "; ".join(f"{reason}: {rows:,}" for reason, rows in skipped.most_common())
        files = ", ".join(reading.name for reading in readings)
        raise InputError(f"Every row of {files} was skipped ({reasons}).")


def _counts(tally: Tally, counter: Counter[str]) -> list[dict[str, Any]]:
    return [
        {"reason": reason, "rows": rows, "first_rows": tally.first_rows[reason]}
        for reason, rows in counter.most_common()
    ]


def _reason(count: dict[str, Any]) -> str:
    more = ", …" if count["rows"] > len(count["first_rows"]) else ""
    return f"{count['reason']} (row {', '.join(map(str, count['first_rows']))}{more})"
