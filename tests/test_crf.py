"""The CRF, in Keras and in ONNX, against enumeration of every path."""

import itertools
import re

import keras
import numpy as np
import pytest
import tensorflow as tf
from helpers import run_python
from scipy.special import logsumexp

from tfner.export.onnx_graphs import to_onnx
from tfner.layers import CRF, CRFLoss
from tfner.networks.network import Network
from tfner.onnx_backend import onnx_run

NAMES = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG"]
MASKS = np.array([[1, 1, 1, 1], [1, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 1], [0, 1, 1, 1]], bool)


def random_crf(tags, seed):
    rng = np.random.default_rng(seed)
    crf = CRF(tags)
    for weight in crf.weights:
        weight.assign(rng.normal(size=weight.shape))
    emissions = rng.normal(size=(*MASKS.shape, 5)).astype("float32")
    emissions[~MASKS] = 1e6
    return crf, emissions


def well_formed(path):
    names = ["O", *(NAMES[tag] for tag in path)]
    return all(b[0] != "I" or a[2:] == b[2:] for a, b in itertools.pairwise(names))


def path_probabilities(crf, emissions, named):
    transitions, start, end = (w.numpy() for w in (crf.transitions, crf.start, crf.end))
    paths = itertools.product(range(5), repeat=len(emissions))
    scores = {
        path: start[path[0]]
        + end[path[-1]]
        + sum(emissions[step, tag] for step, tag in enumerate(path))
        + sum(transitions[a, b] for a, b in itertools.pairwise(path))
        for path in paths
        if not named or well_formed(path)
    }
    total = logsumexp(list(scores.values()))
    return {path: np.exp(score - total) for path, score in scores.items()}


def span_at(path, start):
    end = start + 1
    while path[start] % 2 and path[end : end + 1] == (path[start] + 1,):
        end += 1
    return path[start], end


def decode_in_keras(crf, emissions):
    return MASKS, emissions, *(value.numpy() for value in crf.decode(emissions, MASKS))


