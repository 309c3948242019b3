"""Writes ONNX nodes as calls: `b.Relu(b.MatMul(x, kernel))`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

END = 1 << 31  # for Slice: past the end of any axis
_TYPES = {
    "int64": helper.make_tensor_type_proto(TensorProto.INT64, []),
    "bool": helper.make_tensor_type_proto(TensorProto.BOOL, []),
    "matrix": helper.make_tensor_type_proto(TensorProto.FLOAT, [None, None]),
    "sequence": helper.make_sequence_type_proto(
        helper.make_tensor_type_proto(TensorProto.FLOAT, None)
    ),
}


class Builder:
    """A string names a value. Any other input becomes a constant."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._count = 0
        self._shared: dict[int, str] = {}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __getattr__(self, operator: str) -> Callable[..., str]:
        return lambda *inputs, **attributes: self.nodes_of(operator, 1, *inputs, **attributes)[0]

    def nodes_of(self, operator: str, outputs: int, *inputs: Any, **attributes: Any) -> list[str]:
        names = [self.fresh() for _ in range(outputs)]
        values = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, values, names, names[0], **attributes))
        return names

    def fresh(self) -> str:
        self._count += 1
        return f"{self._prefix}_{self._count}"

    def name(self, value: str, name: str) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name], self.fresh()))

    def replace_contents(self, graph: onnx.GraphProto) -> None:
        """Makes these the graph's nodes and constants. Some may have come from the graph."""
        contents = onnx.GraphProto(node=self.nodes, initializer=self.constants)
        del graph.node[:], graph.initializer[:]
        graph.MergeFrom(contents)

    def inline(self, model: onnx.ModelProto, inputs: Mapping[str, str]) -> dict[str, str]:
        """Runs another model's graph on these values. Gives its outputs, by their names."""
        prefix = f"{self.fresh()}/"
        for spec in model.graph.input:
            self.name(inputs[spec.name], prefix + spec.name)
        graph = onnx.compose.add_prefix(model, prefix).graph
        self.nodes += graph.node
        self.constants += graph.initializer
        return {spec.name: prefix + spec.name for spec in model.graph.output}

    def shared(self, weight: Any) -> str:
        """A constant that is stored once, however often it is asked for."""
        if id(weight) not in self._shared:
            self._shared[id(weight)] = self._constant(weight)
        return self._shared[id(weight)]

    def nested(self) -> "Builder":
        return Builder(self.fresh())

    def scan(
        self,
        step: Callable[..., list[str]],
        states: Sequence[str],
        sequences: Sequence[str],
        *,
        backwards: bool = False,
    ) -> list[str]:
        """`step(body, *states, *items)` gives the new states, then outputs, which are stacked."""
        body = self.nested()
        inputs = [body.fresh() for _ in (*states, *sequences)]
        outputs = step(body, *inputs)
        return self.nodes_of(
            "Scan",
            len(outputs),
            *states,
            *sequences,
            body=body._untyped_graph(inputs, outputs),
            num_scan_inputs=len(sequences),
            scan_input_directions=[int(backwards)] * len(sequences),
            scan_output_directions=[int(backwards)] * (len(outputs) - len(states)),
        )[len(states) :]

    def only_if(self, condition: str, change: Callable[["Builder"], str], otherwise: str) -> str:
        """`change(body)` runs only if the condition holds."""
        then, unchanged = self.nested(), self.nested()
        return self.If(
            condition,
            then_branch=then._untyped_graph([], [change(then)]),
            else_branch=unchanged._untyped_graph([], [unchanged.Identity(otherwise)]),
        )

    def _untyped_graph(self, inputs: Sequence[str], outputs: Sequence[str]) -> onnx.GraphProto:
        specs = [list(map(helper.make_empty_tensor_value_info, own)) for own in (inputs, outputs)]
        return helper.make_graph(self.nodes, self._prefix, specs[0], specs[1], self.constants)

    def subgraph(
        self,
        inputs: Sequence[str],
        input_kinds: Sequence[str],
        outputs: Sequence[str],
        output_kinds: Sequence[str],
    ) -> onnx.GraphProto:
        specs = [
            [helper.make_value_info(n, _TYPES[k]) for n, k in zip(names, kinds, strict=True)]
            for names, kinds in ((inputs, input_kinds), (outputs, output_kinds))
        ]
        return helper.make_graph(self.nodes, self._prefix, specs[0], specs[1], self.constants)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.dtype == np.float64:  # no graph has doubles, but NumPy 1 makes them of float32
            array = array.astype(np.float32)
        self.constants.append(numpy_helper.from_array(array, self.fresh()))
        return self.constants[-1].name
