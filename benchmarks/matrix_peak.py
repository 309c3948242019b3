"""How fast one core multiplies matrices, and how much of that work a model does.

python -m benchmarks.matrix_peak DATA [MODEL ...]
"""

import argparse
import json
import math
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from onnx import TensorProto, helper, numpy_helper

import tfner
from benchmarks.workloads import Workload, workload
from tfner.onnx_backend import onnx_run, onnxruntime

_MODELS = ["twinet-english", "brnn-cnn-ontonotes", "twinet-english-minilm"]
_SIZE = 768
_PRODUCTS = {
    **dict.fromkeys(("MatMul", "FusedMatMul", "Gemm", "FusedGemm"), "float32"),
    **dict.fromkeys(("QLinearMatMul", "QGemm", "MatMulIntegerToFloat", "MatMulInteger"), "int8"),
}


def peaks() -> dict[str, float]:
    """Operations a second in one large product, in ONNX Runtime on one core."""
    return {
        "float32": _peak("MatMul", np.float32, np.float32, TensorProto.FLOAT),
        "int8": _peak("MatMulInteger", np.uint8, np.int8, TensorProto.INT32),
    }


def _peak(operator: str, input_type: Any, weight_type: Any, output_type: int) -> float:
    inputs, weights = (np.ones((_SIZE, _SIZE), kind) for kind in (input_type, weight_type))
    graph = helper.make_graph(
        [helper.make_node(operator, ["x", "w"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", helper.np_dtype_to_tensor_dtype(inputs.dtype), None)],
        [helper.make_tensor_value_info("y", output_type, None)],
        [numpy_helper.from_array(weights, "w")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    product = partial(onnx_run(model.SerializeToString()), {"x": inputs})
    return 2 * _SIZE**3 / min(timeit.repeat(product, timer=time.process_time, number=1, repeat=50))


def operations_per_token(name: str, work: Workload) -> dict[str, float]:
    """Counted from the shapes that ONNX Runtime's profiler records, so padding is included.

    It leaves out what happens inside the LSTM operator, which only a float32 parser uses.
    """
    sessions: list[Any] = []
    open_session = onnxruntime.InferenceSession
    counts = {"float32": 0.0, "int8": 0.0}
    with tempfile.TemporaryDirectory() as folder:

        def profiled(model: bytes, options: Any, providers: list[str]) -> Any:
            options.enable_profiling = True
            options.profile_file_prefix = f"{folder}/{len(sessions)}"
            sessions.append(open_session(model, options, providers))
            return sessions[-1]

        with patch("onnxruntime.InferenceSession", profiled):
            list(tfner.load(name, threads=1).pipe(work.texts))
        for session in sessions:
            for event in json.loads(Path(session.end_profiling()).read_bytes()):
                details = event.get("args", {})
                if kind := _PRODUCTS.get(details.get("op_name")):
                    (left,) = details["input_type_shape"][0].values()
                    (result,) = details["output_type_shape"][0].values()
                    counts[kind] += 2 * left[-1] * math.prod(result) / work.tokens
    return counts


def tokens_a_second(name: str, work: Workload) -> float:
    tagger = tfner.load(name, threads=1)
    list(tagger.pipe(work.warm_up))
    started = time.process_time()
    list(tagger.pipe(work.texts))
    return work.tokens / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*", default=_MODELS)
    options = parser.parse_args()
    rates, work = peaks(), workload(options.data, "paragraphs")
    print("Peak:", *(f"{rate / 1e9:.0f} G operations/s in {kind}." for kind, rate in rates.items()))
    print("| | Million operations a token, int8 | float32 | Share of the matrix peak |")
    for name in options.models:
        counts = operations_per_token(name, work)
        share = tokens_a_second(name, work) * sum(counts[kind] / rates[kind] for kind in rates)
        millions = (f"{counts[kind] / 1e6:.2f} |" for kind in ("int8", "float32"))
        print(f"| `{name}` |", *millions, f"{share:.0%} |", flush=True)


if __name__ == "__main__":
    main()
