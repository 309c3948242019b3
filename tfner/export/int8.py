"""Stores a graph's matrices as int8, with a scale for each row or column.

Activations stay float32: one scale for a whole batch would make a result depend on its batch.
"""

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import numpy_helper

from tfner.features import Array
from tfner.layers.onnx_builder import Builder

_FEWEST_VALUES = 1024


def quantize(graph: onnx.GraphProto, tag_counts: Sequence[int]) -> None:
    """The CRF's tables stay exact: they span many orders of magnitude."""
    table_shapes = [(count + 1,) * 2 for count in tag_counts]  # see chain_onnx.Tables
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                quantize(attribute.g, tag_counts)
    b = Builder(f"int8_{graph.name}")
    for tensor in graph.initializer:
        values = numpy_helper.to_array(tensor)
        is_matrix = values.dtype == np.float32 and values.ndim > 1 and values.size >= _FEWEST_VALUES
        if not is_matrix or values.squeeze().shape in table_shapes:
            b.constants.append(tensor)
            continue
        _, steps, scales = min((_rounded(values, axis) for axis in (-1, -2)), key=lambda r: r[0])
        b.name(b.Mul(b.Cast(steps, to=onnx.TensorProto.FLOAT), scales), tensor.name)
    b.nodes += graph.node
    b.replace_contents(graph)


def _rounded(values: Array, axis: int) -> tuple[float, Array, Array]:
    scales = np.maximum(np.abs(values).max(axis, keepdims=True) / 127, np.float32(1e-30))
    steps = np.rint(values / scales).astype(np.int8)
    error = np.square(steps * scales - values).sum() if values.shape[axis] >= 16 else np.inf
    return float(error), steps, scales
