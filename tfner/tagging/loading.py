"""`tfner.load`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from tfner.errors import TfnerError, require_train_extra
from tfner.storage.folder import Resources, onnx_runs
from tfner.storage.zoo import DEFAULT_MODEL, resolve
from tfner.tagging.tagger import Tagger


def load(
    name: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    backend: Literal["onnx", "keras"] = "onnx",
    threads: int | None = None,
) -> Tagger:
    """Opens a zoo model by name, a model folder, or "hf://user/repo[@revision]".

    `threads` defaults to the number of CPUs that this process may use, within any CPU quota.
    """
    if backend not in ("onnx", "keras"):
        raise TfnerError(f'backend must be "onnx" or "keras", not {backend!r}')
    if threads is not None and (not isinstance(threads, int) or threads < 1):
        raise TfnerError(f"threads must be a whole number above 0, not {threads!r}")
    folder = resolve(name)
    if (folder / "saved_model.pb").exists():
        raise TfnerError(
            f"{folder} is a SavedModel, for tf.saved_model.load. tfner opens ONNX exports"
        )
    resources = Resources.read(folder)
    if backend == "keras":
        return _load_keras(folder, resources, threads)
    runs = onnx_runs(folder, resources.config)
    return Tagger(resources.config, resources.predictor(runs), threads, None)


def _load_keras(folder: Path, resources: Resources, threads: int | None) -> Tagger:
    require_train_extra('backend="keras"')
    import tensorflow as tf

    from tfner.models.loading import keras_run, load_networks

    if threads:
        with suppress(RuntimeError):  # TensorFlow's pools are fixed once it has run anything
            tf.config.threading.set_intra_op_parallelism_threads(threads)
            tf.config.threading.set_inter_op_parallelism_threads(threads)
    networks = load_networks(folder, resources.config)
    runs = {stem: keras_run(network) for stem, network in networks.items()}
    return Tagger(resources.config, resources.predictor(runs), 1, networks["tagger"])
