import csv
import random
from pathlib import Path

from mining.kpa.language import is_foreign

with Path(__file__).with_name("invented_languages.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))


def test_short_english_reviews_dishes_and_emoji_are_never_foreign():
    assert [
        row["text"] for row in ROWS if row["language"] == "en" and is_foreign(row["text"])
    ] == []


def test_nine_in_ten_short_foreign_reviews_are_found():
    found = [is_foreign(row["text"]) for row in ROWS if row["language"] != "en"]
    assert sum(found) >= 0.9 * len(found)


def test_a_review_that_carries_its_translation_is_analysed():
    german = "Das Zimmer war sauber und das Frühstück sehr lecker. Wir kommen gerne wieder. "
    assert is_foreign(german * 2)
    assert not is_foreign(
        f"{german}The room was clean and the breakfast very tasty. We will be back."
    )


def test_any_characters_at_all_get_an_answer():
    draw = random.Random(0)
    for top in (0x100, 0x10000, 0x110000) * 30:
        assert is_foreign("".join(chr(draw.randrange(top)) for _ in range(200))) in (True, False)
