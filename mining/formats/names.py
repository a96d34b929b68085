"""What a column's name says about it.

A name is split into words, and has a role only if every word belongs to that role. So `review_text`
is a text and `overall_rating` a rating, but `reply_text` and `service_rating` are neither.
"""

import re
import unicodedata
from functools import lru_cache


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Say nothing about the role: `review_date` is a date, as `content.label` is a content.
_NEUTRAL = _set(
    "review reviews the of your our my a im label attributes node data result value details"
    " info raw full original localized display str string en english de du la der"
)
_WRITER = _set("customer guest user client visitor patient reviewer")
_PERSON = _WRITER | _set(
    "author username nickname profile respondent consumer traveler traveller member buyer person"
    " email mail phone ip surname firstname lastname customers gast kunde auteur autor by"
)
_ASIDE = _set(
    "reply replies response responses answer answers owner management manager developer replied"
    " responded photo photos image images url link avatar antwort reponse error errors"
)
_BODY = _set(
    "text body content comment comments feedback verbatim remarks opinion testimonial kommentar"
    " commentaire commentaires avis texte texto testo comentario comentarios resena recensione"
    " commento rezension bewertungstext tekst opmerking"
)
_LOOSE_BODY = _set("description message snippet caption notes note sentence extract tweet quote")
_TITLE = _set("title summary headline heading subject header titel titre titulo titolo")
_PRO = _set("pros pro pos positive positives liked like likes good advantages")
_CON = _set("cons con neg negative negatives disliked dislike dislikes bad disadvantages")
_TRANSLATED = _set("translated translation")
_STARS = _set("star stars bubble bubbles sterne etoiles estrellas stelle sterren")
_RATING = _set(
    "rating ratings overall rate rated bewertung puntuacion calificacion valutazione beoordeling"
)
_SCORE = _set("score note nota grade points satisfaction csat nps voto")
_DATE = _set("date time timestamp datetime datum fecha data month year at when day")
_WRITTEN = _set(
    "published publish publication posted created create creation submitted submission submit"
    " written reviewed completed recorded"
)
_OTHER_DATE = _set(
    "stay stayed visit visited travel trip experience updated update modified last edited start"
    " end relative description"
)
_DATE_FORMAT = _set("unix utc iso on dates epoch ms gmt local and millis since")
_BUSINESS = _set(
    "business hotel restaurant product app company place property listing venue brand chain shop"
    " item firm airline employer offering establishment facility attraction clinic drug course"
    " movie book game clothing seller merchant organization organisation bank cafe park entity"
    " application package unit etablissement restaurante empresa betrieb unternehmen produkt"
    " produit producto"
)
_BRANCH = _set("store branch outlet filiale sucursal dealership")
_ADDRESS = _set("address street adresse direccion")
_PLACE = _set("location city town site")
_ID = _set("id uuid guid code number no nr key")
_PRODUCT_ID = _set("asin sku gmap cid")

_VOCABULARY = (
    (_PERSON | _ASIDE | _BODY | _TITLE | _TRANSLATED | _PRO | _CON | _STARS | _RATING | _SCORE)
    | (_DATE | _WRITTEN | _BUSINESS | _BRANCH | _ADDRESS | _PLACE)
    | _set("review reviews name id unix display")
) - _set("pro con by ip")


def squash(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


@lru_cache(maxsize=8192)
def words(name: str) -> frozenset[str]:
    """`HotelName`, `hotel_name` and `HOTELNAME` give the same. A remark in brackets gives none."""
    plain = unicodedata.normalize("NFKD", re.sub(r"[(\[].*?[)\]]|(out of|/) ?\d+$", "", name[:200]))
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub("[\u0300-\u036f]", "", plain)).lower()
    found: set[str] = set()
    for word in re.findall(r"[^\W\d_]+", plain):
        found.update(_parts(word) or [word])
    return frozenset(found)


@lru_cache(maxsize=8192)
def _parts(word: str) -> tuple[str, ...]:
    """A run of known words, split; else nothing."""
    if word in _VOCABULARY:
        return (word,)
    for end in range(min(len(word), 15), 1, -1):
        if word[:end] in _VOCABULARY and (rest := _parts(word[end:])):
            return word[:end], *rest
    return ()


def _only(name: str, core: frozenset[str], beside: frozenset[str] = frozenset()) -> bool:
    found = words(name)
    return bool(found & core) and found <= core | beside | _NEUTRAL


def _rank(*tests: bool) -> int:
    """Higher for a better name, and 0 if no test holds."""
    return len(tests) - tests.index(True) if any(tests) else 0


def is_review(name: str) -> bool:
    return bool(words(name) & {"review", "reviews"})


def is_question(name: str) -> bool:
    asks = r"(q?\d+\W+)?(what|how|why|please|tell|any|anything|is there|do you|describe)\b.+ "
    return len(name) < 300 and (name.endswith("?") or bool(re.match(asks, name, re.IGNORECASE)))


