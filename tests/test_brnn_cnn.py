"""The whole network against the paper's equations, written node by node."""

import keras
import numpy as np
import onnx
import pytest
import tensorflow as tf
from nltk import Tree
from test_layers import assert_same_with_gradients, randomize

from tfner.architectures.brnn_cnn.decoding import ancestors_win
from tfner.architectures.brnn_cnn.export import ServingInputs, listed_in_onnx
from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.nodes import node_batch, node_table
from tfner.architectures.brnn_cnn.predictor import TreePredictor
from tfner.architectures.brnn_cnn.settings import TreeConfig
from tfner.corpus.schemes import tags_to_spans
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.export.onnx_graphs import to_onnx
from tfner.features.tags import tag_names
from tfner.features.vectors import WordTable
from tfner.languages import get_language
from tfner.models import BRNNCNN, Twinet
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.loading import keras_run
from tfner.networks.network import Network, int_spec
from tfner.onnx_backend import onnx_run
from tfner.pictures.verdicts import verdicts
from tfner.resources import Resources, onnx_runs
from tfner.storage.zoo import resolve
from tfner.text.spans import Span
from tfner.trees.binary import binarize

TREES = [
    Tree.fromstring(text)
    for text in (
        "(S (NP (NN senator) (NNP Edward) (NNP Kennedy)) (VP (VBD spoke)) (. .))",
        "(NP (NNP Lima))",
        "(S (NP (NNP Lima)) (VP (VBD spoke) (NP (NN senator))))",
    )
]
TAGS = [".", "NN", "NNP", "NP", "S", "VBD", "VP"]
TABLE = WordTable.from_vectors(["senator", "edward", "lima"], np.eye(3, dtype="float32"))
WORDS = WordVectorPreprocessor(get_language("en"), TABLE)
LEXICON = Lexicon([["edward kennedy"], [], ["lima"]])
UNITS, LAYERS = 3, 2


def featurize(trees):
    words = WORDS([tree.leaves() for tree in trees], "capitalization")
    ids = {tag: number for number, tag in enumerate(TAGS, 1)}
    nodes = node_batch(node_table(list(map(binarize, trees)), ids), words, LEXICON)
    return {k: tf.constant(v) for k, v in (words.arrays | nodes.arrays).items()}, nodes.places


@pytest.fixture(scope="module")
def model():
    sizes = {"units": UNITS, "layers": LAYERS, "character_filters": (2, 2), "trainable_words": 3}
    model = BRNNCNN(["PERSON", "GPE"], 3, TAGS, **sizes)
    model.build()
    randomize(model)
    model.tag_part.assign(model.tag_part / 10)
    return model


def plain_logits(model, tree):
    inputs, _ = featurize([tree])
    words = tf.gather(model.embed(inputs), inputs["words"][0])
    nodes = binarize(tree)
    children = [[j for j, n in enumerate(nodes) if n.parent == i] for i in range(len(nodes))]

    def family(i):
        row = children[nodes[i].parent] if i else [0]
        return i, row[0] if row[0] != i else None, row[-1] if row[-1] != i else None

    def raw(i):
        """Section 3.3's vector, times the first layers' weights."""
        phrase = " ".join(tree.leaves()[nodes[i].start : nodes[i].end]).lower()
        tags = [
            0 * tf.ones(len(TAGS))
            if j is None
            else 10 * tf.one_hot(TAGS.index(nodes[j].label), len(TAGS))
            for j in family(i)
        ]
        heads = [0 * words[0] if j is None else words[nodes[j].head] for j in family(i)]
        own = words[nodes[i].start] * (not children[i])
        bits = [float(phrase in listed) for listed in LEXICON.phrases]
        vector = tf.concat([*tags, *heads, own, bits, tf.reduce_mean(words, 0)], 0)
        blocks = [*tf.unstack(model.tag_part, axis=1), *tf.split(model.word_part.kernel, 4, 1)]
        weights = tf.concat([*blocks, model.lexicon_part.kernel, model.mean_part.kernel], 0)
        return vector[None] @ weights + model.mean_part.bias

    def hidden(side, layer, i):  # equations 1 and 2
        linked = children[i] if side == 0 else [nodes[i].parent] * (i > 0)
        summed = sum((hidden(side, layer, j) for j in linked), tf.zeros([1, UNITS]))
        if layer:
            below = model.deeper[side * (LAYERS - 1) + layer - 1](hidden(side, layer - 1, i))
        else:
            below = tf.split(raw(i), 2, 1)[side]
        return tf.nn.relu(below + summed @ model.sweeps[side * LAYERS + layer].kernel)

    states = {i: hidden(0, LAYERS - 1, i) + hidden(1, LAYERS - 1, i) for i in range(len(nodes))}
    states[None] = tf.zeros([1, UNITS])
    rows = [tf.concat([states[j] for j in family(i)], 1) for i in range(len(nodes))]
    return model.projection(tf.concat(rows, 0))  # equation 3


