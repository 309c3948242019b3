import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from tfner.export import graph_tokenizer
from tfner.languages import get_language

PIECES = [
    *" \n.!\"')-$1aA’é\u200c",
    " ",
    "The",
    "Inc.",
    "U.S.",
    "n't",
    "'s",
    "cannot",
    "\r\n",
    "5.",
    "co-",
]
graph_tokenize = tf.function(
    lambda texts: graph_tokenizer.tokenize(texts, get_language("en").rules),
    input_signature=[tf.TensorSpec([None], tf.string)],
    autograph=False,
)


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_the_graph_tokenizer_equals_pythons(text):
    tokens, begins = graph_tokenize([text, "."])
    ours = [
        (word.decode(), first)
        for word, first in zip(tokens.words.numpy(), begins.numpy(), strict=True)
    ]
    sentences = get_language("en").split_sentences(text)
    assert ours[:-1] == [(text[a:b], not n) for own in sentences for n, (a, b) in enumerate(own)]


def test_the_graph_tokenizer_logs_nothing(capfd):
    graph_tokenize(get_language("en").sample_texts())
    assert "re2" not in capfd.readouterr().err