def is_person(name: str) -> bool:
    """About the reviewer, unlike `customer_feedback` or `user_rating`."""
    found = words(name)
    if is_question(name):
        return bool(found & _set("name email phone address contact"))
    personal = bool(found & _PERSON) or ("name" in found and bool(found & _set("first last your")))
    return personal and not (text_rank(name) or stars_rank(name) or is_title(name))


def is_person_name(name: str) -> bool:
    return _only(name, _PERSON - _set("email mail phone ip"), _set("name title screen nick"))


def is_aside(name: str) -> bool:
    """The business's reply, a picture, a link or a server's error."""
    return bool(words(name) & _ASIDE) and not is_question(name)


def text_rank(name: str) -> int:
    reviewed = is_review(name) and not words(name) & _set("data info label")
    return _rank(
        _only(name, _BODY, _WRITER | _set("free open additional general other"))
        or (reviewed and words(name) <= _NEUTRAL | _WRITER | _LOOSE_BODY),
        _only(name, _LOOSE_BODY, _WRITER),
        squash(name) in _set("response responses answer openendedresponse surveyresponse"),
    )


def is_text(name: str) -> bool:
    return text_rank(name) > 2 or is_pro(name) or is_con(name)


def is_translation(name: str) -> bool:
    return _only(name, _TRANSLATED, _BODY)


def is_title(name: str) -> bool:
    return _only(name, _TITLE, _BODY)


def is_pro(name: str) -> bool:
    return _only(name, _PRO, _BODY)


def is_con(name: str) -> bool:
    return _only(name, _CON, _BODY)


def stars_rank(name: str) -> int:
    beside = _WRITER | _STARS | _RATING | _SCORE | _set("given numeric experience general")
    asked = words(name) & _set("overall recommend") or re.search(
        r"(rate|satisfied|how was).* (us|stay|visit|experience)\b", name, re.IGNORECASE
    )
    return _rank(
        _only(name, _STARS, beside | _set("number count num no")),
        _only(name, _set("overall"), beside),
        _only(name, _RATING, beside),
        _only(name, _SCORE, beside),
        bool(asked) and is_question(name) and "overall" in words(name),
        bool(asked) and is_question(name),
    )


def counts_stars(name: str) -> bool:
    return bool(words(name) & _STARS)


def date_rank(name: str) -> int:
    dated = _DATE | _DATE_FORMAT | _set("comment feedback survey rating")
    return _rank(
        _only(name, _WRITTEN, dated) or (is_review(name) and _only(name, _DATE, dated)),
        _only(name, _DATE, dated),
        _only(name, _DATE | _OTHER_DATE, dated | _WRITTEN),
        words(name) == {"response", "date"},
    )


def id_rank(name: str) -> int:
    owners = _set("review reviews comment feedback submission recommendation")
    return _rank(
        _only(name, _set("id uuid guid key"), owners) and bool(words(name) & owners),
        _only(name, _set("id uuid guid"), _set("response survey unique")),
    )


def business_rank(name: str) -> int:
    nouns = _BUSINESS | _BRANCH
    named = _set("name title nom nombre text")
    if is_review(name) and not words(name) & named - _set("title text"):
        return 0
    if is_question(name):
        return int("which" in words(name) and bool(words(name) & (nouns | {"location"})))
    wide = _set("brand chain company seller")
    return _rank(
        _only(name, _BUSINESS - wide, named | nouns | _set("location")) and not words(name) & wide,
        _only(name, _BRANCH, named | nouns),
        _only(name, _set("location site"), named) and "name" in words(name),
        _only(name, wide, named | nouns),
    )


def business_id_rank(name: str) -> int:
    nouns = _BUSINESS | _BRANCH | _set("location site google")
    found = words(name)
    return _rank(
        _only(name, _ID, nouns) and bool(found & _set("business place")),
        _only(name, _PRODUCT_ID, nouns | _set("id parent")) and "parent" in found,
        _only(name, _PRODUCT_ID, nouns | _ID),
        _only(name, _ID, nouns) and bool(found & nouns),
    )


def branch_rank(name: str) -> int:
    """Above 2 for a name that is surely about the business; `city` may be the reviewer's."""
    beside = _BUSINESS | _BRANCH | _PLACE | _set("name formatted line")
    owned = bool(words(name) & (_BUSINESS | _BRANCH | {"name"}))
    return _rank(
        _only(name, _BRANCH, beside),
        _only(name, _ADDRESS, beside),
        _only(name, _PLACE, beside) and owned,
        _only(name, _set("location site")),
        _only(name, _PLACE),
    )


def is_known(name: str) -> bool:
    """Whether a cell reads as the name of a column in a review file."""
    roles = (text_rank, stars_rank, date_rank, id_rank, business_rank, business_id_rank)
    if len(name) > 200 or re.match(r"\d+ ", name):
        return False
    sided = (is_pro(name) or is_con(name)) and not words(name) <= _set("good bad like")
    return (
        any(role(name) for role in roles)
        or sided
        or is_title(name)
        or is_person_name(name)
        or squash(name) == "name"
    )
