"""One contract for every public layer, and each against a plain version of itself."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from tfner.layers import CRF, CharacterCNN, TreeLSTM, TreeRNN, TwistedRNN
from tfner.networks.layers.bilstm import BiLSTM

RNG = np.random.default_rng(0)
SEQUENCES = RNG.normal(size=(3, 5, 4)).astype("float32")
LENGTHS = np.array([5, 1, 3], "int32")
MASK = np.arange(5) < LENGTHS[:, None]
CHILDREN, SPLITS = np.array([[1, 2], [0, 0], [1, 0], [0, 0]]), np.array([0, 1, 3, 4])

CASES = {
    "crf": (lambda: CRF(["O", "B-X", "I-X", "B-Y"]), [SEQUENCES]),
    "twisted": (lambda: TwistedRNN(6, dropout=0.1), [SEQUENCES]),
    "characters": (lambda: CharacterCNN(9, (2, 3), symbol_size=4), [RNG.integers(9, size=(4, 6))]),
    "tree": (lambda: TreeRNN(4), [np.abs(SEQUENCES[0, :4]), CHILDREN, SPLITS]),
    "tree-lstm": (lambda: TreeLSTM(1), [SEQUENCES[0, :4], CHILDREN, SPLITS]),
}


def randomize(layer):
    for weight in layer.trainable_weights:
        weight.assign(RNG.normal(0, 0.4, weight.shape))


def assert_same_with_gradients(ours, plain, sources):
    """`ours` and `plain` take no arguments, and give tensors of one shape."""
    with tf.GradientTape(persistent=True) as tape:
        outputs = ours(), plain()
        probe = RNG.normal(size=outputs[0].shape).astype("float32")
        totals = [tf.reduce_sum(output * probe) for output in outputs]
    np.testing.assert_allclose(*outputs, atol=1e-4, rtol=1e-4)
    for actual, wanted in zip(*(tape.gradient(total, sources) for total in totals), strict=True):
        np.testing.assert_allclose(*map(tf.convert_to_tensor, (actual, wanted)), 1e-3, 1e-3)


@pytest.mark.parametrize("name", CASES)
def test_layer_contract(name, tmp_path):
    make, arrays = CASES[name]
    layer = make()
    assert type(layer).from_config(layer.get_config()).get_config() == layer.get_config()
    inputs = [keras.Input(array.shape[1:], dtype=array.dtype.name) for array in arrays]
    if len(inputs) == 1:
        inputs, arrays = inputs[0], arrays[0]
    model = keras.Model(inputs, layer(inputs))
    randomize(model)
    with tf.GradientTape() as tape:
        output = model(arrays)
    assert all(
        np.any(tf.convert_to_tensor(g)) for g in tape.gradient(output, model.trainable_weights)
    )
    model.save(tmp_path / "layer.keras")
    np.testing.assert_array_equal(keras.saving.load_model(tmp_path / "layer.keras")(arrays), output)


def test_twisted_block_equals_stacked_simple_rnns():
    layer, inputs = TwistedRNN(6), tf.Variable(SEQUENCES)
    mask = tf.constant(MASK | np.eye(3, 5, 2, bool))  # with a hole
    layer(inputs, mask=mask)
    randomize(layer)

    def run(rnn, values):
        states = rnn(values, mask=mask)
        return states[:, ::-1] if rnn.go_backwards else states

    def plain():
        outputs = []
        for branch, perceptron in enumerate(layer.perceptrons):
            outputs.append(run(layer.rnns[2 * branch], tf.identity(inputs)))
            outputs.append(run(layer.rnns[2 * branch + 1], perceptron(outputs[-1])))
        return tf.concat(outputs, -1)

    assert [rnn.go_backwards for rnn in layer.rnns] == [False, True, True, False]
    sources = [inputs, *layer.trainable_weights]
    assert_same_with_gradients(lambda: layer(tf.identity(inputs), mask=mask), plain, sources)


def test_bilstm_equals_the_textbook_equations():
    layer, inputs = BiLSTM(3), tf.Variable(SEQUENCES)
    layer(tf.identity(inputs), LENGTHS)
    randomize(layer)

    def direction(side, steps):
        hidden = memory = tf.zeros([1, 3])
        for step in steps:
            gates = tf.concat([step[None], hidden], 1) @ layer.kernels[side] + layer.biases[side]
            admit, keep, candidate, emit = tf.split(gates, 4, 1)
            memory = tf.sigmoid(admit) * tf.tanh(candidate) + tf.sigmoid(keep) * memory
            hidden = tf.sigmoid(emit) * tf.tanh(memory)
            yield hidden[0]

    def plain():
        rows = (tf.unstack(inputs[row, :length]) for row, length in enumerate(LENGTHS))
        both = ([list(direction(0, row)), list(direction(1, row[::-1]))[::-1]] for row in rows)
        return tf.concat([tf.concat(sides, 1) for sides in both], 0)

    sources = [inputs, *layer.trainable_weights]
    assert_same_with_gradients(lambda: layer(tf.identity(inputs), LENGTHS)[MASK], plain, sources)


def test_tree_lstm_equals_the_child_sum_recursion():
    layer, inputs = TreeLSTM(2), tf.Variable(RNG.normal(size=(4, 8)), dtype=tf.float32)
    layer([tf.identity(inputs), CHILDREN, SPLITS])

    def state(node):
        below = [state(child) for child in ([1, 2], [], [3], [])[node]]
        shares, kernels = tf.split(inputs[node][None], 4, 1), tf.split(layer.kernel, 4, 1)
        summed = sum((hidden for hidden, _ in below), tf.zeros([1, 2]))
        admit, emit, candidate = (shares[gate] + summed @ kernels[gate] for gate in range(3))
        memory = tf.sigmoid(admit) * tf.tanh(candidate)
        memory += sum(tf.sigmoid(shares[3] + hidden @ kernels[3]) * kept for hidden, kept in below)
        return tf.sigmoid(emit) * tf.tanh(memory), memory

    assert_same_with_gradients(
        lambda: layer([tf.identity(inputs), CHILDREN, SPLITS]),
        lambda: tf.concat([state(node)[0] for node in range(4)], 0),
        [inputs, layer.kernel],
    )


def test_tree_layers_say_that_xla_cannot_compile_them():
    assert not TreeRNN(2).supports_jit and not TreeLSTM(2).supports_jit
