import pytest

from mining.formats.cleaning import clean_text, damage, join_text


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("Fish &amp;amp; chips<br />were <b>hot</b>", "Fish & chips\nwere hot"),
        ("Hot\0\r\nsoup_x000D_\n", "Hot\nsoup"),
        ("Cafe\u0301\xa0bar", "Café bar"),
        ("(Translated by Google) Warm.\n\n(Original)\nVarmt.", "Warm."),
        ("Varmt.\n\n(Translated by Google)\nWarm.", "Warm."),
    ],
)
def test_what_the_export_added_is_removed(cell, text):
    assert clean_text(cell) == text


@pytest.mark.parametrize(
    "text", ["I <3 it, a <b and c> d", "B&B&notes", "=1+1", "<script>", "👩‍🎨"]
)
def test_what_the_reviewer_wrote_stays(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("title", "bodies", "sides", "text"),
    [
        ("Flimsy", ["It broke."], [], "Flimsy\nIt broke."),
        ("One Star", ["It broke."], [], "It broke."),
        ("It broke in…", ["It broke in a week."], [], "It broke in a week."),
        ("Superb", [], ["The view", "Nothing!"], "The view"),
        ("", [], ["No Positive", "N/A"], ""),
        ("Lovely stay", ["#NAME?"], [], "Lovely stay"),
    ],
)
def test_parts_join_on_their_own_lines_without_filler(title, bodies, sides, text):
    assert join_text(title, bodies, sides) == text


def test_damaged_characters_are_told_from_accents():
    assert all(map(damage, ["caf\ufffd", "cafÃ©", "didnâ€™t"]))
    assert not any(map(damage, ["café", "SÃO PAULO", "château"]))


@pytest.mark.parametrize(("text", "encoding"), [("とても良い", "cp932"), ("хороший", "cp1251")])
def test_another_script_read_as_western_text_is_damage(text, encoding):
    assert damage(text.encode(encoding).decode("cp1252"))
    assert not damage("Créée à Pâques, ótimo coração")
