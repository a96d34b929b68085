from mining.kpa.verdicts import is_bare


def test_a_verdict_that_names_no_aspect_is_bare():
    texts = "Good", "Nice place", "Never again", "Sooo gooood!!", "10/10", "👍", "Won’t be back"
    assert [text for text in texts if not is_bare(text)] == []


def test_one_word_about_an_aspect_is_enough():
    texts = "Rude staff", "Slow", "Great food", "Always on time", "Good but $$$", "It didn't work"
    assert [text for text in (*texts, "好吃") if is_bare(text)] == []
