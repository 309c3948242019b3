import pytest

from tfner.languages import chinese, get_language
from tfner.text.characters import normalize
from tfner.text.run_on import MAX_SENTENCE_TOKENS


def split(text, language="en"):
    return [
        " ".join(text[a:b] for a, b in own) for own in get_language(language).split_sentences(text)
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("She didn't see Ana's co-op.", ["She did n't see Ana 's co-op ."]),
        (
            "A Lima-based firm paid $1,200.50 (3.5%).",
            ["A Lima - based firm paid $ 1,200.50 ( 3.5 % ) ."],
        ),
        ("AT&T cannot buy and/or sell", ["AT&T can not buy and / or sell"]),
        ("Write to a.b@example.org now", ["Write to a.b@example.org now"]),
        ('"Go!" he said. "Now."', ['" Go ! " he said .', '" Now . "']),
        ("A title\n\nthen text", ["A title", "then text"]),
        ("We toured New\r\nZealand", ["We toured New Zealand"]),
        ("It bought Acme Inc. The deal closed.", ["It bought Acme Inc .", "The deal closed ."]),
        (
            "Dr. Lee of Acme Corp. left the U.S. on Jan. 5. She flew home.",
            ["Dr. Lee of Acme Corp. left the U.S. on Jan. 5 .", "She flew home ."],
        ),
        (" \t\n\u200c", []),
    ],
)
def test_english(text, wanted):
    assert split(text) == wanted


def test_chinese_sentences_keep_their_closing_quotes():
    assert split("他说：“好。”\u3000走吧！", "zh") == ["他 说 ： “ 好 。 ”", "走 吧 ！"]


def test_chinese_folds_script_width_and_case():
    assert "".join(map(chinese.fold, "廣州２Ａb")) == "广州2ab"
    assert chinese.word_places(list("我在北京")) == [0, 0, 1, 3]


@pytest.mark.parametrize(
    "forms", [('"', "``", "''", "“", "”"), ("(", "-LRB-", "（"), ("á", "a\u0301")]
)
def test_forms_look_up_alike(forms):
    assert len(set(map(normalize, forms))) == 1


def test_a_run_on_sentence_is_cut_outside_names_and_loses_nothing():
    text = "we met Maria de la Cruz Okafor and then walked on to " * 100
    pieces = split(text)
    assert " ".join(pieces) == text.strip()
    assert max(len(piece.split()) for piece in pieces) <= MAX_SENTENCE_TOKENS
    assert sum(piece.count("Maria de la Cruz Okafor") for piece in pieces) == 100


@pytest.mark.parametrize("code", ["en", "es"])
def test_ascii_text_splits_as_it_does_beside_other_characters(code):
    language = get_language(code)
    text = " ".join(get_language("en").sample_texts()).encode("ascii", "ignore").decode()
    assert (
        language.tokenize(text) == language.tokenize(f"{text}\n\nЖ")[: len(language.tokenize(text))]
    )
