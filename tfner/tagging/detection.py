"""Which language a text is in. Unless it is clearly another, it is English.

py3langid takes a second to load, and takes a list of German names for German. So it is asked only
about running prose, and only if that has too many words that are not common English ones.
"""

import re
from functools import cache
from itertools import islice
from math import exp, sqrt

from tfner.storage.presets import PRESETS
from tfner.text.layout import Layout, plain_text
from tfner.text.scripts import letters_by_script

ENGLISH, CHINESE = "en", "zh"

_WINDOWS, _WINDOW = 4, 250  # characters; spread over the text, whose opening may be a header
_LONGEST_PAGE = 200_000  # characters of HTML that are searched for its text
_COMMON_WORDS = 50_000
_FEWEST_LETTERS, _FEWEST_WORDS = 8, 5
# English prose has a greater share of function words, and fewer of its letters in rare words.
_FUNCTION_SHARE, _RARE_SHARE, _MANY_RARE_WORDS = 0.16, 0.3, 5
_PROSE_SHARE = 0.2  # of all the words, that are in lower case and in phrases
_LEAST_CHANCE, _LEAST_ODDS = 0.4, 50  # of the likeliest language; the odds are against English
_FUNCTION_WORDS = frozenset(  # less those that other languages share, such as "in" and "was"
    """the The and of with that this This from you your are were has have had been would it It its
    he He she She his her they They their which who not but be is at for can my our""".split()
)
_FOREIGN_WORDS = frozenset(
    """der die das und ist nicht mit auf ein eine einen den dem nach bei aus im ich wir sich wurde
    el los las del que por con una para en y se le les des est et une dans pour qui sur avec au je
    il che di della sono nel ha uma com em os ao nie na jest w z och att som av det og til het een
    zijn ik dan yang""".split()
)
_PARTICLES = frozenset("al bin da das de del della den der di do dos du el la le van von".split())

_has_other_scripts = re.compile("[^\\x00-\u036f\u1e00-\u2bff]").search
_find_words = re.compile(r"\w\w+").findall
_WORD = r"[^\W\d_]++(?:['\u2019\u0300-\u036f-][^\W\d_]*+)*+"
_find_phrases = re.compile(rf"(?<![\w@#/.:=\\-]){_WORD}(?: {_WORD}){{2,}}+(?![\w(=])").findall


def detect_language(text: str) -> str:
    """An ISO 639 code. Short texts, tables, logs, lists of names and code count as English."""
    return evident_language(text) or ENGLISH


def evident_language(text: str) -> str:
    """The same, but nothing for a text that does not show its language."""
    if "</" in text:
        text = plain_text(text[:_LONGEST_PAGE], Layout()).text
    sample = _sample(text)
    words = sample.split()
    function_words = sum(map(_FUNCTION_WORDS.__contains__, words))
    if not sample.isascii() and _has_other_scripts(sample):
        # A few words of English may well name someone in another script.
        margin = 2 * _FEWEST_LETTERS if function_words else 0
        if language := _by_script(sample, margin):
            return language
    if len(words) < _FEWEST_WORDS:
        return ""
    return ENGLISH if function_words >= _FUNCTION_SHARE * len(words) else _by_prose(sample, words)


def _sample(text: str) -> str:
    if len(text) <= _WINDOWS * _WINDOW:
        return text
    step = len(text) // _WINDOWS
    windows = (text[first : first + _WINDOW] for first in range(0, _WINDOWS * step, step))
    return " | ".join(windows)


def _by_script(sample: str, margin: int) -> str:
    """Nothing, unless another script outweighs the Latin letters outside addresses."""
    letters = letters_by_script(sample)
    letters["Latin"] = 0
    ((script, count),) = letters.most_common(1)
    unaddressed = "".join(word for word in sample.split() if "/" not in word and "@" not in word)
    if count < _FEWEST_LETTERS or count <= letters_by_script(unaddressed)["Latin"] + margin:
        return ""
    if script == "Han" and 20 * letters["Kana"] < count:
        return CHINESE
    return _likeliest("".join(c for c in sample if c == " " or not c.isascii()))[0]


def _by_prose(sample: str, words: list[str]) -> str:
    phrases = (p.lower() if p.isupper() and p.count(" ") > 5 else p for p in _find_phrases(sample))
    prose = " ".join(phrases)
    lower_case = [w for w in _find_words(prose) if w.islower() and w not in _PARTICLES]
    if len(lower_case) < max(2, _PROSE_SHARE * sum(map(str.isalpha, words))):
        return ""
    rare = [word for word in lower_case if word not in _common_words()]
    if len("".join(rare)) <= _RARE_SHARE * len("".join(lower_case)):
        return ENGLISH
    # English has rare words too, so a few of them are not worth the load without another sign.
    has_sign = not (prose.isascii() and _FOREIGN_WORDS.isdisjoint(prose.lower().split()))
    if len(set(rare)) < (1 if has_sign else _MANY_RARE_WORDS):
        return ""
    language, chance, english_chance = _likeliest(prose)
    return language if chance >= max(_LEAST_CHANCE, _LEAST_ODDS * english_chance) else ""


def _likeliest(text: str) -> tuple[str, float, float]:
    """The language, its probability, and that of English."""
    import py3langid

    content = text.encode(errors="ignore")
    # Those with longer codes are mostly dialects, which only take probability from their kin.
    scores = {code: score for code, score in py3langid.rank(content) if len(code) == 2}
    best = max(scores, key=scores.__getitem__)
    # Naive Bayes grows too sure as a text grows longer.
    odds = {code: exp((s - scores[best]) / sqrt(len(content))) for code, s in scores.items()}
    total = sum(odds.values())
    return best, 1 / total, odds[ENGLISH] / total


@cache
def _common_words() -> frozenset[str]:
    with (PRESETS["glove-english"].folder / "words.txt").open(encoding="utf-8") as file:
        return frozenset(map(str.rstrip, islice(file, _COMMON_WORDS)))  # the commonest come first
