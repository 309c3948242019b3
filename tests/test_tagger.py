"""The zoo's models on sentences of our own, and on the inputs that break taggers."""

import dataclasses
import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise

import pytest
from helpers import ENGLISH, ZOO_MODELS, named, run_python, spans
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree

import tfner
from tfner.languages import get_language

english = pytest.mark.parametrize("name", ENGLISH)
every_model = pytest.mark.parametrize("name", ZOO_MODELS)


def assert_alike(ours, theirs, tolerance=2e-4):
    assert list(map(spans, ours)) == list(map(spans, theirs))
    scores = [[entity.score for d in side for entity in d.entities] for side in (ours, theirs)]
    assert scores[0] == pytest.approx(scores[1], abs=tolerance)


@english
def test_english(zoo, name):
    document = zoo(name)("Maria Okafor left Lisbon on Friday. Siemens paid $4 million, up 12%.")
    assert named(document) == [
        ("Maria Okafor", "PERSON"),
        ("Lisbon", "GPE"),
        ("Friday", "DATE"),
        ("Siemens", "ORG"),
        ("$4 million", "MONEY"),
        ("12%", "PERCENT"),
    ]
    assert json.loads(json.dumps(document.to_dict()))["entities"][1] == {
        "text": "Lisbon",
        "label": "GPE",
        "start": 18,
        "end": 24,
        "score": pytest.approx(0.8, abs=0.2),
    }
    with pytest.raises(dataclasses.FrozenInstanceError):
        document.entities[0].label = "ORG"


@english
def test_chat_and_headlines(zoo, name):
    for recase in (str.lower, str.upper):
        text = recase("Angela Merkel flew to Paris on Monday")
        assert spans(zoo(name)(text)) == [(0, 13, "PERSON"), (22, 27, "GPE"), (31, 37, "DATE")]


def test_chinese_in_either_script(zoo):
    tagger = zoo("twinet-chinese")
    simplified = tagger("张伟昨天从广州飞往纽约，访问了联合国。")
    assert named(simplified) == [
        ("张伟", "PER"),
        ("广州", "LOC"),
        ("纽约", "LOC"),
        ("联合国", "ORG"),
    ]
    assert spans(tagger("張偉昨天從廣州飛往紐約，訪問了聯合國。")) == spans(simplified)
    (by_words,) = tagger.tag_tokens([["他", "去", "了", "上海", "。"]])
    assert (by_words.text, spans(by_words)) == ("他去了上海。", [(3, 5, "LOC")])


@english
@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("\u2600\ufe0f \U0001f680 \u200c Off to Lisbon.", [(14, 20)]),
        ("We toured New\r\nZealand by bus.", [(10, 22)]),
        ("\r\nIt rained in Oslo\r\n\r\n", [(15, 19)]),
        ("   Visit Rome.    Visit Rome.", [(9, 13), (24, 28)]),
        ("Flights to San\u00a0Diego \u00a0 resumed.", [(11, 20)]),
        ("From Bogota\u0301 to \u0130zmir.", [(5, 12), (16, 21)]),
        ("''Wait...\" they said in \u201cCairo\u201d.", [(25, 30)]),
        ("Nothing happened. " * 2000 + "Then Nairobi called.", [(36005, 36012)]),
        ("tea and " * 1500, []),
    ],
    ids=lambda value: ascii(value)[:25],
)
def test_offsets(zoo, name, text, places):
    assert [span[:2] for span in spans(zoo(name)(text))] == places


def test_chinese_offsets_and_widths(zoo):
    tagger = zoo("twinet-chinese")
    assert spans(tagger("\u3000\u3000他去了 上海\n开会。")) == [(6, 8, "LOC")]
    wide = "５㎏样品于２０１９年运抵广州"
    assert spans(tagger(wide)) == [(12, 14, "LOC")]
    assert spans(tagger("5㎏样品于2019年运抵广州")) == [(12, 14, "LOC")]
    assert spans(tagger(unicodedata.normalize("NFKC", wide)))[-1] == (13, 15, "LOC")


@every_model
def test_one_result_for_each_input(zoo, name):
    texts = ["Rain in Lima.", " \t\n", ""]
    assert [document.text for document in zoo(name).pipe(texts)] == texts
    assert list(zoo(name).pipe([])) == []
    assert [document.text for document in zoo(name).tag_tokens([[], ["a"]])] == ["", "a"]


