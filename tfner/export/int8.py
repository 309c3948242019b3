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
    _multiply_in_bytes(model.graph)
    _shrink_matrices(model.graph)
    onnx.checker.check_model(model)
    return model


def _float_matrices(graph: onnx.GraphProto) -> Arrays:
    return {
        tensor.name: numpy_helper.to_array(tensor)
        for tensor in graph.initializer
        if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) == 2
    }


def _multiply_in_bytes(graph: onnx.GraphProto) -> None:
    """Replaces each large product by constant weights, and drops the floats that it read."""
    b, matrices = Builder("products"), _float_matrices(graph)
    for node in graph.node:
        kernel = matrices.get(node.input[1]) if node.op_type == "MatMul" else None
        if kernel is not None and kernel.size >= _LEAST_PRODUCT:
            b.name(_product_by_rows(b, node.input[0], kernel), node.output[0])
        else:
            b.nodes.append(node)
    unused = matrices.keys() - {name for node in b.nodes for name in node.input}
    b.constants += (tensor for tensor in graph.initializer if tensor.name not in unused)
    b.replace_contents(graph)


def _product_by_rows(b: Builder, inputs: str, kernel: Array) -> str:
    """`inputs @ kernel`, with each row of the inputs scaled to fill a byte."""
    peaks = b.Max(b.ReduceMax(inputs, [-1]), b.Neg(b.ReduceMin(inputs, [-1])), 1e-20)  # [..., 1]
    step, zero = 1 / 127, np.uint8(128)
    input_bytes = b.QuantizeLinear(b.Mul(inputs, b.Reciprocal(peaks)), step, zero)
    scales = column_scales(kernel)  # [output]
    weight_bytes = round_weights(kernel / scales)
    # ONNX Runtime fuses these three into one integer product.
    sums = b.MatMul(
        b.DequantizeLinear(input_bytes, step, zero),
        b.DequantizeLinear(weight_bytes, scales, np.zeros(len(scales), np.int8), axis=1),
    )
    return b.Mul(sums, peaks)


def _shrink_matrices(graph: onnx.GraphProto) -> None:
    """Stores tables as bytes and other weights in 16 bits. All are float32 at work."""
    b, matrices = Builder("stored"), _float_matrices(graph)
    tables = {node.input[0] for node in graph.node if node.op_type == "Gather"}
    for tensor in graph.initializer:
        values = matrices.get(tensor.name)
        if values is None or not _is_weights(values):
            b.constants.append(tensor)
        elif tensor.name in tables:
            b.name(_table_in_bytes(b, values), tensor.name)
        else:
            b.name(b.Cast(values.astype(np.float16), to=TensorProto.FLOAT), tensor.name)
    b.nodes += graph.node
    b.replace_contents(graph)


def _is_weights(values: Array) -> bool:
    """A CRF's tables are not. They are exponentials, which span many orders of magnitude."""
    return values.size >= _LEAST_STORED and values.min() < 0 and np.abs(values).max() < 1e4


def _table_in_bytes(b: Builder, values: Array) -> str:
    scales = np.maximum(np.abs(values).max(axis=1, keepdims=True) / 127, np.float32(1e-30))
    return b.Mul(b.Cast(np.rint(values / scales).astype(np.int8), to=TensorProto.FLOAT), scales)
