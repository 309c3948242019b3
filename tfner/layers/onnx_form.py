"""Lets a layer declare its own ONNX nodes for a part of its work.

tf2onnx writes loops that are three times slower than ONNX's recurrent operators, and it cannot
convert the tree layers' at all. While a network is traced for export, each such part leaves a
placeholder, which is then swapped for the nodes that the layer declared.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import onnx
import tensorflow as tf

from tfner.layers.onnx_builder import Builder

PLACEHOLDER = "PyFunc"
OnnxForm = Callable[..., str]  # takes a Builder and the inputs' names, and gives the output's

_forms: ContextVar[dict[bytes, OnnxForm] | None] = ContextVar("forms", default=None)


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


@contextmanager
def collecting_forms() -> Iterator[dict[bytes, OnnxForm]]:
    forms: dict[bytes, OnnxForm] = {}
    reset = _forms.set(forms)
    try:
        yield forms
    finally:
        _forms.reset(reset)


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
