"""Converts a network to a graph that computes in int8, with no scale that depends on a batch.

The recurrent layers have int8 forms of their own, whose fixed scales are chosen on sample text.
Any other large product gets a scale for each row of its input, found as the graph runs.
"""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import onnx
import tensorflow as tf
from onnx import TensorProto, numpy_helper

from tfner.arrays import Array, Arrays
from tfner.export.checking import predict_sentences
from tfner.export.model_export import ModelExport
from tfner.export.onnx_graphs import to_onnx
from tfner.networks.layers.int8_products import column_scales, round_weights
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import Samples, with_samples
from tfner.networks.network import Network
from tfner.resources import Resources

_LEAST_PRODUCT = 60_000  # weights; in a smaller product, scaling the rows costs what int8 saves
_LEAST_STORED = 1024  # values
_SWAP_RATES = (0, 0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.5, 1)


def calibrate(resources: Resources, networks: Mapping[str, Network]) -> Samples:
    def run(network: Network, arrays: Arrays) -> Arrays:
        inputs = {spec.name: tf.constant(arrays[spec.name]) for spec in network.input_specs()}
        return {name: value.numpy() for name, value in network.infer(inputs).items()}

    samples: Samples = {}
    runs = {stem: partial(run, network) for stem, network in networks.items()}
    with with_samples(samples), tf.device("CPU:0"):
        predict_sentences(
            ModelExport.of(resources, networks), runs, list(_varied_samples(resources))
        )
    return samples


def _varied_samples(resources: Resources) -> Iterator[list[str]]:
    """The sample sentences, with words swapped for the model's own, so that any language fits."""
    sentences = resources.config.text_rules.sample_tokens()
    table = getattr(resources.preprocessor, "table", None)
    words = table.words if table else [word for sentence in sentences for word in sentence]
    rng = np.random.default_rng(0)

    def drawn() -> str:
        word = words[int(len(words) ** rng.random()) - 1] or "unknown"  # by Zipf's law
        return rng.choice([word, word.capitalize(), word.upper()], p=[0.6, 0.35, 0.05]).item()

    for rate in _SWAP_RATES:
        for sentence in sentences:
            yield [drawn() if rng.random() < rate else word for word in sentence]


def to_int8_onnx(network: Network, samples: Samples | None = None) -> onnx.ModelProto:
    """With no samples, the recurrent layers stay float32."""
    with with_samples(samples):
        model = to_onnx(network)
    _quantize(model.graph)
    onnx.checker.check_model(model)
    return model


def _quantize(graph: onnx.GraphProto) -> None:
    b = Builder("int8")
    matrices = {
        tensor.name: numpy_helper.to_array(tensor)
        for tensor in graph.initializer
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) == 2
    }
    products = b.nested()
    for node in graph.node:
        kernel = matrices.get(node.input[1]) if node.op_type == "MatMul" else None
        if kernel is not None and kernel.size >= _LEAST_PRODUCT:
            products.name(_by_rows(products, node.input[0], kernel), node.output[0])
        else:
            products.nodes.append(node)
    used = {name for node in products.nodes for name in node.input}
    looked_up = {node.input[0] for node in products.nodes if node.op_type == "Gather"}
    for tensor in graph.initializer:
        values = matrices.get(tensor.name)
        if values is None or not _is_weights(values):
            b.constants.append(tensor)
        elif tensor.name in used:
            b.name(_stored(b, values, as_bytes=tensor.name in looked_up), tensor.name)
    b.nodes += products.nodes
    b.constants += products.constants
    b.replace_contents(graph)


def _by_rows(b: Builder, inputs: str, kernel: Array) -> str:
    scales = column_scales(kernel)
    largest = b.ReduceMax(inputs, [-1]), b.Neg(b.ReduceMin(inputs, [-1]))
    peaks = b.Max(*largest, np.float32(1e-20))
    grid = np.float32(1 / 127), np.uint8(128)
    steps = b.QuantizeLinear(b.Mul(inputs, b.Reciprocal(peaks)), *grid)
    # ONNX Runtime fuses these three into one integer product.
    weights = round_weights(kernel / scales), scales, np.zeros(len(scales), np.int8)
    sums = b.MatMul(b.DequantizeLinear(steps, *grid), b.DequantizeLinear(*weights, axis=1))
    return b.Mul(sums, peaks)


def _is_weights(values: Array) -> bool:
    """A CRF's tables are not. They are exponentials, which span many orders of magnitude."""
    return values.size >= _LEAST_STORED and values.min() < 0 and np.abs(values).max() < 1e4


def _stored(b: Builder, values: Array, *, as_bytes: bool) -> str:
    """A matrix that stays float32 at work, but takes less room in the file."""
    if not as_bytes:
        return b.Cast(values.astype(np.float16), to=TensorProto.FLOAT)
    scales = np.maximum(np.abs(values).max(axis=1, keepdims=True) / 127, np.float32(1e-30))
    return b.Mul(b.Cast(np.rint(values / scales).astype(np.int8), to=TensorProto.FLOAT), scales)
