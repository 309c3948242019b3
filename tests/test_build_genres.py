"""The readers of the six genres' sources, on invented text in each corpus's own layout."""

import json

import pytest
from helpers import write

from benchmarks.build_genres.__main__ import GENRES, build
from benchmarks.build_genres.rejoining import Sentence, rejoin


def built(genre, sources, split):
    records = map(json.loads, build(GENRES[genre], sources, split).splitlines())
    return [
        (r["text"], [(r["text"][s["start"] : s["end"]], s["label"]) for s in r["spans"]])
        for r in records
    ]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ('" No , " she said ( twice ) .', '"No," she said (twice).'),
        ("It is n't Ana 's 10 - day , $ 5 pass", "It isn't Ana's 10-day, $5 pass"),
        ("“ Ana ’ s friends ’ boat ”", "“Ana’s friends’ boat”"),
    ],
)
def test_tokens_become_running_text(tokens, text):
    assert rejoin([Sentence(tokens.split(), [])])["text"] == text


def test_fiction_has_the_outermost_proper_names_without_honorifics(tmp_path):
    mentions = [
        "0\t0\t0\t5\tthe old Mrs. Vane of Lund\tPER\tPROP",
        "0\t5\t0\t5\tLund\tGPE\tPROP",
        "1\t0\t1\t1\tHer cook\tPER\tNOM",
        "1\t3\t1\t3\tOslo\tGPE\tPROP",
        "1\t5\t1\t6\tVane Hall\tFAC\tPROP",
    ]
    book = tmp_path / "litbank/coref/tsv/1_brat.ann"
    write(book, "".join(f"MENTION\tT1\t{row}\n" for row in mentions) + "COREF\tT1\tVane-0\n")
    write(
        book.with_suffix(".txt"), "the old Mrs. Vane of Lund .\nHer cook left Oslo for Vane Hall\n"
    )
    ((_, names),) = built("fiction", tmp_path, "dev")
    assert names == [("Vane of Lund", "PER"), ("Oslo", "LOC")]


def test_legal_has_the_opening_of_every_third_filing(tmp_path):
    firms = 'Acme,I-BUSINESS\n",",I-BUSINESS\nInc.,I-BUSINESS\nBolt,B-BUSINESS\nAct,I-MISCELLANEOUS'
    filings = [f"-DOCSTART-,O\n,O\n{n},O\n{firms}\n,O\n" + "x,O\n,O\n" * 1600 for n in range(5)]
    write(tmp_path / "E-NER-Dataset/all.csv", "".join(filings))
    rest, names = "\n\nx" * 1494, [("Acme, Inc.", "ORG"), ("Bolt", "ORG")]
    wanted = [(f"{n} Acme, Inc. Bolt Act{rest}", names) for n in (1, 4)]
    assert built("legal", tmp_path, "test") == wanted


def test_finance_has_an_article_a_document(tmp_path):
    rows = "gold_label,gold_token,doc_idx,sent_idx 1,Ana,7,0 2,Ruiz,7,0 6,Acme,7,1 3,Lima,9,0"
    write(tmp_path / "finer-ord/val.csv", rows.replace(" ", "\n"))
    assert built("finance", tmp_path, "dev") == [
        ("Ana Ruiz Acme", [("Ana Ruiz", "PER"), ("Acme", "ORG")]),
        ("Lima", [("Lima", "LOC")]),
    ]


def test_social_has_a_tweet_a_document(tmp_path):
    rows = "Ana\t-\t-\tB-PER\n!!\t-\t-\tO\n\nDanes\t-\t-\tB-MISC\n"
    write(tmp_path / "TweebankNLP/Tweebank-NER-v1.0/test.bio", rows)
    assert built("social", tmp_path, "test") == [("Ana!!", [("Ana", "PER")]), ("Danes", [])]
