"""`tfner.load()` with no name, and the warning of a named model."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle, islice

import pytest
from helpers import named, run_python
from nltk import Tree

import tfner
from tfner.storage.presets import PRESETS, Preset

ENGLISH, CHINESE = "Ines Prado left Lisbon on Friday.", "王小明昨天从北京飞往上海。"
GERMAN = "Ines Prado wohnt seit vielen Jahren mit ihrer Familie in Bremen."


@pytest.fixture
def no_multilingual(monkeypatch):
    find = Preset.find
    monkeypatch.setattr(Preset, "find", lambda self: None if self.package else find(self))


def test_each_document_has_its_own_model_and_its_place(zoo, log):
    tagger = tfner.load()
    texts = [ENGLISH, CHINESE, "", CHINESE * 300, ENGLISH * 900, CHINESE]
    results = list(tagger.pipe(((text, n) for n, text in enumerate(texts)), as_tuples=True))
    assert [number for _, number in results] == list(range(len(texts)))
    assert [d.to_dict()["language"] for d, _ in results] == ["en", "zh", "en", "zh", "en", "zh"]
    for document, _ in results:
        own = zoo("twinet-chinese" if document.language == "zh" else "twinet-english")
        assert named(document) == named(own(document.text))
        assert tagger.config_of(document) == own.config
    (notice,) = log.messages
    assert "twinet-chinese" in notice and "non-commercial" in notice
    assert {"PERSON", "GPE", "PER"} <= set(tagger.labels)


def test_it_is_lazy_and_can_be_shared_and_pickled():
    tagger = tfner.load(rules={"PLACE": ["北京", "Lisbon"]})
    with ThreadPoolExecutor(2) as pool:
        wanted = list(pool.map(tagger, [CHINESE, ENGLISH, CHINESE]))
    assert all(any(e.label == "PLACE" for e in document.entities) for document in wanted)
    copy = pickle.loads(pickle.dumps(tagger))
    endless = copy.pipe(cycle([CHINESE, ENGLISH]))
    assert list(map(named, islice(endless, 3))) == list(map(named, wanted))


def test_tokens_and_trees(zoo, log):
    tagger = tfner.load()
    english, chinese = tagger.tag_tokens([ENGLISH.split(), ["王小明", "去", "北京"]])
    assert (english.language, chinese.language, chinese.text) == ("en", "zh", "王小明去北京")
    log.clear()
    parser = zoo("brnn-cnn-ontonotes")
    assert tagger.explain(ENGLISH).to_html() == parser.explain(ENGLISH).to_html()
    given = [["Ines", "left"]], [Tree.fromstring("(S (NP (NNP Ines)) (VP (VBD left)))")]
    assert tagger.tag_tokens(*given) == parser.tag_tokens(*given)
    (notice,) = log.messages
    assert "brnn-cnn-ontonotes" in notice and "non-commercial" in notice


def test_another_language_goes_to_the_multilingual_model(monkeypatch, zoo):
    stand_in = replace(PRESETS["twinet-multilingual"], name="twinet-ontonotes")
    monkeypatch.setitem(PRESETS, "twinet-multilingual", stand_in)
    document = tfner.load()(GERMAN)
    assert (document.language, document) == ("de", zoo("twinet-ontonotes")(GERMAN))


def test_a_missing_package_is_named_and_loses_no_other_document(no_multilingual):
    tagger, refused = tfner.load(), []
    documents = tagger.pipe([ENGLISH, GERMAN])
    assert next(documents).text == ENGLISH
    with pytest.raises(tfner.TfnerError, match="German needs twinet-multilingual.*pip install"):
        next(documents)
    pairs = [(ENGLISH, 1), (GERMAN, 2), (ENGLISH, 3)]
    done = tagger.pipe(pairs, as_tuples=True, on_error=lambda _, pair: refused.append(pair))
    assert ([number for _, number in done], refused) == ([1, 3], [pairs[1]])


@pytest.mark.parametrize(
    ("name", "own", "other", "language"),
    [
        ("twinet-english", ENGLISH, GERMAN, "German"),
        ("twinet-english", ENGLISH, "Вчера в Лиме весь день шёл дождь.", "Russian"),
        ("twinet-chinese", CHINESE, ENGLISH, "English"),
    ],
)
def test_a_named_model_is_used_with_one_warning(log, name, own, other, language):
    tagger = tfner.load(name)
    list(tagger.pipe([own, "OK", ""]))
    assert log.messages == []
    assert {document.language for document in tagger.pipe([other] * 3)} == {tagger.language}
    (warning,) = log.messages
    assert f"looks like {language}" in warning


def test_english_opens_nothing_else():
    code = f"import sys, tfner; tfner.load()({ENGLISH!r}); print(*sys.modules)"
    assert {"py3langid", "pycountry", "rjieba", "tokenizers"}.isdisjoint(run_python(code).split())
