import re

import pytest
from helpers import named, write

import tfner
from tfner.tagging.rules import RuleMatcher, read_rules


def found(rules, text):
    entities = RuleMatcher(read_rules(rules)).find(text)
    assert all(text[e.start : e.end] == e.text for e in entities)
    return [(entity.text, entity.label) for entity in entities]


def test_rules_win_over_the_model():
    rules = {"DRINK": ["Lima Sour"], "TICKET": [re.compile(r"T-\d+")]}
    tagger = tfner.load("twinet-ontonotes", rules=rules)
    wanted = [("Maria Okafor", "PERSON"), ("Lima Sour", "DRINK"), ("T-12", "TICKET")]
    document = tagger("Maria Okafor spilt a Lima Sour. See T-12.")
    assert (named(document), document.entities[1].score) == (wanted, 1.0)
    assert named(*tagger.tag_tokens([["A", "Lima", "Sour"]])) == [wanted[1]]
    assert tagger.labels[-2:] == ("DRINK", "TICKET")


def test_phrases_are_whole_words_however_they_are_spaced():
    rules = {"A": ["Fizzo", "Fizzo  Max", "Bo's Café", "C++"], "B": "可乐"}
    text = "\ud800  Fizzo\r\n Max, Fizzos, Fizzo Maxi, fizzo, "
    text += "Fizzo\n\nMax\tBo’s\xa0Cafe\u0301 C++17喝可乐吧"
    assert [name for name, _ in found(rules, text)] == [
        *("Fizzo\r\n Max", "Fizzo", "Fizzo", "Bo’s\xa0Cafe\u0301", "C++", "可乐")
    ]


def test_the_first_and_then_the_longest_wins():
    rules = {"A": ["a b"], "B": ["b c", re.compile(r" ?x \w+|q*")], "C": ["x"]}
    assert found(rules, "a b c x y") == [("a b", "A"), ("x y", "B")]


@pytest.mark.parametrize(
    "content",
    [
        'DRINK,Fizzo Max\nORG,"Oak, Ash"\n',
        "\ufeffLabel;Phrase\r\nDRINK;Fizzo Max\r\n;\r\nORG;Oak, Ash",
        "Our names\n\nname\ttype\tnote\nFizzo Max\tDRINK\tnew\nOak, Ash\tORG\n",
        "DRINK\tFizzo Max\nORG\tOak, Ash\n",
    ],
)
def test_files(content, tmp_path):
    rules = write(tmp_path / "rules.csv", content)
    assert found(rules, "Fizzo Max by Oak, Ash") == [("Fizzo Max", "DRINK"), ("Oak, Ash", "ORG")]


def test_a_column_named_pattern_holds_regular_expressions(tmp_path):
    rules = write(tmp_path / "a.csv", "Label,Pattern\nCASE,C-\\d+\n")
    assert found(rules, "See C-71.") == [("C-71", "CASE")]
    rules = write(tmp_path / "b.csv", 'label,phrase,pattern\nA,C++,\nB,,"x{2,3}"\n')
    assert found(rules, "C++ xxx") == [("C++", "A"), ("xxx", "B")]


def test_a_label_for_each_of_many_rows(tmp_path):
    rules = write(tmp_path / "a.csv", "".join(f"L{n},part {n}\n" for n in range(20_000)))
    assert found(rules, "Fit part 19999.") == [("part 19999", "L19999")]


def test_mistakes(tmp_path):
    for rules, message in [
        (write(tmp_path / "a.csv", "A,b\nFizzo Max,DRINK\n"), "line 2.* one word"),
        (write(tmp_path / "b.csv", "A,b\nORG,Oak, Ash\n"), "line 2.*quotes"),
        (write(tmp_path / "c.csv", "Org,b\nORG,c\n"), "line 2.* was Org"),
        (write(tmp_path / "d.csv", "label,phrase\n"), "no rules"),
        (write(tmp_path / "e.csv", "label,pattern\nA,b\nA,(c\n"), "line 3.* regular expression"),
        (tmp_path / "none.csv", "not a file"),
        ({"A": ["x"], "B": ["x"]}, "both A and B"),
        ({"A": [3]}, "not a string"),
        (["Fizzo"], "DRINK"),
    ]:
        with pytest.raises(tfner.TfnerError, match=message):
            tfner.load("twinet-ontonotes", rules=rules)