def test_a_batch_equals_the_recursion_on_each_tree_with_gradients(model):
    inputs, places = featurize(TREES)
    assert_same_with_gradients(
        lambda: tf.gather(model(inputs), places),
        lambda: tf.concat([plain_logits(model, tree) for tree in TREES], 0),
        model.trainable_weights,
    )


def test_models_save_and_load_with_keras(model, tmp_path):
    inputs, _ = featurize(TREES)
    for network in (model, Twinet(["X"], 3, units=4)):
        own = {spec.name: inputs[spec.name] for spec in network.input_specs()}
        output = network(own)
        network.save(tmp_path / "model.keras")
        np.testing.assert_array_equal(
            keras.saving.load_model(tmp_path / "model.keras")(own), output
        )


def test_graphs_and_python_find_the_same_entities():
    folder = resolve("brnn-cnn-ontonotes")
    resources = Resources.read(folder)
    runs, sentences = onnx_runs(folder, resources.config), get_language("en").sample_tokens()
    by_graphs, in_python = (
        resources.predictor(own).predict(sentences, [None] * len(sentences))
        for own in (runs, {stem: runs[stem] for stem in runs.keys() - {"nodes"}})
    )
    assert "nodes" in runs and any(found.spans for found in by_graphs)
    assert by_graphs == in_python


def highest_entities(nodes, classes):
    """The paper's rule, by following each node's parents."""

    def is_hidden(node):
        return node.parent >= 0 and (classes[node.parent] or is_hidden(nodes[node.parent]))

    return [n for n, node in enumerate(nodes) if classes[n] and not is_hidden(node)]


class Decoding(Network):
    def input_specs(self):
        specs = [int_spec("words", None, None), int_spec("node_spans", None, 3)]
        return [*specs, tf.TensorSpec([None, 3], name="probabilities")]

    def infer(self, inputs):
        return ancestors_win(inputs, inputs["probabilities"])


def test_ancestors_win_in_every_runtime():
    labels, trees, rng = ("A", "B"), list(map(binarize, TREES)), np.random.default_rng(0)
    config = TreeConfig(labels=labels, vector_size=3, node_tags=tuple(TAGS))
    graphs = keras_run(Decoding()), onnx_run(to_onnx(Decoding()).SerializeToString())
    inputs, places = featurize(TREES)
    arrays = {name: values.numpy() for name, values in inputs.items()}
    predictor = TreePredictor(lambda _: arrays, labels, config, WORDS, LEXICON, None).explaining()
    for share in np.linspace(0, 1, 30):
        classes = [rng.integers(1, 3, len(t)) * (rng.random(len(t)) < share) for t in trees]
        by_depth = np.concatenate(classes)[np.argsort(places)]
        arrays["probabilities"] = np.eye(3, dtype="float32")[by_depth]
        predictions = predictor.predict([tree.leaves() for tree in TREES], trees)
        tags = [np.array(tag_names(labels))[run(arrays)["tags"]] for run in graphs]
        for row, (nodes, own, found) in enumerate(zip(trees, classes, predictions, strict=True)):
            winners = highest_entities(nodes, own)
            wanted = [Span(nodes[n].start, nodes[n].end, labels[own[n] - 1]) for n in winners]
            assert (
                found.spans == tags_to_spans(tags[0][row]) == tags_to_spans(tags[1][row]) == wanted
            )
            assert [n for n, v in verdicts(found.explanation).items() if not v.lost_to] == winners


def test_lexicons_match_in_every_runtime():
    phrases = [["a", "a b"], ["a b", "b a c"], ["c c"]]
    lexicon, keys = Lexicon(phrases), ["a", "b", "c", ""]
    b = Builder("test")
    b.name(listed_in_onnx(b, "keys", lexicon), "listed")
    takes = onnx.helper.make_tensor_value_info("keys", onnx.TensorProto.STRING, [None, None])
    graph = onnx.helper.make_graph(
        b.nodes, "test", [takes], [onnx.ValueInfoProto(name="listed")], b.constants
    )
    opsets = [onnx.helper.make_opsetid("", 20), onnx.helper.make_opsetid("ai.onnx.ml", 2)]
    model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=9)

    lengths = np.arange(1, 41) % 8 + 1
    present = np.arange(8) < lengths[:, None]
    words = np.random.default_rng(0).integers(3, size=present.shape)
    tokens = np.array(keys, object)[np.where(present, words, 3)]
    wanted = np.zeros((*tokens.shape, 3), int)
    for row, start, last in np.ndindex(wanted.shape):
        phrase = " ".join([*tokens[row], "", ""][start : start + last + 1])
        wanted[row, start, last] = sum(1 << n for n, own in enumerate(phrases) if phrase in own)
    assert set(wanted.flat) == {0, 1, 2, 3, 4}
    for found in (
        lexicon.find(keys, words, lengths),
        ServingInputs(lexicon).listed(tf.constant(tokens)),
        onnx_run(model.SerializeToString())({"keys": tokens})["listed"],
    ):
        np.testing.assert_array_equal(found[..., :3], wanted)
        assert not np.any(found[..., 3:])
