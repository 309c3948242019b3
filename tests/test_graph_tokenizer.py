import tensorflow as tf
from layout_cases import TEXTS, check_readings, python_reading, random_texts

from tfner.export import graph_tokenizer
from tfner.languages import get_language


@tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
def tokenize(texts):
    en = get_language("en")
    (words, documents, *edges), begins = graph_tokenizer.tokenize(texts, en.rules, en.layout)
    starts, ends = (graph_tokenizer.code_points(texts, documents, own) for own in edges)
    return documents, begins, words, starts, ends


def graph_readings(texts):
    readings = [[] for _ in texts]
    for document, begins, word, *offsets in zip(*(c.numpy() for c in tokenize(texts)), strict=True):
        if begins:
            readings[document].append([])
        readings[document][-1].append((word.decode(), *offsets))
    return readings


def test_the_cases_pass_and_nothing_is_logged(capfd):
    check_readings(graph_readings(TEXTS))
    assert "re2" not in capfd.readouterr().err


def test_the_graph_reads_random_text_as_python_does():
    texts = random_texts(1000)
    for text, reading in zip(texts, graph_readings(texts), strict=True):
        assert reading == python_reading(text), text


def test_spans_are_widened_to_what_is_unbreakable():
    texts = tf.constant(["é 7,50,000 or 3\ufe0f\u20e3", "", "1,5 x"])
    spans = [(0, 0, 2), (0, 3, 4), (0, 5, 14), (0, 15, 16), (2, 2, 3), (2, 4, 5)]  # in bytes
    columns = tf.unstack(tf.constant(spans, tf.int64), axis=1)
    kept, starts, ends = (c.numpy().tolist() for c in graph_tokenizer.whole_spans(texts, *columns))
    assert kept == [True, True, False, True, True, True]
    assert list(zip(starts, ends, strict=True)) == [(0, 2), (3, 14), (15, 22), (0, 3), (4, 5)]
    assert graph_tokenizer.whole_spans(texts, *(c[:0] for c in columns))[1].shape == [0]
