"""Converts a Keras network to ONNX with tf2onnx."""

import logging

import onnx
import tensorflow as tf
import tf2onnx

from tfner.export.native import PLACEHOLDER, Substitutes
from tfner.models.network import Network, Tensors

OPSET = 17


def to_onnx(network: Network) -> onnx.ModelProto:
    specs = network.input_specs()

    @tf.function(input_signature=specs, autograph=False)
    def infer(*arrays: tf.Tensor) -> Tensors:
        return network.infer({spec.name: array for spec, array in zip(specs, arrays, strict=True)})

    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    substitutes = Substitutes()
    with substitutes.within(network):
        model, _ = tf2onnx.convert.from_function(
            infer, specs, opset=OPSET, custom_ops={PLACEHOLDER: "tfner"}
        )
    substitutes.swap(model.graph)
    model.ClearField("opset_import")
    model.opset_import.append(onnx.helper.make_opsetid("", OPSET))
    # tf2onnx writes a file even when it fails to convert an operator.
    onnx.checker.check_model(model)
    return model
