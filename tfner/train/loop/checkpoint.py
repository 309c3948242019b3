"""All that a run needs to go on, in one file that is replaced whole."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tfner.arrays import Arrays
from tfner.errors import TfnerError
from tfner.files import staged

CHECKPOINT_VERSION = 3  # the versions differ only in what the fingerprint can be checked against


@dataclass
class Progress:
    format_version: int
    fingerprint: str
    step: int = 0
    stale_epochs: int = 0
    finished: bool = False
    best_scores: dict[str, float] = field(default_factory=dict)


def save_checkpoint(
    path: Path, progress: Progress, variables: Mapping[str, Any], best: Arrays
) -> None:
    arrays = {name: variable.numpy() for name, variable in variables.items()}
    arrays |= {f"best/{name}": array for name, array in best.items()}
    with staged(path) as draft:
        np.savez(draft, progress=json.dumps(asdict(progress)), **arrays)


def checkpoint_version(path: Path) -> int:
    with _opened(path) as (record, _):
        version = int(record["format_version"])
    if version > CHECKPOINT_VERSION:
        raise TfnerError(f"{path} has format {version}. Upgrade tfner to resume")
    return version


def checkpoint_fingerprint(path: Path) -> str:
    with _opened(path) as (record, _):
        return str(record["fingerprint"])


def restore_checkpoint(
    path: Path, fingerprint: str, variables: Mapping[str, Any]
) -> tuple[Progress, Arrays]:
    """Sets the variables, and gives the progress and the best weights so far."""
    with _opened(path) as (record, file):
        progress, arrays = Progress(**record), dict(file)
    fits = all(n in arrays and arrays[n].shape == tuple(v.shape) for n, v in variables.items())
    if progress.fingerprint != fingerprint or not fits:
        raise other_run_error(path)
    for name, variable in variables.items():
        variable.assign(arrays[name])
    return progress, {
        n.removeprefix("best/"): a for n, a in arrays.items() if n.startswith("best/")
    }


def other_run_error(path: Path) -> TfnerError:
    return TfnerError(
        f"{path} comes from other data, settings or starting weights. Repeat the first command "
        "with --resume, or replace --resume with --overwrite to start again"
    )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    try:
        with np.load(path) as file:
            yield json.loads(str(file["progress"])), file
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise TfnerError(f"{path} is damaged. Replace --resume with --overwrite") from None
