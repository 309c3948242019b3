"""Lets a layer declare its own ONNX nodes for a part of its work.

tf2onnx writes loops that are three times slower than ONNX's recurrent operators, and it cannot
convert the tree layers' at all. While a network is traced for export, each such part leaves a
placeholder, which is then swapped for the nodes that the layer declared.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

import onnx
import tensorflow as tf

from tfner.arrays import Array
from tfner.networks.layers.onnx_builder import Builder

PLACEHOLDER = "PyFunc"
OnnxForm = Callable[..., str]  # takes a Builder and the inputs' names, and gives the output's

# For each part that has an int8 form: the inputs that it was given, and its output.
Samples = dict[OnnxForm, list[Array]]

_forms: ContextVar[dict[bytes, OnnxForm] | None] = ContextVar("forms", default=None)
_samples: ContextVar[Samples | None] = ContextVar("samples", default=None)


def either_form(
    in_tensorflow: Callable[..., tf.Tensor],
    in_onnx: OnnxForm,
    inputs: Sequence[tf.Tensor],
    shape: Sequence[int | None],
) -> tf.Tensor:
    """`in_tensorflow(*inputs)`, unless an export is under way. Both give float32 of `shape`."""
    forms = _forms.get()
    if forms is None:
        return in_tensorflow(*inputs)
    token = f"form_{len(forms)}"
    forms[token.encode()] = in_onnx
    (output,) = tf.raw_ops.PyFunc(input=inputs, token=token, Tout=[tf.float32])
    return tf.ensure_shape(output, shape)


def either_precision(
    in_float: Callable[..., tf.Tensor],
    in_int8: OnnxForm,
    inputs: Sequence[tf.Tensor],
    shape: Sequence[int | None],
) -> tf.Tensor:
    """`in_float(*inputs)`, unless an int8 export is under way.

    `in_int8` is a method. It takes its samples, to choose scales by, before the Builder.
    """
    samples = _samples.get()
    if samples is None:
        return in_float(*inputs)
    if tf.executing_eagerly():
        output = in_float(*inputs)
        samples[in_int8] = [tensor.numpy() for tensor in (*inputs, output)]
        return output
    return either_form(in_float, partial(in_int8, samples[in_int8]), inputs, shape)


@contextmanager
def collecting_forms() -> Iterator[dict[bytes, OnnxForm]]:
    forms: dict[bytes, OnnxForm] = {}
    reset = _forms.set(forms)
    try:
        yield forms
    finally:
        _forms.reset(reset)


@contextmanager
def with_samples(samples: Samples | None) -> Iterator[None]:
    """An eager call of a network fills `samples`. An export reads them, and takes int8 forms."""
    reset = _samples.set(samples)
    try:
        yield
    finally:
        _samples.reset(reset)


def replace_placeholders(graph: onnx.GraphProto, forms: dict[bytes, OnnxForm]) -> None:
    builder = Builder("native")
    for node in graph.node:
        if node.op_type == PLACEHOLDER:
            form = forms[onnx.helper.get_node_attr_value(node, "token")]
            builder.name(form(builder, *node.input), node.output[0])
        else:
            builder.nodes.append(node)
    builder.constants += graph.initializer
    builder.replace_contents(graph)
