"""Carries out a training job, and saves the model whole or not at all."""

import logging
import shutil

import tensorflow as tf

from tfner.errors import TfnerError
from tfner.export.model_folder import write_keras_model
from tfner.export.onnx_folder import write_graphs
from tfner.storage import names
from tfner.storage.config import read_config
from tfner.storage.saving import Output, claim_output
from tfner.train.data.data_sources import Finder
from tfner.train.loop.devices import log_devices, make_strategy
from tfner.train.loop.trainer import Trained, Trainer
from tfner.train.loop.work_folder import WorkFolder
from tfner.train.recipes.fine_tuning import fine_tune
from tfner.train.recipes.from_scratch import train_new
from tfner.train.recipes.job import Job

_log = logging.getLogger(__name__)


def run_job(job: Job, output: Output | None, *, resume: bool) -> str:
    """Only the chief has an `output`. Returns a report for the user, which may be empty."""
    tf.get_logger().setLevel("ERROR")
    strategy, work = make_strategy(), WorkFolder(job.output)
    log_devices(strategy)
    if not tf.config.list_logical_devices("GPU"):
        tf.config.experimental.enable_op_determinism()
    kept_labels = read_config(job.base).labels if job.base and job.keep_labels else ()
    trainer = Trainer(strategy, work, resume, kept_labels)
    finder = Finder(job.folders, job.keep_labels)
    try:
        trained = (fine_tune if job.base else train_new)(job, finder, trainer)
        if output:
            _save(trained, job, work, output)
    except (OSError, tf.errors.ResourceExhaustedError) as error:
        if not work.path.exists():
            raise
        raise TfnerError(
            f"{_first_line(error)}. No earlier model or checkpoint was harmed: "
            "once that is mended, repeat the command with --resume"
        ) from error
    return trained.report


def _save(trained: Trained, job: Job, work: WorkFolder, output: Output) -> None:
    resources, networks, _ = trained
    recipe = job.recipe_path
    # A recipe that is run from the output itself is the user's only copy.
    is_users = recipe and recipe.resolve() == output.path / names.RECIPE
    with output.drafting(unlisted=[names.RECIPE] if is_users else []) as draft:
        write_keras_model(draft, resources, networks, job.output.name)
        try:
            write_graphs(draft, resources, networks)
        except OSError:
            raise
        except Exception as error:  # the converter's errors share no type
            raise _rescue(trained, job, work, error) from error
        if recipe:
            shutil.copyfile(recipe, draft / names.RECIPE)
        for name in work.log_files():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(work.path / name, draft / name)
        work.mark_saving()
    work.clear()
    _log.info("Saved %s", job.output)


def _rescue(trained: Trained, job: Job, work: WorkFolder, error: Exception) -> TfnerError:
    with claim_output(work.rescued_model) as output, output.drafting() as draft:
        write_keras_model(draft, trained.resources, trained.networks, job.output.name)
    return TfnerError(
        f"{_first_line(error)}. The trained weights are safe in {work.rescued_model}, which opens "
        'with backend="keras". Repeat the command with --resume to try the export again'
    )


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300]
