"""Bare verdicts: reviews such as "Good" or "Never again", which name no aspect.

A review is bare if every word of it is in a closed vocabulary. Any other word may be an aspect, so
a rare way to say "good" is missed, and no complaint is ever discounted.
"""

import re

# Longer than this, a review says something.
MAX_CHARACTERS = 160

_VERDICTS = """
    good great nice fine ok okay okey k alright decent average mediocre meh excellent exellent
    amazing awesome wonderful fantastic fabulous fab superb super perfect perfection brilliant
    outstanding exceptional incredible terrific lovely cool best better top notch class solid
    phenomenal spectacular stellar magnificent marvelous marvellous splendid gem winner wow gud gr8
    bad worse worst poor terrible horrible horrid horrendous awful dreadful atrocious appalling
    lousy pathetic rubbish crap crappy sucks sucked suck disaster nightmare ugh boo
    disappointing disappointed disappointment disappoint disappoints satisfied satisfactory
    unsatisfied dissatisfied happy unhappy pleased pleasant unpleasant impressed unimpressed
    impressive overrated underrated acceptable unacceptable special favorite favourite fave
    love loved loving like liked hate hated enjoy enjoyed enjoyable recommend recommended
    recommendable avoid beware thanks thank thx complaints problems issues comment comments
"""
_WHOLE = """
    place spot one experience visit stay time times trip job work choice stuff everything nothing
    thing things overall business company establishment hotel motel inn resort hostel restaurant
    cafe café bar pub diner joint store shop branch outlet product app clinic star stars rating
"""
_FILLERS = """
    a an the this that it its i we my our you your me us is was are were am be been will would wont
    wouldnt do does did dont doesnt didnt cant cannot can could couldnt had have has not no never
    ever again always very so too really just quite pretty rather absolutely simply totally truly
    highly definitely certainly much more most all at as to of in on for and but yes out here there
    back go going come coming return returning try must well done keep up away what such usual
    thumbs five four three two zero ten far wasnt isnt ill im ive id thats say enough
"""
_WORD = re.compile(r"[^\W_]+")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_VOCABULARY = frozenset(f"{_VERDICTS} {_WHOLE} {_FILLERS}".split())
# Made of those words, and yet about an aspect.
_ASPECT = re.compile(r"\b(on time|no time|too cool|the bar)\b|(nt|not) work\b")
_PRICE = re.compile("[$€£💰💸]")


def is_bare(text: str) -> bool:
    """Emoji and ratings alone, such as "10/10", are bare too."""
    if len(text) > MAX_CHARACTERS or _PRICE.search(text):
        return False
    words = _WORD.findall(text.casefold().replace("'", "").replace("’", ""))
    return all(map(_known, words)) and not _ASPECT.search(" ".join(words))


def _known(word: str) -> bool:
    spellings = {word, _DRAWN_OUT.sub(r"\1", word), _DRAWN_OUT.sub(r"\1\1", word)}
    return word.isdecimal() or not _VOCABULARY.isdisjoint(spellings)