def decode_in_onnx(crf, emissions):
    class Decoder(Network):
        def input_specs(self):
            return [
                tf.TensorSpec([None, None, 5], name="x"),
                tf.TensorSpec([None] * 2, bool, "mask"),
            ]

        def infer(self, inputs):
            return dict(
                zip(("tags", "scores"), crf.decode(inputs["x"], inputs["mask"]), strict=True)
            )

    order = np.argsort(~MASKS, axis=1, kind="stable")  # in a graph, padding comes last
    masks = np.take_along_axis(MASKS, order, 1)
    emissions = np.take_along_axis(emissions, order[..., None], 1)
    outputs = onnx_run(to_onnx(Decoder()).SerializeToString())({"x": emissions, "mask": masks})
    return masks, emissions, outputs["tags"], outputs["scores"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("decode", [decode_in_keras, decode_in_onnx])
def test_loss_path_and_marginals_equal_enumeration(decode, named, seed):
    crf, emissions = random_crf(NAMES if named else 5, seed)
    masks, emissions, tags, scores = decode(crf, emissions)
    likelihoods = crf.log_likelihood(emissions, tags, masks).numpy()
    assert not tags[~masks].any() and not scores[~masks].any()
    for row, mask in enumerate(masks):
        if not mask.any():
            assert likelihoods[row] == 0
            continue
        paths = path_probabilities(crf, emissions[row, mask], named)
        best = max(paths, key=paths.get)
        assert tuple(tags[row, mask]) == best
        assert np.exp(likelihoods[row]) == pytest.approx(paths[best], abs=1e-5)
        event = span_at if named else lambda path, step: path[step]
        for step, score in enumerate(scores[row, mask]):
            if not named or NAMES[best[step]][0] != "I":
                same = (p for path, p in paths.items() if event(path, step) == event(best, step))
                assert score == pytest.approx(sum(same), abs=1e-5)


def test_gradient_is_the_gold_tags_minus_their_marginals():
    crf, emissions = random_crf(NAMES, 0)
    tags = crf.decode(emissions, MASKS)[0].numpy()
    inputs = tf.constant(emissions)
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        total = tf.reduce_sum(crf.log_likelihood(inputs, tags, MASKS))
    gradient, *of_weights = tape.gradient(total, [inputs, *crf.weights])
    wanted = np.zeros_like(emissions)
    transitions = np.zeros((5, 5))
    for row, mask in enumerate(MASKS):
        if mask.any():
            paths = path_probabilities(crf, emissions[row, mask], True)
            for path, weight in [(tags[row, mask], 1), *((p, -v) for p, v in paths.items())]:
                wanted[row, mask.nonzero()[0], path] += weight
                for pair in itertools.pairwise(path):
                    transitions[pair] += weight
    np.testing.assert_allclose(gradient, wanted, atol=1e-5)
    np.testing.assert_allclose(tf.convert_to_tensor(of_weights[0]), transitions, atol=1e-5)


def test_path_is_well_formed_when_emissions_favour_an_inside_tag_first():
    emissions = np.zeros((1, 3, 5), "float32")
    emissions[..., NAMES.index("I-ORG")] = 50
    assert CRF(NAMES).decode(emissions)[0].numpy().tolist() == [[3, 4, 4]]


def test_bioes_paths_are_well_formed():
    names = ["O", "B-X", "I-X", "E-X", "S-X"]
    emissions = np.random.default_rng(0).normal(0, 5, (200, 4, 5)).astype("float32")
    lengths = np.arange(200) % 4 + 1
    tags = CRF(names).decode(emissions, np.arange(4) < lengths[:, None])[0].numpy()
    paths = {
        "".join(names[tag][0] for tag in row[:n]) for row, n in zip(tags, lengths, strict=True)
    }
    assert "BIE" in paths and all(re.fullmatch("(O|S|BI*E)*", path) for path in paths)


def test_a_batch_with_no_steps():
    crf, nothing = CRF(NAMES), np.zeros((2, 0, 5), "float32")
    assert crf.decode(nothing)[0].shape == (2, 0)
    assert crf.log_likelihood(nothing, np.zeros((2, 0))).numpy().tolist() == [0, 0]


def test_ten_thousand_tokens_stay_finite():
    crf = CRF(NAMES)
    emissions = np.random.default_rng(0).normal(0, 20, (1, 10_000, 5)).astype("float32")
    tags, scores = tf.function(crf.decode)(emissions)
    assert np.isfinite(tf.function(crf.log_likelihood)(emissions, tags)).all()
    assert ((scores.numpy() > 0) & (scores.numpy() <= 1)).all()


def test_a_saved_model_loads_in_a_new_process_and_trains_on(tmp_path):
    words = np.array([[1, 2, 3, 0], [3, 1, 0, 0]])
    tags = np.array([[1, 2, 0, 0], [0, 1, 0, 0]])
    layers = [keras.layers.Embedding(4, 8, mask_zero=True), keras.layers.Dense(5), CRF(NAMES)]
    model = keras.Sequential([keras.Input((None,), dtype="int32"), *layers])
    model.compile(keras.optimizers.Adam(0.05), CRFLoss())
    model.fit(words, tags, epochs=3, verbose=0)
    loss = model.evaluate(words, tags, verbose=0)
    direct = layers[2].log_likelihood(layers[1](layers[0](words)), tags, words > 0)
    assert loss == pytest.approx(-np.mean(direct), abs=1e-5)
    model.save(tmp_path / "model.keras")
    printed = run_python(
        f"""
import keras, numpy as np, tfner.layers
model = keras.saving.load_model("model.keras")
data = np.array({words.tolist()}), np.array({tags.tolist()})
print(model.evaluate(*data, verbose=0))
model.fit(*data, epochs=3, verbose=0)
print(model.evaluate(*data, verbose=0))
""",
        tmp_path,
    )
    loaded, later = map(float, printed.split())
    assert loaded == pytest.approx(loss, abs=1e-6)
    assert later < loaded


def test_emissions_of_the_wrong_width_are_explained():
    with pytest.raises(ValueError, match=r"Dense\(5\)"):
        CRF(NAMES)(np.zeros((1, 2, 3)))
