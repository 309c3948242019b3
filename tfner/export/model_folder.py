"""The files of a model that need no conversion."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tfner.export.anonymous import without_file_names
from tfner.export.card import write_card
from tfner.networks.network import Network
from tfner.resources import Resources


def write_keras_model(
    folder: Path, resources: Resources, networks: Mapping[str, Network], name: str
) -> None:
    """All that `backend="keras"` needs, and the card."""
    resources.write(folder)
    write_weights(folder, networks)
    write_card(folder, without_file_names(resources.config), name)


def write_weights(folder: Path, networks: Mapping[str, Network]) -> None:
    for stem, network in networks.items():
        np.savez(folder / f"{stem}.npz", **network.weight_arrays())  # type: ignore[arg-type]
