"""All that a run needs to go on, in one file that is replaced whole."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tfner.errors import TfnerError
from tfner.features import Arrays
from tfner.files import staged

CHECKPOINT_VERSION = 1


@dataclass
class Progress:
    fingerprint: str  # of the settings and the data
    step: int = 0
    stale_epochs: int = 0
    finished: bool = False
    best_scores: dict[str, float] = field(default_factory=dict)
    format_version: int = CHECKPOINT_VERSION


def save_checkpoint(
    path: Path, progress: Progress, variables: Mapping[str, Any], best: Arrays
) -> None:
    arrays = {name: variable.numpy() for name, variable in variables.items()}
    arrays |= {f"best/{name}": array for name, array in best.items()}
    with staged(path) as draft:
        np.savez(draft, progress=json.dumps(asdict(progress)), **arrays)


def restore_checkpoint(
    path: Path, fingerprint: str, variables: Mapping[str, Any]
) -> tuple[Progress, Arrays]:
    """Sets the variables, and gives the progress and the best weights so far."""
    try:
        with np.load(path) as file:
            arrays = dict(file)
        record = json.loads(str(arrays["progress"]))
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise TfnerError(f"{path} is damaged. Replace --resume with --overwrite") from None
    if record["format_version"] > CHECKPOINT_VERSION:
        raise TfnerError(f"{path} has format {record['format_version']}. Upgrade tfner to resume")
    if record["fingerprint"] != fingerprint:
        raise TfnerError(
            f"{path} comes from other data or settings. Repeat the first command with --resume, "
            "or replace --resume with --overwrite to start again"
        )
    for name, variable in variables.items():
        variable.assign(arrays[name])
    best = {name[5:]: array for name, array in arrays.items() if name.startswith("best/")}
    return Progress(**record), best
