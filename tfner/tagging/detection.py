"""Which language a text is in. Unless it is clearly another, it is English.

py3langid takes a second to load, and takes a list of German names for German. So it is asked only
about running prose or the sentences of a letter, and only if those have too many words that are not
common English ones.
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
_LETTER_SHARE = 0.5  # a letter has few words, so more of their characters must be foreign
# A short text fits several languages of its script, and one of them is written far more often.
_PRIOR_ODDS = {"ar": 3, "hi": 3, "ru": 3}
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
_find_greeting = re.compile(r"(?m)^[^\W\d_a-z][^\n]{0,50}(?:[,!]| \w+:)[ \r]*\n").search
_find_punctuated_lines = re.compile(r"(?m)^\w[^\n]*[,:.!?](?=[ \r]*$)").findall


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
    if function_words >= _FUNCTION_SHARE * len(words):
        return ENGLISH
    # A single one may be a word of another language too, as "is" is of Dutch.
    as_letter = _as_letter(sample) if function_words < 2 else ""
    return as_letter or _by_prose(sample, words)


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
    lower_case = _lower_case_words(prose)
    if len(lower_case) < max(2, _PROSE_SHARE * sum(map(str.isalpha, words))):
        return ""
    rare = [word for word in lower_case if word not in _common_words()]
    if _share(rare, lower_case) <= _RARE_SHARE:
        return ENGLISH
    # English has rare words too, so a few of them are not worth the load without another sign.
    has_sign = not (prose.isascii() and _FOREIGN_WORDS.isdisjoint(prose.lower().split()))
    if len(set(rare)) < (1 if has_sign else _MANY_RARE_WORDS):
        return ""
    return _if_clear(prose)


def _as_letter(sample: str) -> str:
    """By its greeting, sentences and closing. Unlike a signature's lines, these end in a mark."""
    lines = _find_punctuated_lines(sample) if _find_greeting(sample) else []
    if not any(line[-1] in ".!?" and any(map(str.islower, line.split())) for line in lines):
        return ""  # names alone make no sentence
    # Elsewhere than at the start of a line, a capital may be that of a name.
    prose = " ".join(line[0].lower() + line[1:] for line in lines)
    words = _lower_case_words(prose)
    foreign = [w for w in words if w in _FOREIGN_WORDS or w not in _common_words()]
    is_foreign = len(set(foreign)) > 1 and _share(foreign, words) > _LETTER_SHARE
    # Once it is known not to be English, its signature helps to tell which language it is in.
    return _likeliest(sample)[0] if is_foreign and _if_clear(prose) else ""


def _lower_case_words(prose: str) -> list[str]:
    return [word for word in _find_words(prose) if word.islower() and word not in _PARTICLES]


def _share(some: list[str], words: list[str]) -> float:
    return len("".join(some)) / len("".join(words))


def _if_clear(prose: str) -> str:
    language, chance, english_chance = _likeliest(prose)
    return language if chance >= max(_LEAST_CHANCE, _LEAST_ODDS * english_chance) else ""


def _likeliest(text: str) -> tuple[str, float, float]:
    """The language, its probability, and that of English."""
    import py3langid

    content = text.encode(errors="ignore")
    # Those with longer codes are mostly dialects, which only take probability from their kin.
    scores = {code: score for code, score in py3langid.rank(content) if len(code) == 2}
    top = max(scores.values())
    # Naive Bayes grows too sure as a text grows longer.
    odds = {code: exp((s - top) / sqrt(len(content))) for code, s in scores.items()}
    for code, prior in _PRIOR_ODDS.items():
        odds[code] *= prior
    best, total = max(odds, key=odds.__getitem__), sum(odds.values())
    return best, odds[best] / total, odds[ENGLISH] / total


@cache
def _common_words() -> frozenset[str]:
    with (PRESETS["glove-english"].folder / "words.txt").open(encoding="utf-8") as file:
        return frozenset(map(str.rstrip, islice(file, _COMMON_WORDS)))  # the commonest come first
