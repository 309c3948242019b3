"""Runs a network with ONNX Runtime."""

import os
import tempfile

import onnxruntime

from tfner.arrays import Arrays, Run


def onnx_run(model: bytes) -> Run:
    options = onnxruntime.SessionOptions()
    # The matrices are too small to share between threads, so the Tagger spreads whole batches.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 4
    # A graph may name files that hold its weights. A stranger's must find none.
    with tempfile.TemporaryDirectory() as empty:
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", os.fspath(empty)
        )
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    inputs = [spec.name for spec in session.get_inputs()]
    outputs = [spec.name for spec in session.get_outputs()]

    def run(arrays: Arrays) -> Arrays:
        values = session.run(outputs, {name: arrays[name] for name in inputs})
        return dict(zip(outputs, values, strict=True))

    return run
