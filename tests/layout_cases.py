"""The cases that every reader of text must pass. A reading is a list of sentences, each a list of
(word, start, end), with offsets in code points."""

import random
import tomllib

from helpers import FIXTURES

from tfner.languages import get_language

CASES = tomllib.loads((FIXTURES / "layout.toml").read_text("utf-8"))
TEXTS = [case["text"] * case.get("times", 1) for case in CASES.values()]

_PIECES = [
    *" \n\r\t\f.!,:\"')-$1aA’é\u200c\u00a0\u00ad😀²中*_`|>#[]/",
    *"The Inc. U.S. n't 's cannot 5. co- of New Mei Lin went home. May based".split(),
    *"To: ** [3] ](a) \x1b[0m \x1b] 9:30".split(),
    *"<b> </b> <p> <!-- --> </a><a> &amp; &#x41; &#10; www. a.org http:// a@b.org 1/2/2020".split(),
    *[
        "\r\n",
        "   ",
        "-\n",
        " ",
        " ",
        " ",
        "\n",
        "\n",
        "\n",
        "Kestrel Shipping and Oslo",
        "so we all saw",
    ],
]


def random_texts(count):
    generator = random.Random(0)
    short = ["".join(generator.choices(_PIECES, k=generator.randrange(50))) for _ in range(count)]
    words = [["Mei", "Lin", "of", ",", "5"], ["Mei"] * 40 + ["went", "<b>é</b>", ";"]]
    words.append(["so", "we", "a", "saw", "5", "Mei", "it.", "j.", "x.y", 'no."', "(é)!", "\n\n"])
    return short + [" ".join(generator.choices(own, k=900)) for own in words * 3]


def python_reading(text, language="en"):
    return [
        [(word, *own) for word, own in zip(words, offsets, strict=True)]
        for words, offsets in get_language(language).read(text)
    ]


def check_readings(readings):
    """`readings` has one for each of TEXTS."""
    for (name, case), text, reading in zip(CASES.items(), TEXTS, readings, strict=True):
        if "lengths" in case:
            assert list(map(len, reading)) == case["lengths"], name
        else:
            assert [" ".join(word for word, *_ in own) for own in reading] == case["sentences"], (
                name
            )
        for word, start, end in (token for own in reading for token in own):
            assert text[start:end] == case.get("sources", {}).get(word, word), name
