"""The Keras task. Its example in the manual, which trains and saves, runs in test_docs.py."""

import pytest
import toy
from helpers import FIXTURES

import tfner
from tfner.tasks import EntityTagger

SAVED = FIXTURES / "format-1"


@pytest.mark.parametrize("name", ["twinet", "brnn-cnn"])
def test_predict_gives_the_taggers_entities(name):
    texts = [f"{toy.SENTENCE} Ana Silva cooked paella.", "", "Lena Berg cooked <b>goulash</b>."]
    model = EntityTagger.from_preset(SAVED / name)
    found = model.predict(model.dataset(texts, batch_size=2), verbose=0)
    rows = zip(*(found[key] for key in ("document", "start", "end", "label", "score")), strict=True)
    wanted = [
        (number, e.start, e.end, model.labels.index(e.label), pytest.approx(e.score, abs=1e-3))
        for number, document in enumerate(tfner.load(SAVED / name, context="sentence").pipe(texts))
        for e in document.entities
    ]
    assert list(rows) == wanted and len(wanted) == 6


def test_wrong_examples_are_named():
    model = EntityTagger.from_preset(SAVED / "twinet")
    for spans, message in (([(0, 3, "PET")], "'PET'"), ([(0, 99, "COOK")], "leaves the text")):
        with pytest.raises(tfner.TfnerError, match=message):
            model.dataset([(toy.SENTENCE, spans)])
