import io
import re
import sys
from itertools import combinations
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from helpers import ROOT, write

from tfner import Document, Entity
from tfner.cli import main
from tfner.labels import Meaning, Schema
from tfner.pictures import labels
from tfner.pictures.syntax import SYNTAX_LABELS
from tfner.pictures.trees import trees_html
from tfner.trees.binary import JudgedTree, Node

TEXT = "Ana Lima wrote <script>alert(1)</script> & \x1b[2J in Oslo."


def test_markup_stays_text(zoo, cli):
    document = zoo("brnn-cnn-ontonotes").explain(TEXT)
    pages = document.to_html(), cli("tag", "--text", TEXT, "--format", "html", "--trees")
    for page in pages:
        assert "<script" not in page and "&lt;script&gt;" in page
        assert "<mark" in page and "<svg" in page and ": GPE 0.9" in page.replace("1.00", "0.9")


def test_a_terminal_gets_our_colours_but_not_the_texts_commands(zoo, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.delenv("NO_COLOR", raising=False)
    zoo("twinet-ontonotes")(TEXT).show()
    assert "[GPE Oslo]\x1b[0m" in terminal.getvalue() and "\x1b[2J" not in terminal.getvalue()


def test_a_report_names_its_model_and_documents_and_counts_people(cli, tmp_path):
    files = [
        write(tmp_path / "a&b.txt", "Maria Okafor flew to Lima. Later, Mrs. Okafor spoke."),
        write(tmp_path / "c.txt", "Maria Okafor left."),
    ]
    page = cli("tag", *files, "--format", "html", "--model", "twinet-ontonotes")
    assert re.findall(r"<h2>.*[/\\](\S+) <small[^>]*>(\d)", page) == [
        ("a&amp;b.txt", "3"),
        ("c.txt", "1"),
    ]
    assert "4 entities in 2 documents, found by <b>twinet-ontonotes</b>" in page
    assert "Maria Okafor</bdi>&nbsp;<small>3<" in page
    assert labels.meaning("GPE") in page and '<html lang="en">' in page


def test_a_report_says_what_was_filtered_out(cli):
    filters = "--labels", "GPE,ORG", "--min-score", 0.25
    page = cli("tag", "--text", "Rain in Lima.", "--format", "html", *filters)
    assert "Only GPE, ORG were kept. Scores below 0.25 were left out." in page


def test_a_page_has_its_texts_language(zoo):
    assert '<html lang="zh">' in zoo("twinet-chinese")("王小明在北京。").to_html()


def test_a_report_that_was_stopped_keeps_its_warning(capsys, monkeypatch):
    for is_whole in (True, False):
        main(["tag", "--text", "Rain in Lima.", "--format", "html"])
        page = capsys.readouterr().out
        assert "Lima" in page and 'id="unfinished"' in page
        assert ("#unfinished { display: none }" in page) == is_whole
        monkeypatch.setattr(
            "tfner.tagging.index.Index.entries", Mock(side_effect=KeyboardInterrupt)
        )


def test_only_an_unsure_mark_looks_unsure_and_a_label_stays_text():
    entities = Entity("a", '"><i>', 0, 1, 0.69), Entity("b", "GPE", 2, 3, 0.7)
    page = Document("a b", entities).to_html()
    assert re.findall('<mark class="(.*?)"', page) == ["tfner unsure", "tfner"]
    assert "<i>" not in page


@pytest.mark.parametrize("line_end", "\r\f\v\x85\u2028")
def test_every_line_end_is_a_break(line_end, capsys):
    document = Document(f"Page one{line_end}Page two", ())
    document.show()
    assert "Page one\nPage two" in document.to_html()
    assert capsys.readouterr().out == "Page one\nPage two\n"


@pytest.mark.parametrize(
    ("text", "direction"),
    [("שלום, said Ana Lima.", "ltr"), ("IBM פתחה משרד בחיפה.", "rtl"), ("UN تفتح مكتبا", "rtl")],
)
def test_a_text_runs_the_way_that_most_of_its_letters_do(text, direction):
    assert re.findall('dir="(.*?)"', Document(text, ()).to_html()) == [direction]


def test_a_key_follows_the_models_schema():
    schema = Schema({"GUEST": Meaning.PERSON, "LAW": Meaning.VALUE})
    entities = Entity("Ana", "GUEST", 0, 3, 1), Entity("4b", "LAW", 4, 6, 1)
    document = Document("Ana 4b", entities, _schema=schema)
    for page in document.to_html(), document._repr_html_():
        assert "People" in page and "Dates, times or numbers" in page and "treaties" not in page


def test_the_manual_defines_every_label_and_no_two_share_a_colour(zoo):
    manual = (ROOT / "docs" / "reports.md").read_text("utf-8")
    for model in "twinet-ontonotes", "twinet-chinese":
        own = zoo(model).labels
        assert all(f"| {label} | {labels.meaning(label)} |" in manual for label in own)
        assert len({labels.colour(label) for label in (*own, "DRUG")}) == len(own) + 1


def drawn(page):
    svg = ElementTree.fromstring(re.search("<svg.*</svg>", page)[0])
    return svg, [text.text for text in svg.findall("{*}text")]


def test_a_node_says_what_it_lost_to():
    nodes = [
        Node("NP", 0, 2, 1, -1, 0, False),
        *(Node("N", i, i + 1, i, 0, 1, False) for i in (0, 1)),
    ]
    guesses = [("ORG", 0.8, 0.1), ("GPE", 0.9, 0.1), ("FAC", 0.3, 0.6)]
    _, texts = drawn(trees_html([JudgedTree(["Oslo", "Bank"], nodes, guesses)]))
    assert texts[2:] == [
        *("N: FAC 0.30", "lost to “no entity” 0.60"),
        *("N: GPE 0.90", "lost to ancestor ORG"),
        "NP: ORG 0.80",
    ]


def test_the_trees_key_explains_its_labels_and_why_a_mark_may_differ(zoo):
    tagger = zoo("brnn-cnn-ontonotes")
    page = tagger.explain("Ana Lima said that it rained.").to_html()
    assert "<b>NP</b> noun phrase" in page and "<b>SBAR</b> subordinate clause" in page
    assert "<b>PP</b>" not in page and "its sentence alone" in page
    tags = tagger.config.network.node_tags
    assert [tag for tag in tags if tag[0].isalpha() and tag not in SYNTAX_LABELS] == []


def test_a_long_tree_fits_the_page_with_every_word_and_entity(zoo):
    sentence = (
        "The head of the Central Bank of Chile , Ana Lima , told reporters in Oslo on Tuesday that "
        "Japanese and German banks had lent more than 4 billion euros to small farms and fishing "
        "firms since the end of last year ."
    )
    document = zoo("brnn-cnn-ontonotes").explain(sentence)
    svg, texts = drawn(document.to_html())
    _, _, width, height = map(int, svg.get("viewBox").split())
    assert width < 1100 and height < 800
    assert " ".join(texts).startswith(sentence)
    assert len(svg.findall("{*}rect[@stroke='#111']")) == len(document.entities)
    keys = "x", "y", "width", "height"
    boxes = [[int(box.get(key)) for key in keys] for box in svg.findall("{*}rect")]
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert x + w <= x2 or x2 + w2 <= x or y + h <= y2 or y2 + h2 <= y
