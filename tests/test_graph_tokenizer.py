import tensorflow as tf
from layout_cases import TEXTS, check_readings, python_reading, random_texts

from tfner.export import graph_tokenizer
from tfner.languages import get_language


@tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
def tokenize(texts):
    (words, documents, *edges), begins = graph_tokenizer.tokenize(texts, get_language("en").rules)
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
