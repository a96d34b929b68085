from mining.models import Match, Review, Sentence
from mining.services.quotes import Quote
from mining.templatetags.quotes import excerpt, whole_review

FILLER = "and so on " * 60


def quote(text, *marked):
    spans = [Sentence(start=text.index(it), end=text.index(it) + len(it)) for it in marked]
    return Quote(Review(text=text), [Match(sentence=it, polarity="positive") for it in spans])


def test_markup_in_a_review_stays_text_inside_and_outside_the_mark():
    assert whole_review(quote("<b>🙂 Good <i>. B&B", "Good <i>.")) == (
        '&lt;b&gt;🙂 <mark class="positive">Good &lt;i&gt;.</mark> B&amp;B'
    )


def test_a_short_review_is_its_own_excerpt():
    short = quote("We came in May. Good. We left in June.", "Good.")
    assert excerpt(short) == whole_review(short)


def test_an_excerpt_keeps_every_marked_sentence_and_cuts_between_words():
    text = excerpt(quote(f"{FILLER}Good. {FILLER}Fine. {FILLER}", "Good.", "Fine."))
    words = set(text.replace('<mark class="positive">', "").split())
    assert words == {"and", "so", "on", "…", "Good.</mark>", "Fine.</mark>"}
    assert text.count("…") == 3


def test_an_excerpt_with_nothing_marked_is_the_start_of_the_review():
    text = excerpt(quote(f"First {FILLER}last"))
    assert text.startswith("First and so on")
    assert text.endswith(" …")
