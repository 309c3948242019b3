"""Converts a Keras network to ONNX with tf2onnx."""

import logging

import onnx
import tf2onnx

from tfner.networks.layers.onnx_form import PLACEHOLDER, collecting_forms, replace_placeholders
from tfner.networks.network import Network

OPSET = 18


def to_onnx(network: Network) -> onnx.ModelProto:
    for name in ("tf2onnx", "tensorflow"):  # their warnings are about their own workings
        logging.getLogger(name).setLevel(logging.ERROR)
    with collecting_forms() as forms:
        model, _ = tf2onnx.convert.from_function(
            network.inference_function(),
            network.input_specs(),
            opset=OPSET,
            custom_ops={PLACEHOLDER: "tfner"},
        )
    replace_placeholders(model.graph, forms)
    model.ClearField("opset_import")
    model.opset_import.append(onnx.helper.make_opsetid("", OPSET))
    # tf2onnx writes a file even when it fails to convert an operator.
    onnx.checker.check_model(model)
    return model
