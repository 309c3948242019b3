"""Puts a trained model into the zoo, in a form small enough for the wheel.

python -m zoo.install TRAINED NAME

Its graphs compute in int8, its Keras weights take fewer bits, and it shares the zoo's word table.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np

from tfner.arrays import Arrays
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.export.card import write_card
from tfner.export.onnx_folder import write_graphs
from tfner.layers.int8_products import column_scales, round_weights
from tfner.models.loading import SCALES_ENDING, load_networks
from tfner.resources import Resources
from tfner.storage import names
from tfner.storage.folder import Folder
from tfner.storage.manifest import files_under, write_manifest
from tfner.storage.tables import read_table

_SHARED = "glove-english"


def compact(weights: Arrays) -> Arrays:
    """An encoder's kernels become the bytes that its graph holds, and other matrices float16."""
    stored: Arrays = {}
    for name, values in weights.items():
        if "/block_" in name and values.ndim == 2:
            scales = column_scales(values)
            stored |= {name: round_weights(values / scales), name + SCALES_ENDING: scales}
        else:
            is_matrix = values.dtype == np.float32 and values.ndim > 1 and "crf" not in name
            stored[name] = values.astype(np.float16) if is_matrix else values
    return stored


def with_shared_table(resources: Resources) -> Resources:
    if not isinstance(resources.preprocessor, WordVectorPreprocessor):
        return resources
    shared, own = read_table(Folder(names.ZOO / _SHARED)), resources.table
    count = len(own.words) - len(shared.words)
    if count < 0 or own.words[count + 1 :] != shared.words[1:]:
        return resources
    return resources.with_config(shared_vectors=_SHARED, new_words=count)


def write_model(trained: Path, folder: Path, name: str) -> None:
    resources = with_shared_table(Resources.read(trained))
    resources.write(folder)
    for stem, network in load_networks(trained, resources.config).items():
        np.savez(folder / f"{stem}.npz", **compact(network.weight_arrays()))  # type: ignore[arg-type]
    write_graphs(folder, resources, load_networks(folder, resources.config), int8=True)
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
        shutil.copytree(draft, names.ZOO / options.name, dirs_exist_ok=True)
    (names.ZOO / options.name).chmod(0o755)


if __name__ == "__main__":
    main()
