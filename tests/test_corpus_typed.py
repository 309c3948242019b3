"""Examples typed one to a line, with each entity marked in place."""

import pytest

from tfner.corpus.reading import read_corpus
from tfner.errors import TfnerError

FIRST = "[Sorrel](HERB) suits fish.\n"


def read(tmp_path, text):
    path = tmp_path / "examples.txt"
    path.write_bytes(text.encode())
    return [(s.text, [(s.text[a:b], label) for a, b, label in s.spans]) for s in read_corpus(path)]


def test_typed_examples_and_lines_with_no_entity(tmp_path):
    text = "\ufeffNothing here.\r\n\r\n🌿 Add [bay leaf ](HERB)and [dill](HERB).  \r\n"
    assert read(tmp_path, text) == [
        ("Nothing here.", []),
        ("🌿 Add bay leaf and dill.", [("bay leaf", "HERB"), ("dill", "HERB")]),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "As shown [1][2], it thrivs [sic] (in June).",
        "Read [the guide](https://example.org/herbs) or [this](notes.md).",
    ],
)
def test_ordinary_brackets_and_links_stay_text(tmp_path, line):
    assert read(tmp_path, FIRST + line)[1] == (line, [])


def test_a_backslash_makes_a_bracket_text(tmp_path):
    assert read(tmp_path, r"\[laughs\] Try [mint \[dried\]](HERB)") == [
        ("[laughs] Try mint [dried]", [("mint [dried]", "HERB")])
    ]


@pytest.mark.parametrize(
    "slip",
    "[dill] (HERB)|[dill(HERB)|dill](HERB)|[dill](HERB|[dill]HERB)|(dill)[HERB]|[dill]()|[](HERB)"
    "|[dill]{HERB}|[dill][HERB]|dill(HERB)|[dill]|[bay leaf]|[dill (HERB)]|{dill}(HERB)"
    "|[dill](HERB]|[[dill](HERB) oil](FOOD)|[dill](herb)|[dill](HERB."
    "|[oil]（HERB）|[oil: FOOD]|[oil](FOOD/HERB)".split("|"),
)
def test_a_slip_gets_an_error_with_its_line(tmp_path, slip):
    with pytest.raises(TfnerError, match=r"examples\.txt:3: "):
        read(tmp_path, f"{FIRST}\nAdd {slip} now.\n")
