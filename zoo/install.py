"""Puts a trained model into the zoo, in a form small enough for the wheel.

python -m zoo.install TRAINED NAME

Its graphs compute in int8, and it shares the zoo's word table. Its Keras weights are float16, but
an encoder's kernels are kept only in the graph. A table of word pieces that is too large for one
file is rounded to 4 bits.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from tfner.arrays import Arrays
from tfner.encoders.bert.preprocessor import PiecePreprocessor
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.export.card import write_card
from tfner.export.onnx_folder import write_graphs
from tfner.networks.loading import load_networks
from tfner.resources import Resources
from tfner.storage import names
from tfner.storage.folder import Folder
from tfner.storage.manifest import files_under, write_manifest
from tfner.storage.presets import ZOO
from tfner.storage.tables import read_table

_SHARED = "glove-english"
_LARGEST_FILE = 50_000_000


def in_float16(weights: Arrays) -> Arrays:
    """The matrices, but for the CRF's."""
    return {
        name: values.astype(np.float16)
        if values.dtype == np.float32 and values.ndim > 1 and "crf" not in name
        else values
        for name, values in weights.items()
    }


def in_graph(weights: Arrays, graph: onnx.GraphProto) -> Arrays:
    """For each of an encoder's kernels, the names of the bytes and scales that the graph has."""
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    pairs = [n.input[:2] for n in graph.node if n.op_type == "DequantizeLinear"]
    return {
        name: np.array([steps, scales])
        for name, kernel in weights.items()
        for steps, scales in pairs
        if "/block_" in name and steps in tensors and tensors[steps].shape == kernel.shape
        if np.abs(tensors[steps] * tensors[scales] - kernel).mean() < 0.1 * np.abs(kernel).mean()
    }


def with_shared_table(resources: Resources) -> Resources:
    if not isinstance(resources.preprocessor, WordVectorPreprocessor):
        return resources
    shared, own = read_table(Folder(ZOO / _SHARED)), resources.table
    count = len(own.words) - len(shared.words)
    if count < 0 or own.words[count + 1 :] != shared.words[1:]:
        return resources
    return resources.with_config(shared_vectors=_SHARED, new_words=count)


def write_model(trained: Path, folder: Path, name: str) -> None:
    resources = with_shared_table(Resources.read(trained))
    pieces = resources.preprocessor
    if isinstance(pieces, PiecePreprocessor) and pieces.piece_table.values.nbytes > _LARGEST_FILE:
        pieces.piece_table = pieces.piece_table.in_4_bits()
    resources.write(folder)
    networks = load_networks(trained, resources.config)
    weights = {stem: in_float16(network.weight_arrays()) for stem, network in networks.items()}
    for stem, network in networks.items():
        network.assign_weights(weights[stem])
    write_graphs(folder, resources, networks, int8=True)
    for stem, own in weights.items():
        stored: dict[str, Any] = own | in_graph(own, onnx.load(folder / f"{stem}.onnx").graph)
        np.savez(folder / f"{stem}.npz", **stored)
    write_card(folder, resources.config, name)
    shutil.copyfile(trained / names.RECIPE, folder / names.RECIPE)
    write_manifest(folder, files_under(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path)
    parser.add_argument("name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as draft:  # so that a failed check changes nothing
        write_model(options.trained, Path(draft), options.name)
        shutil.copytree(draft, ZOO / options.name, dirs_exist_ok=True)
    (ZOO / options.name).chmod(0o755)


if __name__ == "__main__":
    main()
