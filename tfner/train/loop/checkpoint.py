"""All that a run needs to go on, in one file that is replaced whole."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tfner.arrays import Arrays
from tfner.errors import TfnerError
from tfner.files import staged

# Raise it whenever the same command would get another fingerprint, as when a zoo model is
# retrained. `migration.py` then takes up the older checkpoints.
CHECKPOINT_VERSION = 5


@dataclass
class Progress:
    fingerprint: str
    format_version: int = CHECKPOINT_VERSION
    step: int = 0
    stale_epochs: int = 0
    finished: bool = False
    best_scores: dict[str, float] = field(default_factory=dict)


class Checkpoint(NamedTuple):
    path: Path
    progress: Progress
    arrays: Arrays  # a `TrainingStep`'s variables, and under best/ the best weights so far

    def under(self, prefix: str) -> Arrays:
        return {n.removeprefix(prefix): a for n, a in self.arrays.items() if n.startswith(prefix)}

    def restore(self, fingerprint: str, variables: Mapping[str, Any]) -> None:
        shapes = {name: array.shape for name, array in self.arrays.items()}
        fits = all(shapes.get(name) == tuple(own.shape) for name, own in variables.items())
        if self.progress.fingerprint != fingerprint or not fits:
            raise self.other_run_error()
        for name, variable in variables.items():
            variable.assign(self.arrays[name])

    def other_run_error(self) -> TfnerError:
        return TfnerError(
            f"{self.path} comes from other data, settings or starting weights. Repeat the first "
            "command with --resume, or replace --resume with --overwrite to start again"
        )


def save_checkpoint(
    path: Path, progress: Progress, variables: Mapping[str, Any], best: Arrays
) -> None:
    arrays = {name: variable.numpy() for name, variable in variables.items()}
    arrays |= {f"best/{name}": array for name, array in best.items()}
    with staged(path) as draft:
        np.savez(draft, progress=json.dumps(asdict(progress)), **arrays)


def read_checkpoint(path: Path) -> Checkpoint:
    try:
        with np.load(path) as file:
            arrays = dict(file)
        record = json.loads(str(arrays.pop("progress")))
        if (version := record["format_version"]) <= CHECKPOINT_VERSION:
            return Checkpoint(path, Progress(**record), arrays)
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise TfnerError(f"{path} is damaged. Replace --resume with --overwrite") from None
    raise TfnerError(f"{path} has format {version}. Upgrade tfner to resume")
