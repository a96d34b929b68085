"""Whether a review is in another language than English. In doubt it is not.

CLD2 is sure of a sentence or more. A few words can be a dish, a name or a misspelling, so for
those it needs a second witness.
"""

import re

import pycld2

# A review with this much English, such as one that carries its own translation, can be analysed.
ENGLISH_PERCENT = 25
# Up to this many words, CLD2 can be misled by the name of one dish.
FEW_WORDS = 20
# The most words in the name of a dish: "spaghetti aglio e olio".
NAME_WORDS = 4

_WORD = re.compile(r"[^\W\d_]+")
_PAUSE = re.compile(r"[,.;:!?&/()\n]")
_LATIN = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
# Alphabets and scripts that are written in, and not those of emoticons or ornamental letters.
_OTHER_SCRIPT = re.compile(
    "[\u0386-\u1dff\u1f00-\u1fff\u3041-\u30fa\u3400-\u9fff\uac00-\ud7a3]{2,}"
)
# CLD2 refuses control characters and non-characters.
_UNREADABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U00010000-\U0010ffff]"
)

# Common in English reviews, and neither words nor loans in other languages.
_ENGLISH = """the and with were this that they their you very not but great loved tasty delicious
    amazing awesome friendly favorite favourite ordered try recommend it we she when like back
    again style experience"""
# Words for very, good, bad, not and thanks, which are on no menu.
_FOREIGN = """muy todo gracias excelente pésimo pésima malo mala servicio atención recomiendo
    très pas rien merci parfait mauvais accueil sehr nicht alles danke lecker schlecht leider
    molto tutto ottimo ottima buonissimo pessimo grazie muito ótimo ótima recomendo péssimo não
    zeer niet heerlijk slecht mycket inte meget ikke veldig bardzo polecam velmi nagyon foarte
    çok harika güzel sangat tidak rất không"""
_ENGLISH_WORDS, _FOREIGN_WORDS = frozenset(_ENGLISH.split()), frozenset(_FOREIGN.split())


def is_foreign(text: str) -> bool:
    readable = _UNREADABLE.sub(" ", text)
    sure, _, found = pycld2.detect(readable, isPlainText=True)
    if any(code == "en" and percent >= ENGLISH_PERCENT for _, code, percent, _ in found):
        return False
    # A character of Chinese says about as much as three letters.
    if 3 * sum(map(len, _OTHER_SCRIPT.findall(text))) > 2 * len(_LATIN.findall(text)):
        return not _ENGLISH_WORDS.intersection(_WORD.findall(text.casefold()))
    words = _WORD.findall(text.casefold())
    if len(words) > FEW_WORDS:
        return bool(sure)
    if _ENGLISH_WORDS.intersection(words):
        return False
    if _FOREIGN_WORDS.intersection(words):
        return bool(pycld2.detect(readable, isPlainText=True, bestEffort=True)[2][0][1] != "en")
    return bool(sure) and any(len(part.split()) > NAME_WORDS for part in _PAUSE.split(text))