def test_the_wrong_call_names_the_right_one(zoo):
    tagger = zoo("twinet-ontonotes")
    for value in (None, b"Lima", ["Lima"]):
        with pytest.raises(TypeError, match=r"tagger\.pipe"):
            tagger(value)
    with pytest.raises(TypeError, match=r"tagger\(text\)"):
        tagger.pipe("Lima")
    with pytest.raises(TypeError):
        tagger.tag_tokens(["Rain", "in", "Lima"])


@every_model
@given(
    text=st.text(st.characters(), max_size=30),
    filler=st.sampled_from(["Ana in Lima ", "王明在北京"]),
)
def test_any_unicode(zoo, name, text, filler):
    text = f"{text[:10]}{filler}{text[10:20]}{filler}{text[20:]}"
    entities = zoo(name)(text).entities
    assert all(text[e.start : e.end] == e.text == e.text.strip() != "" for e in entities)
    assert all(first.end <= second.start for first, second in pairwise(entities))
    assert all(0 <= entity.score <= 1 for entity in entities)


@every_model
def test_batch_threads_and_keras_all_equal_single(zoo, name):
    texts = [
        *get_language(zoo(name).language).sample_texts(),
        "Jordan signed.",
        "long " * 200 + "x" * 60,
    ]
    single = list(map(zoo(name), texts))
    assert sum(len(document.entities) for document in single) > 30
    assert_alike(list(tfner.load(name, threads=2).pipe(texts * 3)), single * 3)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tfner.load(name), texts)) == single
    # The zoo's graphs are int8, and context would drop an entity that rounding takes under its bar.
    in_keras = tfner.load(name, backend="keras", context="sentence")
    assert in_keras.model.count_params() > 100_000
    assert_alike(list(in_keras.pipe(texts)), list(zoo(name, context="sentence").pipe(texts)), 0.05)


def test_given_trees_are_used(zoo):
    tokens = ["We", "saw", "Maria", "Okafor", "."]
    texts = (
        "(S (NP (PRP We)) (VP (VBD saw) (NP (NNP Maria) (NNP Okafor))) (. .))",
        "(S (S (PRP We) (VP (VBD saw) (NNP Maria))) (S (NNP Okafor) (. .)))",
    )
    tagger = zoo("brnn-cnn-ontonotes")
    whole, torn, parsed = tagger.tag_tokens([tokens] * 3, [*map(Tree.fromstring, texts), None])
    assert named(whole) == named(parsed) == [("Maria Okafor", "PERSON")]
    assert ("Maria Okafor", "PERSON") not in named(torn)
    with pytest.raises(tfner.TfnerError, match="4 tokens"):
        tagger.tag_tokens([tokens[1:]], [Tree.fromstring(texts[0])])


def test_a_flat_tree_of_3000_leaves(zoo):
    clause = [("Rain", "NN"), ("fell", "VBD"), ("in", "IN"), ("Kenya", "NNP"), (";", ":")]
    tree = Tree("S", [Tree(tag, [word]) for word, tag in clause * 600])
    (document,) = zoo("brnn-cnn-ontonotes").tag_tokens([tree.leaves()], [tree])
    assert named(document) == [("Kenya", "GPE")] * 600


def test_pipe_is_lazy(zoo):
    endless = (f"Rain in Lima, {number}." for number in count())
    assert named(next(zoo("twinet-ontonotes").pipe(endless)))[0] == ("Lima", "GPE")


def test_tagging_imports_no_tensorflow_and_memory_levels_off():
    printed = run_python("""
import resource, sys, tfner
tagger = tfner.load("brnn-cnn-ontonotes")
for round in range(4):
    for _ in tagger.pipe(f"Zq{round}x{n} met w{round}y{n}." for n in range(5000)):
        pass
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
assert not {"tensorflow", "keras", "spacy"} & set(sys.modules)
""")
    peaks = list(map(int, printed.split()))
    assert peaks[-1] < 1.15 * peaks[1]


@every_model
def test_stacked_marks_take_linear_work(zoo, monkeypatch, name):
    """Normalizing sorts a stack of marks by insertion, so a call's work is its length squared."""
    work, normalize = [], unicodedata.normalize

    def counting(form, text):
        work.append(len(text) ** 2)
        return normalize(form, text)

    tagger, marks = zoo(name), 20_000
    monkeypatch.setattr(unicodedata, "normalize", counting)
    tagger("Ana Silva王" + "\u0301\u0316" * (marks // 2) + " left. Silva said so.").redact()
    assert 0 < sum(work) < 2000 * marks
