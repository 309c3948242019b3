import json
import shutil
import subprocess
from itertools import pairwise

import pytest
from helpers import ENGLISH, ROOT, named
from hypothesis import given
from hypothesis import strategies as st
from layout_cases import TEXTS, check_readings, python_reading, random_texts

from tfner.languages import get_language
from tfner.text.rewriting import rewrite

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs node")
READ_IN_JAVASCRIPT = """
import { json } from "node:stream/consumers";
import { sentenceSplitter } from "./tokenizer.js";
const { rules, texts } = await json(process.stdin);
const split = sentenceSplitter(rules);
const read = (text) => split(text).map((tokens) => tokens.map(
  ({ word, start, end }) => [word, ...[start, end].map((at) => [...text.slice(0, at)].length)]));
console.log(JSON.stringify(texts.map(read)));
"""


def javascript_readings(texts):
    english = get_language("en")
    rules = english.exported_rules(english.features[0])
    done = subprocess.run(
        ["node", "--input-type=module", "--eval", READ_IN_JAVASCRIPT],
        input=json.dumps({"rules": rules, "texts": texts}),
        cwd=ROOT / "export" / "web",
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return [[list(map(tuple, own)) for own in reading] for reading in json.loads(done.stdout)]


def sentences(text, language):
    separator = get_language(language).separator
    return [separator.join(words) for words, _ in get_language(language).read(text)]


def test_python_passes_the_cases():
    check_readings(map(python_reading, TEXTS))


@needs_node
def test_javascript_passes_the_cases():
    check_readings(javascript_readings(TEXTS))


@needs_node
def test_javascript_reads_random_text_as_python_does():
    texts = random_texts(1000)
    for text, reading in zip(texts, javascript_readings(texts), strict=True):
        assert reading == python_reading(text), text


@pytest.mark.parametrize("language", ["en", "zh", "es"])
def test_tokens_are_in_order_and_inside_the_text(language):
    for text in random_texts(500):
        edges = [
            edge for own in python_reading(text, language) for _, *both in own for edge in both
        ]
        assert all(start < end for start, end in zip(edges[::2], edges[1::2], strict=True)), text
        assert all(a <= b for a, b in pairwise([0, *edges, len(text)])), text


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        (
            "zh",
            "名单如下：\n于海\n陈静\n请准时参加。",
            ["名单如下：", "于海", "陈静", "请准时参加。"],
        ),
        ("zh", "代表团访问了南\n京。", ["代表团访问了南京。"]),
        ("zh", "南京\u3000苏州  杭州\n陈\u3000静", ["南京", "苏州", "杭州", "陈静"]),
        ("zh", "<p>**陈静**[1]见https://example.org/a，好。</p>", ["陈静见*，好。"]),
        ("es", "Ana Ruiz\nÁngel de la Peña", ["Ana Ruiz", "Ángel de la Peña"]),
        (
            "es",
            "Viajó por Nueva\nZelanda hasta Aus-\ntralia.",
            ["Viajó por Nueva Zelanda hasta Australia ."],
        ),
        ("ru", "Мы видели Нижний\nНовгород.", ["Мы видели Нижний Новгород ."]),
        ("ja", "東京\n大阪", ["東京", "大阪"]),
    ],
)
def test_other_languages(language, text, wanted):
    assert sentences(text, language) == wanted


@pytest.mark.parametrize("name", ENGLISH)
def test_entities_have_the_offsets_of_the_callers_string(zoo, name):
    text = (
        "To: Maria Okafor <maria@example.org>\n\nGuests:\nAnna Kowalski\nJames Brown\n\n"
        "<p>Ren&eacute; Dupont flew to **Por-\ntugal**[2] on 2024-02-29.</p>"
    )
    assert named(zoo(name)(text)) == [
        ("Maria Okafor", "PERSON"),
        ("Anna Kowalski", "PERSON"),
        ("James Brown", "PERSON"),
        ("Ren&eacute; Dupont", "PERSON"),
        ("Por-\ntugal", "GPE"),
        ("2024-02-29", "DATE"),
    ]


def test_chinese_places_on_lines_of_their_own(zoo):
    assert named(zoo("twinet-chinese")("南京\n杭州")) == [("南京", "LOC"), ("杭州", "LOC")]


@given(st.lists(st.sampled_from([*"[]()*_-/. \n\t", "x" * 70, "[a](b)", "1-2-2020", "a.bc/d"])))
def test_hints_change_no_rewrite(parts):
    text, rules = "\n" + "".join(parts * 3), get_language("en").layout.rewrites
    unhinted = [rule._replace(hint="") for rule in rules]
    assert rewrite(text, rules)[0] == rewrite(text, unhinted)[0]
