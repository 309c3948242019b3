"""Carries out a training job, and saves the model whole or not at all."""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

from tfner.errors import TfnerError
from tfner.export.card import write_card
from tfner.export.onnx_folder import write_graphs
from tfner.files import staged
from tfner.storage.folder import RECIPE_FILE, WRITTEN_NAMES
from tfner.train.devices import is_chief, make_strategy
from tfner.train.fine_tuning import fine_tune
from tfner.train.from_scratch import Trained, train_new
from tfner.train.job import Job
from tfner.train.sources import Finder
from tfner.train.stages import Trainer


def run_job(job: Job) -> None:
    tf.get_logger().setLevel("ERROR")
    strategy = make_strategy()
    if not tf.config.list_logical_devices("GPU"):
        tf.config.experimental.enable_op_determinism()
    trainer = Trainer(strategy, job.work)
    try:
        trained = (fine_tune if job.base else train_new)(job, Finder(job.folders), trainer)
        if is_chief(strategy):
            _save(trained, job)
    except (OSError, tf.errors.ResourceExhaustedError) as error:
        if not job.work.exists():
            raise
        reason = str(error).strip().partition("\n")[0][:300]
        raise TfnerError(
            f"{reason}. No earlier model or checkpoint was harmed: "
            "once that is mended, repeat the command with --resume"
        ) from error


def _save(trained: Trained, job: Job) -> None:
    resources, networks = trained
    with staged(job.output, WRITTEN_NAMES) as draft:
        draft.mkdir()
        resources.write(draft)
        for stem, network in networks.items():
            np.savez(draft / f"{stem}.npz", **network.weight_arrays())  # type: ignore[arg-type]
        write_graphs(draft, resources, networks)
        write_card(draft, resources.config, job.output.name)
        if job.recipe_path:
            shutil.copyfile(job.recipe_path, draft / RECIPE_FILE)
        if (job.work / "logs").exists():
            shutil.copytree(job.work / "logs", draft / "logs")
        job.saving_mark.touch()
    # Moved away first, so that a kill never leaves half a work folder to resume from.
    with tempfile.TemporaryDirectory(prefix=".", dir=job.work.parent) as holder:
        job.work.rename(Path(holder, "work"))
    print(f"Saved {job.output}", file=sys.stderr)
